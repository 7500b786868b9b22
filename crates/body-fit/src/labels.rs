//! What rests on the floor and what the hands touch, from the source's skeleton alone. Lengths are for 0.85 m legs.
//!
//! Each label is a weight, made of one test of nearness and one of rest. A touch lasts while that is over a half.

use std::ops::Range;

use anim_math::rest::{Instant, RestTest, under};
use anim_math::{Side, Vec3, filter, horizontal, rotation};
use clip_format::{BodyPart, MuscleClip, Rest, Touch};
use muscle_space::Bone;

use crate::figure::Figure;
use crate::performer::{Performance, Performer};

/// The fit gives a touch no weight up to the first of these lengths, and all of it from the second. A clap is shorter.
pub(crate) const SHORTEST_S: [f32; 2] = [0.1, 0.2];
/// A weight is smoothed over this time, so that a flicker doesn't break a touch.
const FLICKER_S: f32 = 0.025;

const RESTING: RestTest = RestTest { slower_than: 0.2, over_s: 0.066 };
/// Beside the part that the hand touches.
const TOUCHING: RestTest = RestTest { slower_than: 0.4, ..RESTING };
const HOLDING: RestTest = RestTest { slower_than: 0.12, ..RESTING };

/// A surface is near within this distance.
const NEAR_M: f32 = 0.035;
/// Between two palms that touch.
pub(crate) const PALMS_APART_M: f32 = 0.09;
/// Captured wrists float. One that must hold the body up is on the floor up to the second of these heights.
const WRIST_HEIGHTS_M: [f32; 2] = [0.16, 0.35];
/// Shoulders that are further than this beside the feet need another support.
const BEYOND_FEET_M: f32 = 0.65;
/// The thigh and the shin hold a resting knee this much higher than its own flesh would: kneeling, and lying.
const UNDER_KNEE_M: [f32; 2] = [0.02, 0.075];
const CROUCHED_M: f32 = 0.5;
/// The feet may misjudge the floor of a body that lies by this much.
const FLOOR_DOUBT_M: f32 = 0.3;

/// An arm that reaches further than this share of its length hangs beside the hip, and doesn't rest on it.
const BENT_ARM: f32 = 0.87;
/// Nor does it rest on a thigh that is bent from the trunk's line by less than this.
const RAISED_THIGH: f32 = 0.6;
/// A hand holds something if it stays still while its shoulder travels this far, and many times as far as it does.
const SHOULDER_TRAVEL_M: f32 = 0.12;
const SHOULDER_OVER_HAND: f32 = 4.0;

/// From the middle of a plain adult's part to its skin.
pub(crate) fn thickness_m(part: BodyPart) -> f32 {
    match part {
        BodyPart::Head | BodyPart::Seat => 0.125,
        BodyPart::Chest | BodyPart::Hip(_) => 0.11,
        BodyPart::Thigh(_) | BodyPart::Knee(_) => 0.075,
        BodyPart::Body => 0.015,
        BodyPart::Forearm(_) => 0.035,
        _ => 0.045,
    }
}

/// The one test of nearness. `distance_m` is from the middle of `part`.
pub(crate) fn near(part: BodyPart, distance_m: f32) -> f32 {
    under(distance_m, thickness_m(part) + NEAR_M)
}

/// What rests on the floor in a clip, and what its hands hold and touch, in order of their start.
///
/// A clip that doesn't know its source's stance is judged on a plain adult, whose hands follow its goals.
pub fn find_touches(clip: &MuscleClip) -> Vec<Touch> {
    let survey = Survey::new(clip);
    let mut touches = Vec::new();
    for kind in Touch::kinds() {
        // An edge lies between two frames, so that rounding a time can't move it across one.
        let edge_s = |frame: usize| ((frame as f32 - 0.5) * survey.step_s).clamp(0.0, clip.duration_s() as f32);
        touches.extend(survey.runs(kind).into_iter().map(|run| Touch::new(kind, edge_s(run.start), edge_s(run.end))));
    }
    touches.sort_by(|a, b| a.start_s.total_cmp(&b.start_s));
    touches
}

struct Survey {
    frames: Vec<Performance>,
    step_s: f32,
    floor_m: f32,
    /// The part of the body that each hand rests on most in each frame, and how surely.
    touched: [Vec<Option<(BodyPart, f32)>>; 2],
}

