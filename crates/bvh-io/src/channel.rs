use std::fmt;

/// The channels of each joint, in the order of the file that they were read from. The default suits any skeleton.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    pub(crate) joints: Vec<Vec<Channel>>,
    pub(crate) hips: Option<usize>,
}

impl Layout {
    /// Names the joint that carries the body, which need not be the root.
    #[must_use]
    pub fn with_hips(self, hips: Option<usize>) -> Self {
        Self { hips, ..self }
    }
}

/// One column of the motion. Axes are 0, 1 and 2 for X, Y and Z.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Channel {
    Position(usize),
    Rotation(usize),
    Scale(usize),
}

impl Channel {
    pub(crate) fn parse(word: &str) -> Option<Self> {
        let word = word.to_ascii_lowercase();
        let (axis, kind) = word.split_at_checked(1)?;
        let axis = "xyz".find(axis)?;
        match kind {
            "position" => Some(Self::Position(axis)),
            "rotation" => Some(Self::Rotation(axis)),
            "scale" => Some(Self::Scale(axis)),
            _ => None,
        }
    }
}

impl fmt::Display for Channel {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (axis, kind) = match *self {
            Self::Position(axis) => (axis, "position"),
            Self::Rotation(axis) => (axis, "rotation"),
            Self::Scale(axis) => (axis, "scale"),
        };
        write!(out, "{}{kind}", ["X", "Y", "Z"][axis])
    }
}
