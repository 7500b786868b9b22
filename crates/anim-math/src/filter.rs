//! Filters and statistics over whole tracks. They allocate their results.

use std::ops::Range;

use crate::curve::Linear;

/// A Gaussian blur of `sigma` samples. Near the ends it averages the samples that exist.
pub fn gaussian<T: Linear>(samples: &[T], sigma: f32) -> Vec<T> {
    let reach = ((3.0 * sigma).round() as usize).min(samples.len());
    if reach == 0 {
        return samples.to_vec();
    }
    let kernel: Vec<f32> = (0..=reach).map(|step| libm::expf(-0.5 * (step as f32 / sigma).powi(2))).collect();
    let blur = |(index, &centre): (usize, &T)| {
        let near = window(index, reach, samples.len());
        let (before, after) = (&samples[near.start..index], &samples[index + 1..near.end]);
        let (mut change, mut total) = (centre * 0.0, 1.0);
        // In pairs for as far as both sides go, which halves the chain of sums that wait for each other.
        for ((&before, &after), &weight) in before.iter().rev().zip(after).zip(&kernel[1..]) {
            change = change + ((before - centre) + (after - centre)) * weight;
            total += 2.0 * weight;
        }
        let paired = before.len().min(after.len());
        for other in (near.start..index - paired).chain(index + paired + 1..near.end) {
            let weight = kernel[other.abs_diff(index)];
            change = change + (samples[other] - centre) * weight;
            total += weight;
        }
        centre + change * total.recip()
    };
    samples.iter().enumerate().map(blur).collect()
}

/// Takes `gap` off the last sample, and ever less of it off the `reach` samples before. It closes a loop's seam after
/// a filter that knew nothing of the loop.
pub fn close_gap<T: Linear>(samples: &mut [T], gap: T, reach: usize) {
    let reach = reach.min(samples.len().saturating_sub(1));
    for (back, sample) in samples.iter_mut().rev().take(reach).enumerate() {
        *sample = *sample - gap * crate::curve::smoothstep(0.0, reach as f32, (reach - back) as f32);
    }
}

/// The greatest value within `reach` samples of each.
pub fn dilate(samples: &[f32], reach: usize) -> Vec<f32> {
    let greatest = |index| samples[window(index, reach, samples.len())].iter().copied().fold(f32::MIN, f32::max);
    (0..samples.len()).map(greatest).collect()
}

/// What most flags within `reach` samples say. A tie keeps the flag.
pub fn majority(flags: &[bool], reach: usize) -> Vec<bool> {
    let vote = |(index, &own): (usize, &bool)| {
        let voters = &flags[window(index, reach, flags.len())];
        2 * voters.iter().filter(|&&flag| flag).count() + usize::from(own) > voters.len()
    };
    flags.iter().enumerate().map(vote).collect()
}

/// Each unbroken run of set flags.
pub fn runs(flags: &[bool]) -> impl Iterator<Item = Range<usize>> + '_ {
    let mut end = 0;
    flags.chunk_by(|a, b| a == b).filter_map(move |run| {
        end += run.len();
        run[0].then(|| end - run.len()..end)
    })
}

/// The value that `fraction` of the others lie under. `None` if there are none.
pub fn percentile(values: impl IntoIterator<Item = f32>, fraction: f32) -> Option<f32> {
    let mut values: Vec<f32> = values.into_iter().collect();
    let rank = (values.len().checked_sub(1)? as f32 * fraction.clamp(0.0, 1.0)).round() as usize;
    let rank = rank.min(values.len() - 1);
    Some(*values.select_nth_unstable_by(rank, f32::total_cmp).1)
}

/// The middle value. `None` if there are none.
pub fn median(values: impl IntoIterator<Item = f32>) -> Option<f32> {
    percentile(values, 0.5)
}

/// The mean, summed in double precision. `None` if there are no values.
pub fn mean(values: impl IntoIterator<Item = f32>) -> Option<f32> {
    let (sum, count) = values.into_iter().fold((0.0, 0u64), |(sum, count), value| (sum + f64::from(value), count + 1));
    (count > 0).then(|| (sum / count as f64) as f32)
}

fn window(centre: usize, reach: usize, length: usize) -> Range<usize> {
    centre.saturating_sub(reach)..centre.saturating_add(reach).saturating_add(1).min(length)
}
