"""What a job can be given, and reading it into arrays."""

from __future__ import annotations

import io
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._clips import MuscleClip
from ._scenes import Motion, Skeleton

if TYPE_CHECKING:
    from ._native import _Content, _Input

AnyPath: TypeAlias = str | PathLike[str]


@dataclass(frozen=True, eq=False)
class File:
    """A file in memory. Its format is told by its content, and its name names its motion."""

    name: str
    data: bytes = field(repr=False)
    inputs: tuple[Path, ...] = field(default=(), repr=False, kw_only=True)
    """The files that it was made from, which `save` won't write over."""

    def save(self, path: AnyPath) -> None:
        """Writes it whole or not at all."""
        _native.write_whole(path, self.data, list(self.inputs))


@dataclass(frozen=True, eq=False)
class Points:
    """An array of bare positions, in any shape that a `.npy` file may have. NaN is a gap.

    Without `names` its shape tells its layout, and without `fps` the usual rate for that layout is taken.
    """

    positions: ArrayLike = field(repr=False)
    fps: float | None = None
    names: Sequence[str] | None = None
    name: str = "points"

    def to_bytes(self) -> bytes:
        """As an `.npz` file, which is how every job reads it."""
        entries: dict[str, Any] = {"positions": self.positions, "fps": self.fps, "names": self.names}
        file = io.BytesIO()
        np.savez(file, **{key: entry for key, entry in entries.items() if entry is not None})
        return file.getvalue()


Content: TypeAlias = AnyPath | File | Skeleton | Motion | MuscleClip | Points | NDArray[Any]


@dataclass(frozen=True)
class Source:
    """A motion or a character, with a rig file, a label file or the name of the one animation to take."""

    content: Content
    rig: AnyPath | File | None = None
    contacts: AnyPath | File | None = None
    animation: str | None = None
    allow_outside_files: bool = False
    figure: str | None = field(default=None, kw_only=True)
    """Any joint of the figure to take, in a file of several."""
    up: str | None = field(default=None, kw_only=True)
    """The file's up axis, such as "+Z", in place of the one that would be found."""
    fps: float | None = field(default=None, kw_only=True)
    """The rate at which its frames were taken, in place of the one that it states."""
    kind: Literal["authored", "captured", "estimated"] | None = field(default=None, kw_only=True)
    """How its motion was made, in place of the kind that would be found."""
    keep_heights: bool = field(default=False, kw_only=True)
    """Make no floor level, and keep every contact at its own height."""
    steady: bool | None = field(default=None, kw_only=True)
    """Filter noise, and bridge spikes and lost frames. With `None`, this and the next three act where needed."""
    level: bool | None = field(default=None, kw_only=True)
    """Take out a camera's tilt and a suit's drift in height."""
    travel: bool | None = field(default=None, kw_only=True)
    """Recover travel and height from the feet."""
    lift: bool | None = field(default=None, kw_only=True)
    """Lift feet that drag between their contacts."""


Input: TypeAlias = Content | Source


def flat_content(content: Content) -> _Content:
    match content:
        case str() | PathLike():
            return content
        case File():
            return content.name, content.data
        case Skeleton():
            return content._flat(), None
        case Motion():
            return content.skeleton._flat(), content._flat()
        case MuscleClip():
            return f"{content.name}.muscle", content.to_bytes()
        case Points():
            return f"{content.name}.npz", content.to_bytes()
        case np.ndarray():
            return flat_content(Points(content))
    raise TypeError(f"expected a path, File, Skeleton, Motion, MuscleClip or array, found {type(content).__name__}")


def _plain(value: object) -> object:
    """As JSON can hold it. What is not finite becomes text, and so is refused by name."""
    value = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return str(value) if isinstance(value, float) and not np.isfinite(value) else value


def flat_input(given: Input, /, **options: object) -> _Input:
    """With the options of its job, by the library's names."""
    source = given if isinstance(given, Source) else Source(given)
    rig, labels = (None if file is None else flat_content(file) for file in (source.rig, source.contacts))
    said: dict[str, object] = {
        "animation": source.animation,
        "source_figure": source.figure,
        "source_up": source.up,
        "source_fps": source.fps,
        "source_kind": source.kind,
    }
    said |= {name: getattr(source, name) for name in ("steady", "level", "travel", "lift")}
    said["keep_heights"] = source.keep_heights or None
    options |= {name: value for name, value in said.items() if value is not None}
    return {
        "content": flat_content(source.content),
        "rig": rig,
        "contacts": labels,
        "allow_outside_files": source.allow_outside_files,
        "options": json.dumps({name: _plain(value) for name, value in options.items()}),
    }


def paths_in(*inputs: Input) -> tuple[Path, ...]:
    sources = (given if isinstance(given, Source) else Source(given) for given in inputs)
    parts = (part for source in sources for part in (source.content, source.rig, source.contacts))
    paths = [Path(part).absolute() for part in parts if isinstance(part, str | PathLike)]
    return (*paths, *(listed for path in paths for listed in _native.listed_paths(path)))


def read_skeleton(file: Input) -> Skeleton:
    """The skeleton of a BVH, FBX, glTF or VRM file."""
    return Skeleton._of(_native.read_scene(flat_input(file))[0])


def read_motion(file: Input) -> Motion:
    """Every frame of a file's one animation. Choose among several with `Source(file, animation=...)`."""
    skeleton, motions = _native.read_scene(flat_input(file))
    if len(motions) != 1:
        raise _native.SurefootError(f"expected one animation, found {[name for name, _, _ in motions]}")
    return Motion._of(Skeleton._of(skeleton), motions[0])


def read_clip(file: Input) -> MuscleClip:
    """A `.muscle` or a Unity `.anim` file, or what `bake` returned."""
    return MuscleClip._of(_native.clip_arrays(flat_input(file)))
