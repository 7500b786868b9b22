//! The `.muscle` file: its error bound, its safety, and the golden files that pin its format.

use anim_math::{Side, Vec3, rotation};
use clip_format::{BodyPart, ClipBuilder, ClipError, Frame, MuscleClip, Rest, Touch};
use muscle_space::{Bone, Placement, Posture, Rig};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use surefoot::{ClipFormat, FeetMethod, Format, JobOptions};
use surefoot_tests::*;

/// Files of released format versions. They are never regenerated: every later release must open them.
const GOLDEN: [(&str, &[u8]); 3] = [
    ("v1_walk", include_bytes!("../golden/v1_walk.muscle")),
    ("v1_exact", include_bytes!("../golden/v1_exact.muscle")),
    ("v1_everything", include_bytes!("../golden/v1_everything.muscle")),
];

fn exact(clip: &str) -> (Rig, MuscleClip) {
    let Played { rig, motion, .. } = Played::of(&reference(&format!("{clip}.bvh")).bytes);
    let clip = retarget::bake(&rig, &motion, &Default::default()).unwrap().clip;
    (rig, clip)
}

/// Gives changed bytes a true length and checksum, as a hostile file would have.
fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    let (length, checksum) = (bytes.len() as u64 - 24, crc32fast::hash(&bytes[24..]));
    bytes[12..20].copy_from_slice(&length.to_le_bytes());
    bytes[20..24].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

#[test]
fn no_joint_and_no_point_near_one_moves_further_than_the_tolerance() {
    for (clip, tolerance_m) in CLIPS.into_iter().zip([1e-3, 1e-4, 5e-3, 1e-3]) {
        let (rig, exact) = exact(clip);
        let loaded = MuscleClip::from_bytes(&exact.compressed(&rig, tolerance_m).to_bytes()).unwrap();
        assert!(loaded.size_in_memory() < exact.size_in_memory() / 3);
        let mut settings = retarget::PlaySettings::default();
        settings.goals.weights = [0.0; 4];
        let [a, b] = [&exact, &loaded].map(|clip| Played::new(&rig, retarget::play(clip, &rig, &settings).unwrap()));
        for (a, b) in a.postures.iter().zip(&b.postures) {
            for ((bone, _), axis) in rig.bones().mapped().flat_map(|bone| (0..3).map(move |axis| (bone, axis))) {
                let skin = |posture: &Posture| {
                    posture.position(bone) + posture.turn(bone) * Vec3::ith(axis, 0.03 * rig.size())
                };
                assert!((skin(a) - skin(b)).norm() <= tolerance_m * rig.size(), "{clip}: {bone}");
            }
        }
        for (a, b) in exact.frames().zip(loaded.frames()) {
            let goals = |frame: &Frame| {
                frame.pose.goals.unwrap().map(|goal| (frame.pose.body * goal).position * rig.mass_height_m())
            };
            assert!(goals(&a).iter().zip(goals(&b)).all(|(a, b)| (a - b).norm() <= tolerance_m * rig.size()));
        }
        assert_eq!(clip_edit::contacts_of(&exact), clip_edit::contacts_of(&loaded));
    }
}

#[test]
fn a_tolerance_of_zero_is_exact_and_the_same_input_gives_the_same_bytes() {
    let (rig, clip) = exact("run");
    assert!(MuscleClip::from_bytes(&clip.compressed(&rig, 0.0).to_bytes()).unwrap() == clip);
    assert!(clip.compressed(&rig, 1e-3).to_bytes() == exact("run").1.compressed(&rig, 1e-3).to_bytes());
}

#[test]
fn a_clip_far_from_the_origin_keeps_its_bound() {
    let (rig, clip) = exact("walk");
    let mut builder = ClipBuilder::like(&clip, clip.info().clone(), clip.frame_times());
    for (index, mut frame) in clip.frames().enumerate() {
        frame.pose.carry(anim_math::Rigid { position: Vec3::z() * 3.0 * index as f32, ..Default::default() });
        builder.push(&frame);
    }
    let far = builder.finish().unwrap();
    let small = far.compressed(&rig, 1e-3);
    assert!(small.distance_m(&far, &rig) <= 1e-3 && MuscleClip::from_bytes(&small.to_bytes()).unwrap() == small);
}

#[test]
fn sampling_blends_neighbours_and_holds_beyond_the_ends() {
    fn shared<T: Send + Sync>(value: T) -> T {
        value
    }
    let (clip, mut frame) = (shared(exact("walk").1), Frame::default());
    for (time_s, index) in [(-1.0, 0), (f64::NAN, 0), (1.0, 30), (1e30, 66)] {
        clip.sample(time_s, &mut frame);
        assert_eq!(frame, clip.frame(index));
    }
    clip.sample(10.5 / 30.0, &mut frame);
    let halfway = clip.frame(10).pose.body.blend(&clip.frame(11).pose.body, 0.5);
    assert!(
        (frame.pose.body.position - halfway.position).norm() < 1e-6
            && rotation::angle_between(frame.pose.body.rotation, halfway.rotation) < 1e-6
    );
}

