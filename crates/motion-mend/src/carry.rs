//! Moving a whole body, frame by frame.

use anim_math::Rigid;
use anim_scene::{Motion, SceneError};
use muscle_space::kernels::{Changes, LegReader};
use muscle_space::{Bone, Rig};

/// The motion with each frame carried by `carry`, in model space. Only the hips' own transform changes.
pub(crate) fn carried(rig: &Rig, motion: &Motion, carry: impl Fn(usize) -> Rigid) -> Result<Motion, SceneError> {
    let (mut legs, mut changes) = (LegReader::new(rig, motion), Changes::new(rig));
    Motion::record(&motion.name, motion.rate(), motion.frame_count(), rig.skeleton(), |frame, pose| {
        motion.write_local_pose(rig.skeleton(), frame, pose);
        let ((posture, world), carry) = (legs.read(frame), carry(frame));
        changes.add(Bone::Hips, carry.point(posture.position(Bone::Hips)), carry.rotation);
        changes.write(world, pose);
    })
}
