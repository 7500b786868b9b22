//! Holds each support, each planted foot and each pin exactly still, in every frame. The solve does so only at its nodes.

use crate::pins::{self, Pull};
use std::ops::Range;

use anim_math::nalgebra::{Matrix6, Vector6};
use anim_math::{Vec3, curve, filter, horizontal};
use body_shape::surface::Posed;
use clip_format::{BodyPart, Rest};
use muscle_space::{Bone, Limb};

use crate::hinges::Offsets;
use crate::job::{Freedom, Job};
use crate::moment::Moment;
use crate::track::Track;

/// A correction comes and goes over this time.
const FADE_S: f32 = 0.15;
const ROUNDS: usize = 2;
/// At human size, a limb doesn't bend for a way in which a radian would take it less far than this.
const DAMPING_M: f32 = 0.05;
/// The solve has given up on a point that is further off than this, so it is drawn no further.
const FURTHEST_M: f32 = 0.06;

/// A point of a limb that may be held.
#[derive(Clone, Copy, PartialEq)]
enum Point {
    /// A wrist, or a foot's toes.
    End(Limb),
    /// An elbow or a knee.
    Middle(Limb),
}

impl Point {
    fn both(limb: Limb) -> [Self; 2] {
        [Self::End(limb), Self::Middle(limb)]
    }

    /// Where it is, with the bone that moves it.
    fn place(self, job: &Job, posed: &Posed) -> (Bone, Vec3) {
        match self {
            Self::End(limb) => job.pivot(posed, limb),
            Self::Middle(limb) => (limb.bones()[0], posed.bone(limb.bones()[1]).position),
        }
    }

    /// The side, if it is a foot. That stays where it was planted, and the others where the solve has them.
    fn foot(self) -> Option<usize> {
        if let Self::End(limb) = self { limb.is_leg().then(|| limb.side().index()) } else { None }
    }

    /// `None` for a foot.
    fn part(self) -> Option<BodyPart> {
        match self {
            Self::End(limb) => (!limb.is_leg()).then(|| BodyPart::Hand(limb.side())),
            Self::Middle(limb) if limb.is_leg() => Some(BodyPart::Knee(limb.side())),
            Self::Middle(limb) => Some(BodyPart::Elbow(limb.side())),
        }
    }

    fn is_held(self, job: &Job, frame: usize) -> bool {
        if let Some(side) = self.foot() {
            return job.played.footholds.planted[side][frame] && job.freedom(frame) == Freedom::Whole;
        }
        let mut touches = job.script.around(job.time_s(frame), 1e-4);
        touches.any(|(_, touch)| Some(touch.part) == self.part() && !matches!(touch.on, Rest::Part(_)))
    }

    /// What its anchor is counted from. A keyed support goes where the source's does, as in a crawl in place.
    fn origin(self, job: &Job, moment: &Moment) -> Vec3 {
        let near =
            moment.source.skin.as_ref().zip(self.part()).and_then(|(skin, part)| skin.nearness((part, Rest::Floor)));
        near.map_or(Vec3::zeros(), |near| near.place * job.played.rig.leg_length_m())
    }
}

struct Hold {
    frames: Range<usize>,
    anchor: Vec3,
    /// What it corrects in its first frame, and in its last.
    at_ends: [Vec3; 2],
}

pub(crate) struct Anchors<'a> {
    job: &'a Job<'a>,
    /// In order of time, for both points of each limb.
    holds: [[Vec<Hold>; 2]; 4],
}

impl<'a> Anchors<'a> {
    pub(crate) fn new(job: &'a Job, track: &Track) -> Self {
        Self { job, holds: Limb::ALL.map(|limb| Point::both(limb).map(|point| holds_of(job, track, point))) }
    }

