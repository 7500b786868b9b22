//! What rests on the floor and what the hands touch, from the source's skeleton alone. Lengths are for 0.85 m legs.

use std::ops::Range;

use anim_math::{Side, Vec3, filter, rotation};
use clip_format::{BodyPart, MuscleClip, Rest, Touch};
use muscle_space::Bone;

use crate::figure::{Figure, Performance, Performer};

/// Often enough to catch a clap.
const SAMPLING_HZ: f64 = 60.0;
/// Speeds are taken over twice this time, which evens out a capture's tremor.
const SPEED_S: f64 = 0.033;
const SHORTEST_S: f64 = 0.15;
/// A shorter break is a flicker of the thresholds.
const SHORTEST_BREAK_S: f64 = 0.07;

/// A joint that rests on the floor is lower and slower than this.
const WRIST_HEIGHT_M: f32 = 0.16;
const KNEE_HEIGHT_M: f32 = 0.13;
const ELBOW_HEIGHT_M: f32 = 0.08;
const SEAT_HEIGHT_M: f32 = 0.16;
const OVER_SHOULDER_M: f32 = 0.025;
const RESTING_M_S: f32 = 0.2;
/// A body rests on its lowest point if that is so near to the floor, and it is not on its feet.
const BODY_HEIGHT_M: f32 = 0.05;
const CROUCHED_M: f32 = 0.5;
/// The feet may misjudge the floor of a body that lies by this much.
const FLOOR_DOUBT_M: f32 = 0.3;

/// A hand that touches the body moves slower than this beside it.
const TOUCHING_M_S: f32 = 0.4;
/// Between two palms that touch.
pub(crate) const PALMS_APART_M: f32 = 0.09;
/// An arm that reaches further than this share of its length hangs beside the hip, and doesn't rest on it.
const BENT_ARM: f32 = 0.87;
/// Nor does it rest on a thigh that is bent from the trunk's line by less than this.
const RAISED_THIGH: f32 = 0.6;

/// A hand holds something if it stays this still while its shoulder travels many times as far.
const HOLDING_M_S: f32 = 0.12;
const SHOULDER_TRAVEL_M: f32 = 0.12;
const SHOULDER_OVER_HAND: f32 = 4.0;

/// What rests on the floor in a clip, and what its hands hold and touch, in order of their start.
///
/// A clip that doesn't know its source's stance is judged on a plain adult, whose hands follow its goals.
pub fn find_touches(clip: &MuscleClip) -> Vec<Touch> {
    let survey = Survey::new(clip);
    let mut touches = Vec::new();
    for kind in Touch::kinds() {
        // An edge lies between two samples, so that rounding a time can't move it across one.
        let edge_s = |sample: usize| ((sample as f64 - 0.5) * survey.step_s).clamp(0.0, clip.duration_s()) as f32;
        touches.extend(survey.runs(kind).map(|run| Touch::new(kind, edge_s(run.start), edge_s(run.end))));
    }
    touches.sort_by(|a, b| a.start_s.total_cmp(&b.start_s));
    touches
}

struct Survey {
    samples: Vec<Performance>,
    step_s: f64,
    floor_m: f32,
    /// The one part of the body that each hand rests on, in each sample.
    touched: [Vec<Option<BodyPart>>; 2],
}

impl Survey {
    fn new(clip: &MuscleClip) -> Self {
        let (rate, performer) = (clip.info().rate, Performer::new(clip));
        let stride = rate.whole_frames(SAMPLING_HZ.recip());
        let samples: Vec<Performance> = clip.frame_times().step_by(stride).map(|time_s| performer.at(time_s)).collect();
        // The clip's floor is where its feet stood. A body that mostly lies shows it better.
        let near_floor = samples.iter().map(|sample| sample.lowest_m).filter(|height| height.abs() < FLOOR_DOUBT_M);
        let floor_m = filter::percentile(near_floor, 0.25).unwrap_or_default();
        let mut survey = Self { samples, step_s: rate.time_s(stride), floor_m, touched: Default::default() };
        survey.touched = Side::BOTH.map(|side| (0..survey.samples.len()).map(|n| survey.touched_by(side, n)).collect());
        survey
    }

    fn samples_in(&self, seconds: f64) -> usize {
        ((seconds / self.step_s).round() as usize).max(1)
    }

    fn speed(&self, sample: usize, point: impl Fn(&Figure) -> Vec3) -> f32 {
        let reach = self.samples_in(SPEED_S);
        let (from, to) = (sample.saturating_sub(reach), (sample + reach).min(self.samples.len() - 1));
        let way = point(&self.samples[to].figure) - point(&self.samples[from].figure);
        way.norm() / ((to - from).max(1) as f64 * self.step_s) as f32
    }

    fn runs(&self, kind: (BodyPart, Rest)) -> impl Iterator<Item = Range<usize>> {
        let flags: Vec<bool> = (0..self.samples.len()).map(|sample| self.holds(kind, sample)).collect();
        let mut runs: Vec<Range<usize>> = Vec::new();
        for run in filter::runs(&flags) {
            match runs.last_mut().filter(|last| run.start - last.end < self.samples_in(SHORTEST_BREAK_S)) {
                Some(last) => last.end = run.end,
                None => runs.push(run),
            }
        }
        let shortest = self.samples_in(SHORTEST_S).min(self.samples.len());
        runs.into_iter().filter(move |run| match kind {
            (_, Rest::Part(BodyPart::Hand(_))) => true,
            (BodyPart::Hand(side), Rest::Hold) => run.len() >= shortest && self.bears_on(side, run),
            _ => run.len() >= shortest,
        })
    }

