"""The command's jobs. Options have the command's names and words, and reports are what its `--json` prints."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from . import _native
from ._scenes import Motion, Skeleton
from ._sources import AnyPath, File, Input, flat_input, paths_in

if TYPE_CHECKING:
    from ._native import _Written

Format: TypeAlias = Literal["glb", "gltf", "vrm", "vrma", "bvh", "fbx"]


@dataclass(frozen=True, kw_only=True)
class Edits:
    """What is done to a motion first. Times are in seconds from the file's first frame."""

    start: float | None = None
    end: float | None = None
    find_loop: bool = False
    mirror: bool = False
    from_origin: bool = False

    def _options(self) -> dict[str, object]:
        return {"loop" if name == "find_loop" else name: value for name, value in asdict(self).items()}


@dataclass(frozen=True, eq=False)
class Result(File):
    """A finished file, which any job takes as an input."""

    report: dict[str, Any] = field(default_factory=dict, repr=False)
    motions: list[Motion] = field(default_factory=list)
    """What it got, as arrays on the skeleton that was given."""

    def save(self, path: AnyPath) -> None:
        """Writes it whole or not at all, and never over an input."""
        own, asked = Path(self.name).suffix, Path(path).suffix.lower()
        if asked != own:
            raise _native.SurefootError(f"expected a path that ends in {own}, found {path}; `format` picks another")
        super().save(path)


@dataclass(frozen=True, eq=False)
class Labels(Result):
    """Contacts as CSV, which `Source(contacts=...)` takes back."""

    plot_svg: str = field(default="", repr=False)


def _result(written: _Written, ending: str, inputs: tuple[Path, ...]) -> Result:
    data, report, flat_skeleton, flat_motions = written
    skeleton = Skeleton._of(flat_skeleton)
    motions = [Motion._of(skeleton, motion) for motion in flat_motions]
    name = f"{motions[0].name if motions else 'result'}.{ending.lower()}"
    return Result(name, data, json.loads(report), motions, inputs=inputs)


def _several(inputs: Input | Sequence[Input]) -> list[Input]:
    return list(inputs) if isinstance(inputs, Sequence) and not isinstance(inputs, str) else [inputs]


def retarget(
    motions: Input | Sequence[Input],
    to: Input,
    *,
    format: Format = "glb",
    stretch: float = 0.05,
    reduce_mm: float | None = None,
    edits: Edits | None = None,
    **options: object,
) -> Result:
    """Puts motions on the character `to`.

    `stretch` is the share by which a limb at full reach may lengthen.
    `options` are the command's, such as `feet="lock"`.
    """
    options = {"stretch": 100 * stretch, "reduce": reduce_mm, **(edits or Edits())._options(), **options}
    sources = _several(motions)
    written = _native.retarget([flat_input(source, **options) for source in sources], flat_input(to), format)
    return _result(written, format, paths_in(*sources, to))


def together(
    motions: Input | Sequence[Input],
    to: Input | Sequence[Input],
    *,
    format: Format = "glb",
    one_file: bool = False,
    edits: Edits | None = None,
    **options: object,
) -> list[Result]:
    """Puts the motions of one scene, or the figures of one file, each on its character, so that they meet.

    There is a result for each, or one for all. The first one's report has the "scene".
    """
    options = {**(edits or Edits())._options(), **options}
    sources, cast = _several(motions), _several(to)
    flat = [flat_input(source, **options) for source in sources]
    written = _native.together(flat, [flat_input(character) for character in cast], format, one_file)
    return [_result(own, format, paths_in(*sources, *cast)) for own in written]


def bake(
    motion: Input,
    *,
    format: Literal["muscle", "anim", "graph"] = "muscle",
    goals: bool = True,
    edits: Edits | None = None,
    **options: object,
) -> Result:
    """Turns a motion into a muscle clip. `read_clip` gives its arrays. As a "graph", it packs a graph's TOML.

    `options` are the command's, such as `fps=30`.
    """
    options = {"no_goals": not goals, **(edits or Edits())._options(), **options}
    data, text = _native.bake(flat_input(motion, **options), format)
    report = json.loads(text)
    name = "packed" if format.lower() == "graph" else report["clips"][0]["name"]
    return Result(f"{name}.{format.lower()}", data, report, inputs=paths_in(motion))


def moves(motions: Input | Sequence[Input]) -> Result:
    """A set that steers any character, in a take or as a `Steered`. Its report's "moves" say what it covers."""
    sources = _several(motions)
    data, report = _native.moves([flat_input(source) for source in sources])
    return Result("set.moves", data, json.loads(report), inputs=paths_in(*sources))


def clean(motion: Input, *, format: Format = "glb", method: Literal["direct", "pbd", "lock"] = "direct") -> Result:
    """Mends the feet of a motion on its own skeleton."""
    return _result(_native.clean(flat_input(motion, clean_method=method), format), format, paths_in(motion))


def convert(
    file: Input, *, format: Format, fps: float | None = None, reduce_mm: float | None = None, no_mesh: bool = False
) -> Result:
    """The same skeleton and poses in another format."""
    written = _native.convert(flat_input(file, fps=fps, reduce=reduce_mm, no_mesh=no_mesh), format)
    return _result(written, format, paths_in(file))


def perform(take: AnyPath | File, to: Input, *, format: Format = "glb", reduce_mm: float | None = None) -> Result:
    """Plays a take through the run time."""
    written, clips = _native.perform(flat_input(take, reduce=reduce_mm), flat_input(to), format)
    return _result(written, format, paths_in(take, to, *clips))


def contacts(motion: Input, *, method: Literal["adaptive", "published"] = "adaptive", touches: bool = False) -> Labels:
    """When toes and heels are planted and, with `touches`, what else rests on the floor and what the hands touch."""
    csv, svg, report = _native.contacts(flat_input(motion, contact_method=method, touches=touches))
    return Labels("contacts.csv", csv.encode(), json.loads(report), plot_svg=svg, inputs=paths_in(motion))


def rig(file: Input) -> Result:
    """A rig file, which `Source(rig=...)` takes back. Its report's "bones" say which joint is which."""
    report, toml = _native.rig(flat_input(file))
    return Result("rig.toml", toml.encode(), json.loads(report), inputs=paths_in(file))


def inspect(file: Input) -> dict[str, Any]:
    """What a file holds."""
    return dict(json.loads(_native.inspect(flat_input(file))))


def view(files: Input | Sequence[Input], to: Input | None = None) -> Result:
    """A web page that shows the motions, or each beside its result on the character `to`."""
    sources = _several(files)
    page = _native.view([flat_input(source) for source in sources], None if to is None else flat_input(to))
    return Result("view.html", page.encode(), inputs=paths_in(*sources))


def demo() -> dict[str, File]:
    """The files of the demonstration by name, among them "walk.bvh" and "stout.glb"."""
    return {str(name): File(str(name), data) for name, data in _native.demo()}


def vocabulary() -> dict[str, list[Any]]:
    """What a front end needs to offer the "options", the settings of a "direction", and the "bones"."""
    return dict(json.loads(_native.vocabulary()))
