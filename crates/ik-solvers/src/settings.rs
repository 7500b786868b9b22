//! How far a limb may reach.

/// How far a limb may straighten beyond the pose that it came in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Extension {
    /// All the way, softly over the last stretch.
    #[default]
    Full,
    /// Part of the way to straight, and ever more reluctantly. The reach follows the input's own bend, so a knee
    /// doesn't snap.
    Gradual,
    /// The published rule: not at all. Its soft zone lies inside the input's length, so it shortens even a limb whose
    /// target has not moved, by 37% of the softening.
    Published,
}

/// How a limb meets a far target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ReachSettings {
    /// How far it may straighten.
    pub extension: Extension,
    /// The length of the zone in which it slows to a stop. Zero is a hard limit.
    pub softening_m: f32,
    /// The share by which its bones may then lengthen, such as 0.05. It is zero by default.
    pub stretch: f32,
}

impl Default for ReachSettings {
    fn default() -> Self {
        Self { extension: Extension::Full, softening_m: 0.005, stretch: 0.0 }
    }
}

/// The leg solver's switches.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LegSettings {
    /// How the leg meets a far target.
    pub reach: ReachSettings,
    /// The joints' least heights above the ground. `None` turns the height clamp off.
    pub clearance: Option<Clearance>,
    /// Turn the foot so that the toe points at its target. Otherwise the foot follows the shin.
    pub aim_foot: bool,
    /// Turn the toes so that their end stays above the ground.
    pub aim_toes: bool,
    /// Tilt the foot to the ground's normal.
    pub tilt_foot: bool,
    /// How far the foot may pivot about its toe, in radians, to make up for a leg that falls short.
    pub heel_rise: f32,
}

impl Default for LegSettings {
    /// For a person with 0.85 m legs.
    fn default() -> Self {
        Self {
            reach: ReachSettings { extension: Extension::Gradual, ..ReachSettings::default() },
            clearance: Some(Clearance { ankle_m: 0.08, toe_m: 0.02, toe_end_m: 0.02 }),
            aim_foot: true,
            aim_toes: true,
            tilt_foot: true,
            heel_rise: 0.2,
        }
    }
}

impl LegSettings {
    /// The method as published: the leg never lengthens, and the foot neither tilts nor rises.
    pub fn published() -> Self {
        let reach = ReachSettings { extension: Extension::Published, ..ReachSettings::default() };
        Self { reach, tilt_foot: false, heel_rise: 0.0, ..Self::default() }
    }
}

/// How high each joint is when the foot stands flat. None goes lower.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clearance {
    /// Above the ground, straight up.
    pub ankle_m: f32,
    /// The same for the toe joint.
    pub toe_m: f32,
    /// The same for the tip of the toes.
    pub toe_end_m: f32,
}
