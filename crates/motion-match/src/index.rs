//! Features, brought to one scale.

use std::ops::Range;

use crate::tree::Tree;
use crate::{Match, MatchError};

/// Features that belong together and share a scale, such as both feet's positions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Group {
    len: usize,
    weight: f32,
    by_spread: bool,
}

impl Group {
    /// `len` features, which are divided by their spread over all frames and multiplied by `weight`.
    pub fn new(len: usize, weight: f32) -> Self {
        Self { len, weight, by_spread: true }
    }

    /// `len` features that are only multiplied by `weight`, such as a penalty that some frames have.
    pub fn as_given(len: usize, weight: f32) -> Self {
        Self { len, weight, by_spread: false }
    }
}

/// Frames that are ready to be searched, from any number of threads.
#[derive(Clone)]
pub struct Index {
    factors: Vec<f32>,
    tree: Tree,
}

impl Index {
    /// `frames` holds each frame's features in turn, in the order of `groups`.
    pub fn new(frames: &[f32], groups: &[Group]) -> Result<Self, MatchError> {
        let width: usize = groups.iter().map(|group| group.len).sum();
        if frames.is_empty() || !frames.len().is_multiple_of(width) {
            return Err(MatchError::Shape { values: frames.len(), width });
        }
        if let Some(group) = groups.iter().position(|group| !(0.0..f32::INFINITY).contains(&group.weight)) {
            return Err(MatchError::Weight { group });
        }
        let mut factors = Vec::with_capacity(width);
        for &Group { len, weight, by_spread } in groups {
            let columns = factors.len()..factors.len() + len;
            let spread = columns.map(|column| deviation(&frames[column..], width)).sum::<f64>() / len as f64;
            // What never changes tells no frame from another, whatever its scale.
            let unit = if by_spread && spread > 1e-6 { spread as f32 } else { 1.0 };
            factors.extend(std::iter::repeat_n(weight / unit, len));
        }
        let scaled: Vec<f32> =
            frames.iter().zip(factors.iter().cycle()).map(|(value, factor)| value * factor).collect();
        if let Some(place) = scaled.iter().position(|value| !value.is_finite()) {
            return Err(MatchError::Value { frame: place / width });
        }
        Ok(Self { tree: Tree::new(&scaled, width), factors })
    }

    /// How many frames it has.
    pub fn frame_count(&self) -> usize {
        self.tree.frame_count()
    }

    /// How many features each has.
    pub fn width(&self) -> usize {
        self.factors.len()
    }

    /// Turns plain features into the scaled ones that the calls below take.
    pub fn scale(&self, features: &mut [f32]) {
        features.iter_mut().zip(&self.factors).for_each(|(value, factor)| *value *= factor);
    }

    /// A frame's scaled features. There are none past the last frame.
    pub fn features(&self, frame: usize) -> impl Iterator<Item = f32> + '_ {
        self.tree.features(frame)
    }

    /// The squared distance from `query` to one frame.
    pub fn cost(&self, query: &[f32], frame: usize) -> f32 {
        self.features(frame).zip(query).map(|(own, wanted)| (own - wanted) * (own - wanted)).sum()
    }

    /// The frame that costs least, if it costs less than `to_beat` and is not among those `skipped`. Of equals, it is
    /// the first. A query that is not finite, or not as wide as a frame, finds nothing.
    pub fn search(&self, query: &[f32], to_beat: f32, skipped: Range<usize>) -> Option<Match> {
        let is_sound = query.len() == self.width() && query.iter().all(|value| value.is_finite());
        is_sound.then(|| self.tree.search(query, to_beat, skipped)).flatten()
    }

    /// The memory that it takes.
    pub fn size_in_memory(&self) -> usize {
        size_of_val(&self.factors[..]) + self.tree.size_in_memory()
    }
}

/// The standard deviation of every `stride`th value.
fn deviation(values: &[f32], stride: usize) -> f64 {
    let column = || values.iter().step_by(stride).map(|&value| f64::from(value));
    let mean = column().sum::<f64>() / column().len() as f64;
    (column().map(|value| (value - mean).powi(2)).sum::<f64>() / column().len() as f64).sqrt()
}

impl std::fmt::Debug for Index {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Index").field("frames", &self.frame_count()).field("width", &self.width()).finish()
    }
}
