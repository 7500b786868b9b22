//! The normal equations of neighbouring nodes. Each is tied to the next two, so the matrix is banded.

use anim_math::banded::Banded;

use crate::hinges::{ARM_UNKNOWNS, Offsets};
use crate::spans::TIED;

/// The slopes hold only nearby, so a step is cut to this length. Only a share of it is taken, or it would overshoot.
const LONGEST_STEP: f32 = 0.6;
const STEP_SHARE: f32 = 0.6;

pub(crate) struct System {
    /// How many unknowns each node has.
    pub width: usize,
    matrix: Banded<f32, 32>,
    values: Vec<f32>,
}

impl System {
    pub(crate) fn new(nodes: usize, width: usize) -> Self {
        Self { width, matrix: Banded::new(nodes * width, TIED * width), values: vec![0.0; nodes * width] }
    }

    /// One equation, with slopes for the node `first` and perhaps for the next.
    pub(crate) fn add(&mut self, first: usize, slopes: &[&Offsets], residual: f32) {
        let (width, start) = (self.width, first * self.width);
        for (node, own) in slopes.iter().map(|own| &own.as_slice()[..width]).enumerate() {
            // Most slopes are zero, since only the hinges above a bone move it.
            for (unknown, &slope) in own.iter().enumerate().filter(|(_, slope)| slope.abs() > 1e-6) {
                let row = start + node * width + unknown;
                let (of_own, of_next) = self.matrix.row_mut(row).split_at_mut(width - unknown);
                add_scaled(of_own, slope, &own[unknown..]);
                if let Some(next) = slopes.get(node + 1) {
                    add_scaled(of_next, slope, &next.as_slice()[..width]);
                }
                self.values[row] -= slope * residual;
            }
        }
    }

    /// One equation of one unknown, with a slope for each node from `first` on.
    #[inline]
    pub(crate) fn add_in_time(&mut self, first: usize, unknown: usize, slopes: &[f32], weight: f32, residual: f32) {
        let row = |later: usize| (first + later) * self.width + unknown;
        for (index, slope) in slopes.iter().map(|slope| slope * weight * weight).enumerate() {
            (index..slopes.len()).for_each(|later| self.matrix.add(row(index), row(later), slope * slopes[later]));
            self.values[row(index)] -= slope * residual;
        }
    }

    /// Solves, moves `offsets`, and returns each node's longest step.
    pub(crate) fn step(mut self, offsets: &mut [Offsets]) -> Vec<f32> {
        self.matrix.solve::<{ TIED * ARM_UNKNOWNS }>(&mut self.values);
        if !self.values.iter().all(|value| value.is_finite()) {
            return Vec::new();
        }
        let take = |(offsets, steps): (&mut Offsets, &[f32])| {
            let longest = steps.iter().map(|step| step.abs()).fold(0.0, f32::max);
            let share = STEP_SHARE * LONGEST_STEP / longest.hypot(LONGEST_STEP);
            offsets.iter_mut().zip(steps).for_each(|(offset, step)| *offset += step * share);
            longest
        };
        offsets.iter_mut().zip(self.values.chunks_exact(self.width)).map(take).collect()
    }
}

#[inline(always)]
fn add_scaled(sums: &mut [f32], factor: f32, values: &[f32]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += factor * value;
    }
}
