//! Quantised curves in about six bits a value, without loss.
//!
//! Frames are taken in blocks. A curve has a *key*, its level in a block's first frame, and in each other frame a
//! *residual*: how far its level is from the straight line to the next key. A curve's residuals in one block are of
//! one width, the least that holds them, so a body part costs little while it is calm.

mod bits;
mod read;

use bits::BitWriter;

use crate::curve::{Curve, Step};

/// So many neighbouring slots of a row are read together.
pub(crate) const RUN: usize = 16;

/// Frames in a block. Longer blocks have fewer keys and wider residuals, and at 30 Hz this is the least in all.
const BLOCK: usize = 6;
/// A *head* is a key, over the width of the block's residuals in so many bits.
const WIDTH_BITS: u32 = 4;

/// The curves of [`RUN`] neighbouring slots. A value is its level times its step, and a constant has a step of 1.
#[derive(Clone, Debug, PartialEq)]
struct Run {
    first_slot: u8,
    /// The bit at which each curve's head begins among a block's, and that at which the last ends.
    head_bounds: [u16; RUN + 1],
    /// The level that a key of zero stands for.
    lowest: [f32; RUN],
    steps: [f32; RUN],
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Packed {
    /// In the order of their slots. A slot in none of them is zero.
    runs: Box<[Run]>,
    /// So many bytes for each block, and for one more, which has the last keys.
    head_bytes: usize,
    heads: Box<[u8]>,
    /// Where each block's residuals begin, in rows for each of its frames but the first. All of a block's rows are of
    /// one length, so this counts their bytes only once.
    row_starts: Box<[u32]>,
    residuals: Box<[u8]>,
}

/// One curve on its way in.
struct Packing<'a> {
    slot: usize,
    lowest: f32,
    step: f32,
    /// None for a constant.
    levels: &'a [i32],
    head_bits: u32,
}

impl Packed {
    /// Packs the curves of these slots, and gives back those that it can't.
    pub(crate) fn new<'a>(
        curves: impl Iterator<Item = (u8, &'a Curve)>,
        frames: usize,
    ) -> (Self, Vec<(u8, &'a Curve)>) {
        let (mut packings, mut left_over) = (Vec::new(), Vec::new());
        for (slot, curve) in curves {
            match Packing::of(slot, curve) {
                Some(packing) => packings.push(packing),
                None => left_over.push((slot, curve)),
            }
        }
        packings.retain(|packing| packing.head_bits > 0 || packing.lowest.to_bits() != 0);
        packings.sort_by_key(|packing| packing.slot);
        let runs = runs_of(&packings);
        packings.retain(|packing| packing.head_bits > 0);

        let (mut heads, mut residuals, mut row_starts) = (BitWriter::default(), BitWriter::default(), Vec::new());
        for block in 0..=frames.div_ceil(BLOCK) {
            row_starts.push((residuals.len() / (BLOCK - 1)) as u32);
            let blocks: Vec<Block> = packings.iter().map(|packing| Block::of(packing.levels, block)).collect();
            for (packing, Block { key, width, .. }) in packings.iter().zip(&blocks) {
                heads.push(((key - packing.lowest as i32) as u32) << WIDTH_BITS | width, packing.head_bits);
            }
            heads.end_byte();
            for row in 0..BLOCK - 1 {
                for Block { width, residuals: own, .. } in &blocks {
                    residuals.push((own[row] + (1 << width >> 1)) as u32, *width);
                }
                residuals.end_byte();
            }
        }
        let head_bytes = heads.len() / row_starts.len();
        let (heads, row_starts, residuals) = (heads.finish(), row_starts.into(), residuals.finish());
        (Self { runs, head_bytes, heads, row_starts, residuals }, left_over)
    }

    /// What kind of curve a slot has.
    pub(crate) fn curve_without_levels(&self, slot: u8) -> Curve {
        let place = self.runs.iter().find_map(|run| {
            Some((run, usize::from(slot.checked_sub(run.first_slot)?))).filter(|(_, lane)| *lane < RUN)
        });
        let Some((run, lane)) = place else { return Curve::Constant(0.0) };
        match Step::at_most(run.steps[lane]).filter(|_| run.head_bounds[lane] < run.head_bounds[lane + 1]) {
            Some(step) => Curve::Quantised(step, Vec::new()),
            None => Curve::Constant(run.lowest[lane]),
        }
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        size_of_val(&*self.runs) + self.heads.len() + size_of_val(&*self.row_starts) + self.residuals.len()
    }
}

impl<'a> Packing<'a> {
    /// `None` if the curve is exact, or its keys or residuals are too wide.
    fn of(slot: u8, curve: &'a Curve) -> Option<Self> {
        let slot = usize::from(slot);
        match curve {
            Curve::Exact(_) => None,
            Curve::Constant(value) => Some(Self { slot, lowest: *value, step: 1.0, levels: &[], head_bits: 0 }),
            Curve::Quantised(step, levels) => {
                let (lowest, highest) = (levels.iter().min()?, levels.iter().max()?);
                let head_bits = bits::needed_for(highest.abs_diff(*lowest)) + WIDTH_BITS;
                let is_narrow = |block| Block::of(levels, block).width < 1 << WIDTH_BITS;
                let fits = head_bits <= bits::WIDEST && (0..levels.len().div_ceil(BLOCK)).all(is_narrow);
                fits.then_some(Self { slot, lowest: *lowest as f32, step: step.size(), levels, head_bits })
            }
        }
    }
}

/// The fewest runs that cover curves in the order of their slots.
fn runs_of(mut packings: &[Packing]) -> Box<[Run]> {
    let (mut runs, mut head_end) = (Vec::new(), 0);
    while let Some(&Packing { slot: first, .. }) = packings.first() {
        let mut run =
            Run { first_slot: first as u8, head_bounds: [head_end; _], lowest: [0.0; RUN], steps: [1.0; RUN] };
        for lane in 0..RUN {
            if let [packing, later @ ..] = packings
                && packing.slot == first + lane
            {
                (run.lowest[lane], run.steps[lane], packings) = (packing.lowest, packing.step, later);
                head_end += packing.head_bits as u16;
            }
            run.head_bounds[lane + 1] = head_end;
        }
        runs.push(run);
    }
    runs.into()
}

/// One curve in one block.
struct Block {
    key: i32,
    width: u32,
    residuals: [i32; BLOCK - 1],
}

impl Block {
    /// Past its end, a curve holds still.
    fn of(levels: &[i32], block: usize) -> Self {
        let level = |phase: usize| levels[(block * BLOCK + phase).min(levels.len() - 1)];
        let (key, rise) = (level(0), (level(BLOCK) - level(0)) as f32);
        let residuals: [i32; BLOCK - 1] =
            std::array::from_fn(|row| level(row + 1) - key - (rise * share_of_block(row + 1)).round_ties_even() as i32);
        let zigzags = residuals.map(|residual| (residual << 1 ^ residual >> 31) as u32);
        Self { key, width: bits::needed_for(zigzags.into_iter().max().unwrap_or(0)), residuals }
    }
}

/// How far through a block the frame `phase` of it is.
#[inline(always)]
fn share_of_block(phase: usize) -> f32 {
    const SHARES: [f32; BLOCK + 1] = [0.0, 1.0 / 6.0, 2.0 / 6.0, 3.0 / 6.0, 4.0 / 6.0, 5.0 / 6.0, 1.0];
    SHARES[phase]
}
