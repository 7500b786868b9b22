//! Rig files, whole and in part, and the stances that rigs are found from.

use anim_math::{Transform, Vec3, rotation};
use anim_scene::{Motion, Scene, Skeleton};
use muscle_space::Bone;
use rig_detect::StanceSource;
use surefoot::{FeetMethod, File, Format, Source};
use surefoot_tests::*;

fn with_rig(mut source: Source, text: impl Into<Vec<u8>>) -> Source {
    source.rig = Some(File { path: "rig.toml".into(), bytes: text.into() });
    source
}

fn on_slim(motion: Source) -> (Played, Vec<surefoot::Note>) {
    let output = surefoot_tests::put_on(&source("slim.glb"), motion, |options| options.feet = FeetMethod::Off);
    (Played::of(&output.bytes), output.report.notes)
}

/// The same world poses on a skeleton whose rest pose lays every bone along X, as some exporters do.
fn without_a_stance(clip: &str, tip_over: f32) -> Source {
    let Played { rig, motion, .. } = Played::of(&reference(clip).bytes);
    let old = rig.skeleton();
    let along_x = |joint: usize| match old.children(joint) {
        _ if joint == 0 => Default::default(),
        [] => rotation::about(Vec3::x(), 0.0),
        children => rotation::arc(Vec3::x(), old.rest_pose()[children[0]].translation),
    };
    let above = |joint: usize| old.parent(joint).map(along_x).unwrap_or_default().inverse();
    let mut joints = old.joints().to_vec();
    (0..joints.len()).for_each(|joint| joints[joint].rest.translation = above(joint) * joints[joint].rest.translation);
    let skeleton = Skeleton::new(joints).unwrap();
    let converted = Motion::record(clip, motion.rate(), motion.frame_count(), &skeleton, |frame, pose| {
        for (joint, local) in motion.local_pose(old, frame).into_iter().enumerate() {
            pose[joint] = Transform {
                rotation: above(joint) * local.rotation * along_x(joint),
                ..Transform::from_translation(above(joint) * local.translation)
            };
        }
        pose[0].rotation = rotation::about(Vec3::x(), tip_over) * pose[0].rotation;
        pose[0].translation.y -= 0.5 * tip_over;
    });
    in_memory("flat.bvh", bvh_io::write(&skeleton, &converted.unwrap(), &Default::default()).unwrap())
}

#[test]
fn a_whole_rig_file_gives_the_same_result_however_it_is_saved() {
    let text = surefoot::rig(&source("turn.bvh")).unwrap().rig_file;
    let utf16: Vec<u8> =
        format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let expected = on_slim(source("turn.bvh")).0;
    for form in [
        text.clone().into_bytes(),
        utf16,
        text.replace("[bones]", "[Bones]").replace("\nLeftHand =", "\nlefthand =").into_bytes(),
    ] {
        assert!(on_slim(with_rig(source("turn.bvh"), form)).0.furthest_from(&expected) < 1e-4);
    }
}

#[test]
fn a_few_overrides_leave_the_rest_to_be_found() {
    let rig =
        surefoot::rig(&with_rig(source("slim.glb"), "[bones]\nNeck = \"\"\nUpperChest = \"\"\nChest = \"UpperChest\""))
            .unwrap();
    let joint =
        |bone| rig.bones.iter().find(|found| found.bone == bone).map(|found| (found.joint.as_str(), found.certainty));
    assert_eq!(["Neck", "Chest", "Head"].map(joint), [None, Some(("UpperChest", "given")), Some(("Head", "sure"))]);
}

#[test]
fn a_range_in_a_rig_file_narrows_the_motion() {
    let swing = |character: Source| {
        let output = surefoot::retarget(&[source("run.bvh")], &character, Format::Glb).unwrap();
        let played = Played::of(&output.bytes);
        played.postures.iter().map(|posture| posture.position(Bone::LeftLowerArm).x).fold(f32::MAX, f32::min)
    };
    assert!(
        swing(with_rig(source("stout.glb"), "[ranges]\n\"Left Arm Down-Up\" = [-30, 100]"))
            > swing(source("stout.glb")) + 0.05
    );
}

