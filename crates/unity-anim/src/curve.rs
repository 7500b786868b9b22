//! Unity's keyed curves.

use anim_math::curve::hermite;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Key {
    pub time: f32,
    pub value: f32,
    pub in_slope: f32,
    pub out_slope: f32,
    /// Bit 0 weights the incoming tangent, and bit 1 the outgoing one.
    pub weighted_mode: u8,
    pub in_weight: f32,
    pub out_weight: f32,
}

/// The value at `time` of keys that are in order. It holds still beyond them.
pub(crate) fn evaluate(keys: &[Key], time: f64) -> Option<f32> {
    // Key times are rounded, and a frame on a key must take that key, or a step would come a frame late.
    let after = keys.partition_point(|key| f64::from(key.time) <= time + 1e-6 + 2e-7 * time.abs());
    let (Some(from), Some(to)) = (after.checked_sub(1).map(|before| keys[before]), keys.get(after)) else {
        return keys.get(after.saturating_sub(1)).map(|key| key.value);
    };
    if from.out_slope.is_infinite() || to.in_slope.is_infinite() {
        return Some(from.value);
    }
    let span = to.time - from.time;
    let mut u = ((time - f64::from(from.time)) as f32 / span).max(0.0);
    // A weighted tangent has another length than a third of the span, in time as well as in value.
    let length = |is_weighted: bool, weight: f32| if is_weighted { 3.0 * weight.clamp(0.0, 1.0) } else { 1.0 };
    let (leaving, arriving) =
        (length(from.weighted_mode & 2 != 0, from.out_weight), length(to.weighted_mode & 1 != 0, to.in_weight));
    if (leaving, arriving) != (1.0, 1.0) {
        let (wanted, mut step) = (u, 0.25);
        u = 0.5;
        for _ in 0..22 {
            u += if hermite(0.0, leaving, 1.0, arriving, u) < wanted { step } else { -step };
            step /= 2.0;
        }
    }
    Some(hermite(from.value, from.out_slope * span * leaving, to.value, to.in_slope * span * arriving, u))
}
