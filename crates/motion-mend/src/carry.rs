//! Moving a whole body, frame by frame.

use anim_math::Rigid;
use anim_scene::{Motion, SceneError};
use muscle_space::kernels::with_legs_changed;
use muscle_space::{Bone, Rig};

/// The motion with each frame carried by `carry`, in model space. Only the hips' own transform changes.
pub(crate) fn carried(rig: &Rig, motion: &Motion, carry: impl Fn(usize) -> Rigid) -> Result<Motion, SceneError> {
    with_legs_changed(rig, motion.clone(), |frame, posture, changes| {
        let carry = carry(frame);
        changes.add(Bone::Hips, carry.point(posture.position(Bone::Hips)), carry.rotation);
    })
}
