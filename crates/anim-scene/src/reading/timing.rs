use anim_math::{FrameRate, filter};

use crate::{Motion, SceneError};

/// Finds the frames at which to sample a keyed animation.
#[derive(Clone, Debug, Default)]
pub struct KeyTiming {
    start_s: f64,
    end_s: f64,
    densest: Vec<f64>,
}

impl KeyTiming {
    /// Takes in the key times of one track, which are in order.
    pub fn include(&mut self, times_s: impl IntoIterator<Item = f64>) {
        let keys: Vec<f64> = times_s.into_iter().collect();
        let (Some(&first), Some(&last)) = (keys.first(), keys.last()) else { return };
        (self.start_s, self.end_s) =
            if self.densest.is_empty() { (first, last) } else { (self.start_s.min(first), self.end_s.max(last)) };
        if keys.len() > self.densest.len() {
            self.densest = keys;
        }
    }

    /// The rate nearest to the densest track's usual step that ends on the last key. `None` if no track has two keys.
    pub fn usual_rate(&self) -> Option<FrameRate> {
        // The mean of the steps near the median is more exact than any one rounded step.
        let steps = self.densest.windows(2).map(|pair| (pair[1] - pair[0]) as f32).filter(|&step| step > 0.0);
        let median = filter::percentile(steps.clone(), 0.49)?;
        let step = filter::mean(steps.filter(|step| (step - median).abs() < 0.2 * median))?;
        FrameRate::from_step((self.end_s - self.start_s) / self.steps_of(step.into()))
    }

    fn steps_of(&self, step_s: f64) -> f64 {
        ((self.end_s - self.start_s) / step_s).round().max(1.0)
    }

    /// The time of each frame from the first key to the last, if sampling so many `tracks` is within the limits.
    pub fn frame_times(&self, rate: FrameRate, tracks: usize) -> Result<Vec<f64>, SceneError> {
        // An hour of 120 Hz on 300 tracks is below it.
        const MOST_SAMPLES: usize = 1 << 27;
        let frames =
            if self.end_s > self.start_s { (self.steps_of(rate.time_s(1)) as usize).saturating_add(1) } else { 1 };
        Motion::check_size(frames, 0)?;
        if frames.saturating_mul(tracks) > MOST_SAMPLES {
            return Err(SceneError::TooLarge { tracks, frames, most: MOST_SAMPLES });
        }
        Ok((0..frames - 1).map(|frame| self.start_s + rate.time_s(frame)).chain([self.end_s]).collect())
    }
}
