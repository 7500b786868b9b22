//! One body's motion on another, with the faults that users of other tools have met.

use anim_math::{FrameRate, Quat, Side, Transform, Vec3, rotation};
use anim_scene::{Joint, Motion, Scene, Skeleton};
use clip_edit::{RootParts, RootTrack};
use gltf_io::Gltf;
use muscle_space::Bone::{self, *};
use muscle_space::GazeWeights;
use muscle_space::{Limb, Muscle, Placement, Posture, Rig};
use proptest::prelude::*;
use retarget::PlaySettings;
use surefoot::{FeetMethod, Format, JobOptions, Source};
use surefoot_tests::*;

fn turn(axis: Vec3, degrees: f32) -> Quat {
    rotation::about(axis.normalize(), degrees.to_radians())
}

/// The standard rig with a thumb and an index finger.
pub(crate) fn with_fingers() -> Rig {
    let standard = Rig::standard();
    let mut positions: Vec<_> =
        standard.bones().mapped().map(|(bone, _)| (bone, standard.stance().position(bone))).collect();
    let ([thumb, index, ..], wrist) = (Bone::fingers(Side::Left), standard.stance().position(LeftHand));
    for (step, (thumb, index)) in (1u8..).zip(thumb.into_iter().zip(index)) {
        positions.push((thumb, wrist + Vec3::new(0.025, 0.0, 0.025) * f32::from(step)));
        positions.push((index, wrist + Vec3::new(0.06 + 0.03 * f32::from(step), 0.0, 0.02)));
    }
    Rig::from_positions(&positions).unwrap()
}

/// A motion of `frames` frames, each the T-pose as `pose` changes it.
pub(crate) fn posed(rig: &Rig, frames: usize, pose: impl Fn(usize, &mut Posture)) -> Motion {
    let pose_at = |frame, joints: &mut [Transform]| {
        let mut posture = rig.stance().clone();
        pose(frame, &mut posture);
        rig.write_local_pose(&posture, joints);
    };
    Motion::record("posed", FrameRate::THIRTY, frames, rig.skeleton(), pose_at).unwrap()
}

fn plain() -> PlaySettings {
    let mut settings = PlaySettings::default();
    (settings.goals.weights, settings.stand_on_floor) = ([0.0; 4], false);
    settings
}

fn transfer(from: &Rig, motion: &Motion, to: &Rig, settings: &PlaySettings) -> Played {
    Played::new(
        to,
        retarget::play(&retarget::bake(from, motion, &Default::default()).unwrap().clip, to, settings).unwrap(),
    )
}

fn found(edit: impl FnOnce(&mut Vec<Joint>)) -> Rig {
    let mut joints = Rig::standard().skeleton().joints().to_vec();
    edit(&mut joints);
    rig_of(&Scene::new(Skeleton::new(joints).unwrap()))
}

fn job(motion: Source, character: &Source, edit: impl FnOnce(&mut JobOptions)) -> Played {
    let mut settings = JobOptions::default();
    edit(&mut settings);
    Played::of(&surefoot_tests::retarget_under(&[motion], character, Format::Glb, &settings).unwrap().bytes)
}

#[test]
fn a_round_trip_gives_the_motion_back_by_either_placement() {
    for (clip, placement) in
        CLIPS.into_iter().flat_map(|clip| [(clip, Placement::Pelvis), (clip, Placement::CentreOfMass)])
    {
        let original = Played::of(&reference(&format!("{clip}.bvh")).bytes);
        let mut settings = plain();
        settings.placement = placement;
        assert!(
            transfer(&original.rig, &original.motion, &original.rig, &settings).furthest_from(&original) < 2e-3,
            "{clip}"
        );
    }
}

