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
    let mut entries =
        [a.x, a.y, a.z, zero, b.x, b.y, b.z, zero, c.x, c.y, c.z, zero, position.x, position.y, position.z, one];

    // A perfect shuffle rotates each number's index by one bit, so four of them put the lane before the entry.
    entries = shuffled(shuffled(shuffled(shuffled(entries))));
    // By reference: moving lanes through an array's iterator takes them through unaligned memory, at twice the cost.
    for (lane, parts) in entries.chunks_exact(16 / L::WIDTH).enumerate() {
        let Some(matrix) = matrices.get_mut(lane * stride) else { break };
        for (part, values) in parts.iter().zip(matrix.as_mut_slice().chunks_exact_mut(L::WIDTH)) {
            part.store(values);
        }
    }
}

#[inline(always)]
fn shuffled<L: Lane>(entries: [L; 16]) -> [L; 16] {
    let mut shuffled = entries;
    for n in 0..8 {
        (shuffled[2 * n], shuffled[2 * n + 1]) = entries[n].interleave(entries[n + 8]);
    }
    shuffled
}
