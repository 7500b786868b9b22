//! Nothing is under the floor, and what rests is on it.

use anim_math::{Side, Vec3};
use body_shape::surface::Point;
use clip_format::{BodyPart, Rest};
use muscle_space::{Bone, Limb};

use super::{NEAR_M, Terms, weight};
use crate::gaps::Underside;
use crate::hinges::Offsets;
use crate::script::Cue;

/// A supporting wrist is no higher than this, or the body would stand on its fingertips.
const WRIST_HEIGHT_M: f32 = 0.04;
/// A foothold that is higher is a step, whose shape is not known.
const STEP_M: f32 = 0.02;

impl Terms<'_> {
    fn rise(&self, point: &Point) -> Offsets {
        let mut slopes = Offsets::zeros();
        for (bone, place, share) in self.bent.posed.pulls(point) {
            self.bent.add_push(&mut slopes, bone, place, Vec3::y() * share);
        }
        slopes
    }

    pub(super) fn stay_above_floor(&mut self, underside: &Underside) {
        let (floor_m, near_m) = (self.job.floor_m(&self.moment.source), NEAR_M * self.size());
        for patch in 0..self.bent.posed.patches().len() {
            let low = underside.of_patch(patch, floor_m + near_m).iter().enumerate();
            for (_, &(point, height_m)) in
                low.filter(|&(rank, low)| low.1 < floor_m + if rank == 0 { near_m } else { 0.0 })
            {
                self.keep_clear(self.rise(point), height_m - floor_m, weight::UNDER_FLOOR * self.strength);
            }
        }
    }

    pub(super) fn rest_on_floor(&mut self, underside: &Underside) {
        for cue in self.cues.iter().filter(|cue| cue.touch.on == Rest::Floor) {
            let Some((point, height_m)) = underside.lowest_of(cue.touch.part) else { continue };
            let weight = match cue.touch.part {
                BodyPart::Hand(side) => {
                    self.lay_flat(side, cue);
                    weight::HAND_HEIGHT
                }
                BodyPart::Knee(_) => weight::LEG,
                _ => weight::RESTING,
            };
            self.want_softly(self.rise(point), height_m - cue.gap_m * self.size(), weight * cue.weight * self.strength);
        }
    }

    fn lay_flat(&mut self, side: Side, cue: &Cue) {
        let (bone, strength) = (Bone::LeftHand.on(side), cue.weight * self.strength);
        let hand = self.bent.posed.bone(bone);
        let back = if cue.is_palm_up { -Vec3::y() } else { Vec3::y() };
        self.want_direction(bone, hand.rotation * Vec3::y(), back, weight::FLATNESS * strength);

        let thickness_m =
            self.job.shape.solids().find(|solid| solid.bone() == bone).map_or(0.0, |solid| solid.size_m().y);
        let excess_m =
            hand.position.y - (WRIST_HEIGHT_M * self.size()).max(thickness_m / 2.0) - cue.gap_m * self.size();
        if excess_m > 0.0 {
            self.want_softly(self.bent.push(bone, hand.position, Vec3::y()), excess_m, weight::WRIST_HEIGHT * strength);
        }
    }

    /// A planted foot stays where it was planted, turned as it was, with its shoe on the ground.
    pub(super) fn hold_foot(&mut self, limb: Limb, underside: &Underside) {
        let (job, posed, side) = (self.job, &self.bent.posed, limb.side());
        let strength = job.planted(side, self.moment.frame).powi(2) * self.strength;
        if strength == 0.0 {
            return;
        }
        let ((foot, pivot), planted) = (job.pivot(posed, limb), self.moment.footholds[side.index()]);
        let is_on_step = job.played.footholds.ground_m[side.index()][self.moment.frame].abs() > STEP_M * self.size();
        let directions = [Vec3::x(), Vec3::z(), Vec3::y()];
        for &direction in &directions[..if is_on_step { 3 } else { 2 }] {
            self.want(
                self.bent.push(foot, pivot, direction),
                (pivot - planted).dot(&direction),
                weight::LEG * strength,
            );
        }
        let shoe = underside.lowest(|patch| Bone::leg(side)[2..].contains(&patch.bone));
        if let Some((point, height_m)) = shoe.filter(|_| !is_on_step) {
            self.want_softly(self.rise(point), height_m, weight::LEG * strength);
        }
        let [ahead, as_played] = [posed, &self.moment.posed].map(|posed| posed.bone(foot).rotation * Vec3::z());
        self.want_direction(foot, ahead, as_played, weight::FLATNESS * strength);
    }
}
