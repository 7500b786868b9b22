//! Noise, spikes, lost frames and swapped sides, in points and in rotations alike. Lengths are for 0.85 m legs.

mod gaps;
pub(crate) mod noise;
mod points;
mod turns;

use anim_math::FrameRate;
pub use turns::steady;

use crate::When;

/// At a lower rate the frames are key poses, each of which may rightly be unlike the last.
const LEAST_HERTZ: f64 = 12.0;

fn at_rate(when: When, rate: FrameRate) -> When {
    if when == When::Needed && rate.hertz() < LEAST_HERTZ { When::Never } else { when }
}

/// What steadying found, and took out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Steadied {
    /// The noise of a typical joint, at human size, if it was filtered.
    pub noise_m: Option<f32>,
    /// How many frames had a gap.
    pub lost_frames: usize,
    /// How many times a point or a joint jumped away and back.
    pub spikes: usize,
    /// How many times a left point and a right one changed places and back.
    pub swaps: usize,
}
