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
    moves: [bool; RUNS],
    moving_count: usize,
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
        let moves = std::array::from_fn(|run| all.iter().any(|frame| frame[run].0 != all[0][run].0));
        let moving = || (0..RUNS).filter(|&run| moves[run]);
        let frames = all.iter().flat_map(|frame| moving().map(|run| frame[run])).collect();
        Self { first: all[0], moves, moving_count: moving().count(), frames }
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
        let (from, to) = self.frames[frame * self.moving_count..].split_at(self.moving_count);
        let mut moving = from.iter().zip(to);
        for ((out, first), moves) in slots.as_chunks_mut::<RUN>().0.iter_mut().zip(&self.first).zip(self.moves) {
            let Some((Run(from), Run(to))) = (if moves { moving.next() } else { None }) else {
                *out = first.0;
                continue;
            };
            let mut run = *from;
            for (value, to) in run.iter_mut().zip(to) {
                *value += (to - *value) * weight;
            }
            *out = run;
        }
        Row(slots)
    }
}
