//! Which parts of a clip are solved at all. That is the main saving of time, and it bounds the memory.

use std::ops::Range;

use anim_math::filter;

use crate::job::{Freedom, Job};

/// How long before and after a fault the arms, and the whole body, may move to meet it.
const ARMS_MARGIN_S: f32 = 0.5;
const BODY_MARGIN_S: f32 = 0.8;
/// No more is solved at once. A longer span is taken in windows, each of which does the end of the last one again.
const LONGEST_WINDOW_S: f32 = 16.0;
const OVERLAP_S: f32 = 1.0;
/// A node is tied to so many on each side.
pub(crate) const TIED: usize = 2;

/// A source's skin keeps hands near what they are near, which shows as no fault. So its arms are always solved.
pub(crate) fn least(job: &Job) -> Freedom {
    if job.played.clip.has_skin() { Freedom::Arms } else { Freedom::None }
}

/// The freedom of each node, from what each sample needs.
pub(crate) fn freedoms(job: &Job, needs: &[Freedom]) -> Vec<Freedom> {
    let least = least(job);
    let most = needs.iter().copied().fold(least, Freedom::max);
    // A loop's two ends are neighbours.
    if job.played.cycle.is_some() {
        return vec![most; job.nodes.count];
    }
    let mut freedoms = vec![least; job.nodes.count];
    for (sample, &need) in needs.iter().enumerate().filter(|(_, need)| **need > Freedom::None) {
        let node = job.nodes.place(job.samples.frame(sample)).round() as usize;
        let margin = job.nodes.steps_in(if need == Freedom::Whole { BODY_MARGIN_S } else { ARMS_MARGIN_S });
        let near = freedoms.iter_mut().take(node + margin + 1).skip(node.saturating_sub(margin));
        near.for_each(|freedom| *freedom = need.max(*freedom));
    }
    freedoms
}

/// Nodes that are solved together.
pub(crate) struct Window {
    pub nodes: Range<usize>,
    /// The rest stay as they are, and the result joins on to them.
    pub free: Range<usize>,
}

/// In the order in which they must be solved.
pub(crate) fn windows(job: &Job, freedoms: &[Freedom]) -> Vec<Window> {
    let (longest, overlap) = (job.nodes.steps_in(LONGEST_WINDOW_S) + 1, job.nodes.steps_in(OVERLAP_S));
    let is_free: Vec<bool> = freedoms.iter().map(|&freedom| freedom > Freedom::None).collect();
    let mut windows = Vec::new();
    for span in filter::runs(&is_free) {
        for start in span.clone().step_by(longest) {
            let end = (start + longest + overlap).min(span.end);
            let is_last = end == span.end;
            let nodes = start.saturating_sub(TIED)..if is_last { (end + TIED).min(freedoms.len()) } else { end };
            windows.push(Window { nodes, free: start..end });
            if is_last {
                break;
            }
        }
    }
    windows
}
