//! The published heuristic: slow and low, then a majority vote.

use anim_math::{Vec3, filter};

use crate::signal::Signals;

/// The limits of the published method, for a person with 0.85 m legs.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Thresholds {
    /// From 0.1 to 0.5. For locking, be generous: 0.15 leaves visible drift.
    pub speed_m_s: f32,
    /// Above y = 0.
    pub height_m: f32,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self { speed_m_s: 0.3, height_m: 0.1 }
    }
}

pub(crate) fn label(signals: &Signals, limits: Thresholds) -> [Vec<bool>; 4] {
    let is_planted =
        |(position, velocity): (&Vec3, &Vec3)| velocity.norm() < limits.speed_m_s && position.y < limits.height_m;
    [0, 1, 2, 3].map(|point| {
        let flags: Vec<bool> =
            signals.positions[point].iter().zip(&signals.velocities[point]).map(is_planted).collect();
        filter::majority(&flags, signals.vote_reach())
    })
}
