//! A height that is steered by its acceleration, and so never jumps.

use anim_math::lanes::{self, V3};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Glide {
    pub height_m: f32,
    pub rise_m_s: f32,
}

impl Glide {
    pub(super) fn at(height_m: f32) -> Self {
        Self { height_m, rise_m_s: 0.0 }
    }

    /// The steady acceleration that takes it through `height_m` in `time_s`.
    #[inline]
    pub(super) fn acceleration_through(&self, height_m: f32, time_s: f32) -> f32 {
        2.0 * (height_m - self.height_m - self.rise_m_s * time_s) / (time_s * time_s)
    }

    #[must_use]
    pub(super) fn accelerated(self, acceleration: f32, dt_s: f32) -> Self {
        let rise_m_s = self.rise_m_s + acceleration * dt_s;
        Self { height_m: self.height_m + 0.5 * (self.rise_m_s + rise_m_s) * dt_s, rise_m_s }
    }

    /// It is `dt_s` along the cubic that comes to rest at `height_m` in `time_s`.
    #[must_use]
    pub(super) fn settling(self, height_m: f32, time_s: f32, dt_s: f32) -> Self {
        let along_y = |y| V3::new(0.0, y, 0.0);
        let (left, rise) = lanes::decay(along_y(self.height_m - height_m), along_y(self.rise_m_s), dt_s, time_s);
        Self { height_m: height_m + left.y, rise_m_s: rise.y }
    }
}
