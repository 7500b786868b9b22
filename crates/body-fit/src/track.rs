//! The solved offsets, between the nodes too.

use crate::hinges::MOVE;
use crate::hinges::Offsets;
use crate::job::{Freedom, Job};
use anim_math::curve;

/// The solved offsets at any frame.
pub(crate) struct Track<'a> {
    pub job: &'a Job<'a>,
    /// With one more before the first node and after the last.
    pub offsets: &'a [Offsets],
    /// How much of them each frame gets.
    pub shares: Vec<f32>,
}

impl Track<'_> {
    pub(crate) fn at(&self, frame: usize) -> Offsets {
        let mut offsets =
            curve::catmull_rom(self.offsets, self.job.nodes.place(frame) + 1.0).unwrap_or_else(Offsets::zeros);
        if self.job.freedom(frame) < Freedom::Whole {
            offsets.as_mut_slice()[MOVE..].fill(0.0);
        }
        offsets * (1.0 + (self.shares[frame] - 1.0) * self.job.inwardness(frame))
    }
}