#[test]
fn a_baked_clip_plays_as_its_source_does_with_no_skeleton_at_hand() {
    let clip =
        in_memory("turn.muscle", surefoot::bake(&source("turn.bvh"), surefoot::ClipFormat::Muscle).unwrap().bytes);
    let [direct, baked] = [source("turn.bvh"), clip]
        .map(|motion| job(motion, &source("stout.glb"), |settings| settings.feet = FeetMethod::Off));
    assert!(direct.furthest_from(&baked) < 1.5e-3);
}

#[test]
fn the_result_is_the_characters_own_file_with_one_animation_more() {
    let character = source("stout.glb");
    let output = surefoot::retarget(&[source("walk.bvh"), source("run.bvh")], &character, Format::Glb).unwrap();
    let [before, after] = [&character.file.bytes, &output.bytes].map(|bytes| gltf::Gltf::from_slice(bytes).unwrap());
    assert_eq!(after.animations().map(|animation| animation.name().unwrap()).collect::<Vec<_>>(), ["walk", "run"]);
    assert!(after.blob.unwrap().starts_with(&before.blob.unwrap()));
}

#[test]
fn travel_scales_with_the_legs_and_the_centre_of_mass_overshoots() {
    let travel = |placement| {
        let hips = job(source("walk.bvh"), &source("stout.glb"), |settings| {
            (settings.placement, settings.feet) = (placement, FeetMethod::Off)
        })
        .track(Hips);
        (hips[66] - hips[0]).z / (2.64 * 0.5 / 0.9)
    };
    assert!((travel(Placement::Pelvis) - 1.0).abs() < 1e-3);
    assert!(travel(Placement::CentreOfMass) > 1.1);
}

#[test]
fn constant_translation_keys_leave_the_targets_bone_lengths_alone() {
    let (rig, half) =
        (Rig::standard(), found(|joints| joints.iter_mut().for_each(|joint| joint.rest.translation *= 0.5)));
    let keyed = |rest: &Transform| anim_scene::Track { translations: vec![rest.translation; 2], ..Default::default() };
    let motion =
        Motion::new("keyed", FrameRate::THIRTY, 2, rig.skeleton().rest_pose().iter().map(keyed).collect()).unwrap();
    assert!(
        transfer(&rig, &motion, &half, &plain()).motion.tracks()[1..].iter().all(|track| track.translations.is_empty())
    );
}

#[test]
fn a_t_pose_gives_level_arms_on_a_rig_that_rests_in_an_a() {
    let rig = Rig::standard();
    let a_posed = found(|joints| {
        Side::BOTH.iter().for_each(|&side| {
            joints[LeftUpperArm.on(side) as usize].rest.rotation = turn(Vec3::z(), -45.0 * side.sign())
        })
    });
    let posture = &transfer(&rig, &posed(&rig, 1, |_, _| {}), &a_posed, &plain()).postures[0];
    assert!((posture.position(LeftHand).y - posture.position(LeftUpperArm).y).abs() < 1e-4);
}

#[test]
fn a_rolled_upper_arm_frame_gives_the_same_wrist() {
    let rig = Rig::standard();
    let rolled = found(|joints| {
        joints[LeftUpperArm as usize].rest.rotation = turn(Vec3::x(), 117.0);
        joints[LeftLowerArm as usize].rest.rotation = turn(Vec3::x(), -117.0);
    });
    let bent = posed(&rig, 1, |_, posture| rig.turn_bone(posture, LeftLowerArm, turn(Limb::LeftArm.hinge(), 90.0)));
    assert!((transfer(&rig, &bent, &rolled, &plain()).track(LeftHand)[0] - Vec3::new(0.48, 1.44, 0.26)).norm() < 1e-4);
}

