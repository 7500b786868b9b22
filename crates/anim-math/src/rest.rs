//! Whether a point is at rest or near something, as a weight, so that a trifle can't switch it on or off.

use crate::{Vec3, curve};

/// A weight goes from 1 to 0 within this share of its limit, to either side.
const SOFTNESS: f32 = 0.25;

/// 1 for a value well under `limit`, a half at it, and 0 well over it.
pub fn under(value: f32, limit: f32) -> f32 {
    1.0 - curve::smoothstep(limit * (1.0 - SOFTNESS), limit * (1.0 + SOFTNESS), value)
}

/// What counts as rest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RestTest {
    /// In the track's unit, for a second.
    pub slower_than: f32,
    /// Speeds are taken over this long, which evens out a capture's tremor.
    pub over_s: f32,
}

/// One of `count` samples, which are `step_s` apart.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the type's line says it")]
pub struct Instant {
    pub index: usize,
    pub count: usize,
    pub step_s: f32,
}

impl RestTest {
    /// The speed around an instant, of the point whose place in each sample is `track`.
    pub fn speed(self, at: Instant, track: impl Fn(usize) -> Vec3) -> f32 {
        let reach = ((self.over_s / 2.0 / at.step_s).round() as usize).max(1);
        let (from, to) = (at.index.saturating_sub(reach), (at.index + reach).min(at.count - 1));
        (track(to) - track(from)).norm() / ((to - from).max(1) as f32 * at.step_s)
    }

    /// How surely that point rests, from 0 to 1.
    pub fn weight(self, at: Instant, track: impl Fn(usize) -> Vec3) -> f32 {
        under(self.speed(at, track), self.slower_than)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_that_trembles_in_place_rests_and_one_that_travels_does_not() {
        let test = RestTest { slower_than: 0.2, over_s: 0.1 };
        let at = Instant { index: 10, count: 20, step_s: 0.01 };
        assert_eq!(test.weight(at, |index| Vec3::x() * 0.005 * (index % 2) as f32), 1.0);
        assert_eq!(test.weight(at, |index| Vec3::x() * 0.005 * index as f32), 0.0);
        assert!((test.weight(at, |index| Vec3::x() * 0.002 * index as f32) - 0.5).abs() < 1e-3);
    }
}
