//! The moments at which a motion is solved and measured.

use anim_math::{Vec3, rotation};
use muscle_space::Bone;

use crate::Played;

/// A clip's ends are where it gets trimmed, so they don't place the grid.
const TRIMMED_SHARE: usize = 8;

/// Evenly spread moments that span a motion. The first and the last may lie beyond it.
#[derive(Clone, Copy)]
pub(crate) struct Grid {
    pub count: usize,
    pub step_s: f32,
    frames_apart: f64,
    /// How many frames before the motion the first moment is.
    lead: f64,
    last_frame: usize,
}

impl Grid {
    /// About `hertz` moments a second. They are counted from an event in the motion and not from its first frame, so
    /// that trimming it leaves the rest as it was. A loop has a moment at its seam, and so has an end that is pinned.
    pub(crate) fn new(played: &Played, hertz: f32) -> Self {
        let (rate, last_frame) = (played.motion.rate(), played.motion.frame_count() - 1);
        let stride = rate.whole_frames(hertz.recip());
        let meets_ends = played.cycle.is_some() || played.clip.is_keyed();
        let lead = if meets_ends { 0 } else { (stride - sharpest_frame(played) % stride) % stride };
        let steps = (last_frame + lead).div_ceil(stride);
        let frames_apart = if meets_ends { (last_frame as f64 / steps.max(1) as f64).max(1.0) } else { stride as f64 };
        let step_s = (frames_apart * rate.step_s()) as f32;
        Self { count: steps + 1, step_s, frames_apart, lead: lead as f64, last_frame }
    }

    /// With a moment between each two, where there is a frame for it.
    pub(crate) fn halved(self) -> Self {
        if self.frames_apart < 2.0 {
            return self;
        }
        Self { count: 2 * self.count - 1, step_s: self.step_s / 2.0, frames_apart: self.frames_apart / 2.0, ..self }
    }

    pub(crate) fn frame(self, index: usize) -> usize {
        ((index as f64 * self.frames_apart - self.lead + 0.5) as usize).min(self.last_frame)
    }

    /// Whether a moment is within the motion.
    pub(crate) fn is_within(self, index: usize) -> bool {
        (self.place(self.frame(index)) - index as f64).abs() * self.frames_apart < 0.75
    }

    /// A frame's place among the moments, with its fraction.
    pub(crate) fn place(self, frame: usize) -> f64 {
        (frame as f64 + self.lead) / self.frames_apart
    }

    pub(crate) fn steps_in(self, seconds: f32) -> usize {
        (seconds / self.step_s).ceil() as usize
    }
}

/// Where the elbows change speed the most. It is a narrow peak, which rounding doesn't move.
fn sharpest_frame(Played { rig, motion, .. }: &Played) -> usize {
    let elbows = [Bone::LeftLowerArm, Bone::RightLowerArm].into_iter().filter_map(|bone| rig.description().bones[bone]);
    let tracks: Vec<_> = elbows.filter_map(|joint| motion.tracks().get(joint)).map(|track| &track.rotations).collect();
    let sharpness = |frame: usize| {
        let change = |three: &[anim_math::Quat]| {
            let [before, after]: [Vec3; 2] = [0, 1].map(|at| rotation::to_vector(three[at].inverse() * three[at + 1]));
            (after - before).norm()
        };
        tracks.iter().filter_map(|track| track.get(frame - 1..=frame + 1)).map(change).sum::<f32>()
    };
    let margin = (motion.frame_count() / TRIMMED_SHARE).max(1);
    let frames = (margin..motion.frame_count().saturating_sub(margin)).map(|frame| (frame, sharpness(frame)));
    frames.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(frame, _)| frame)
}
