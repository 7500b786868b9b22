//! What holds for every pose and every rig.
#![allow(clippy::unwrap_used)]

use anim_math::{Rigid, Side, Transform, Vec3, rotation};
use anim_scene::{Joint, Skeleton};
use muscle_space::Bone::{self, *};
use muscle_space::kernels::frames::{self, FEW};
use muscle_space::{Muscle, MusclePose, MuscleRange, Placement, Posture, Rig, RigDescription, RigError, TwistJoint};
use proptest::prelude::*;

fn vector(size: f32) -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(-size..size).prop_map(Vec3::from)
}

/// Knees and elbows stay bent, where their plane is plain.
fn any_pose() -> impl Strategy<Value = MusclePose> {
    (prop::collection::vec(-0.8f32..0.5, Muscle::COUNT), vector(3.0), vector(2.0)).prop_map(
        |(values, position, turn)| {
            let (rig, mut pose) = (Rig::standard(), MusclePose::default());
            rig.muscles().iter().for_each(|muscle| pose.set(muscle, values[muscle.index()]));
            pose.body = Rigid { position, rotation: rotation::from_vector(turn) };
            pose
        },
    )
}

fn play(rig: &Rig, pose: &MusclePose, placement: Placement) -> Posture {
    let mut posture = Posture::default();
    rig.play(pose, placement, &mut posture);
    posture
}

/// As the skeleton shows it, with the twist shared.
fn shown(rig: &Rig, pose: &MusclePose) -> (Posture, Vec<Transform>) {
    let (mut posture, mut joints) = (play(rig, pose, Placement::CentreOfMass), rig.skeleton().rest_pose().to_vec());
    rig.write_local_pose(&posture, &mut joints);
    rig.read_pose(&mut joints, &mut posture);
    (posture, joints)
}

fn furthest_apart(rig: &Rig, a: &Posture, b: &Posture) -> f32 {
    rig.bones().mapped().map(|(bone, _)| (a.position(bone) - b.position(bone)).norm()).fold(0.0, f32::max)
}

fn changed(edit: impl FnOnce(&mut Vec<Joint>, &mut RigDescription)) -> Result<Rig, RigError> {
    let rig = Rig::standard();
    let (mut joints, mut description) = (rig.skeleton().joints().to_vec(), rig.description().clone());
    edit(&mut joints, &mut description);
    description.stance = joints.iter().map(|joint| joint.rest).collect();
    Rig::new(Skeleton::new(joints).unwrap(), description)
}

proptest! {
    #[test]
    fn frames_side_by_side_give_exactly_what_each_gives_alone(poses in prop::array::uniform::<_, FEW>(any_pose())) {
        let (rig, mut postures) = (Rig::standard(), Default::default());
        frames::play(&rig, poses.each_ref(), Placement::CentreOfMass, &mut postures);
        let mut locals = std::array::from_fn(|_| rig.skeleton().rest_pose().to_vec());
        frames::write_local_poses(&rig, &postures, &mut locals);
        for (lane, extracted) in frames::extract(&rig, &postures, true).into_iter().enumerate() {
            let (alone, mut local) = (play(&rig, &poses[lane], Placement::CentreOfMass), locals[0].clone());
            rig.write_local_pose(&alone, &mut local);
            prop_assert_eq!(&local, &locals[lane]);
            prop_assert_eq!(extracted, rig.extract_with_translations(&alone));
        }
    }

    #[test]
    fn muscles_come_back_from_their_pose(pose in any_pose()) {
        let rig = Rig::standard();
        let posture = play(&rig, &pose, Placement::CentreOfMass);
        let found = rig.extract(&posture);
        for muscle in rig.muscles().iter() {
            prop_assert!((found.get(muscle).unwrap() - pose.get(muscle).unwrap()).abs() < 1e-3, "{muscle:?}");
        }
        for placement in [Placement::Pelvis, Placement::CentreOfMass] {
            prop_assert!(furthest_apart(&rig, &posture, &play(&rig, &found, placement)) < 1e-4);
        }
    }

    #[test]
    fn bone_axes_units_and_up_axis_make_no_difference(
        pose in any_pose(),
        rolls in prop::collection::vec(vector(2.0), 22),
        file_turn in vector(2.0),
        unit in prop::sample::select(vec![0.01f32, 1.0, 2.54, -1.0]),
    ) {
        let plain = Rig::standard();
        let odd = changed(|joints, description| {
            description.to_model = Transform { rotation: rotation::from_vector(file_turn), scale: Vec3::repeat(unit), ..Transform::default() };
            let mut world = Vec::new();
            for ((joint, at), roll) in joints.iter_mut().zip(plain.skeleton().world_pose(plain.skeleton().rest_pose())).zip(&rolls) {
                let parent = joint.parent.map_or(description.to_model, |parent| world[parent]);
                joint.rest = Transform { rotation: rotation::from_vector(*roll), ..Transform::from_translation(parent.inverse_point(at.translation)) };
                world.push(parent * joint.rest);
            }
        }).unwrap();
        let (a, b) = (shown(&plain, &pose).0, shown(&odd, &pose).0);
        prop_assert!(furthest_apart(&plain, &a, &b) < 1e-4);
        prop_assert!(rotation::angle_between(a.turn(LeftHand), b.turn(LeftHand)) < 1e-4);
    }

    #[test]
    fn a_mirrored_pose_is_the_mirror_image_and_twice_is_exact(pose in any_pose()) {
        let rig = Rig::standard();
        let posture = play(&rig, &pose, Placement::CentreOfMass);
        let pose = rig.extract_with_translations(&posture);
        prop_assert_eq!(&pose.mirrored().mirrored(), &pose);
        let image = play(&rig, &pose.mirrored(), Placement::Pelvis);
        for (bone, _) in rig.bones().mapped() {
            prop_assert!((image.position(bone.mirrored()).component_mul(&Vec3::new(-1.0, 1.0, 1.0)) - posture.position(bone)).norm() < 1e-4);
        }
        for limb in muscle_space::Limb::ALL {
            let goal = rig.goal(&pose.mirrored(), Placement::Pelvis, &image, limb).unwrap();
            prop_assert!((goal.position - image.position(limb.bones()[2])).norm() < 1e-4);
            prop_assert!(rotation::angle_between(goal.rotation, image.turn(limb.bones()[2])) < 1e-3);
        }
    }

    #[test]
    fn a_rig_without_optional_bones_keeps_the_world_turns_of_the_rest(pose in any_pose()) {
        let full = Rig::standard();
        let required: Vec<_> = Bone::ALL.into_iter().filter(|bone| bone.is_required()).map(|bone| (bone, full.stance().position(bone))).collect();
        let bare = Rig::from_positions(&required).unwrap();
        let pose = full.extract(&play(&full, &pose, Placement::CentreOfMass));
        let (a, b) = (play(&full, &pose, Placement::Pelvis), play(&bare, &pose, Placement::Pelvis));
        prop_assert!(required.iter().all(|&(bone, _)| rotation::angle_between(a.turn(bone), b.turn(bone)) < 1e-4));
    }
}

