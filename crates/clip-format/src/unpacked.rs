//! A clip's frames as plain numbers. They take several times the memory, and are read several times as fast.
#![allow(missing_docs, missing_debug_implementations)]

use crate::packed::RUN;
use crate::row::GROUNDING;
use crate::{MuscleClip, Row};

const RUNS: usize = GROUNDING.end.div_ceil(RUN);

/// One cache line.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Run([f32; RUN]);

/// What [`Row::short`] gives, for every frame.
#[derive(Debug)]
pub struct Unpacked {
    /// The first frame. A run that never changes, as one of fingers often doesn't, is only here.
    first: [Run; RUNS],
    moving: Box<[u8]>,
    /// The moving runs of each frame, and of the last once more.
    frames: Box<[Run]>,
}

impl Unpacked {
    pub fn new(clip: &MuscleClip) -> Self {
        let runs_of = |frame| {
            let row = Row::of(clip, (frame, 0.0)).0;
            std::array::from_fn::<_, RUNS, _>(|run| Run(row.as_chunks().0[run]))
        };
        let all = Vec::from_iter((0..=clip.frame_count()).map(runs_of));
        let moves = |&run: &u8| all.iter().any(|frame| frame[usize::from(run)].0 != all[0][usize::from(run)].0);
        let moving: Box<[u8]> = (0..RUNS as u8).filter(moves).collect();
        let frames = all.iter().flat_map(|frame| moving.iter().map(|&run| frame[usize::from(run)])).collect();
        Self { first: all[0], moving, frames }
    }

    pub fn size_in_memory(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.frames)
    }

    #[inline(always)]
    pub fn short<'a>(
        &self,
        (frame, weight): (usize, f32),
        slots: &'a mut [f32; Row::SHORT],
    ) -> Row<&'a [f32; Row::SHORT]> {
        let runs = slots.as_chunks_mut::<RUN>().0;
        for (out, first) in runs.iter_mut().zip(&self.first) {
            *out = first.0;
        }
        let (from, to) = self.frames[frame * self.moving.len()..].split_at(self.moving.len());
        for ((&run, from), to) in self.moving.iter().zip(from).zip(to) {
            runs[usize::from(run)] = std::array::from_fn(|slot| from.0[slot] + (to.0[slot] - from.0[slot]) * weight);
        }
        Row(slots)
    }
}
