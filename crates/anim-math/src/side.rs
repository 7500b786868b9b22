/// A side of the body. A character's left is +X.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Side {
    /// Index 0 in every pair.
    Left,
    /// Index 1 in every pair.
    Right,
}

impl Side {
    /// Left, then right.
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// Its place in a pair.
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The other side.
    #[must_use]
    pub const fn opposite(self) -> Self {
        Self::BOTH[1 - self.index()]
    }

    /// The sign of X on this side.
    pub const fn sign(self) -> f32 {
        [1.0, -1.0][self.index()]
    }

    /// "Left" or "Right".
    pub const fn name(self) -> &'static str {
        ["Left", "Right"][self.index()]
    }
}
