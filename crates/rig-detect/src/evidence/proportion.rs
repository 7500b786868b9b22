//! What lengths say: which chains are limbs, and whether four limbs are a body.
//!
//! The usual ratios are an adult's. Their spreads are wide, because cartoons must pass too.

use std::ops::Range;

/// A ratio of two lengths that is about `usual`, and often off by a factor of e^`spread`.
pub(crate) struct Ratio {
    usual: f32,
    spread: f32,
}

impl Ratio {
    /// The log-likelihood of `found`: zero at best.
    pub(crate) fn plausibility(&self, found: f32) -> f32 {
        -0.5 * ((found.max(1e-3) / self.usual).ln() / self.spread).powi(2)
    }
}

// One limb

/// Upper segment over lower. Outside this, one of them is a clavicle, a hand or a stub.
pub(crate) const POSSIBLE_SEGMENTS: Range<f32> = 0.35..2.8;
/// Upper segment over lower, which is nearly even in arms and legs of any style.
pub(crate) const SEGMENTS: Ratio = Ratio { usual: 1.05, spread: 0.25 };
/// For each factor of e in length. It lets a limb beat a finger, which has the same shape.
pub(crate) const LENGTH_REWARD: f32 = 4.0;
/// For each of an end's first two children: toes or fingers hint at a real ankle or wrist, but many rigs have none.
pub(crate) const END_CHILD_REWARD: f32 = 0.35;

// A joint that is skipped inside a segment

/// Outside this share of the segment, a joint doubles one of its ends, as pivots and links do.
pub(crate) const BETWEEN_ENDS: Range<f32> = 0.06..0.94;
/// Where riggers split a bone for twist.
pub(crate) const MIDDLE: Range<f32> = 0.3..0.7;
/// Small, since such joints are common, but a chain with none is still the better guess.
pub(crate) const SKIP_AT_END_COST: f32 = 0.4;
/// A little more, since a knee lies in the middle of a leg too.
pub(crate) const SKIP_IN_MIDDLE_COST: f32 = 0.6;
/// Helpers are seldom put elsewhere.
pub(crate) const SKIP_ELSEWHERE_COST: f32 = 1.5;
/// For each segment's length off its axis. Helpers lie on it, so a tenth aside already outweighs their place.
pub(crate) const SKIP_ASIDE_COST: f32 = 12.0;
/// A joint with two long branches is a chest or a wrist, and no helper.
pub(crate) const SKIP_FORK_COST: f32 = 1.5;

/// A joint between knee and ankle that lies so far along, and stands this far out, is an animal's hock.
pub(crate) const HOCK_PLACES: Range<f32> = 0.25..0.85;
pub(crate) const LEAST_HOCK_ASIDE: f32 = 0.12;

// A pair of limbs

/// The log of the ratio of two twins' segments. Even measured skeletons differ by far less.
pub(crate) const MOST_UNLIKE: f32 = 0.3;
/// For each unit of that log, so that 10% costs about what a right name earns.
pub(crate) const UNLIKE_COST: f32 = 10.0;
/// Twins are as many joints from their fork as each other, unless one has a helper.
pub(crate) const UNLIKE_DEPTH_COST: f32 = 2.0;
/// From the fork to the limbs, over their length. Broad shoulders reach it; two hands that hang from a chest pass it.
pub(crate) const LONGEST_STEM: f32 = 0.6;
/// For each limb length past that, which soon rules a pair of fingers out.
pub(crate) const LONG_STEM_COST: f32 = 6.0;

// Four limbs as a body

/// It tells arms from legs, though short-legged figures pass 1.
pub(crate) const ARM_TO_LEG: Ratio = Ratio { usual: 0.7, spread: 0.45 };
/// From hips to shoulders. Stylised figures vary most in this.
pub(crate) const TRUNK_TO_LEG: Ratio = Ratio { usual: 0.62, spread: 0.55 };
/// Riggers put hip joints anywhere across the pelvis, so it says little.
pub(crate) const HIP_WIDTH_TO_TRUNK: Ratio = Ratio { usual: 0.37, spread: 0.6 };
/// Shoulders are wider than hips, which helps to tell the two pairs apart.
pub(crate) const SHOULDER_WIDTH_TO_TRUNK: Ratio = Ratio { usual: 0.68, spread: 0.45 };
/// From the fork to between the thighs, over the trunk. Further off, the fork is a root on the floor or the chest.
pub(crate) const FURTHEST_HIPS: f32 = 0.5;
/// For each trunk length past that, which is enough to refuse a body upside down.
pub(crate) const FAR_HIPS_COST: f32 = 6.0;
/// High, but not final: the refusal should name the head, and not the limbs.
pub(crate) const HEADLESS_COST: f32 = 5.0;
/// Under this, all four ratios are nearly three spreads off, and it is something else than a body.
pub(crate) const LEAST_PLAUSIBLE: f32 = -16.0;

