//! What the sources of a scene do to each other, from their skeletons. Lengths are for 0.85 m legs.

use anim_math::rest::{Instant, RestTest};
use anim_math::{Side, Vec3, curve, filter, horizontal};
use clip_format::{BodyPart, MuscleClip};
use muscle_space::Bone;

use crate::figure::Figure;
use crate::labels::{self, SHORTEST_S};
use crate::performer::Performer;
use crate::script::Cue;

const SAMPLES_HZ: f32 = 24.0;
/// Captures of two people share one skeleton, so what touched may be this far apart: a limb, and the trunk or the head.
const SLACK_M: [f32; 2] = [0.115, 0.06];
/// A hand that is only near a head, within this time of being on the shoulder beneath, was on that shoulder all along.
const SHOULDER_S: f32 = 1.0;
/// A shoulder is within the trunk's thickness too, but goes with the arm. So the arm counts as this much nearer.
const SHOULDER_LEAD_M: f32 = 0.05;
/// It has let go once it is so much further off.
const LETTING_GO_M: f32 = 0.04;
const TOGETHER: RestTest = RestTest { slower_than: 0.8, over_s: 0.16 };
/// A touch is prepared and let go over about twice this time.
const EASING_S: f32 = 0.17;
/// Meanwhile the gap grows by this many times the source's, which has its slack to make up.
const GAP_GROWTH: f32 = 1.5;
/// Up to the first of these distances between their hips two characters are placed by each other, and from the second not at all.
const NEAR_M: [f32; 2] = [1.2, 2.2];

/// A hand of one member of a scene, on a part of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Meeting {
    /// The one with the hand, and the one that is touched.
    pub members: [usize; 2],
    /// Which hand.
    pub side: Side,
    /// What it touches.
    pub part: BodyPart,
}

impl Meeting {
    pub(crate) fn has_hand_of(&self, member: usize) -> bool {
        self.members[0] == member || self.members[1] == member && matches!(self.part, BodyPart::Hand(_))
    }
}

/// One kind of meeting, in every sample.
#[derive(Clone, Debug)]
struct Course {
    meeting: Meeting,
    touches: Vec<bool>,
    weights: Vec<f32>,
    gaps_m: Vec<f32>,
}

/// Several clips of one length, as their sources stood in one world.
#[derive(Clone, Debug)]
pub struct Encounter {
    /// For each sample, each member's source.
    figures: Vec<Vec<Figure>>,
    pub(crate) step_s: f32,
    /// Each source's legs, over the mean of all.
    pub(crate) scales: Vec<f32>,
    courses: Vec<Course>,
}

impl Encounter {
    /// Each clip comes with the length of its source's legs, in any one unit.
    pub fn find(clips: &[(&MuscleClip, f32)]) -> Self {
        let duration_s = clips.iter().map(|(clip, _)| clip.duration_s() as f32).fold(0.0, f32::max);
        let steps = (duration_s * SAMPLES_HZ).ceil() as usize;
        let step_s = (duration_s / steps.max(1) as f32).max(1e-3);
        let mean = filter::mean(clips.iter().map(|&(_, legs)| legs)).unwrap_or(1.0);
        let scales = Vec::from_iter(clips.iter().map(|&(_, legs)| legs / mean));
        let performers = Vec::from_iter(clips.iter().map(|(clip, _)| Performer::new(clip)));
        let sample = |sample: usize| {
            let figure = |(own, &scale): (&Performer, _)| own.at((sample as f32 * step_s).into()).figure.scaled(scale);
            Vec::from_iter(performers.iter().zip(&scales).map(figure))
        };
        let mut encounter = Self { figures: (0..=steps).map(sample).collect(), step_s, scales, courses: Vec::new() };
        for (member, side) in (0..clips.len()).flat_map(|member| Side::BOTH.map(|side| (member, side))) {
            encounter.courses.extend(encounter.courses_of(member, side));
        }
        encounter
    }

    /// Whether no two of them ever come near each other.
    pub fn is_apart(&self) -> bool {
        (0..self.sample_count()).all(|sample| self.pairs().all(|members| self.nearness(sample, members) == 0.0))
    }