impl Survey {
    fn new(clip: &MuscleClip) -> Self {
        let performer = Performer::new(clip);
        let frames: Vec<Performance> = clip.frame_times().map(|time_s| performer.at(time_s)).collect();
        // The clip's floor is where its feet stood. A body that mostly lies shows it better.
        let near_floor = frames.iter().map(|frame| frame.lowest_m).filter(|height| height.abs() < FLOOR_DOUBT_M);
        let floor_m = filter::percentile(near_floor, 0.25).unwrap_or_default();
        let mut survey =
            Self { frames, step_s: clip.info().rate.step_s() as f32, floor_m, touched: Default::default() };
        survey.touched = Side::BOTH.map(|side| (0..survey.frames.len()).map(|n| survey.touched_by(side, n)).collect());
        survey
    }

    /// `weight`, by how surely a point rests. That is only worked out where it matters.
    fn resting(&self, weight: f32, test: RestTest, frame: usize, point: impl Fn(&Figure) -> Vec3) -> f32 {
        let at = Instant { index: frame, count: self.frames.len(), step_s: self.step_s };
        if weight > 0.0 { weight.min(test.weight(at, |frame| point(&self.frames[frame].figure))) } else { 0.0 }
    }

    fn runs(&self, kind: (BodyPart, Rest)) -> Vec<Range<usize>> {
        let mut weights: Vec<f32> = (0..self.frames.len()).map(|frame| self.weight(kind, frame)).collect();
        let is_clap = matches!(kind.1, Rest::Part(BodyPart::Hand(_)));
        if !is_clap && weights.iter().any(|&weight| weight > 0.5) {
            weights = filter::gaussian(&weights, FLICKER_S / self.step_s);
        }
        let flags: Vec<bool> = weights.iter().map(|&weight| weight > 0.5).collect();
        let lasts = |run: &Range<usize>| run.len() as f32 * self.step_s > SHORTEST_S[0] || run.len() == flags.len();
        let counts = |run: &Range<usize>| match kind {
            (BodyPart::Hand(side), Rest::Hold) => lasts(run) && self.bears_on(side, run),
            _ => is_clap || lasts(run),
        };
        filter::runs(&flags).filter(counts).collect()
    }

    fn weight(&self, (part, on): (BodyPart, Rest), frame: usize) -> f32 {
        let Performance { figure, lowest_m, .. } = &self.frames[frame];
        let height_m = |point: Vec3| point.y - self.floor_m;
        let touched = |side: Side| self.touched[side.index()][frame];
        match (part, on) {
            (BodyPart::Hand(_), Rest::Part(BodyPart::Hand(_))) => {
                under((figure.palms[0] - figure.palms[1]).norm(), PALMS_APART_M)
            }
            (BodyPart::Hand(side), Rest::Part(part)) => {
                touched(side).filter(|&(own, _)| own == part).map_or(0.0, |(_, weight)| weight)
            }
            (BodyPart::Hand(side), Rest::Hold) => {
                let is_elsewhere = self.hand_is_down(side, frame).max(touched(side).map_or(0.0, |(_, weight)| weight));
                self.resting(1.0 - is_elsewhere, HOLDING, frame, |figure| figure.joint_of(part))
            }
            (BodyPart::Hand(side), _) => self.on_floor(part, frame, self.hand_is_down(side, frame)),
            (BodyPart::Body, _) if lowest_m - self.floor_m < -FLOOR_DOUBT_M => 0.0,
            (BodyPart::Body, _) => {
                let top_m = height_m(figure.joint_of(part)).min(height_m(figure.at(Bone::Head)));
                under(top_m, CROUCHED_M).min(near(part, lowest_m - self.floor_m))
            }
            (BodyPart::Knee(_), _) => {
                let [kneeling_m, lying_m] = UNDER_KNEE_M;
                let is_lying = near(BodyPart::Seat, height_m(figure.joint_of(BodyPart::Seat)));
                let held_m = kneeling_m.max(lying_m * is_lying);
                self.on_floor(part, frame, near(part, height_m(figure.joint_of(part)) - held_m))
            }
            _ => self.on_floor(part, frame, near(part, height_m(figure.joint_of(part)))),
        }
    }

    fn on_floor(&self, part: BodyPart, frame: usize, nearness: f32) -> f32 {
        let has_fallen_past = self.frames[frame].lowest_m - self.floor_m < -FLOOR_DOUBT_M;
        self.resting(if has_fallen_past { 0.0 } else { nearness }, RESTING, frame, |figure| figure.joint_of(part))
    }

