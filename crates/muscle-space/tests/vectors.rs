//! Test vectors, which agree with clips written by Unity.
#![allow(clippy::unwrap_used)]

use anim_math::{Quat, Rigid, Vec3, rotation};
use muscle_space::Bone::{self, *};
use muscle_space::{Muscle, MusclePose, Placement, Posture, Rig};

const TOLERANCE: f32 = 2e-4;

fn rig() -> Rig {
    let positions = [
        (Hips, [0.0, 1.0, 0.0]),
        (Spine, [0.0, 1.1, 0.0]),
        (Chest, [0.0, 1.2, 0.0]),
        (UpperChest, [0.0, 1.35, 0.0]),
        (Neck, [0.0, 1.5, 0.0]),
        (Head, [0.0, 1.6, 0.0]),
        (LeftUpperLeg, [0.1, 0.95, 0.0]),
        (LeftLowerLeg, [0.1, 0.5, 0.0]),
        (LeftFoot, [0.1, 0.1, 0.0]),
        (LeftToes, [0.1, 0.0, 0.15]),
        (LeftShoulder, [0.05, 1.45, 0.0]),
        (LeftUpperArm, [0.2, 1.45, 0.0]),
        (LeftLowerArm, [0.5, 1.45, 0.0]),
        (LeftHand, [0.75, 1.45, 0.0]),
        (LeftIndexProximal, [0.85, 1.45, 0.0]),
        (LeftIndexIntermediate, [0.9, 1.45, 0.0]),
        (LeftIndexDistal, [0.93, 1.45, 0.0]),
    ];
    Rig::from_positions(&positions.map(|(bone, position)| (bone, position.into()))).unwrap()
}

#[rustfmt::skip]
const C: [(usize, f32); 28] = [
    (0, -0.5), (1, 0.25), (5, 0.5), (21, -0.5), (22, 0.5), (23, 0.5), (24, 0.25), (25, -0.5), (26, 0.5), (27, 0.5),
    (30, 0.25), (31, -0.5), (37, 0.5), (38, -0.5), (39, 0.8), (40, -0.6), (41, 0.5), (42, -0.5), (43, 0.5), (44, 0.5),
    (45, -0.5), (48, -0.5), (49, 0.5), (50, -0.25), (52, 1.2), (54, 0.5), (60, 1.0), (79, -1.0),
];

#[rustfmt::skip]
const PLAYED: [(Bone, [[f32; 3]; 3]); 12] = [
    (Hips, [[0.0, 1.0, 0.0], [0.0, 1.0, 0.0], [0.9435, 0.8168, 2.0811]]),
    (Head, [[0.0, 1.6, 0.0], [-0.0842, 1.5627, 0.1697], [0.9604, 1.4103, 2.0817]]),
    (LeftLowerLeg, [[0.1, 0.5603, 0.225], [0.294, 0.8628, 0.3966], [1.2741, 0.7495, 1.6955]]),
    (LeftFoot, [[0.1, 0.3031, -0.0813], [0.2805, 0.4932, 0.5489], [1.5241, 0.4373, 1.6865]]),
    (LeftToes, [[0.1, 0.1239, -0.0615], [0.2848, 0.3923, 0.6982], [1.6899, 0.3792, 1.646]]),
    (RightFoot, [[-0.1, 0.3031, -0.0813], [-0.4247, 0.389, -0.07], [1.1623, 0.271, 2.5424]]),
    (RightToes, [[-0.1, 0.1239, -0.0615], [-0.5024, 0.2277, -0.0492], [1.2475, 0.1325, 2.6202]]),
    (LeftLowerArm, [[0.3982, 1.2687, 0.1335], [-0.0017, 1.6017, 0.4565], [1.193, 1.5112, 1.9196]]),
    (LeftHand, [[0.3173, 1.2823, 0.3697], [-0.1078, 1.6335, 0.2324], [1.0039, 1.4974, 2.0826]]),
    (LeftIndexDistal, [[0.2275, 1.2535, 0.5008], [-0.0893, 1.7042, 0.0936], [0.8508, 1.5265, 2.1]]),
    (RightHand, [[-0.3173, 1.2823, 0.3697], [-0.2591, 1.0189, -0.0966], [0.9149, 0.8444, 2.3554]]),
    (RightIndexDistal, [[-0.2275, 1.2535, 0.5008], [-0.2328, 0.9741, 0.0094], [1.0189, 0.8256, 2.3029]]),
];

fn pose(values: &[(usize, f32)]) -> MusclePose {
    let mut pose = MusclePose::default();
    Muscle::all().for_each(|muscle| pose.set(muscle, 0.0));
    values.iter().for_each(|&(index, value)| pose.set(Muscle::from_index(index).unwrap(), value));
    pose
}

fn play(rig: &Rig, pose: &MusclePose, placement: Placement) -> Posture {
    let mut posture = Posture::default();
    rig.play(pose, placement, &mut posture);
    posture
}

/// With the hips in their T-pose place.
fn play_in_place(rig: &Rig, values: &[(usize, f32)]) -> Posture {
    let (mut pose, stance) = (pose(values), rig.extract(rig.stance()));
    pose.pelvis = stance.pelvis;
    pose.proportions = stance.proportions;
    play(rig, &pose, Placement::Pelvis)
}

