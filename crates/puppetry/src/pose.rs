//! A pose as VMC has it: each bone from its parent.

use anim_math::{Rigid, Vec3};
use animator::Animator;
use muscle_space::{Bone, PerBone, Rig};

/// One pose of a stream, in metres and right-handed. With no rotations it is a T-pose that faces +Z.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pose {
    /// What the hips hang from, in the world.
    pub root: Rigid,
    /// Each bone that is tracked, in the space of the nearest tracked one above it.
    pub bones: PerBone<Option<Rigid>>,
}

impl Pose {
    /// The pose that a character shows.
    pub fn of(animator: &Animator) -> Self {
        let (bones, posture) = (animator.rig().bones(), animator.posture());
        let place = |bone| Rigid { position: posture.position(bone), rotation: posture.turn(bone) };
        let local = |bone| bones.parent_of(bone).map(place).unwrap_or_default().inverse() * place(bone);
        Self { root: animator.place(), bones: PerBone::from_fn(|bone| bones[bone].map(|_| local(bone))) }
    }

    /// Gives its bones the lengths of `rig`'s, for a sender that sends only rotations.
    pub fn size_like(&mut self, rig: &Rig) {
        for bone in Bone::ALL.into_iter().skip(1) {
            let offset = self.offset_on(rig, bone);
            self.bones[bone].iter_mut().for_each(|place| place.position = offset);
        }
    }

    pub(crate) fn parent_of(&self, bone: Bone) -> Option<Bone> {
        std::iter::successors(bone.parent(), |bone| bone.parent()).find(|&bone| self.bones[bone].is_some())
    }

    /// Where `bone` would be from its parent in this pose, if the body were `rig`'s.
    pub(crate) fn offset_on(&self, rig: &Rig, bone: Bone) -> Vec3 {
        const FINGER_SEGMENT_M: f32 = 0.03;
        if bone.is_finger() && !rig.has(bone) {
            let is_thumb = bone.on(anim_math::Side::Left) <= Bone::LeftThumbDistal;
            let outward = bone.side().map_or(0.0, |side| side.sign());
            return Vec3::new(outward, 0.0, f32::from(is_thumb)) * FINGER_SEGMENT_M * rig.size();
        }
        let at = |bone: Bone| {
            let own = if rig.has(bone) { Some(bone) } else { rig.bones().parent_of(bone) };
            rig.stance().position(own.unwrap_or(Bone::Hips))
        };
        at(bone) - at(self.parent_of(bone).unwrap_or(bone))
    }
}