#[test]
fn one_hand_saved_as_either_vrm_version_gives_the_same_thumb() {
    let rig = with_fingers();
    let as_vrm = |is_old: bool| {
        let facing = Transform { rotation: turn(Vec3::y(), if is_old { 180.0 } else { 0.0 }), ..Transform::default() };
        let mut json: serde_json::Value =
            serde_json::from_str(&Gltf::from_scene(&Scene::new(rig.skeleton().clone()), facing).unwrap().to_gltf())
                .unwrap();
        let named =
            rig.bones().mapped().map(|(bone, node)| (bone.name()[..1].to_lowercase() + &bone.name()[1..], node));
        json["extensions"] = if is_old {
            let bones: Vec<_> = named.map(|(bone, node)| serde_json::json!({"bone": bone, "node": node})).collect();
            serde_json::json!({"VRM": {"humanoid": {"humanBones": bones}}})
        } else {
            let renamed = |bone: String| {
                bone.replace("ThumbProximal", "ThumbMetacarpal").replace("ThumbIntermediate", "ThumbProximal")
            };
            let bones: serde_json::Map<_, _> =
                named.map(|(bone, node)| (renamed(bone), serde_json::json!({"node": node}))).collect();
            serde_json::json!({"VRMC_vrm": {"humanoid": {"humanBones": bones}}})
        };
        rig_of(&scene(json.to_string().as_bytes()))
    };
    let motion = posed(&rig, 1, |_, posture| rig.turn_bone(posture, LeftThumbProximal, turn(Vec3::y(), 20.0)));
    let wanted = Played::new(&rig, motion.clone()).track(LeftThumbDistal)[0];
    for is_old in [true, false] {
        assert!((transfer(&rig, &motion, &as_vrm(is_old), &plain()).track(LeftThumbDistal)[0] - wanted).norm() < 1e-4);
    }
}

#[test]
fn fingers_that_the_source_lacks_stay_at_rest_and_cost_a_clip_nothing() {
    let (rig, hand) = (Rig::standard(), with_fingers());
    let motion = posed(&rig, 1, |_, _| {});
    let played = transfer(&rig, &motion, &hand, &plain());
    assert!(
        [LeftIndexDistal, LeftThumbDistal].iter().all(|&bone| rotation::angle(played.postures[0].turn(bone)) < 1e-4)
    );
    assert_eq!(retarget::bake(&rig, &motion, &Default::default()).unwrap().clip.muscles().count(), 49);
}

#[test]
fn sparse_keys_last_until_the_last_one() {
    let rig = Rig::standard();
    let mut file = Gltf::from_scene(&Scene::new(rig.skeleton().clone()), Transform::default()).unwrap();
    let advance = |frame: usize, pose: &mut [Transform]| pose[0].translation.z = frame as f32;
    file.append(
        &Motion::record("keys", FrameRate::new(2.0).unwrap(), 3, rig.skeleton(), advance).unwrap(),
        &Default::default(),
    )
    .unwrap();
    let source = in_memory("keys.glb", file.to_glb().unwrap());
    let played = job(source.clone(), &source, |settings| {
        (settings.feet, settings.fps) = (FeetMethod::Off, Some(FrameRate::THIRTY))
    });
    assert_eq!(played.motion.duration_s(), 1.0);
    assert!((played.track(Hips)[30].z - 2.0).abs() < 1e-4);
}

#[test]
fn twist_is_continuous_through_half_a_turn() {
    let rig = Rig::standard();
    let motion =
        posed(&rig, 60, |frame, posture| rig.turn_bone(posture, LeftHand, turn(Vec3::x(), 150.0 + frame as f32)));
    let clip = retarget::bake(&rig, &motion, &Default::default()).unwrap().clip;
    let twist: Vec<f32> = clip
        .frames()
        .map(|frame| frame.pose.get(Muscle::from_name("Left Forearm Twist In-Out").unwrap()).unwrap())
        .collect();
    assert!(twist.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.02));
    let played = Played::new(&rig, retarget::play(&clip, &rig, &plain()).unwrap());
    assert!(
        played
            .postures
            .windows(2)
            .all(|pair| rotation::angle_between(pair[0].turn(LeftLowerArm), pair[1].turn(LeftLowerArm)) < 0.02)
    );
}

