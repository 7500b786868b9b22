//! A world that is turned as a whole.
//!
//! The stances give the floor's slope along the way that they go. The body gives it every way, but roughly: on average
//! it must be over its feet, or it would fall.

use anim_math::nalgebra::{Matrix2, Vector2};
use anim_math::{Rigid, Vec3, filter, rotation};
use anim_scene::{Profile, Repair};

use super::{Piece, STANDING_M, Sample, rests};
use crate::When;

const GRAVITY_M_S2: f32 = 9.81;
/// A capture's room and its performer's balance may seem to be off by less than this slope, which is 3°.
const LEAST_SLOPE: f32 = 0.052;
/// Stances that are spread this far say as much as the body does.
const BODY_WORTH_M: f32 = 0.25;
/// The body must show the floor's slope to within this share. On a real ramp it shows none.
const AGREEMENT: f32 = 0.55;
/// 1°.
const TRUNK_MARGIN: f32 = 0.017;
const NEAR_PLANE_M: f32 = 0.04;
const LEAST_STANDING_S: f32 = 1.0;
/// A body that takes no steps may lean on a wall.
const LEAST_SPREAD_M: f32 = 0.35;

type Slope = Vector2<f32>;

/// What turns the world level, about the middle of its stances.
pub(super) fn find(samples: &[Sample], pieces: &[Piece], profile: Profile) -> Option<Rigid> {
    let when = profile.when(Repair::Level);
    let of_body = slope_by_balance(samples).or((when == When::Always).then_some(Slope::zeros()))?;
    let centre = pieces.iter().map(|piece| piece.place).reduce(|a, b| a + b)? / pieces.len() as f32;
    let offsets = || pieces.iter().map(|piece| piece.place - centre);
    let spread = offsets().map(|away| away.xz() * away.xz().transpose()).sum::<Matrix2<f32>>() / pieces.len() as f32;
    let rise = offsets().map(|away| away.xz() * away.y).sum::<Slope>() / pieces.len() as f32;
    let worth = BODY_WORTH_M * BODY_WORTH_M;
    let slope = (spread + Matrix2::identity() * worth).try_inverse()? * (rise + of_body * worth);

    let takes_steps = spread.trace().sqrt() > LEAST_SPREAD_M;
    // On a ramp the trunk is upright. So it must be nearer to the floor's lean than to none.
    let leans = samples.iter().map(|sample| -sample.trunk.xz().dot(&slope) / slope.norm());
    let trunk_agrees = !takes_steps || filter::median(leans)? > slope.norm() / 2.0 + TRUNK_MARGIN;
    let is_plain = slope.norm() > LEAST_SLOPE
        && (slope - of_body).norm() < AGREEMENT * slope.norm()
        && filter::percentile(offsets().map(|away| (away.y - slope.dot(&away.xz())).abs()), 0.8)? < NEAR_PLANE_M
        && trunk_agrees
        && (takes_steps || profile.allows(Repair::LevelStanding));
    let rotation = rotation::arc(Vec3::new(-slope.x, 1.0, -slope.y), Vec3::y());
    (is_plain || when == When::Always).then(|| Rigid { position: centre - rotation * centre, rotation })
}

/// The slope of a floor on which the body would be in balance. `None` if it hardly stands.
fn slope_by_balance(samples: &[Sample]) -> Option<Slope> {
    let (mut lean, mut count) = (Slope::zeros(), 0);
    for (index, sample) in samples.iter().enumerate() {
        // A foot rolls from heel to toes, so on average it bears at its middle.
        let resting = (0..2).filter(|&side| (0..2).any(|part| rests(samples, index, side, part)));
        let support = resting.flat_map(|side| sample.feet[side]).map(|point| point.push(1.0)).reduce(|a, b| a + b);
        let Some(support) = support.map(|sum| sum.xyz() / sum.w) else {
            continue;
        };
        let up = sample.centre_of_mass - support;
        lean += up.xz() / up.y.max(STANDING_M);
        count += 1;
    }
    let [first, second, .., last_but_one, last] = samples else { return None };
    let step_s = second.time_s - first.time_s;
    // A body that gains speed, or goes round a bend, leans that way by right.
    let gained =
        (last.centre_of_mass - last_but_one.centre_of_mass - second.centre_of_mass + first.centre_of_mass) / step_s;
    let by_right = gained.xz() / (GRAVITY_M_S2 * (last.time_s - first.time_s));
    (count as f32 * step_s >= LEAST_STANDING_S && 2 * count > samples.len()).then(|| by_right - lean / count as f32)
}
