//! The bones in space.

use anim_math::{Quat, Vec3};

use crate::Bone;
use crate::kernels::Bones;

/// Where each bone is, and how it has turned since the T-pose, in metres with +Y up.
///
/// Turns are the same whatever axes a skeleton gives its joints. A bone that the rig lacks holds nothing of use.
#[derive(Clone, Debug)]
pub struct Posture {
    /// As the kernels take them.
    pub bones: Bones<f32>,
}

impl Default for Posture {
    fn default() -> Self {
        Self { bones: Bones::new(0.0) }
    }
}

impl Posture {
    /// Where the bone's joint is.
    #[inline]
    pub fn position(&self, bone: Bone) -> Vec3 {
        self.bones.positions[bone].into()
    }

    /// The bone's world rotation, times the inverse of its world rotation in the T-pose.
    #[inline]
    pub fn turn(&self, bone: Bone) -> Quat {
        self.bones.turns[bone].into()
    }

    /// Puts one bone somewhere, leaving its children where they are.
    #[inline]
    pub fn place(&mut self, bone: Bone, position: Vec3, turn: Quat) {
        (self.bones.positions[bone], self.bones.turns[bone]) = (position.into(), turn.into());
    }
}
