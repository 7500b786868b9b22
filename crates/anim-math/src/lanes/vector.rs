use std::ops::{Add, Mul, Neg, Sub};

use super::Lane;
use crate::Vec3;

/// A vector in each lane.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct V3<L> {
    pub x: L,
    pub y: L,
    pub z: L,
}

impl<L: Lane> V3<L> {
    #[inline(always)]
    pub fn new(x: L, y: L, z: L) -> Self {
        Self { x, y, z }
    }

    /// `value` in each lane of the kind that `like` has.
    #[inline(always)]
    pub fn constant(lanes: L, value: Vec3) -> Self {
        Self::new(lanes.constant(value.x), lanes.constant(value.y), lanes.constant(value.z))
    }

    #[inline(always)]
    pub fn gather(lanes: L, value_of: impl Fn(usize) -> Vec3) -> Self {
        Self::new(
            lanes.gather(|lane| value_of(lane).x),
            lanes.gather(|lane| value_of(lane).y),
            lanes.gather(|lane| value_of(lane).z),
        )
    }

    /// From one column for each component, starting at the row `first`.
    #[inline(always)]
    pub fn load<const N: usize>(lanes: L, [x, y, z]: &[[f32; N]; 3], first: usize) -> Self {
        Self::new(lanes.load(&x[first..]), lanes.load(&y[first..]), lanes.load(&z[first..]))
    }

    #[inline(always)]
    pub fn lane(self, lane: usize) -> Vec3 {
        Vec3::new(self.x.lane(lane), self.y.lane(lane), self.z.lane(lane))
    }

    #[inline(always)]
    pub fn zero(lanes: L) -> Self {
        Self::constant(lanes, Vec3::zeros())
    }

    #[inline(always)]
    pub fn select(mask: L::Mask, yes: Self, no: Self) -> Self {
        yes.x.in_own_frame(
            #[inline(always)]
            || Self::new(L::select(mask, yes.x, no.x), L::select(mask, yes.y, no.y), L::select(mask, yes.z, no.z)),
        )
    }

    #[inline(always)]
    pub fn with_y(self, y: L) -> Self {
        Self { y, ..self }
    }

    #[inline(always)]
    pub fn scaled(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> L {
        self.x.in_own_frame(
            #[inline(always)]
            || self.x * other.x + self.y * other.y + self.z * other.z,
        )
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        let (a, b) = (self, other);
        a.x.in_own_frame(
            #[inline(always)]
            || Self::new(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x),
        )
    }

    #[inline(always)]
    pub fn length(self) -> L {
        self.dot(self).sqrt()
    }

    #[inline(always)]
    pub fn mix(self, other: Self, weight: L) -> Self {
        self + (other - self) * weight
    }

    /// The part that is square to the unit vector `axis`.
    #[inline(always)]
    pub fn across(self, axis: Self) -> Self {
        self - axis * self.dot(axis)
    }

    #[inline(always)]
    pub fn normalize_or(self, fallback: Self) -> Self {
        const SHORTEST: f32 = 1e-12;
        let length = self.length();
        let (unit, is_usable) =
            (self * (length.constant(1.0) / length), length.over(SHORTEST) & length.under(f32::MAX));
        // A branch is predicted, where a choice by mask would be waited for.
        if L::any(!is_usable) { Self::select(is_usable, unit, fallback) } else { unit }
    }

    #[inline(always)]
    pub fn normalize_or_zero(self) -> Self {
        self.normalize_or(Self::zero(self.x))
    }

    /// Some unit vector that is square to this one.
    #[inline(always)]
    pub fn any_perpendicular(self) -> Self {
        let zero = self.x.constant(0.0);
        let (about_z, about_x) = (Self::new(-self.y, self.x, zero), Self::new(zero, -self.z, self.y));
        Self::select(self.z.abs().below(self.x.abs()), about_z, about_x).normalize_or(Self::constant(zero, Vec3::x()))
    }
}

impl<L: Lane> Add for V3<L> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl<L: Lane> Sub for V3<L> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl<L: Lane> Mul<L> for V3<L> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: L) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }
}

impl<L: Lane> Neg for V3<L> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y, -self.z)
    }
}

impl From<Vec3> for V3<f32> {
    #[inline(always)]
    fn from(vector: Vec3) -> Self {
        Self::new(vector.x, vector.y, vector.z)
    }
}

impl From<V3<f32>> for Vec3 {
    #[inline(always)]
    fn from(vector: V3<f32>) -> Self {
        Self::new(vector.x, vector.y, vector.z)
    }
}
