//! Foretells a curve's next step from its own last steps and from those of earlier curves.
//!
//! A body's curves move together: a goal follows its limb's muscles, and the body follows the pelvis.

use serde::{Deserialize, Serialize};

use crate::curve::LARGEST_LEVEL;

const MOST_TAPS: usize = 24;
/// Weights are in 64ths.
const WEIGHT_BITS: u32 = 6;
/// What a tap takes in the file.
const TAP_BITS: f64 = 28.0;
/// Longer clips are fitted on frames from across their length.
const MOST_FITTED_FRAMES: usize = 2000;

/// What a tap reads, `back` curves before this one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tap {
    /// Zero is the curve itself.
    pub back: u8,
    /// On the curve itself, its step `lag` frames ago. On another, its change of step `lag` frames ago.
    pub lag: u8,
    pub weight: i16,
}

impl Tap {
    #[inline]
    fn read(&self, earlier: &[impl AsRef<[i32]>], own: &[i32], frame: usize) -> i64 {
        let step = |levels: &[i32], lag: usize| {
            frame.checked_sub(lag + 1).map_or(0, |before| i64::from(levels[before + 1] - levels[before]))
        };
        match usize::from(self.back) {
            0 => step(own, self.lag.into()),
            back => {
                let levels = earlier[earlier.len() - back].as_ref();
                step(levels, self.lag.into()) - step(levels, usize::from(self.lag) + 1)
            }
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Predictor(#[serde(deserialize_with = "crate::list::grown")] Vec<Tap>);

impl Predictor {
    pub(super) fn is_valid(&self, earlier_curves: usize) -> bool {
        self.0.len() <= MOST_TAPS
            && self.0.iter().all(|tap| usize::from(tap.back) <= earlier_curves && (tap.back, tap.lag) != (0, 0))
    }

    /// Reads `own` only before `frame`.
    #[inline]
    pub(super) fn predict(&self, earlier: &[impl AsRef<[i32]>], own: &[i32], frame: usize) -> i32 {
        let Some(before) = frame.checked_sub(1) else { return 0 };
        let sum: i64 = self.0.iter().map(|tap| i64::from(tap.weight) * tap.read(earlier, own, frame)).sum();
        let step = (sum + (1 << (WEIGHT_BITS - 1))) >> WEIGHT_BITS;
        (i64::from(own[before]) + step).clamp((-LARGEST_LEVEL).into(), LARGEST_LEVEL.into()) as i32
    }
}

pub(super) fn choose(curves: &[&[i32]]) -> Vec<Predictor> {
    (0..curves.len()).map(|index| fit(&curves[..index], curves[index])).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// A tap that might be added: what it reads, less what the chosen taps already explain of that.
struct Candidate {
    tap: Tap,
    unexplained: Vec<f64>,
    /// How much of each chosen tap's unexplained part was taken out.
    taken: Vec<f64>,
}

/// Orthogonal least squares: adds the tap that helps most, for as long as one pays for itself.
fn fit(earlier: &[&[i32]], own: &[i32]) -> Predictor {
    let frames: Vec<usize> = (2..own.len()).step_by(own.len().div_ceil(MOST_FITTED_FRAMES)).collect();
    let mut error: Vec<f64> = frames.iter().map(|&frame| f64::from(own[frame] - own[frame - 1])).collect();
    // The code's length goes with the logarithm of each error, so a few large ones must not rule the fit.
    let mut weights = vec![1.0; frames.len()];
    for (weight, &frame) in weights.iter_mut().zip(&frames) {
        let around = frame.saturating_sub(3).max(2)..(frame + 4).min(own.len());
        let rough: i32 = around.clone().map(|at| (own[at] - 2 * own[at - 1] + own[at - 2]).abs()).sum();
        *weight = (1.0 + f64::from(rough) / around.len() as f64).recip();
    }
    error.iter_mut().zip(&weights).for_each(|(error, weight)| *error *= weight);

    let others = (1..=earlier.len().min(u8::MAX.into()) as u8).flat_map(|back| [(back, 0), (back, 1)]);
    let candidate = |(back, lag)| {
        let tap = Tap { back, lag, weight: 0 };
        let unexplained =
            frames.iter().zip(&weights).map(|(&frame, weight)| tap.read(earlier, own, frame) as f64 * weight).collect();
        Candidate { tap, unexplained, taken: Vec::new() }
    };
    let mut candidates: Vec<Candidate> = (1..=6).map(|lag| (0, lag)).chain(others).map(candidate).collect();
    let mut chosen: Vec<(Candidate, f64)> = Vec::new();
    // Rounding leaves this much error, however good the prediction.
    let floor = 0.1 * dot(&weights, &weights);
    while chosen.len() < MOST_TAPS {
        let gain = |candidate: &Candidate| {
            dot(&candidate.unexplained, &error).powi(2) / (dot(&candidate.unexplained, &candidate.unexplained) + 1e-6)
        };
        let Some((index, gain)) = candidates.iter().map(gain).enumerate().max_by(|a, b| a.1.total_cmp(&b.1)) else {
            break;
        };
        // Halving the squared error saves half a bit in each frame: 0.72 bits for each unit of its logarithm.
        let left = dot(&error, &error) + floor;
        if 0.72 * own.len() as f64 * gain <= TAP_BITS * (left - gain / 2.0) {
            break;
        }
        let best = candidates.swap_remove(index);
        let square = dot(&best.unexplained, &best.unexplained);
        let take_out = |values: &mut [f64]| {
            let share = dot(values, &best.unexplained) / square;
            values.iter_mut().zip(&best.unexplained).for_each(|(value, part)| *value -= share * part);
            share
        };
        let share = take_out(&mut error);
        for candidate in &mut candidates {
            candidate.taken.push(take_out(&mut candidate.unexplained));
        }
        chosen.push((best, share));
    }

    // Going backwards lets the earlier weights make up for the rounding of the later ones.
    let mut taps = Vec::new();
    while let Some((Candidate { tap, taken, .. }, share)) = chosen.pop() {
        let weight = (share * f64::from(1 << WEIGHT_BITS)).round() as i16;
        chosen
            .iter_mut()
            .zip(taken)
            .for_each(|((_, share), taken)| *share -= taken * f64::from(weight) / f64::from(1 << WEIGHT_BITS));
        taps.extend((weight != 0).then_some(Tap { weight, ..tap }));
    }
    Predictor(taps)
}
