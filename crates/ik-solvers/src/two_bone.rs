use anim_math::{Quat, Vec3};

use crate::kernels;
use crate::settings::ReachSettings;

/// A limb with one hinge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TwoBone {
    /// The hip or shoulder.
    pub root: Vec3,
    /// The knee or elbow.
    pub middle: Vec3,
    /// The ankle or wrist.
    pub end: Vec3,
    /// The axis about which a positive turn bends the hinge: for a knee, the character's left. It decides which way a
    /// straight limb folds. A limb that is plainly bent keeps its own plane.
    pub hinge: Vec3,
}

/// Whether a limb got to its target. Falling short is an ordinary outcome.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
#[allow(missing_docs, reason = "the fields' names say it all")]
pub enum Reach {
    /// It is within a ten-thousandth of the limb's length.
    Reached,
    /// The target is further than the limb goes.
    TooFar { short_by_m: f32 },
    /// The target is nearer than the limb folds.
    TooClose { over_by_m: f32 },
}

impl Reach {
    pub(crate) fn of(limb: &TwoBone, reached: Vec3, target: Vec3) -> Self {
        let miss = (target - reached).norm();
        let length = (limb.middle - limb.root).norm() + (limb.end - limb.middle).norm();
        if miss <= 1e-4 * length + 4e-7 * target.norm() {
            Self::Reached
        } else if (target - limb.root).norm() > (reached - limb.root).norm() {
            Self::TooFar { short_by_m: miss }
        } else {
            Self::TooClose { over_by_m: miss }
        }
    }
}

/// A solved limb.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TwoBoneSolution {
    /// The turn of the upper bone.
    pub upper_turn: Quat,
    /// The turn of the lower bone, with the upper's included.
    pub lower_turn: Quat,
    /// Where the hinge now is.
    pub middle: Vec3,
    /// Where the end now is.
    pub end: Vec3,
    /// The factor on both bones' lengths.
    pub length_factor: f32,
    /// Whether the end is on the target.
    pub reach: Reach,
}

/// Bends the hinge to the target's distance, then turns the limb onto it by the shortest arc.
///
/// A hinge that is a little past straight is led forward through straight, not further back, and misses a nearer
/// target by up to a few millimetres on the way. That is the price of never flipping.
pub fn solve_two_bone(limb: &TwoBone, target: Vec3, settings: &ReachSettings) -> TwoBoneSolution {
    let (upper, lower) = ((limb.middle - limb.root).into(), (limb.end - limb.middle).into());
    let to_target = target - limb.root;
    let bent = kernels::bend(upper, lower, limb.hinge.into(), to_target.norm(), settings).aimed(to_target.into());
    let end = limb.root + Vec3::from(bent.end);
    TwoBoneSolution {
        upper_turn: bent.upper_turn.into(),
        lower_turn: bent.lower_turn.into(),
        middle: limb.root + Vec3::from(bent.upper_turn.rotate(upper) * bent.stretch),
        end,
        length_factor: bent.stretch,
        reach: Reach::of(limb, end, target),
    }
}