#[test]
fn a_muscle_that_the_pose_lacks_plays_as_the_rest_pose() {
    let rig = Rig::standard();
    assert!(furthest_apart(&rig, &play(&rig, &MusclePose::default(), Placement::Pelvis), rig.stance()) < 5e-3);
}

#[test]
fn a_range_scales_the_angle_and_values_beyond_one_are_kept() {
    let nod = Muscle::from_name("Head Nod Down-Up").unwrap();
    let narrow = changed(|_, description| {
        description.settings.ranges.push((nod, MuscleRange { min_deg: -10.0, max_deg: 20.0 }))
    })
    .unwrap();
    for (value, degrees) in [(2.0, 40.0), (-3.0, 30.0)] {
        let mut pose = narrow.extract(narrow.stance());
        pose.set(nod, value);
        assert!(
            (rotation::angle(play(&narrow, &pose, Placement::Pelvis).turn(Head)).to_degrees() - degrees).abs() < 0.01
        );
    }
}

#[test]
fn a_twist_joint_shows_its_fraction_and_the_hand_stays() {
    let rig = changed(|joints, description| {
        description.twist_joints.push(TwistJoint { joint: joints.len(), bone: LeftLowerArm, fraction: 0.75 });
        joints.push(Joint::new("twist", description.bones[LeftLowerArm], Transform::from_translation(Vec3::x() * 0.2)));
        description.settings.twist_shares.lower_arm = 1.0;
    })
    .unwrap();
    let mut pose = rig.extract(rig.stance());
    pose.set(Muscle::from_name("Left Forearm Twist In-Out").unwrap(), 80.0 / 90.0);
    let (posture, joints) = shown(&rig, &pose);
    let turns = [posture.turn(LeftLowerArm), joints[22].rotation, posture.turn(LeftHand)];
    assert_eq!(turns.map(|turn| rotation::angle(turn).to_degrees().round()), [0.0, 60.0, 80.0]);
}

#[test]
fn shifts_keep_a_translated_joint() {
    let rig = Rig::standard();
    let mut shrug = rig.stance().clone();
    rig.move_bone(&mut shrug, LeftShoulder, rig.stance().position(LeftShoulder) + Vec3::y() * 0.03, Default::default());
    assert!(furthest_apart(&rig, &shown(&rig, &rig.extract_with_translations(&shrug)).0, &shrug) < 1e-5);
    assert!(furthest_apart(&rig, &shown(&rig, &rig.extract(&shrug)).0, &shrug) > 0.02);
}

#[test]
fn a_faulty_map_is_refused_with_its_bones() {
    let without_knees =
        changed(|_, description| Side::BOTH.iter().for_each(|&side| description.bones[LeftLowerLeg.on(side)] = None));
    assert_eq!(without_knees.unwrap_err().to_string(), "no joint is given for LeftLowerLeg, RightLowerLeg");
    let shared = changed(|_, description| description.bones[Neck] = description.bones[Head]);
    assert!(matches!(shared, Err(RigError::SharedJoint { first: Neck, second: Head, .. })));
}
