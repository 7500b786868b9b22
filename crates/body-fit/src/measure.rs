//! How a motion meets the floor and itself.

use crate::pins;
use anim_math::{Side, Transform, Vec3, horizontal};
use anim_scene::Motion;
use body_shape::Shape;
use body_shape::surface::{Patch, Posed};
use clip_format::{BodyPart, Rest, Touch};
use muscle_space::Bone;

use crate::figure::Figure;
use crate::gaps::{self, Underside};
use crate::job::{Freedom, Job};

/// At human size, a lesser fault than this is not worth changing a motion for.
pub(crate) const SLIGHT_M: f32 = 0.01;

/// What is wrong with a motion on a shape. It is measured about 24 times a second.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Faults {
    /// The deepest that any of the skin is under the floor.
    pub under_floor_m: f32,
    /// The deepest that a hand or a forearm is in a collider.
    pub inside_m: f32,
    /// When those two are, in the clip.
    pub worst_times_s: [f32; 2],
    /// One for each touch of the clip.
    pub touches: Vec<Kept>,
    /// The most by which the skin is deeper under the floor than the source's.
    pub sunk: Excess,
    /// The most by which an arm is deeper in the body than the source's.
    pub buried: Excess,
    /// The furthest that each pin is missed by.
    pub pin_misses_m: Vec<f32>,
}

/// How much worse than its source a motion is, at its worst.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Excess {
    /// By how much.
    pub depth_m: f32,
    /// When, in the clip.
    pub time_s: f32,
}

impl Excess {
    pub(crate) fn include(&mut self, depth_m: f32, time_s: f32) {
        if depth_m > self.depth_m {
            *self = Self { depth_m, time_s };
        }
    }
}

/// How well one touch is kept.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Kept {
    /// The touch.
    pub touch: Touch,
    /// The mean distance between the surfaces that should meet, whether apart or in each other. A hold has none.
    pub gap_m: Option<f32>,
    /// The mean speed over the ground of a hand, an elbow or a knee that supports.
    pub slide_m_s: Option<f32>,
}

impl Faults {
    pub(crate) fn is_worse_than(&self, other: &Self, size: f32) -> bool {
        let sum_m = |faults: &Self| faults.under_floor_m + faults.inside_m;
        sum_m(self) > sum_m(other) + SLIGHT_M * size
    }
}

/// The running sums of one touch.
#[derive(Clone, Default)]
struct Tally {
    gap_m: f32,
    gaps: usize,
    way_m: f32,
    first_s: f32,
    last: Option<(f32, Vec3)>,
}

impl Tally {
    fn follow(&mut self, time_s: f32, joint: Vec3) {
        match self.last.replace((time_s, joint)) {
            Some((_, before)) => self.way_m += horizontal(joint - before).norm(),
            None => self.first_s = time_s,
        }
    }

    fn kept(&self, touch: Touch) -> Kept {
        let lasts_s = self.last.map(|(time_s, _)| time_s - self.first_s).filter(|&seconds| seconds > 0.0);
        Kept {
            touch,
            gap_m: (self.gaps > 0).then(|| self.gap_m / self.gaps as f32),
            slide_m_s: lasts_s.map(|seconds| self.way_m / seconds),
        }
    }
}

fn gap_m(job: &Job, posed: &Posed, underside: &Underside, touch: &Touch) -> Option<f32> {
    match (touch.part, touch.on) {
        (BodyPart::Hand(side), Rest::Part(part)) => {
            gaps::approaches([posed; 2], side, part).iter().map(|near| near.distance_m).reduce(f32::min)
        }
        (part, Rest::Floor) => underside.lowest_m(|patch| job.bears(patch, part)),
        _ => None,
    }
}

/// Planting the feet is another's work, and a boot's shaft goes with its foot.
pub(crate) fn is_of_foot(patch: &Patch) -> bool {
    let bone = patch.bone.on(Side::Left);
    matches!(bone, Bone::LeftFoot | Bone::LeftToes) || bone == Bone::LeftLowerLeg && patch.along > 0.5
}

