//! What a set of joint positions says of a body's bearing.

use anim_math::{Side, Vec3, normalize_or};
use muscle_space::Bone::{self, *};
use muscle_space::{BoneMap, Limb};

use crate::evidence::bearing;

/// One pose, seen through a map that has every required bone.
#[derive(Clone, Copy)]
pub(crate) struct Shape<'a> {
    pub bones: &'a BoneMap,
    pub positions: &'a [Vec3],
}

impl Shape<'_> {
    pub(crate) fn at(&self, bone: Bone) -> Vec3 {
        self.bones[bone].map_or(Vec3::zeros(), |joint| self.positions[joint])
    }

    pub(crate) fn middle(&self, left: Bone) -> Vec3 {
        (self.at(left) + self.at(left.mirrored())) / 2.0
    }

    pub(crate) fn direction(&self, from: Bone, to: Bone) -> Vec3 {
        normalize_or(self.at(to) - self.at(from), Vec3::zeros())
    }

    /// From the hips to the shoulders.
    pub(crate) fn trunk(&self) -> Vec3 {
        normalize_or(self.middle(LeftUpperArm) - self.middle(LeftUpperLeg), Vec3::zeros())
    }

    pub(crate) fn left(&self) -> Vec3 {
        self.direction(RightUpperLeg, LeftUpperLeg)
    }

    /// The directions of a limb's upper and lower segment.
    pub(crate) fn segments(&self, limb: Limb) -> [Vec3; 2] {
        let [upper, lower, end] = limb.bones();
        [self.direction(upper, lower), self.direction(lower, end)]
    }

    pub(crate) fn leg_length(&self) -> f32 {
        let length = |[thigh, shin, foot, _]: [Bone; 4]| {
            (self.at(shin) - self.at(thigh)).norm() + (self.at(foot) - self.at(shin)).norm()
        };
        Side::BOTH.map(Bone::leg).map(length).iter().sum::<f32>() / 2.0
    }

    /// The cosine of the worst of the four leg segments' angles from `down`.
    pub(crate) fn legs_along(&self, down: Vec3) -> f32 {
        [Limb::LeftLeg, Limb::RightLeg]
            .iter()
            .flat_map(|&limb| self.segments(limb))
            .map(|segment| segment.dot(&down))
            .fold(1.0, f32::min)
    }

    /// Whether a body could stand so, whichever way is up: legs under the trunk, head over it, and arms to either side.
    pub(crate) fn is_stance(&self) -> bool {
        let (up, left) = (self.trunk(), self.left());
        let [left_arm, right_arm] = [self.direction(LeftUpperArm, LeftHand), self.direction(RightUpperArm, RightHand)];
        // An animal's leg zigzags, and is under its trunk only as a whole.
        let end = if self.bones[LeftToes].and(self.bones[RightToes]).is_some() { LeftToes } else { LeftFoot };
        let whole_legs = Side::BOTH.map(|side| self.direction(end.on(side), LeftUpperLeg.on(side)).dot(&up));
        let are_legs_under = self.legs_along(-up) > bearing::LEGS_UNDER_TRUNK
            || self.legs_along(-up) > bearing::ZIGZAG_LEGS && whole_legs.iter().all(|&leg| leg > bearing::PLUMB_LEGS);
        are_legs_under
            && self.direction(Spine, Head).dot(&up) > bearing::HEAD_OVER_TRUNK
            && self.direction(RightUpperArm, LeftUpperArm).dot(&left) > bearing::SHOULDERS_ALONG_HIPS
            && left_arm.dot(&left).min(-right_arm.dot(&left)) > bearing::ARMS_NOT_CROSSED
    }

    /// A stance with straight arms held out, in a T or an A.
    pub(crate) fn is_t_pose(&self) -> bool {
        let is_held_out = |limb: Limb| {
            let [upper, lower] = self.segments(limb);
            upper.dot(&lower) > bearing::STRAIGHT_ARM
                && upper.dot(&self.left()) * limb.side().sign() > bearing::ARM_HELD_OUT
        };
        self.is_stance()
            && self.legs_along(-self.trunk()) > bearing::STRAIGHT_LEGS
            && is_held_out(Limb::LeftArm)
            && is_held_out(Limb::RightArm)
    }

    /// Whether all four limbs hang square to the trunk, and reach the same level.
    pub(crate) fn is_on_all_fours(&self) -> bool {
        let (legs, arms) =
            (self.middle(LeftFoot) - self.middle(LeftUpperLeg), self.middle(LeftHand) - self.middle(LeftUpperArm));
        let down = normalize_or(legs, Vec3::zeros());
        down.dot(&self.trunk()).abs() < bearing::LEVEL_TRUNK
            && normalize_or(arms, Vec3::zeros()).dot(&down) > bearing::FORELEGS_DOWN
            && (self.middle(LeftHand) - self.middle(LeftFoot)).dot(&down).abs()
                < bearing::SAME_LEVEL * self.leg_length()
    }
}
