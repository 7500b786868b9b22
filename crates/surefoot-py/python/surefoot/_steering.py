"""A character that goes where it is told, a tick at a time."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Floats, amount, floats
from ._sources import AnyPath, File, Input, flat_content, flat_input


@dataclass(frozen=True, eq=False)
class Pose:
    """A character after a tick, in the world: in metres, with +Y up."""

    position: Floats
    """Of its root, which is on the ground under it."""
    heading: float
    """In radians about +Y from +Z."""
    positions: Floats
    """Of each joint, as (joints, 3)."""
    rotations: Floats
    """Of each joint, as (joints, 4)."""
    events: list[str]
    """Such as "LeftFootstep"."""


class Steered:
    """The character `to`, steered by a set that `moves` made, or by a state graph: its TOML, or a .graph file.

    It starts at the origin, standing and facing +Z.
    `ground` is a profile along +Z, as rows of z and height. Without one, the ground is a level floor.
    """

    def __init__(self, moves: AnyPath | File, to: Input, *, ground: ArrayLike | None = None) -> None:
        profile = None if ground is None else floats("ground", ground, ("corners", 2)).tolist()
        self._own = _native.Steered(flat_content(moves), flat_input(to), profile)
        self.names: list[str] = self._own.names()
        """Its joints, in the order of a pose."""

    def set(self, **parameters: ArrayLike) -> None:
        """Sets parameters of its graph: flags, numbers and points. `True` is a request for a trigger."""
        for name, value in parameters.items():
            self._own.set(name, np.asarray(value).tolist())

    @property
    def states(self) -> str:
        """Its graph's active states, and why the last transition was taken."""
        return self._own.states()

    def tick(
        self,
        velocity: ArrayLike,
        dt: float = 1 / 60,
        *,
        facing: float | None = None,
        controller: ArrayLike | None = None,
    ) -> Pose:
        """Goes on for `dt` seconds towards `velocity`, which is (x, z) in metres a second.

        With `facing`, a heading, it faces that way wherever it goes. With `controller`, as (x, z, heading), it is held
        near that place.
        """
        amount("dt", dt)
        flat = self._own.tick(
            dt,
            floats("velocity", velocity, (2,)).tolist(),
            None if facing is None else float(floats("facing", facing, ())),
            None if controller is None else floats("controller", controller, (3,)).tolist(),
        )
        joints = flat["joints"].reshape(-1, 7)
        return Pose(flat["place"][:3], flat["heading"], joints[:, :3], joints[:, 3:], flat["events"])
