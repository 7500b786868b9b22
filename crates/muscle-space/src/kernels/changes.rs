//! Writing moved bones back into a local pose, and leaving the rest of it as it is.

use anim_math::{Quat, Transform, Vec3, rotation};

use crate::{Bone, Rig};

/// A joint's new place in model space, and the turn that is added to it.
#[derive(Clone, Copy)]
struct Change {
    joint: usize,
    position: Vec3,
    turn: Quat,
}

/// The changes to one pose.
pub struct Changes<'a> {
    rig: &'a Rig,
    changes: Vec<Change>,
}

impl<'a> Changes<'a> {
    pub fn new(rig: &'a Rig) -> Self {
        Self { rig, changes: Vec::new() }
    }

    /// Gives a bone, if the rig has it, a new place in model space, and adds `turn` to it.
    pub fn add(&mut self, bone: Bone, position: Vec3, turn: Quat) {
        self.changes.extend(self.rig.bones()[bone].map(|joint| Change { joint, position, turn }));
    }

    /// Writes them into `pose`, which is `world` in model space, and starts afresh.
    pub fn write(&mut self, world: &[Transform], pose: &mut [Transform]) {
        let Self { rig, changes } = self;
        carry_loose_joints(rig, world, changes);
        changes.iter().for_each(|change| write(rig, change, changes, world, pose));
        changes.clear();
    }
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
