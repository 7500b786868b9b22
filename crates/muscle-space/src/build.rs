//! A body's build: what its T-pose says of each bone, with nothing of the skeleton left in it.
#![allow(missing_docs, reason = "it is reached only through the hidden kernels")]

use anim_math::lanes::MOST_LANES;
use anim_math::{Quat, Side, Vec3, normalize_or, rotation};

use crate::kernels;
use crate::{Bone, BoneMap, Limb, Muscle, PerBone, Posture, RigSettings, TRANSLATING_BONES};

/// One bone's constants.
#[derive(Clone, Debug)]
pub struct BoneBuild {
    /// The nearest bone above it that the rig has, from which its joint is offset.
    pub anchor: Bone,
    /// The bone above it, whether or not the rig has that.
    pub parent: Bone,
    pub offset: Vec3,
    /// Its muscle frame in the T-pose.
    pub frame: Quat,
    /// That frame's X axis.
    pub twist_axis: Vec3,
    /// Its place among [`TRANSLATING_BONES`].
    pub translation: Option<usize>,
    /// Its muscle frame with its muscles at zero.
    pub neutral: Quat,
    /// `neutral * q * frame⁻¹` for q = i, j, k and 1. That is linear in q, so these stand in for both products.
    pub basis: [Quat; 4],
    /// The muscle of each axis, and its radians for each unit below and above zero.
    pub drives: [Option<(Muscle, [f32; 2])>; 3],
    /// Its weight in the centre of mass.
    pub mass_share: f32,
}

/// The constants that the kernels read.
#[derive(Clone, Debug)]
pub struct Build {
    pub bones: PerBone<BoneBuild>,
    /// The bones that the rig has, but for the hips.
    pub placed: Vec<Bone>,
    /// Those, and a stand-in for each body bone that it lacks.
    pub turned: Vec<Bone>,
    pub(crate) columns: Box<Columns>,
    /// The height of the centre of mass in the T-pose.
    pub scale: f32,
    pub leg_length: f32,
    pub ankle_heights: [f32; 2],
    /// The direction from the right hip joint to the left, and their distance.
    pub hip_axis: Vec3,
    pub hip_width: f32,
    pub stance_orientation: Quat,
}

impl Build {
    pub(crate) fn new(map: &BoneMap, stance: &Posture, settings: &RigSettings) -> Self {
        let at = |bone| stance.position(bone);
        let mass_shares = mass_shares(map);

        let bones = PerBone::from_fn(|bone| {
            let anchor = map.parent_of(bone).unwrap_or(Bone::Hips);
            let (frame, neutral, basis) = frames(bone, aim(bone, map, stance));
            BoneBuild {
                anchor,
                parent: bone.parent().unwrap_or(Bone::Hips),
                offset: if map[bone].is_some() { at(bone) - at(anchor) } else { Vec3::zeros() },
                frame,
                twist_axis: frame * Vec3::x(),
                translation: TRANSLATING_BONES.iter().position(|&other| other == bone),
                neutral,
                basis,
                drives: Muscle::of(bone)
                    .map(|muscle| muscle.map(|muscle| (muscle, muscle.gains(settings.range(muscle))))),
                mass_share: mass_shares[bone],
            }
        });
        // Going level by level, no bone waits for the one just before it.
        let mut in_order = Bone::ALL;
        in_order.sort_by_key(|&bone| {
            (bone as usize >= Bone::BODY_COUNT, std::iter::successors(bone.parent(), |bone| bone.parent()).count())
        });
        let below_hips = || in_order.into_iter().skip(1);
        // In a straight line, since an animal stands as tall as its bent legs make it.
        let leg_length = |limb: Limb| (at(limb.bones()[0]) - at(limb.bones()[2])).norm();
        let turned: Vec<Bone> =
            below_hips().filter(|&bone| map[bone].is_some() || (bone as usize) < Bone::BODY_COUNT).collect();
        let hip_line = at(Bone::LeftUpperLeg) - at(Bone::RightUpperLeg);
        Self {
            placed: below_hips().filter(|&bone| map[bone].is_some()).collect(),
            columns: Columns::new(&bones, &turned).into(),
            turned,
            scale: map.mapped().map(|(bone, _)| mass_shares[bone] * at(bone).y).sum(),
            leg_length: (leg_length(Limb::LeftLeg) + leg_length(Limb::RightLeg)) / 2.0,
            ankle_heights: [at(Bone::LeftFoot).y, at(Bone::RightFoot).y],
            hip_axis: hip_line.normalize(),
            hip_width: hip_line.norm(),
            stance_orientation: kernels::orientation(&stance.bones).into(),
            bones,
        }
    }

