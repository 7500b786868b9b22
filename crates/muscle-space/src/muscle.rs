//! The 95 muscles, in Unity's order.

use std::fmt;
use std::sync::LazyLock;

use anim_math::Side;

use anim_math::lanes::Lane;

use crate::{Bone, PerBone};

/// An axis of a bone's muscle frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    /// Twist about the bone's length.
    X,
    /// The lesser swing.
    Y,
    /// The main swing.
    Z,
}

/// The angles that the muscle values −1 and 1 stand for. It is no limit: values beyond them are kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MuscleRange {
    /// Zero or less.
    pub min_deg: f32,
    /// Zero or more.
    pub max_deg: f32,
}

/// One axis of one bone.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Muscle(u8);

struct Row {
    name: String,
    bone: Bone,
    axis: Axis,
    range: MuscleRange,
    sign: f32,
}

/// Name, bone, axis, least and greatest angle, and sign, for the midline or the left side.
type Entry = (&'static str, Bone, Axis, f32, f32, f32);

#[rustfmt::skip]
const GROUPS: [(&[Entry], [&str; 2]); 6] = {
    use {Axis::*, Bone::*};
    const MIDLINE: [&str; 2] = ["", ""];
    const PAIRED: [&str; 2] = ["Left ", "Right "];
    [
        (&[
            ("Spine Front-Back", Spine, Z, -40.0, 40.0, 1.0),
            ("Spine Left-Right", Spine, Y, -40.0, 40.0, -1.0),
            ("Spine Twist Left-Right", Spine, X, -40.0, 40.0, -1.0),
            ("Chest Front-Back", Chest, Z, -40.0, 40.0, 1.0),
            ("Chest Left-Right", Chest, Y, -40.0, 40.0, -1.0),
            ("Chest Twist Left-Right", Chest, X, -40.0, 40.0, -1.0),
            ("UpperChest Front-Back", UpperChest, Z, -20.0, 20.0, 1.0),
            ("UpperChest Left-Right", UpperChest, Y, -20.0, 20.0, -1.0),
            ("UpperChest Twist Left-Right", UpperChest, X, -20.0, 20.0, -1.0),
            ("Neck Nod Down-Up", Neck, Z, -40.0, 40.0, 1.0),
            ("Neck Tilt Left-Right", Neck, Y, -40.0, 40.0, -1.0),
            ("Neck Turn Left-Right", Neck, X, -40.0, 40.0, -1.0),
            ("Head Nod Down-Up", Head, Z, -40.0, 40.0, 1.0),
            ("Head Tilt Left-Right", Head, Y, -40.0, 40.0, -1.0),
            ("Head Turn Left-Right", Head, X, -40.0, 40.0, -1.0),
        ], MIDLINE),
        (&[
            ("Eye Down-Up", LeftEye, Z, -10.0, 15.0, 1.0),
            ("Eye In-Out", LeftEye, Y, -20.0, 20.0, 1.0),
        ], PAIRED),
        (&[
            ("Jaw Close", Jaw, Z, -10.0, 10.0, 1.0),
            ("Jaw Left-Right", Jaw, Y, -10.0, 10.0, -1.0),
        ], MIDLINE),
        (&[
            ("Upper Leg Front-Back", LeftUpperLeg, Z, -90.0, 50.0, 1.0),
            ("Upper Leg In-Out", LeftUpperLeg, Y, -60.0, 60.0, -1.0),
            ("Upper Leg Twist In-Out", LeftUpperLeg, X, -60.0, 60.0, -1.0),
            ("Lower Leg Stretch", LeftLowerLeg, Z, -80.0, 80.0, 1.0),
            ("Lower Leg Twist In-Out", LeftLowerLeg, X, -90.0, 90.0, -1.0),
            ("Foot Up-Down", LeftFoot, Z, -50.0, 50.0, 1.0),
            ("Foot Twist In-Out", LeftFoot, Y, -30.0, 30.0, -1.0),
            ("Toes Up-Down", LeftToes, Z, -50.0, 50.0, 1.0),
        ], PAIRED),
        (&[
            ("Shoulder Down-Up", LeftShoulder, Z, -15.0, 30.0, 1.0),
            ("Shoulder Front-Back", LeftShoulder, Y, -15.0, 15.0, 1.0),
            ("Arm Down-Up", LeftUpperArm, Z, -60.0, 100.0, 1.0),
            ("Arm Front-Back", LeftUpperArm, Y, -100.0, 100.0, 1.0),
            ("Arm Twist In-Out", LeftUpperArm, X, -90.0, 90.0, -1.0),
            ("Forearm Stretch", LeftLowerArm, Z, -80.0, 80.0, 1.0),
            ("Forearm Twist In-Out", LeftLowerArm, X, -90.0, 90.0, -1.0),
            ("Hand Down-Up", LeftHand, Z, -80.0, 80.0, 1.0),
            ("Hand In-Out", LeftHand, Y, -40.0, 40.0, 1.0),
        ], PAIRED),
        (&[
            ("Thumb.1 Stretched", LeftThumbProximal, Z, -20.0, 20.0, 1.0),
            ("Thumb.Spread", LeftThumbProximal, Y, -25.0, 25.0, 1.0),
            ("Thumb.2 Stretched", LeftThumbIntermediate, Z, -40.0, 35.0, 1.0),
            ("Thumb.3 Stretched", LeftThumbDistal, Z, -40.0, 35.0, 1.0),
            ("Index.1 Stretched", LeftIndexProximal, Z, -50.0, 50.0, 1.0),
            ("Index.Spread", LeftIndexProximal, Y, -20.0, 20.0, -1.0),
            ("Index.2 Stretched", LeftIndexIntermediate, Z, -45.0, 45.0, 1.0),
            ("Index.3 Stretched", LeftIndexDistal, Z, -45.0, 45.0, 1.0),
            ("Middle.1 Stretched", LeftMiddleProximal, Z, -50.0, 50.0, 1.0),
            ("Middle.Spread", LeftMiddleProximal, Y, -7.5, 7.5, -1.0),
            ("Middle.2 Stretched", LeftMiddleIntermediate, Z, -45.0, 45.0, 1.0),
            ("Middle.3 Stretched", LeftMiddleDistal, Z, -45.0, 45.0, 1.0),
            ("Ring.1 Stretched", LeftRingProximal, Z, -50.0, 50.0, 1.0),
            ("Ring.Spread", LeftRingProximal, Y, -7.5, 7.5, 1.0),
            ("Ring.2 Stretched", LeftRingIntermediate, Z, -45.0, 45.0, 1.0),
            ("Ring.3 Stretched", LeftRingDistal, Z, -45.0, 45.0, 1.0),
            ("Little.1 Stretched", LeftLittleProximal, Z, -50.0, 50.0, 1.0),
            ("Little.Spread", LeftLittleProximal, Y, -20.0, 20.0, 1.0),
            ("Little.2 Stretched", LeftLittleIntermediate, Z, -45.0, 45.0, 1.0),
            ("Little.3 Stretched", LeftLittleDistal, Z, -45.0, 45.0, 1.0),
        ], ["LeftHand.", "RightHand."]),
    ]
};

static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| {
    let mut rows = Vec::new();
    for (entries, prefixes) in GROUPS {
        let sides = if prefixes[0].is_empty() { &Side::BOTH[..1] } else { &Side::BOTH };
        for &side in sides {
            rows.extend(entries.iter().map(|&(name, bone, axis, min_deg, max_deg, sign)| Row {
                name: format!("{}{name}", prefixes[side.index()]),
                bone: bone.on(side),
                axis,
                range: MuscleRange { min_deg, max_deg },
                sign: if axis == Axis::Z { sign } else { sign * side.sign() },
            }));
        }
    }
    rows
});

