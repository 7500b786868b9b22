//! Loads any bytes as a `.muscle` file, both as they are and with a true checksum.
#![no_main]

use std::sync::LazyLock;

use clip_format::{Frame, MuscleClip};
use muscle_space::{Limb, Placement, Posture, Rig};

static RIG: LazyLock<Rig> = LazyLock::new(Rig::standard);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check(bytes);
    if let Some(body) = bytes.get(24..) {
        let (length, checksum) = ((body.len() as u64).to_le_bytes(), crc32fast::hash(body).to_le_bytes());
        check(&[b"\x89MUSCLE\n\x01\0\0\0".as_slice(), &length, &checksum, body].concat());
    }
});

fn check(bytes: &[u8]) {
    let Ok(clip) = MuscleClip::from_bytes(bytes) else { return };
    assert!(clip.size_in_memory() < 4096 + 200 * bytes.len());
    let (mut frame, mut posture) = (Frame::default(), Posture::default());
    let mut joints = RIG.skeleton().rest_pose().to_vec();
    for (share, placement) in [(0.0, Placement::Pelvis), (0.37, Placement::CentreOfMass), (1.0, Placement::Pelvis)] {
        clip.sample(share * clip.duration_s(), &mut frame);
        assert!(clip.sample_curve(0, share).is_none_or(f32::is_finite));
        frame.pose.stand_on(&clip.info().floor);
        RIG.play(&frame.pose, placement, &mut posture);
        RIG.write_local_pose(&posture, &mut joints);
        assert!(joints.iter().all(anim_math::Transform::is_finite));
        let goals = Limb::ALL.map(|limb| RIG.goal(&frame.pose, placement, &posture, limb));
        assert!(goals.iter().flatten().all(|goal| anim_math::is_finite(&goal.position)));
    }
    if clip.frame_count() < 8 {
        assert!(MuscleClip::from_bytes(&clip.to_bytes()) == Ok(clip));
    }
}