    /// A joint's offset from its anchor, with its translation if a pose has them.
    #[inline(always)]
    pub fn offset(&self, bone: Bone, translations: Option<&[Vec3; TRANSLATING_BONES.len()]>) -> Vec3 {
        let BoneBuild { offset, translation, .. } = self.bones[bone];
        translations
            .zip(translation)
            .map_or(offset, |(translations, translation)| offset + translations[translation] * self.scale)
    }

    #[inline(always)]
    pub(crate) fn ankle_height(&self) -> f32 {
        (self.ankle_heights[0] + self.ankle_heights[1]) / 2.0
    }
}

/// The direction of a bone's twist axis in the T-pose.
fn aim(bone: Bone, map: &BoneMap, stance: &Posture) -> Vec3 {
    use Bone::*;
    let outward = bone.side().map_or(Vec3::y(), |side| Vec3::x() * side.sign());
    match (bone.on(Side::Left), map.next_after(bone), bone.parent()) {
        (Head, ..) => Vec3::y(),
        (LeftEye | Jaw | LeftToes, ..) => Vec3::z(),
        (LeftFoot, ..) => -Vec3::y(),
        _ if map[bone].is_none() => outward,
        (_, Some(next), _) => {
            let toward = stance.position(next) - stance.position(bone);
            let body = stance.position(Head) - stance.position(LeftFoot);
            if toward.norm() > 1e-4 * body.norm() { normalize_or(toward, outward) } else { outward }
        }
        (_, None, parent) => parent.map_or(outward, |parent| aim(parent, map, stance)),
    }
}

/// A bone's [`frame`](BoneBuild::frame), [`neutral`](BoneBuild::neutral) and [`basis`](BoneBuild::basis).
pub(crate) fn frames(bone: Bone, aim: Vec3) -> (Quat, Quat, [Quat; 4]) {
    use Bone::*;
    let (x, y, z) = (Vec3::x(), Vec3::y(), Vec3::z());
    let (reference, tilt) = match bone.on(Side::Left) {
        Hips | Spine | Chest | UpperChest | Neck | Head | LeftEye | Jaw => (-x, [0.0; 3]),
        LeftUpperLeg => (x, [-0.268, 0.0, 0.0]),
        LeftLowerLeg => (-x, [0.839, 0.0, 0.0]),
        LeftFoot | LeftToes => (x, [0.0; 3]),
        LeftShoulder | LeftHand => (z, [0.0; 3]),
        LeftUpperArm => (z, [0.0, -0.268, -0.364]),
        LeftLowerArm => (y, [0.0, -0.839, 0.0]),
        LeftThumbProximal => (-y, [0.0, -0.125, -0.125]),
        LeftThumbIntermediate | LeftThumbDistal => (-y, [0.0, 0.2, 0.0]),
        LeftIndexProximal => (z, [0.0, -0.08, -0.3]),
        LeftMiddleProximal => (z, [0.0, -0.04, -0.3]),
        LeftRingProximal => (z, [0.0, 0.04, -0.3]),
        LeftLittleProximal => (z, [0.0, 0.08, -0.3]),
        _ => (z, [0.0, 0.0, -0.33]),
    };
    let sign = bone.side().map_or(1.0, Side::sign);
    let reference = reference.component_mul(&Vec3::new(1.0, sign, sign));
    let frame = rotation::from_x_and_y(aim, reference.cross(&aim));
    let tilt = rotation::try_from_xyzw([tilt[0], sign * tilt[1], sign * tilt[2], 1.0]).unwrap_or_default();
    let unit = |part| rotation::from_xyzw_unchecked(std::array::from_fn(|other| (other == part).into()));
    (frame, tilt * frame, std::array::from_fn(|part| tilt * frame * unit(part) * frame.inverse()))
}