static OF_BONE: LazyLock<PerBone<[Option<Muscle>; 3]>> = LazyLock::new(|| {
    let mut table = PerBone::<[Option<Muscle>; 3]>::default();
    Muscle::all().for_each(|muscle| table[muscle.bone()][muscle.axis() as usize] = Some(muscle));
    table
});

impl Muscle {
    /// How many there are: 55 for the body and 40 for the fingers.
    pub const COUNT: usize = 95;

    /// Every muscle, in order.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..Self::COUNT as u8).map(Self)
    }

    /// The muscle with this index.
    pub fn from_index(index: usize) -> Option<Self> {
        (index < Self::COUNT).then_some(Self(index as u8))
    }

    /// The muscle with this name, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::all().find(|muscle| muscle.name().eq_ignore_ascii_case(name))
    }

    /// The muscles of a bone's X, Y and Z axes.
    pub fn of(bone: Bone) -> [Option<Self>; 3] {
        OF_BONE[bone]
    }

    /// Its place in Unity's order.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Its name in a Unity clip, as in "Left Arm Down-Up".
    pub fn name(self) -> &'static str {
        &ROWS[self.index()].name
    }

    /// The bone that it turns.
    pub fn bone(self) -> Bone {
        ROWS[self.index()].bone
    }

    /// The axis that it turns about.
    pub fn axis(self) -> Axis {
        ROWS[self.index()].axis
    }

    /// The range with which every clip is baked.
    pub fn default_range(self) -> MuscleRange {
        ROWS[self.index()].range
    }

    /// The change of value that is one whole turn, for a twist muscle.
    pub fn whole_turn(self) -> Option<f32> {
        (self.axis() == Axis::X).then(|| 360.0 / self.default_range().max_deg)
    }

    /// The muscle that does its work in a mirror, and the factor on its value there.
    pub fn mirrored(self) -> (Self, f32) {
        let twin = Self::of(self.bone().mirrored())[self.axis() as usize].unwrap_or(self);
        (twin, if twin == self && self.axis() != Axis::Z { -1.0 } else { 1.0 })
    }

    /// Radians for each unit of value below zero, and above it.
    pub(crate) fn gains(self, range: MuscleRange) -> [f32; 2] {
        [-range.min_deg, range.max_deg].map(|degrees| degrees.to_radians() * ROWS[self.index()].sign)
    }

    /// The value that gives `angle`, with the default range.
    pub(crate) fn value_for<L: Lane>(self, angle: L) -> L {
        let [below, above] = self.gains(self.default_range());
        angle / L::select((angle * above).under(0.0), angle.constant(below), angle.constant(above))
    }
}

