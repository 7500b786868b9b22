//! Lowers an arm by its muscle, and writes the result to a skeleton.

use muscle_space::{Bone, Muscle, Placement, Posture, Rig};

fn main() {
    let rig = Rig::standard();
    let mut pose = rig.extract(rig.stance());
    pose.set(Muscle::from_name("Left Arm Down-Up").expect("it is one of Unity's names"), -0.8);

    let mut posture = Posture::default();
    rig.play(&pose, Placement::Pelvis, &mut posture);
    let mut joints = rig.skeleton().rest_pose().to_vec();
    rig.write_local_pose(&posture, &mut joints);

    let height = posture.position(Bone::LeftHand).y;
    assert!(height < 1.0);
    println!("the hand hangs {height:.2} m above the floor");
}
