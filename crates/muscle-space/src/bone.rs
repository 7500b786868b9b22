//! The 55 human bones and how they hang together.

use std::fmt;
use std::ops::{Index, IndexMut};

use anim_math::Side;

macro_rules! bones {
    ($($bone:ident,)*) => {
        /// A bone of the humanoid. Parents come before their children.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[allow(missing_docs, reason = "the names say it all")]
        pub enum Bone { $($bone,)* }

        impl Bone {
            /// Every bone, in order.
            pub const ALL: [Self; Self::COUNT] = [$(Self::$bone,)*];

            /// Its name, as in "LeftUpperLeg".
            pub const fn name(self) -> &'static str {
                [$(stringify!($bone),)*][self as usize]
            }
        }
    };
}

bones! {
    Hips, Spine, Chest, UpperChest, Neck, Head,
    LeftUpperLeg, LeftLowerLeg, LeftFoot, LeftToes,
    RightUpperLeg, RightLowerLeg, RightFoot, RightToes,
    LeftShoulder, LeftUpperArm, LeftLowerArm, LeftHand,
    RightShoulder, RightUpperArm, RightLowerArm, RightHand,
    LeftEye, RightEye, Jaw,
    LeftThumbProximal, LeftThumbIntermediate, LeftThumbDistal,
    LeftIndexProximal, LeftIndexIntermediate, LeftIndexDistal,
    LeftMiddleProximal, LeftMiddleIntermediate, LeftMiddleDistal,
    LeftRingProximal, LeftRingIntermediate, LeftRingDistal,
    LeftLittleProximal, LeftLittleIntermediate, LeftLittleDistal,
    RightThumbProximal, RightThumbIntermediate, RightThumbDistal,
    RightIndexProximal, RightIndexIntermediate, RightIndexDistal,
    RightMiddleProximal, RightMiddleIntermediate, RightMiddleDistal,
    RightRingProximal, RightRingIntermediate, RightRingDistal,
    RightLittleProximal, RightLittleIntermediate, RightLittleDistal,
}

impl Bone {
    /// How many there are.
    pub const COUNT: usize = 55;
    /// The bones before this index are the body. The rest are eyes, jaw and fingers.
    pub(crate) const BODY_COUNT: usize = 22;
    /// From the hips up to the head.
    pub const SPINE: [Self; 6] = [Self::Hips, Self::Spine, Self::Chest, Self::UpperChest, Self::Neck, Self::Head];

    /// The bone with this name, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|bone| bone.name().eq_ignore_ascii_case(name))
    }

    /// Upper leg, lower leg, foot and toes.
    #[inline]
    pub const fn leg(side: Side) -> [Self; 4] {
        let upper = Self::LeftUpperLeg.on(side);
        [upper, upper.step(1), upper.step(2), upper.step(3)]
    }

    /// Shoulder, upper arm, lower arm and hand.
    pub const fn arm(side: Side) -> [Self; 4] {
        let shoulder = Self::LeftShoulder.on(side);
        [shoulder, shoulder.step(1), shoulder.step(2), shoulder.step(3)]
    }

    /// The three segments of each finger, from the thumb to the little finger.
    pub fn fingers(side: Side) -> [[Self; 3]; 5] {
        let thumb = Self::LeftThumbProximal.on(side);
        [0, 3, 6, 9, 12].map(|finger| [0, 1, 2].map(|segment| thumb.step(finger + segment)))
    }

    /// The side that it is on, or `None` on the midline.
    #[inline]
    pub const fn side(self) -> Option<Side> {
        match self.steps_to_mirror() {
            0 => None,
            1.. => Some(Side::Left),
            _ => Some(Side::Right),
        }
    }

    /// The same bone on the other side.
    #[must_use]
    pub const fn mirrored(self) -> Self {
        self.step(self.steps_to_mirror())
    }

    /// The same bone on `side`.
    #[must_use]
    #[inline]
    pub const fn on(self, side: Side) -> Self {
        match self.side() {
            Some(own) if own.index() != side.index() => self.mirrored(),
            _ => self,
        }
    }

    /// Its parent in a rig that has every bone.
    #[inline]
    pub const fn parent(self) -> Option<Self> {
        use Bone::*;
        Some(match self {
            Hips => return None,
            LeftUpperLeg | RightUpperLeg => Hips,
            LeftShoulder | RightShoulder => UpperChest,
            LeftEye | RightEye | Jaw => Head,
            LeftThumbProximal | LeftIndexProximal | LeftMiddleProximal | LeftRingProximal | LeftLittleProximal => {
                LeftHand
            }
            RightThumbProximal | RightIndexProximal | RightMiddleProximal | RightRingProximal | RightLittleProximal => {
                RightHand
            }
            _ => self.step(-1),
        })
    }

    /// Whether every rig must have it. Fifteen are.
    pub const fn is_required(self) -> bool {
        use Bone::*;
        matches!(
            self.on(Side::Left),
            Hips | Spine | Head | LeftUpperLeg | LeftLowerLeg | LeftFoot | LeftUpperArm | LeftLowerArm | LeftHand
        )
    }

    /// Whether it is a segment of a finger or a thumb.
    pub const fn is_finger(self) -> bool {
        self as usize >= Self::LeftThumbProximal as usize
    }

    /// The bone that continues its chain.
    pub fn next(self) -> Option<Self> {
        Self::ALL.get(self as usize + 1).copied().filter(|next| next.parent() == Some(self))
    }

    const fn step(self, steps: isize) -> Self {
        Self::ALL[(self as isize + steps) as usize]
    }

    #[inline]
    const fn steps_to_mirror(self) -> isize {
        match self as usize {
            6..10 | 14..18 => 4,
            10..14 | 18..22 => -4,
            22 => 1,
            23 => -1,
            25..40 => 15,
            40.. => -15,
            _ => 0,
        }
    }
}

