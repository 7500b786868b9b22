//! What the solve wants of each moment, as residuals with their slopes. Lengths are for a person 1.75 m tall.

mod floor;
mod hands;
mod partners;

use crate::pins::{self, Pull};
use anim_math::{Vec3, curve};
use clip_format::{BodyPart, Rest};
use muscle_space::{Bone, Limb};

use crate::gaps::Underside;
use crate::hinges::{Bent, Offsets};
use crate::job::Job;
use crate::moment::Moment;
use crate::script::Cue;

/// How much a metre of each fault counts. Their order is what gives way first, from the bottom up.
mod weight {
    pub(super) const UNDER_FLOOR: f32 = 30.0;
    pub(super) const INSIDE_OTHER: f32 = 22.0;
    pub(super) const GRIP: f32 = 22.0;
    pub(super) const HAND_HEIGHT: f32 = 20.0;
    /// It pulls no harder past [`SOFT_PAST_M`](super::SOFT_PAST_M), and so gives way to the next, which does.
    pub(super) const TOUCH_GAP: f32 = 14.0;
    pub(super) const PIN: f32 = 10.0;
    pub(super) const INSIDE: f32 = 10.0;
    pub(super) const LEG: f32 = 8.0;
    pub(super) const RESTING: f32 = 4.0;
    pub(super) const WRIST_HEIGHT: f32 = 3.0;
    pub(super) const PALM_PLACE: f32 = 1.5;
    /// A factor on that, where the hand has the whole way to another character to go.
    pub(super) const PARTNER: f32 = 2.0;
    /// These are for a radian.
    pub(super) const PAST_LIMIT: f32 = 5.0;
    pub(super) const AIM: f32 = 1.2;
    pub(super) const ARM_DIRECTION: f32 = 0.5;
    pub(super) const LEG_DIRECTION: f32 = 0.7;
    pub(super) const FLATNESS: f32 = 0.5;
    /// And this for a metre a second.
    pub(super) const SUPPORT_SPEED: f32 = 3.0;
}

/// Flesh and cloth give this far.
const GIVE_M: f32 = 0.008;
/// Past this, a fault pulls no harder, so that what can't be had doesn't wreck the rest.
const SOFT_PAST_M: f32 = 0.02;
/// A point this near to a surface is slowed, or it would spring in and out from one round to the next.
const NEAR_M: f32 = 0.02;
const NEAR_SHARE: f32 = 0.2;
/// A surface takes up its load over this depth.
const CUSHION_M: f32 = 0.006;
/// How far a knee or an elbow may bend, unless it was played past that.
const BEND_LIMITS: [f32; 2] = [0.1, 2.6];

/// Takes one equation: the slopes, times the step, should undo the residual.
pub(crate) type Equations<'a> = &'a mut dyn FnMut(&Offsets, f32);

/// The terms of one node in one round.
pub(crate) struct Terms<'a> {
    pub job: &'a Job<'a>,
    pub moment: &'a Moment<'a>,
    pub cues: &'a [Cue],
    pub bent: &'a Bent<'a>,
    /// Every character of its scene at this moment, itself included.
    pub cast: &'a [&'a Bent<'a>],
    /// It grows to 1 over the first rounds, so that the pose finds its way before any surface can trap it.
    pub strength: f32,
    pub equations: Equations<'a>,
}

/// A joint that should be where it was at the node before.
pub(crate) struct Still {
    pub bone: Bone,
    pub directions: &'static [Vec3],
    /// For a metre a second.
    pub weight: f32,
}

