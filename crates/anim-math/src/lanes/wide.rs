use std::marker::PhantomData;
use std::ops::{Add, Div, Mul, Neg, Sub};

use fearless_simd::f32x4;
use fearless_simd::prelude::*;

use super::{Lane, transpose};
use crate::Mat4;

/// The lanes of the vector `V`, on the instruction set `S`.
#[derive(Clone, Copy)]
pub struct Wide<S, V>(V, PhantomData<S>);

/// Zero in as many lanes as the instruction set has.
#[inline(always)]
pub fn widest<S: Simd>(simd: S) -> Wide<S, S::f32s> {
    Wide::of(S::f32s::splat(simd, 0.0))
}

/// Zero in four lanes, which is the quickest way to do two things.
#[inline(always)]
pub fn four<S: Simd>(simd: S) -> Wide<S, f32x4<S>> {
    Wide::of(f32x4::splat(simd, 0.0))
}

impl<S, V> Wide<S, V> {
    #[inline(always)]
    fn of(vector: V) -> Self {
        Self(vector, PhantomData)
    }
}

macro_rules! operators {
    ($($name:ident $method:ident),*) => {$(
        impl<S: Simd, V: SimdFloat<S, Element = f32>> $name for Wide<S, V> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::of(self.0.$method(other.0))
            }
        }

        impl<S: Simd, V: SimdFloat<S, Element = f32>> $name<f32> for Wide<S, V> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                Self::of(self.0.$method(other))
            }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul, Div div);

impl<S: Simd, V: SimdFloat<S, Element = f32>> Neg for Wide<S, V> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::of(-self.0)
    }
}

impl<S: Simd, V: SimdFloat<S, Element = f32>> Lane for Wide<S, V> {
    type Mask = V::Mask;

    const WIDTH: usize = V::LEN;

    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        Self::of(V::splat(self.0.token(), value))
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self::of(self.0.sqrt())
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self::of(self.0.abs())
    }

    #[inline(always)]
    fn below(self, other: Self) -> Self::Mask {
        self.0.simd_lt(other.0)
    }

    #[inline(always)]
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self {
        Self::of(mask.select(yes.0, no.0))
    }

    // Only x86 has single instructions that choose exactly so, even between NaNs.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        Self::of(self.0.min(other.0))
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        Self::of(self.0.max(other.0))
    }

    #[inline(always)]
    fn in_own_frame<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(debug_assertions)]
        return self.0.token().vectorize(work);
        #[cfg(not(debug_assertions))]
        work()
    }

    #[inline(always)]
    fn bits(mask: Self::Mask) -> u32 {
        mask.to_bitmask() as u32
    }

    #[inline(always)]
    fn load(self, values: &[f32]) -> Self {
        Self::of(V::from_slice(self.0.token(), &values[..V::LEN]))
    }

    #[inline(always)]
    fn store(self, values: &mut [f32]) {
        self.0.store_slice(&mut values[..V::LEN]);
    }

    #[inline(always)]
    fn store_matrices(entries: [Self; 16], matrices: &mut [Mat4], stride: usize) {
        let mut vectors = [entries[0].0; 16];
        for (vector, entry) in vectors.iter_mut().zip(&entries) {
            *vector = entry.0;
        }
        transpose::store(vectors, matrices, stride);
    }
}
