"""From where joints should be to what their bones, or their controls, must be keyed to."""

from collections.abc import Iterable

import bpy
import numpy as np
from mathutils import Matrix

from . import rigify
from .stand_ins import stand_in

# Bones by name, in the armature's space.
Pose = dict[str, Matrix]
# A control's parent may follow other controls through constraints. Each round settles one more link of such a chain.
MOST_ROUNDS = 16
SETTLED = 1e-5


def _basis(bone: bpy.types.Bone, wanted: Matrix, parent: Matrix | None) -> Matrix:
    above = {"parent_matrix": parent, "parent_matrix_local": bone.parent.matrix_local} if bone.parent else {}
    return bone.convert_local_to_pose(wanted, bone.matrix_local, invert=True, **above)


def of_bones(armature: bpy.types.Object, poses: list[Pose], names: Iterable[str]) -> dict[str, list[Matrix]]:
    """Each bone's `matrix_basis` in each frame."""
    bones = (armature.data.bones[name] for name in names)
    return {
        bone.name: [_basis(bone, pose[bone.name], bone.parent and pose[bone.parent.name]) for pose in poses]
        for bone in bones
    }


def of_controls(
    armature: bpy.types.Object, poses: list[Pose], names: set[str], human: dict[str, str]
) -> dict[str, list[Matrix]]:
    """The same for the controls of a Rigify rig. Each keeps the place by its joint that it has at rest."""
    bones, joints = armature.data.bones, rigify.controls(armature, names, human)
    offsets = {own: bones[joint].matrix_local.inverted() @ bones[own].matrix_local for own, joint in joints.items()}
    parents = {own: bones[own].parent.name for own in joints if bones[own].parent}
    bases: dict[str, list[Matrix]] = {own: [] for own in joints}
    with stand_in(armature) as twin:
        if twin.copy.animation_data:
            twin.copy.animation_data.use_nla, twin.copy.animation_data.action = False, None
        controls = {own: twin.copy.pose.bones[own] for own in joints}
        for pose in poses:
            wanted, last = {own: pose[joint] @ offsets[own] for own, joint in joints.items()}, None
            for _ in range(MOST_ROUNDS):
                shown = twin.evaluated().pose.bones
                above = {own: wanted.get(parent) or shown[parent].matrix for own, parent in parents.items()}
                solved = {own: _basis(bones[own], wanted[own], above.get(own)) for own in joints}
                for own, (place, turn, _) in ((own, basis.decompose()) for own, basis in solved.items()):
                    controls[own].matrix_basis = solved[own] = Matrix.LocRotScale(place, turn, None)
                now = np.array(list(solved.values()))
                if last is not None and np.abs(now - last).max() < SETTLED:
                    break
                last = now
            for own, basis in solved.items():
                bases[own].append(basis)
    return bases
