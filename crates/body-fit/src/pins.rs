//! A hand or a foot that the user wants at a point.

use anim_math::{Vec3, curve};
use body_shape::surface::Posed;
use contact_detect::Footholds;
use muscle_space::Limb;

use crate::Played;
use crate::figure::Figure;
use crate::job::{Freedom, Job};
use crate::moment::Moment;

/// A limb goes to its pin, and comes back, over this time.
const EASING_S: f32 = 0.4;
/// The body leans so far towards a pin that is out of reach, at human size, and no further.
const LEAN_M: f32 = 0.12;

/// The middle of a palm, or the ball of a foot, at a point for a time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pin {
    /// Whose hand or foot.
    pub limb: Limb,
    /// In model space.
    pub place: Vec3,
    /// When it arrives.
    pub start_s: f32,
    /// When it leaves.
    pub end_s: f32,
}

impl Pin {
    fn weight(&self, time_s: f32) -> f32 {
        1.0 - curve::smoothstep(0.0, EASING_S, (self.start_s - time_s).max(time_s - self.end_s))
    }
}

/// Where a limb's point should be at one moment, and how firmly.
#[derive(Clone, Copy)]
pub(crate) struct Pull {
    pub target: Vec3,
    pub weight: f32,
}

/// The point of a limb that is pinned.
pub(crate) fn point(job: &Job, posed: &Posed, limb: Limb) -> Vec3 {
    let (end, side) = (limb.bones()[2], limb.side());
    if limb.is_leg() {
        let sole = job.played.rig.sole(side);
        return posed.bone(end).point(Vec3::new(sole.toe.x, sole.heel().y, sole.toe.z));
    }
    let thickness_m = job.shape.solids().find(|solid| solid.bone() == end).map_or(0.0, |solid| solid.size_m().y);
    Figure::of_character(posed).palms[side.index()] - posed.bone(end).rotation * Vec3::y() * thickness_m / 2.0
}

/// From a limb's root to its point, if it is straight.
fn reach_m(job: &Job, posed: &Posed, limb: Limb) -> f32 {
    let [root, middle, end] = limb.bones().map(|bone| posed.bone(bone).position);
    (middle - root).norm() + (end - middle).norm() + 0.7 * (point(job, posed, limb) - end).norm()
}

pub(crate) fn pull(job: &Job, moment: &Moment, limb: Limb) -> Option<Pull> {
    let time_s = job.time_s(moment.frame);
    let pins = job.played.pins.iter().filter(|pin| pin.limb == limb).map(|pin| (pin.place, pin.weight(time_s)));
    let (sum, total) = pins.fold((Vec3::zeros(), 0.0), |(sum, total), (place, own)| (sum + place * own, total + own));
    (total > 0.0).then(|| {
        let (posed, weight) = (&moment.posed, total.min(1.0));
        let root = posed.bone(limb.bones()[0]).position;
        let within = (sum / total - root).cap_magnitude(reach_m(job, posed, limb) + LEAN_M * job.shape.size());
        Pull { target: point(job, posed, limb).lerp(&(root + within), weight), weight }
    })
}

/// What must move for the pins of a frame.
pub(crate) fn need(job: &Job, frame: usize, posed: &Posed) -> Freedom {
    let need = |pin: &Pin| {
        let way_m = (pin.place - posed.bone(pin.limb.bones()[0]).position).norm();
        if pin.limb.is_leg() || way_m > 0.9 * reach_m(job, posed, pin.limb) { Freedom::Whole } else { Freedom::Arms }
    };
    job.played.pins.iter().filter(|pin| pin.weight(job.time_s(frame)) > 0.0).map(need).max().unwrap_or(Freedom::None)
}

/// The furthest that each pin is missed by.
pub(crate) fn misses_m(job: &Job, motion: &anim_scene::Motion) -> Vec<f32> {
    let miss_m = |pin: &Pin| {
        let [first, last] =
            [pin.start_s, pin.end_s].map(|time_s| motion.rate().frames(time_s.max(0.0)).round() as usize);
        let frames =
            (first..=last.min(motion.frame_count() - 1)).step_by(motion.rate().whole_frames(job.samples.step_s));
        frames.map(|frame| (point(job, &job.posed(motion, frame), pin.limb) - pin.place).norm()).fold(0.0, f32::max)
    };
    job.played.pins.iter().map(miss_m).collect()
}

/// The footholds, without those of a foot that is pinned or on its way to a pin.
pub fn unpinned_footholds(played: &Played) -> Footholds {
    let mut footholds = played.footholds.clone();
    for pin in played.pins.iter().filter(|pin| pin.limb.is_leg()) {
        for (frame, is_planted) in footholds.planted[pin.limb.side().index()].iter_mut().enumerate() {
            *is_planted &= pin.weight(played.time_s(frame) as f32) == 0.0;
        }
    }
    footholds
}
