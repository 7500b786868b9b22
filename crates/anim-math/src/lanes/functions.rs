use std::f32::consts::{FRAC_1_PI, FRAC_PI_2, FRAC_PI_4, PI, SQRT_2, TAU};

use super::{Lane, V3};

/// The polynomial with these coefficients, highest power first. Taking them in pairs halves the chain of steps that
/// wait for each other.
#[inline(always)]
fn polynomial<L: Lane, const N: usize>(x: L, coefficients: [f32; N]) -> L {
    let mut sum = if N % 2 == 1 { x.constant(coefficients[0]) } else { x * coefficients[0] + coefficients[1] };
    for pair in coefficients[2 - N % 2..].chunks_exact(2) {
        sum = sum * (x * x) + (x * pair[0] + pair[1]);
    }
    sum
}

/// Sine and cosine, within 3e-7 for angles of a few turns.
#[inline(always)]
pub fn sin_cos<L: Lane>(angle: L) -> (L, L) {
    let half_turns = (angle * FRAC_1_PI).nearest_whole();
    // π in two parts keeps the remainder exact.
    let x = (angle - half_turns * 3.140_625 - half_turns * 9.676_536e-4).within(-1.6, 1.6);
    let (sign, square) = (alternating_sign(half_turns), x * x);
    let sine = [-1.0 / 39_916_800.0, 1.0 / 362_880.0, -1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0, 1.0];
    let cosine = [1.0 / 479_001_600.0, -1.0 / 3_628_800.0, 1.0 / 40_320.0, -1.0 / 720.0, 1.0 / 24.0, -0.5, 1.0];
    (polynomial(square, sine) * x * sign, polynomial(square, cosine) * sign)
}

/// The sine and cosine of half of `angle`, both times one factor of about 1 or −1, and the whole turns in `angle`. The
/// factor is negative if those are odd. It takes under half the work of [`sin_cos`], and is within 1e-7 of the angle's size.
#[inline(always)]
pub fn half_angle_ratio<L: Lane>(angle: L) -> (L, L, L) {
    let turns = angle * TAU.recip();
    let whole = turns.nearest_whole();
    let x = turns - whole;
    // The minimax fit of tan(πx) by a ratio of these degrees.
    (polynomial(x * x, [0.345_663_8, -3.476_261, PI]) * x, polynomial(x * x, [1.585_564_7, -4.396_391, 1.0]), whole)
}

/// −1 to the power of a whole number.
#[inline(always)]
pub fn alternating_sign<L: Lane>(whole: L) -> L {
    (whole - (whole * 0.5).nearest_whole() * 2.0).abs().within(0.0, 1.0) * -2.0 + 1.0
}

/// The angle of (x, y), within 4e-7. The origin gives zero.
#[inline(always)]
pub fn atan2<L: Lane>(y: L, x: L) -> L {
    let (small, large) = (x.abs().lesser(y.abs()), x.abs().greater(y.abs()).at_least(f32::MIN_POSITIVE));
    // Past 22.5° measure from the diagonal, so that the series converges quickly.
    let from_diagonal = (large * (SQRT_2 - 1.0)).below(small);
    let t = L::select(from_diagonal, small - large, small) / L::select(from_diagonal, small + large, large);
    let series = [-1.0 / 15.0, 1.0 / 13.0, -1.0 / 11.0, 1.0 / 9.0, -1.0 / 7.0, 1.0 / 5.0, -1.0 / 3.0, 1.0];
    let angle = polynomial(t * t, series) * t;
    let angle = L::select(from_diagonal, angle + FRAC_PI_4, angle);
    let angle = L::select(x.abs().below(y.abs()), -angle + FRAC_PI_2, angle);
    let angle = L::select(x.under(0.0), -angle + PI, angle);
    L::select(y.under(0.0), -angle, angle)
}

/// The angle with this cosine, which is first brought within ±1.
#[inline(always)]
pub fn acos<L: Lane>(cosine: L) -> L {
    let cosine = cosine.within(-1.0, 1.0);
    atan2(((-cosine + 1.0) * (cosine + 1.0)).sqrt(), cosine)
}

/// e to the power of −x, for x ≥ 0, within 1e-5.
#[inline(always)]
pub fn exp_negative<L: Lane>(x: L) -> L {
    let eighth = polynomial(x.within(0.0, 40.0) * 0.125, [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0]);
    let quarter = eighth * eighth;
    let half = quarter * quarter;
    x.constant(1.0) / (half * half)
}

#[inline(always)]
pub fn wrap<L: Lane>(angle: L) -> L {
    angle - (angle * TAU.recip()).nearest_whole() * TAU
}

#[inline(always)]
pub fn smoothstep<L: Lane>(from: f32, to: f32, value: L) -> L {
    let u = ((value - from) * (to - from).recip().min(1e20)).within(0.0, 1.0);
    u * u * (u * -2.0 + 3.0)
}

/// What is left of an inertialized offset and its velocity. A blend of no length leaves nothing.
#[inline(always)]
pub fn decay<L: Lane>(offset: V3<L>, velocity: V3<L>, elapsed_s: L, blend_s: f32) -> (V3<L>, V3<L>) {
    let per_second = blend_s.max(1e-6).recip();
    let u = if blend_s > 0.0 { (elapsed_s * per_second).within(0.0, 1.0) } else { elapsed_s.constant(1.0) };
    let rest = -u + 1.0;
    (
        offset * (rest * rest * (u * 2.0 + 1.0)) + velocity * (u * rest * rest * blend_s),
        offset * (u * rest * (-6.0 * per_second)) + velocity * (rest * (u * -3.0 + 1.0)),
    )
}
