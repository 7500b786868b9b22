//! Builds a clip, saves it to a millimetre, and samples it again.

use clip_format::anim_math::FrameRate;
use clip_format::muscle_space::Rig;
use clip_format::{ClipBuilder, ClipInfo, Frame, MuscleClip};

fn main() -> Result<(), clip_format::ClipError> {
    let rig = Rig::standard();
    let mut builder = ClipBuilder::new(ClipInfo::new("stand", FrameRate::THIRTY));
    for _ in 0..31 {
        builder.push(&Frame::new(rig.extract(rig.stance())));
    }
    let bytes = builder.finish()?.compressed(&rig, 0.001).to_bytes();

    let (clip, mut frame) = (MuscleClip::from_bytes(&bytes)?, Frame::default());
    clip.sample(0.5, &mut frame);
    assert!((frame.pose.body.position.y - 1.0).abs() < 1e-3);
    println!("{} s of standing take {} bytes", clip.duration_s(), bytes.len());
    Ok(())
}
