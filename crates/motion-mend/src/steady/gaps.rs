//! Finding spikes in a track, and bridging what is lost of it.

use anim_math::curve::{self, Linear};
use anim_math::{FrameRate, filter};

/// A spike is over within this time, and is this many times as fast as the motion around it.
const LONGEST_SPIKE_S: f32 = 0.1;
const SUDDEN: f32 = 3.0;
/// Across a gap, the speed at each end is carried on for about this long.
const COASTING_S: f32 = 0.25;

/// Marks each short run that jumps away by more than `least_jump` and comes back, and returns how many there are.
pub(super) fn mark_spikes(
    rate: FrameRate,
    least_jump: f32,
    distance: impl Fn(usize, usize) -> f32,
    is_lost: &mut [bool],
) -> usize {
    let (count, mut spikes, mut start) = (is_lost.len(), 0, 1);
    while start + 1 < count {
        let away = distance(start - 1, start);
        let comes_back = |&end: &usize| {
            let jump = away.min(distance(end - 1, end));
            let usual = distance(start.saturating_sub(2), start - 1).max(distance(end, (end + 1).min(count - 1)));
            let across = distance(start - 1, end);
            jump > least_jump.max(SUDDEN * usual)
                && across < (0.3 * jump + 1.5 * usual * (end + 1 - start) as f32).min(jump)
        };
        let mut ends = start + 1..(start + 1 + rate.whole_frames(LONGEST_SPIKE_S)).min(count);
        match (away > least_jump && !is_lost[start]).then(|| ends.find(comes_back)).flatten() {
            Some(end) => {
                is_lost[start..end].fill(true);
                spikes += 1;
                start = end + 1;
            }
            None => start += 1,
        }
    }
    spikes
}

/// Fills each lost run with a cubic between its ends. At the track's own ends, the nearest value is held.
pub(super) fn bridge<T: Linear>(track: &mut [T], is_lost: &[bool], rate: FrameRate) {
    let known = |frame: Option<usize>| frame.filter(|&frame| is_lost.get(frame) == Some(&false));
    for run in filter::runs(is_lost) {
        let (before, after) = match (known(run.start.checked_sub(1)), known(Some(run.end))) {
            (Some(before), Some(after)) => (before, after),
            (Some(only), None) | (None, Some(only)) => {
                let held = track[only];
                track[run].fill(held);
                continue;
            }
            (None, None) => continue,
        };
        let (from, to, steps) = (track[before], track[after], (after - before) as f32);
        let coasting = steps.min(rate.frames(COASTING_S));
        let leaving = known(before.checked_sub(1)).map_or(to - from, |earlier| (from - track[earlier]) * coasting);
        let arriving = known(Some(after + 1)).map_or(to - from, |later| (track[later] - to) * coasting);
        run.for_each(|frame| {
            track[frame] = curve::hermite(from, leaving, to, arriving, (frame - before) as f32 / steps)
        });
    }
}
