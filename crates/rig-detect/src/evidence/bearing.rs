//! What directions say: whether a pose is a stance, which way it faces, and how much of it is believed.
//!
//! Values are cosines unless they say otherwise.

use anim_math::Vec3;

// A stance

/// 45°, which allows splayed legs and bent knees, but no sitting.
pub(crate) const LEGS_UNDER_TRUNK: f32 = 0.7;
/// 60° for each segment, in a leg that as a whole is within 20°.
pub(crate) const ZIGZAG_LEGS: f32 = 0.5;
pub(crate) const PLUMB_LEGS: f32 = 0.94;
/// 45°, which allows a hunched monster.
pub(crate) const HEAD_OVER_TRUNK: f32 = 0.7;
/// 37°. A rest pose is not twisted, but one that lays every bone along an axis seems so.
pub(crate) const SHOULDERS_ALONG_HIPS: f32 = 0.8;
/// Arms may hang, and come 17° inwards, but not cross the body.
pub(crate) const ARMS_NOT_CROSSED: f32 = -0.3;
/// 26°, since people hold a T with soft elbows.
pub(crate) const STRAIGHT_ARM: f32 = 0.9;
/// 53° from level, which takes in an A-pose.
pub(crate) const ARM_HELD_OUT: f32 = 0.6;
/// 26°, which takes in feet set apart.
pub(crate) const STRAIGHT_LEGS: f32 = 0.9;

// On all fours

/// The legs are over 53° from the trunk's line, as in no biped at rest.
pub(crate) const LEVEL_TRUNK: f32 = 0.6;
/// The arms are within 45° of the legs.
pub(crate) const FORELEGS_DOWN: f32 = 0.7;
/// In leg lengths, between hands and feet. It is wide, as an animal's wrists and ankles are high and unlike.
pub(crate) const SAME_LEVEL: f32 = 0.6;
/// The share of frames on all fours from which something with a tail is an animal.
pub(crate) const MOSTLY: f32 = 0.5;

// Which way it faces. A knee that bends forward counts for the sine of its bend.

/// Toes show it even on straight legs, but End Sites point anywhere.
pub(crate) const TOES_AHEAD_WEIGHT: f32 = 0.6;
/// Elbows mostly point back, but a shoulder can turn them any way.
pub(crate) const ELBOWS_BACK_WEIGHT: f32 = 0.2;
/// It only settles a tie.
pub(crate) const CONVENTION_WEIGHT: f32 = 0.02;
/// For shoulders that stay along the hips. It outweighs the names or the rest pose, but not both.
pub(crate) const SQUARE_TRUNK_WEIGHT: f32 = 1.5;
/// Shape outweighs names only where it is this plain: both feet, or two bent knees.
pub(crate) const PLAIN_FACING: f32 = 0.5;

// Making the T-pose

/// In radians. A body this near to an axis was modelled leaning, and keeps that.
pub(crate) const OWN_LEAN: f32 = 0.25;
/// One pose must bend a limb by 37° to show its hinge, since modellers bend them slightly in any direction.
pub(crate) const PLAIN_BEND_SINE: f32 = 0.6;
/// In radians. A capture whose thighs rest over 10° apart has turned its feet out with them.
pub(crate) const SPLAYED_LEG: f32 = 0.17;
/// A leg stands on its toes if its knee is bent by over 20°, and its foot is steeper than 45° and rises by this share
/// of the way from its ankle to its hip.
pub(crate) const ANIMAL_KNEE: f32 = 0.94;
pub(crate) const STEEP_FOOT: f32 = 0.7;
pub(crate) const LONG_FOOT: f32 = 0.25;
/// In radians. The top of a skull lies within this of the neck's line at rest.
pub(crate) const SKULL_CONTINUES: f32 = 0.5;
/// In radians from upright: a skull is borne naturally up to the first, and is plainly bowed from the second. No
/// neck bows past the third.
pub(crate) const SKULL_TILTS: [f32; 3] = [0.35, 0.55, 1.2];
/// 2°.
pub(crate) const DRAWN_SKULL: f32 = 0.9994;
/// In radians. A modelled hand this near to the T keeps its own angle, as its knuckles need not lie level.
pub(crate) const OWN_HAND_ANGLE: f32 = 0.4;
/// In radians. An End Site further off than this from its finger points nowhere.
pub(crate) const FINGER_CONTINUES: f32 = 1.0;
/// Along the floor. A toe joint right under the ankle shows no direction.
pub(crate) const SHORTEST_FOOT_M: f32 = 0.02;
/// In radians. A resting foot that seems turned further has a heel for its child.
pub(crate) const MOST_FOOT_YAW: f32 = 1.2;
/// The toe joint of most feet lies 25° under the ankle.
pub(crate) const USUAL_FOOT: Vec3 = Vec3::new(0.0, -0.42, 0.91);
