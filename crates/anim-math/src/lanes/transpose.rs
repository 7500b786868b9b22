//! From one vector for each entry of a matrix to one matrix for each lane.

use fearless_simd::f32x4;
use fearless_simd::prelude::*;

use crate::Mat4;

/// See [`Lane::store_matrices`](super::Lane::store_matrices).
#[inline(always)]
pub(super) fn store<S: Simd, V: SimdFloat<S, Element = f32>>(entries: [V; 16], matrices: &mut [Mat4], stride: usize) {
    #[cfg(target_arch = "x86_64")]
    if let (8, Some(avx2)) = (V::LEN, entries[0].token().level().as_avx2()) {
        return eight::store(avx2, &entries, matrices, stride);
    }
    if V::LEN == 16 { store_whole(entries, matrices, stride) } else { store_by_fours(&entries, matrices, stride) }
}

/// For vectors that hold a matrix each.
#[inline(always)]
fn store_whole<S: Simd, V: SimdFloat<S, Element = f32>>(entries: [V; 16], matrices: &mut [Mat4], stride: usize) {
    // A perfect shuffle rotates each number's index by one bit, so four of them put the lane before the entry.
    let lanes = shuffled(shuffled(shuffled(shuffled(entries))));
    // By reference: moving lanes through an array's iterator takes them through unaligned memory, at twice the cost.
    for (lane, entries) in lanes.iter().enumerate() {
        let Some(matrix) = matrices.get_mut(lane * stride) else { return };
        entries.store_slice(matrix.as_mut_slice());
    }
}

#[inline(always)]
fn shuffled<S: Simd, V: SimdFloat<S, Element = f32>>(entries: [V; 16]) -> [V; 16] {
    let mut shuffled = entries;
    for n in 0..8 {
        (shuffled[2 * n], shuffled[2 * n + 1]) = entries[n].interleave(entries[n + 8]);
    }
    shuffled
}

#[inline(always)]
fn store_by_fours<S: Simd, V: SimdFloat<S, Element = f32>>(entries: &[V; 16], matrices: &mut [Mat4], stride: usize) {
    let simd = entries[0].token();
    for first in (0..V::LEN).step_by(4) {
        let four = |entry: usize| f32x4::from_slice(simd, &entries[entry].as_slice()[first..first + 4]);
        let [mut a, mut b, mut c, mut d] = [[f32x4::splat(simd, 0.0); 4]; 4];
        for column in 0..4 {
            let top = 4 * column;
            let (xz, yw) = (four(top).interleave(four(top + 2)), four(top + 1).interleave(four(top + 3)));
            ((a[column], b[column]), (c[column], d[column])) = (xz.0.interleave(yw.0), xz.1.interleave(yw.1));
        }
        for (lane, columns) in [a, b, c, d].iter().enumerate() {
            let Some(matrix) = matrices.get_mut((first + lane) * stride) else { return };
            for (column, values) in columns.iter().zip(matrix.as_mut_slice().chunks_exact_mut(4)) {
                column.store_slice(values);
            }
        }
    }
}

/// AVX2 is quick to shuffle within the halves of a vector, for which there is no portable call.
#[cfg(target_arch = "x86_64")]
mod eight {
    use std::arch::x86_64::{__m256, _mm256_permute2f128_ps, _mm256_unpackhi_ps, _mm256_unpacklo_ps};

    use fearless_simd::{Avx2, f32x8};

    use super::*;

    fearless_simd::kernel!(
        #[inline(always)]
        fn interleave_halves(avx2: Avx2, a: __m256, b: __m256) -> [__m256; 2] {
            [_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b)]
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        fn pair_halves(avx2: Avx2, a: __m256, b: __m256) -> [f32x8<Avx2>; 2] {
            [_mm256_permute2f128_ps::<0x20>(a, b).simd_into(avx2), _mm256_permute2f128_ps::<0x31>(a, b).simd_into(avx2)]
        }
    );

    /// The column that begins at the entry `top`. Vector *n* has that of the lanes *n* and *n* + 4.
    #[inline(always)]
    fn column<S: Simd, V: SimdFloat<S, Element = f32>>(avx2: Avx2, entries: &[V; 16], top: usize) -> [__m256; 4] {
        let row = |row: usize| f32x8::from_slice(avx2, entries[top + row].as_slice()).into();
        let (xz, yw) = (interleave_halves(avx2, row(0), row(2)), interleave_halves(avx2, row(1), row(3)));
        let ([a, b], [c, d]) = (interleave_halves(avx2, xz[0], yw[0]), interleave_halves(avx2, xz[1], yw[1]));
        [a, b, c, d]
    }

    #[inline(always)]
    pub(super) fn store<S: Simd, V: SimdFloat<S, Element = f32>>(
        avx2: Avx2,
        entries: &[V; 16],
        matrices: &mut [Mat4],
        stride: usize,
    ) {
        let [a, b] = [column(avx2, entries, 0), column(avx2, entries, 4)];
        let [c, d] = [column(avx2, entries, 8), column(avx2, entries, 12)];
        for lane in 0..4 {
            let (fronts, backs) = (pair_halves(avx2, a[lane], b[lane]), pair_halves(avx2, c[lane], d[lane]));
            for half in 0..2 {
                if let Some(matrix) = matrices.get_mut((lane + 4 * half) * stride) {
                    fronts[half].store_slice(&mut matrix.as_mut_slice()[..8]);
                    backs[half].store_slice(&mut matrix.as_mut_slice()[8..]);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch, f32x8, f32x16};

    use super::*;

    fn check<S: Simd, V: SimdFloat<S, Element = f32>>(simd: S) {
        let number = |lane: usize, entry: usize| (100 * lane + entry + 1) as f32;
        let entries = std::array::from_fn(|entry| V::from_fn(simd, |lane| number(lane, entry)));
        // The last lane has no room.
        let mut matrices = vec![Mat4::zeros(); 2 * (V::LEN - 1)];
        store(entries, &mut matrices, 2);
        for (lane, pair) in matrices.chunks(2).enumerate() {
            assert_eq!(pair, [Mat4::from_fn(|row, column| number(lane, 4 * column + row)), Mat4::zeros()]);
        }
    }

    #[test]
    fn each_lane_gets_its_own_matrix_at_any_width() {
        dispatch!(Level::new(), simd => {
            check::<_, f32x4<_>>(simd);
            check::<_, f32x8<_>>(simd);
            check::<_, f32x16<_>>(simd);
        });
    }
}