    /// Each touch, with its start and its end, in order of time.
    pub fn touches(&self) -> Vec<(Meeting, [f32; 2])> {
        let of_course = |course: &Course| {
            let span = |run: std::ops::Range<usize>| [run.start, run.end - 1].map(|sample| sample as f32 * self.step_s);
            Vec::from_iter(filter::runs(&course.touches).map(|run| (course.meeting, span(run))))
        };
        let mut touches = Vec::from_iter(self.courses.iter().flat_map(of_course));
        touches.sort_by(|a, b| a.1[0].total_cmp(&b.1[0]));
        touches
    }

    /// Gives up each touch that `can_meet` at none of its times. It is still among the [touches](Self::touches).
    pub(crate) fn keep_touches(&mut self, can_meet: impl Fn(Meeting, f32) -> bool) {
        for Course { meeting, touches, weights, .. } in &mut self.courses {
            for run in filter::runs(&Vec::from_iter(weights.iter().map(|&weight| weight > 0.0))) {
                let mut times_s = run.clone().filter(|&sample| touches[sample]).map(|own| own as f32 * self.step_s);
                if touches[run.clone()].contains(&true) && !times_s.any(|time_s| can_meet(*meeting, time_s)) {
                    weights[run].fill(0.0);
                }
            }
        }
    }

    pub(crate) fn sample_count(&self) -> usize {
        self.figures.len()
    }

    pub(crate) fn sample_at(&self, time_s: f32) -> usize {
        ((time_s / self.step_s).round() as usize).min(self.figures.len() - 1)
    }

    pub(crate) fn figures_at(&self, time_s: f32) -> &[Figure] {
        &self.figures[self.sample_at(time_s)]
    }

