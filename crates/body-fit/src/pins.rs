//! Holds each supporting hand and planted foot exactly still, in every frame. The solve does so only at its nodes.

use std::ops::Range;

use anim_math::nalgebra::Matrix3;
use anim_math::{Vec3, curve, filter, horizontal};
use clip_format::{BodyPart, Rest};
use muscle_space::Limb;

use crate::finish::Track;
use crate::hinges::Offsets;
use crate::job::{Job, Moment};
use crate::spans::Freedom;

/// A correction comes and goes over this time.
const FADE_S: f32 = 0.15;
const ROUNDS: usize = 2;
/// At human size, a limb doesn't bend for a way in which a radian would take it less far than this.
const DAMPING_M: f32 = 0.05;
/// The solve has given up on a pivot that is further off than this, so it is drawn no further.
const FURTHEST_M: f32 = 0.06;

struct Pin {
    frames: Range<usize>,
    /// Where a hand stays. A foot stays where it was planted.
    anchor: Option<Vec3>,
    /// What it corrects in its first frame, and in its last.
    at_ends: [Vec3; 2],
}

pub(crate) struct Pins<'a> {
    job: &'a Job<'a>,
    /// In order of time, for each limb.
    pins: [Vec<Pin>; 4],
}

impl<'a> Pins<'a> {
    pub(crate) fn new(job: &'a Job, track: &Track) -> Self {
        Self { job, pins: Limb::ALL.map(|limb| pins_of(job, track, limb)) }
    }

    /// `offsets` with each held limb bent to its pin.
    pub(crate) fn hold(&self, moment: &Moment, mut offsets: Offsets) -> Offsets {
        let (job, mut targets) = (self.job, [None; 4]);
        for round in 0..ROUNDS {
            let bent = job.hinges.bend(moment, &offsets);
            for limb in Limb::ALL {
                let (bone, pivot) = job.pivot(&bent.posed, limb);
                if round == 0 {
                    targets[limb as usize] = self.correction(moment, limb, pivot).map(|correction| pivot + correction);
                }
                let Some(target) = targets[limb as usize] else { continue };
                let unknowns = job.hinges.reaching[limb as usize].clone();
                let slopes = [Vec3::x(), Vec3::y(), Vec3::z()].map(|axis| bent.push(bone, pivot, axis));
                let motion_by = |unknown: usize| Vec3::from(slopes.each_ref().map(|slopes| slopes[unknown]));
                let reach: Matrix3<f32> = unknowns.clone().map(motion_by).map(|way| way * way.transpose()).sum();
                let damped = reach + Matrix3::identity() * (DAMPING_M * job.shape.size()).powi(2);
                let pull = damped.try_inverse().unwrap_or_default() * (target - pivot);
                unknowns.for_each(|unknown| offsets[unknown] += motion_by(unknown).dot(&pull));
            }
            if targets == [None; 4] {
                break;
            }
        }
        offsets
    }

    /// `None` if no pin is near in time.
    fn correction(&self, moment: &Moment, limb: Limb, pivot: Vec3) -> Option<Vec3> {
        let (pins, frame) = (&self.pins[limb as usize], moment.frame);
        let next = pins.partition_point(|pin| pin.frames.end <= frame);
        let (last, next) = (next.checked_sub(1).map(|last| &pins[last]), pins.get(next));
        if let Some(pin) = next.filter(|pin| pin.frames.contains(&frame)) {
            return Some(miss(self.job, moment, limb, pin.anchor, pivot));
        }
        let between = last.zip(next).map_or(usize::MAX, |(last, next)| next.frames.start + 1 - last.frames.end);
        let fade = self.job.played.motion.rate().whole_frames(FADE_S).min(between);
        let faded = |correction: Vec3, frames: usize| {
            (frames < fade).then(|| correction * (1.0 - curve::smoothstep(0.0, fade as f32, frames as f32)))
        };
        let going = last.and_then(|pin| faded(pin.at_ends[1], frame + 1 - pin.frames.end));
        let coming = next.and_then(|pin| faded(pin.at_ends[0], pin.frames.start - frame));
        going.into_iter().chain(coming).reduce(|a, b| a + b)
    }
}

fn miss(job: &Job, moment: &Moment, limb: Limb, anchor: Option<Vec3>, pivot: Vec3) -> Vec3 {
    let wanted = anchor.unwrap_or_else(|| moment.footholds[limb.side().index()]);
    horizontal(wanted - pivot).cap_magnitude(FURTHEST_M * job.shape.size())
}

fn pins_of(job: &Job, track: &Track, limb: Limb) -> Vec<Pin> {
    let frame_count = job.played.motion.frame_count();
    let is_held = |frame: usize| {
        if limb.is_leg() {
            return job.played.footholds.planted[limb.side().index()][frame] && job.freedom(frame) == Freedom::Whole;
        }
        let mut touches = job.script.around(job.time_s(frame), 1e-4);
        touches.any(|(_, touch)| touch.part == BodyPart::Hand(limb.side()) && !matches!(touch.on, Rest::Part(_)))
    };
    let solved = |frame: usize| {
        let moment = job.moment(frame);
        let (_, pivot) = job.pivot(&job.hinges.bend(&moment, &track.at(frame)).posed, limb);
        (moment, pivot)
    };
    let runs: Vec<Range<usize>> = filter::runs(&(0..frame_count).map(is_held).collect::<Vec<_>>()).collect();
    let middle = |run: &Range<usize>| (!limb.is_leg()).then(|| solved((run.start + run.end) / 2).1);
    let mut anchors: Vec<Option<Vec3>> = runs.iter().map(middle).collect();
    // A hand that is down across a loop's seam has one place.
    if let (Some(cycle), [first, .., last], [Some(before), .., Some(after)]) =
        (job.played.cycle, &runs[..], &mut anchors[..])
        && (first.start, last.end) == (0, frame_count)
    {
        *after = (*after + cycle.point(*before)) / 2.0;
        *before = cycle.inverse().point(*after);
    }
    let pin = |(frames, anchor): (Range<usize>, Option<Vec3>)| {
        let at_ends =
            [frames.start, frames.end - 1].map(solved).map(|(moment, pivot)| miss(job, &moment, limb, anchor, pivot));
        Pin { frames, anchor, at_ends }
    };
    runs.into_iter().zip(anchors).map(pin).collect()
}
