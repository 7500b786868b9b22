//! Steadying bare points.

use std::ops::Range;

use anim_math::{FrameRate, Vec3};

use super::{Steadied, gaps, noise};
use crate::{Markers, When};

/// A point that jumps less is only noisy.
const LEAST_JUMP_M: f32 = 0.1;
/// Two points have changed places if that explains their jump this many times better, and they change back in time.
const PLAINLY_SWAPPED: f32 = 3.0;
const LONGEST_SWAP_S: f32 = 1.0;

impl Markers {
    /// Puts swapped sides back, bridges spikes and gaps, and filters the noise. Gaps are bridged in any case, since
    /// nothing can be done with them.
    pub fn steady(&mut self, when: When) -> Steadied {
        let (rate, when) = (self.rate, super::at_rate(when, self.rate));
        let metres_per_unit = self.metres_per_unit();
        let least_jump = LEAST_JUMP_M / metres_per_unit;
        let gaps_of = |track: &Vec<Vec3>| track.iter().map(|at| at.x.is_nan()).collect::<Vec<bool>>();
        let seen: Vec<usize> =
            (0..self.tracks.len()).filter(|&point| gaps_of(&self.tracks[point]).contains(&false)).collect();
        let mut done = Steadied { lost_frames: self.lost_frames(), ..Steadied::default() };
        if when != When::Never {
            done.swaps = self.unswap(least_jump);
        }

        // The other points are bridged as they lie beside the first, or a lost hand would stay behind a walker.
        let mut leader: Option<Vec<Vec3>> = None;
        for &point in &seen {
            let (mut is_lost, track) = (gaps_of(&self.tracks[point]), &mut self.tracks[point]);
            if when != When::Never {
                done.spikes += gaps::mark_spikes(rate, least_jump, |a, b| (track[a] - track[b]).norm(), &mut is_lost);
            }
            if is_lost.contains(&true) {
                let origin = |frame: usize| leader.as_ref().map_or(Vec3::zeros(), |leader| leader[frame]);
                let mut beside: Vec<Vec3> = track.iter().enumerate().map(|(frame, at)| at - origin(frame)).collect();
                gaps::bridge(&mut beside, &is_lost, rate);
                (0..track.len())
                    .filter(|&frame| is_lost[frame])
                    .for_each(|frame| track[frame] = beside[frame] + origin(frame));
            }
            leader.get_or_insert_with(|| track.clone());
        }

        if when != When::Never {
            let tracks: Vec<Vec<Vec3>> = seen.iter().map(|&point| self.tracks[point].clone()).collect();
            done.noise_m = noise::to_filter(&tracks, metres_per_unit, rate, when);
            seen.iter()
                .filter(|_| done.noise_m.is_some())
                .for_each(|&point| noise::smooth(&mut self.tracks[point], rate));
        }
        done
    }

    fn unswap(&mut self, least_jump: f32) -> usize {
        let twin_of = |left: usize| {
            let right = self.kinds[left]?.right_twin()?;
            Some([left, self.kinds.iter().position(|&kind| kind == Some(right))?])
        };
        let pairs: Vec<[usize; 2]> = (0..self.kinds.len()).filter_map(twin_of).collect();
        let between =
            |[left, right]: [usize; 2], tracks: &[Vec<Vec3>], frame: usize| tracks[left][frame] - tracks[right][frame];
        let frames = 0..self.frame_count();
        let line =
            |&pair: &[usize; 2]| frames.clone().map(|frame| between(pair, &self.tracks, frame)).collect::<Vec<_>>();
        let mut runs: Vec<Range<usize>> =
            pairs.iter().map(line).flat_map(|line| swaps(&line, least_jump, self.rate)).collect();
        runs.sort_by_key(|run| (run.start, run.end));
        runs.dedup();

        // A whole limb swaps at once, but only some of its points show that plainly. The others follow if it suits them.
        for (run, &pair) in runs.iter().flat_map(|run| pairs.iter().map(move |pair| (run, pair))) {
            let roughness = |sign: f32| -> f32 {
                let at = |frame: usize| {
                    between(pair, &self.tracks, frame.min(frames.end - 1))
                        * if run.contains(&frame) { sign } else { 1.0 }
                };
                let bend = |frame: usize| (at(frame.saturating_sub(1)) - at(frame) * 2.0 + at(frame + 1)).norm();
                [run.start - 1, run.start, run.end - 1, run.end].map(bend).into_iter().sum()
            };
            if roughness(-1.0) < roughness(1.0)
                && let Ok([left, right]) = self.tracks.get_disjoint_mut(pair)
            {
                left[run.clone()].swap_with_slice(&mut right[run.clone()]);
            }
        }
        runs.len()
    }
}

/// Where the line `between` two points turns round at once, and soon turns back, they have changed places.
fn swaps(between: &[Vec3], least_jump: f32, rate: FrameRate) -> Vec<Range<usize>> {
    let steps = |frame: usize| [1.0, -1.0].map(|sign| (between[frame] - between[frame - 1] * sign).norm());
    let turns_round = |&frame: &usize| {
        let [kept, swapped] = steps(frame);
        let neighbours = [frame.saturating_sub(1).max(1), (frame + 1).min(between.len() - 1)];
        let usual = neighbours.map(steps).map(|[kept, swapped]| kept.min(swapped));
        kept > least_jump.max(PLAINLY_SWAPPED * swapped.max(usual[0]).max(usual[1]))
    };
    let (mut changes, mut runs) = ((1..between.len()).filter(turns_round).peekable(), Vec::new());
    while let Some(start) = changes.next() {
        runs.extend(changes.next_if(|end| end - start <= rate.whole_frames(LONGEST_SWAP_S)).map(|end| start..end));
    }
    runs
}
