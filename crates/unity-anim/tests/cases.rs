//! Clips in the form that Unity saves them.
#![allow(clippy::unwrap_used)]

use anim_math::{FrameRate, Vec3, rotation};
use clip_format::{ClipBuilder, ClipInfo, Event, Frame, MuscleClip};
use muscle_space::{Muscle, Rig};
use proptest::prelude::*;
use unity_anim::{UnityError, read, write};

/// One curve, with keys of "time value inSlope outSlope".
fn curve(attribute: &str, path: &str, class: u32, keys: &[&str]) -> String {
    let key = |key: &&str| {
        let fields = ["time", "value", "inSlope", "outSlope", "weightedMode", "inWeight", "outWeight"]
            .iter()
            .zip(key.split(' '));
        "      - serializedVersion: 3\n".to_owned()
            + &fields.map(|(name, value)| format!("        {name}: {value}\n")).collect::<String>()
    };
    let keys: String = keys.iter().map(key).collect();
    format!(
        "  - curve:\n      m_Curve:\n{keys}    attribute: {attribute}\n    path: {path}\n    classID: {class}\n    script: {{fileID: 0}}\n"
    )
}

fn asset(curves: &str) -> String {
    format!(
        "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!74 &7400000\nAnimationClip:\n  m_Name: Nod\n  m_FloatCurves:\n{curves}  \
         m_SampleRate: 4\n  m_AnimationClipSettings:\n    m_StartTime: 0\n    m_StopTime: 1\n    m_LoopTime: 1\n  m_EditorCurves:\n{curves}"
    )
}

fn nod(keys: &[&str]) -> String {
    asset(&curve("Head Nod Down-Up", "", 95, keys))
}

fn nods(text: &str) -> Vec<f32> {
    let muscle = Muscle::from_name("Head Nod Down-Up").unwrap();
    read(text.as_bytes()).unwrap().frames().map(|frame| (frame.pose.get(muscle).unwrap() * 1e4).round() / 1e4).collect()
}

#[test]
fn keys_follow_their_slopes_and_an_infinite_one_is_a_step() {
    assert_eq!(nods(&nod(&["0 0 0 0", "1 1 2 2"])), [0.0, 0.0625, 0.25, 0.5625, 1.0]);
    assert_eq!(nods(&nod(&["0 0 0 Infinity", "0.5 1 0 0", "0.75 3 -Infinity 0"])), [0.0, 0.0, 1.0, 3.0, 3.0]);
    assert_eq!(nods(&nod(&["0 0 0 0 3 0 0", "1 1 0 0 3 0 0"])), [0.0, 0.25, 0.5, 0.75, 1.0]);
}

#[test]
fn a_clip_with_curves_missing_has_only_what_is_there() {
    let clip = read(nod(&["0 0.5 0 0"]).replace('\n', "\r\n").as_bytes()).unwrap();
    let pose = clip.frame(2).pose;
    assert_eq!((clip.muscles().count(), pose.body.position, pose.goals, pose.pelvis), (1, Vec3::y(), None, None));
    assert_eq!((clip.info().name.as_str(), clip.info().looping, clip.duration_s()), ("Nod", true, 1.0));
}

#[test]
fn what_is_not_a_whole_humanoid_clip_is_refused_with_the_reason() {
    let error = |text: &str| read(text.as_bytes()).unwrap_err();
    let whole = nod(&["0 0 0 0"]);
    assert_eq!(error(&asset(&curve("m_LocalPosition.x", "Door", 4, &["0 0 0 0"]))), UnityError::NotHumanoid);
    assert_eq!(error(&whole.replace("AnimationClip:", "Material:")), UnityError::NoClip);
    assert_eq!(error(&whole[..200]), UnityError::CutOff);
    assert_eq!(error(&nod(&["0 NaN 0 0"])).to_string(), "line 11: value is \"NaN\", and must be a finite number");
    assert!(matches!(error(&whole.replace("m_StopTime: 1", "m_StopTime: 900000")), UnityError::TooLong { .. }));
}

fn t_pose(name: &str) -> MuscleClip {
    let (rig, mut info) = (Rig::standard(), ClipInfo::new(name, FrameRate::THIRTY));
    info.events.push(Event::new(name, 0.02));
    let mut builder = ClipBuilder::new(info);
    for ahead in [0.0, 0.1] {
        let mut pose = rig.extract(rig.stance());
        pose.body.position += Vec3::new(ahead, 0.0, ahead);
        builder.push(&Frame::new(pose));
    }
    builder.add_curve("137:Face:blendShape.Smile", vec![0.0, 100.0]);
    builder.finish().unwrap()
}

#[test]
fn the_t_pose_has_the_goal_rotations_that_unity_gives_it() {
    let text = write(&t_pose("t"));
    let value = |attribute: &str| {
        let before = &text[..text.find(&format!("attribute: {attribute}\n")).unwrap()];
        before[before.rfind("value: ").unwrap() + 7..].lines().next().unwrap().parse::<f32>().unwrap()
    };
    for (goal, expected) in
        [("LeftFoot", [-0.5, 0.5, -0.5, 0.5]), ("LeftHand", [0.0, 0.0, 1.0, 0.0]), ("RightHand", [0.0, 0.0, 0.0, 1.0])]
    {
        let found = rotation::from_xyzw_unchecked(["x", "y", "z", "w"].map(|axis| value(&format!("{goal}Q.{axis}"))));
        assert!(rotation::angle_between(found, rotation::from_xyzw_unchecked(expected)) < 1e-4, "{goal}");
    }
    assert!((value("RootT.x") + 0.1).abs() < 1e-6 && value("LeftHandT.x") < -0.5);
}

proptest! {
    #[test]
    fn a_written_clip_reads_back_whatever_its_name(name in "(?s).{0,20}") {
        let clip = t_pose(&name);
        let again = read(write(&clip).as_bytes()).unwrap();
        prop_assert_eq!(again.info(), clip.info());
        prop_assert!(again.curve_names().eq(clip.curve_names()) && again.frame(1).pose.body == clip.frame(1).pose.body);
        prop_assert_eq!(again.frame(1).pose.goals.map(|goals| goals[2].position), clip.frame(1).pose.goals.map(|goals| goals[2].position));
    }

    #[test]
    fn damage_gives_an_error_or_a_finite_clip(at: prop::sample::Index, byte: u8) {
        let mut bytes = nod(&["0 0 0 0", "1 1 2 2"]).into_bytes();
        let at = at.index(bytes.len());
        bytes[at] = byte;
        prop_assert!(read(&bytes).ok().is_none_or(|clip| clip.frames().all(|frame| anim_math::is_finite(&frame.pose.body.position))));
    }
}