    fn holds(&self, (part, on): (BodyPart, Rest), sample: usize) -> bool {
        let Performance { figure, lowest_m, .. } = &self.samples[sample];
        let height_m = figure.joint_of(part).y - self.floor_m;
        let is_slower_than = |speed| self.speed(sample, |figure| figure.joint_of(part)) < speed;
        let rests_under = |limit_m| self.rests_under(part, sample, limit_m);
        match (part, on) {
            (BodyPart::Hand(_), Rest::Part(BodyPart::Hand(_))) => {
                (figure.palms[0] - figure.palms[1]).norm() < PALMS_APART_M
            }
            (BodyPart::Hand(side), Rest::Part(touched)) => self.touched[side.index()][sample] == Some(touched),
            (BodyPart::Hand(side), Rest::Hold) => {
                height_m >= WRIST_HEIGHT_M
                    && self.touched[side.index()][sample].is_none()
                    && is_slower_than(HOLDING_M_S)
            }
            (BodyPart::Hand(side), _) => self.is_on_floor(side, sample),
            (BodyPart::Body, _) => {
                let is_off_its_feet = height_m < CROUCHED_M || figure.at(Bone::Head).y - self.floor_m < CROUCHED_M;
                is_off_its_feet && (-FLOOR_DOUBT_M..BODY_HEIGHT_M).contains(&(lowest_m - self.floor_m))
            }
            (BodyPart::Elbow(_), _) => rests_under(ELBOW_HEIGHT_M),
            (BodyPart::Seat, _) => rests_under(SEAT_HEIGHT_M),
            _ => rests_under(KNEE_HEIGHT_M),
        }
    }

    fn rests_under(&self, part: BodyPart, sample: usize, limit_m: f32) -> bool {
        (-FLOOR_DOUBT_M..limit_m).contains(&(self.samples[sample].figure.joint_of(part).y - self.floor_m))
            && self.speed(sample, |figure| figure.joint_of(part)) < RESTING_M_S
    }

    /// A wrist that is higher than its shoulder may lie on the chest, so it must be right down.
    fn is_on_floor(&self, side: Side, sample: usize) -> bool {
        let shoulder_m = self.samples[sample].figure.at(Bone::LeftUpperArm.on(side)).y - self.floor_m;
        self.rests_under(
            BodyPart::Hand(side),
            sample,
            (shoulder_m + OVER_SHOULDER_M).clamp(ELBOW_HEIGHT_M, WRIST_HEIGHT_M),
        )
    }

    /// A still hand on a still body says nothing. One that stays put while the body moves is on something.
    fn bears_on(&self, side: Side, run: &Range<usize>) -> bool {
        let travel_m = |bone: Bone| {
            let places = self.samples[run.clone()].iter().map(|sample| sample.figure.at(bone.on(side)));
            let bounds =
                places.map(|place| (place, place)).reduce(|(low, high), (at, _)| (low.inf(&at), high.sup(&at)));
            bounds.map_or(0.0, |(low, high)| (high - low).norm())
        };
        travel_m(Bone::LeftUpperArm) > SHOULDER_TRAVEL_M.max(SHOULDER_OVER_HAND * travel_m(Bone::LeftHand))
    }

    /// The first of the parts that the palm is near and slow beside.
    fn touched_by(&self, side: Side, sample: usize) -> Option<BodyPart> {
        use BodyPart::*;
        let (figure, other) = (&self.samples[sample].figure, side.opposite());
        let [shoulder, elbow, wrist] =
            [Bone::LeftUpperArm, Bone::LeftLowerArm, Bone::LeftHand].map(|bone| figure.at(bone.on(side)));
        let is_bent = (wrist - shoulder).norm() < BENT_ARM * ((elbow - shoulder).norm() + (wrist - elbow).norm());
        let is_raised = |leg| {
            let (trunk, thigh) = (figure.core(Chest), figure.core(Thigh(leg)));
            rotation::angle_between_directions(trunk.at(0.0) - trunk.at(1.0), thigh.at(1.0) - thigh.at(0.0))
                > RAISED_THIGH
        };
        let from_centre = |figure: &Figure, part| {
            let (palm, core) = (figure.palms[side.index()], figure.core(part));
            match part {
                Hip(_) => {
                    palm - figure.at(Bone::LeftUpperLeg.on(side)).lerp(&figure.at(Bone::LeftUpperArm.on(side)), 0.2)
                }
                Chest => palm - core.at(core.locate(palm).0.max(0.3)),
                _ => core.locate(palm).1,
            }
        };
        let reaches_m = [
            (Head, 0.16),
            (Hip(side), 0.14),
            (Knee(side), 0.11),
            (Knee(other), 0.11),
            (UpperArm(other), 0.08),
            (Forearm(other), 0.07),
            (Chest, 0.15),
            (Thigh(side), 0.11),
            (Thigh(other), 0.11),
        ];
        let touches = |&(part, reach_m): &(BodyPart, f32)| {
            from_centre(figure, part).norm() < reach_m
                && if let Knee(leg) | Thigh(leg) = part { is_raised(leg) } else { is_bent }
                && self.speed(sample, |figure| from_centre(figure, part)) < TOUCHING_M_S
        };
        reaches_m.into_iter().find(touches).map(|(part, _)| part).filter(|_| !self.is_on_floor(side, sample))
    }
}
