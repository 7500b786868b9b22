//! The work that both sides do. The peers' program is built from this file too.

use std::time::Instant;

pub(crate) const BVH: &str = "motion/cmu/01_01.bvh";
pub(crate) const LONG_BVH: &str = "motion/100style/rushed.bvh";

pub(crate) const TICK_S: f64 = 1.0 / 60.0;
pub(crate) const WEIGHTS: [f32; 2] = [0.6, 0.4];
pub(crate) const CROWD: usize = 1000;
pub(crate) const CROWD_TICKS: usize = 10;
pub(crate) const SINGLE_TICKS: usize = 1200;

/// Both clips are longer than this.
const SPAN_S: f64 = 20.0;

/// Scattered over 0 to 1, in no order that a predictor could learn.
pub(crate) fn scattered(index: usize) -> f64 {
    let mixed = (index as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((mixed ^ mixed >> 31).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 40) as f64 / f64::from(1 << 24)
}

/// Where a character starts in each of its two clips.
pub(crate) fn start_times(character: usize) -> [f64; 2] {
    [2, 3].map(|track| SPAN_S * scattered(character * track))
}

pub(crate) fn seek_times() -> Vec<f64> {
    (0..10_000).map(|index| SPAN_S * scattered(index)).collect()
}

/// The time of `work` for each of its `items`.
pub(crate) fn nanoseconds<E>(items: usize, work: impl FnOnce() -> Result<(), E>) -> Result<f64, E> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed().as_secs_f64() * 1e9 / items as f64)
}
