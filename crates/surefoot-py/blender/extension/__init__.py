"""Surefoot in Blender. It carries arrays between the scene and the `surefoot` module, which does the work."""

import bpy

from . import operators, panels, settings

CLASSES = (*settings.CLASSES, *operators.CLASSES, *panels.CLASSES)


def register() -> None:
    for own in CLASSES:
        bpy.utils.register_class(own)
    bpy.types.Scene.surefoot = bpy.props.PointerProperty(type=settings.Job)
    bpy.types.Armature.surefoot = bpy.props.PointerProperty(type=settings.Character)
    bpy.types.Action.surefoot_is_chosen = bpy.props.BoolProperty(name="Retarget", options=set())


def unregister() -> None:
    del bpy.types.Action.surefoot_is_chosen, bpy.types.Armature.surefoot, bpy.types.Scene.surefoot
    for own in reversed(CLASSES):
        bpy.utils.unregister_class(own)
