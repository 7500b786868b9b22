//! Rotations as Euler angles that move smoothly from frame to frame.

use nalgebra::UnitQuaternion;

use crate::{Quat, Vec3, rotation};

/// Degrees about the three different `axes`, leftmost factor first. Of all the equal sets, the nearest to `previous`.
pub fn angles(rotation: Quat, axes: [usize; 3], previous: [f64; 3]) -> [f64; 3] {
    let [i, j, k] = axes;
    let m = UnitQuaternion::from_quaternion(rotation.quaternion().cast::<f64>()).to_rotation_matrix();
    let sign = if (i + 1) % 3 == j { 1.0 } else { -1.0 };
    let cosine = (m[(i, i)].powi(2) + m[(i, j)].powi(2)).sqrt();
    let middle = libm::atan2(sign * m[(i, k)], cosine).to_degrees();
    let (first, last) = if cosine > 1e-7 {
        (libm::atan2(-sign * m[(j, k)], m[(k, k)]).to_degrees(), libm::atan2(-sign * m[(i, j)], m[(i, i)]).to_degrees())
    } else {
        // In gimbal lock the outer axes coincide, so the first takes it all.
        (libm::atan2(sign * m[(k, j)], m[(j, j)]).to_degrees(), 0.0)
    };
    let unwrapped = |set: [f64; 3]| [0, 1, 2].map(|n| set[n] + 360.0 * ((previous[n] - set[n]) / 360.0).round());
    let distance = |set: &[f64; 3]| (0..3).map(|n| (set[n] - previous[n]).abs()).sum::<f64>();
    let [direct, flipped] = [[first, middle, last], [first + 180.0, 180.0 - middle, last + 180.0]].map(unwrapped);
    if distance(&flipped) < distance(&direct) { flipped } else { direct }
}

/// The rotation of such angles.
pub fn turn(degrees: [f64; 3], axes: [usize; 3]) -> Quat {
    let about = |n: usize| rotation::about(Vec3::ith(axes[n], 1.0), (degrees[n] % 720.0).to_radians() as f32);
    about(0) * about(1) * about(2)
}
