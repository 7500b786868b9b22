//! One of the six directions along the axes.

use anim_math::Vec3;
use std::fmt;

/// One of the six directions along a file's axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Direction {
    PlusX,
    PlusY,
    PlusZ,
    MinusX,
    MinusY,
    MinusZ,
}

impl Direction {
    const ALL: [Self; 6] = [Self::PlusX, Self::PlusY, Self::PlusZ, Self::MinusX, Self::MinusY, Self::MinusZ];

    /// From "+Y", "y" or "-Z".
    pub fn from_name(name: &str) -> Option<Self> {
        let name = name.trim().replace('−', "-").to_uppercase();
        Self::ALL
            .into_iter()
            .find(|direction| direction.to_string().trim_start_matches('+') == name.trim_start_matches('+'))
    }

    /// As a unit vector.
    pub fn vector(self) -> Vec3 {
        Vec3::ith(self as usize % 3, if (self as usize) < 3 { 1.0 } else { -1.0 })
    }

    pub(crate) fn nearest(vector: Vec3) -> Self {
        let axis = vector.iamax();
        Self::ALL[if vector[axis] < 0.0 { axis + 3 } else { axis }]
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(["+X", "+Y", "+Z", "-X", "-Y", "-Z"][*self as usize])
    }
}
