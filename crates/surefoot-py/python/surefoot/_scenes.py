"""Skeletons and motions as arrays. Quaternions are (x, y, z, w), and all is local to each joint's parent."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Floats, floats, indices, quaternions

if TYPE_CHECKING:
    from ._native import _Motion, _Skeleton, _Skin


def _joined(translations: ArrayLike, rotations: ArrayLike, scales: ArrayLike, shape: Sequence[int | str]) -> Floats:
    turns = quaternions("rotations", rotations, (*shape, 4))
    vectors = (*turns.shape[:-1], 3)
    parts = [floats("translations", translations, vectors), turns, floats("scales", scales, vectors)]
    return np.concatenate(parts, axis=-1).ravel()


def _split(flat: Floats, *shape: int) -> list[Floats]:
    return [np.ascontiguousarray(part) for part in np.split(flat.reshape(*shape, 10), [3, 7], axis=-1)]


class Skin:
    """A mesh in the world, with its skeleton at rest. Each vertex has four `joints` and their `weights`."""

    def __init__(self, positions: ArrayLike, triangles: ArrayLike, joints: ArrayLike, weights: ArrayLike) -> None:
        self.positions = floats("positions", positions, ("vertices", 3))
        self.triangles = indices("triangles", triangles, ("triangles", 3))
        self.joints = indices("joints", joints, (len(self.positions), 4))
        self.weights = floats("weights", weights, (len(self.positions), 4))
        if any((own < 0).any() for own in (self.triangles, self.joints, self.weights)) or not self.weights.any(1).all():
            raise _native.SurefootError("expected no negative index or weight, and some weight on each vertex")

    def _flat(self) -> _Skin:
        shares = self.weights / self.weights.sum(1, keepdims=True)
        return self.positions.ravel(), self.triangles.ravel().tolist(), self.joints.ravel().tolist(), shares.ravel()


class Skeleton:
    """Joints at rest, parents first. A root's parent is -1.

    The unit and the up axis are found from the body unless they are given. `is_modelled` says that the rest pose is a
    natural one, as a skinned character's is. Each of `kinds` is "joint", "tip" or "holder". `skins` give its soles
    and its body.
    """

    def __init__(
        self,
        names: Sequence[str],
        parents: ArrayLike,
        translations: ArrayLike,
        rotations: ArrayLike | None = None,
        scales: ArrayLike | None = None,
        *,
        metres_per_unit: float | None = None,
        up: ArrayLike | None = None,
        is_modelled: bool = False,
        kinds: Sequence[str] | None = None,
        skins: Sequence[Skin] = (),
    ) -> None:
        count = len(names)
        self.names = list(names)
        self.parents = indices("parents", parents, (count,))
        self.translations = floats("translations", translations, (count, 3))
        rotations = np.tile([0, 0, 0, 1], (count, 1)) if rotations is None else rotations
        self.rotations = quaternions("rotations", rotations, (count, 4))
        self.scales = floats("scales", np.ones((count, 3)) if scales is None else scales, (count, 3))
        self.metres_per_unit = metres_per_unit
        self.up = None if up is None else floats("up", up, (3,))
        self.is_modelled = is_modelled
        self.skins = list(skins)
        self.kinds = ["joint"] * count if kinds is None else list(kinds)
        if len(self.kinds) != count or not set(self.kinds) <= {"joint", "tip", "holder"}:
            raise _native.SurefootError(f'expected {count} kinds, each "joint", "tip" or "holder"')

    def __repr__(self) -> str:
        return f"<Skeleton of {len(self.names)} joints>"

    def _flat(self) -> _Skeleton:
        shape = (len(self.names),)
        return {
            "names": self.names,
            "parents": indices("parents", self.parents, shape).tolist(),
            "kinds": self.kinds,
            "rest": _joined(self.translations, self.rotations, self.scales, shape),
            "metres_per_unit": self.metres_per_unit,
            "up": None if self.up is None else self.up.tolist(),
            "is_modelled": self.is_modelled,
            "skins": [skin._flat() for skin in self.skins],
        }

    @classmethod
    def _of(cls, flat: _Skeleton) -> Skeleton:
        return cls(
            flat["names"],
            flat["parents"],
            *_split(flat["rest"], len(flat["names"])),
            metres_per_unit=flat["metres_per_unit"],
            up=flat["up"],
            is_modelled=flat["is_modelled"],
            kinds=flat["kinds"],
        )


class Motion:
    """Poses of a skeleton at a fixed rate. Each array is (frames, joints, ...), in the skeleton's own units and axes.

    `translations` may also be the first joint's alone, as (frames, 3). What is not given stays at rest.
    """

    def __init__(
        self,
        skeleton: Skeleton,
        fps: float,
        rotations: ArrayLike,
        translations: ArrayLike | None = None,
        scales: ArrayLike | None = None,
        *,
        name: str = "motion",
    ) -> None:
        self.skeleton, self.fps, self.name = skeleton, fps, name
        self.rotations = quaternions("rotations", rotations, ("frames", len(skeleton.names), 4))
        shape = (*self.rotations.shape[:2], 3)
        self.translations: Floats = np.broadcast_to(skeleton.translations, shape).copy()
        if translations is not None and np.ndim(translations) == 2:
            self.translations[:, 0] = floats("translations", translations, (shape[0], 3))
        elif translations is not None:
            self.translations = floats("translations", translations, shape)
        self.scales = floats("scales", np.broadcast_to(skeleton.scales, shape) if scales is None else scales, shape)

    def __repr__(self) -> str:
        return f"<Motion {self.name!r}: {len(self.rotations)} frames at {self.fps:g} fps>"

    def positions(self) -> Floats:
        """Each joint in the world, as (frames, joints, 3)."""
        return _native.world_positions(self.skeleton._flat(), self._flat()).reshape(len(self.rotations), -1, 3)

    def _flat(self) -> _Motion:
        shape = ("frames", len(self.skeleton.names))
        return self.name, self.fps, _joined(self.translations, self.rotations, self.scales, shape)

    @classmethod
    def _of(cls, skeleton: Skeleton, flat: _Motion) -> Motion:
        name, fps, poses = flat
        translations, rotations, scales = _split(poses, -1, len(skeleton.names))
        return cls(skeleton, fps, rotations, translations, scales, name=name)
