//! Between the bones and the joints of one skeleton.

use std::collections::BTreeSet;

use anim_math::lanes::{Lane, Q, V3};
use anim_math::{Quat, Side, Transform, Vec3, rotation};
use anim_scene::Skeleton;

use crate::kernels::{self, Bones, Build};
use crate::{Bone, BoneMap, Follower, Limb, Posture, Rig, RigDescription};

/// Something on a bone, which moves rigidly with it but for the share of twist that it passes on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mount {
    pub bone: Bone,
    pub joint: usize,
    pub twist_share: f32,
}

impl Mount {
    #[inline(always)]
    pub(crate) fn turn<L: Lane>(&self, build: &Build, bones: &Bones<L>) -> Q<L> {
        let turn = bones.turns[self.bone];
        if self.twist_share <= 0.0 {
            return turn;
        }
        let axis = V3::constant(turn.w, build.bones[self.bone].twist_axis);
        kernels::untwisted(turn, axis, bones.twists[self.bone], turn.w.constant(self.twist_share))
    }
}

/// A joint that playing a pose writes.
#[derive(Clone, Debug)]
pub(crate) struct Driven {
    pub mount: Mount,
    /// The nearest driven joint above it. The joints between keep their stance.
    pub carrier: Option<Mount>,
    /// Its parent's transform in the T-stance, in model space.
    parent: Transform,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Bone,
    /// It only turns.
    Twist,
    Follower,
}

pub(crate) fn driven_joints(skeleton: &Skeleton, description: &RigDescription, world: &[Transform]) -> Vec<Driven> {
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
    let mut follows = vec![false; world.len()];
    for &Follower { joint, leader } in &description.followers {
        let carrier = [leader].into_iter().chain(skeleton.ancestors(leader)).find_map(|joint| mounts[joint]);
        if let (None, Some(carrier)) = (mounts[joint], carrier) {
            (mounts[joint], follows[joint]) = (Some(Mount { joint, ..carrier }), true);
        }
    }
    let drive = |&mount: &Mount| Driven {
        mount,
        carrier: skeleton.ancestors(mount.joint).find_map(|joint| mounts[joint]),
        parent: skeleton.parent(mount.joint).map_or(description.to_model, |parent| world[parent]),
        kind: match mount.joint {
            joint if description.bones[mount.bone] == Some(joint) => Kind::Bone,
            joint if follows[joint] => Kind::Follower,
            _ => Kind::Twist,
        },
    };
    mounts.iter().flatten().map(drive).collect()
}

/// Each joint that the skeleton's own hierarchy does not carry, with the bone that should.
pub(crate) fn loose_joints(skeleton: &Skeleton, bones: &BoneMap, driven: &[Driven]) -> Vec<(usize, Bone)> {
    let loose = |&Driven { mount: Mount { bone, joint, .. }, kind, .. }: &Driven| match kind {
        Kind::Bone => {
            bones.parent_of(bone).filter(|&parent| bones[parent].is_some_and(|top| !skeleton.is_within(joint, top)))
        }
        Kind::Twist => None,
        Kind::Follower => Some(bone),
    };
    driven.iter().filter_map(|driven| Some((driven.mount.joint, loose(driven)?))).collect()
}

pub(crate) fn leg_joints(skeleton: &Skeleton, bones: &BoneMap, loose: &[(usize, Bone)]) -> Vec<(usize, Option<Bone>)> {
    let legs = Side::BOTH.into_iter().flat_map(Bone::leg).chain([Bone::Hips]).filter_map(|bone| bones[bone]);
    let ends = legs.chain(loose.iter().map(|&(joint, _)| joint));
    let joints: BTreeSet<usize> = ends.flat_map(|joint| skeleton.ancestors(joint).chain([joint])).collect();
    joints.into_iter().map(|joint| (joint, bones.bone_of(joint))).collect()
}

impl Rig {
    #[inline]
    pub(crate) fn read_bone(&self, bone: Bone, joint: usize, now: &Transform, posture: &mut Posture) {
        posture.place(
            bone,
            now.translation,
            rotation::renormalize(now.rotation * self.stance_world[joint].rotation.inverse()),
        );
        posture.bones.twists[bone] = 0.0;
    }

    /// Reads a pose of the rig's skeleton. `pose` comes in local and is left in model space, one transform a joint.
    ///
    /// The turns are taken in the world, so the rotation of in-between joints is folded into the bones.
    pub fn read_pose(&self, pose: &mut [Transform], posture: &mut Posture) {
        self.skeleton.local_to_world(self.description.to_model, pose);
        for (bone, joint) in self.description.bones.mapped() {
            if let Some(now) = pose.get(joint) {
                self.read_bone(bone, joint, now, posture);
            }
        }
    }

    /// Writes the local pose of the rig's skeleton, sharing the twist along each limb, for as far as `pose` goes.
    ///
    /// A joint's translation leaves its stance only where it must: the hips, a stretched or translated bone, or one that
    /// does not hang from its parent bone.
    pub fn write_local_pose(&self, posture: &Posture, pose: &mut [Transform]) {
        pose.iter_mut().zip(&self.description.stance).for_each(|(out, stance)| *out = *stance);
        // Rounding grows with the distance from the origin.
        let unmoved = 2e-5 * self.build.scale + 4e-7 * posture.position(Bone::Hips).norm();
        let mut last_mounted = None;
        for driven in &self.driven {
            let Some(out) = pose.get_mut(driven.mount.joint) else { continue };
            let stance = &self.stance_world[driven.mount.joint];
            let (position, turn) = self.mounted(posture, driven.mount);
            let before = last_mounted.replace((driven.mount.joint, (position, turn)));
            // Undoing the carrier's motion leaves the joint under a parent that is still in the stance.
            let (position, turn) = driven.carrier.map_or((position, turn), |carrier| {
                let (origin, carrier_turn) = match before {
                    Some((joint, mounted)) if joint == carrier.joint => mounted,
                    _ => self.mounted(posture, carrier),
                };
                let undo = carrier_turn.inverse();
                (self.stance_world[carrier.joint].translation + undo * (position - origin), undo * turn)
            });
            out.rotation = rotation::renormalize(driven.parent.child_rotation(turn * stance.rotation));
            if driven.carrier.is_none()
                || driven.kind != Kind::Twist && (position - stance.translation).norm() > unmoved
            {
                out.translation = driven.parent.inverse_point(position);
            }
        }
    }

    #[inline]
    fn mounted(&self, posture: &Posture, mount @ Mount { bone, joint, .. }: Mount) -> (Vec3, Quat) {
        let mut position = posture.position(bone);
        if self.description.bones[bone] != Some(joint) {
            position += posture.turn(bone) * (self.stance_world[joint].translation - self.stance.position(bone));
        }
        (position, mount.turn(&self.build, &posture.bones).into())
    }
}
