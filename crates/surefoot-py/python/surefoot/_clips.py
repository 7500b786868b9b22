"""Muscle clips as arrays."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from . import _native
from ._arrays import Floats, floats, quaternions

# What each frame of an optional array holds.
_PARTS = {"pelvis": (7,), "goals": (4, 7), "translations": (9, 3), "contacts": (4,), "supports": (2,)}


@dataclass(eq=False, repr=False)
class MuscleClip:
    """A motion that needs no skeleton. Every array has the frames first, and a place is a position and (x, y, z, w)."""

    fps: float
    muscle_names: list[str]
    muscles: Floats
    """(frames, muscles), where -1 and 1 are the ends of a usual range."""
    body: Floats
    """(frames, 7): the centre of mass over its standing height, and the trunk's turn."""
    pelvis: Floats | None = None
    """(frames, 7), in leg lengths."""
    goals: Floats | None = None
    """(frames, 4, 7): the left and right soles and wrists, relative to the body."""
    translations: Floats | None = None
    """(frames, 9, 3): the translation of spine, neck, hip and shoulder joints."""
    contacts: Floats | None = None
    """(frames, 4), from 0 to 1: left toes, right toes, left heel, right heel."""
    supports: Floats | None = None
    """(frames, 2): how far above the floor each foot stands, in leg lengths."""
    name: str = "clip"
    looping: bool = False
    leg_length_m: float = 0.85
    floor: tuple[float, float, float] = (0.0, 0.0, 0.0)
    """Its height in leg lengths, and its slopes along x and z."""
    proportions: tuple[float, float] = (0.22, 1.2)
    """The source's hip width and the height of its centre of mass, in leg lengths."""
    events: list[tuple[str, float]] = field(default_factory=list)
    curves: dict[str, Floats] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._flat()

    def __repr__(self) -> str:
        return f"<MuscleClip {self.name!r}: {len(self.body)} frames at {self.fps:g} fps>"

    def to_bytes(self) -> bytes:
        """A `.muscle` file with every value exactly. `bake` compresses one."""
        return _native.clip_bytes(self._flat())

    def _flat(self) -> dict[str, Any]:
        body = quaternions("body", self.body, ("frames", 7))
        flat = vars(self) | {
            "body": body.ravel(),
            "muscles": floats("muscles", self.muscles, (len(body), len(self.muscle_names))).ravel(),
            "curves": [(name, floats(name, values, (len(body),))) for name, values in self.curves.items()],
        }
        for name, shape in _PARTS.items():
            check, values = quaternions if shape[-1] == 7 else floats, getattr(self, name)
            flat[name] = np.zeros(0, np.float32) if values is None else check(name, values, (len(body), *shape)).ravel()
        return flat

    @classmethod
    def _of(cls, flat: dict[str, Any]) -> MuscleClip:
        frames = len(flat["body"]) // 7
        shapes = _PARTS | {"body": (7,)}
        arrays = {
            name: flat[name].reshape(frames, *shape) if len(flat[name]) else None for name, shape in shapes.items()
        }
        muscles = flat["muscles"].reshape(frames, len(flat["muscle_names"]))
        fields: dict[str, Any] = flat | arrays | {"muscles": muscles, "curves": dict(flat["curves"])}
        return cls(**fields)
