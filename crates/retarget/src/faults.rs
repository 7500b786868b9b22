//! Ankles that a capture has turned over, and legs that it spins with them.
//!
//! Only a leg with an impossible ankle is touched, so no sound capture is changed.

use std::borrow::Cow;
use std::ops::Range;

use anim_math::{FrameRate, Quat, Side, Vec3, curve, filter, normalize_or, rotation};
use muscle_space::{Bone, Posture, Rig};

use crate::loss::{Amount, Loss, LossKind};

/// No ankle turns this far against its shin.
const IMPOSSIBLE_DEG: f32 = 150.0;
/// Around a fault, an ankle or a leg's swivel is not believed until it is back within this.
const BELIEVABLE_DEG: f32 = 75.0;
/// No leg swivels this far between two frames.
const SPIN_DEG: f32 = 60.0;
/// Doubted frames this near to each other are one fault, and in a long one the ankle takes this long to relax.
const SETTLING_S: f32 = 0.15;

/// What replaces one faulty leg's readings, in the frames that are not believed.
struct LegRepair {
    side: Side,
    /// The turn to add about the line from hip to ankle.
    swivels: Vec<f32>,
    /// The foot against the shin.
    ankles: Vec<Option<Quat>>,
    worst: (usize, f32),
}

pub(crate) struct Repair(Vec<LegRepair>);

fn leg_line(posture: &Posture, side: Side) -> Vec3 {
    let [thigh, _, foot, _] = Bone::leg(side);
    normalize_or(posture.position(foot) - posture.position(thigh), -Vec3::y())
}

/// For each leg and frame, the foot against the shin, and the thigh's swivel against the hips.
#[derive(Default)]
pub(crate) struct LegReadings([(Vec<Quat>, Vec<f32>); 2]);

impl LegReadings {
    pub(crate) fn push(&mut self, posture: &Posture) {
        for (side, (ankles, swivels)) in Side::BOTH.into_iter().zip(&mut self.0) {
            let [thigh, shin, foot, _] = Bone::leg(side).map(|bone| posture.turn(bone));
            let (against_hips, line) = (posture.turn(Bone::Hips).inverse() * thigh, leg_line(posture, side));
            ankles.push(shin.inverse() * foot);
            swivels.push(rotation::swing_twist(against_hips, thigh.inverse() * line).1);
        }
    }

    pub(crate) fn repair(self, rate: FrameRate) -> Repair {
        let legs = Side::BOTH.into_iter().zip(self.0);
        Repair(legs.filter_map(|(side, (ankles, swivels))| LegRepair::new(side, &ankles, &swivels, rate)).collect())
    }
}

impl Repair {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The posture with each faulty leg carried across its faults.
    pub(crate) fn apply<'a>(&self, rig: &Rig, frame: usize, posture: &'a Posture) -> Cow<'a, Posture> {
        let mut posture = Cow::Borrowed(posture);
        for (leg, ankle) in self.0.iter().filter_map(|leg| Some((leg, leg.ankles[frame]?))) {
            let ([thigh, shin, foot, _], posture) = (Bone::leg(leg.side), posture.to_mut());
            rig.turn_bone(
                posture,
                thigh,
                rotation::about(leg_line(posture, leg.side), leg.swivels[frame]) * posture.turn(thigh),
            );
            rig.turn_bone(posture, foot, posture.turn(shin) * ankle);
        }
        posture
    }

    pub(crate) fn losses(&self, rig: &Rig) -> Vec<Loss> {
        let loss = |&LegRepair { side, worst: (frame, degrees), .. }: &LegRepair| {
            Some(Loss::new(
                rig,
                LossKind::CaptureFault,
                rig.bones()[Bone::LeftFoot.on(side)]?,
                Amount::Degrees(degrees),
                frame,
            ))
        };
        self.0.iter().filter_map(loss).collect()
    }
}

impl LegRepair {
    fn new(side: Side, ankles: &[Quat], swivels: &[f32], rate: FrameRate) -> Option<Self> {
        let degrees: Vec<f32> = ankles.iter().map(|&ankle| rotation::angle(ankle).to_degrees()).collect();
        let worst = degrees
            .iter()
            .copied()
            .enumerate()
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .filter(|worst| worst.1 > IMPOSSIBLE_DEG)?;
        let (count, settling) = (ankles.len(), rate.whole_frames(SETTLING_S));
        let mut repair = Self { side, swivels: vec![0.0; count], ankles: vec![None; count], worst };

        let spins = |frame: usize| {
            rotation::wrap(swivels[frame] - swivels[frame.saturating_sub(1)]).abs().to_degrees() > SPIN_DEG
        };
        let mut is_spun = vec![false; count];
        for frames in faults(count, settling, spins, |frame| swivels[frame].abs().to_degrees() > BELIEVABLE_DEG) {
            let [before, after] = ends(swivels, &frames, 0.0);
            for frame in frames.clone() {
                (repair.swivels[frame], is_spun[frame]) =
                    (before + (after - before) * progress(&frames, frame) - swivels[frame], true);
            }
        }
        for frames in faults(
            count,
            settling,
            |frame| is_spun[frame] || degrees[frame] > IMPOSSIBLE_DEG,
            |frame| degrees[frame] > BELIEVABLE_DEG,
        ) {
            let [before, after] = ends(ankles, &frames, Quat::identity());
            for frame in frames.clone() {
                let from_an_end =
                    (frame + 1 - frames.start).min(if frames.end < count { frames.end - frame } else { usize::MAX });
                let relaxed = curve::smoothstep(0.0, settling as f32, from_an_end as f32);
                repair.ankles[frame] = Some(rotation::slerp(
                    rotation::slerp(before, after, progress(&frames, frame)),
                    Quat::identity(),
                    relaxed,
                ));
            }
        }
        Some(repair)
    }
}

/// Each run of doubtful frames, with its short gaps filled, that holds an impossible one.
fn faults(
    count: usize,
    gap: usize,
    is_impossible: impl Fn(usize) -> bool,
    is_doubtful: impl Fn(usize) -> bool,
) -> Vec<Range<usize>> {
    let flags: Vec<bool> = (0..count).map(|frame| is_impossible(frame) || is_doubtful(frame)).collect();
    let mut runs: Vec<Range<usize>> = Vec::new();
    for run in filter::runs(&flags) {
        match runs.last_mut().filter(|last| run.start - last.end < gap) {
            Some(last) => last.end = run.end,
            None => runs.push(run),
        }
    }
    runs.retain(|run| run.clone().any(&is_impossible));
    runs
}

/// The values just before and just after a fault, or `neutral` where the clip has none.
fn ends<T: Copy>(values: &[T], frames: &Range<usize>, neutral: T) -> [T; 2] {
    [frames.start.checked_sub(1), Some(frames.end)]
        .map(|frame| frame.and_then(|frame| values.get(frame)).copied().unwrap_or(neutral))
}

fn progress(frames: &Range<usize>, frame: usize) -> f32 {
    (frame + 1 - frames.start) as f32 / (frames.len() + 1) as f32
}
