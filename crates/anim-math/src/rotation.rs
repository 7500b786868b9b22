//! Rotations, with every degenerate case decided.

use nalgebra::{Matrix3, Quaternion, Rotation3, Vector4};

use crate::lanes::{self, Q, V3};
use crate::{Quat, Vec3, normalize_or};

/// The rotation with these components, normalised. `None` if they have no length or are not finite.
#[inline]
pub fn try_from_xyzw(xyzw: [f32; 4]) -> Option<Quat> {
    let length = Vector4::from(xyzw).norm();
    (length.is_finite() && length > 1e-12).then(|| from_xyzw_unchecked(xyzw.map(|component| component / length)))
}

/// The rotation with exactly these components, which must be of unit length.
#[inline]
pub fn from_xyzw_unchecked([x, y, z, w]: [f32; 4]) -> Quat {
    Quat::new_unchecked(Quaternion::new(w, x, y, z))
}

/// A turn by `angle` about the unit vector `axis`.
#[inline]
pub fn about(axis: Vec3, angle: f32) -> Quat {
    Q::about(axis.into(), angle).into()
}

/// The shortest rotation from one direction to another. It is the identity if either has no length, and a half turn
/// about a perpendicular axis if they are opposite.
#[inline]
pub fn arc(from: Vec3, to: Vec3) -> Quat {
    Q::arc(V3::from(from), to.into()).into()
}

/// The rotation that takes +X exactly to `x`, and +Y as near to `y` as it then can.
pub fn from_x_and_y(x: Vec3, y: Vec3) -> Quat {
    let x = normalize_or(x, Vec3::x());
    let z = normalize_or(x.cross(&normalize_or(y, Vec3::y())), V3::from(x).any_perpendicular().into());
    let axes = Matrix3::from_columns(&[x, z.cross(&x), z]);
    renormalize(Quat::from_rotation_matrix(&Rotation3::from_matrix_unchecked(axes)))
}

/// Removes the drift in length that long products gather.
#[inline]
pub fn renormalize(rotation: Quat) -> Quat {
    Q::from(rotation).normalize().into()
}

/// `rotation`, negated if that brings its components nearer to those of `reference`.
#[inline]
pub fn nearest_sign(rotation: Quat, reference: Quat) -> Quat {
    if rotation.dot(&reference) < 0.0 { Quat::new_unchecked(-*rotation) } else { rotation }
}

/// A linear blend by the shorter arc.
#[inline]
pub fn nlerp(from: Quat, to: Quat, weight: f32) -> Quat {
    Q::from(from).nlerp(to.into(), weight).into()
}

/// A blend at constant speed by the shorter arc.
#[inline]
pub fn slerp(from: Quat, to: Quat, weight: f32) -> Quat {
    from * from_vector(to_vector(from.inverse() * to) * weight)
}

/// The size of a rotation, from 0 to π. It stays accurate for tiny ones.
#[inline]
pub fn angle(rotation: Quat) -> f32 {
    2.0 * lanes::atan2(rotation.imag().norm(), rotation.w.abs())
}

/// The size of the rotation from one to the other.
#[inline]
pub fn angle_between(from: Quat, to: Quat) -> f32 {
    angle(from.inverse() * to)
}

/// The angle between two directions, or zero if either has no length.
#[inline]
pub fn angle_between_directions(from: Vec3, to: Vec3) -> f32 {
    lanes::atan2(from.cross(&to).norm(), from.dot(&to))
}

/// The turn about the unit vector `axis` that brings `from` nearest to `to`.
#[inline]
pub fn signed_angle(from: Vec3, to: Vec3, axis: Vec3) -> f32 {
    lanes::atan2(from.cross(&to).dot(&axis), from.dot(&to) - from.dot(&axis) * to.dot(&axis))
}

/// Axis times angle, by the shorter arc.
#[inline]
pub fn to_vector(rotation: Quat) -> Vec3 {
    normalize_or(rotation.imag(), Vec3::zeros()) * angle(rotation).copysign(rotation.w)
}

/// The inverse of [`to_vector`].
#[inline]
pub fn from_vector(vector: Vec3) -> Quat {
    about(normalize_or(vector, Vec3::x()), vector.norm())
}

/// Splits a rotation into `swing * about(axis, twist)`, with the twist within ±π.
#[inline]
pub fn swing_twist(rotation: Quat, axis: Vec3) -> (Quat, f32) {
    let twist = wrap(2.0 * lanes::atan2(rotation.imag().dot(&axis), rotation.w));
    (rotation * about(axis, -twist), twist)
}

/// The turn about +Y that a rotation holds: 0 faces +Z, and π/2 faces +X. It is steady through a lean in any
/// direction, and undefined only upside down.
#[inline]
pub fn heading(rotation: Quat) -> f32 {
    swing_twist(rotation, Vec3::y()).1
}

/// The same angle within ±π.
#[inline]
pub fn wrap(angle: f32) -> f32 {
    lanes::wrap(angle)
}

/// The same angle, within half a turn of `reference`.
#[inline]
pub fn unwrap(angle: f32, reference: f32) -> f32 {
    angle + std::f32::consts::TAU * ((reference - angle) / std::f32::consts::TAU).round()
}

/// The rotation reflected through the plane x = 0.
#[inline]
pub fn mirror(rotation: Quat) -> Quat {
    from_xyzw_unchecked([rotation.i, -rotation.j, -rotation.k, rotation.w])
}

/// The mean of rotations that lie near each other. `None` if there are none.
pub fn mean(rotations: impl IntoIterator<Item = Quat>) -> Option<Quat> {
    let sum = rotations.into_iter().fold(Vector4::<f64>::zeros(), |sum, rotation| {
        let coords = rotation.coords.cast::<f64>();
        if sum.dot(&coords) < 0.0 { sum - coords } else { sum + coords }
    });
    try_from_xyzw(sum.cast::<f32>().into())
}