#[test]
fn a_limb_that_passes_through_straight_does_not_flip() {
    let rig = Rig::standard();
    let knee = |frame: usize| turn(Vec3::z(), 3.0) * turn(Vec3::x(), 10.0 - 0.1 * frame as f32);
    let played = transfer(
        &rig,
        &posed(&rig, 200, |frame, posture| rig.turn_bone(posture, LeftLowerLeg, knee(frame))),
        &rig,
        &plain(),
    );
    assert!(
        played
            .postures
            .windows(2)
            .all(|pair| rotation::angle_between(pair[0].turn(LeftUpperLeg), pair[1].turn(LeftUpperLeg)) < 0.02)
    );
}

#[test]
fn hand_goals_bring_other_arms_to_the_sources_hands() {
    let (rig, long) = (Rig::standard(), found(|joints| joints[LeftHand as usize].rest.translation *= 1.3));
    let bent = posed(&rig, 1, |_, posture| rig.turn_bone(posture, LeftLowerArm, turn(Limb::LeftArm.hinge(), 100.0)));
    let miss = |weight: f32| {
        let mut settings = plain();
        settings.goals.weights[Limb::LeftArm as usize] = weight;
        (transfer(&rig, &bent, &long, &settings).track(LeftHand)[0]
            - Played::new(&rig, bent.clone()).track(LeftHand)[0])
            .norm()
    };
    assert!(miss(0.0) > 0.07 && (miss(0.5) - miss(0.0) / 2.0).abs() < 0.005 && miss(1.0) < 0.003);
}

#[test]
fn a_limb_stretches_by_its_setting_and_no_more() {
    let rig = Rig::standard();
    for stretch in [0.0, 0.05] {
        let (mut posture, far) =
            (rig.stance().clone(), anim_math::Rigid { position: Vec3::new(3.0, 1.44, 0.0), ..Default::default() });
        let _ = muscle_space::reach(
            &rig,
            &mut posture,
            Limb::LeftArm,
            far,
            &muscle_space::GoalSettings::uniform(1.0, stretch),
        );
        let shown = Played::new(&rig, posed(&rig, 1, |_, written| *written = posture.clone()));
        assert!((shown.track(LeftHand)[0].x - 0.19 - 0.55 * (1.0 + stretch)).abs() < 1e-4);
    }
}

#[test]
fn a_gaze_is_shared_and_stays_within_the_ranges() {
    let rig = Rig::standard();
    let look = |target: Vec3| {
        let mut posture = rig.stance().clone();
        (
            muscle_space::look_at(&rig, &mut posture, target, &GazeWeights::default()).reached(),
            rig.extract(&posture),
            posture,
        )
    };
    let (reached, _, posture) = look(Vec3::new(2.0, 2.0, 2.0));
    assert!(
        reached
            && Bone::SPINE[1..]
                .windows(2)
                .all(|pair| rotation::angle(posture.turn(pair[0])) < rotation::angle(posture.turn(pair[1])))
    );
    let (reached, pose, _) = look(Vec3::new(0.1, 1.6, -3.0));
    assert!(!reached && Muscle::all().take(15).all(|muscle| pose.get(muscle).unwrap().abs() < 1.02));
}

#[test]
fn mirroring_swaps_the_feet_and_twice_is_exact() {
    let Played { rig, motion, .. } = Played::of(&reference("turn.bvh").bytes);
    let clip = retarget::bake(&rig, &motion, &Default::default()).unwrap().clip;
    let mirrored = clip_edit::mirrored(&clip).unwrap();
    assert!(clip_edit::mirrored(&mirrored).unwrap() == clip);
    assert_eq!([&clip, &mirrored].map(|clip| clip.info().events[0].name.as_str()), ["RightFootstep", "LeftFootstep"]);
    assert!(mirrored.frame(99).pose.body.position.x < -1.0);
}

