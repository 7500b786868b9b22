use crate::Vec3;

/// A nearly level plane. The floor of a capture is seldom at zero, and often tilts across the room.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Floor {
    /// Its height at the origin.
    pub height: f32,
    /// Its rise for each unit along X.
    pub slope_x: f32,
    /// Its rise for each unit along Z.
    pub slope_z: f32,
}

impl Floor {
    /// A level floor.
    pub fn level(height: f32) -> Self {
        Self { height, ..Self::default() }
    }

    /// The floor's height straight under, or over, `point`.
    pub fn height_under(&self, point: Vec3) -> f32 {
        self.height + self.slope_x * point.x + self.slope_z * point.z
    }

    /// The same floor in a space where lengths are `factor` times as large.
    #[must_use]
    pub fn scaled(self, factor: f32) -> Self {
        Self { height: self.height * factor, ..self }
    }
}