impl fmt::Debug for Muscle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

/// Some of the muscles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MuscleSet(u128);

impl MuscleSet {
    /// Every muscle.
    pub const ALL: Self = Self((1 << Muscle::COUNT) - 1);

    /// The set whose bit *n* is muscle *n*. `None` if a higher bit is set.
    pub fn from_bits(bits: u128) -> Option<Self> {
        (bits <= Self::ALL.0).then_some(Self(bits))
    }

    /// Bit *n* is muscle *n*.
    pub fn bits(self) -> u128 {
        self.0
    }

    /// Whether it has `muscle`.
    #[inline]
    pub fn contains(self, muscle: Muscle) -> bool {
        self.0 >> muscle.0 & 1 == 1
    }

    /// Adds `muscle`.
    #[inline]
    pub fn insert(&mut self, muscle: Muscle) {
        self.0 |= 1 << muscle.0;
    }

    /// How many it has.
    pub fn count(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Its muscles, in order.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Muscle> + Clone {
        let some = |bits: u128| (bits != 0).then_some(bits);
        std::iter::successors(some(self.0), move |bits| some(bits & (bits - 1)))
            .map(|bits| Muscle(bits.trailing_zeros() as u8))
    }
}

impl FromIterator<Muscle> for MuscleSet {
    fn from_iter<I: IntoIterator<Item = Muscle>>(muscles: I) -> Self {
        Self(muscles.into_iter().fold(0, |bits, muscle| bits | 1 << muscle.0))
    }
}
