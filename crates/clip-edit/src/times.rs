//! When a clip is sampled.

use anim_math::FrameRate;
use clip_format::MuscleClip;

/// `rate`, or else the clip's own, and the time in the clip of each frame at that rate.
pub fn frame_times(
    clip: &MuscleClip,
    rate: Option<FrameRate>,
) -> (FrameRate, impl ExactSizeIterator<Item = f64> + Clone + use<>) {
    let rate = rate.unwrap_or(clip.info().rate);
    let frames = ((clip.duration_s() * rate.hertz()).round() as usize).min(anim_scene::Motion::MAX_FRAMES) + 1;
    // A loop must end on its seam, even between two frames of the new rate.
    let pace = if clip.info().looping && frames > 1 { clip.duration_s() / rate.time_s(frames - 1) } else { 1.0 };
    (rate, (0..frames).map(move |frame| rate.time_s(frame) * pace))
}
