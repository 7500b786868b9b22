//! Writes a plan back into the motion's own joints.

use anim_math::{Quat, Side};
use anim_scene::{Motion, SceneError};
use foot_shape::{LegPose, ShodLeg, Shoe};
use muscle_space::kernels::with_legs_changed;
use muscle_space::{Bone, Rig};

use crate::plan::Plan;

pub(crate) fn to_motion(rig: &Rig, motion: Motion, plan: &Plan) -> Result<Motion, SceneError> {
    let shoes = Shoe::pair(rig);
    with_legs_changed(rig, motion, |frame, posture, changes| {
        changes.add(Bone::Hips, posture.position(Bone::Hips) + plan.shift(frame), Quat::identity());
        for (side, shoe) in Side::BOTH.into_iter().zip(&shoes) {
            let moved = plan.stand(frame, side, ShodLeg::new(&LegPose::of(&posture.bones, side), |_| shoe));
            for (joint, bone) in Bone::leg(side).into_iter().enumerate() {
                changes.add(bone, moved.positions[joint].into(), moved.turns[joint].into());
            }
        }
    })
}