/// Each segment's mass sits at a mean of joints, so the centre of mass is a fixed weighting of the joints.
fn mass_shares(map: &BoneMap) -> PerBone<f32> {
    use Bone::*;
    let mut shares = PerBone::<f32>::default();
    let mut spread =
        |mass: f32, joints: &[Bone]| joints.iter().for_each(|&bone| shares[bone] += mass / 82.5 / joints.len() as f32);
    spread(12.0, &[LeftUpperLeg, RightUpperLeg, Spine]);
    spread(2.5, &[Spine, Chest]);
    spread(12.0, &[Chest, UpperChest]);
    spread(12.0, &[UpperChest, Neck, LeftShoulder, RightShoulder]);
    spread(1.0, &[Neck, Head]);
    spread(4.0, &[Head]);
    for side in Side::BOTH {
        let ([thigh, shin, foot, toes], [shoulder, arm, forearm, hand]) = (Bone::leg(side), Bone::arm(side));
        spread(10.0, &[thigh, shin]);
        spread(4.0, &[shin, foot]);
        spread(0.8, &[foot]);
        spread(0.2, &[toes]);
        spread(0.5, &[shoulder, arm]);
        spread(2.0, &[arm, forearm]);
        spread(1.5, &[forearm, hand]);
        spread(0.5, &[hand]);
    }
    // A missing joint's stand-in is a mean of others, which may be missing in their turn.
    let stand_ins: [(Bone, &[Bone]); 7] = [
        (UpperChest, &[Chest, Neck]),
        (Chest, &[Spine, Spine, Neck]),
        (Neck, &[Head]),
        (LeftShoulder, &[LeftUpperArm]),
        (RightShoulder, &[RightUpperArm]),
        (LeftToes, &[LeftFoot]),
        (RightToes, &[RightFoot]),
    ];
    for (missing, joints) in stand_ins.into_iter().filter(|(bone, _)| map[*bone].is_none()) {
        let share = std::mem::take(&mut shares[missing]);
        joints.iter().for_each(|&bone| shares[bone] += share / joints.len() as f32);
    }
    shares
}

pub(crate) type Column<T> = [T; Bone::COUNT.next_multiple_of(MOST_LANES)];

/// The constants of each turned bone, one column for each number.
#[derive(Clone, Debug)]
pub(crate) struct Columns {
    pub muscles: [Column<u8>; 3],
    /// Zero on an axis that has no muscle.
    pub gains: [[Column<f32>; 2]; 3],
    pub bases: [[Column<f32>; 4]; 4],
}

impl Columns {
    pub(crate) fn new(bones: &PerBone<BoneBuild>, turned: &[Bone]) -> Self {
        fn column<T>(turned: &[Bone], value: impl Fn(Bone) -> T) -> Column<T> {
            std::array::from_fn(|index| value(turned.get(index).copied().unwrap_or(Bone::Hips)))
        }
        let drive = |bone: Bone, axis: usize| {
            bones[bone].drives[axis].map_or((0, [0.0; 2]), |(muscle, gains)| (muscle.index() as u8, gains))
        };
        Self {
            muscles: [0, 1, 2].map(|axis| column(turned, |bone| drive(bone, axis).0)),
            gains: [0, 1, 2].map(|axis| [0, 1].map(|sign| column(turned, |bone| drive(bone, axis).1[sign]))),
            bases: [0, 1, 2, 3]
                .map(|part| [0, 1, 2, 3].map(|n| column(turned, |bone| bones[bone].basis[part].coords[n]))),
        }
    }
}
