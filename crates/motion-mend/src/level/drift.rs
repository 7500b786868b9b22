//! A floor that rises or sinks with time.

use anim_math::filter;

use super::Piece;
use crate::When;

/// The floor's height is a straight line through the pieces within about this time.
const SMOOTHING_S: f32 = 1.0;
/// Planting the feet takes out less than this by itself.
const LEAST_DRIFT_M: f32 = 0.07;
/// Most stances lie this near to the curve, as those on stairs don't.
const NEAR_CURVE_M: f32 = 0.04;
/// Feet that rise at this share of the curve's speed while they rest are on no ramp.
const LEAST_SHARED_SPEED: f32 = 0.5;
/// A slower drift than this can't be seen in one stance. It shows where the feet come back to a place, at another height.
const SLOW_M_S: f32 = 0.04;
const SAME_PLACE_M: f32 = 0.3;
/// A floor that moves further than this in that time is a lift, a ramp or a jump onto something.
const MOST_DRIFT_M: f32 = 0.25;
const DRIFTING_S: f32 = 3.0;
const MOST_COMPARED: usize = 300;

/// The floor's height and its speed at a moment.
struct Knot {
    time_s: f32,
    height_m: f32,
    speed_m_s: f32,
}

pub(super) struct Drift(Vec<Knot>);

impl Drift {
    /// How far the floor has risen since the start.
    pub(super) fn at(&self, time_s: f32) -> f32 {
        self.height_m(time_s) - self.height_m(0.0)
    }

    fn height_m(&self, time_s: f32) -> f32 {
        let next = self.0.partition_point(|knot| knot.time_s < time_s);
        let [from, to] = [next.saturating_sub(1), next.min(self.0.len() - 1)].map(|index| &self.0[index]);
        if from.time_s == to.time_s {
            return from.height_m + from.speed_m_s * (time_s - from.time_s).clamp(-SMOOTHING_S, SMOOTHING_S);
        }
        from.height_m + (to.height_m - from.height_m) * (time_s - from.time_s) / (to.time_s - from.time_s)
    }

    pub(super) fn range_m(&self) -> f32 {
        let heights = self.0.iter().map(|knot| knot.height_m);
        heights.clone().fold(f32::MIN, f32::max) - heights.fold(f32::MAX, f32::min)
    }
}

fn knot(pieces: &[Piece], time_s: f32) -> Knot {
    let [first, end] =
        [-3.0, 3.0].map(|reach| pieces.partition_point(|piece| piece.time_s < time_s + reach * SMOOTHING_S));
    let near = &pieces[first..end];
    let weight = |piece: &Piece| (1.0 - ((piece.time_s - time_s) / (3.0 * SMOOTHING_S)).powi(2)).powi(4);
    let mean = |value: &dyn Fn(&Piece) -> f32| {
        near.iter().map(|piece| value(piece) * weight(piece)).sum::<f32>() / near.iter().map(weight).sum::<f32>()
    };
    let (later_s, height_m) = (mean(&|piece| piece.time_s - time_s), mean(&|piece| piece.place.y));
    let from_mean_s = |piece: &Piece| piece.time_s - time_s - later_s;
    // A little is added to the spread, so that a lone piece has no slope.
    let speed_m_s = mean(&|piece| from_mean_s(piece) * (piece.place.y - height_m))
        / (mean(&|piece| from_mean_s(piece).powi(2)) + 0.01);
    Knot { time_s, height_m: height_m - speed_m_s * later_s, speed_m_s }
}

pub(super) fn find(pieces: &[Piece], when: When) -> Option<Drift> {
    let drift = Drift(pieces.iter().map(|piece| knot(pieces, piece.time_s)).collect());
    let both = || pieces.iter().zip(&drift.0);
    let off_curve_m = filter::percentile(both().map(|(piece, knot)| (piece.place.y - knot.height_m).abs()), 0.8)?;
    let shared: f32 = both().map(|(piece, knot)| piece.rising_m_s * knot.speed_m_s).sum();
    let rises_at_rest = shared > LEAST_SHARED_SPEED * drift.0.iter().map(|knot| knot.speed_m_s.powi(2)).sum::<f32>();
    let comes_back = || {
        let some = || both().step_by(pieces.len() / MOST_COMPARED + 1);
        let differ = |(a, at_a): (&Piece, &Knot), (b, at_b): (&Piece, &Knot)| {
            (a.place - b.place).xz().norm() < SAME_PLACE_M && at_a.height_m - at_b.height_m > LEAST_DRIFT_M
        };
        drift.0.iter().all(|knot| knot.speed_m_s.abs() < SLOW_M_S) && some().any(|a| some().any(|b| differ(a, b)))
    };
    let last_s = pieces.last()?.time_s;
    let soon_after = |knot: &Knot| drift.height_m((knot.time_s + DRIFTING_S).min(last_s));
    let is_slow = drift.0.iter().all(|knot| (soon_after(knot) - knot.height_m).abs() < MOST_DRIFT_M);
    let is_plain =
        drift.range_m() > LEAST_DRIFT_M && off_curve_m < NEAR_CURVE_M && is_slow && (rises_at_rest || comes_back());
    (is_plain || when == When::Always).then_some(drift)
}
