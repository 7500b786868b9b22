//! No set has every speed and turn. What is left is closed by the stride, the rate and a little extra turning.

use std::ops::RangeInclusive;

use anim_math::{Vec3, curve, rotation};

use crate::footage::STILL;

/// The shares of its own speed at which a gait still looks like itself.
pub(crate) const NATURAL: RangeInclusive<f32> = 0.5..=1.3;
/// The most that a stride and a rate are changed.
const STRIDES: RangeInclusive<f32> = 0.35..=1.2;
const RATES: RangeInclusive<f32> = 0.55..=1.3;
/// The rate takes this power of a change of speed, and the stride the rest, about as people do.
const RATE_POWER: f32 = 0.4;
/// A gait that is hurried looks this many times as wrong as one that is slowed by as much.
const HURRY_COST: f32 = 1.6;
/// A gait serves directions within this cosine of its own.
const SAME_WAY: f32 = 0.7;
/// The gait in use is left only for one that needs this much less change.
const LOYALTY: f32 = 0.08;
/// The most extra turning, in radians a second, while it moves and on the spot.
const FASTEST_TURN: f32 = 2.5;
const FASTEST_TURN_ON_THE_SPOT: f32 = 1.2;

/// Whether a gait goes about the wanted way.
pub(crate) fn serves(gait: &Vec3, wanted: Vec3) -> bool {
    gait.dot(&wanted) > SAME_WAY * gait.norm() * wanted.norm()
}

/// The speed of the gait that is best warped to `wanted`, which is in the character's own heading. With no gait that
/// goes that way, it is the wanted speed itself.
pub(crate) fn gait_speed(gaits: &[Vec3], wanted: Vec3, speed_in_use: f32) -> f32 {
    let speed = wanted.norm();
    let strain = |own: f32| {
        let change = (speed / own).ln();
        change.max(0.0) * HURRY_COST - change.min(0.0) - if own == speed_in_use { LOYALTY } else { 0.0 }
    };
    let fitting = gaits.iter().filter(|gait| serves(gait, wanted)).map(Vec3::norm);
    fitting.min_by(|&a, &b| strain(a).total_cmp(&strain(b))).unwrap_or(speed)
}

/// The stride and the rate that make a clip's speed `own` the `wanted` one, in a gait that is played at `share` of itself.
pub(crate) fn stride_and_rate(wanted: f32, own: f32, share: f32) -> (f32, f32) {
    let within = |value: f32, range: RangeInclusive<f32>| value.clamp(*range.start(), *range.end());
    // Near a stand, neither speed says anything.
    let ratio = (wanted + 2.0 * STILL * share) / (own + 2.0 * STILL);
    let rate = within(share.powf(RATE_POWER).max(ratio / STRIDES.end()), RATES);
    (within(ratio / rate, STRIDES), rate)
}

/// The extra rate of turn that closes `error` in about `time_s`.
pub(crate) fn turn_rate(error: f32, time_s: f32, speed: f32, turns_on_the_spot: bool) -> f32 {
    let moving = FASTEST_TURN * curve::smoothstep(STILL, 4.0 * STILL, speed);
    let most = moving.max(if turns_on_the_spot { FASTEST_TURN_ON_THE_SPOT } else { 0.0 });
    (rotation::wrap(error) / time_s).clamp(-most, most)
}
