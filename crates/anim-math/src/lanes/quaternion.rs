use std::ops::Mul;

use super::{Lane, V3, sin_cos};
use crate::Quat;

/// A rotation in each lane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Q<L> {
    pub v: V3<L>,
    pub w: L,
}

impl<L: Lane> Q<L> {
    /// `value` in each lane of the kind that `like` has.
    #[inline(always)]
    pub fn constant(lanes: L, value: Quat) -> Self {
        Self {
            v: V3::new(lanes.constant(value.i), lanes.constant(value.j), lanes.constant(value.k)),
            w: lanes.constant(value.w),
        }
    }

    #[inline(always)]
    pub fn gather(lanes: L, value_of: impl Fn(usize) -> Quat) -> Self {
        Self { v: V3::gather(lanes, |lane| value_of(lane).imag()), w: lanes.gather(|lane| value_of(lane).w) }
    }

    /// See [`V3::load`].
    #[inline(always)]
    pub fn load<const N: usize>(lanes: L, [xyz @ .., w]: &[[f32; N]; 4], first: usize) -> Self {
        Self { v: V3::load(lanes, xyz, first), w: lanes.load(&w[first..]) }
    }

    #[inline(always)]
    pub fn lane(self, lane: usize) -> Quat {
        Q { v: self.v.lane(lane).into(), w: self.w.lane(lane) }.into()
    }

    #[inline(always)]
    pub fn identity(lanes: L) -> Self {
        Self { v: V3::zero(lanes), w: lanes.constant(1.0) }
    }

    #[inline(always)]
    pub fn select(mask: L::Mask, yes: Self, no: Self) -> Self {
        Self { v: V3::select(mask, yes.v, no.v), w: L::select(mask, yes.w, no.w) }
    }

    #[inline(always)]
    pub fn about(axis: V3<L>, angle: L) -> Self {
        let (sine, w) = sin_cos(angle * 0.5);
        Self { v: axis * sine, w }
    }

    /// See [`rotation::arc`](crate::rotation::arc).
    #[inline(always)]
    pub fn arc(from: V3<L>, to: V3<L>) -> Self {
        from.x.in_own_frame(
            #[inline(always)]
            || Self::quick_arc(from, to),
        )
    }

    #[inline(always)]
    fn quick_arc(from: V3<L>, to: V3<L>) -> Self {
        let lengths = (from.dot(from) * to.dot(to)).sqrt();
        let w = lengths + from.dot(to);
        let factor = w.constant(1.0) / (lengths * w * 2.0).sqrt();
        let (turn, is_plain) = (
            Self { v: from.cross(to) * factor, w: w * factor },
            (lengths * 0.5).below(w) & lengths.over(1e-15) & lengths.under(1e15),
        );
        if L::any(!is_plain) { Self::select(is_plain, turn, Self::careful_arc(from, to)) } else { turn }
    }

    /// The arc between directions that may be nearly opposite, or of extreme length.
    #[inline(always)]
    fn careful_arc(from: V3<L>, to: V3<L>) -> Self {
        let (from, to) = (from.normalize_or_zero(), to.normalize_or_zero());
        // The half-way vector keeps its precision near opposite directions, where 1 + from·to loses it.
        let halfway = from + to;
        let square = halfway.dot(halfway);
        let turn = Self { v: from.cross(halfway), w: square * 0.5 }.normalize();
        let is_opposite = square.under(1e-11) & from.dot(from).over(0.5);
        if !L::any(is_opposite) {
            return turn;
        }
        Self::select(is_opposite, Self { v: from.any_perpendicular(), w: square.constant(0.0) }, turn)
    }

    #[inline(always)]
    pub fn inverse(self) -> Self {
        Self { v: -self.v, w: self.w }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> L {
        self.v.dot(other.v) + self.w * other.w
    }

    /// At unit length, or the identity if it has no length.
    #[inline(always)]
    pub fn normalize(self) -> Self {
        let square = self.dot(self);
        let factor = square.constant(1.0) / square.sqrt();
        let (unit, is_usable) =
            (Self { v: self.v * factor, w: self.w * factor }, square.over(1e-30) & square.under(f32::MAX));
        if L::any(!is_usable) { Self::select(is_usable, unit, Self::identity(square)) } else { unit }
    }

    #[inline(always)]
    pub fn nlerp(self, other: Self, weight: L) -> Self {
        let (own, others) = (-weight + 1.0, L::select(self.dot(other).under(0.0), -weight, weight));
        Self { v: self.v * own + other.v * others, w: self.w * own + other.w * others }.normalize()
    }

    #[inline(always)]
    pub fn rotate(self, vector: V3<L>) -> V3<L> {
        let twice = self.v.cross(vector).scaled(2.0);
        self.w.in_own_frame(
            #[inline(always)]
            || vector + twice * self.w + self.v.cross(twice),
        )
    }
}

impl<L: Lane> Mul for Q<L> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self {
            v: other.v * self.w + self.v * other.w + self.v.cross(other.v),
            w: self.w * other.w - self.v.dot(other.v),
        }
    }
}

/// A turn about +Y in each lane, which takes a third of the work of any other.
#[derive(Clone, Copy)]
pub struct Yaw<L> {
    /// Of half its angle.
    pub sine: L,
    pub cosine: L,
}

impl<L: Lane> Yaw<L> {
    #[inline(always)]
    pub fn about(angle: L) -> Self {
        let (sine, cosine) = sin_cos(angle * 0.5);
        Self { sine, cosine }
    }

    /// From rotations that are known to be about +Y.
    #[inline(always)]
    pub fn gather(lanes: L, value_of: impl Fn(usize) -> Quat) -> Self {
        Self { sine: lanes.gather(|lane| value_of(lane).j), cosine: lanes.gather(|lane| value_of(lane).w) }
    }

    #[inline(always)]
    pub fn inverse(self) -> Self {
        Self { sine: -self.sine, ..self }
    }

    #[inline(always)]
    pub fn rotate(self, V3 { x, y, z }: V3<L>) -> V3<L> {
        let twice = self.sine + self.sine;
        let (sine, cosine) = (twice * self.cosine, -(twice * self.sine) + 1.0);
        V3::new(x * cosine + z * sine, y, z * cosine - x * sine)
    }

    /// The turn that is `first`, and then this.
    #[inline(always)]
    pub fn after(self, first: Q<L>) -> Q<L> {
        let (Self { sine, cosine }, Q { v: V3 { x, y, z }, w }) = (self, first);
        Q { v: V3::new(x * cosine + z * sine, y * cosine + w * sine, z * cosine - x * sine), w: w * cosine - y * sine }
    }
}

impl From<Quat> for Q<f32> {
    #[inline(always)]
    fn from(rotation: Quat) -> Self {
        Self::constant(0.0, rotation)
    }
}

impl From<Q<f32>> for Quat {
    #[inline(always)]
    fn from(rotation: Q<f32>) -> Self {
        Self::new_unchecked(nalgebra::Quaternion::new(rotation.w, rotation.v.x, rotation.v.y, rotation.v.z))
    }
}
