//! A symmetric, positive definite band matrix, solved by LDLᵀ.

/// The width for a clip that is no loop.
const OPEN_WIDTH: usize = 2 * crate::system::PER_FRAME + 1;

/// Row `i` holds the entries from the diagonal rightwards.
pub(crate) struct Banded {
    width: usize,
    entries: Vec<f64>,
}

impl Banded {
    pub(crate) fn new(size: usize, half_bandwidth: usize) -> Self {
        Self { width: half_bandwidth + 1, entries: vec![0.0; (size + half_bandwidth) * (half_bandwidth + 1)] }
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
        // With the width as a constant the loops unroll, which halves the time.
        match self.width {
            OPEN_WIDTH => self.solve_in(OPEN_WIDTH, values),
            width => self.solve_in(width, values),
        }
    }

    #[inline(always)]
    fn solve_in(&mut self, width: usize, values: &mut [f64]) {
        // The spare rows let every step of the last ones be taken whole.
        for row in 0..values.len() {
            let (pivot_row, below) = self.entries[row * width..][..width * width].split_at_mut(width);
            // Weights of zero may leave an unknown free, which then stays where it is.
            let inverse = if pivot_row[0] > 1e-12 { pivot_row[0].recip() } else { 0.0 };
            pivot_row[0] = inverse;
            for step in 1..width {
                let factor = pivot_row[step] * inverse;
                for column in step..width {
                    below[(step - 1) * width + column - step] -= factor * pivot_row[column];
                }
            }
            let share = values[row] * inverse;
            values[row + 1..].iter_mut().zip(&pivot_row[1..]).for_each(|(value, entry)| *value -= entry * share);
        }
        for (row, factors) in self.entries.chunks_exact(width).enumerate().take(values.len()).rev() {
            let known: f64 = factors[1..].iter().zip(&values[row + 1..]).map(|(entry, value)| entry * value).sum();
            values[row] = (values[row] - known) * factors[0];
        }
    }
}
