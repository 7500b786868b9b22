//! Keyed and cleaned motions hold their planted toes dead still, which no capture does. That shows more exactly than
//! any limit of speed where their stances are.

use std::ops::Range;

use anim_math::{filter, horizontal};

use crate::signal::Signals;

const DEAD_STILL_M_S: f32 = 0.002;
/// A motion is pinned if this share of its stances have a hold, and it has enough of them to tell.
const PINNED_SHARE: f32 = 0.7;
const LEAST_STANCES: usize = 4;
/// Two holds further apart than this have a shuffle or a pivot between them.
const SAME_SPOT_M: f32 = 0.01;

/// The samples in which each toe is dead still.
pub(crate) struct Holds([Vec<bool>; 2]);

impl Holds {
    /// `None` unless most of the toes' `still` runs have a hold.
    pub(crate) fn of_pinned_motion(signals: &Signals, still: &[Vec<bool>; 4]) -> Option<Self> {
        let is_dead_still = |velocity: &_| horizontal(*velocity).norm() < DEAD_STILL_M_S;
        let holds = Self([0, 1].map(|toe| {
            let flags: Vec<bool> = signals.velocities[toe].iter().map(is_dead_still).collect();
            // A toe that turns back stops for a moment too.
            filter::majority(&flags, 1)
        }));
        let runs = (0..2).flat_map(|toe| filter::runs(&still[toe]).map(move |run| (toe, run)));
        let held: Vec<bool> = runs.map(|(toe, run)| holds.has_any(toe, run)).collect();
        let share = filter::mean(held.iter().copied().map(f32::from))?;
        (held.len() >= LEAST_STANCES && share >= PINNED_SHARE).then_some(holds)
    }

    pub(crate) fn has_any(&self, toe: usize, run: Range<usize>) -> bool {
        self.0[toe][run].contains(&true)
    }

    /// Ends a contact wherever its toe goes from one hold to another.
    pub(crate) fn split(&self, signals: &Signals, toe: usize, planted: &mut [bool]) {
        let (holds, track) = (filter::runs(&self.0[toe]).collect::<Vec<_>>(), &signals.positions[toe]);
        for pair in holds.windows(2) {
            let between = pair[0].end..pair[1].start;
            let is_moved = horizontal(track[pair[1].start] - track[pair[0].start]).norm() > SAME_SPOT_M;
            if is_moved && !planted[between.clone()].contains(&false) {
                planted[between].fill(false);
            }
        }
    }
}
