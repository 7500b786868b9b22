"""Puts any humanoid motion on any humanoid character, with the feet planted."""

from . import smpl
from ._clips import MuscleClip
from ._jobs import (
    Edits,
    Labels,
    Result,
    bake,
    clean,
    contacts,
    convert,
    demo,
    inspect,
    moves,
    perform,
    retarget,
    rig,
    together,
    view,
    vocabulary,
)
from ._native import SurefootError
from ._points import (
    FootSlide,
    PlantedPoints,
    find_contacts,
    foot_slide,
    joint_positions,
    plant_feet,
    plant_points,
    skating_ratio,
)
from ._scenes import Motion, Skeleton, Skin
from ._sources import File, Points, Source, read_clip, read_motion, read_skeleton
from ._steering import Pose, Steered

__all__ = [
    "Edits",
    "File",
    "FootSlide",
    "Labels",
    "Motion",
    "MuscleClip",
    "PlantedPoints",
    "Points",
    "Pose",
    "Result",
    "Skeleton",
    "Skin",
    "Source",
    "Steered",
    "SurefootError",
    "bake",
    "clean",
    "contacts",
    "convert",
    "demo",
    "find_contacts",
    "foot_slide",
    "inspect",
    "joint_positions",
    "moves",
    "perform",
    "plant_feet",
    "plant_points",
    "read_clip",
    "read_motion",
    "read_skeleton",
    "retarget",
    "rig",
    "skating_ratio",
    "smpl",
    "together",
    "view",
    "vocabulary",
]
