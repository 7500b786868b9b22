//! Interpolation between samples.

use std::ops::{Add, Mul, Sub};

/// What can be interpolated and filtered: a number or a vector.
pub trait Linear: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<f32, Output = Self> {}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Linear for T {}

/// 0 at `from`, 1 at `to`, and level at both.
#[inline]
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    crate::lanes::smoothstep(from, to, value)
}

/// The cubic through two values with the given tangents, which are per unit of `u`.
pub fn hermite<T: Linear>(start: T, start_tangent: T, end: T, end_tangent: T, u: f32) -> T {
    let rest = 1.0 - u;
    start + (end - start) * (u * u * (3.0 - 2.0 * u)) + start_tangent * (u * rest * rest) - end_tangent * (u * u * rest)
}

/// A Catmull-Rom curve through evenly spaced samples, at the fractional index `at`. Beyond the ends it holds the
/// end's value. `None` if there are no samples.
pub fn catmull_rom<T: Linear>(samples: &[T], at: f64) -> Option<T> {
    let last = samples.len().checked_sub(1)?;
    let at = at.clamp(0.0, last as f64);
    let index = at as usize;
    let next = (index + 1).min(last);
    let tangent = |index: usize| {
        let (before, after) = (index.saturating_sub(1), (index + 1).min(last));
        (samples[after] - samples[before]) * ((after - before).max(1) as f32).recip()
    };
    Some(hermite(samples[index], tangent(index), samples[next], tangent(next), (at - index as f64) as f32))
}
