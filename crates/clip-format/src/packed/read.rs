//! One moment of packed curves, with a curve in each lane.

use fearless_simd::prelude::*;

use super::bits::{Fields, running_sum};
use super::{BLOCK, Packed, RUN, WIDTH_BITS, share_of_block};

impl Packed {
    /// Writes each run that fits in `row`, `weight` of the way from `frame` to the next.
    #[inline(always)]
    pub(crate) fn write_row<S: Simd>(&self, simd: S, frame: usize, weight: f32, row: &mut [f32]) {
        let (block, phase, lanes) = (frame / BLOCK, frame % BLOCK, S::u32s::LEN);
        let heads = [block * self.head_bytes, (block + 1) * self.head_bytes];
        let (rows_start, rows_end) = (self.row_starts[block] as usize, self.row_starts[block + 1] as usize);
        let row_of =
            |phase: usize| rows_start * (BLOCK - 1) + (phase.clamp(1, BLOCK - 1) - 1) * (rows_end - rows_start);
        let rows = [row_of(phase), row_of(phase + 1)];
        // A frame with a key has no residual. It reads its neighbour's and drops it, since a branch would be a guess.
        let kept = [-i32::from(phase > 0), -i32::from(phase < BLOCK - 1)];
        let shares = [share_of_block(phase), share_of_block(phase + 1)];

        let mut residual_bit = 0;
        for run in &self.runs {
            let Some(values) = row.get_mut(usize::from(run.first_slot)..usize::from(run.first_slot) + RUN) else {
                return;
            };
            for first in (0..RUN).step_by(lanes) {
                let (head_bit, bounds) = (u32::from(run.head_bounds[first]), &run.head_bounds[first..=first + lanes]);
                let starts = S::u32s::from_fn(simd, |lane| bounds[lane].into());
                let ends = S::u32s::from_fn(simd, |lane| bounds[lane + 1].into());
                let fields = Fields::<S>::new(head_bit, starts - head_bit, ends - starts);
                let (head, next_head) = (fields.read(&self.heads, heads[0]), fields.read(&self.heads, heads[1]));
                let key: S::f32s = (head >> WIDTH_BITS).cast_signed().to_float();
                let rise = (next_head >> WIDTH_BITS).cast_signed().to_float::<S::f32s>() - key;

                let widths = head & ((1 << WIDTH_BITS) - 1);
                let ends = running_sum::<S>(widths);
                let fields = Fields::<S>::new(residual_bit, ends - widths, widths);
                residual_bit += ends[lanes - 1];
                let middle = (fields.masks + 1) >> 1;
                let mut over_key = [key; 2];
                for (side, level) in over_key.iter_mut().enumerate() {
                    let residual = (fields.read(&self.residuals, rows[side]) - middle).cast_signed() & kept[side];
                    *level = (rise * shares[side]).round_ties_even() + residual.to_float::<S::f32s>();
                }

                let lowest = S::f32s::from_slice(simd, &run.lowest[first..first + lanes]);
                let level = (lowest + key) + (over_key[0] + (over_key[1] - over_key[0]) * weight);
                let value = level * S::f32s::from_slice(simd, &run.steps[first..first + lanes]);
                value.store_slice(&mut values[first..first + lanes]);
            }
        }
    }
}
