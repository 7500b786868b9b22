//! Hands and forearms stay out of the body, and hands meet what they touch.

use anim_math::{Side, Vec3, normalize_or};
use body_shape::surface::Posed;
use clip_format::{BodyPart, Rest};
use muscle_space::Bone;

use super::{GIVE_M, NEAR_M, Terms, weight};
use crate::figure::Figure;
use crate::gaps::{self, Approach};
use crate::grips;
use crate::hinges::{Bent, Offsets, blend};
use crate::reaching::Reaching;
use crate::script::Cue;

/// The body of an arm, and the body that it comes near. Either may be the one that is solved, or they are one body.
#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    pub bents: [&'a Bent<'a>; 2],
    pub sources: [&'a Figure; 2],
    pub are_solved: [bool; 2],
}

impl<'a> Pair<'a> {
    pub(super) fn bodies(&self) -> [&'a Posed<'a>; 2] {
        self.bents.map(|bent| &bent.posed)
    }

    pub(super) fn reaching(&self, side: Side, part: BodyPart) -> Reaching<'a> {
        Reaching { bodies: self.bodies(), sources: self.sources, side, part }
    }

    /// How each unknown parts a point of the first body's bone from the second's, along `direction`.
    fn parting(&self, bones: [Bone; 2], point: Vec3, direction: Vec3) -> Offsets {
        let mut slopes = Offsets::zeros();
        match self.are_solved {
            [true, true] => self.bents[0].add_parting(&mut slopes, bones, point, direction),
            [true, false] => self.bents[0].add_push(&mut slopes, bones[0], point, direction),
            [false, true] => self.bents[1].add_push(&mut slopes, bones[1], point, -direction),
            [false, false] => {}
        }
        slopes
    }

    /// The distance of an approach, and its slopes. A point that is inside leaves on the side where the source has it.
    pub(super) fn way_out(&self, Approach { patch, solid, point, .. }: Approach) -> (Offsets, f32) {
        let (side, other) = (patch.bone.side().unwrap_or(Side::Left), self.bents[1]);
        let on_source = self.sources[0].core_of_bone(patch.bone).at(patch.along);
        let outward =
            normalize_or(self.sources[1].core_of_bone(solid.bone()).locate(on_source).1, Vec3::x() * side.sign());
        let face = other.posed.way_out(solid, point, other.moves[solid.bone() as usize].rotation * outward);
        (self.parting([patch.bone, solid.bone()], point, face.normal), face.distance_m)
    }
}

impl<'a> Terms<'a> {
    fn with_itself(&self) -> Pair<'a> {
        Pair { bents: [self.bent; 2], sources: [&self.moment.source.figure; 2], are_solved: [true; 2] }
    }

    pub(super) fn stay_outside(&mut self) {
        let (give_m, bent) = (GIVE_M * self.size(), self.bent);
        gaps::each_intrusion(&bent.posed, NEAR_M * self.size() - give_m, |intrusion| {
            let (slopes, way_m) = self.with_itself().way_out(intrusion);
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
                        self.place_palm(self.with_itself(), side, part, cue);
                    }
                    self.close_gap(self.with_itself(), side, part, cue);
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
            let weight = grip * grips::closeness(source);
            if weight > 0.0 {
                let other = BodyPart::Hand(Side::Right);
                self.close_gap(self.with_itself(), Side::Left, other, &Cue::lasting(Side::Left, other, weight, 0.0));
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
    pub(super) fn place_palm(&mut self, pair: Pair, side: Side, part: BodyPart, cue: &Cue) {
        let reaching = pair.reaching(side, part);
        let Some(carrier) = reaching.carrier() else { return };
        let outward = reaching.outward(pair.bents[1].moves[carrier as usize].rotation);
        self.draw_palm(
            pair,
            [reaching.hand(), carrier],
            reaching.palm_and_place(outward, cue.gap_m * self.size()),
            cue.weight,
        );
    }

    pub(super) fn draw_palm(&mut self, pair: Pair, bones: [Bone; 2], [palm, place]: [Vec3; 2], weight: f32) {
        let miss = palm - place;
        let weight = weight::PALM_PLACE * weight * self.softening(miss.norm()).powf(1.5 * self.strength);
        for axis in [Vec3::x(), Vec3::y(), Vec3::z()] {
            self.want(pair.parting(bones, palm, axis), miss.dot(&axis), weight);
        }
    }

    pub(super) fn close_gap(&mut self, pair: Pair, side: Side, part: BodyPart, cue: &Cue) {
        let all = gaps::approaches(pair.bodies(), side, part);
        let Some(distance_m) = all.iter().map(|near| near.distance_m).reduce(f32::min) else { return };
        let shares = all.iter().map(|&near| (near, gaps::share(near.distance_m - distance_m, self.size())));
        let slopes = blend(shares.filter(|near| near.1 > 0.0).map(|(near, share)| (pair.way_out(near).0, share)));
        let (fault_m, share) = self.too_far(distance_m, cue);
        // Staying outside is another term's work. And a touch that is far out of reach is given up.
        let weight = weight::TOUCH_GAP * share * cue.weight * self.strength * self.softening(fault_m).powf(1.5);
        self.want(slopes, fault_m.max(-GIVE_M * self.size()), weight);
    }

    fn hold_at_height(&mut self, side: Side, cue: &Cue) {
        let (bone, leg_size) = (Bone::LeftHand.on(side), self.job.played.rig.size());
        let wrist = self.bent.posed.bone(bone).position;
        let on_seat_m = self.job.played.seat_rises_m.get(self.moment.frame).copied().unwrap_or(0.0);
        let fault_m = wrist.y - self.moment.source.figure.at(bone).y * leg_size - on_seat_m;
        let weight = weight::WRIST_HEIGHT * cue.weight * self.softening(fault_m).powf(1.5);
        self.want(self.bent.push(bone, wrist, Vec3::y()), fault_m, weight);
    }
}