#[test]
fn golden_files_open_whole_and_save_as_the_same_bytes() {
    for (name, bytes) in GOLDEN {
        let clip = MuscleClip::from_bytes(bytes).unwrap();
        assert!(clip.to_bytes() == bytes, "{name}");
        let frame = clip.frame(clip.frame_count() / 2);
        let muscles: Vec<String> =
            clip.muscles().iter().map(|muscle| format!("{muscle:?} {:.3}", frame.pose.get(muscle).unwrap())).collect();
        let curves: Vec<_> =
            clip.curve_names().enumerate().map(|(index, name)| (name, clip.sample_curve(index, 0.05))).collect();
        let pose = &frame.pose;
        let places = format!(
            "{:.3?}\n{:.3?}\n{:.3?}\n{:.3?}\n{:.3?}",
            pose.body, pose.pelvis, pose.goals, pose.translations, frame.grounding
        );
        // These files are older than the parts that sections hold.
        let [info, new] =
            [clip.info(), &clip_format::ClipInfo::new("", clip.info().rate)].map(|info| format!("{info:.3?}"));
        let info = info.replace(&new[new.find(", trunk_axes").unwrap()..], " }");
        let text = format!("{info}\n{} frames, {curves:?}\n{places}\n{}", clip.frame_count(), muscles.join(", "));
        insta::with_settings!({snapshot_path => "../golden", prepend_module_to_snapshot => false}, { insta::assert_snapshot!(name, text) });
    }
}

#[test]
fn the_golden_files_sections_are_read_and_saved_again() {
    let bytes = include_bytes!("../golden/v1_sections.muscle");
    let clip = MuscleClip::from_bytes(bytes).unwrap();
    let axes = [Vec3::y(), Vec3::y(), Vec3::y(), Vec3::y(), Vec3::x(), -Vec3::x()];
    assert!(clip.info().trunk_axes.unwrap().iter().zip(axes).all(|(own, axis)| (own - axis).norm() < 1e-4));
    assert!(clip.info().in_pose.travel && !clip.info().in_pose.heading && !clip.info().in_pose.height);
    assert!(clip.unknown_section_count() == 0 && clip.to_bytes() == bytes);
}

#[test]
fn the_golden_files_stance_touches_and_planting_are_read_and_saved_again() {
    let bytes = include_bytes!("../golden/v1_touches.muscle");
    let clip = MuscleClip::from_bytes(bytes).unwrap();
    let info = clip.info();
    let on_floor = [BodyPart::Body, BodyPart::Hand(Side::Left), BodyPart::Hand(Side::Right)];
    assert_eq!(info.touches, Some(on_floor.map(|part| Touch::new((part, Rest::Floor), 0.0, 0.4)).into()));
    let (first_bone, position) = info.stance[0];
    assert_eq!((info.stance.len(), first_bone), (22, Bone::Hips));
    assert!((position - Vec3::y() * 1.031).norm() < 1e-3);
    assert_eq!(
        (info.profile.kind, info.profile.mending.lift),
        (surefoot::SourceKind::Captured, surefoot::When::Always)
    );
    assert_eq!(clip.unknown_section_count(), 0);
    assert_eq!(MuscleClip::from_bytes(&clip.to_bytes()).unwrap(), clip);
}

fn with_unknown_section() -> Vec<u8> {
    let mut bytes = GOLDEN[0].1.to_vec();
    assert_eq!(bytes.pop(), Some(0), "the file ends with an empty list of sections");
    bytes.extend([1, 77, 3, b'n', b'e', b'w']);
    resealed(bytes)
}

#[test]
fn an_unknown_section_is_dropped_with_a_note_only_where_the_frames_change() {
    for (mirror, end_s, kept) in [(false, None, 1), (true, None, 0), (false, Some(0.5), 0)] {
        let mut settings = JobOptions::default();
        settings.mirror = mirror;
        settings.end = Option::map(end_s, surefoot::Seconds);
        let baked = surefoot::bake(
            &in_memory("later.muscle", with_unknown_section()).clone().with(|own| own.clone_from(&settings)),
            ClipFormat::Muscle,
        )
        .unwrap();
        assert_eq!(MuscleClip::from_bytes(&baked.bytes).unwrap().unknown_section_count(), kept);
        assert_eq!(codes(&baked), ["sections-dropped"][kept..]);
    }
}

#[test]
fn a_stored_clips_animation_is_named_after_its_file() {
    let result = put_on(&source("stout.glb"), in_memory("amble.muscle", GOLDEN[0].1), |_| {});
    assert_eq!(result.motions[0].name, "amble");
}

fn as_unity(clip: &str) -> String {
    String::from_utf8(surefoot::bake(&source(clip), ClipFormat::Unity).unwrap().bytes).unwrap()
}

