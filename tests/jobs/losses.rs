//! Nothing is lost without saying so.

use anim_math::{FrameRate, Transform, Vec3, rotation};
use anim_scene::{Joint, Motion, Skeleton};
use muscle_space::Bone::*;
use muscle_space::{BoneMap, Rig, RigDescription};
use retarget::{Amount, BakeSettings, LossKind};
use surefoot_tests::*;

use crate::retargeting::{posed, with_fingers};

/// The standard rig with a joint half-way up its neck, and a pony tail.
fn with_extra_joints() -> Rig {
    let mut joints = Rig::standard().skeleton().joints().to_vec();
    let (half, end) = (Transform::from_translation(Vec3::y() * 0.045), joints.len());
    joints[Head as usize] = Joint::new("Neck1", Some(Neck as usize), half);
    joints.extend([Joint::new("Head", Some(Head as usize), half), Joint::new("Tail", Some(end), half)]);
    let skeleton = Skeleton::new(joints).unwrap();
    let description = RigDescription::new(&skeleton, BoneMap::from_fn(|bone| skeleton.find(bone.name())));
    Rig::new(skeleton, description).unwrap()
}

fn size_of_loss(rig: &Rig, motion: &Motion, settings: &BakeSettings, kind: LossKind, joint: &str) -> Option<f32> {
    let losses = retarget::bake(rig, motion, settings).unwrap().losses;
    let (Amount::Degrees(size) | Amount::Millimetres(size)) =
        losses.into_iter().find(|loss| loss.kind == kind && loss.joint == joint)?.amount;
    Some(size.round())
}

#[test]
fn each_kind_names_its_joint_and_its_size() {
    type Change = fn(f32, &mut Transform);
    let nod: Change = |wave, joint| joint.rotation = rotation::about(Vec3::x(), 20f32.to_radians() * wave);
    let cases: [(LossKind, &str, Change, f32); 7] = [
        (LossKind::OffsetDiffers, "LeftHand", |_, joint| joint.translation.x = 0.28, 20.0),
        (LossKind::InBetweenAnimated, "Neck1", nod, 20.0),
        (
            LossKind::InBetweenRestDiffers,
            "Neck1",
            |_, joint| joint.rotation = rotation::about(Vec3::x(), 12f32.to_radians()),
            12.0,
        ),
        (LossKind::TranslationAnimated, "Chest", |wave, joint| joint.translation.z = 0.015 * wave, 15.0),
        (LossKind::ScaleAnimated, "LeftFoot", |wave, joint| joint.scale = Vec3::repeat(1.0 + 0.1 * wave), 15.0),
        (LossKind::NoBone, "Tail", nod, 20.0),
        (LossKind::NoMuscle, "LeftShoulder", nod, 20.0),
    ];
    let rig = with_extra_joints();
    for (kind, name, change, size) in cases {
        let pose_at = |frame: usize, pose: &mut [Transform]| {
            change(frame as f32 - 1.0, &mut pose[rig.skeleton().find(name).unwrap()])
        };
        let motion = Motion::record("lossy", FrameRate::THIRTY, 3, rig.skeleton(), pose_at).unwrap();
        assert_eq!(size_of_loss(&rig, &motion, &BakeSettings::default(), kind, name), Some(size), "{kind:?}");
    }
}

#[test]
fn a_clean_motion_loses_nothing() {
    let Played { rig, motion, .. } = Played::of(&reference("walk.bvh").bytes);
    assert_eq!(retarget::bake(&rig, &motion, &BakeSettings::default()).unwrap().losses, []);
}

#[test]
fn a_thumb_rolled_about_its_length_is_reported() {
    let rig = with_fingers();
    let roll = rotation::about(Vec3::new(1.0, 0.0, 1.0).normalize(), 45f32.to_radians());
    let motion = posed(&rig, 1, |_, posture| rig.turn_bone(posture, LeftThumbProximal, roll));
    let size = size_of_loss(&rig, &motion, &BakeSettings::default(), LossKind::NoMuscle, "LeftThumbProximal").unwrap();
    // A thumb in the T-pose is itself 10° from the roll that its muscles give it.
    assert_eq!(size, 55.0);
}

#[test]
fn kept_translation_is_no_loss() {
    let rig = Rig::standard();
    let shrug = |frame: usize, pose: &mut [Transform]| pose[LeftShoulder as usize].translation.y += 0.01 * frame as f32;
    let motion = Motion::record("shrug", FrameRate::THIRTY, 3, rig.skeleton(), shrug).unwrap();
    let mut settings = BakeSettings::default();
    assert_eq!(size_of_loss(&rig, &motion, &settings, LossKind::Displaced, "LeftShoulder"), Some(30.0));
    settings.translation = true;
    assert_eq!(retarget::bake(&rig, &motion, &settings).unwrap().losses, []);
}

#[test]
fn a_leg_that_flips_with_its_faulty_ankle_is_held_steady() {
    let rig = Rig::standard();
    let half_turn = rotation::about(Vec3::y(), 3.0);
    let motion = posed(&rig, 30, |frame, posture| {
        if [10, 11, 14, 15, 16].contains(&frame) {
            rig.turn_bone(posture, LeftUpperLeg, half_turn);
            rig.turn_bone(posture, LeftFoot, Default::default());
        }
    });
    let clip = retarget::bake(&rig, &motion, &BakeSettings::default()).unwrap().clip;
    let played = Played::new(&rig, retarget::play(&clip, &rig, &Default::default()).unwrap());
    assert!(
        played
            .postures
            .iter()
            .all(|posture| [LeftUpperLeg, LeftFoot].iter().all(|&bone| rotation::angle(posture.turn(bone)) < 0.05))
    );
}

#[test]
fn a_turned_over_ankle_is_reported_and_the_shin_does_not_spin() {
    let rig = Rig::standard();
    let spin = |frame: usize| rotation::about(Vec3::y(), (frame.clamp(10, 19) - 10) as f32 * 40f32.to_radians());
    let motion = posed(&rig, 30, |frame, posture| rig.turn_bone(posture, LeftFoot, spin(frame)));
    assert_eq!(size_of_loss(&rig, &motion, &BakeSettings::default(), LossKind::CaptureFault, "LeftFoot"), Some(160.0));
    let clip = retarget::bake(&rig, &motion, &BakeSettings::default()).unwrap().clip;
    let played = Played::new(&rig, retarget::play(&clip, &rig, &Default::default()).unwrap());
    assert!(played.postures.iter().all(|posture| rotation::angle(posture.turn(LeftLowerLeg)) < 0.4));
}
