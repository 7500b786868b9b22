//! Between the bones and the joints of one skeleton.

use crate::mounts::{Driven, Kind, Mount};

use anim_math::lanes::{Lane, Q, V3};
use anim_math::{Transform, rotation};

use crate::kernels::Bones;
use crate::{Bone, Posture, Rig};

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

    /// A local pose of its skeleton, in model space.
    pub fn in_model_space(&self, mut pose: Vec<Transform>) -> Vec<Transform> {
        self.skeleton.local_to_world(self.description.to_model, &mut pose);
        pose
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
