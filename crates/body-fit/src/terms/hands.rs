//! Hands and forearms stay out of the body, and hands meet what they touch.

use anim_math::{Side, Vec3, normalize_or};
use clip_format::{BodyPart, Rest};
use muscle_space::Bone;

use super::{GIVE_M, NEAR_M, Terms, weight};
use crate::figure::Figure;
use crate::gaps::{self, Approach};
use crate::grips;
use crate::hinges::{Offsets, blend};
use crate::script::Cue;

impl Terms<'_> {
    /// How each unknown parts a point of `bone` from `other`, along `direction`.
    fn parting(&self, bone: Bone, other: Bone, point: Vec3, direction: Vec3) -> Offsets {
        let mut slopes = self.bent.push(bone, point, direction);
        self.bent.add_push(&mut slopes, other, point, -direction);
        slopes
    }

    /// The distance of an approach, and its slopes. A point that is inside leaves on the side where the source has it.
    fn way_out(&self, Approach { patch, solid, point, .. }: Approach) -> (Offsets, f32) {
        let (source, side) = (&self.moment.source.figure, patch.bone.side().unwrap_or(Side::Left));
        let on_source = source.core_of_bone(patch.bone).at(patch.along);
        let outward = normalize_or(source.core_of_bone(solid.bone()).locate(on_source).1, Vec3::x() * side.sign());
        let face = self.bent.posed.way_out(solid, point, self.bent.moves[solid.bone() as usize].rotation * outward);
        (self.parting(patch.bone, solid.bone(), point, face.normal), face.distance_m)
    }

    pub(super) fn stay_outside(&mut self) {
        let (give_m, bent) = (GIVE_M * self.size(), self.bent);
        gaps::each_intrusion(&bent.posed, NEAR_M * self.size() - give_m, |intrusion| {
            let (slopes, way_m) = self.way_out(intrusion);
            // The source's depth is to the nearest face, so that is what it is held against.
            let distance_m = if self.moment.source.arms().is_some() { intrusion.distance_m } else { way_m };
            let allowed_m = self.job.allowed_depth_m(&self.moment.source, intrusion.patch.bone);
            self.keep_clear(slopes, distance_m + give_m + allowed_m, weight::INSIDE * self.strength * intrusion.share);
        });
    }

    pub(super) fn touch(&mut self) {
        for cue in self.cues {
            match (cue.touch.part, cue.touch.on) {
                (BodyPart::Hand(side), Rest::Part(part)) => {
                    // An animator has placed the palm already.
                    if !cue.is_of_skin {
                        self.place_palm(side, part, cue);
                    }
                    self.close_gap(side, part, cue);
                }
                (BodyPart::Hand(side), Rest::Hold) => self.hold_at_height(side, cue),
                _ => {}
            }
        }
    }

    /// Two hands that grip move as one, and a hand that may hold a weapon keeps its aim.
    pub(super) fn hold_things(&mut self) {
        let (source, grip) = (&self.moment.source, self.job.grip(self.moment.frame, &self.moment.source).powi(2));
        if grip > 0.0 {
            let [left, right] = Figure::of_character(&self.bent.posed).palms;
            let miss = right - left - grips::between_palms(source, self.job.shape);
            for axis in [Vec3::x(), Vec3::y(), Vec3::z()] {
                let mut slopes = self.bent.push(Bone::RightHand, right, axis);
                self.bent.add_push(&mut slopes, Bone::LeftHand, left, -axis);
                // Hands of another shape meet elsewhere, so their gap has the last word.
                let weight = weight::GRIP * grip * self.softening(miss.norm() / 2.0).recip().min(3.0) / 3.0;
                self.want(slopes, miss.dot(&axis), weight);
            }
        }
        let aim = weight::AIM * if source.arms().is_some() { 1.0 } else { grip };
        for hand in [Bone::LeftHand, Bone::RightHand].into_iter().filter(|_| aim > 0.0) {
            for axis in [Vec3::x(), Vec3::z()] {
                let [now, played] =
                    [&self.bent.posed, &self.moment.posed].map(|posed| posed.bone(hand).rotation * axis);
                self.want_direction(hand, now, played, aim);
            }
        }
    }

    /// Puts the palm on the side of the part where the source's is. This term has its full weight from the first
    /// round, so a hand that was played deep inside starts from outside.
    fn place_palm(&mut self, side: Side, part: BodyPart, cue: &Cue) {
        let (posed, source, hand) = (&self.bent.posed, &self.moment.source.figure, Bone::LeftHand.on(side));
        let (along, away) = source.core(part).locate(source.palms[side.index()]);
        let solids = self.job.shape.solids().filter(|solid| gaps::is_of(part, solid.bone()));
        let Some(carrier) = solids.clone().next().map(|solid| solid.bone()) else { return };
        let own = Figure::of_character(posed);
        let (origin, palm) = (own.core(part).at(along), own.palms[side.index()]);
        let outward = self.bent.moves[carrier as usize].rotation * normalize_or(away, Vec3::x() * side.sign());

        let surface_m = solids.filter_map(|solid| posed.exit_along(solid, origin, outward)).fold(0.0, f32::max);
        let own_solid = self.job.shape.solids().find(|solid| solid.bone() == hand);
        let to_skin_m = own_solid.and_then(|solid| posed.exit_along(solid, palm, -outward)).unwrap_or(0.0);
        let miss = palm - origin - outward * (surface_m + to_skin_m + cue.gap_m * self.size());
        let weight = weight::PALM_PLACE * cue.weight * self.softening(miss.norm()).powf(1.5 * self.strength);
        for axis in [Vec3::x(), Vec3::y(), Vec3::z()] {
            self.want(self.parting(hand, carrier, palm, axis), miss.dot(&axis), weight);
        }
    }

    fn close_gap(&mut self, side: Side, part: BodyPart, cue: &Cue) {
        let all = gaps::approaches(&self.bent.posed, side, part);
        let Some(distance_m) = all.iter().map(|near| near.distance_m).reduce(f32::min) else { return };
        let shares = all.iter().map(|&near| (near, gaps::share(near.distance_m - distance_m, self.size())));
        let slopes = blend(shares.filter(|near| near.1 > 0.0).map(|(near, share)| (self.way_out(near).0, share)));
        let (fault_m, share) = self.too_far(distance_m, cue);
        // Staying outside is another term's work. And a touch that is far out of reach is given up.
        let weight = weight::TOUCH_GAP * share * cue.weight * self.strength * self.softening(fault_m).powf(1.5);
        self.want(slopes, fault_m.max(-GIVE_M * self.size()), weight);
    }

    fn hold_at_height(&mut self, side: Side, cue: &Cue) {
        let (bone, leg_size) = (Bone::LeftHand.on(side), self.job.played.rig.size());
        let wrist = self.bent.posed.bone(bone).position;
        let fault_m = wrist.y - self.moment.source.figure.at(bone).y * leg_size;
        let weight = weight::WRIST_HEIGHT * cue.weight * self.softening(fault_m).powf(1.5);
        self.want(self.bent.push(bone, wrist, Vec3::y()), fault_m, weight);
    }
}
