//! How fast the ground seems to move under a clip: zero in a clean capture, and backwards in one played in place.

use anim_math::nalgebra::Vector4;
use anim_math::{Vec3, filter, horizontal};

use crate::signal::Signals;

/// The ground's velocity in each sample.
pub(crate) fn velocity(signals: &Signals) -> Vec<Vec3> {
    let heights = heights(signals);
    let lowest: Vec<f32> =
        (0..signals.count()).map(|n| heights.iter().map(|track| track[n]).fold(f32::MAX, f32::min)).collect();
    // At the top of a jump both feet are level and steady, but they are high above where they last stood.
    let depths =
        filter::dilate(&lowest.iter().map(|height| -height).collect::<Vec<_>>(), signals.rate.whole_frames(0.5));
    let bearing = |point: usize, n: usize| {
        falloff(heights[point][n] + depths[n], 0.06) * falloff(signals.velocities[point][n].y, 0.2)
    };

    let supports = supporting_points(signals, &heights, &lowest);
    let mut ground = smooth(signals, |point, n| if supports[n] == point { bearing(point, n) } else { 0.0 });

    for _ in 0..2 {
        let agrees =
            |point: usize, n: usize| falloff((horizontal(signals.velocities[point][n]) - ground[n]).norm(), 0.2);
        ground = smooth(signals, |point, n| bearing(point, n) * agrees(point, n));
    }
    // One skid in a clip that otherwise stands firm is a skid, not moving ground.
    let limit = 3.0 * filter::percentile(ground.iter().map(Vec3::norm), 0.85).unwrap_or(0.0);
    ground.iter().map(|velocity| velocity.cap_magnitude(limit)).collect()
}

/// 1 at zero, a half at `width`, and soon nothing.
fn falloff(value: f32, width: f32) -> f32 {
    (1.0 + (value / width).powi(2).powi(2)).recip().max(1e-9)
}

/// Each point's height above the level at which toes, or heels, come to rest.
fn heights(signals: &Signals) -> [Vec<f32>; 4] {
    let level = |pair: &[Vec<Vec3>]| filter::percentile(pair.iter().flatten().map(|point| point.y), 0.1).unwrap_or(0.0);
    let levels = [level(&signals.positions[..2]), level(&signals.positions[2..])];
    [0, 1, 2, 3].map(|point| signals.positions[point].iter().map(|at| at.y - levels[point / 2]).collect())
}

/// The cheapest choice of one supporting point for each sample, by Viterbi's method.
///
/// A swinging foot can be as low and as level as a planted one. What gives it away is that following it would make
/// the ground speed up and slow down.
fn supporting_points(signals: &Signals, heights: &[Vec<f32>; 4], lowest: &[f32]) -> Vec<usize> {
    const COST_OF_SPEED_CHANGE: f32 = 2.0;
    let velocities = &signals.velocities;
    let cost_per_second = |point: usize, n: usize| {
        let velocity = velocities[point][n];
        300.0 * (heights[point][n] - lowest[n]) + 60.0 * velocity.y.abs() + 3.0 * horizontal(velocity).norm()
    };
    let cheapest = |costs: [f32; 4]| (0..4).min_by(|&a, &b| costs[a].total_cmp(&costs[b])).unwrap_or(0);
    let mut costs = [0.0; 4];
    let mut came_from = vec![[0u8; 4]; signals.count()];
    for (n, came_from) in came_from.iter_mut().enumerate() {
        let least = costs[cheapest(costs)];
        costs = [0, 1, 2, 3].map(|point| {
            let change = |from: usize| horizontal(velocities[point][n] - velocities[from][n.saturating_sub(1)]).norm();
            let ways = [0, 1, 2, 3].map(|from| costs[from] - least + COST_OF_SPEED_CHANGE * change(from));
            came_from[point] = cheapest(ways) as u8;
            ways[cheapest(ways)] + cost_per_second(point, n) * signals.rate.step_s() as f32
        });
    }
    let mut point = cheapest(costs);
    let mut path = vec![0; came_from.len()];
    for (n, from) in came_from.iter().enumerate().rev() {
        path[n] = point;
        point = from[point].into();
    }
    path
}

/// The weighted mean of the points' horizontal velocities near each sample. A wider mean bridges flights.
fn smooth(signals: &Signals, weight: impl Fn(usize, usize) -> f32) -> Vec<Vec3> {
    let weighted = |n| (0..4).map(|point| horizontal(signals.velocities[point][n]).push(1.0) * weight(point, n)).sum();
    let sums: Vec<Vector4<f32>> = (0..signals.count()).map(weighted).collect();
    let near = filter::gaussian(&sums, signals.rate.frames(0.05));
    let wide = filter::gaussian(&near, signals.rate.frames(0.25));
    near.iter().zip(wide).map(|(near, wide)| near + wide * 0.05).map(|sum| sum.xyz() / sum.w.max(1e-20)).collect()
}
