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
    perform,
    retarget,
    rig,
    view,
)
from ._native import SurefootError
from ._points import FootSlide, find_contacts, foot_slide, plant_feet
from ._scenes import Motion, Skeleton
from ._sources import File, Source, read_clip, read_motion, read_skeleton

__all__ = [
    "Edits",
    "File",
    "FootSlide",
    "Labels",
    "Motion",
    "MuscleClip",
    "Result",
    "Skeleton",
    "Source",
    "SurefootError",
    "bake",
    "clean",
    "contacts",
    "convert",
    "demo",
    "find_contacts",
    "foot_slide",
    "inspect",
    "perform",
    "plant_feet",
    "read_clip",
    "read_motion",
    "read_skeleton",
    "retarget",
    "rig",
    "smpl",
    "view",
]
