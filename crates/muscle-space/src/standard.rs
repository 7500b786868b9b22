//! Rigs from bare joint positions.

use anim_math::{Side, Transform, Vec3};
use anim_scene::{Joint, Skeleton};

use crate::{Bone, BoneMap, Rig, RigDescription, RigError};

impl Rig {
    /// A rig with one joint for each listed bone, named after it, from positions in the T-pose. A left bone whose
    /// twin is not listed gets a mirrored one.
    pub fn from_positions(positions: &[(Bone, Vec3)]) -> Result<Self, RigError> {
        let listed = |bone| positions.iter().find(|(other, _)| *other == bone).map(|&(_, position)| position);
        let at = |bone: Bone| {
            listed(bone).or_else(|| listed(bone.on(Side::Left)).map(|left| Vec3::new(-left.x, left.y, left.z)))
        };
        let (mut map, mut joints) = (BoneMap::default(), Vec::new());
        for (bone, position) in Bone::ALL.into_iter().filter_map(|bone| Some((bone, at(bone)?))) {
            let parent = map.parent_of(bone);
            let rest = Transform::from_translation(position - parent.and_then(at).unwrap_or_default());
            map[bone] = Some(joints.len());
            joints.push(Joint::new(bone.name(), parent.and_then(|parent| map[parent]), rest));
        }
        let skeleton = Skeleton::new(joints).map_err(|_| RigError::BadStance)?;
        let description = RigDescription::new(&skeleton, map);
        Self::new(skeleton, description)
    }

    /// A plain adult with 0.85 m legs, all 22 body bones and no fingers.
    pub fn standard() -> Self {
        use Bone::*;
        let positions = [
            (Hips, [0.0, 0.98, 0.0]),
            (Spine, [0.0, 1.07, 0.0]),
            (Chest, [0.0, 1.18, 0.0]),
            (UpperChest, [0.0, 1.31, 0.0]),
            (Neck, [0.0, 1.49, 0.0]),
            (Head, [0.0, 1.58, 0.0]),
            (LeftUpperLeg, [0.095, 0.93, 0.0]),
            (LeftLowerLeg, [0.095, 0.5, 0.0]),
            (LeftFoot, [0.095, 0.08, 0.0]),
            (LeftToes, [0.095, 0.02, 0.14]),
            (LeftShoulder, [0.04, 1.44, 0.0]),
            (LeftUpperArm, [0.19, 1.44, 0.0]),
            (LeftLowerArm, [0.48, 1.44, 0.0]),
            (LeftHand, [0.74, 1.44, 0.0]),
        ];
        Self::from_positions(&positions.map(|(bone, position)| (bone, position.into())))
            .expect("the table above is a humanoid")
    }
}
