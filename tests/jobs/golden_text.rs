//! Text files of released format versions. They are never changed: every later release must read all that they say.

use anim_math::{Vec3, rotation};
use muscle_space::{Bone, Muscle, MuscleRange};
use rig_detect::{Direction, JointStance, NamedTwistJoint, Overrides};
use surefoot::{File, Format};
use surefoot_tests::*;

fn golden(name: &str) -> File {
    File::read(format!("{}/golden/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn a_rig_file_of_version_1_opens_whole() {
    let mut said = Overrides::default();
    said.up = Some(Direction::PlusZ);
    said.facing = Some(Direction::MinusY);
    said.metres_per_unit = Some(0.01);
    said.bones = vec![(Bone::Neck, None), (Bone::LeftHand, Some("wrist#2".into()))];
    said.twist_shares = [0.0, 0.25, 0.5, 1.0].map(Some);
    said.twist_joints =
        Some(vec![NamedTwistJoint { joint: "forearm_twist".into(), bone: Bone::LeftLowerArm, fraction: 0.5 }]);
    said.ranges =
        vec![(Muscle::from_name("Left Arm Down-Up").unwrap(), MuscleRange { min_deg: -45.0, max_deg: 100.0 })];
    said.stance = vec![JointStance::new("Hips", rotation::try_from_xyzw([0.0, 1.0, 0.0, 0.0]), Some(Vec3::y() * 64.0))];
    assert_eq!(rig_detect::rig_file::read(&golden("v1_rig.toml").bytes), Ok(said));
}

#[test]
fn every_line_of_a_first_take_still_has_its_effect() {
    let take = golden("v1_take.toml");
    let text = String::from_utf8(take.bytes.clone()).unwrap();
    let perform = |text: String| {
        let file = File { bytes: text.into(), ..take.clone() };
        surefoot::perform(
            &surefoot::Source::new(file),
            &surefoot::Character::open(&source("stout.glb")).unwrap(),
            Format::Bvh,
            false,
        )
        .ok()
        .map(|done| done.output.bytes)
    };
    let whole = perform(text.clone());
    assert_eq!(Played::of(whole.as_ref().unwrap()).postures.len(), 41);
    // A track's name is for the reader, and the animation is its file's only one.
    for line in text.lines().filter(|line| line.contains('=') && !line.starts_with("name") && !line.starts_with("anim"))
    {
        assert!(perform(text.replacen(line, "", 1)) != whole, "{line}");
    }
}

#[test]
fn first_labels_open_whole() {
    let (labels, mut walk) = (golden("v1_labels.csv"), source("walk.bvh"));
    walk.contacts = Some(labels.clone());
    assert_eq!(surefoot::contacts(&walk).unwrap().csv.as_bytes(), labels.bytes);
}
