//! Motion that shakes, tilts, stays on the spot or glides.

use anim_math::{Quat, Side, Transform, Vec3, rotation};
use muscle_space::Bone;
use surefoot::{ClipFormat, Output, Source, SourceKind, When};
use surefoot_tests::*;

fn onto_slim(motion: Source) -> Output {
    put_on(&source("slim.glb"), motion, |_| {})
}

/// Spread evenly from -1 to 1 on each axis, in no order.
fn noise(seed: usize) -> Vec3 {
    Vec3::from_fn(|axis, _| {
        let mixed = ((3 * seed + axis) as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        ((mixed ^ mixed >> 31).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 40) as f32 / (1 << 23) as f32 - 1.0
    })
}

/// How far any joint is from where the undamaged clip has it, beside the hips.
fn miss_m(output: &Output, clean: Source) -> f32 {
    let [own, other] = [output, &onto_slim(clean)].map(|output| Played::of(&output.bytes).postures);
    let apart = |(a, b): (&muscle_space::Posture, &muscle_space::Posture)| {
        AS_SMPL.map(|bone| {
            ((a.position(bone) - a.position(Bone::Hips)) - (b.position(bone) - b.position(Bone::Hips))).norm()
        })
    };
    assert_eq!(own.len(), other.len());
    own.iter().zip(&other).flat_map(apart).fold(0.0, f32::max)
}

fn turned(pose: &mut [Transform], turn: Quat) {
    (pose[0].translation, pose[0].rotation) = (turn * pose[0].translation, turn * pose[0].rotation);
}

#[test]
fn clean_clips_pass_every_stage_unchanged() {
    for clip in CLIPS.into_iter().chain(["wave", "clap", "push_up"]) {
        let mut unmended = source(&format!("{clip}.bvh"));
        let output = onto_slim(unmended.clone());
        [unmended.options.steady, unmended.options.level, unmended.options.travel, unmended.options.lift] =
            [When::Never; 4];
        assert!(output.bytes == onto_slim(unmended).bytes, "{clip}");
    }
}

#[test]
fn each_fault_of_rotations_is_mended_with_its_note_and_can_be_kept() {
    type Damage = fn(usize, &mut [Transform]);
    let cases: [(Damage, &str); 6] = [
        (
            |frame, pose| {
                pose.iter_mut()
                    .zip(100 * frame..)
                    .for_each(|(joint, seed)| joint.rotation *= rotation::from_vector(noise(seed) * 0.015))
            },
            "steadied",
        ),
        (|frame, pose| pose[0].rotation *= rotation::about(Vec3::y(), if frame == 40 { 3.1 } else { 0.0 }), "steadied"),
        (
            |frame, pose| {
                pose.iter_mut().filter(|_| frame / 3 == 13).for_each(|joint| joint.rotation = Quat::identity())
            },
            "steadied",
        ),
        (|_, pose| turned(pose, rotation::about(Vec3::x(), 0.15)), "world-levelled"),
        (|frame, pose| pose[0].translation.y += 0.002 * frame as f32, "world-levelled"),
        (
            |frame, pose| {
                pose[0].translation = Vec3::zeros();
                // As no estimate does, the clip ends in the pose in which it began. That would make it a cycle.
                pose[1].rotation *= rotation::about(Vec3::y(), 0.0002 * frame as f32);
            },
            "travel-recovered",
        ),
    ];
    for (index, (damage, code)) in cases.into_iter().enumerate() {
        let mut damaged = changed("turn", damage);
        damaged.options.source_kind =
            Some(if code == "travel-recovered" { SourceKind::Estimated } else { SourceKind::Captured });
        damaged.options.lift = When::Never;
        let output = onto_slim(damaged.clone());
        assert!(codes(&output).contains(&code), "{index}: {:?}", output.report.notes);
        assert!(miss_m(&output, source("turn.bvh")) < 0.08, "{index}: {}", miss_m(&output, source("turn.bvh")));
        let feet = &output.report.clips[0].feet.as_ref().unwrap().after;
        assert!(feet.planted_pct > 90.0 && feet.slide_cm_s < 0.2, "{index}: {feet:?}");
        let hips = Played::of(&output.bytes).track(Bone::Hips);
        assert!(
            (hips[hips.len() - 1].y - hips[0].y).abs() < 0.04 && (hips[hips.len() - 1] - hips[0]).norm() > 3.0,
            "{index}"
        );

        [damaged.options.steady, damaged.options.level, damaged.options.travel] = [When::Never; 3];
        assert!(!codes(&onto_slim(damaged)).contains(&code));
    }
}

#[test]
fn a_clip_in_place_stays_so_unless_travel_is_forced() {
    let mut in_place = sliding("walk", 0.0);
    let travel_m = |motion: Source| Played::of(&onto_slim(motion).bytes).track(Bone::Hips).last().unwrap().z;
    assert!(travel_m(in_place.clone()).abs() < 0.05);
    in_place.options.travel = When::Always;
    assert!((travel_m(in_place) / travel_m(source("walk.bvh")) - 1.0).abs() < 0.08);
}

#[test]
fn each_fault_of_points_is_mended() {
    type Damage = fn(usize, &mut [Vec3; 22]);
    let cases: [(Damage, &str); 5] = [
        (
            |frame, pose| pose.iter_mut().zip(22 * frame..).for_each(|(point, seed)| *point += noise(seed) * 0.015),
            "steadied",
        ),
        (|frame, pose| pose[20].x += if frame == 30 { 0.5 } else { 0.0 }, "steadied"),
        (
            |frame, pose| {
                [1, 4, 7, 10].into_iter().filter(|_| frame / 6 == 5).for_each(|left| pose.swap(left, left + 1))
            },
            "steadied",
        ),
        (
            |frame, pose| pose.iter_mut().filter(|_| frame / 3 == 9).for_each(|point| *point = Vec3::zeros()),
            "gaps-bridged",
        ),
        (|frame, pose| pose[21].x += if frame / 5 == 7 { f32::NAN } else { 0.0 }, "gaps-bridged"),
    ];
    let clean = smpl_points(&source("turn.bvh"));
    for (index, (damage, code)) in cases.into_iter().enumerate() {
        let mut points = clean.clone();
        points.iter_mut().enumerate().for_each(|(frame, pose)| damage(frame, pose));
        let output = onto_slim(as_npy(&points));
        assert!(codes(&output).contains(&code), "{index}: {:?}", output.report.notes);
        assert!(miss_m(&output, as_npy(&clean)) < 0.1, "{index}: {}", miss_m(&output, as_npy(&clean)));
    }
}

#[test]
fn a_hand_on_an_arm_that_straightens_does_not_spin() {
    let mut points = smpl_points(&source("wave.bvh")).repeat(3);
    for (frame, pose) in points.iter_mut().enumerate() {
        let straight = pose[18] + (pose[18] - pose[16]).normalize() * 0.26 + noise(frame) * 0.004;
        pose[20] = pose[20].lerp(&straight, (frame as f32 / 30.0 - 0.5).clamp(0.0, 1.0));
    }
    let mut motion = as_npy(&points);
    motion.options.steady = When::Never;
    let postures = Played::of(&onto_slim(motion).bytes).postures;
    let turned = |posture: &muscle_space::Posture| {
        rotation::angle_between(posture.turn(Bone::LeftHand), postures[45].turn(Bone::LeftHand))
    };
    assert!(postures[45..].iter().all(|posture| turned(posture) < 0.2));
}

#[test]
fn gliding_feet_come_to_step_in_points_and_through_a_stored_clip() {
    let mut points = smpl_points(&sliding("walk", 1.2));
    for pose in &mut points {
        for toe in [10, 11] {
            let drop = Vec3::y() * 0.7 * (pose[toe].y - 0.02).max(0.0);
            (pose[toe], pose[toe - 3]) = (pose[toe] - drop, pose[toe - 3] - drop);
        }
    }
    let skating = |frames: &[Vec3]| {
        let [left, right] =
            Side::BOTH.map(|side| Vec::from_iter(frames[10 + side.index()..].iter().step_by(22).copied()));
        contact_detect::skating_ratio([&left, &right], anim_math::FrameRate::THIRTY)
    };
    let planted = surefoot::plant_points(&as_npy(&points)).unwrap();
    assert!(
        skating(points.as_flattened()) > 0.2 && skating(&planted.takes[0]) < 0.05,
        "{}",
        skating(&planted.takes[0])
    );

    let clip = surefoot::bake(&as_npy(&points), ClipFormat::Muscle).unwrap().bytes;
    let (direct, stored) = (onto_slim(as_npy(&points)), onto_slim(in_memory("clip.muscle", clip)));
    assert!(codes(&direct).contains(&"steps-lifted"));
    assert!(stored.report.clips[0].feet.as_ref().unwrap().after.skating_pct < 5.0);
}
