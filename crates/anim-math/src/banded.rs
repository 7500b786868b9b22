//! A symmetric, positive definite band matrix, solved by LDLᵀ.
#![allow(missing_docs, missing_debug_implementations)]

use nalgebra::RealField;

/// Row `i` holds the entries from the diagonal rightwards, and then zeros. Rows of zeros come first, so that every row
/// has a whole band above it.
///
/// Rows are worked on `CHUNK` entries at a time, which stay in registers. A wider band wants a larger chunk.
pub struct Banded<T, const CHUNK: usize> {
    width: usize,
    entries: Vec<T>,
}

impl<T: RealField + Copy, const CHUNK: usize> Banded<T, CHUNK> {
    pub fn new(size: usize, half_bandwidth: usize) -> Self {
        Self { width: half_bandwidth + 1, entries: vec![T::zero(); (half_bandwidth + size) * (half_bandwidth + CHUNK)] }
    }

    pub fn clear(&mut self) {
        self.entries.fill(T::zero());
    }

    /// Adds to an entry on or above the diagonal.
    #[inline]
    pub fn add(&mut self, row: usize, column: usize, value: T) {
        self.row_mut(row)[column - row] += value;
    }

    /// The entries of a row from the diagonal rightwards.
    #[inline]
    pub fn row_mut(&mut self, row: usize) -> &mut [T] {
        &mut self.entries[(self.width - 1 + row) * (self.width + CHUNK - 1)..][..self.width]
    }

    /// Overwrites `values`, the right-hand side, with the solution, and the matrix with its factors.
    ///
    /// The loops unroll for a half bandwidth of `USUAL`, which halves the time of a narrow band.
    pub fn solve<const USUAL: usize>(&mut self, values: &mut [T]) {
        // Wider vectors do the same sums in the same order, so every processor gives the same bits.
        #[cfg(feature = "simd")]
        fearless_simd::dispatch!(fearless_simd::Level::new(), _ => self.solve_usual::<USUAL>(values));
        #[cfg(not(feature = "simd"))]
        self.solve_usual::<USUAL>(values);
    }

    #[inline(always)]
    fn solve_usual<const USUAL: usize>(&mut self, values: &mut [T]) {
        if self.width == USUAL + 1 { self.solve_in(USUAL + 1, values) } else { self.solve_in(self.width, values) }
    }

    #[inline(always)]
    fn solve_in(&mut self, width: usize, values: &mut [T]) {
        let (stride, reach) = (width + CHUNK - 1, width - 1);
        // Each unknown's value times the inverse of its diagonal entry, after as many zeros as the matrix has rows of.
        let (mut shares, mut factors) = (vec![T::zero(); reach + values.len()], vec![T::zero(); reach]);
        for (row, value) in values.iter_mut().enumerate() {
            let (above, own) = self.entries[row * stride..][..width * stride].split_at_mut(reach * stride);
            // Each row above starts one column further left, so it meets this one's diagonal one entry later.
            let from_diagonal = |earlier: usize| earlier * stride + reach - earlier;
            let mut rest = *value;
            for (earlier, (factor, &share)) in factors.iter_mut().zip(&shares[row..row + reach]).enumerate() {
                let (entry, inverse) = (above[from_diagonal(earlier)], above[earlier * stride]);
                // Arithmetic on the tiniest numbers is a hundred times as slow, and they change nothing.
                *factor = if entry.abs() > nalgebra::convert(1e-15) { entry * inverse } else { T::zero() };
                rest -= entry * share;
            }
            for (index, chunk) in own[..stride].as_chunks_mut::<CHUNK>().0.iter_mut().enumerate() {
                let mut sums = *chunk;
                for earlier in index * CHUNK..reach {
                    let (factor, entries) =
                        (factors[earlier], &above[from_diagonal(earlier) + index * CHUNK..][..CHUNK]);
                    for column in 0..CHUNK {
                        sums[column] -= factor * entries[column];
                    }
                }
                *chunk = sums;
            }
            // Weights of zero may leave an unknown free, which then stays where it is.
            own[0] = if own[0] > nalgebra::convert(1e-12) { own[0].recip() } else { T::zero() };
            (*value, shares[row + reach]) = (rest, rest * own[0]);
        }
        let mut solution = shares;
        solution[values.len()..].fill(T::zero());
        for (row, factors) in self.entries.chunks_exact(stride).skip(reach).enumerate().take(values.len()).rev() {
            // The nearest unknown was found last, so the sum waits for it only at its end.
            let later = factors[1..width].iter().zip(&solution[row + 1..row + width]).rev();
            let known = later.fold(T::zero(), |sum, (&entry, &value)| sum + entry * value);
            solution[row] = (values[row] - known) * factors[0];
        }
        values.copy_from_slice(&solution[..values.len()]);
    }
}
