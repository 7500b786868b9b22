"""An armature, with its meshes and its actions, as arrays."""

import math
from collections.abc import Iterable, Sequence

import bpy
import numpy as np
from mathutils import Matrix, Quaternion
from numpy.typing import NDArray

import surefoot

from . import actions, rigify
from .stand_ins import stand_in


def _parts(world: Sequence[Matrix], parents: Iterable[int]) -> NDArray[np.float32]:
    """Each joint's local translation, rotation and scale, in a row."""
    rows = []
    for matrix, parent in zip(world, parents, strict=True):
        place, turn, scale = (matrix if parent < 0 else world[parent].inverted_safe() @ matrix).decompose()
        rows.append((*place, turn.x, turn.y, turn.z, turn.w, *scale))
    return np.array(rows, np.float32)


def world_poses(motion: surefoot.Motion) -> list[list[Matrix]]:
    """Each joint in each frame."""
    poses = []
    for frame in zip(motion.translations.tolist(), motion.rotations.tolist(), motion.scales.tolist(), strict=True):
        pose: list[Matrix] = []
        for parent, place, (x, y, z, w), scale in zip(motion.skeleton.parents, *frame, strict=True):
            local = Matrix.LocRotScale(place, Quaternion((w, x, y, z)), scale)
            pose.append(local if parent < 0 else pose[parent] @ local)
        poses.append(pose)
    return poses


def _stage_of(armature: bpy.types.Object) -> Matrix:
    """Where it has been put, and the way that it has been turned to. Its tilt and its scale are part of its model."""
    place, turn, _ = armature.matrix_world.decompose()
    heights = [(armature.matrix_world @ bone.head_local).z - place.z for bone in armature.data.bones] or [0.0]
    # An origin at the hips says nothing of the floor.
    if abs(min(heights)) > 0.15 * (max(heights) - min(heights)):
        place.z = 0
    return Matrix.Translation(place) @ Matrix.Rotation(2 * math.atan2(turn.z, turn.w), 4, "Z")


class Armature:
    """Its skeleton's first joint is the object. All is as seen from its `stage`."""

    def __init__(self, own: bpy.types.Object, scene: bpy.types.Scene, stage: Matrix | None = None) -> None:
        self.object, self.scene = own, scene
        self.stage = stage or _stage_of(own)
        self.is_rigify = rigify.is_generated(own)
        self.bones = sorted((bone for bone in own.data.bones if self._joint_of(bone) == bone), key=self._depth)
        self._index = {bone.name: index for index, bone in enumerate(self.bones, 1)}
        meshes = [mesh for mesh in scene.objects if self._wears(mesh)]
        # A sword or a hat has a joint of its own, as in a file, and so is not taken for flesh.
        self._held = [mesh for mesh in meshes if mesh.parent_type == "BONE" and mesh.parent_bone in own.data.bones]
        carriers = [*map(self._parent_of, self.bones), *(own.data.bones[mesh.parent_bone] for mesh in self._held)]
        parents, from_world = [-1, *map(self._index_of, carriers)], self.stage.inverted()
        world = [own.matrix_world, *(own.matrix_world @ bone.matrix_local for bone in self.bones)]
        self._rest = rest = _parts([from_world @ each for each in (*world, *map(self._at_rest, self._held))], parents)
        self.skeleton = surefoot.Skeleton(
            [f"{own.name} (object)", *self._index, *(f"{mesh.name} (object)" for mesh in self._held)],
            parents,
            rest[:, :3],
            rest[:, 3:7],
            rest[:, 7:],
            metres_per_unit=scene.unit_settings.scale_length,
            up=(0, 0, 1),
            kinds=["holder"] + ["joint"] * len(self.bones) + ["holder"] * len(self._held),
            skins=[self._skin(mesh) for mesh in meshes],
        )

    def _joint_of(self, bone: bpy.types.Bone | None) -> bpy.types.Bone | None:
        return rigify.joint_of(bone) if self.is_rigify else bone

    def _parent_of(self, bone: bpy.types.Bone) -> bpy.types.Bone | None:
        return rigify.parent_of(bone) if self.is_rigify else bone.parent

    def _depth(self, bone: bpy.types.Bone | None) -> int:
        return 1 + self._depth(self._parent_of(bone)) if bone else 0

    def _index_of(self, bone: bpy.types.Bone | None) -> int:
        joint = self._joint_of(bone)
        return self._index[joint.name] if joint else 0

    def _wears(self, mesh: bpy.types.Object) -> bool:
        is_skinned = any(own.type == "ARMATURE" and own.object == self.object for own in mesh.modifiers)
        is_held = mesh.parent == self.object and mesh.parent_type == "BONE"
        return bool(mesh.type == "MESH" and not mesh.hide_render and (is_skinned or is_held))

    def _at_rest(self, mesh: bpy.types.Object) -> Matrix:
        """Where it is in the world when no bone is posed."""
        if mesh not in self._held:
            return mesh.matrix_world
        holder, to_world = self.object.pose.bones[mesh.parent_bone], self.object.matrix_world
        return to_world @ holder.bone.matrix_local @ (to_world @ holder.matrix).inverted_safe() @ mesh.matrix_world

    def _skin(self, mesh: bpy.types.Object) -> surefoot.Skin:
        """At rest, with its other modifiers applied: half of it may be a mirror's."""
        bones = self.object.data.bones
        groups = {group.index: self._index_of(bones[group.name]) for group in mesh.vertex_groups if group.name in bones}
        unweighted = [(1.0, 1 + len(self.bones) + self._held.index(mesh) if mesh in self._held else 0)]
        with stand_in(mesh) as twin:
            for modifier in twin.copy.modifiers:
                modifier.show_viewport &= modifier.type not in ("ARMATURE", "SUBSURF", "MULTIRES")
            data = twin.evaluated().data
            positions, triangles = np.empty((len(data.vertices), 3)), np.empty((len(data.loop_triangles), 3), np.int32)
            data.vertices.foreach_get("co", positions.ravel())
            data.loop_triangles.foreach_get("vertices", triangles.ravel())
            shares = np.zeros((len(positions), 4, 2))
            for row, vertex in zip(shares, data.vertices, strict=True):
                own = [(share.weight, groups[share.group]) for share in vertex.groups if share.group in groups]
                strongest = sorted((share for share in own if share[0] > 0), reverse=True)[:4] or unweighted
                row[: len(strongest)] = strongest
        matrix = np.array(self.stage.inverted() @ self._at_rest(mesh))
        positions = positions @ matrix[:3, :3].T + matrix[:3, 3]
        return surefoot.Skin(positions, triangles, shares[..., 1].astype(int), shares[..., 0])

    def sample(self, action: bpy.types.Action, frames: range | None = None) -> surefoot.Motion:
        """An action as it shows, with constraints and drivers, on each of its frames."""
        poses, from_world = [], self.stage.inverted()
        with stand_in(self.object) as twin:
            actions.play(twin.copy, action)
            twin.copy.animation_data.use_nla = False
            for frame in frames or actions.frames_of(action):
                shown = twin.evaluated(frame)
                holder = from_world @ shown.matrix_world
                pose = [holder, *(holder @ shown.pose.bones[name].matrix for name in self._index)]
                poses.append([*_parts(pose, self.skeleton.parents[: len(pose)]), *self._rest[len(pose) :]])
        places, turns, scales = np.split(np.array(poses), [3, 7], axis=-1)
        return surefoot.Motion(self.skeleton, actions.fps_of(self.scene), turns, places, scales, name=action.name)
