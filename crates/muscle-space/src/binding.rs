//! Between the bones and the joints of one skeleton.

use std::collections::BTreeSet;

use anim_math::lanes::{Lane, Q, V3};
use anim_math::{Side, Transform, rotation};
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
    /// Its parent's transform in the T-pose, in model space.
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
    /// Puts a joint in model space under its parent, and reads its bone if it is one.
    #[inline]
    pub(crate) fn read_joint(
        &self,
        (joint, bone): (usize, Option<Bone>),
        local: Transform,
        world: &mut [Transform],
        posture: &mut Posture,
    ) {
        let now = self.skeleton.parent(joint).map_or(self.description.to_model, |parent| world[parent]) * local;
        world[joint] = now;
        if let Some(bone) = bone {
            self.read_bone(bone, joint, &now, posture);
        }
    }

    #[inline]
    fn read_bone(&self, bone: Bone, joint: usize, now: &Transform, posture: &mut Posture) {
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
        self.write_local_poses(&posture.bones, &mut [pose]);
    }

    /// There is a pose for each lane.
    pub(crate) fn write_local_poses<L: Lane>(&self, bones: &Bones<L>, poses: &mut [impl AsMut<[Transform]>]) {
        for pose in &mut *poses {
            pose.as_mut().iter_mut().zip(&self.description.stance).for_each(|(out, stance)| *out = *stance);
        }
        let (lanes, mut last_mounted) = (bones.twists[Bone::Hips], None);
        // Rounding grows with the distance from the origin.
        let unmoved = bones.positions[Bone::Hips].length() * 4e-7 + 2e-5 * self.build.scale;
        let in_stance = |joint: usize| V3::constant(lanes, self.stance_world[joint].translation);
        for &Driven { mount, carrier, ref parent, kind } in &self.driven {
            let (mut position, mut turn) = self.mounted(bones, mount);
            let before = last_mounted.replace((mount.joint, (position, turn)));
            if let Some(carrier) = carrier {
                let (origin, carrier_turn) = match before {
                    Some((joint, mounted)) if joint == carrier.joint => mounted,
                    _ => self.mounted(bones, carrier),
                };
                // Undoing the carrier's motion leaves the joint under a parent that is still in the stance.
                let undo = carrier_turn.inverse();
                position = in_stance(carrier.joint) + undo.rotate(position - origin);
                turn = undo * turn;
            }
            let world = turn * Q::constant(lanes, self.stance_world[mount.joint].rotation);
            let rotation = parent.child_rotations(world).normalize();
            let moved = match (carrier, kind) {
                (None, _) => u32::MAX,
                (_, Kind::Twist) => 0,
                _ => L::bits(unmoved.below((position - in_stance(mount.joint)).length())),
            };
            for (lane, pose) in poses.iter_mut().enumerate().take(L::WIDTH) {
                let Some(out) = pose.as_mut().get_mut(mount.joint) else { continue };
                out.rotation = rotation.lane(lane);
                if moved >> lane & 1 == 1 {
                    out.translation = parent.inverse_point(position.lane(lane));
                }
            }
        }
    }

    #[inline]
    fn mounted<L: Lane>(&self, bones: &Bones<L>, mount @ Mount { bone, joint, .. }: Mount) -> (V3<L>, Q<L>) {
        let mut position = bones.positions[bone];
        if self.description.bones[bone] != Some(joint) {
            let offset = self.stance_world[joint].translation - self.stance.position(bone);
            position = position + bones.turns[bone].rotate(V3::constant(position.x, offset));
        }
        (position, mount.turn(&self.build, bones))
    }
}