// Clavicles and the head

/// Over the upper arm. A joint nearer to the shoulder is a pivot of the arm itself.
pub(crate) const SHORTEST_CLAVICLE: f32 = 0.1;
/// For each trunk length by which a branch ends further from the hips than the chest is.
pub(crate) const RISE_REWARD: f32 = 4.0;
/// It is capped, so that a long ponytail or a spear on the back gains nothing by its length.
pub(crate) const MOST_RISE_REWARD: f32 = 1.5;
/// For each trunk length by which it is nearer to one arm. It rules out shoulder pads and wings.
pub(crate) const OFF_MIDLINE_COST: f32 = 4.0;
/// A skinned branch on the midline passes it, and one that hangs down, as a cape does, fails.
pub(crate) const LEAST_HEAD_SCORE: f32 = 0.8;
/// With the head. Longer chains are hair or antennae.
pub(crate) const MOST_NECK_JOINTS: usize = 6;
/// Over the branch. A still leaf this near its parent is a marker, and no next joint of the neck.
pub(crate) const LONGEST_STUB: f32 = 0.2;
/// Over the neck's last segment. A longer last bone spans the skull, so its end is the top of the head.
pub(crate) const LEAST_SKULL: f32 = 1.2;

// Toes and fingers

/// Over the shin. A joint nearer to the ankle is a pivot of the foot, and no toe.
pub(crate) const SHORTEST_FOOT: f32 = 0.03;
/// From the wrist, over the forearm. A joint on the wrist itself is no knuckle.
pub(crate) const NEAREST_KNUCKLE: f32 = 0.02;
/// From the wrist, over the way to the fingertip. A knuckle lies about half-way, so a joint under this is in the palm.
pub(crate) const FURTHEST_PALM_BONE: f32 = 0.3;
/// How much further from the wrist a finger's second joint is than its first. With less, the first is only a link.
pub(crate) const LEAST_KNUCKLE_GAIN: f32 = 1.15;

// Twist joints

/// Over the bone. Turning a link that is further off the axis would move the rest of the limb.
pub(crate) const MOST_LINK_ASIDE: f32 = 0.005;
/// Along the bone. A link at either end skins none of it.
pub(crate) const LINK_PLACES: Range<f32> = 0.05..0.95;
/// Over the bone. A twist joint outside the chain moves nothing else, so it may lie in the flesh.
pub(crate) const MOST_TWIST_ASIDE: f32 = 0.15;
/// Just under half of the bone, so that one twist joint at the very middle counts as the lower end.
pub(crate) const UPPER_HALF: f32 = 0.45;

// Joints that belong together

/// Over the length of a leg. Two joints this near are at one place but for an exporter's rounding.
pub(crate) const SAME_PLACE: f32 = 0.005;
/// Over its length. An offset that differs by less is the same, in a frame that stretches a little.
pub(crate) const SAME_OFFSET: f32 = 0.06;
/// Over the skin's height. A joint that is this near to another's skin, and shares none with it, may still hang from it.
pub(crate) const TOUCHES_SKIN: f32 = 0.04;
/// Legs are about half of a character's height, which is all that is known before they are found.
pub(crate) const LEG_TO_HEIGHT: f32 = 0.5;

// The unit

/// A scale whose axes differ by less than this factor is even but for rounding.
pub(crate) const EVEN_SCALE: f32 = 1.001;
/// From a child's to the tallest adult's. It spans less than a factor of 2.54, so no two usual units both fit.
pub(crate) const HUMAN_LEGS_M: Range<f32> = 0.62..1.1;
