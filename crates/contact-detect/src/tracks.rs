use anim_math::{FrameRate, HUMAN_LEG_M, Side, Vec3};

use crate::{ContactError, Part};

/// Where one foot is in each frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Foot {
    /// The toe joint.
    pub toe: Vec<Vec3>,
    /// The heel or the ankle.
    pub heel: Vec<Vec3>,
}

impl Foot {
    /// A foot that is known by one point, which stands for both.
    pub fn toe_only(toe: Vec<Vec3>) -> Self {
        Self { heel: toe.clone(), toe }
    }

    /// Adds a frame.
    pub fn push(&mut self, [toe, heel]: [Vec3; 2]) {
        self.toe.push(toe);
        self.heel.push(heel);
    }
}

/// How far the heights of contacts are believed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Heights {
    /// As a capture's: the floor may slope a little, and stances within 7 cm of it are on it.
    #[default]
    Rough,
    /// As an animator's: the floor is level, and only stances within 2.5 cm of it are on it.
    Meant,
    /// Every contact stays at its own height.
    Exact,
}

/// Both feet of a clip: finite, and of one length.
#[derive(Clone, Debug, PartialEq)]
pub struct Feet {
    feet: [Foot; 2],
    rate: FrameRate,
    size: f32,
    pub(crate) known_floor_m: Option<f32>,
    pub(crate) heights: Heights,
}

impl Feet {
    /// The left and right foot. Every threshold scales with `leg_length_m`, from hip to ankle.
    pub fn new(feet: [Foot; 2], rate: FrameRate, leg_length_m: f32) -> Result<Self, ContactError> {
        if !(leg_length_m.is_finite() && leg_length_m > 0.0) {
            return Err(ContactError::LegLength(leg_length_m));
        }
        let this = Self { feet, rate, size: leg_length_m / HUMAN_LEG_M, known_floor_m: None, heights: Heights::Rough };
        for (side, part) in crate::contacts::POINTS {
            let (track, expected) = (this.track(side, part), this.frame_count());
            if track.len() != expected {
                return Err(ContactError::UnequalTracks { side, part, found: track.len(), expected });
            }
            if let Some(frame) = track.iter().position(|point| !anim_math::is_finite(point)) {
                return Err(ContactError::NotFinite { side, part, frame });
            }
        }
        Ok(this)
    }

    /// Says where the floor is, for a clip that was made on one. Feet that never come near it, on a chair or in water,
    /// are then not taken to show another.
    #[must_use]
    pub fn on_floor(self, height_m: Option<f32>) -> Self {
        Self { known_floor_m: height_m.filter(|height| height.is_finite()), ..self }
    }

    /// Says how far the heights of the contacts are believed.
    #[must_use]
    pub fn with_heights(self, heights: Heights) -> Self {
        Self { heights, ..self }
    }

    /// How many frames each track has.
    pub fn frame_count(&self) -> usize {
        self.feet[0].toe.len()
    }

    /// The frame rate.
    pub fn rate(&self) -> FrameRate {
        self.rate
    }

    /// One track.
    pub fn track(&self, side: Side, part: Part) -> &[Vec3] {
        let foot = &self.feet[side.index()];
        match part {
            Part::Toes => &foot.toe,
            Part::Heel => &foot.heel,
        }
    }

    /// The factor on lengths that are stated for a person with 0.85 m legs.
    pub fn size(&self) -> f32 {
        self.size
    }
}
