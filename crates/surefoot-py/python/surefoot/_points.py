"""Contacts and clean-up on bare joint positions, as (frames, joints, 3) in any unit."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, smpl
from ._arrays import floats, indices
from ._jobs import rig
from ._sources import File, Input, Points, Source, flat_input, read_motion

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
    skating_pct: float = 0.0
    """The skating ratio, over the floor that the toes stand on. `skating_ratio` takes that to be at zero."""


@dataclass(frozen=True, eq=False)
class PlantedPoints:
    """What `plant_points` made of some points."""

    positions: NDArray[np.float32]
    """As (takes, frames, points, 3), in the order, unit and axes that were given."""
    report: dict[str, Any]
    """The notes, and each take's figures before and after."""


def _y_up(points: NDArray[np.float32], up: Up) -> NDArray[np.float32]:
    if up not in _ROLLS:
        raise _native.SurefootError(f'expected up to be "x", "y" or "z", found {up!r}')
    return np.roll(points, _ROLLS[up], axis=-1)


def _flat(positions: ArrayLike, parents: ArrayLike, fps: float, up: Up, legs: Any, contacts: Any) -> _Points:
    tree = indices("parents", parents, ("joints",)).tolist()
    points = _y_up(floats("positions", positions, ("frames", len(tree), 3), gaps=True), up)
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
    """The positions with the toes planted, as float64 if they were and otherwise as float32.

    SMPL's joints go through `plant_points`. Those of any other skeleton are only steadied and planted.
    """
    flat = _flat(positions, parents, fps, up, legs, contacts)
    given, start = np.asarray(positions), flat["positions"].reshape(-1, len(flat["parents"]), 3)
    if legs is None and tuple(flat["parents"][: len(smpl.PARENTS)]) == smpl.PARENTS:
        names = [*smpl.NAMES, *[""] * (len(flat["parents"]) - len(smpl.NAMES))]
        labels = None if flat["flags"] is None else _labels(flat["flags"].reshape(-1, 4) > 0.5, fps)
        planted = plant_points(Source(Points(start, fps, names), contacts=labels, up="+Y")).positions[0]
    else:
        planted = _native.clean_points(flat).reshape(start.shape)
    # Only the change is in single precision.
    change = np.roll(planted - np.nan_to_num(start), -_ROLLS[up], axis=-1)
    return np.asarray(np.nan_to_num(given) + change, np.float64 if given.dtype.itemsize == 8 else np.float32)


def _labels(flags: NDArray[np.bool_], fps: float) -> File:
    rows = ["joint,start_s,end_s"]
    for joint, planted in zip(("LeftToes", "RightToes", "LeftHeel", "RightHeel"), flags.T, strict=True):
        edges = np.flatnonzero(np.diff(planted, prepend=False, append=False)).reshape(-1, 2)
        rows += [f"{joint},{max(0, start - 0.5) / fps},{(end - 0.5) / fps}" for start, end in edges]
    return File("contacts.csv", "\n".join(rows).encode())


def plant_points(points: Input) -> PlantedPoints:
    """Steadies, levels and plants an array, `Points` or a file of them, as `clean` would, and gives points back."""
    takes, text = _native.plant_points(flat_input(points))
    report = json.loads(text)
    return PlantedPoints(np.stack(takes).reshape(len(takes), report["clips"][0]["frames"], -1, 3), report)


def joint_positions(motion: Input, names: Sequence[str] = smpl.NAMES) -> NDArray[np.float32]:
    """The joints of any humanoid motion, such as a result on a character, as (frames, names, 3) in its own units.

    A point that the skeleton has no bone for, such as a nose or a second spine joint, is NaN.
    """
    played, joints = read_motion(motion), rig(motion).report["bones"]
    world, bones = played.positions(), _native.bones_of_points(list(names))
    layout = np.full((len(world), len(names), 3), np.nan, np.float32)
    for point, bone in enumerate(bones):
        if bone in joints and joints[bone] in played.skeleton.names:
            layout[:, point] = world[:, played.skeleton.names.index(joints[bone])]
    return layout


def skating_ratio(
    positions: ArrayLike, *, fps: float, up: Up = "y", toes: Sequence[int] = (10, 11)
) -> float | NDArray[np.float64]:
    """The share of frames in which a toe is under 5 cm high and faster than 0.5 m/s (Karunratanakul et al., 2023).

    Positions are in metres over a floor at zero. A batch of (takes, frames, joints, 3) gets a ratio for each take.
    """
    if np.ndim(positions) == 4:
        return np.array([skating_ratio(take, fps=fps, up=up, toes=toes) for take in np.asarray(positions)])
    points = _y_up(floats("positions", positions, ("frames", "joints", 3), gaps=True), up)
    if len(toes) != 2 or not all(0 <= toe < points.shape[1] for toe in toes):
        raise _native.SurefootError(f"expected toes to be two of the {points.shape[1]} joints, found {toes}")
    return _native.skating_ratio(points[:, toes[0]].ravel(), points[:, toes[1]].ravel(), fps)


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
