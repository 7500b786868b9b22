//! Writes a plan back into the motion's own joints.

use anim_math::{Quat, Side, Transform, Vec3, rotation};
use anim_scene::{Motion, SceneError};
use foot_shape::{LegPose, ShodLeg, Shoe};
use muscle_space::kernels::LegReader;
use muscle_space::{Bone, Rig};

use crate::plan::Plan;

/// A joint's new place in model space, and the turn that is added to it.
#[derive(Clone, Copy)]
struct Change {
    joint: usize,
    position: Vec3,
    turn: Quat,
}

pub(crate) fn to_motion(rig: &Rig, motion: &Motion, plan: &Plan) -> Result<Motion, SceneError> {
    let shoes = Shoe::pair(rig);
    let (mut legs, mut changes) = (LegReader::new(rig, motion), Vec::new());
    Motion::record(&motion.name, motion.rate(), motion.frame_count(), rig.skeleton(), |frame, pose| {
        motion.write_local_pose(rig.skeleton(), frame, pose);
        let (posture, world) = legs.read(frame);
        changes.clear();
        let mut change = |bone: Bone, position, turn| {
            changes.extend(rig.bones()[bone].map(|joint| Change { joint, position, turn }))
        };

        change(Bone::Hips, posture.position(Bone::Hips) + plan.shift(frame), Quat::identity());
        for (side, shoe) in Side::BOTH.into_iter().zip(&shoes) {
            let moved = plan.stand(frame, side, ShodLeg::new(&LegPose::of(&posture.bones, side), |_| shoe));
            for (joint, bone) in Bone::leg(side).into_iter().enumerate() {
                change(bone, moved.positions[joint].into(), moved.turns[joint].into());
            }
        }
        carry_loose_joints(rig, world, &mut changes);
        changes.iter().for_each(|change| write(rig, change, &changes, world, pose));
    })
}

/// A joint that doesn't hang from its bone goes with the nearest changed bone all the same.
fn carry_loose_joints(rig: &Rig, world: &[Transform], changes: &mut Vec<Change>) {
    let of_bones = changes.len();
    for &(joint, bone) in rig.loose_joints() {
        let change_of = |joint: usize| changes[..of_bones].iter().find(|change| change.joint == joint).copied();
        let mut carriers = std::iter::successors(Some(bone), |&bone| rig.bones().parent_of(bone));
        let carrier = carriers.find_map(|bone| change_of(rig.bones()[bone]?));
        if let (None, Some(carrier)) = (change_of(joint), carrier) {
            let offset = world[joint].translation - world[carrier.joint].translation;
            changes.push(Change { joint, position: carrier.position + carrier.turn * offset, ..carrier });
        }
    }
}

/// Joints between two changed ones keep their local transforms, and so ride on the upper one.
fn write(rig: &Rig, change: &Change, changes: &[Change], world: &[Transform], pose: &mut [Transform]) {
    let (skeleton, old) = (rig.skeleton(), &world[change.joint]);
    let carrier = skeleton.ancestors(change.joint).find_map(|joint| changes.iter().find(|other| other.joint == joint));
    let (position, turn) = carrier.map_or((change.position, change.turn), |carrier| {
        let undo = carrier.turn.inverse();
        (world[carrier.joint].translation + undo * (change.position - carrier.position), undo * change.turn)
    });
    let parent = skeleton.parent(change.joint).map_or(rig.description().to_model, |parent| world[parent]);
    pose[change.joint].rotation = rotation::renormalize(parent.child_rotation(turn * old.rotation));
    if carrier.is_none() || (position - old.translation).norm() > 2e-5 * rig.size() + 1e-6 * position.norm() {
        pose[change.joint].translation = parent.inverse_point(position);
    }
}
