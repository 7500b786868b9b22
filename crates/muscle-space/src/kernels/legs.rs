//! Reading and changing the hips and legs of a motion alone, at a fraction of the cost of the whole body.

use anim_scene::{Motion, SceneError};

use super::Changes;
use super::frames::Reader;
use crate::{Posture, Rig};

/// Hands over the hips and legs of each frame. The other bones hold nothing of use.
pub fn each_frame_of_legs(rig: &Rig, motion: &Motion, mut visit: impl FnMut(usize, &Posture)) {
    Reader::of_legs(rig, motion).each_frame(|frame, posture, _| visit(frame, posture));
}

/// `motion` with its hips and legs as `change` moves them in each frame, and with no copy made of it.
pub fn with_legs_changed(
    rig: &Rig,
    motion: Motion,
    mut change: impl FnMut(usize, &Posture, &mut Changes),
) -> Result<Motion, SceneError> {
    let joints: Vec<usize> = rig.leg_joints.iter().map(|&(joint, _)| joint).collect();
    let (mut world, mut posture, mut changes) = (rig.description.stance.clone(), Posture::default(), Changes::new(rig));
    motion.edited(&rig.skeleton, &joints, |frame, pose| {
        for &(joint, bone) in &rig.leg_joints {
            rig.read_joint((joint, bone), pose[joint], &mut world, &mut posture);
        }
        change(frame, &posture, &mut changes);
        changes.write(&world, pose);
    })
}
