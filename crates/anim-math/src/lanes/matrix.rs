use super::{Lane, Q, V3};
use crate::Mat4;

/// Writes the transform of each lane as a matrix, at every `stride`th place of `matrices` for as far as they go.
#[inline(always)]
pub fn write_matrices<L: Lane>(position: V3<L>, rotation: Q<L>, scale: V3<L>, matrices: &mut [Mat4], stride: usize) {
    let (V3 { x, y, z }, w, twice) = (rotation.v, rotation.w, rotation.v + rotation.v);
    let (zero, one) = (w.constant(0.0), w.constant(1.0));
    let (xx, yy, zz) = (x * twice.x, y * twice.y, z * twice.z);
    let (xy, xz, yz, by_w) = (x * twice.y, x * twice.z, y * twice.z, twice * w);
    let a = V3::new(one - (yy + zz), xy + by_w.z, xz - by_w.y) * scale.x;
    let b = V3::new(xy - by_w.z, one - (xx + zz), yz + by_w.x) * scale.y;
    let c = V3::new(xz + by_w.y, yz - by_w.x, one - (xx + yy)) * scale.z;
    let entries =
        [a.x, a.y, a.z, zero, b.x, b.y, b.z, zero, c.x, c.y, c.z, zero, position.x, position.y, position.z, one];
    L::store_matrices(entries, matrices, stride);
}
