import math
import types

import addon_utils
import bpy
import numpy as np
import pytest
from mathutils import Matrix

JOINTS = ["Hips", "Head", *(side + bone for side in ("Left", "Right") for bone in ("LowerLeg", "Toes", "Hand"))]


def imported(path):
    before = set(bpy.data.objects)
    if path.suffix == ".bvh":
        bpy.ops.import_anim.bvh(filepath=str(path), global_scale=1)
    else:
        getattr(bpy.ops.import_scene, {".glb": "gltf", ".fbx": "fbx"}[path.suffix])(filepath=str(path))
    return next(own for own in set(bpy.data.objects) - before if own.type == "ARMATURE")


def shown(armature, joints=JOINTS):
    """Joints in the world, on each frame of the current action."""
    first, last = armature.animation_data.action.frame_range
    frames = []
    for frame in range(round(first), round(last) + 1):
        bpy.context.scene.frame_set(frame)
        frames.append([armature.matrix_world @ armature.pose.bones[joint].head for joint in joints])
    return np.array(frames)


def in_file(path):
    """The same of a glTF's one animation, in Blender's axes."""
    import surefoot

    motion = surefoot.read_motion(path)
    positions = motion.positions()[:, [motion.skeleton.names.index(joint) for joint in JOINTS]]
    return positions[..., [0, 2, 1]] * [1, -1, 1]


def retarget_files(*paths):
    files = [{"name": path.name} for path in paths]
    assert bpy.ops.surefoot.retarget_files(directory=str(paths[0].parent), files=files) == {"FINISHED"}


def apart_mm(a, b):
    return 1000 * np.linalg.norm(a - b, axis=-1).max()


def state():
    poses = [tuple(map(tuple, bone.matrix_basis)) for own in bpy.data.objects if own.pose for bone in own.pose.bones]
    lists = (bpy.data.objects, bpy.data.actions, bpy.data.scenes, bpy.data.armatures)
    return [own.keys() for own in lists], poses, bpy.context.scene.frame_current


@pytest.mark.parametrize("case", ["gltf", "fbx", "moved", "euler", "rate"])
def test_joints_are_the_commands(job, command, case):
    fps, stage = (24 if case == "rate" else 30), Matrix.Identity(4)
    job.target = imported(command("stout.glb"))
    if case == "fbx":
        # Its bones are in centimetres, as Mixamo's are.
        bpy.ops.object.select_all(action="SELECT")
        job.target.scale *= 100
        bpy.ops.object.transform_apply(location=False, rotation=False, scale=True)
        job.target.scale *= 0.01
        bpy.ops.export_scene.fbx(filepath=str(command("cm.fbx")), add_leaf_bones=False)
        bpy.data.batch_remove(list(bpy.data.objects))
        job.target = imported(command("cm.fbx"))
        assert job.target.scale.x == pytest.approx(0.01)
    if case == "moved":
        stage = Matrix.Translation((3, -2, 1.5)) @ Matrix.Rotation(0.65, 4, "Z")
        job.target.matrix_world = stage @ job.target.matrix_world
        bpy.context.view_layer.update()
    for index, bone in enumerate(job.target.pose.bones if case == "euler" else []):
        bone.rotation_mode = ["XYZ", "ZXY", "YZX", "AXIS_ANGLE"][index % 4]
    bpy.context.scene.render.fps = fps

    retarget_files(command("walk.bvh"))
    expected = in_file(command(f"retarget walk.bvh --to stout.glb --fps {fps} -o {case}.glb"))
    assert apart_mm(shown(job.target), expected @ np.array(stage)[:3, :3].T + stage.translation) < 1


def test_a_source_armature_gives_what_its_file_does(job, command):
    source = command("retarget walk.bvh --to slim.glb -o slim_walk.glb")
    job.source, job.target = imported(source), imported(command("stout.glb"))
    job.source.location = (5, 5, 0)
    bpy.context.view_layer.update()
    job.makes_markers = True
    bpy.ops.surefoot.retarget()
    assert apart_mm(shown(job.target), in_file(command("retarget slim_walk.glb --to stout.glb -o twice.glb"))) < 1
    assert {marker.name for marker in job.target.animation_data.action.pose_markers} == {"Left step", "Right step"}


