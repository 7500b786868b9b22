//! The default method: still against the ground, and either on the floor or on something that bears weight.

use std::ops::Range;

use anim_math::{Vec3, filter};

use crate::ground_motion;
use crate::pinned::Holds;
use crate::signal::Signals;
use crate::terrain::{self, LEVELLED_M};

/// A heel's track may be that of the ankle, which stands up to this far above the toes.
const HIGHEST_ANKLE_M: f32 = 0.3;
/// Where other stances are pinned, a toe that drifts along higher than this is hovering.
const HOVERING_M: f32 = 0.03;
/// Filtered noise leaves a foot with a speed of about this many times its size, up to a limit.
const SWAY_PER_S: f32 = 20.0;
const MOST_SWAY_M_S: f32 = 0.4;
const SHORTEST_CONTACT_S: f32 = 0.05;
const SHORTEST_RAISED_CONTACT_S: f32 = 0.15;

pub(crate) fn label(signals: &Signals, known_floor: Option<f32>, noise_m: f32) -> [Vec<bool>; 4] {
    let still = still_samples(signals, (SWAY_PER_S * noise_m).clamp(0.0, MOST_SWAY_M_S));
    let resting = |points: Range<usize>| {
        let runs = points.flat_map(|point| filter::runs(&still[point]).map(move |run| &signals.positions[point][run]));
        runs.collect::<Vec<_>>()
    };
    let floor = terrain::fit_floor(&resting(0..2), signals.rate, 1.0, known_floor);
    let above_floor = |point: &Vec3| point.y - floor.height_under(*point);
    let heel_level = filter::percentile(resting(2..4).into_iter().flatten().map(above_floor), 0.15)
        .map_or(0.0, |level| level.min(HIGHEST_ANKLE_M));
    let heights = [0, 1, 2, 3].map(|point| {
        let level = if point < 2 { 0.0 } else { heel_level };
        signals.positions[point].iter().map(|at| above_floor(at) - level).collect::<Vec<f32>>()
    });

    let mut flags = [0, 1, 2, 3].map(|_| vec![false; signals.count()]);
    let (mut raised, holds) = (Vec::new(), Holds::of_pinned_motion(signals, &still));
    for toe in 0..2 {
        for run in filter::runs(&still[toe]) {
            let usual = filter::median(heights[toe][run.clone()].iter().copied()).unwrap_or(0.0);
            let drifts = holds.as_ref().is_some_and(|holds| !holds.has_any(toe, run.clone()));
            let highest = if drifts { HOVERING_M } else { LEVELLED_M };
            let limit = if usual < highest { LEVELLED_M.max(usual + 0.04) } else { highest - 0.02 };
            run.clone().for_each(|n| flags[toe][n] = (-2.0 * LEVELLED_M..limit).contains(&heights[toe][n]));
            // What is steady off the floor may be a step, up from it or down.
            let steady: Vec<bool> =
                run.clone().map(|n| !flags[toe][n] && (heights[toe][n] - usual).abs() < 0.04).collect();
            raised.extend(filter::runs(&steady).map(|part| (toe, run.start + part.start..run.start + part.end)));
        }
    }
    raised.retain(|(_, run)| run.len() >= signals.rate.whole_frames(SHORTEST_RAISED_CONTACT_S));
    let supported: Vec<bool> =
        raised.iter().map(|(toe, run)| is_supported(signals, &heights, &still, *toe, run.clone())).collect();
    for ((toe, run), _) in raised.into_iter().zip(supported).filter(|(_, supported)| *supported) {
        flags[toe][run].fill(true);
    }

    for (toe, heel) in [(0, 2), (1, 3)] {
        let support = |n: usize| if flags[toe][n] { heights[toe][n] + 0.025 } else { 0.045 };
        flags[heel] = (0..signals.count()).map(|n| still[heel][n] && heights[heel][n] < support(n)).collect();
    }
    let mut flags = flags.map(|flags| without_flicker(signals, &flags));
    if let Some(holds) = holds {
        (0..2).for_each(|toe| holds.split(signals, toe, &mut flags[toe]));
    }
    flags
}

/// Whether each point moves with the ground. The faster the gait, the less still a planted foot is.
fn still_samples(signals: &Signals, sway_m_s: f32) -> [Vec<bool>; 4] {
    let ground = ground_motion::velocity(signals);

    let against_ground = |point: usize, n: usize| (signals.velocities[point][n] - ground[n]).norm();
    let fastest: Vec<f32> = (0..signals.count()).map(|n| against_ground(0, n).max(against_ground(1, n))).collect();
    let swing = filter::dilate(&fastest, signals.rate.whole_frames(0.3));
    [0, 1, 2, 3].map(|point| {
        // A foot that is really at rest counts, even where the ground's speed is misjudged.
        // Ground that races by is known only roughly, so its own speed widens the limit.
        let limit = |n: usize| (0.08 * swing[n]).clamp(0.3, 0.8).max(0.2 * ground[n].norm());
        let is_still =
            |n: usize| against_ground(point, n) < limit(n) + sway_m_s || signals.velocities[point][n].norm() < 0.22;
        without_flicker(signals, &(0..signals.count()).map(is_still).collect::<Vec<_>>())
    })
}

fn without_flicker(signals: &Signals, flags: &[bool]) -> Vec<bool> {
    let mut voted = filter::majority(flags, signals.vote_reach());
    let shortest = signals.rate.whole_frames(SHORTEST_CONTACT_S).min(flags.len());
    let brief: Vec<_> = filter::runs(&voted).filter(|run| run.len() < shortest).collect();
    brief.into_iter().for_each(|run| voted[run].fill(false));
    voted
}

/// Whether a foot that is still above the floor stands on something, and is not merely held in the air.
fn is_supported(
    signals: &Signals,
    heights: &[Vec<f32>; 4],
    still: &[Vec<bool>; 4],
    toe: usize,
    run: Range<usize>,
) -> bool {
    let (other, heel) = (1 - toe, toe + 2);
    let usual = |value: &dyn Fn(usize) -> f32| filter::median(run.clone().map(value)).unwrap_or(f32::MAX);
    // A swimmer's foot is slow too, but it keeps rising and falling.
    if usual(&|n| signals.velocities[toe][n].y.abs()) > 0.08 {
        return false;
    }
    // It bears weight if, for a while, the other foot is not standing lower.
    let unaided = run.clone().filter(|&n| !(still[other][n] && heights[other][n] < heights[toe][n] - 0.05)).count();
    if unaided >= signals.rate.whole_frames(0.1) {
        return true;
    }
    // Otherwise it must lie flat and dead still, as no foot held in the air does.
    usual(&|n| (heights[heel][n] - heights[toe][n]).abs()) < 0.03
        && usual(&|n| signals.velocities[toe][n].norm()) < 0.03
}
