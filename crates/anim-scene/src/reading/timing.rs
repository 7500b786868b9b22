//! The rate at which a keyed animation is sampled.

use anim_math::{FrameRate, filter, rotation};

use crate::{Motion, SceneError, Skeleton};

/// Curves that are keyed more sparsely than this are followed between their keys, at [`FrameRate::THIRTY`] or so.
const SPARSE_HERTZ: f64 = 23.0;
/// A coarser rate is good enough if no joint strays by more than this, in radians or in its bone's lengths.
const MOST_STRAY: f32 = 0.01;

/// Finds the frames at which to sample a keyed animation.
#[derive(Clone, Debug, Default)]
pub struct KeyTiming {
    start_s: f64,
    end_s: f64,
    densest: Vec<f64>,
    has_curves: bool,
}

impl KeyTiming {
    /// Takes in the key times of one track, which are in order. `is_straight` if it is linear between them.
    pub fn include(&mut self, times_s: impl IntoIterator<Item = f64>, is_straight: bool) {
        let keys: Vec<f64> = times_s.into_iter().collect();
        let (Some(&first), Some(&last)) = (keys.first(), keys.last()) else { return };
        (self.start_s, self.end_s) =
            if self.densest.is_empty() { (first, last) } else { (self.start_s.min(first), self.end_s.max(last)) };
        let differs = !self.densest.is_empty() && keys.len().min(self.densest.len()) > 2 && keys != self.densest;
        // Straight tracks whose keys differ have corners between each other's.
        self.has_curves |= !is_straight && keys.len() > 1 || differs;
        if keys.len() > self.densest.len() {
            self.densest = keys;
        }
    }

    /// The time of the first key.
    pub fn start_s(&self) -> f64 {
        self.start_s
    }

    /// Samples at the rate that the keys mostly have, or at a finer one where the curves need it. `stated` is the
    /// least rate, if the file gives one.
    pub fn sample<E>(
        &self,
        skeleton: &Skeleton,
        stated: Option<FrameRate>,
        sample_at: impl Fn(FrameRate) -> Result<Motion, E>,
    ) -> Result<Motion, E> {
        let mut rates = self.rates(stated);
        let finest = sample_at(rates.pop().unwrap_or(FrameRate::THIRTY))?;
        for rate in rates {
            let coarser = sample_at(rate)?;
            if follows(skeleton, &coarser, &finest) {
                return Ok(coarser);
            }
        }
        Ok(finest)
    }

    /// The rates that are worth trying, the coarsest first.
    fn rates(&self, stated: Option<FrameRate>) -> Vec<FrameRate> {
        let mut steps: Vec<f32> = self.densest.windows(2).map(|pair| (pair[1] - pair[0]) as f32).collect();
        steps.retain(|&step| step > 0.0);
        // A burst may hold most of a track's keys, and little of its time. One long hold sets no rate either.
        let commonest = filter::percentile(steps.iter().copied(), 0.49);
        let is_burst = |step: f32| {
            let covered_s: f32 = steps.iter().filter(|&&other| other < 1.2 * step).sum();
            f64::from(covered_s) < 0.5 * (self.end_s - self.start_s)
        };
        let beside_burst = commonest.filter(|&step| is_burst(step)).and_then(|burst| {
            let longer = steps.iter().copied().filter(|&step| step >= 1.2 * burst);
            filter::median(longer).filter(|&step| f64::from(step) * SPARSE_HERTZ < 1.0)
        });
        let rate_near = |near: f32| {
            // The mean of the steps near one is more exact than any one rounded step.
            let step = filter::mean(steps.iter().copied().filter(|step| (step - near).abs() < 0.2 * near))?;
            FrameRate::from_step((self.end_s - self.start_s) / self.steps_of(step.into()))
        };
        let mut rates: Vec<FrameRate> = stated.into_iter().collect();
        for keyed in [beside_burst, commonest].into_iter().flatten().filter_map(rate_near) {
            if rates.last().is_none_or(|last| keyed.hertz() > 1.05 * last.hertz()) {
                rates.push(keyed);
            }
        }
        // A stated rate is not tried where the keys mostly have a finer one.
        let usual_hertz = beside_burst.or(commonest).and_then(rate_near).map_or(0.0, FrameRate::hertz);
        rates.retain(|rate| 1.05 * rate.hertz() >= usual_hertz);
        if let Some(sparse) = rates.last().filter(|rate| self.has_curves && rate.hertz() < SPARSE_HERTZ) {
            // A whole multiple still has a frame on every key.
            rates.extend(FrameRate::from_step(sparse.step_s() / (30.0 / sparse.hertz() - 1e-3).ceil()));
        }
        rates
    }

    fn steps_of(&self, step_s: f64) -> f64 {
        ((self.end_s - self.start_s) / step_s).round().max(1.0)
    }

    /// The time of each frame from the first key to the last, if sampling so many `tracks` is within the limits.
    pub fn frame_times(&self, rate: FrameRate, tracks: usize) -> Result<Vec<f64>, SceneError> {
        // An hour of 120 Hz on 300 tracks is below it.
        const MOST_SAMPLES: usize = 1 << 27;
        Motion::check_sampling(self.densest.len(), self.end_s - self.start_s, rate)?;
        let frames =
            if self.end_s > self.start_s { (self.steps_of(rate.time_s(1)) as usize).saturating_add(1) } else { 1 };
        Motion::check_size(frames, 0)?;
        if frames.saturating_mul(tracks) > MOST_SAMPLES {
            return Err(SceneError::TooLarge { tracks, frames, most: MOST_SAMPLES });
        }
        Ok((0..frames - 1).map(|frame| self.start_s + rate.time_s(frame)).chain([self.end_s]).collect())
    }
}

/// Whether `coarse`, joined by straight lines, shows all that `fine` does.
fn follows(skeleton: &Skeleton, coarse: &Motion, fine: &Motion) -> bool {
    let Ok(joined) = coarse.resampled(skeleton, fine.rate()) else { return false };
    (0..fine.frame_count()).all(|frame| {
        let (poses, exact) = (joined.local_pose(skeleton, frame), fine.local_pose(skeleton, frame));
        poses.iter().zip(exact).zip(skeleton.rest_pose()).all(|((own, exact), rest)| {
            rotation::angle_between(own.rotation, exact.rotation) <= MOST_STRAY
                && (own.translation - exact.translation).norm() <= MOST_STRAY * rest.translation.norm() + 1e-5
                && (own.scale - exact.scale).norm() <= MOST_STRAY * exact.scale.norm()
        })
    })
}