/// The faults of `motion`, and what must move to repair those of each sample.
pub(crate) fn scan(job: &Job, motion: &Motion) -> (Faults, Vec<Freedom>) {
    let (mut faults, mut tallies) = (Faults::default(), vec![Tally::default(); job.script.touches.len()]);
    let mut deepest = [Excess::default(); 2];
    let slight_m = SLIGHT_M * job.shape.size();
    let need = |sample: usize| {
        let frame = job.samples.frame(sample);
        let (posed, time_s, mut need) = (job.posed(motion, frame), job.time_s(frame), Freedom::None);
        let mut needs = |is_needed: bool, freedom| need = need.max(if is_needed { freedom } else { Freedom::None });

        let (underside, source) = (Underside::new(&posed), job.source(frame));
        for (index, patch) in posed.patches().iter().enumerate() {
            let depth_m = underside.depth_under(index, 0.0);
            let excess_m = (depth_m + job.floor_m(&source, patch.bone)).max(0.0);
            deepest[0].include(if source.skin.is_some() { depth_m } else { excess_m }, time_s);
            faults.sunk.include(excess_m, time_s);
            needs(excess_m > slight_m && !is_of_foot(patch), Freedom::Whole);
        }
        gaps::each_intrusion(&posed, 0.0, |intrusion| {
            let excess_m = -intrusion.distance_m - job.allowed_depth_m(&source, intrusion.patch.bone);
            deepest[1].include(-intrusion.distance_m, time_s);
            faults.buried.include(excess_m, time_s);
            needs(excess_m > slight_m, Freedom::Arms);
        });
        needs(true, pins::need(job, frame, &posed));
        needs(job.grip(frame, &source) > 0.1, Freedom::Arms);
        let rests = source.skin.iter().flat_map(|skin| &skin.near).any(|near| near.kind.1 == Rest::Floor);
        needs(rests, Freedom::Whole);
        for (index, touch) in job.script.around(time_s, job.samples.step_s / 2.0) {
            let (tally, gap_m) = (&mut tallies[index], gap_m(job, &posed, &underside, touch));
            let is_brief = touch.end_s - touch.start_s < job.samples.step_s;
            if is_brief || (touch.start_s..=touch.end_s).contains(&time_s) {
                tally.gap_m += gap_m.unwrap_or(0.0).abs();
                tally.gaps += usize::from(gap_m.is_some());
                if touch.part.side().is_some() && !matches!(touch.on, Rest::Part(_)) {
                    tally.follow(time_s, Figure::of_character(&posed).joint_of(touch.part));
                }
            }
            let is_open = gap_m.is_some_and(|gap_m| gap_m > slight_m);
            match (touch.part, touch.on) {
                _ if source.skin.as_ref().is_some_and(|skin| skin.tells_of(touch)) => {}
                (BodyPart::Hand(_) | BodyPart::Knee(_) | BodyPart::Elbow(_), Rest::Floor) => {
                    needs(true, Freedom::Whole)
                }
                (_, Rest::Floor) => needs(is_open, Freedom::Whole),
                (_, on) => needs(is_open || on == Rest::Hold, Freedom::Arms),
            }
        }
        need
    };
    let needs = (0..job.samples.count).map(need).collect();
    [faults.under_floor_m, faults.inside_m] = deepest.map(|own| own.depth_m);
    faults.pin_misses_m = pins::misses_m(job, motion);
    faults.worst_times_s = deepest.map(|own| own.time_s);
    faults.touches = tallies.iter().zip(&job.script.touches).map(|(tally, &touch)| tally.kept(touch)).collect();
    (faults, needs)
}

/// For each arm, the point of its hand or forearm that is deepest in the body, if one is more than slightly so.
/// `joints` are in model space.
pub fn deepest_inside(shape: &Shape, joints: &[Transform]) -> [Option<Vec3>; 2] {
    let (mut points, mut distances_m) = ([None; 2], [0.0; 2]);
    gaps::each_intrusion(&Posed::new(shape, joints), -SLIGHT_M * shape.size(), |intrusion| {
        let side = intrusion.patch.bone.side().map_or(0, Side::index);
        if intrusion.distance_m < distances_m[side] {
            (points[side], distances_m[side]) = (Some(intrusion.point), intrusion.distance_m);
        }
    });
    points
}
