//! Nothing is under the floor, and what rests is on it.

use anim_math::{Side, Vec3};
use body_shape::surface::{Patch, Point};
use clip_format::{BodyPart, Rest};
use muscle_space::{Bone, Limb};

use super::{NEAR_M, Terms, weight};
use crate::gaps::{self, Underside};
use crate::hinges::{Offsets, blend};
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

    /// How high the lowest of the `wanted` patches is, and how each unknown raises it.
    fn lowest(&self, underside: &Underside, wanted: impl Fn(&Patch) -> bool) -> Option<(Offsets, f32)> {
        let lowest_m = underside.lowest_m(&wanted)?;
        let patches = self.bent.posed.patches().iter().enumerate().filter(|(_, patch)| wanted(patch));
        let low = patches.flat_map(|(patch, _)| underside.of_patch(patch, lowest_m + gaps::BLUR_M * self.size()));
        let shares = low.map(|&(point, height_m)| (point, gaps::share(height_m - lowest_m, self.size())));
        Some((blend(shares.filter(|low| low.1 > 0.0).map(|(point, share)| (self.rise(point), share))), lowest_m))
    }

    pub(super) fn stay_above_floor(&mut self, underside: &Underside) {
        let near_m = NEAR_M * self.size();
        for (patch, &Patch { bone, .. }) in self.bent.posed.patches().iter().enumerate() {
            let floor_m = self.job.floor_m(&self.moment.source, bone);
            let low = underside.of_patch(patch, floor_m + near_m);
            for &(point, height_m) in low.iter().filter(|low| low.1 < floor_m + near_m) {
                let weight = weight::UNDER_FLOOR * self.strength * gaps::share(height_m - low[0].1, self.size());
                self.keep_clear(self.rise(point), height_m - floor_m, weight);
            }
        }
    }

    pub(super) fn rest_on_floor(&mut self, underside: &Underside) {
        for cue in self.cues.iter().filter(|cue| cue.touch.on == Rest::Floor) {
            let Some((rise, height_m)) = self.lowest(underside, |patch| self.job.bears(patch, cue.touch.part)) else {
                continue;
            };
            let weight = match cue.touch.part {
                BodyPart::Hand(side) => {
                    if !cue.is_of_skin {
                        self.lay_flat(side, cue);
                    }
                    weight::HAND_HEIGHT
                }
                BodyPart::Knee(_) => weight::LEG,
                _ => weight::RESTING,
            };
            let (fault_m, share) = self.too_far(height_m, cue);
            self.want_softly(rise, fault_m, weight * share * cue.weight * self.strength);
        }
    }

    /// The fit moves no body off the seat that it was put on.
    pub(super) fn stay_seated(&mut self) {
        let Some(rise_m) = self.job.played.seat_rises_m.get(self.moment.frame) else { return };
        let [hips, seated] = [&self.bent.posed, &self.moment.posed].map(|posed| posed.bone(Bone::Hips).position);
        let weight = weight::LEG * (rise_m.abs() / NEAR_M).min(1.0);
        self.want(self.bent.push(Bone::Hips, hips, Vec3::y()), hips.y - seated.y, weight);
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
        // A foot that has followed its source's is at the right height already.
        let keeps_height = is_on_step || job.played.clip.is_keyed();
        let directions = [Vec3::x(), Vec3::z(), Vec3::y()];
        for &direction in &directions[..if keeps_height { 3 } else { 2 }] {
            self.want(
                self.bent.push(foot, pivot, direction),
                (pivot - planted).dot(&direction),
                weight::LEG * strength,
            );
        }
        let shoe = self.lowest(underside, |patch| gaps::is_of_shoe(patch, side));
        if let Some((rise, height_m)) = shoe.filter(|_| !keeps_height) {
            // A tall partner's hand would otherwise draw a short one off the floor.
            let firmness = if job.company.is_some() { 1.0 } else { self.softening(height_m) };
            self.want(rise, height_m, weight::LEG * strength * firmness);
        }
        let [ahead, as_played] = [posed, &self.moment.posed].map(|posed| posed.bone(foot).rotation * Vec3::z());
        self.want_direction(foot, ahead, as_played, weight::FLATNESS * strength);
    }
}
