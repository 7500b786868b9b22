//! Characters stay out of each other, and their hands meet what they touch. Each gives way as the other does.

use anim_math::{Side, Vec3, normalize_or};
use clip_format::BodyPart;
use muscle_space::Bone;

use super::hands::Pair;
use super::{GIVE_M, NEAR_M, Terms, weight};
use crate::encounter::Meeting;
use crate::gaps::{self, Approach};
use crate::job::Company;
use crate::script::Cue;

impl<'a> Terms<'a> {
    fn pair(&self, company: Company<'a>, members: [usize; 2]) -> Pair<'a> {
        let sources = company.encounter.figures_at(self.job.time_s(self.moment.frame));
        Pair {
            bents: members.map(|member| self.cast[member]),
            sources: members.map(|member| &sources[member]),
            are_solved: members.map(|member| member == company.member),
        }
    }

    /// Its size over that of the smallest. What is between characters counts alike for all, and as the smallest sees it.
    fn largeness(&self) -> f32 {
        self.size() / self.cast.iter().map(|bent| bent.posed.shape.size()).fold(f32::MAX, f32::min)
    }

    fn keep_out(&mut self, pair: Pair, intrusion: Approach) {
        let (slopes, way_m) = pair.way_out(intrusion);
        let weight = weight::INSIDE_OTHER * self.largeness() * self.strength * intrusion.share;
        self.keep_clear(slopes, way_m + GIVE_M * self.size() / self.largeness(), weight);
    }

    fn others(&self, company: Company) -> impl Iterator<Item = usize> + use<> {
        let own = company.member;
        (0..self.cast.len()).filter(move |&other| other != own)
    }

    pub(super) fn keep_arms_out_of_partners(&mut self, company: Company<'a>) {
        for other in self.others(company) {
            let pair = self.pair(company, [company.member, other]);
            gaps::each_arm_in_other(pair.bodies(), (NEAR_M - GIVE_M) * self.size(), |own| self.keep_out(pair, own));
            let pair = self.pair(company, [other, company.member]);

            gaps::each_core_in_hand(pair.bodies(), (NEAR_M - GIVE_M) * self.size(), |own| self.keep_out(pair, own));
        }
    }

    pub(super) fn keep_trunk_out_of_partners(&mut self, company: Company<'a>) {
        for members in self.others(company).flat_map(|other| [[company.member, other], [other, company.member]]) {
            let pair = self.pair(company, members);
            gaps::each_core_in_other(pair.bodies(), (NEAR_M - GIVE_M) * self.size(), |own| self.keep_out(pair, own));
        }
    }

    /// Whoever is touched comes to meet the hand too, so a tall character stoops as a short one reaches up.
    pub(super) fn touch_partners(&mut self, company: Company<'a>) {
        let cues = company.encounter.cues(self.job.time_s(self.moment.frame));
        for (Meeting { members, side, part }, cue) in cues.filter(|(own, _)| own.members.contains(&company.member)) {
            let pair = self.pair(company, members);
            let cue = Cue { weight: cue.weight * self.largeness(), gap_m: cue.gap_m / self.largeness(), ..cue };
            match part {
                BodyPart::Hand(other_side) => self.clasp(pair, [side, other_side], &cue),
                _ => self.place_palm(pair, side, part, &Cue { weight: weight::PARTNER * cue.weight, ..cue }),
            }
            self.close_gap(pair, side, part, &cue);
        }
    }

    /// Two hands that hold each other lie palm on palm, as far as they were turned that way.
    fn clasp(&mut self, pair: Pair, sides: [Side; 2], cue: &Cue) {
        let hands = sides.map(|side| Bone::LeftHand.on(side));
        let normals = [0, 1].map(|body| pair.bents[body].posed.bone(hands[body]).rotation * -Vec3::y());
        let played = [0, 1].map(|body| pair.bents[body].moves[hands[body] as usize].rotation.inverse() * normals[body]);
        let reaching = pair.reaching(sides[0], BodyPart::Hand(sides[1]));
        let as_in_source = reaching.outward(anim_math::Quat::identity());
        let outward = normalize_or(played[1] - played[0] + 0.5 * as_in_source, as_in_source);
        let places = reaching.palm_and_place(outward, cue.gap_m * self.size());
        self.draw_palm(pair, hands, places, weight::PARTNER * cue.weight);
        for body in [0, 1].into_iter().filter(|&body| pair.are_solved[body]) {
            let wanted = [-outward, outward][body];
            self.want_direction(
                hands[body],
                normals[body],
                wanted,
                weight::FLATNESS * cue.weight * played[body].dot(&wanted).max(0.0),
            );
        }
    }
}