#[test]
fn what_a_unity_clip_bakes_into_its_pose_is_no_root_motion() {
    let root_travel = |setting: &str| {
        let anim = as_unity("walk.bvh").replace("    m_LoopTime:", &format!("    {setting}\n    m_LoopTime:"));
        let root_motion = |settings: &mut JobOptions| settings.root_motion = surefoot::RootMotion::Root;
        let result = put_on(&source("stout.glb"), in_memory("walk.anim", anim), root_motion).bytes;
        let (played, hips) = (scene(&result), Played::of(&result).track(muscle_space::Bone::Hips));
        assert!(hips[66].z - hips[0].z > 1.0);
        let root = played.skeleton.parent(played.skeleton.find("Hips").unwrap()).unwrap();
        played.motions[0].local_pose(&played.skeleton, 66)[root].translation.z
    };
    assert!(root_travel("m_LoopBlendPositionXZ: 0") > 1.0 && root_travel("m_LoopBlendPositionXZ: 1").abs() < 1e-4);
}

#[test]
fn a_unity_clips_goals_decide_where_its_feet_go() {
    let (_, clip) = exact("walk");
    let knee = muscle_space::Muscle::from_name("Left Upper Leg Front-Back").unwrap();
    let [sound, skewed] = [0.0, 0.2].map(|error| {
        let mut builder = ClipBuilder::new(clip.info().clone());
        for mut frame in clip.frames() {
            frame.pose.set(knee, frame.pose.get(knee).unwrap() + error);
            builder.push(&frame);
        }
        let anim = in_memory("walk.anim", unity_anim::write(&builder.finish().unwrap()));
        Played::of(&put_on(&source("slim.glb"), anim, |settings| settings.feet = FeetMethod::Off).bytes)
    });
    let [sound, skewed] = [sound, skewed].map(|played| played.track(muscle_space::Bone::LeftFoot));
    assert!(sound.iter().zip(skewed).all(|(a, b)| (a - b).norm() < 0.01));
}

#[test]
fn an_unknown_section_is_carried_along_and_a_newer_version_is_named() {
    let mut bytes = with_unknown_section();
    assert!(MuscleClip::from_bytes(&bytes).unwrap().to_bytes() == bytes);
    bytes[8] = 2;
    assert_eq!(MuscleClip::from_bytes(&bytes), Err(ClipError::NewerVersion { found: 2, supported: 1 }));
}

#[test]
fn a_clip_goes_through_unitys_format_and_plays_planted() {
    let settings = JobOptions::default();
    let anim = || {
        in_memory(
            "walk.anim",
            surefoot::bake(&source("walk.bvh").clone().with(|own| own.clone_from(&settings)), ClipFormat::Unity)
                .unwrap()
                .bytes,
        )
    };
    let onto = |motion, feet| {
        let mut settings = JobOptions::default();
        settings.feet = feet;
        settings.placement = Placement::CentreOfMass;
        surefoot_tests::retarget_under(&[motion], &source("stout.glb"), Format::Glb, &settings).unwrap()
    };
    let [through, direct] =
        [anim(), source("walk.bvh")].map(|motion| Played::of(&onto(motion, FeetMethod::Goals).bytes));
    // The body of the Unity clip comes down where a leg of the other stretches.
    assert!(through.furthest_from(&direct) < 0.015, "{}", through.furthest_from(&direct));
    let feet = onto(anim(), FeetMethod::Clean).report.clips.remove(0).feet.unwrap();
    assert!(feet.stances == 5 && feet.after.slide_cm_s < 0.2, "{feet:?}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(5), ..ProptestConfig::default() })]

    #[test]
    fn any_cut_or_flipped_bit_is_refused(file in 0..3usize, at: prop::sample::Index, bit in 0..8u8) {
        let mut bytes = GOLDEN[file].1.to_vec();
        let at = at.index(bytes.len());
        prop_assert!(MuscleClip::from_bytes(&bytes[..at]).is_err());
        bytes[at] ^= 1 << bit;
        prop_assert!(MuscleClip::from_bytes(&bytes).is_err());
    }

    #[test]
    fn a_hostile_file_gives_an_error_or_finite_poses(file in 0..3usize, edits in prop::collection::vec((0..700usize, any::<u8>()), 1..4)) {
        let mut bytes = GOLDEN[file].1.to_vec();
        edits.into_iter().for_each(|(at, byte)| bytes[24 + at] = byte);
        if let Ok(clip) = MuscleClip::from_bytes(&resealed(bytes)) {
            prop_assert!(clip.size_in_memory() < 200 * GOLDEN[file].1.len());
            let (rig, mut posture) = (Rig::standard(), Posture::default());
            for frame in clip.frames().take(3) {
                rig.play(&frame.pose, Placement::CentreOfMass, &mut posture);
                prop_assert!(rig.bones().mapped().all(|(bone, _)| anim_math::is_finite(&(posture.turn(bone) * posture.position(bone)))));
            }
        }
    }
}
