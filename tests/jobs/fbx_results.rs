//! FBX results, as ufbx reads them back. `cargo xtask engines` has Autodesk's reader.

use anim_math::{FrameRate, Transform, Vec3, rotation};
use anim_scene::{Joint, Motion, Skeleton};
use surefoot::fbx_io::Fbx;
use surefoot::fbx_write::{self, Layout};
use surefoot::{Format, JobOptions, RootMotion};
use surefoot_tests::*;

const BY_BLENDER: &[u8] = include_bytes!("../golden/stout_by_blender.fbx");

/// A chain whose joints have every property that changes a frame, in centimetres with +Z up.
fn by_hand(order: usize) -> String {
    let vector = |name: &str, [x, y, z]: [i32; 3]| format!("P: \"{name}\", \"Vector3D\", \"\", \"\",{x},{y},{z}\n");
    let number = |name: &str, value: usize| format!("P: \"{name}\", \"int\", \"\", \"\",{value}\n");
    let own = [
        number("RotationActive", 1),
        number("RotationOrder", order),
        vector("PreRotation", [10, -70, 30]),
        vector("PostRotation", [90, 0, 20]),
        vector("RotationPivot", [1, 2, 3]),
        vector("RotationOffset", [0, -2, 1]),
        vector("ScalingPivot", [3, 0, 1]),
        vector("ScalingOffset", [1, 1, 0]),
        vector("Lcl Translation", [0, 40, 5]),
        vector("Lcl Rotation", [5, 15, 25]),
        vector("Lcl Scaling", [2, 2, 2]),
    ]
    .concat();
    let axes = [("UpAxis", 2), ("FrontAxis", 0), ("CoordAxis", 1)].map(|(name, axis)| number(name, axis)).concat();
    let model =
        |id| format!("Model: {id}, \"Model::rig:Bein ü{id}\", \"LimbNode\" {{\nProperties70: {{\n{own}}}\n}}\n");
    format!(
        "; FBX 7.4.0 project file\nGlobalSettings: {{\nProperties70: {{\n{axes}}}\n}}\nObjects: {{\n{}{}}}\n\
         Connections: {{\nC: \"OO\",1,0\nC: \"OO\",2,1\n}}",
        model(1),
        model(2)
    )
}

/// The first joint tumbles about a slanted axis, and pitches straight through a quarter turn.
fn tumble(skeleton: &Skeleton, hertz: u8) -> Motion {
    let rate = FrameRate::new(hertz.into()).unwrap();
    let turned = |frame: usize, pose: &mut [Transform]| {
        let angle = 7.0 * rate.time_s(frame) as f32;
        pose[0].rotation = rotation::about(Vec3::new(0.01, 1.0, 0.02).normalize(), angle);
        pose[0].translation = Vec3::x() * angle;
    };
    Motion::record("tumble", rate, usize::from(hertz) + 1, skeleton, turned).unwrap()
}

fn assert_same_poses(skeleton: &Skeleton, expected: &Motion, found: &Motion) {
    assert_eq!(expected.frame_count(), found.frame_count());
    for frame in 0..expected.frame_count() {
        for (a, b) in expected.local_pose(skeleton, frame).iter().zip(found.local_pose(skeleton, frame)) {
            let is_near = (a.translation - b.translation).norm() < 1e-3 * (1.0 + a.translation.norm());
            assert!(is_near && rotation::angle_between(a.rotation, b.rotation) < 1e-3, "{frame}: {a:?} {b:?}");
        }
    }
}

#[test]
fn a_result_keeps_its_characters_names_axes_unit_and_frames_in_every_order_of_rotation() {
    for order in 0..6 {
        let original = Fbx::read(by_hand(order).as_bytes()).unwrap();
        let skeleton = original.scene().skeleton;
        let motion = tumble(&skeleton, 30);
        let result = Fbx::read(&fbx_write::write(&skeleton, [&motion], &original.layout()).unwrap()).unwrap();
        let mut expected = original.layout();
        expected.models.iter_mut().for_each(|(_, model)| model.inherit_type = Some(1));
        assert_eq!((result.layout(), result.scene().skeleton), (expected, skeleton.clone()));
        assert_eq!(result.scene().up, Some(Vec3::z()));
        assert_same_poses(&skeleton, &motion, &result.motion(0).unwrap());
    }
}

#[test]
fn a_joint_keeps_to_its_arc_between_keys_through_gimbal_lock() {
    let tip = Transform { translation: Vec3::z(), ..Transform::default() };
    let joints = vec![Joint::new("hips", None, Transform::default()), Joint::new("tip", Some(0), tip)];
    let skeleton = Skeleton::new(joints).unwrap();
    let result =
        Fbx::read(&fbx_write::write(&skeleton, [&tumble(&skeleton, 10)], &Layout::default()).unwrap()).unwrap();
    let fine = tumble(&skeleton, 250);
    assert_same_poses(&skeleton, &fine, &result.motion_at_rate(0, fine.rate()).unwrap());
    assert_eq!(result.motion(0).unwrap().frame_count(), 11);
}

#[test]
fn a_library_is_a_take_each_with_its_root_motion_and_a_note_of_the_mesh() {
    for character in [in_memory("stout.fbx", BY_BLENDER), source("stout.glb")] {
        let (motions, mut settings) = (["walk.bvh", "turn.bvh"].map(source), JobOptions::default());
        settings.root_motion = RootMotion::Root;
        let output = surefoot_tests::retarget_under(&motions, &character, Format::Fbx, &settings).unwrap();
        let (result, skeleton) = (Fbx::read(&output.bytes).unwrap(), output.skeleton.clone().unwrap());
        assert!(codes(&output).contains(&"mesh-not-written") && surefoot::is_own_result(&output.bytes));
        assert_eq!(result.animation_names(), ["walk", "turn"]);
        let read = result.scene().skeleton;
        let world = |skeleton: &Skeleton, motion: &Motion| skeleton.world_pose(&motion.local_pose(skeleton, 50));
        let (ours, theirs) = (world(&skeleton, &output.motions[1]), world(&read, &result.motion(1).unwrap()));
        for (joint, own) in skeleton.joints().iter().zip(ours) {
            let apart = theirs[read.find(&joint.name).unwrap()].translation - own.translation;
            assert!(apart.norm() * result.scene().metres_per_unit.unwrap() < 1e-4, "{}", joint.name);
        }
    }
    assert!(!surefoot::is_own_result(BY_BLENDER));
}

#[test]
fn a_gltf_is_converted_with_its_animation() {
    let animated = put_on(&source("stout.glb"), source("walk.bvh"), |_| {});
    let converted = surefoot::convert(&in_memory("walk.glb", animated.bytes), Format::Fbx);
    assert_eq!(Fbx::read(&converted.unwrap().bytes).unwrap().motion(0).unwrap().frame_count(), 67);
}