def test_many_actions_become_strips_and_replace_nothing(job, command):
    job.source = imported(command("retarget walk.bvh run.muscle --to slim.glb -o two.glb"))
    job.target, job.takes_many, job.makes_strips = imported(command("stout.glb")), True, True
    own = set(bpy.data.actions.keys())
    bpy.ops.surefoot.tick_actions()
    for _ in range(2):
        bpy.ops.surefoot.retarget()
    strips = [strip for track in job.target.animation_data.nla_tracks for strip in track.strips]
    assert len({strip.action.name for strip in strips} - own) == 4 and own < set(bpy.data.actions.keys())
    assert all(before.frame_end < after.frame_start for before, after in zip(strips, strips[1:], strict=False))
    bpy.context.scene.frame_set(round(strips[0].frame_end))
    assert job.target.pose.bones["Hips"].location.length > 0.3


def test_a_result_does_not_depend_on_the_action_before_it(job, command):
    job.target, job.options.root_motion = imported(command("stout.glb")), "in-place"
    retarget_files(command("idle.muscle"))
    standing, before = job.target.animation_data.action, shown(job.target)
    for bone in job.target.pose.bones:
        bone.location, bone.scale = (0, 1, 0), (2, 2, 2)
    assert job.target.animation_data.action == standing and apart_mm(shown(job.target), before) < 0.01


def test_a_note_names_the_panels_fields():
    from bl_ext.user_default.surefoot_blender.settings import in_panels_words

    note = 'it moved; Source(contacts=...) corrects it; Source(kind="authored") keeps it; body="off" too [moved-far]'
    assert in_panels_words(note) == "it moved; Source Kind: Authored keeps it; Body: Off too [moved-far]"


def test_one_undo_takes_it_back(job, command):
    job.target = imported(command("stout.glb"))
    before = state()
    bpy.ops.ed.undo_push()
    files = [{"name": name} for name in ("walk.bvh", "run.muscle")]
    bpy.ops.surefoot.retarget_files("EXEC_DEFAULT", True, directory=str(command("walk.bvh").parent), files=files)
    assert len(bpy.data.actions) == 2
    bpy.ops.ed.undo()
    assert state() == before


def test_escape_leaves_the_scene_as_it_was(job, command):
    from bl_ext.user_default.surefoot_blender import jobs, operators

    job.target = imported(command("stout.glb"))
    before, steps = state(), jobs.of_files(bpy.context.scene, [command("walk.bvh")] * 3)
    # A headless Blender has no events, so the operator's methods are called as it would call them.
    methods = {name: own for name, own in vars(operators.InSteps).items() if isinstance(own, types.FunctionType)}
    running = type("Running", (), methods | {"plan": lambda *_: steps, "cancel": print, "report": print})()
    running._begin(bpy.context)
    outcomes = [running.modal(bpy.context, types.SimpleNamespace(type=event)) for event in ("TIMER", "TIMER", "ESC")]
    assert outcomes == [{"RUNNING_MODAL"}, {"RUNNING_MODAL"}, {"CANCELLED"}] and state() == before


def test_what_is_no_humanoid_is_refused(job, command):
    job.source = imported(command("walk.bvh"))
    bpy.ops.object.armature_add()
    job.target, before = bpy.context.object, state()
    with pytest.raises(RuntimeError, match="Armature: .*humanoid"):
        bpy.ops.surefoot.retarget()
    assert state() == before


def test_a_bone_is_corrected_and_the_pose_is_offset(job, command):
    job.target = imported(command("stout.glb"))
    bpy.ops.surefoot.check_bones()
    character = job.target.data.surefoot
    assert character.bones["Neck"].joint == "Neck"
    character.bones["Neck"].joint, character.direction.arms_out, job.options.feet = "", 20, "lock"
    bpy.ops.surefoot.check_bones()
    retarget_files(command("walk.bvh"))
    command("neckless.toml").write_text('[bones]\nNeck = ""\n[direction]\narms_out = 20')
    result = command("retarget walk.bvh --to stout.glb --target-rig neckless.toml --feet lock -o directed.glb")
    assert apart_mm(shown(job.target), in_file(result)) < 1


