//! Frames in nested boxes, sixteen to a box, so that one run of SIMD steps measures all that a box holds.
//!
//! Frames are boxed by likeness, and not in order of time, since half a stride already spans most of a gait.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use crate::Match;

const FAN: usize = 16;
/// Boxes of boxes this deep hold more frames than memory does.
const MOST_DEPTH: usize = 9;

/// One feature of the sixteen frames or boxes in a box.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row([f32; FAN]);

/// The lowest and the highest values in sixteen boxes.
type Bounds = [Row; 2];

#[derive(Clone)]
pub(crate) struct Tree {
    width: usize,
    /// A row for each feature of each innermost box. Spare places are infinitely far.
    leaves: Vec<Row>,
    /// The same for the boxes, from the innermost outwards. The last level is sixteen boxes or fewer.
    levels: Vec<Vec<Bounds>>,
    frame_at: Vec<usize>,
    place_of: Vec<usize>,
    instructions: Level,
}

impl Tree {
    pub(crate) fn new(frames: &[f32], width: usize) -> Self {
        let mut frame_at: Vec<usize> = (0..frames.len() / width).collect();
        sort_by_likeness(&mut frame_at, frames, width);
        let mut place_of = vec![0; frame_at.len()];
        let mut leaves = vec![Row([f32::INFINITY; FAN]); frame_at.len().div_ceil(FAN) * width];
        for (place, &frame) in frame_at.iter().enumerate() {
            place_of[frame] = place;
            for (row, &value) in leaves[place / FAN * width..].iter_mut().zip(&frames[frame * width..][..width]) {
                row.0[place % FAN] = value;
            }
        }
        let mut levels = vec![boxed(leaves.iter().map(|row| [row, row]), width)];
        while let Some(inner) = levels.last().filter(|level| level.len() > width) {
            levels.push(boxed(inner.iter().map(<[_; 2]>::each_ref), width));
        }
        Self { width, leaves, levels, frame_at, place_of, instructions: Level::new() }
    }

    pub(crate) fn frame_count(&self) -> usize {
        self.frame_at.len()
    }

    pub(crate) fn size_in_memory(&self) -> usize {
        let boxes: usize = self.levels.iter().map(|level| size_of_val(&level[..])).sum();
        size_of_val(&self.leaves[..]) + boxes + 2 * size_of_val(&self.frame_at[..])
    }

    pub(crate) fn features(&self, frame: usize) -> impl Iterator<Item = f32> + '_ {
        self.place_of.get(frame).into_iter().flat_map(|place| {
            self.leaves[place / FAN * self.width..][..self.width].iter().map(move |row| row.0[place % FAN])
        })
    }

    pub(crate) fn search(&self, query: &[f32], to_beat: f32, skipped: Range<usize>) -> Option<Match> {
        dispatch!(self.instructions, _ => self.descend(query, to_beat, &skipped))
    }

    /// Opens the nearest box first, and none that is further than the best frame so far.
    #[inline(always)]
    fn descend(&self, query: &[f32], mut least: f32, skipped: &Range<usize>) -> Option<Match> {
        let (top, mut best) = (self.levels.len() - 1, None);
        // At each level, the box that is open, and the distances of those in it. One that is done is infinitely far.
        let (mut open, mut level) = ([(0, [f32::INFINITY; FAN]); MOST_DEPTH], top);
        open[top].1 = self.distances_to_boxes(query, top, 0);
        while level <= top {
            let (outer, distances) = &mut open[level];
            let nearest = (1..FAN).fold(0, |nearest, n| if distances[n] < distances[nearest] { n } else { nearest });
            let (distance, inner) = (std::mem::replace(&mut distances[nearest], f32::INFINITY), *outer * FAN + nearest);
            if distance > least || distance == f32::INFINITY {
                level += 1;
            } else if level > 0 {
                level -= 1;
                open[level] = (inner, self.distances_to_boxes(query, level, inner));
            } else {
                let costs = self.costs(query, inner);
                if costs.iter().fold(false, |any, &cost| any | (cost <= least)) {
                    for (&frame, cost) in self.frame_at[inner * FAN..].iter().zip(costs) {
                        let wins = cost < least || (cost == least && best.is_some_and(|best| frame < best));
                        if wins && !skipped.contains(&frame) {
                            least = cost;
                            best = Some(frame);
                        }
                    }
                }
            }
        }
        best.map(|frame| Match { frame, cost: least })
    }

    #[inline(always)]
    fn costs(&self, query: &[f32], leaf: usize) -> [f32; FAN] {
        let mut sums = [0.0; FAN];
        for (row, wanted) in self.leaves[leaf * self.width..].iter().zip(query) {
            sums = std::array::from_fn(|n| sums[n] + (row.0[n] - wanted) * (row.0[n] - wanted));
        }
        sums
    }

    #[inline(always)]
    fn distances_to_boxes(&self, query: &[f32], level: usize, outer: usize) -> [f32; FAN] {
        let mut sums = [0.0; FAN];
        for ([low, high], &wanted) in self.levels[level][outer * self.width..].iter().zip(query) {
            sums = std::array::from_fn(|n| {
                let under_high = if wanted < high.0[n] { wanted } else { high.0[n] };
                let inside = if under_high > low.0[n] { under_high } else { low.0[n] };
                sums[n] + (inside - wanted) * (inside - wanted)
            });
        }
        sums
    }
}

/// The boxes round each sixteen of the `inner` frames or boxes.
fn boxed<'a>(inner: impl ExactSizeIterator<Item = [&'a Row; 2]>, width: usize) -> Vec<Bounds> {
    let mut outer = vec![[Row([f32::INFINITY; FAN]); 2]; (inner.len() / width).div_ceil(FAN) * width];
    for (index, [low, high]) in inner.enumerate() {
        let (place, feature) = (index / width, index % width);
        let [outer_low, outer_high] = &mut outer[place / FAN * width + feature];
        outer_low.0[place % FAN] = low.0.into_iter().fold(f32::INFINITY, f32::min);
        outer_high.0[place % FAN] = high.0.into_iter().filter(|value| value.is_finite()).fold(f32::MIN, f32::max);
    }
    outer
}

/// Splits `order` again and again along the feature that varies most in it, always between two boxes.
fn sort_by_likeness(order: &mut [usize], frames: &[f32], width: usize) {
    /// So many frames are enough to tell which feature that is.
    const SAMPLES: usize = 64;
    if order.len() <= FAN {
        return;
    }
    let variance = |feature: usize| {
        let values =
            || order.iter().step_by(order.len().div_ceil(SAMPLES)).map(|frame| frames[frame * width + feature]);
        let mean = values().sum::<f32>() / values().len() as f32;
        values().map(|value| (value - mean) * (value - mean)).sum::<f32>()
    };
    let widest = (0..width).map(|feature| (variance(feature), feature)).max_by(|a, b| a.0.total_cmp(&b.0));
    let value = |frame: &usize| frames[frame * width + widest.map_or(0, |(_, feature)| feature)];
    let in_a_box = FAN.pow((order.len() - 1).ilog(FAN));
    let middle = order.len().div_ceil(in_a_box) / 2 * in_a_box;
    order.select_nth_unstable_by(middle, |a, b| value(a).total_cmp(&value(b)));
    let (low, high) = order.split_at_mut(middle);
    sort_by_likeness(low, frames, width);
    sort_by_likeness(high, frames, width);
}
