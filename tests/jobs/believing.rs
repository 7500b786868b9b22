//! Each repair leaves alone the sound motion that looks like its fault.

use anim_math::{Quat, Transform, Vec3, rotation};
use anim_scene::{Influence, Joint, JointKind, Mesh, Skeleton};
use muscle_space::Bone;
use surefoot::{File, Format, Output, Source, SourceKind};
use surefoot_tests::*;

fn on_slim(mut motion: Source, kind: SourceKind) -> Output {
    motion.options.source_kind = Some(kind);
    put_on(&source("slim.glb"), motion, |_| {})
}

fn rise_m(output: &Output) -> f32 {
    let hips = Played::of(&output.bytes).track(Bone::Hips);
    hips[hips.len() - 1].y - hips[0].y
}

fn shaken(frame: usize, pose: &mut [Transform]) {
    for (joint, local) in pose.iter_mut().enumerate() {
        let noise = Vec3::from_fn(|axis, _| (((frame * 97 + joint * 31 + axis * 7) as f32).sin() * 437.585).fract());
        local.rotation *= rotation::from_vector(0.03 * noise);
    }
}

#[test]
fn a_loop_that_closes_is_authored_and_a_take_with_tremor_is_captured() {
    let kind = |motion| put_on(&source("slim.glb"), motion, |_| {}).report.clips[0].source_kind;
    assert_eq!(kind(source("walk.bvh")), Some("authored"));
    assert_eq!(kind(changed("turn", shaken)), Some("captured"));
    assert_eq!(kind(as_npy(&smpl_points(&source("walk.bvh")))), Some("estimated"));
}

#[test]
fn a_shiver_is_noise_only_in_a_capture_and_recoil_never_is() {
    assert!(codes(&on_slim(changed("turn", shaken), SourceKind::Captured)).contains(&"steadied"));
    assert!(!codes(&on_slim(changed("turn", shaken), SourceKind::Authored)).contains(&"steadied"));
    let recoil = changed("turn", |frame, pose| pose[0].translation.z -= 0.03 * (frame % 2) as f32);
    assert!(!codes(&on_slim(recoil, SourceKind::Authored)).contains(&"steadied"));
}

#[test]
fn a_tilted_camera_is_levelled_and_a_ramp_is_not() {
    let tilt: Quat = rotation::about(Vec3::x(), 0.12);
    let tilted = changed("walk", |_, pose| {
        pose[0].translation = tilt * pose[0].translation;
        pose[0].rotation = tilt * pose[0].rotation;
    });
    assert!(rise_m(&on_slim(tilted, SourceKind::Captured)).abs() < 0.05);

    let text = "duration = 4\n[ground]\nprofile = [[-5, -0.6], [20, 2.4]]\n[[track]]\n[[track.trigger]]\nat = 0\nclip = 'walk.bvh'\nloop = true";
    let take = File { path: concat!(env!("CARGO_MANIFEST_DIR"), "/reference/ramp.toml").into(), bytes: text.into() };
    let ramp = surefoot::perform(
        &surefoot::Source::new(take),
        &surefoot::Character::open(&source("slim.glb")).unwrap(),
        Format::Bvh,
        false,
    )
    .unwrap()
    .output;
    let kept = on_slim(in_memory("ramp.bvh", ramp.bytes.clone()), SourceKind::Captured);
    assert!(rise_m(&ramp) > 0.4 && (rise_m(&kept) - rise_m(&ramp)).abs() < 0.05);
}

#[test]
fn a_slow_drift_is_taken_out_and_a_lift_is_not() {
    let rising =
        |metres_a_frame: f32| changed("idle", |frame, pose| pose[0].translation.y += metres_a_frame * frame as f32);
    assert!(codes(&on_slim(rising(0.003), SourceKind::Captured)).contains(&"world-levelled"));
    assert!(!codes(&on_slim(rising(0.012), SourceKind::Captured)).contains(&"world-levelled"));
}

#[test]
fn a_cycle_that_plays_in_place_stays_there() {
    let on_the_spot = changed("walk", |_, pose| pose[0].translation = Vec3::y());
    let hips = Played::of(&on_slim(on_the_spot, SourceKind::Estimated).bytes).track(Bone::Hips);
    assert!((hips[hips.len() - 1] - hips[0]).norm() < 0.01);
}

#[test]
fn a_blend_from_a_t_pose_is_left_out_of_a_capture() {
    let blended = changed("walk", |frame, pose| {
        let share = (frame as f32 / 4.0).min(1.0);
        pose.iter_mut().for_each(|joint| joint.rotation = rotation::nlerp(Quat::identity(), joint.rotation, share));
    });
    let output = on_slim(blended, SourceKind::Captured);
    assert_eq!(codes(&output), ["calibration-frame"]);
    let hand = Played::of(&output.bytes).track(Bone::LeftHand);
    assert!(hand[0].y < hand[10].y + 0.1);
}

#[test]
fn a_rigid_trunk_that_hangs_above_the_hips_follows_them_and_a_pedestal_does_not() {
    for (height_m, follows) in [(1.0, true), (0.0, false)] {
        let mut scene = scene(&source("slim.glb").file.bytes);
        let (mut joints, above) = (scene.skeleton.joints().to_vec(), scene.skeleton.find("Armature").unwrap());
        let mut part = Mesh::new("part");
        part.positions = [-0.2, 0.2].map(|corner| Vec3::repeat(corner) + Vec3::y() * height_m).into();
        part.influences = vec![[1.0, 0.0, 0.0, 0.0].map(|weight| Influence { joint: joints.len() as u16, weight }); 2];
        joints[above].kind = JointKind::Joint;
        joints.push(Joint::new("part", Some(above), Transform::default()).of_kind(JointKind::Holder));
        scene.skeleton = Skeleton::new(joints).unwrap();
        scene.meshes.push(part);
        let rig = rig_detect::detect(&scene, &Default::default()).unwrap().rig;
        assert_eq!(rig.description().followers.iter().any(|own| own.joint == above), follows);
    }
}