def test_a_concern_is_a_click_from_its_frame(job, command):
    job.target, job.options.pins = imported(command("stout.glb")), "LeftHand,1,1.5,3,1,3"
    retarget_files(command("host.bvh"), command("walk.bvh"))
    bpy.ops.surefoot.show_concern(index=0)
    assert job.target.animation_data.action.name.startswith("host") and 25 < bpy.context.scene.frame_current < 50


def slide_cm_s(toes):
    """The speed of the slower toe, which in a walk is planted."""
    speeds = np.linalg.norm(np.diff(toes[..., :2], axis=0), axis=-1) * 30
    return 100 * np.percentile(speeds.min(1), 75)


def test_clean_feet_makes_a_copy_that_does_not_slide(job, command):
    from bl_ext.user_default.surefoot_blender import actions

    armature = bpy.context.view_layer.objects.active = imported(command("walk.bvh"))
    original = armature.animation_data.action
    for curve in (own for own in actions.curves_of(original) if own.data_path == 'pose.bones["Hips"].location'):
        for key in curve.keyframe_points if abs(curve.keyframe_points[-1].co.y) > 0.5 else []:
            key.co.y *= 1.15
    assert slide_cm_s(shown(armature, ["LeftToes", "RightToes"])) > 5
    bpy.ops.surefoot.clean_feet()
    assert slide_cm_s(shown(armature, ["LeftToes", "RightToes"])) < 0.5
    assert armature.animation_data.action != original and original.use_fake_user


def test_two_shake_hands(job, command):
    sources = command("retarget host.bvh guest.bvh --together --to slim.glb -o slim/")
    job.source, job.partner_source = imported(sources / "host.glb"), imported(sources / "guest.glb")
    job.target, job.partner_target = imported(command("slim.glb")), imported(command("stout.glb"))
    job.partner_target.location.x = 4
    bpy.context.view_layer.update()
    bpy.ops.surefoot.together()
    folder = command("retarget slim/host.glb slim/guest.glb --together --to slim.glb --to stout.glb -o pair/")
    assert apart_mm(shown(job.target), in_file(folder / "host.glb")) < 2
    assert apart_mm(shown(job.partner_target), in_file(folder / "guest.glb")) < 2

    job.makes_strips = True
    bpy.ops.surefoot.retarget()
    bpy.ops.surefoot.together()
    host, guest = (own.animation_data.nla_tracks[-1].strips[0] for own in (job.target, job.partner_target))
    assert host.frame_start == guest.frame_start > 90


@pytest.mark.parametrize("metarig", ["basic_human", "human"])
def test_a_rigify_rig_stands_firm_by_fk_and_by_ik(job, command, metarig):
    addon_utils.enable("rigify", default_set=True)
    getattr(bpy.ops.object, f"armature_{metarig}_metarig_add")()
    bpy.ops.pose.rigify_generate()
    bpy.ops.object.mode_set(mode="OBJECT")
    job.target = bpy.data.objects["rig"]
    retarget_files(command("walk.bvh"))
    poses = []
    for ik_fk in (0.0, 1.0):
        for bone in (own for own in job.target.pose.bones if "IK_FK" in own):
            bone["IK_FK"] = ik_fk
        job.target.update_tag()
        poses.append(shown(job.target, [f"DEF-{bone}.{side}" for bone in ("toe", "hand", "shin") for side in "LR"]))
        assert slide_cm_s(poses[-1][:, :2]) < 0.5
    assert apart_mm(poses[0][:, :4], poses[1][:, :4]) < 2 and apart_mm(*poses) < 30
    assert math.dist(poses[0][0, 0], poses[0][-1, 0]) > 1


def test_each_panel_names_what_exists(job, command):
    from bl_ext.user_default.surefoot_blender import panels

    class Layout:
        def __getattr__(self, _):
            return lambda *_, **__: self

        def prop(self, data, name, *_, **__):
            drawn.append(data.bl_rna.properties[name])

        def operator(self, name, **_):
            drawn.append(getattr(bpy.ops.surefoot, name.removeprefix("surefoot.")).get_rna_type())
            return self

        prop_search = prop

    job.target, job.takes_many, job.shows_all_bones, drawn = imported(command("stout.glb")), True, True, []
    bpy.ops.surefoot.check_bones()
    for panel in (own for own in panels.CLASSES if hasattr(own, "draw")):
        panel.draw(types.SimpleNamespace(column=Layout), bpy.context)
    assert len(drawn) > 100
