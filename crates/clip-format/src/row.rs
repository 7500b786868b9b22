//! A frame as bare numbers.
#![allow(missing_docs, missing_debug_implementations)]

use std::ops::Range;

use anim_math::lanes::Q;
use anim_math::{Rigid, Vec3, rotation};
use muscle_space::{Muscle, TRANSLATING_BONES};

use crate::packed::RUN;

/// How the feet stand.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Grounding {
    /// From 0 to 1, for the left toes, right toes, left heel and right heel. Over one half is planted.
    pub contacts: [f32; 4],
    /// How far above the floor each foot's support is, in leg lengths: a stair, a rung or a box.
    pub supports: [f32; 2],
}

impl Grounding {
    /// With left and right exchanged.
    #[must_use]
    pub fn mirrored(self) -> Self {
        Self {
            contacts: [1, 0, 3, 2].map(|point| self.contacts[point]),
            supports: [self.supports[1], self.supports[0]],
        }
    }
}

/// A position and a rotation.
const PLACE: usize = 7;

pub(crate) const PELVIS: Range<usize> = Muscle::COUNT..Muscle::COUNT + PLACE;
pub(crate) const GROUNDING: Range<usize> = PELVIS.end..PELVIS.end + 6;
pub(crate) const BODY: Range<usize> = GROUNDING.end..GROUNDING.end + PLACE;
pub(crate) const GOALS: Range<usize> = BODY.end..BODY.end + 4 * PLACE;
pub(crate) const TRANSLATIONS: Range<usize> = GOALS.end..GOALS.end + 3 * TRANSLATING_BONES.len();

pub(crate) const WHOLE: usize = TRANSLATIONS.end + RUN;

/// Every value has the same slot in every clip, the muscles first. There is a run to spare at the end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row<Slots = [f32; WHOLE]>(pub(crate) Slots);

impl<Slots: AsRef<[f32]>> Row<Slots> {
    #[inline(always)]
    fn at<const N: usize>(&self, slot: usize) -> &[f32; N] {
        self.0.as_ref()[slot..].first_chunk().unwrap_or(&[0.0; N])
    }

    #[inline(always)]
    fn raw_place(&self, slot: usize) -> Rigid {
        Rigid { position: Vec3::from(*self.at::<3>(slot)), rotation: rotation::from_xyzw_unchecked(*self.at(slot + 3)) }
    }

    #[inline(always)]
    fn place(&self, slot: usize) -> Rigid {
        let Rigid { position, rotation } = self.raw_place(slot);
        let stored = Q::from(rotation);
        // Normalising what is already of unit length would change its last bits.
        let rotation = if (stored.dot(stored) - 1.0).abs() < 4e-6 { stored } else { stored.normalize() };
        Rigid { position, rotation: rotation.into() }
    }

    #[inline(always)]
    pub fn muscles(&self) -> &[f32; Muscle::COUNT] {
        self.at(0)
    }

    #[inline(always)]
    pub fn pelvis(&self) -> Rigid {
        self.place(PELVIS.start)
    }

    /// With a rotation that is yet to be brought to unit length.
    #[inline(always)]
    pub fn raw_pelvis(&self) -> Rigid {
        self.raw_place(PELVIS.start)
    }

    #[inline(always)]
    pub fn grounding(&self) -> Grounding {
        Grounding {
            contacts: self.at(GROUNDING.start).map(|weight| weight.clamp(0.0, 1.0)),
            supports: *self.at(GROUNDING.start + 4),
        }
    }
}

impl Row {
    /// The size of a row that stops after the grounding.
    pub const SHORT: usize = GROUNDING.end + RUN - 1;
    pub(crate) const ZERO: Self = Self([0.0; _]);

    #[inline]
    pub fn body(&self) -> Rigid {
        self.place(BODY.start)
    }

    #[inline]
    pub fn goals(&self) -> [Rigid; 4] {
        std::array::from_fn(|limb| self.place(GOALS.start + PLACE * limb))
    }

    #[inline]
    pub fn translations(&self) -> [Vec3; TRANSLATING_BONES.len()] {
        std::array::from_fn(|bone| Vec3::from(*self.at::<3>(TRANSLATIONS.start + 3 * bone)))
    }
}
