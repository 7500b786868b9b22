use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use super::Lane;
use crate::Mat4;

/// How many lanes [`Few`] has. Two vectors hide each other's waits, but they double the code, which people download on
/// the web.
pub const FEW: usize = if cfg!(target_family = "wasm") { 4 } else { 8 };

/// Lanes in a plain array, of which the compiler makes whatever vectors every processor of its target has. They need
/// no choice of instructions at run time, which suits offline work: there, each lane holds a frame.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub struct Few<T = f32>([T; FEW]);

impl<T: Copy> Few<T> {
    #[inline(always)]
    fn with<U: Copy + Default>(self, other: Self, combine: impl Fn(T, T) -> U) -> Few<U> {
        let mut combined = [U::default(); FEW];
        for (lane, value) in combined.iter_mut().enumerate() {
            *value = combine(self.0[lane], other.0[lane]);
        }
        Few(combined)
    }
}

macro_rules! operators {
    ($kind:ty: $($name:ident $method:ident),*) => {$(
        impl $name for Few<$kind> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.with(other, <$kind>::$method)
            }
        }

        impl $name<$kind> for Few<$kind> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: $kind) -> Self {
                self.$method(Self([other; FEW]))
            }
        }
    )*};
}

operators!(f32: Add add, Sub sub, Mul mul, Div div);
operators!(u32: BitAnd bitand, BitOr bitor);

impl Neg for Few {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        self.with(self, |value, _| -value)
    }
}

impl Not for Few<u32> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self.with(self, |bits, _| !bits)
    }
}

impl Lane for Few {
    /// All of a lane's bits, or none.
    type Mask = Few<u32>;

    const WIDTH: usize = FEW;

    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        Self([value; FEW])
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        self.with(self, |value, _| value.sqrt())
    }

    #[inline(always)]
    fn abs(self) -> Self {
        self.with(self, |value, _| value.abs())
    }

    #[inline(always)]
    fn below(self, other: Self) -> Few<u32> {
        self.with(other, |own, other| if own < other { u32::MAX } else { 0 })
    }

    #[inline(always)]
    fn select(mask: Few<u32>, yes: Self, no: Self) -> Self {
        let bits = |values: Self| values.with(values, |value, _| value.to_bits());
        (bits(yes) & mask).with(bits(no) & !mask, |yes, no| f32::from_bits(yes | no))
    }

    #[inline(always)]
    fn bits(mask: Few<u32>) -> u32 {
        (0..FEW).fold(0, |bits, lane| bits | mask.0[lane] & 1 << lane)
    }

    #[inline(always)]
    fn load(mut self, values: &[f32]) -> Self {
        self.0.copy_from_slice(&values[..FEW]);
        self
    }

    #[inline(always)]
    fn store(self, values: &mut [f32]) {
        values[..FEW].copy_from_slice(&self.0);
    }

    #[inline(always)]
    fn lane(self, lane: usize) -> f32 {
        self.0[lane]
    }

    fn store_matrices(entries: [Self; 16], matrices: &mut [Mat4], stride: usize) {
        for (lane, matrix) in matrices.iter_mut().step_by(stride).take(FEW).enumerate() {
            matrix.copy_from_slice(&entries.map(|entry| entry.0[lane]));
        }
    }
}