    /// `offsets` with each held limb bent to its holds.
    pub(crate) fn hold(&self, moment: &Moment, mut offsets: Offsets) -> Offsets {
        let (job, mut targets) = (self.job, [[None; 2]; 4]);
        if job.played.pins.is_empty() && self.holds.as_flattened().iter().all(Vec::is_empty) {
            return offsets;
        }
        for round in 0..ROUNDS {
            let bent = job.hinges.bend(moment, &offsets);
            for limb in Limb::ALL {
                // Three equations for each of the two points, by how firmly it is held.
                let (mut slopes, mut misses) = ([Offsets::zeros(); 6], Vector6::zeros());
                for (which, point) in Point::both(limb).into_iter().enumerate() {
                    let pinned = pins::pull(job, moment, limb).filter(|_| point == Point::End(limb));
                    let (bone, mut place) = point.place(job, &bent.posed);
                    let target = &mut targets[limb as usize][which];
                    if let Some(Pull { target: wanted, weight }) = pinned {
                        place = pins::point(job, &bent.posed, limb);
                        let way = (wanted - place).cap_magnitude(FURTHEST_M * job.shape.size());
                        target.get_or_insert((place + way * weight, weight.sqrt()));
                    } else if round == 0 {
                        let found = self.correction(&self.holds[limb as usize][which], moment, point, place);
                        *target = found.map(|(correction, firmness)| {
                            (place + correction * job.inwardness(moment.frame), firmness)
                        });
                    }
                    let Some((target, firmness)) = *target else { continue };
                    for axis in 0..3 {
                        slopes[3 * which + axis] = bent.push(bone, place, Vec3::ith(axis, firmness));
                        misses[3 * which + axis] = (target - place)[axis] * firmness;
                    }
                }
                if misses == Vector6::zeros() {
                    continue;
                }
                let unknowns = job.hinges.reaching[limb as usize].clone();
                let motion_by = |unknown: usize| Vector6::from(slopes.each_ref().map(|slopes| slopes[unknown]));
                let reach: Matrix6<f32> = unknowns.clone().map(motion_by).map(|way| way * way.transpose()).sum();
                let damped = reach + Matrix6::identity() * (DAMPING_M * job.shape.size()).powi(2);
                let pull = damped.cholesky().map(|factors| factors.solve(&misses)).unwrap_or_default();
                unknowns.for_each(|unknown| offsets[unknown] += motion_by(unknown).dot(&pull));
            }
            if targets == [[None; 2]; 4] {
                break;
            }
        }
        offsets
    }

    /// The way to where a point is held, and how firmly. `None` if no hold is near in time.
    fn correction(&self, holds: &[Hold], moment: &Moment, point: Point, place: Vec3) -> Option<(Vec3, f32)> {
        let frame = moment.frame;
        let next = holds.partition_point(|hold| hold.frames.end <= frame);
        let (last, next) = (next.checked_sub(1).map(|last| &holds[last]), holds.get(next));
        if let Some(hold) = next.filter(|hold| hold.frames.contains(&frame)) {
            return Some((miss(self.job, moment, point, hold.anchor, place), 1.0));
        }
        let between = last.zip(next).map_or(usize::MAX, |(last, next)| next.frames.start + 1 - last.frames.end);
        let fade = self.job.played.motion.rate().whole_frames(FADE_S).min(between);
        let faded = |correction: Vec3, frames: usize| {
            let share = 1.0 - curve::smoothstep(0.0, fade as f32, frames as f32);
            (frames < fade).then(|| (correction * share, share.sqrt()))
        };
        let going = last.and_then(|hold| faded(hold.at_ends[1], frame + 1 - hold.frames.end));
        let coming = next.and_then(|hold| faded(hold.at_ends[0], hold.frames.start - frame));
        going.into_iter().chain(coming).reduce(|a, b| (a.0 + b.0, a.1.hypot(b.1)))
    }
}

fn miss(job: &Job, moment: &Moment, point: Point, anchor: Vec3, place: Vec3) -> Vec3 {
    let wanted = point.foot().map_or(anchor + point.origin(job, moment), |side| moment.footholds[side]);
    // A pin may pull at the whole body, and would lift it off its feet.
    let keeps_height = point.foot().is_some() && !job.played.pins.is_empty();
    let way = if keeps_height { wanted - place } else { horizontal(wanted - place) };
    way.cap_magnitude(FURTHEST_M * job.shape.size())
}

fn holds_of(job: &Job, track: &Track, point: Point) -> Vec<Hold> {
    let frame_count = job.played.motion.frame_count();
    let solved = |frame: usize| {
        let moment = job.moment(frame);
        let (_, place) = point.place(job, &job.hinges.bend(&moment, &track.at(frame)).posed);
        (moment, place)
    };
    let held: Vec<bool> = (0..frame_count).map(|frame| point.is_held(job, frame)).collect();
    let runs: Vec<Range<usize>> = filter::runs(&held).collect();
    let anchor = |run: &Range<usize>| {
        // A pinned end can't be corrected, so a support that reaches one stays where that has it.
        let end = [0, frame_count - 1].into_iter().find(|end| job.pins_ends() && run.contains(end));
        let (moment, place) = solved(end.unwrap_or((run.start + run.end) / 2));
        place - point.origin(job, &moment)
    };
    let mut anchors: Vec<Vec3> = runs.iter().map(anchor).collect();
    // A support that is down across a loop's seam has one place.
    if let (Some(cycle), [first, .., last], [before, .., after]) = (job.played.cycle, &runs[..], &mut anchors[..])
        && (first.start, last.end) == (0, frame_count)
        && !job.pins_ends()
    {
        *after = (*after + cycle.point(*before)) / 2.0;
        *before = cycle.inverse().point(*after);
    }
    let hold = |(frames, anchor): (Range<usize>, Vec3)| {
        let at_ends =
            [frames.start, frames.end - 1].map(solved).map(|(moment, place)| miss(job, &moment, point, anchor, place));
        Hold { frames, anchor, at_ends }
    };
    runs.into_iter().zip(anchors).map(hold).collect()
}
