//! The four points as both methods see them: at 60 Hz or more, and at the size of a person with 0.85 m legs.

use anim_math::{FrameRate, Vec3, curve};

use crate::Feet;
use crate::contacts::POINTS;

pub(crate) struct Signals {
    pub rate: FrameRate,
    pub positions: [Vec<Vec3>; 4],
    pub velocities: [Vec<Vec3>; 4],
}

impl Signals {
    pub(crate) fn new(feet: &Feet) -> Self {
        const MOST_UPSAMPLING: f64 = 16.0;
        /// Speeds are taken across a fixed time, so that a capture's noise doesn't grow with its rate.
        const HALF_WINDOW_S: f64 = 1.0 / 60.0;
        let hertz = feet.rate().hertz();
        let factor = (59.0 / hertz).ceil().min(MOST_UPSAMPLING);
        let last = (feet.frame_count() - 1) as f64;
        let frames = || (0..=(last * factor) as usize).map(|sample| sample as f64 / factor);
        // Linear up-sampling would flatten the short dips in speed that a running contact makes.
        let at = |track, frame| curve::catmull_rom(track, frame).unwrap_or_else(Vec3::zeros) / feet.size();
        let velocity = |track, frame: f64| {
            let (from, to) = ((frame - HALF_WINDOW_S * hertz).max(0.0), (frame + HALF_WINDOW_S * hertz).min(last));
            (at(track, to) - at(track, from)) * (hertz / (to - from)) as f32
        };
        let tracks = POINTS.map(|(side, part)| feet.track(side, part));
        Self {
            rate: FrameRate::new(hertz * factor).unwrap_or(feet.rate()),
            positions: tracks.map(|track| frames().map(|frame| at(track, frame)).collect()),
            velocities: tracks.map(|track| frames().map(|frame| velocity(track, frame)).collect()),
        }
    }

    pub(crate) fn count(&self) -> usize {
        self.positions[0].len()
    }

    /// The reach of a majority vote that spans five frames at 60 Hz.
    pub(crate) fn vote_reach(&self) -> usize {
        self.rate.whole_frames(2.0 / 60.0)
    }
}
