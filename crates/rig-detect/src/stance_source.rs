//! What a T-pose is made from.

/// What a T-stance was made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StanceSource {
    /// The caller's overrides.
    Given,
    /// A T-pose in the motion's first frame.
    CalibrationFrame,
    /// The skeleton's rest pose.
    RestPose,
    /// The frames in which the motion stands most upright.
    Motion,
    /// The motion, though it never stands.
    Guess,
}

impl StanceSource {
    /// What it is, to follow "made from".
    pub fn description(self) -> &'static str {
        ["the rig file", "the calibration frame", "the rest pose", "the most upright frames", "a guess"][self as usize]
    }

    pub(crate) fn is_from_motion(self) -> bool {
        matches!(self, Self::Motion | Self::Guess)
    }
}
