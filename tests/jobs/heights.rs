//! Height is motion, and up is where the motion stands.

use anim_math::{Transform, Vec3, rotation};
use anim_scene::Motion;
use muscle_space::Bone;
use surefoot::{CleanMethod, Direction, Output, Source};
use surefoot_tests::*;

fn on_slim(motion: Source) -> Output {
    put_on(&source("slim.glb"), motion, |_| {})
}

fn climb(bytes: &[u8]) -> f32 {
    let hips = Played::of(bytes).track(Bone::Hips);
    hips[hips.len() - 1].y - hips[0].y
}

/// Six seconds of the reference walk, up a ramp of this grade.
fn ramp(grade: f32) -> Source {
    const STRIDE_FRAMES: usize = 33;
    let Played { rig, motion, .. } = Played::of(&reference("walk.bvh").bytes);
    let hips = |frame| motion.local_pose(rig.skeleton(), frame)[0].translation;
    let tilt = Transform { rotation: rotation::about(Vec3::x(), -grade), ..Transform::default() };
    let walked = Motion::record("ramp", motion.rate(), 6 * STRIDE_FRAMES + 1, rig.skeleton(), |frame, pose| {
        motion.write_local_pose(rig.skeleton(), frame % STRIDE_FRAMES, pose);
        pose[0].translation += (hips(STRIDE_FRAMES) - hips(0)) * (frame / STRIDE_FRAMES) as f32;
        pose[0] = tilt * pose[0];
    });
    as_bvh(&rig, &walked.unwrap())
}

#[test]
fn a_ramp_keeps_its_climb() {
    for grade in [0.015, 0.03, 0.1, -0.03] {
        let whole = climb(&ramp(grade).file.bytes);
        for result in [on_slim(ramp(grade)), cleaned(&ramp(grade), CleanMethod::Direct)] {
            assert!((climb(&result.bytes) - whole).abs() < 0.04, "{grade}: {} of {whole}", climb(&result.bytes));
        }
    }
}

#[test]
fn a_slightly_tilted_room_is_made_level_unless_heights_are_to_be_kept() {
    let mut room = ramp(0.006);
    room.options.source_kind = Some(surefoot::SourceKind::Captured);
    assert!(climb(&on_slim(room.clone()).bytes).abs() < 0.01);
    room.options.keep_heights = true;
    assert!((climb(&on_slim(room.clone()).bytes) - climb(&room.file.bytes)).abs() < 0.01);
}

#[test]
fn a_fall_keeps_its_depth_with_or_without_a_landing() {
    for (from_s, to_s) in [(0.85, 1.15), (0.85, 2.0)] {
        let fall = changed("jump", |frame, pose| {
            pose[0].translation.y -= 3.0 * ((frame as f32 / 30.0 - from_s) / (to_s - from_s)).clamp(0.0, 1.0).powi(2);
        });
        for result in [on_slim(fall.clone()), cleaned(&fall, CleanMethod::Direct)] {
            assert!((climb(&result.bytes) - climb(&fall.file.bytes)).abs() < 0.05, "{}", climb(&result.bytes));
        }
    }
}

#[test]
fn a_result_that_is_put_on_its_own_character_again_stays_as_it_is() {
    for (clip, character) in CLIPS.into_iter().zip(["slim.glb", "stout.glb"].into_iter().cycle()) {
        let once = put_on(&source(character), sliding(clip, 1.1), |_| {}).bytes;
        let twice = put_on(&source(character), in_memory("once.glb", once.clone()), |_| {}).bytes;
        let moved = Played::of(&twice).furthest_from(&Played::of(&once));
        assert!(moved < 0.02, "{clip}: {moved}");
    }
}

#[test]
fn any_of_the_six_axes_may_be_up() {
    for clip in ["walk", "jump"] {
        let expected = Played::of(&on_slim(source(&format!("{clip}.bvh"))).bytes);
        for up in [Vec3::x(), Vec3::z(), -Vec3::x(), -Vec3::y(), -Vec3::z()] {
            let turn = Transform { rotation: rotation::arc(Vec3::y(), up), ..Transform::default() };
            let result = on_slim(changed(clip, |_, pose| pose[0] = turn * pose[0]));
            assert_eq!(codes(&result), ["up-found"], "{clip} along {up}");
            // Nothing says which way it faced, so only heights are compared.
            for bone in [Bone::Head, Bone::LeftHand, Bone::RightToes] {
                let pairs = Played::of(&result.bytes).track(bone).into_iter().zip(expected.track(bone));
                assert!(pairs.map(|(own, other)| (own.y - other.y).abs()).all(|off| off < 0.01), "{clip} along {up}");
            }
        }
    }
}

#[test]
fn someone_who_lies_on_the_floor_is_not_stood_up_and_an_option_overrules_the_motion() {
    let on_back = rotation::about(Vec3::x(), -std::f32::consts::FRAC_PI_2);
    let mut lying = changed("wave", |_, pose| {
        (pose[0].translation, pose[0].rotation) = (Vec3::y() * 0.1, on_back * pose[0].rotation);
    });
    let head = |motion: &Source| Played::of(&on_slim(motion.clone()).bytes).track(Bone::Head)[0].y;
    assert!(head(&lying) < 0.4);
    lying.options.source_up = Some(Direction::MinusZ);
    assert!(head(&lying) > 1.3);
}
