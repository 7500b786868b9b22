//! A kernel written over [`Lane`] runs one character as `f32`, which is the reference, and a group of them as a SIMD
//! vector. Kernels are `#[inline(always)]` so that they take on the instruction set of their caller, and they choose
//! with masks where scalar code would branch. They take no root through nalgebra, as `norm` does: that can be libm's
//! inline SSE assembly, which stalls among AVX instructions.
//!
//! An argument called `lanes` is any value of the lane type. Its numbers are never read: a SIMD value is the proof that
//! its instructions exist, so new ones can only be made from one.
#![allow(missing_docs, missing_debug_implementations)]

mod few;
mod functions;
mod matrix;
mod quaternion;
#[cfg(feature = "simd")]
mod transpose;
mod vector;
#[cfg(feature = "simd")]
mod wide;

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

pub use few::{FEW, Few};
pub use functions::{acos, alternating_sign, atan2, decay, exp_negative, half_angle_ratio, sin_cos, smoothstep, wrap};
pub use matrix::write_matrices;
pub use quaternion::{Q, Yaw};
pub use vector::V3;
#[cfg(feature = "simd")]
pub use wide::{Wide, four, widest};

use crate::Mat4;

/// No lane type is wider.
pub const MOST_LANES: usize = 16;

/// One number for each character of a group.
pub trait Lane:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
{
    type Mask: Copy + BitAnd<Output = Self::Mask> + BitOr<Output = Self::Mask> + Not<Output = Self::Mask>;

    const WIDTH: usize;

    /// `value` in every lane.
    fn constant(self, value: f32) -> Self;
    fn sqrt(self) -> Self;
    fn abs(self) -> Self;
    fn below(self, other: Self) -> Self::Mask;
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;
    /// Bit *n* is lane *n*.
    fn bits(mask: Self::Mask) -> u32;
    /// The first [`WIDTH`](Self::WIDTH) of `values`.
    fn load(self, values: &[f32]) -> Self;
    fn store(self, values: &mut [f32]);
    /// Stores each lane's entries, column by column, at every `stride`th place of `matrices` for as far as they go.
    fn store_matrices(entries: [Self; 16], matrices: &mut [Mat4], stride: usize);

    /// Runs `work` in a stack frame of its own in a debug build, where no two inlined values share a slot and a whole
    /// tick in one frame would overflow a thread's stack.
    #[inline(always)]
    fn in_own_frame<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    /// Lets a kernel skip work that no lane needs.
    #[inline(always)]
    fn any(mask: Self::Mask) -> bool {
        Self::bits(mask) != 0
    }

    #[inline(always)]
    fn gather(self, value_of: impl Fn(usize) -> f32) -> Self {
        let mut values = [0.0; MOST_LANES];
        for (lane, value) in values[..Self::WIDTH].iter_mut().enumerate() {
            *value = value_of(lane);
        }
        self.load(&values)
    }

    #[inline(always)]
    fn gather_mask(self, holds: impl Fn(usize) -> bool) -> Self::Mask {
        self.gather(|lane| holds(lane).into()).over(0.5)
    }

    #[inline(always)]
    fn lane(self, lane: usize) -> f32 {
        let mut values = [0.0; MOST_LANES];
        self.store(&mut values);
        values[lane]
    }

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        Self::select(self.below(other), self, other)
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        Self::select(other.below(self), self, other)
    }

    #[inline(always)]
    fn under(self, limit: f32) -> Self::Mask {
        self.below(self.constant(limit))
    }

    #[inline(always)]
    fn over(self, limit: f32) -> Self::Mask {
        self.constant(limit).below(self)
    }

    #[inline(always)]
    fn at_least(self, limit: f32) -> Self {
        self.greater(self.constant(limit))
    }

    #[inline(always)]
    fn within(self, low: f32, high: f32) -> Self {
        self.at_least(low).lesser(self.constant(high))
    }

    #[inline(always)]
    fn mix(self, other: Self, weight: Self) -> Self {
        self + (other - self) * weight
    }

    /// The nearest whole number, for sizes under 2²². Adding 1.5 · 2²³ pushes the fraction out of the mantissa.
    #[inline(always)]
    fn nearest_whole(self) -> Self {
        (self + 12_582_912.0) - 12_582_912.0
    }
}

impl Lane for f32 {
    type Mask = bool;

    const WIDTH: usize = 1;

    #[inline(always)]
    fn bits(mask: bool) -> u32 {
        mask.into()
    }

    #[inline(always)]
    fn load(self, values: &[f32]) -> Self {
        values[0]
    }

    #[inline(always)]
    fn store(self, values: &mut [f32]) {
        values[0] = self;
    }

    #[inline(always)]
    fn store_matrices(entries: [Self; 16], matrices: &mut [Mat4], _: usize) {
        if let Some(matrix) = matrices.first_mut() {
            matrix.copy_from_slice(&entries);
        }
    }

    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        value
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        f32::sqrt(self)
    }

    #[inline(always)]
    fn abs(self) -> Self {
        f32::abs(self)
    }

    #[inline(always)]
    fn below(self, other: Self) -> bool {
        self < other
    }

    #[inline(always)]
    fn select(mask: bool, yes: Self, no: Self) -> Self {
        if mask { yes } else { no }
    }
}
