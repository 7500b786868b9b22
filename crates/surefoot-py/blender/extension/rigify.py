"""What Rigify's names mean: which bones are the skeleton, and which control moves each."""

import bpy

DEFORMS = "DEF-"
# Controls that are not named after their bone, by the human bone that they follow.
OF_TRUNK = {"torso": "Hips", "neck": "Neck", "head": "Head"}


def is_generated(armature: bpy.types.Object) -> bool:
    return "rig_id" in armature.data and "root" in armature.data.bones


def joint_of(bone: bpy.types.Bone | None) -> bpy.types.Bone | None:
    """The joint that a bone is part of. A limb's bendy segments are one joint."""
    while bone and bone.name != "root":
        bones, stem = bone.id_data.bones, bone.name[len(DEFORMS) :]
        if bone.name.startswith((DEFORMS, "ORG-")) and DEFORMS + stem in bones and f"ORG-{stem}" in bones:
            return bones[DEFORMS + stem]
        bone = bone.parent
    return bone


def parent_of(joint: bpy.types.Bone) -> bpy.types.Bone | None:
    above = joint.parent
    while above and joint_of(above) == joint:
        above = above.parent
    return joint_of(above) or (None if joint.name == "root" else joint.id_data.bones["root"])


def controls(armature: bpy.types.Object, joints: set[str], human: dict[str, str]) -> dict[str, str]:
    """Each control that moves one of `joints`, FK and IK alike, with that joint."""
    found = {control: human[bone] for control, bone in OF_TRUNK.items() if bone in human} | {"root": "root"}
    for joint in joints - {"root"}:
        name = joint.removeprefix(DEFORMS)
        stem, dot, side = name.partition(".")
        kinds = (f"{stem}_{kind}{dot}{side}" for kind in ("fk", "ik", "ik_target"))
        found |= dict.fromkeys([name, f"tweak_{name}", *kinds], joint)
    return {control: joint for control, joint in found.items() if control in armature.data.bones}