    /// How surely a wrist is low enough to be on the floor.
    fn hand_is_down(&self, side: Side, frame: usize) -> f32 {
        let figure = &self.frames[frame].figure;
        let height_m = |bone: Bone| figure.at(bone).y - self.floor_m;
        let [shoulder_m, wrist_m] = [Bone::LeftUpperArm, Bone::LeftHand].map(|bone| height_m(bone.on(side)));
        let [usual_m, bearing_m] = WRIST_HEIGHTS_M;
        // A wrist that is higher than its shoulder may lie on the chest, so it must be right down.
        let as_usual = under(wrist_m, (shoulder_m + NEAR_M).clamp(usual_m / 2.0, usual_m));

        let on_foot = |foot: Bone| {
            let beside_m = horizontal(figure.at(Bone::LeftUpperArm.on(side)) - figure.at(foot)).norm();
            under(beside_m, BEYOND_FEET_M).min(under(height_m(foot), CROUCHED_M))
        };
        let others = [Bone::Hips, Bone::LeftLowerLeg, Bone::RightLowerLeg, Bone::LeftLowerArm.on(side)];
        let on_others = others.map(|bone| under(height_m(bone), usual_m));
        let is_held_up =
            on_others.into_iter().chain([Bone::LeftFoot, Bone::RightFoot].map(on_foot)).fold(0.0, f32::max);
        let is_propped = 1.0 - under(shoulder_m - wrist_m, usual_m);
        as_usual.max(under(wrist_m, bearing_m).min(is_propped).min(1.0 - is_held_up))
    }

    /// A still hand on a still body says nothing. One that stays put while the body moves is on something.
    fn bears_on(&self, side: Side, run: &Range<usize>) -> bool {
        let travel_m = |bone: Bone| {
            let places = self.frames[run.clone()].iter().map(|frame| frame.figure.at(bone.on(side)));
            let bounds =
                places.map(|place| (place, place)).reduce(|(low, high), (at, _)| (low.inf(&at), high.sup(&at)));
            bounds.map_or(0.0, |(low, high)| (high - low).norm())
        };
        travel_m(Bone::LeftUpperArm) > SHOULDER_TRAVEL_M.max(SHOULDER_OVER_HAND * travel_m(Bone::LeftHand))
    }

    /// The part that the palm is most surely near and slow beside.
    fn touched_by(&self, side: Side, frame: usize) -> Option<(BodyPart, f32)> {
        use BodyPart::*;
        let (figure, other) = (&self.frames[frame].figure, side.opposite());
        let [shoulder, elbow, wrist] =
            [Bone::LeftUpperArm, Bone::LeftLowerArm, Bone::LeftHand].map(|bone| figure.at(bone.on(side)));
        let is_bent = (wrist - shoulder).norm() < BENT_ARM * ((elbow - shoulder).norm() + (wrist - elbow).norm());
        let is_raised = |leg| {
            let (trunk, thigh) = (figure.core(Chest), figure.core(Thigh(leg)));
            rotation::angle_between_directions(trunk.at(0.0) - trunk.at(1.0), thigh.at(1.0) - thigh.at(0.0))
                > RAISED_THIGH
        };
        let from_middle = |figure: &Figure, part| {
            let (palm, core) = (figure.palms[side.index()], figure.core(part));
            match part {
                Hip(_) => {
                    palm - figure.at(Bone::LeftUpperLeg.on(side)).lerp(&figure.at(Bone::LeftUpperArm.on(side)), 0.2)
                }
                Chest => palm - core.at(core.locate(palm).0.max(0.3)),
                _ => core.locate(palm).1,
            }
        };
        // A knee is part of its thigh, and arms lie on the chest. So the small parts take their share first.
        let parts = [
            Head,
            Hip(side),
            Knee(side),
            Knee(other),
            UpperArm(other),
            Forearm(other),
            Chest,
            Thigh(side),
            Thigh(other),
        ];
        let on_floor = self.on_floor(Hand(side), frame, self.hand_is_down(side, frame));
        let (mut total, mut most) = (on_floor, None::<(BodyPart, f32)>);
        for part in parts {
            let nearness = near(part, from_middle(figure, part).norm());
            if nearness > 0.0 && if let Knee(leg) | Thigh(leg) = part { is_raised(leg) } else { is_bent } {
                let weight = self.resting(nearness, TOUCHING, frame, |figure| from_middle(figure, part));
                let share = (weight - total).max(0.0);
                total += share;
                most = most.filter(|&(_, most)| most >= share).or(Some((part, share)));
            }
        }
        most.map(|(part, _)| (part, total - on_floor))
    }
}
