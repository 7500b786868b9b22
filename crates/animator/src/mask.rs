//! The parts of the body that a skill may be held to.

use std::ops::BitOr;

use muscle_space::Limb;

/// The smallest piece of a mask.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    Spine,
    Head,
    LeftLeg,
    RightLeg,
    LeftArm,
    RightArm,
    LeftFingers,
    RightFingers,
    Root,
}

impl Part {
    /// In the order of their muscles.
    pub(crate) const WITH_MUSCLES: [Self; 8] = {
        use Part::*;
        [Spine, Head, LeftLeg, RightLeg, LeftArm, RightArm, LeftFingers, RightFingers]
    };

    pub(crate) fn of_limb(limb: Limb) -> Self {
        match limb {
            Limb::LeftLeg => Self::LeftLeg,
            Limb::RightLeg => Self::RightLeg,
            Limb::LeftArm => Self::LeftArm,
            Limb::RightArm => Self::RightArm,
        }
    }
}

/// Some parts of the body. Join masks with `|`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mask(u16);

impl Mask {
    /// From the hips up to the chest.
    pub const SPINE: Self = Self::of(Part::Spine);
    /// With the neck, eyes and jaw.
    pub const HEAD: Self = Self::of(Part::Head);
    /// With its foot's contacts.
    pub const LEFT_LEG: Self = Self::of(Part::LeftLeg);
    /// With its foot's contacts.
    pub const RIGHT_LEG: Self = Self::of(Part::RightLeg);
    /// With its shoulder and its fingers.
    pub const LEFT_ARM: Self = Self::of(Part::LeftArm).and(Self::LEFT_FINGERS);
    /// With its shoulder and its fingers.
    pub const RIGHT_ARM: Self = Self::of(Part::RightArm).and(Self::RIGHT_FINGERS);
    /// Without the wrist.
    pub const LEFT_FINGERS: Self = Self::of(Part::LeftFingers);
    /// Without the wrist.
    pub const RIGHT_FINGERS: Self = Self::of(Part::RightFingers);
    /// The pelvis and the root motion.
    pub const ROOT: Self = Self::of(Part::Root);
    /// Both arms.
    pub const ARMS: Self = Self::LEFT_ARM.and(Self::RIGHT_ARM);
    /// The spine, the head and the arms.
    pub const UPPER_BODY: Self = Self::SPINE.and(Self::HEAD).and(Self::ARMS);
    /// The root and the legs.
    pub const LOWER_BODY: Self = Self::ROOT.and(Self::LEFT_LEG).and(Self::RIGHT_LEG);
    /// Every part.
    pub const WHOLE_BODY: Self = Self::UPPER_BODY.and(Self::LOWER_BODY);

    /// Each ready-made mask, under the name that a take gives it.
    pub const NAMED: &[(&str, Self)] = &[
        ("whole-body", Self::WHOLE_BODY),
        ("upper-body", Self::UPPER_BODY),
        ("lower-body", Self::LOWER_BODY),
        ("root", Self::ROOT),
        ("spine", Self::SPINE),
        ("head", Self::HEAD),
        ("arms", Self::ARMS),
        ("left-arm", Self::LEFT_ARM),
        ("right-arm", Self::RIGHT_ARM),
        ("left-fingers", Self::LEFT_FINGERS),
        ("right-fingers", Self::RIGHT_FINGERS),
        ("left-leg", Self::LEFT_LEG),
        ("right-leg", Self::RIGHT_LEG),
    ];

    /// One of [`NAMED`](Self::NAMED), in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        let name = name.trim().replace(['_', ' '], "-");
        Self::NAMED.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name)).map(|&(_, mask)| mask)
    }

    const fn of(part: Part) -> Self {
        Self(1 << part as u16)
    }

    const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn has(self, part: Part) -> bool {
        self.and(Self::of(part)) == self
    }
}

impl BitOr for Mask {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.and(other)
    }
}

/// Their union. A list of none leaves nothing out, and is the whole body.
impl FromIterator<Self> for Mask {
    fn from_iter<I: IntoIterator<Item = Self>>(masks: I) -> Self {
        masks.into_iter().reduce(BitOr::bitor).unwrap_or(Self::WHOLE_BODY)
    }
}
