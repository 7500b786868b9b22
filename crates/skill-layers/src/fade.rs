use std::sync::Arc;

/// A map from [0, 1] into [0, 1]. At the end of a fade its value is 1, whatever the curve.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum FadeCurve {
    /// A straight line.
    Linear,
    /// Level at both ends.
    #[default]
    EaseInOut,
    /// A step from 0 to 1, half-way.
    Square,
    /// Straight lines from (0, 0) through these points, which are in order, to (1, 1).
    Piecewise(Arc<[(f32, f32)]>),
    /// The user's own.
    Custom(fn(f32) -> f32),
}

impl FadeCurve {
    fn at(&self, u: f32) -> f32 {
        match self {
            Self::Linear => u,
            Self::EaseInOut => anim_math::curve::smoothstep(0.0, 1.0, u),
            Self::Square => f32::from(u >= 0.5),
            Self::Piecewise(points) => {
                let next = points.partition_point(|point| point.0 <= u);
                let (from, to) =
                    (points[..next].last().unwrap_or(&(0.0, 0.0)), points.get(next).unwrap_or(&(1.0, 1.0)));
                from.1 + (to.1 - from.1) * (u - from.0) / (to.0 - from.0)
            }
            Self::Custom(curve) => curve(u),
        }
    }
}

/// A period and a curve. A fade-out's curve gives the weight of what lies beneath, so it too runs from 0 to 1.
#[derive(Clone, Debug)]
pub struct Fade {
    /// Zero is a cut.
    pub duration_s: f32,
    /// Its shape.
    pub curve: FadeCurve,
}

impl Fade {
    /// A straight fade.
    pub fn linear(duration_s: f32) -> Self {
        Self { duration_s, curve: FadeCurve::Linear }
    }

    /// A fade that is level at both ends.
    pub fn eased(duration_s: f32) -> Self {
        Self { duration_s, curve: FadeCurve::EaseInOut }
    }

    pub(crate) fn is_done(&self, elapsed_s: f64) -> bool {
        self.duration_s.is_nan() || elapsed_s as f32 >= self.duration_s
    }

    pub(crate) fn weight(&self, elapsed_s: f64) -> f32 {
        let weight = if self.is_done(elapsed_s) { 1.0 } else { self.curve.at(elapsed_s as f32 / self.duration_s) };
        if weight > 0.0 { weight.min(1.0) } else { 0.0 }
    }
}