    /// Every two members, once.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        (0..self.scales.len()).flat_map(|second| (0..second).map(move |first| [first, second]))
    }

    /// From the hips of the second to those of the first, over the floor.
    pub(crate) fn between(&self, sample: usize, members: [usize; 2]) -> Vec3 {
        let [first, second] = members.map(|member| self.figures[sample][member].at(Bone::Hips));
        horizontal(first - second)
    }

    pub(crate) fn nearness(&self, sample: usize, members: [usize; 2]) -> f32 {
        1.0 - curve::smoothstep(NEAR_M[0], NEAR_M[1], self.between(sample, members).norm())
    }

    /// The meetings that are in force, with their weights and gaps.
    pub(crate) fn cues(&self, time_s: f32) -> impl Iterator<Item = (Meeting, Cue)> {
        self.courses.iter().filter_map(move |Course { meeting, weights, gaps_m, .. }| {
            let [weight, gap_m] = [weights, gaps_m].map(|all| curve::catmull_rom(all, f64::from(time_s / self.step_s)));
            let cue = Cue::lasting(meeting.side, meeting.part, weight?.min(1.0), gap_m?.max(0.0));
            (cue.weight > 0.01).then_some((*meeting, cue))
        })
    }

    /// From the middle of the part to the palm.
    fn offset(&self, sample: usize, Meeting { members, side, part }: Meeting) -> Vec3 {
        let [own, other] = members.map(|member| &self.figures[sample][member]);
        other.core(part).locate(own.palms[side.index()]).1
    }

    /// How much further apart they are than a touch may be.
    fn excess_m(&self, sample: usize, meeting: Meeting) -> f32 {
        let is_limb = matches!(meeting.part, BodyPart::Hand(_) | BodyPart::Forearm(_) | BodyPart::UpperArm(_));
        self.offset(sample, meeting).norm() - labels::thickness_m(meeting.part) - SLACK_M[usize::from(!is_limb)]
    }

    /// A hand on a shoulder is near the head too, so that needs more than the slack to be sure.
    fn is_beside_head(&self, sample: usize, meeting: Meeting) -> bool {
        meeting.part == BodyPart::Head && self.offset(sample, meeting).norm() > labels::thickness_m(BodyPart::Head)
    }

    /// Near and moving together is a touch, and so is a hit.
    fn sureness(&self, sample: usize, meeting: Meeting) -> f32 {
        let is_near = 1.0 - curve::smoothstep(0.0, LETTING_GO_M, self.excess_m(sample, meeting));
        if is_near == 0.0 {
            return 0.0;
        }
        let at = Instant { index: sample, count: self.figures.len(), step_s: self.step_s };
        let hits = labels::near(meeting.part, self.offset(sample, meeting).norm());
        is_near.min(TOGETHER.weight(at, |sample| self.offset(sample, meeting))).max(hits)
    }

    fn courses_of(&self, member: usize, side: Side) -> Vec<Course> {
        use BodyPart::*;
        let sided = [Hand, UpperArm, Forearm, Thigh].into_iter().flat_map(|part| Side::BOTH.map(part));
        let others = (0..self.scales.len()).filter(|&other| other != member);
        let kinds = sided.chain([Head, Chest]).flat_map(|part| others.clone().map(move |other| (other, part)));
        let meetings = Vec::from_iter(kinds.map(|(other, part)| Meeting { members: [member, other], side, part }));
        let mut shares = vec![Vec::new(); meetings.len()];
        for sample in 0..self.figures.len() {
            let mut own = vec![0.0; meetings.len()];
            let sure = meetings.iter().map(|&meeting| self.sureness(sample, meeting)).enumerate();
            let mut sure = Vec::from_iter(sure.filter(|&(_, sureness)| sureness > 0.0));
            // A hand takes its share first, and then the part whose skin is nearest.
            let rank = |own: Meeting| {
                let head_start_m = match own.part {
                    Hand(_) => 1.0,
                    UpperArm(_) => SHOULDER_LEAD_M,
                    _ => -f32::from(self.is_beside_head(sample, own)),
                };
                self.offset(sample, own).norm() - labels::thickness_m(own.part) - head_start_m
            };
            sure.sort_by(|a, b| rank(meetings[a.0]).total_cmp(&rank(meetings[b.0])));
            let mut total = 0.0f32;
            for (kind, sureness) in sure {
                own[kind] = (sureness - total).max(0.0);
                total = total.max(sureness);
            }
            shares.iter_mut().zip(own).for_each(|(all, share)| all.push(share));
        }
        self.prefer_shoulders(&meetings, &mut shares);
        // Two hands that meet are one touch, which the earlier member has.
        let is_own = |meeting: &Meeting| !matches!(meeting.part, Hand(_)) || meeting.members[1] > member;
        let own = meetings.into_iter().zip(shares).filter(|(meeting, _)| is_own(meeting));
        own.filter_map(|(meeting, shares)| self.course(meeting, &shares)).collect()
    }

    /// Keeps a hand from hopping between a shoulder and the head. `shares` has each meeting's, in every sample.
    fn prefer_shoulders(&self, meetings: &[Meeting], shares: &mut [Vec<f32>]) {
        for (head, &meeting) in meetings.iter().enumerate().filter(|(_, own)| own.part == BodyPart::Head) {
            let is_beneath = |own: &Meeting| {
                own.members == meeting.members && matches!(own.part, BodyPart::Chest | BodyPart::UpperArm(_))
            };
            let beneath = || meetings.iter().zip(&*shares).filter(|(own, _)| is_beneath(own));
            let on_shoulder = (0..self.figures.len()).map(|sample| beneath().map(|(_, own)| own[sample]).sum());
            let lately = filter::dilate(&Vec::<f32>::from_iter(on_shoulder), (SHOULDER_S / self.step_s) as usize);
            for sample in (0..self.figures.len()).filter(|&sample| self.is_beside_head(sample, meeting)) {
                shares[head][sample] *= 1.0 - lately[sample];
            }
        }
    }

    /// `None` if they never touch.
    fn course(&self, meeting: Meeting, shares: &[f32]) -> Option<Course> {
        let samples_in = |seconds: f32| seconds / self.step_s;
        let steady = filter::gaussian(shares, samples_in(SHORTEST_S[0] / 2.0));
        let touches = Vec::from_iter(steady.iter().map(|&share| share > 0.5));
        touches.contains(&true).then(|| {
            let firm = Vec::from_iter(steady.iter().map(|&share| curve::smoothstep(0.3, 0.7, share)));
            let weights =
                filter::gaussian(&filter::dilate(&firm, samples_in(EASING_S) as usize), samples_in(EASING_S / 2.0));
            let gap_m = |sample| GAP_GROWTH * self.excess_m(sample, meeting).max(0.0);
            Course { meeting, touches, weights, gaps_m: (0..shares.len()).map(gap_m).collect() }
        })
    }
}