#[test]
fn mistakes_are_named_with_what_was_probably_meant() {
    let cases = [
        (
            "[bones]\nLeftHand = \"LeftHnad\"",
            "rig.toml: LeftHand names the joint \"LeftHnad\", which the skeleton lacks; did you mean \"LeftHand\"?",
        ),
        (
            "\n[bones]\nLeftHnd = \"LeftHand\"",
            "rig.toml: line 3: there is no bone \"LeftHnd\"; did you mean \"LeftHand\"?",
        ),
        ("[twist]\nupperarm = 1", "rig.toml: line 2: there is no key \"upperarm\"; did you mean \"upper_arm\"?"),
        ("[twist]\nupper_arm = 0,5", "use a decimal point"),
        ("[twist]\nupper_arm = 2", "lie between 0 and 1"),
        ("[axes]\nup = \"+Z\"\nfacing = \"-z\"", "must be square to each other"),
        ("version = 2\nnovelty = 1", "newer version"),
        ("[bones]\nHead = \"\"", "missing: Head"),
    ];
    for (text, expected) in cases {
        let message = surefoot::rig(&with_rig(source("slim.glb"), text)).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_skeleton_without_a_stance_takes_one_from_its_motion() {
    let (played, notes) = on_slim(without_a_stance("walk.bvh", 0.0));
    assert!(notes.is_empty() && played.furthest_from(&on_slim(source("walk.bvh")).0) < 0.04);
}

#[test]
fn a_take_that_never_stands_is_a_guess_until_another_takes_rig_file_mends_it() {
    let lying = || {
        let mut tipped = without_a_stance("walk.bvh", 1.5);
        tipped.options.source_up = Some(surefoot::Direction::PlusY);
        tipped
    };
    assert!(on_slim(lying()).1[0].text.contains("the T-pose is a guess"));
    let standing = surefoot::rig(&without_a_stance("walk.bvh", 0.0)).unwrap().rig_file;
    let (played, notes) = on_slim(with_rig(lying(), standing));
    let mut given = scene(&lying().file.bytes);
    let mut upright = rig_detect::Overrides::default();
    upright.up = lying().options.source_up;
    let given = Played::new(&rig_detect::detect(&given, &upright).unwrap().rig, given.motions.remove(0));
    assert!(notes.is_empty() && played.furthest_from(&given) < 0.04, "{notes:?}");
}

#[test]
fn a_calibration_frame_is_used_dropped_and_told_of() {
    let Played { rig, motion, .. } = Played::of(&reference("walk.bvh").bytes);
    let pose_at = |frame: usize, pose: &mut [Transform]| {
        frame.checked_sub(1).into_iter().for_each(|frame| motion.write_local_pose(rig.skeleton(), frame, pose))
    };
    let calibrated = Motion::record("walk", motion.rate(), motion.frame_count() + 1, rig.skeleton(), pose_at).unwrap();
    let (played, notes) = on_slim(as_bvh(&rig, &calibrated));
    assert!(
        notes[0].to_string().contains("calibration") && played.furthest_from(&on_slim(source("walk.bvh")).0) < 2e-3
    );

    let mut scene = Scene::new(rig.skeleton().clone());
    scene.motions.push(calibrated.clone());
    assert_eq!(rig_detect::detect(&scene, &Default::default()).unwrap().stance_source, StanceSource::CalibrationFrame);
    // Label times count from the file's first frame.
    assert!(surefoot::contacts(&as_bvh(&rig, &calibrated)).unwrap().csv.contains("LeftToes,0.0333,"));
}

#[test]
fn a_character_stands_on_y_zero_if_its_joints_do_and_otherwise_on_its_shoes() {
    let toe_height = |lower_joints: f32, lower_mesh: f32| {
        let mut scene = scene(&reference("slim.glb").bytes);
        let mut joints = scene.skeleton.joints().to_vec();
        joints[0].rest.translation.y -= lower_joints;
        scene.skeleton = Skeleton::new(joints).unwrap();
        scene.meshes.iter_mut().flat_map(|mesh| &mut mesh.positions).for_each(|point| point.y -= lower_mesh);
        rig_of(&scene).stance().position(Bone::LeftToes).y
    };
    assert!([toe_height(0.0, 0.15), toe_height(1.0, 1.0)].iter().all(|height| (height - 0.02).abs() < 1e-4));
}

#[test]
fn a_foot_that_rests_heel_up_is_checked_against_the_motion() {
    let Played { rig, motion, .. } = Played::of(&reference("walk.bvh").bytes);
    let (tilt, feet) =
        (rotation::about(Vec3::x(), -0.4), [Bone::LeftFoot, Bone::RightFoot].map(|bone| rig.bones()[bone].unwrap()));
    let mut joints = rig.skeleton().joints().to_vec();
    feet.iter().for_each(|&foot| joints[foot].rest.rotation = tilt);
    let tilted =
        in_memory("tilted.bvh", bvh_io::write(&Skeleton::new(joints).unwrap(), &motion, &Default::default()).unwrap());
    assert!(on_slim(tilted).0.furthest_from(&on_slim(source("walk.bvh")).0) < 5e-3);
}
