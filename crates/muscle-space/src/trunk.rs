//! The axes about which the trunk's muscles turn.
//!
//! A limb is straight in every T-pose, but a spine and clavicles keep their rig's own slant, and their muscles turn
//! about those slanted axes. On a rig with another slant, the same muscles would carry the arms somewhere else.

use anim_math::Vec3;

use crate::build::Columns;
use crate::{Bone, Rig, build};

const SLANTED: [Bone; 6] =
    [Bone::Spine, Bone::Chest, Bone::UpperChest, Bone::Neck, Bone::LeftShoulder, Bone::RightShoulder];

/// The way that the spine, chest, upper chest, neck, left clavicle and right clavicle point in the T-pose. It is
/// zero for a bone that the rig lacks.
pub type TrunkAxes = [Vec3; 6];

impl Rig {
    /// The slant of its trunk's bones.
    pub fn trunk_axes(&self) -> TrunkAxes {
        SLANTED.map(|bone| if self.has(bone) { self.build.bones[bone].twist_axis } else { Vec3::zeros() })
    }

    /// The same rig with its trunk's muscles turning about another's `axes`, so that it plays that rig's poses with
    /// the very turns that they had there.
    #[must_use]
    pub fn with_trunk_axes(&self, axes: &TrunkAxes) -> Self {
        let mut rig = self.clone();
        for ((bone, axis), own) in SLANTED.into_iter().zip(axes).zip(self.trunk_axes()) {
            if let Some(axis) = axis.try_normalize(0.5).filter(|_| *axis != own) {
                let bone_build = &mut rig.build.bones[bone];
                (bone_build.frame, bone_build.neutral, bone_build.basis) = build::frames(bone, axis);
                bone_build.twist_axis = axis;
            }
        }
        rig.build.columns = Columns::new(&rig.build.bones, &rig.build.turned).into();
        rig
    }
}