#[test]
fn each_part_of_root_motion_is_kept_or_baked_into_the_pose() {
    let Played { rig, motion, .. } = Played::of(&reference("turn.bvh").bytes);
    for bits in 0..8 {
        let mut parts = RootParts::default();
        [parts.height, parts.travel, parts.heading] = [1, 2, 4].map(|bit| bits & bit != 0);
        let in_place = Played::new(&rig, RootTrack::new(&rig, &motion, parts).removed_from(&rig, &motion).unwrap());
        let (last, centres) =
            (&in_place.postures[99], in_place.postures.iter().map(|posture| rig.centre_of_mass(posture)));
        assert_eq!(centres.clone().all(|centre| (centre.y - rig.mass_height_m()).abs() < 1e-3), parts.height);
        assert_eq!(centres.clone().all(|centre| centre.xz().norm() < 1e-3), parts.travel);
        assert_eq!(rotation::heading(last.turn(Hips)).abs() < 0.2, parts.heading);
    }
}

#[test]
fn root_motion_on_a_root_joint_leaves_the_world_poses_alone() {
    let on = |root_motion| job(source("turn.bvh"), &source("stout.glb"), |settings| settings.root_motion = root_motion);
    let (hips, root) = (on(surefoot::RootMotion::Hips), on(surefoot::RootMotion::Root));
    assert!(hips.furthest_from(&root) < 1e-4);
    assert!(
        root.motion.tracks()[0].translations[99].norm() > 1.0
            && root.motion.tracks()[1].translations[99].xz().norm() < 0.1
    );
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(12))]

    #[test]
    fn bone_roll_unit_up_axis_heading_and_joint_order_make_no_difference(
        rolls in prop::collection::vec(prop::array::uniform3(-2.0f32..2.0), 22),
        order in prop::collection::vec(any::<u8>(), 22),
        unit in prop::sample::select(vec![1.0f32, 100.0, 17.3, 1000.0]),
        z_up: bool,
        quarter_turns in 0..4u8,
    ) {
        let Played { rig, motion, .. } = Played::of(&reference("run.bvh").bytes);
        let (old, file_turn) = (rig.skeleton(), turn(Vec3::x(), if z_up { 90.0 } else { 0.0 }) * turn(Vec3::y(), 90.0 * f32::from(quarter_turns)));
        let mut sequence = vec![0];
        while let Some(next) = (0..old.joints().len()).filter(|joint| !sequence.contains(joint) && sequence.contains(&old.parent(*joint).unwrap())).min_by_key(|joint| order[joint % 22]) {
            sequence.push(next);
        }
        let place = |joint: usize| sequence.iter().position(|&other| other == joint).unwrap();
        let convert = |pose: &[Transform]| {
            let world = old.world_pose(pose);
            let moved = |joint: usize| Transform {
                rotation: file_turn * world[joint].rotation * rotation::from_vector(rolls[joint % 22].into()),
                ..Transform::from_translation(file_turn * world[joint].translation * unit)
            };
            let local = |&joint: &usize| {
                let parent = old.parent(joint).map_or_else(Transform::default, moved);
                Transform { rotation: parent.child_rotation(moved(joint).rotation), ..Transform::from_translation(parent.inverse_point(moved(joint).translation)) }
            };
            sequence.iter().map(local).collect::<Vec<_>>()
        };
        let joint = |(&joint, rest)| Joint::new(old.name(joint), old.parent(joint).map(place), rest).of_kind(old.joints()[joint].kind);
        let mut odd = Scene::new(Skeleton::new(sequence.iter().zip(convert(old.rest_pose())).map(joint).collect()).unwrap());
        let pose_at = |frame, pose: &mut [Transform]| pose.copy_from_slice(&convert(&motion.local_pose(old, frame)));
        odd.motions.push(Motion::record("odd", motion.rate(), motion.frame_count(), &odd.skeleton, pose_at).unwrap());

        let target = Rig::standard();
        let expected = transfer(&rig, &motion, &target, &plain());
        prop_assert!(transfer(&rig_of(&odd), &odd.motions[0], &target, &plain()).furthest_from(&expected) < 1e-3);
    }
}