impl fmt::Display for Bone {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

/// One value for each bone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PerBone<T>([T; Bone::COUNT]);

/// The joint of a skeleton that each bone is, if it has one.
pub type BoneMap = PerBone<Option<usize>>;

impl<T> PerBone<T> {
    /// The values that `value` gives, called in the bones' order.
    #[inline(always)]
    pub fn from_fn(value: impl FnMut(Bone) -> T) -> Self {
        Self(Bone::ALL.map(value))
    }
}

impl<T: Copy> PerBone<T> {
    /// The same value for every bone.
    #[inline(always)]
    pub fn repeat(value: T) -> Self {
        Self([value; Bone::COUNT])
    }
}

impl BoneMap {
    /// Each bone that has a joint.
    pub fn mapped(&self) -> impl Iterator<Item = (Bone, usize)> + '_ {
        Bone::ALL.into_iter().filter_map(|bone| Some((bone, self[bone]?)))
    }

    /// The bone that `joint` is.
    pub fn bone_of(&self, joint: usize) -> Option<Bone> {
        Bone::ALL.into_iter().find(|&bone| self[bone] == Some(joint))
    }

    /// The nearest bone above `bone` that has a joint.
    pub fn parent_of(&self, bone: Bone) -> Option<Bone> {
        std::iter::successors(bone.parent(), |bone| bone.parent()).find(|&bone| self[bone].is_some())
    }

    /// The nearest bone along the chain after `bone` that has a joint.
    pub fn next_after(&self, bone: Bone) -> Option<Bone> {
        std::iter::successors(bone.next(), |bone| bone.next()).find(|&bone| self[bone].is_some())
    }
}

impl<T: Default> Default for PerBone<T> {
    fn default() -> Self {
        Self::from_fn(|_| T::default())
    }
}

impl<T> Index<Bone> for PerBone<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, bone: Bone) -> &T {
        &self.0[bone as usize]
    }
}

impl<T> IndexMut<Bone> for PerBone<T> {
    #[inline(always)]
    fn index_mut(&mut self, bone: Bone) -> &mut T {
        &mut self.0[bone as usize]
    }
}

/// An arm or a leg. The order is that of a pose's goals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Limb {
    LeftLeg,
    RightLeg,
    LeftArm,
    RightArm,
}

impl Limb {
    /// Every limb, in order.
    pub const ALL: [Self; 4] = [Self::LeftLeg, Self::RightLeg, Self::LeftArm, Self::RightArm];

    /// Its upper bone, its lower bone, and its foot or hand.
    pub const fn bones(self) -> [Bone; 3] {
        let upper = if self.is_leg() { Bone::LeftUpperLeg } else { Bone::LeftUpperArm }.on(self.side());
        [upper, upper.step(1), upper.step(2)]
    }

    /// The side that it is on.
    pub const fn side(self) -> Side {
        Side::BOTH[self as usize % 2]
    }

    /// Whether it is a leg.
    pub const fn is_leg(self) -> bool {
        matches!(self, Self::LeftLeg | Self::RightLeg)
    }

    /// The axis, in the T-pose, about which a positive turn bends its knee or elbow.
    pub fn hinge(self) -> anim_math::Vec3 {
        if self.is_leg() { anim_math::Vec3::x() } else { anim_math::Vec3::y() * -self.side().sign() }
    }
}

/// The bones that may carry a translation, in the order of `MusclePose::translations`.
pub const TRANSLATING_BONES: [Bone; 9] = {
    use Bone::*;
    [Spine, Chest, UpperChest, Neck, Head, LeftUpperLeg, RightUpperLeg, LeftShoulder, RightShoulder]
};
