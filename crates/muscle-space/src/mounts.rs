//! Which bone moves each joint of a skeleton.

use std::collections::BTreeSet;

use anim_math::lanes::{Lane, Q, V3};
use anim_math::{Side, Transform};
use anim_scene::Skeleton;

use crate::kernels::{self, Bones, Build};
use crate::{Bone, BoneMap, Follower, Limb, RigDescription};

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
    pub parent: Transform,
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
