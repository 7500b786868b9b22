"""Actions and their curves, in Blender 4.2 and in the versions with slots."""

import math
from collections.abc import Iterable

import bpy
import numpy as np
from mathutils import Matrix
from numpy.typing import NDArray

# A channel that changes by less than this gets keys only at its ends.
STILL = 1e-6
LINEAR = 1


def fps_of(scene: bpy.types.Scene) -> float:
    return float(scene.render.fps / scene.render.fps_base)


def frames_of(action: bpy.types.Action) -> range:
    first, last = action.frame_range
    return range(round(first), math.floor(last + 0.01) + 1)


def current(armature: bpy.types.Object) -> bpy.types.Action | None:
    return armature.animation_data and armature.animation_data.action


def play(armature: bpy.types.Object, action: bpy.types.Action) -> None:
    animation = armature.animation_data or armature.animation_data_create()
    animation.use_tweak_mode, animation.action = False, action
    if hasattr(animation, "action_slot") and not animation.action_slot:
        animation.action_slot = next(iter(animation.action_suitable_slots), None)


def switch(armature: bpy.types.Object, action: bpy.types.Action) -> None:
    """Plays it, and keeps the one that played. Blender doesn't save an action that has no user."""
    if replaced := current(armature):
        replaced.use_fake_user = True
    play(armature, action)


def curves_of(action: bpy.types.Action) -> list[bpy.types.FCurve]:
    if hasattr(action, "fcurves"):
        return list(action.fcurves)
    bags = (bag for layer in action.layers for strip in layer.strips for bag in strip.channelbags)
    return [curve for bag in bags for curve in bag.fcurves]


def moves(action: bpy.types.Action, armature: bpy.types.Object) -> bool:
    """Whether most of its bones are this armature's. Any two rigs share a few names, such as the head's."""
    owners = {curve.data_path.rpartition(".")[0] for curve in curves_of(action)}
    bones = {path for path in owners if path.startswith("pose.bones")}
    return 2 * len(bones & {bone.path_from_id() for bone in armature.pose.bones}) > len(bones)


def _rotations(bone: bpy.types.PoseBone, bases: list[Matrix]) -> tuple[str, list[list[float]]]:
    """In the bone's own mode, and without jumps."""
    turns = [basis.to_quaternion() for basis in bases]
    for before, turn in zip(turns, turns[1:], strict=False):
        if before.dot(turn) < 0:
            turn.negate()
    if bone.rotation_mode == "QUATERNION":
        return "rotation_quaternion", [list(turn) for turn in turns]
    if bone.rotation_mode == "AXIS_ANGLE":
        return "rotation_axis_angle", [[turn.angle, *turn.axis] for turn in turns]
    angles = [turns[0].to_euler(bone.rotation_mode)]
    for turn in turns[1:]:
        angles.append(turn.to_euler(bone.rotation_mode, angles[-1]))
    return "rotation_euler", [list(own) for own in angles]


def _set_keys(bone: bpy.types.PoseBone, channel: str, first: int, values: NDArray[np.float64]) -> None:
    action, path = bone.id_data.animation_data.action, bone.path_from_id(channel)
    for index, column in enumerate(values.T):
        if hasattr(action, "fcurves"):
            curve = action.fcurves.find(path, index=index) or action.fcurves.new(
                path, index=index, action_group=bone.name
            )
        else:
            curve = action.fcurve_ensure_for_datablock(bone.id_data, path, index=index, group_name=bone.name)
        keys = np.column_stack([first + np.arange(len(column)), column])
        if len(keys) > 2 and np.ptp(column) < STILL:
            keys = keys[[0, -1]]
        curve.keyframe_points.clear()
        curve.keyframe_points.add(len(keys))
        curve.keyframe_points.foreach_set("co", keys.ravel())
        curve.keyframe_points.foreach_set("interpolation", [LINEAR] * len(keys))
        curve.update()


def key(armature: bpy.types.Object, action: bpy.types.Action, bases: dict[str, list[Matrix]], first: int) -> None:
    """Keys each bone from frame `first` on, and leaves the action playing."""
    switch(armature, action)
    for name, own in bases.items():
        bone = armature.pose.bones[name]
        channel, turns = _rotations(bone, own)
        _set_keys(bone, channel, first, np.array(turns))
        # A channel without keys would stay as the last action left it.
        for channel, part in (("location", Matrix.to_translation), ("scale", Matrix.to_scale)):
            _set_keys(bone, channel, first, np.array([part(basis) for basis in own]))
    play(armature, action)


def free_frame(armatures: Iterable[bpy.types.Object]) -> int | None:
    """The first frame after all of their strips, if they have any."""
    tracks = (track for own in armatures if own.animation_data for track in own.animation_data.nla_tracks)
    return max((math.ceil(strip.frame_end) + 1 for track in tracks for strip in track.strips), default=None)


def add_strip(armature: bpy.types.Object, action: bpy.types.Action, earliest: int | None) -> None:
    """On a new track, after the last strip."""
    starts = [frame for frame in (earliest, free_frame([armature])) if frame is not None]
    track = armature.animation_data.nla_tracks.new()
    track.name = action.name
    track.strips.new(action.name, max(starts, default=frames_of(action)[0]), action).extrapolation = "HOLD_FORWARD"
    armature.animation_data.action = None