fn assert_muscles(rig: &Rig, found: &MusclePose, expected: &MusclePose) {
    assert_eq!(found.muscles(), rig.muscles());
    for muscle in rig.muscles().iter() {
        let (found, expected) = (found.get(muscle).unwrap(), expected.get(muscle).unwrap());
        assert!((found - expected).abs() < TOLERANCE, "{muscle:?} is {found}, not {expected}");
    }
}

fn assert_place(found: Rigid, position: [f32; 3], rotation: [f32; 4]) {
    let rotation = rotation::nearest_sign(rotation::from_xyzw_unchecked(rotation), found.rotation);
    assert!((found.position - Vec3::from(position)).amax() < TOLERANCE, "{found:?}");
    assert!((found.rotation.coords - rotation.coords).amax() < TOLERANCE, "{found:?}");
}

#[test]
fn a_extracting_the_t_pose() {
    let rig = rig();
    let found = rig.extract(rig.stance());
    assert!((rig.mass_height_m() - 1.0362).abs() < TOLERANCE);
    let left = [
        (21, 0.6001),
        (24, 0.9999),
        (39, 0.4),
        (40, 0.3001),
        (42, 0.9999),
        (59, 0.668),
        (60, -0.4574),
        (61, 0.8117),
        (62, 0.8117),
    ];
    let right = left.map(|(index, value)| (Muscle::from_index(index).unwrap().mirrored().0.index(), value));
    assert_muscles(&rig, &found, &pose(&[left, right].concat()));
    let goals = found.goals.unwrap();
    assert_place(found.body, [0.0, 1.0, 0.0007], [0.0, 0.0, 0.0, 1.0]);
    assert_place(goals[0], [0.0965, -1.0, -0.0007], [-0.5, 0.5, -0.5, 0.5]);
    assert_place(goals[2], [0.7238, 0.3994, -0.0007], [0.0, 0.0, 0.0, 1.0]);
    assert_place(goals[3], [-0.7238, 0.3994, -0.0007], [0.0, 1.0, 0.0, 0.0]);
}

#[test]
fn b_c_d_playing() {
    let rig = rig();
    let mut d = pose(&C);
    d.body = Rigid { position: Vec3::new(1.0, 0.9, 2.0), rotation: rotation::about(Vec3::y(), 90f32.to_radians()) };
    let played = [play_in_place(&rig, &[]), play_in_place(&rig, &C), play(&rig, &d, Placement::CentreOfMass)];
    for (bone, expected) in PLAYED {
        for (posture, expected) in played.iter().zip(expected) {
            assert!(
                (posture.position(bone) - Vec3::from(expected)).amax() < TOLERANCE,
                "{bone} is not at {expected:?}"
            );
        }
    }
}

#[test]
fn c_is_extracted_with_or_without_shared_twist() {
    let rig = rig();
    let unshared = play_in_place(&rig, &C);
    let (mut joints, mut shared) = (rig.skeleton().rest_pose().to_vec(), Posture::default());
    rig.write_local_pose(&unshared, &mut joints);
    rig.read_pose(&mut joints, &mut shared);
    assert!(
        (rotation::angle_between(shared.turn(RightLowerArm), unshared.turn(RightLowerArm)).to_degrees() - 54.0).abs()
            < 0.01
    );
    for posture in [unshared, shared] {
        let found = rig.extract(&posture);
        assert_muscles(&rig, &found, &pose(&C));
        let goals = found.goals.unwrap();
        assert_place(found.body, [-0.0297, 1.0467, 0.114], [0.1395, -0.1371, 0.0487, 0.9795]);
        assert_place(goals[0], [0.3963, -0.5692, 0.4913], [-0.6422, 0.4089, -0.4571, 0.4598]);
        assert_place(goals[1], [-0.5238, -0.6923, 0.0833], [-0.161, 0.8156, -0.4456, 0.3321]);
        assert_place(goals[2], [-0.0099, 0.5452, -0.0311], [0.2951, 0.7722, 0.0797, 0.5571]);
        assert_place(goals[3], [-0.2732, -0.085, -0.117], [-0.7917, 0.2683, -0.4281, 0.3434]);
    }
}

#[test]
fn e_an_off_axis_knee() {
    let rig = rig();
    let turn = |axis: Vec3, degrees: f32| -> Quat { rotation::about(axis, degrees.to_radians()) };
    let cases = [
        (
            turn(Vec3::z(), 5.0) * turn(Vec3::x(), 30.0),
            [0.6001, 0.0003, -0.142, 0.6202, 0.1095, -0.0001, 0.0007],
            [0.14, 0.0],
        ),
        (turn(Vec3::z(), 5.0), [0.5769, 0.0251, -0.6602, 0.9604, 0.436, -0.026, 0.0529], [14.3, 0.48]),
    ];
    for (turn, muscles, errors_mm) in cases {
        let mut source = rig.stance().clone();
        rig.turn_bone(&mut source, LeftLowerLeg, turn);
        let found = rig.extract(&source);
        for (index, expected) in (21..).zip(muscles) {
            assert!(
                (found.get(Muscle::from_index(index).unwrap()).unwrap() - expected).abs() < TOLERANCE,
                "muscle {index}"
            );
        }
        let played = play(&rig, &found, Placement::CentreOfMass);
        for (bone, expected) in [LeftLowerLeg, LeftFoot].into_iter().zip(errors_mm) {
            assert!(
                (1000.0 * (played.position(bone) - source.position(bone)).norm() - expected).abs() < 0.06,
                "{bone}"
            );
        }
    }
}
