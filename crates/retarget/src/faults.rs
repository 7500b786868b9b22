//! Ankles that a capture has turned over. Left alone, their twist would spin the shin.

use std::borrow::Cow;
use std::ops::Range;

use anim_math::{Quat, Side, filter, rotation};
use anim_scene::Motion;
use muscle_space::{Bone, Posture, Rig};

use crate::loss::{Amount, Loss, LossKind};

/// No ankle turns this far against its shin.
const IMPOSSIBLE_DEG: f32 = 150.0;
/// Around such a frame, the foot is not believed until it is back within this.
const BELIEVABLE_DEG: f32 = 75.0;

struct Fault {
    side: Side,
    frames: Range<usize>,
    /// The foot against the shin, just before and just after.
    ends: [Quat; 2],
    worst: (usize, f32),
}

pub(crate) struct AnkleRepair(Vec<Fault>);

impl AnkleRepair {
    pub(crate) fn find(rig: &Rig, motion: &Motion) -> Self {
        let mut ankles = <[Vec<Quat>; 2]>::default();
        rig.each_frame(motion, |_, posture, _| {
            for (ankles, [_, shin, foot, _]) in ankles.iter_mut().zip(Side::BOTH.map(Bone::leg)) {
                ankles.push(posture.turn(shin).inverse() * posture.turn(foot));
            }
        });
        let mut faults = Vec::new();
        for (side, ankles) in Side::BOTH.into_iter().zip(ankles) {
            let degrees: Vec<f32> = ankles.iter().map(|&ankle| rotation::angle(ankle).to_degrees()).collect();
            let doubted: Vec<bool> = degrees.iter().map(|&degrees| degrees > BELIEVABLE_DEG).collect();
            for frames in filter::runs(&doubted) {
                let worst = frames.clone().map(|frame| (frame, degrees[frame])).max_by(|a, b| a.1.total_cmp(&b.1));
                let (before, after) =
                    (frames.start.checked_sub(1).map(|frame| ankles[frame]), ankles.get(frames.end).copied());
                let ends = [before.or(after), after.or(before)].map(Option::unwrap_or_default);
                faults.extend(worst.filter(|worst| worst.1 > IMPOSSIBLE_DEG).map(|worst| Fault {
                    side,
                    frames,
                    ends,
                    worst,
                }));
            }
        }
        Self(faults)
    }

    /// The posture with each faulty foot carried across its fault by the shin.
    pub(crate) fn apply<'a>(&self, rig: &Rig, frame: usize, posture: &'a Posture) -> Cow<'a, Posture> {
        let mut posture = Cow::Borrowed(posture);
        for Fault { side, frames, ends, .. } in self.0.iter().filter(|fault| fault.frames.contains(&frame)) {
            let [_, shin, foot, _] = Bone::leg(*side);
            let ankle =
                rotation::slerp(ends[0], ends[1], (frame + 1 - frames.start) as f32 / (frames.len() + 1) as f32);
            let turn = posture.turn(shin) * ankle;
            rig.turn_bone(posture.to_mut(), foot, turn);
        }
        posture
    }

    pub(crate) fn losses(&self, rig: &Rig) -> Vec<Loss> {
        let worst_of = |side: Side| {
            let faults = self.0.iter().filter(|fault| fault.side == side);
            let (frame, degrees) = faults.map(|fault| fault.worst).max_by(|a, b| a.1.total_cmp(&b.1))?;
            Some(Loss::new(
                rig,
                LossKind::CaptureFault,
                rig.bones()[Bone::LeftFoot.on(side)]?,
                Amount::Degrees(degrees),
                frame,
            ))
        };
        Side::BOTH.into_iter().filter_map(worst_of).collect()
    }
}
