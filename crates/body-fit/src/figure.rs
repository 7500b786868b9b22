//! A body as a few landmarks, which the source and the character both have.

use anim_math::{Side, Vec3};
use body_shape::surface::{BODY_BONES, Posed};
use clip_format::BodyPart;
use muscle_space::Bone;

#[derive(Clone, Debug)]
pub(crate) struct Figure {
    pub joints: [Vec3; BODY_BONES],
    pub palms: [Vec3; 2],
    pub skull: Vec3,
}

/// The line through the middle of a part.
#[derive(Clone, Copy)]
pub(crate) struct Core(Vec3, Vec3);

impl Core {
    pub(crate) fn at(self, along: f32) -> Vec3 {
        self.0.lerp(&self.1, along)
    }

    /// How far along it, from 0 to 1, `point` is nearest, and the way from there to `point`.
    pub(crate) fn locate(self, point: Vec3) -> (f32, Vec3) {
        let line = self.1 - self.0;
        let along = ((point - self.0).dot(&line) / line.norm_squared().max(1e-9)).clamp(0.0, 1.0);
        (along, point - self.at(along))
    }
}

impl Figure {
    /// A character's palms and skull are the middles of their colliders.
    pub(crate) fn of_character(posed: &Posed) -> Self {
        let middle = |bone: Bone| {
            let solid = posed.shape.solids().find(|solid| solid.bone() == bone);
            posed.bone(bone).point(solid.map(|solid| solid.centre()).unwrap_or_default())
        };
        Self {
            joints: std::array::from_fn(|bone| posed.bone(Bone::ALL[bone]).position),
            palms: Side::BOTH.map(|side| middle(Bone::LeftHand.on(side))),
            skull: middle(Bone::Head),
        }
    }

    pub(crate) fn scaled(mut self, factor: f32) -> Self {
        self.joints.iter_mut().chain(&mut self.palms).chain([&mut self.skull]).for_each(|point| *point *= factor);
        self
    }

    pub(crate) fn at(&self, bone: Bone) -> Vec3 {
        self.joints[bone as usize]
    }

    fn between(&self, left: Bone) -> Vec3 {
        (self.at(left) + self.at(left.mirrored())) / 2.0
    }

    pub(crate) fn core(&self, part: BodyPart) -> Core {
        let point = |point| Core(point, point);
        let limb = |from: Bone, to: Bone, side| Core(self.at(from.on(side)), self.at(to.on(side)));
        match part {
            BodyPart::Head => point(self.skull),
            BodyPart::Hand(side) => point(self.palms[side.index()]),
            BodyPart::Knee(side) => point(self.at(Bone::LeftLowerLeg.on(side))),
            BodyPart::Elbow(side) => point(self.at(Bone::LeftLowerArm.on(side))),
            BodyPart::Thigh(side) => limb(Bone::LeftUpperLeg, Bone::LeftLowerLeg, side),
            BodyPart::UpperArm(side) => limb(Bone::LeftUpperArm, Bone::LeftLowerArm, side),
            BodyPart::Forearm(side) => limb(Bone::LeftLowerArm, Bone::LeftHand, side),
            _ => Core(self.between(Bone::LeftUpperLeg), self.between(Bone::LeftUpperArm)),
        }
    }

    /// The line through what `bone` carries.
    pub(crate) fn core_of_bone(&self, bone: Bone) -> Core {
        let side = bone.side().unwrap_or(Side::Left);
        self.core(match bone.on(Side::Left) {
            Bone::Head => BodyPart::Head,
            Bone::LeftUpperLeg => BodyPart::Thigh(side),
            Bone::LeftLowerLeg => return Core(self.at(bone), self.at(Bone::LeftFoot.on(side))),
            Bone::LeftUpperArm => BodyPart::UpperArm(side),
            Bone::LeftLowerArm => BodyPart::Forearm(side),
            Bone::LeftHand => BodyPart::Hand(side),
            _ => BodyPart::Chest,
        })
    }

    /// The joint by which a part is followed.
    pub(crate) fn joint_of(&self, part: BodyPart) -> Vec3 {
        match part {
            BodyPart::Hand(side) => self.at(Bone::LeftHand.on(side)),
            _ => self.core(part).0,
        }
    }
}
