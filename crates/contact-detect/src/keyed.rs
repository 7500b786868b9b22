//! What an animator's clip says of its feet. Its floor is stated, and the ground is still or moves at one speed.
//!
//! Lengths are for a person with 0.85 m legs.

use std::ops::Range;

use anim_math::{Vec3, filter, horizontal};

use crate::Feet;
use crate::signal::Signals;

/// A point between these heights is on the floor. Animators let a foot sink further than they let it hover.
const ON_FLOOR_M: Range<f32> = -0.06..0.025;
/// Ground that is slower is a shuffle.
const SLOWEST_GROUND_M_S: f32 = 0.17;
/// So much of the time on the floor is spent going the ground's way. In water it is half.
const ONE_WAY_SHARE: f32 = 0.65;
/// A foot that mostly rises or falls faster than this has nothing under it. One that only slides has.
const PADDLING_M_S: f32 = 0.06;
/// On a step or a rung, a foot is slower than this, and its heel and toes are about level.
const STANDING_M_S: f32 = 0.03;
const STANDING_TILT_M: f32 = 0.06;

impl Feet {
    /// The velocity of the ground under a keyed cycle that plays in place. Any other clip has none.
    pub fn ground_velocity(&self) -> Option<Vec3> {
        let signals = (self.frame_count() > 2).then(|| Signals::new(self))?;
        Some(ground_velocity(&signals, self.known_floor_m? / self.size())? * self.size())
    }
}

fn ground_velocity(signals: &Signals, floor_m: f32) -> Option<Vec3> {
    let Signals { positions, velocities, .. } = signals;
    let lower_point = |toe: usize, n: usize| if positions[toe][n].y < positions[toe + 2][n].y { toe } else { toe + 2 };
    let samples = (0..2).flat_map(|toe| (0..signals.count()).map(move |n| (lower_point(toe, n), n)));
    let on_floor = samples.filter(|&(point, n)| ON_FLOOR_M.contains(&(positions[point][n].y - floor_m)));
    let all = Vec::from_iter(on_floor.map(|(point, n)| velocities[point][n]));
    // A foot that is landing or leaving has not got the ground's speed.
    let most_rise = filter::median(all.iter().map(|own| own.y.abs()))?;
    let level = || all.iter().filter(|own| own.y.abs() <= most_rise);
    let usual = horizontal(Vec3::from_fn(|axis, _| filter::median(level().map(|own| own[axis])).unwrap_or(0.0)));
    let one_way = filter::mean(all.iter().map(|own| f32::from(own.dot(&usual) > 0.3 * usual.norm_squared())))?;

    // The feet come back to where they began, but for a frame that may be missing.
    let last = signals.count() - 1;
    let seam_m = positions.iter().map(|track| (track[last] - track[0]).norm()).fold(0.0, f32::max);
    let is_in_place = seam_m < 0.2 * usual.norm() * signals.rate.time_s(last) as f32;
    (usual.norm() > SLOWEST_GROUND_M_S && one_way > ONE_WAY_SHARE && is_in_place).then_some(usual)
}

/// Corrects the `flags` that were found from speeds alone.
pub(crate) fn confirm(signals: &Signals, floor_m: f32, mut flags: [Vec<bool>; 4]) -> [Vec<bool>; 4] {
    let Signals { positions, velocities, .. } = signals;
    let height_m = |point: usize, n: usize| positions[point][n].y - floor_m;
    // A sprinter's foot only grazes the floor, and no keyed foot keeps its ground's speed well.
    if let Some(ground) = ground_velocity(signals, floor_m) {
        let goes_along =
            |point: usize, n: usize| (horizontal(velocities[point][n]) - ground).norm() < 0.7 * ground.norm();
        let is_planted = |point, n| ON_FLOOR_M.contains(&height_m(point, n)) && goes_along(point, n);
        let of_point = |point| Vec::from_iter((0..signals.count()).map(|n| is_planted(point, n)));
        return [0, 1, 2, 3].map(|point| filter::majority(&of_point(point), 1));
    }
    for (point, flags) in flags.iter_mut().enumerate() {
        let goes_through_floor = (0..signals.count()).any(|n| height_m(point % 2, n) < ON_FLOOR_M.start);
        for run in Vec::from_iter(filter::runs(flags)) {
            let usual = |value: &dyn Fn(usize) -> f32| filter::median(run.clone().map(value)).unwrap_or(0.0);
            let tilt_m = usual(&|n| (height_m(point % 2, n) - height_m(point % 2 + 2, n)).abs());
            let is_still = usual(&|n| velocities[point][n].norm()) < STANDING_M_S;
            let slides = !goes_through_floor && usual(&|n| velocities[point][n].y.abs()) < PADDLING_M_S;
            let is_on_floor = ON_FLOOR_M.contains(&usual(&|n| height_m(point, n)));
            let is_planted = if is_on_floor { is_still || slides } else { is_still && tilt_m < STANDING_TILT_M };
            if !is_planted {
                flags[run].fill(false);
            }
        }
    }
    flags
}
