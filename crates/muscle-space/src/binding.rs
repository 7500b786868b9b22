//! Between the bones and the joints of one skeleton.

use anim_math::{Quat, Transform, Vec3, rotation};

use crate::{Bone, Limb, Posture, Rig, RigDescription, kernels};

/// Something on a bone, which moves rigidly with it but for the share of twist that it passes on.
#[derive(Clone, Copy, Debug)]
struct Mount {
    bone: Bone,
    joint: usize,
    twist_share: f32,
}

/// A joint that playing a pose writes.
#[derive(Clone, Debug)]
pub(crate) struct Driven {
    mount: Mount,
    /// The nearest driven joint above it. The joints between keep their stance.
    carrier: Option<Mount>,
    /// Its parent's transform in the T-stance, in model space.
    parent: Transform,
    is_bone: bool,
}

pub(crate) fn driven_joints(
    skeleton: &anim_scene::Skeleton,
    description: &RigDescription,
    world: &[Transform],
) -> Vec<Driven> {
    let mut mounts = vec![None; world.len()];
    for (bone, joint) in description.bones.mapped() {
        let segments = Limb::ALL
            .into_iter()
            .flat_map(|limb| limb.bones().into_iter().zip(description.settings.twist_shares.of(limb)));
        let twist_share = segments.into_iter().find(|&(segment, _)| segment == bone).map_or(0.0, |(_, share)| share);
        mounts[joint] = Some(Mount { bone, joint, twist_share });
    }
    for twist in &description.twist_joints {
        mounts[twist.joint] = Some(Mount { bone: twist.bone, joint: twist.joint, twist_share: 1.0 - twist.fraction });
    }
    let drive = |&mount: &Mount| Driven {
        mount,
        carrier: skeleton.ancestors(mount.joint).find_map(|joint| mounts[joint]),
        parent: skeleton.parent(mount.joint).map_or(description.to_model, |parent| world[parent]),
        is_bone: description.bones[mount.bone] == Some(mount.joint),
    };
    mounts.iter().flatten().map(drive).collect()
}

impl Rig {
    /// Reads a pose of the rig's skeleton. `pose` comes in local and is left in model space, one transform a joint.
    ///
    /// The turns are taken in the world, so the rotation of in-between joints is folded into the bones.
    pub fn read_pose(&self, pose: &mut [Transform], posture: &mut Posture) {
        self.skeleton.local_to_world(self.description.to_model, pose);
        for (bone, joint) in self.description.bones.mapped() {
            let Some(now) = pose.get(joint) else { continue };
            posture.place(
                bone,
                now.translation,
                rotation::renormalize(now.rotation * self.stance_world[joint].rotation.inverse()),
            );
            posture.bones.twists[bone] = 0.0;
        }
    }

    /// Writes the local pose of the rig's skeleton, sharing the twist along each limb.
    ///
    /// A joint's translation leaves its stance only where it must: the hips, a stretched or shifted bone, or one that
    /// does not hang from its parent bone.
    pub fn write_pose(&self, posture: &Posture, pose: &mut [Transform]) {
        pose.iter_mut().zip(&self.description.stance).for_each(|(out, stance)| *out = *stance);
        // Rounding grows with the distance from the origin.
        let unmoved = 2e-5 * self.build.scale + 4e-7 * posture.position(Bone::Hips).norm();
        for driven in &self.driven {
            let Some(out) = pose.get_mut(driven.mount.joint) else { continue };
            let stance = &self.stance_world[driven.mount.joint];
            let (position, turn) = self.mounted(posture, driven.mount);
            // Undoing the carrier's motion leaves the joint under a parent that is still in the stance.
            let (position, turn) = driven.carrier.map_or((position, turn), |carrier| {
                let (origin, carrier_turn) = self.mounted(posture, carrier);
                let undo = carrier_turn.inverse();
                (self.stance_world[carrier.joint].translation + undo * (position - origin), undo * turn)
            });
            out.rotation = rotation::renormalize(driven.parent.child_rotation(turn * stance.rotation));
            if driven.carrier.is_none() || driven.is_bone && (position - stance.translation).norm() > unmoved {
                out.translation = driven.parent.inverse_point(position);
            }
        }
    }

    fn mounted(&self, posture: &Posture, Mount { bone, joint, twist_share }: Mount) -> (Vec3, Quat) {
        let (mut position, mut turn) = (posture.position(bone), posture.turn(bone));
        if self.description.bones[bone] != Some(joint) {
            position += turn * (self.stance_world[joint].translation - self.stance.position(bone));
        }
        if twist_share > 0.0 {
            turn = kernels::untwisted(&self.build.bones[bone], turn.into(), posture.bones.twists[bone], twist_share)
                .into();
        }
        (position, turn)
    }
}
