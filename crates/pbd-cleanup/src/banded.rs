//! A symmetric, positive definite band matrix, solved by LDLᵀ.

/// Row `i` holds the entries from the diagonal rightwards.
pub(crate) struct Banded {
    width: usize,
    entries: Vec<f64>,
}

impl Banded {
    pub(crate) fn new(size: usize, half_bandwidth: usize) -> Self {
        Self { width: half_bandwidth + 1, entries: vec![0.0; size * (half_bandwidth + 1)] }
    }

    pub(crate) fn clear(&mut self) {
        self.entries.fill(0.0);
    }

    /// Adds to an entry on or above the diagonal.
    #[inline]
    pub(crate) fn add(&mut self, row: usize, column: usize, value: f64) {
        debug_assert!(column - row < self.width);
        self.entries[row * self.width + column - row] += value;
    }

    /// Overwrites `values`, the right-hand side, with the solution, and the matrix with its factors.
    pub(crate) fn solve(&mut self, values: &mut [f64]) {
        let width = self.width;
        for row in 0..values.len() {
            let (pivot_row, below) = self.entries[row * width..].split_at_mut(width);
            // Weights of zero may leave an unknown free, which then stays where it is.
            let inverse = if pivot_row[0] > 1e-12 { pivot_row[0].recip() } else { 0.0 };
            pivot_row[0] = inverse;
            for (step, other) in (1..width).zip(below.chunks_exact_mut(width)) {
                let factor = pivot_row[step] * inverse;
                if factor != 0.0 {
                    other.iter_mut().zip(&pivot_row[step..]).for_each(|(entry, above)| *entry -= factor * above);
                    values[row + step] -= factor * values[row];
                }
            }
        }
        for (row, factors) in self.entries.chunks_exact(width).enumerate().rev() {
            let known: f64 = factors[1..].iter().zip(&values[row + 1..]).map(|(entry, value)| entry * value).sum();
            values[row] = (values[row] - known) * factors[0];
        }
    }
}
