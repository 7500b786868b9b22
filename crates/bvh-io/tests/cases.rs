//! Files as they are really saved, and as they arrive when broken.
#![allow(clippy::unwrap_used)]

use anim_math::{FrameRate, Transform, Vec3, rotation};
use anim_scene::{Joint, Motion, Scene, Skeleton};
use bvh_io::{BvhError, Layout};
use proptest::prelude::*;

const CLEAN: &str = "HIERARCHY
ROOT m:Hips
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Bip01 L Thigh
  {
    OFFSET 0.0 1.5 0.0
    CHANNELS 3 Xrotation Yrotation Zrotation
    JOINT arm.L
    {
      OFFSET 0 2 0
      CHANNELS 6 Yrotation Zrotation Xrotation Xposition Yposition Zposition
      JOINT Zoë
      {
        OFFSET 0 3 0
        CHANNELS 3 Zrotation Yrotation Xrotation
        End Site
        {
          OFFSET 1 0 0
        }
      }
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.0333333
1.5 2 3 10 20 30 40 -50 60 70 80 -90 0 2 0 15 25 35
4.5 5 6 0 0 90 90 0 0 0 90 0 0 2.5 0 0 0 -7.5
";

fn read(text: &str) -> Scene {
    bvh_io::read(text.as_bytes()).unwrap().0
}

fn positions(scene: &Scene, frame: usize) -> Vec<Vec3> {
    let pose = scene.motions[0].local_pose(&scene.skeleton, frame);
    scene.skeleton.world_pose(&pose).iter().map(|joint| joint.translation).collect()
}

fn assert_same_poses(a: &Scene, b: &Scene) {
    assert_eq!(a.motions[0].frame_count(), b.motions[0].frame_count());
    for frame in 0..a.motions[0].frame_count() {
        for (a, b) in positions(a, frame).iter().zip(positions(b, frame)) {
            assert!((a - b).norm() < 1e-4, "{a} is not {b}");
        }
    }
}

#[test]
fn every_number_lands_on_its_own_channel() {
    let scene = read(CLEAN);
    let pose = scene.motions[0].local_pose(&scene.skeleton, 0);
    let turn = |axis, degrees: f32| rotation::about(Vec3::ith(axis, 1.0), degrees.to_radians());
    let expected = [
        turn(2, 10.0) * turn(0, 20.0) * turn(1, 30.0),
        turn(0, 40.0) * turn(1, -50.0) * turn(2, 60.0),
        turn(1, 70.0) * turn(2, 80.0) * turn(0, -90.0),
        turn(2, 15.0) * turn(1, 25.0) * turn(0, 35.0),
    ];
    assert!(pose.iter().zip(expected).all(|(joint, turn)| rotation::angle_between(joint.rotation, turn) < 1e-6));
    assert_eq!([pose[0].translation, pose[2].translation], [Vec3::new(1.5, 2.0, 3.0), Vec3::new(0.0, 2.0, 0.0)]);
}

#[test]
fn names_and_poses_survive_writing() {
    let (scene, layout) = bvh_io::read(CLEAN.as_bytes()).unwrap();
    let again = read(&bvh_io::write(&scene.skeleton, &scene.motions[0], &layout).unwrap());
    assert_eq!([0, 1, 2, 3].map(|joint| again.skeleton.name(joint)), ["m:Hips", "Bip01 L Thigh", "arm.L", "Zoë"]);
    assert_same_poses(&scene, &again);
}

#[test]
fn saved_forms_hold_the_same_motion() {
    let forms = [
        CLEAN.replace('\n', "\r"),
        format!("\u{feff}# exported today\n{}", CLEAN.replace('\n', "\r\n\r\n")),
        CLEAN.to_lowercase().replace("\n{", " {"),
        CLEAN.replace('.', ","),
        CLEAN.replace(" -", "-").replace("1.5 2 3", "15E-1\t+2\u{a0}3e0"),
        CLEAN.replace("1.5 2 3 10", "1.5, 2, 3, 10"),
        CLEAN.replace(" 40 ", "\n40 ").replace(" 2.5 ", "\n2.5 "),
        CLEAN.replace("Frames: 2", "Frames : 2").trim_end().to_owned(),
    ];
    for form in forms {
        assert_same_poses(&read(CLEAN), &read(&form));
    }
}

#[test]
fn position_channels_neither_double_nor_collapse_a_bone() {
    let beside_the_offset = CLEAN.replace(" 0 2 0 15", " 0 0 0 15").replace(" 2.5 ", " 1e-6 ");
    for text in [CLEAN, &beside_the_offset] {
        let joints = positions(&read(text), 0);
        assert!(((joints[2] - joints[1]).norm() - 2.0).abs() < 1e-5);
    }
}

#[test]
fn a_wrong_frame_count_gives_the_rows_and_a_warning() {
    for declared in [1, 3] {
        let scene = read(&CLEAN.replace("Frames: 2", &format!("Frames: {declared}")));
        assert_eq!(scene.motions[0].frame_count(), 2);
        assert!(scene.notes[0].to_string().contains(&format!("says {declared} frames, but there are 2 rows")));
    }
}

#[test]
fn errors_name_the_line_and_the_cause() {
    let error = |text: &str| bvh_io::read(text.as_bytes()).unwrap_err();
    assert_eq!(error(&CLEAN.replace(" -7.5", "")), BvhError::ChannelCount { line: 30, expected: 18, found: 17 });
    assert_eq!(error(&CLEAN.replace("4.5", "nan")).to_string(), "line 30: expected a finite number, found \"nan\"");
    assert_eq!(error(&CLEAN.replace("4.5", "4.5.5")).to_string(), "line 30: expected a finite number, found \"4.5.5\"");
    assert!(matches!(error(&CLEAN.replace("0.0333333", "0")), BvhError::FrameTime { line: 28, .. }));
    assert!(matches!(error(&CLEAN[..150]), BvhError::CutOff { .. }));
    assert!(error(&"ROOT a {\n".repeat(200_000)).to_string().contains("nested more than 512 deep"));
}

#[test]
fn a_name_cannot_break_out_of_its_line() {
    let skeleton = Skeleton::new(vec![Joint::new("a\n}\nMOTION {", None, Transform::default())]).unwrap();
    let motion = Motion::new("", FrameRate::THIRTY, 1, Vec::new()).unwrap();
    assert_eq!(read(&bvh_io::write(&skeleton, &motion, &Layout::default()).unwrap()).skeleton.name(0), "a___MOTION _");
}

proptest! {
    #[test]
    fn rest_rotations_and_scales_are_baked_in(turns in prop::array::uniform6(prop::array::uniform3(-2.0f32..2.0))) {
        let turns = turns.map(|turn| rotation::from_vector(turn.into()));
        let rest = |n: usize| Transform { translation: Vec3::y(), rotation: turns[n], scale: Vec3::repeat(0.5) };
        let joints = (0..3usize).map(|n| Joint::new("j", n.checked_sub(1), rest(n))).collect();
        let mut scene = Scene::new(Skeleton::new(joints).unwrap());
        let pose_at = |_, pose: &mut [Transform]| (0..3).for_each(|n| pose[n].rotation = turns[n + 3]);
        scene.motions.push(Motion::record("", FrameRate::THIRTY, 1, &scene.skeleton, pose_at).unwrap());
        assert_same_poses(&scene, &read(&bvh_io::write(&scene.skeleton, &scene.motions[0], &Layout::default()).unwrap()));
    }

    #[test]
    fn damage_gives_an_error_or_finite_poses(at in 0..CLEAN.len(), byte: u8, cut: bool) {
        let mut bytes = CLEAN.as_bytes().to_vec();
        bytes[at] = byte;
        bytes.truncate(if cut { at } else { bytes.len() });
        if let Ok((scene, _)) = bvh_io::read(&bytes) {
            prop_assert!(scene.motions.iter().all(|motion| motion.local_pose(&scene.skeleton, 0).iter().all(Transform::is_finite)));
        }
    }
}
