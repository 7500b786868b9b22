//! Measuring a track's noise, and filtering it with no lag and no more than it needs.

use anim_math::banded::Banded;
use anim_math::nalgebra::SVector;
use anim_math::{FrameRate, Vec3, filter};

use crate::When;

/// At 30 Hz a capture is steadier than this, even of a run. At a higher rate, less of its motion passes for noise.
const PLAIN_NOISE_M: f32 = 0.0025;
/// Noise is as strong in high differences as in low ones. Quick motion, keyed or real, is far weaker in the high.
const LEAST_WHITENESS: f32 = 0.55;
const FEWEST_FRAMES: usize = 12;
/// The motion's own roughness is measured over steps of this time, where it outweighs the noise.
const STRIDE_S: f32 = 0.07;
/// The filter that errs least in position still leaves a tremor that shows, so this much more is filtered.
const CAUTION: f64 = 4.0;
/// Slower motion than this is always kept.
const LOWEST_CUT_HZ: f64 = 1.5;

const THIRD: [f32; 4] = [-1.0, 3.0, -3.0, 1.0];
const SIXTH: [f32; 7] = [1.0, -6.0, 15.0, -20.0, 15.0, -6.0, 1.0];

/// Every difference by `stencil` over steps of `stride`, scaled so that white noise keeps its spread.
fn differences<const N: usize>(
    track: &[SVector<f32, N>],
    stencil: &[f32],
    stride: usize,
) -> impl Iterator<Item = SVector<f32, N>> {
    /// A long track shows its noise in so many.
    const MOST: usize = 1000;
    let gain = stencil.iter().map(|factor| factor * factor).sum::<f32>().sqrt();
    let windows = track.windows((stencil.len() - 1) * stride + 1).step_by(track.len() / MOST + 1);
    windows.map(move |window| window.iter().step_by(stride).zip(stencil).map(|(at, factor)| at * (factor / gain)).sum())
}

/// The spread of white noise that would give these differences, taken by a median so that sudden moves don't count.
fn spread<const N: usize>(track: &[SVector<f32, N>], stencil: &[f32]) -> f32 {
    /// The median length of three components of unit spread. A rotation's four have only three freedoms.
    const MEDIAN_LENGTH: f32 = 1.54;
    filter::median(differences(track, stencil, 1).map(|difference| difference.norm())).unwrap_or(0.0) / MEDIAN_LENGTH
}

/// The spread of a track's white noise. `None` if it is too short to show one.
pub(crate) fn of_track<const N: usize>(track: &[SVector<f32, N>]) -> Option<f32> {
    (track.len() >= FEWEST_FRAMES).then(|| spread(track, &SIXTH))
}

/// The noise of the typical one among some joints' tracks, at human size, if it is to be filtered.
pub(super) fn to_filter(tracks: &[Vec<Vec3>], metres_per_unit: f32, rate: FrameRate, when: When) -> Option<f32> {
    let noise = filter::median(tracks.iter().filter_map(|track| of_track(track)))?;
    let rough = filter::median(tracks.iter().map(|track| spread(track, &THIRD)))?;
    let plain_m = PLAIN_NOISE_M * (30.0 / rate.hertz() as f32).sqrt().min(1.0);
    let is_plain = noise * metres_per_unit > plain_m && noise > LEAST_WHITENESS * rough;
    (is_plain || when == When::Always).then_some(noise * metres_per_unit)
}

/// Whittaker's smoother on third differences. It is the best filter for white noise on a motion whose jerk is white,
/// and both of their strengths are measured here.
pub(super) fn smooth<const N: usize>(track: &mut [SVector<f32, N>], rate: FrameRate) {
    let (noise, stride) = (f64::from(spread(track, &SIXTH)).powi(2), rate.whole_frames(STRIDE_S).max(2));
    let at_stride = filter::mean(differences(track, &THIRD, stride).map(|difference| difference.norm_squared() / 3.0));
    let (Some(at_stride), true) = (at_stride, noise > 0.0) else { return };
    let steps = stride as f64;
    let jerk =
        400.0 * (f64::from(at_stride) - noise).max(0.0) / (11.0 * steps.powi(5) + 5.0 * steps.powi(3) + 4.0 * steps);
    let stiffest = (rate.hertz() / (std::f64::consts::TAU * LOWEST_CUT_HZ)).powi(6).min(1e10);
    let stiffness = (CAUTION * noise / jerk).min(stiffest);

    let mut system = Banded::<f64, 4>::new(track.len(), THIRD.len() - 1);
    for component in 0..N {
        system.clear();
        (0..track.len()).for_each(|frame| system.add(frame, frame, 1.0));
        for first in 0..track.len() + 1 - THIRD.len() {
            for (row, own) in (first..).zip(THIRD) {
                let later = (first..).zip(THIRD).skip(row - first);
                later.for_each(|(column, other)| system.add(row, column, stiffness * f64::from(own * other)));
            }
        }
        let mut values: Vec<f64> = track.iter().map(|at| at[component].into()).collect();
        system.solve::<3>(&mut values);
        track.iter_mut().zip(values).for_each(|(at, value)| at[component] = value as f32);
    }
}
