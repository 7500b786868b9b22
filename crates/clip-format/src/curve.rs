//! One curve, as it is built and saved.

/// The most that any value may be. It keeps every product in playback finite.
pub(crate) const LARGEST_VALUE: f32 = 1e7;

/// Whole numbers up to this survive being multiplied by a step and divided again.
pub(crate) const LARGEST_LEVEL: i32 = 1 << 20;

/// The distance between a quantised curve's levels: one of eight sizes in each octave, from 15/8 down to 2⁻³¹.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Step(pub u8);

impl Step {
    /// The largest step that is no larger than `size`, if there is one.
    pub(crate) fn at_most(size: f32) -> Option<Self> {
        (0..=u8::MAX).map(Self).find(|step| step.size() <= size)
    }

    pub(crate) fn size(self) -> f32 {
        f32::from(15 - self.0 % 8) / (8u64 << (self.0 / 8)) as f32
    }

    pub(crate) fn level(self, value: f32) -> i32 {
        (value / self.size()).round() as i32
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Curve {
    Constant(f32),
    Exact(Vec<f32>),
    Quantised(Step, Vec<i32>),
}

impl Curve {
    /// The curve of these values, of which there is at least one.
    pub(crate) fn exact(values: Vec<f32>) -> Self {
        if values.iter().all(|value| value.to_bits() == values[0].to_bits()) {
            Self::Constant(values[0])
        } else {
            Self::Exact(values)
        }
    }

    pub(crate) fn step(&self) -> Option<Step> {
        if let Self::Quantised(step, _) = self { Some(*step) } else { None }
    }

    #[inline]
    pub(crate) fn value(&self, frame: usize) -> f32 {
        match self {
            Self::Constant(value) => *value,
            Self::Exact(values) => values[frame],
            Self::Quantised(step, levels) => levels[frame] as f32 * step.size(),
        }
    }
}
