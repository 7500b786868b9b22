use std::ops::Mul;

use crate::lanes::{Lane, Q, V3};
use crate::{Quat, Vec3, rotation};

/// A position and an orientation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Rigid {
    /// Where it is.
    pub position: Vec3,
    /// How it is turned.
    pub rotation: Quat,
}

impl Rigid {
    /// Carries a point from this frame into its parent's.
    #[inline]
    pub fn point(&self, point: Vec3) -> Vec3 {
        self.position + self.rotation * point
    }

    /// The frame that undoes this one.
    #[must_use]
    #[inline]
    pub fn inverse(&self) -> Self {
        let rotation = self.rotation.inverse();
        Self { position: rotation * -self.position, rotation }
    }

    /// `weight` of the way to `other`, turning by the shorter arc.
    #[must_use]
    #[inline]
    pub fn blend(&self, other: &Self, weight: f32) -> Self {
        let rotation = rotation::nlerp(self.rotation, other.rotation, weight);
        Self { position: self.position.lerp(&other.position, weight), rotation }
    }
}

impl Mul for Rigid {
    type Output = Self;

    #[inline]
    fn mul(self, child: Self) -> Self {
        Self { position: self.point(child.position), rotation: self.rotation * child.rotation }
    }
}

/// Scale, then rotation, then translation.
///
/// A product is exact where the left factor scales all axes by the same size, mirrors included. Otherwise it drops
/// the shear, as game engines do.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Transform {
    /// Applied last.
    pub translation: Vec3,
    /// Applied second.
    pub rotation: Quat,
    /// Applied first.
    pub scale: Vec3,
}

impl Default for Transform {
    #[inline]
    fn default() -> Self {
        Self::from_translation(Vec3::zeros())
    }
}

impl Transform {
    /// A transform that only moves.
    #[inline]
    pub fn from_translation(translation: Vec3) -> Self {
        Self { translation, rotation: Quat::identity(), scale: Vec3::repeat(1.0) }
    }

    /// Splits an affine matrix, given by its columns. Shear is dropped, and a mirror goes into the X scale.
    pub fn from_columns(x: Vec3, y: Vec3, z: Vec3, translation: Vec3) -> Self {
        let handedness = if x.cross(&y).dot(&z) < 0.0 { -1.0 } else { 1.0 };
        let scale = Vec3::new(handedness * x.norm(), y.norm(), z.norm());
        Self { translation, rotation: rotation::from_x_and_y(x * handedness, y), scale }
    }

    /// Carries a point from this space into its parent's.
    #[inline]
    pub fn point(&self, point: Vec3) -> Vec3 {
        self.translation + self.rotation * self.scale.component_mul(&point)
    }

    /// Carries a point from the parent's space into this one. An axis of no size gives zero.
    #[inline]
    pub fn inverse_point(&self, point: Vec3) -> Vec3 {
        let scaled = self.rotation.inverse() * (point - self.translation);
        scaled.zip_map(&self.scale, |length, scale| if scale.abs() > 1e-20 { length / scale } else { 0.0 })
    }

    /// The local rotation that gives a child of this transform the rotation `world`.
    #[inline]
    pub fn child_rotation(&self, world: Quat) -> Quat {
        self.child_rotations(world.into()).into()
    }

    /// [`child_rotation`](Self::child_rotation) for one rotation in each lane.
    #[inline]
    pub fn child_rotations<L: Lane>(&self, world: Q<L>) -> Q<L> {
        self.reflect(Q::constant(world.w, self.rotation.inverse()) * world)
    }

    /// A rotation as seen through this transform's mirrors. It is its own inverse.
    #[inline]
    fn reflect<L: Lane>(&self, Q { v, w }: Q<L>) -> Q<L> {
        if self.scale.iter().all(|scale| scale.is_sign_positive()) {
            return Q { v, w };
        }
        let [x, y, z] = [self.scale.x, self.scale.y, self.scale.z].map(f32::signum);
        Q { v: V3::new(v.x * (y * z), v.y * (x * z), v.z * (x * y)), w }
    }

    /// It as a matrix.
    pub fn matrix(&self) -> crate::Mat4 {
        self.rotation.to_homogeneous().prepend_nonuniform_scaling(&self.scale).append_translation(&self.translation)
    }

    /// Whether no part is NaN or infinite.
    #[inline]
    pub fn is_finite(&self) -> bool {
        self.translation.iter().chain(&self.rotation.coords).chain(&self.scale).all(|value| value.is_finite())
    }
}

impl Mul for Transform {
    type Output = Self;

    #[inline]
    fn mul(self, child: Self) -> Self {
        Self {
            translation: self.point(child.translation),
            rotation: self.rotation * Quat::from(self.reflect(child.rotation.into())),
            scale: self.scale.component_mul(&child.scale),
        }
    }
}