impl Terms<'_> {
    pub(crate) fn add_for_arms(&mut self, offsets: &Offsets) {
        self.stay_outside();
        self.touch();
        self.hold_things();
        if let Some(company) = self.job.company {
            self.keep_arms_out_of_partners(company);
            self.touch_partners(company);
        }
        for limb in [Limb::LeftArm, Limb::RightArm] {
            self.go_to_pin(limb);
            self.keep_directions(limb, weight::ARM_DIRECTION);
            self.limit_bend(limb, offsets);
        }
    }

    pub(crate) fn add_for_body(&mut self, offsets: &Offsets) {
        let underside = Underside::new(&self.bent.posed);
        self.stay_above_floor(&underside);
        self.rest_on_floor(&underside);
        self.stay_seated();
        if let Some(company) = self.job.company {
            self.keep_trunk_out_of_partners(company);
        }
        for limb in [Limb::LeftLeg, Limb::RightLeg] {
            self.go_to_pin(limb);
            self.hold_foot(limb, &underside);
            self.keep_directions(limb, weight::LEG_DIRECTION);
            self.limit_bend(limb, offsets);
        }
    }

    fn size(&self) -> f32 {
        self.job.shape.size()
    }

    /// By how much a gap is wider than its cue has it, and the share of its weight that that gets. Where the source's
    /// skin gives the cue, a narrower gap is no fault.
    fn too_far(&self, gap_m: f32, cue: &Cue) -> (f32, f32) {
        let fault_m = gap_m - cue.gap_m * self.size();
        if !cue.is_of_skin {
            return (fault_m, 1.0);
        }
        // It lets go gradually, or the solve would go to and fro.
        (fault_m.max(0.0), curve::smoothstep(-NEAR_M * self.size(), 0.0, fault_m))
    }

    /// Wants a length to be zero.
    fn want(&mut self, slopes: Offsets, fault_m: f32, weight: f32) {
        let weight = weight / self.size();
        (self.equations)(&(slopes * weight), fault_m * weight);
    }

    /// The share of its weight that a fault of this size keeps.
    fn softening(&self, fault_m: f32) -> f32 {
        (SOFT_PAST_M * self.size() / fault_m.abs().max(1e-9)).min(1.0).sqrt()
    }

    fn want_softly(&mut self, slopes: Offsets, fault_m: f32, weight: f32) {
        self.want(slopes, fault_m, weight * self.softening(fault_m));
    }

    /// Wants a clearance not to be negative.
    fn keep_clear(&mut self, slopes: Offsets, clearance_m: f32, weight: f32) {
        // It stiffens gradually. A corner would send the solve to and fro, and where it stopped would be chance.
        let soft_m = CUSHION_M * self.size();
        let pressed = (0.5 - clearance_m / soft_m).clamp(0.0, 1.0);
        let depth_m = if pressed < 1.0 { -soft_m * pressed * pressed / 2.0 } else { clearance_m };
        let nearness = (1.0 - clearance_m / (NEAR_M * self.size())).clamp(0.0, 1.0);
        let share = pressed.sqrt().max(NEAR_SHARE * nearness);
        if share > 0.0 {
            self.want(slopes, depth_m / (share * share), weight * share);
        }
    }

    /// Wants a direction that turns with `bone` to point as `wanted` does.
    fn want_direction(&mut self, bone: Bone, direction: Vec3, wanted: Vec3, weight: f32) {
        for axis in [Vec3::x(), Vec3::y(), Vec3::z()] {
            (self.equations)(
                &self.bent.turn(bone, direction.cross(&axis) * weight),
                (direction - wanted).dot(&axis) * weight,
            );
        }
    }

    /// What shows of a pose is where its limbs point. So a shrug that shifts an arm is better than a turn that skews it.
    fn keep_directions(&mut self, limb: Limb, weight: f32) {
        for pair in limb.bones().windows(2) {
            let played = self.moment.posed.bone(pair[1]).position - self.moment.posed.bone(pair[0]).position;
            let played = anim_math::normalize_or(played, Vec3::y());
            self.want_direction(pair[0], self.bent.moves[pair[0] as usize].rotation * played, played, weight);
        }
    }

    fn go_to_pin(&mut self, limb: Limb) {
        let Some(Pull { target, weight }) = pins::pull(self.job, self.moment, limb) else { return };
        let (end, point) = (limb.bones()[2], pins::point(self.job, &self.bent.posed, limb));
        for axis in [Vec3::x(), Vec3::y(), Vec3::z()] {
            self.want(self.bent.push(end, point, axis), (point - target).dot(&axis), weight::PIN * weight.sqrt());
        }
    }

    fn limit_bend(&mut self, limb: Limb, offsets: &Offsets) {
        let (unknown, played) = (self.job.hinges.bends[limb as usize], self.moment.bends[limb as usize]);
        let bend = played + offsets[unknown];
        let excess = bend - bend.clamp(BEND_LIMITS[0].min(played), BEND_LIMITS[1].max(played));
        if excess != 0.0 {
            let mut slopes = Offsets::zeros();
            slopes[unknown] = weight::PAST_LIMIT;
            (self.equations)(&slopes, excess * weight::PAST_LIMIT);
        }
    }
}

impl Still {
    /// What a touch holds still, if anything.
    pub(crate) fn of(cue: &Cue) -> Option<Self> {
        const AXES: [Vec3; 3] = [Vec3::new(1.0, 0.0, 0.0), Vec3::new(0.0, 0.0, 1.0), Vec3::new(0.0, 1.0, 0.0)];
        let bone = match cue.touch.part {
            BodyPart::Hand(side) => Bone::LeftHand.on(side),
            BodyPart::Knee(side) => Bone::LeftLowerLeg.on(side),
            BodyPart::Elbow(side) => Bone::LeftLowerArm.on(side),
            _ => return None,
        };
        let directions = match cue.touch.on {
            Rest::Floor => &AXES[..2],
            Rest::Hold => &AXES[..],
            _ => return None,
        };
        Some(Self { bone, directions, weight: weight::SUPPORT_SPEED })
    }
}
