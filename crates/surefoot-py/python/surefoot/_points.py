"""Contacts and clean-up on bare joint positions, as (frames, joints, 3) in any unit."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, smpl
from ._arrays import floats, indices

if TYPE_CHECKING:
    from ._native import _Points

Up: TypeAlias = Literal["x", "y", "z"]

# Rolling the axes brings the upward one to y, and mirrors nothing.
_ROLLS = {"x": 1, "y": 0, "z": -1}


@dataclass(frozen=True)
class FootSlide:
    """Scaled to a person with 0.85 m legs."""

    slide_cm_s: float
    """The mean speed of planted toes."""
    worst_slide_cm_s: float
    worst_frame: int
    sink_cm: float
    """The deepest that toes go under the height at which they usually stand."""
    stances: int
    slower_toe_cm_s: float = 0.0
    """The median speed of whichever toe is slower. It needs no contacts, so missing one can't hide a slide."""
    planted_pct: float = 0.0
    """The share of frames in which a toe is planted, which are all that the slide is measured in."""


def _flat(positions: ArrayLike, parents: ArrayLike, fps: float, up: Up, legs: Any, contacts: Any) -> _Points:
    if up not in _ROLLS:
        raise _native.SurefootError(f'expected up to be "x", "y" or "z", found {up!r}')
    tree = indices("parents", parents, ("joints",)).tolist()
    points = np.roll(floats("positions", positions, ("frames", len(tree), 3)), _ROLLS[up], axis=-1)
    if legs is None and tuple(tree[: len(smpl.PARENTS)]) == smpl.PARENTS:
        legs = smpl.LEGS
    joints = None if legs is None else indices("legs", legs, (2, 4))
    if joints is not None and (joints < 0).any():
        raise _native.SurefootError(f"expected legs to be joints from 0 up, found {joints.min()}")
    flags = None if contacts is None else floats("contacts", contacts, (len(points), 4)).ravel()
    legs = None if joints is None else joints.tolist()
    return {"positions": points.ravel(), "parents": tree, "fps": fps, "legs": legs, "flags": flags}


def find_contacts(
    positions: ArrayLike, parents: ArrayLike = smpl.PARENTS, *, fps: float, up: Up = "y", legs: ArrayLike | None = None
) -> NDArray[np.bool_]:
    """Which of left toes, right toes, left heel and right heel are planted, as (frames, 4).

    `legs` is the hip, knee, ankle and toe of the left leg and of the right. Without it they are found.
    """
    return _native.point_contacts(_flat(positions, parents, fps, up, legs, None)).reshape(-1, 4) > 0.5


def plant_feet(
    positions: ArrayLike,
    parents: ArrayLike = smpl.PARENTS,
    *,
    fps: float,
    up: Up = "y",
    legs: ArrayLike | None = None,
    contacts: ArrayLike | None = None,
) -> NDArray[np.floating[Any]]:
    """The positions with the toes planted, as float64 if they were and otherwise as float32."""
    flat = _flat(positions, parents, fps, up, legs, contacts)
    given = np.asarray(positions)
    change = np.roll((_native.clean_points(flat) - flat["positions"]).reshape(given.shape), -_ROLLS[up], axis=-1)
    return np.asarray(given + change, np.float64 if given.dtype.itemsize == 8 else np.float32)


def foot_slide(
    positions: ArrayLike,
    parents: ArrayLike = smpl.PARENTS,
    *,
    fps: float,
    up: Up = "y",
    legs: ArrayLike | None = None,
    contacts: ArrayLike | None = None,
) -> FootSlide:
    """How the toes keep their contacts. To compare two motions, give both the same `contacts`."""
    stances, figures = _native.measure_points(_flat(positions, parents, fps, up, legs, contacts))
    return FootSlide(stances=stances, **json.loads(figures))
