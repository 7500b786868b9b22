//! A body as a few landmarks, which the source and the character both have.

use anim_math::{Rigid, Side, Vec3};
use body_shape::surface::{BODY_BONES, Posed};
use clip_format::{BodyPart, Frame, MuscleClip};
use muscle_space::GoalSettings;
use muscle_space::{Bone, Limb, Placement, Posture, Rig};

/// On a source with 0.85 m legs, how far the palm is from the wrist, and the skull's middle from the head's joint.
const TO_MIDDLE_M: f32 = 0.07;

pub(crate) struct Figure {
    joints: [Vec3; BODY_BONES],
    pub palms: [Vec3; 2],
    skull: Vec3,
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

/// One moment of the source, scaled to 0.85 m legs.
pub(crate) struct Performance {
    pub figure: Figure,
    /// How high its lowest point would be on a plain adult.
    pub lowest_m: f32,
    /// The way that each palm faces.
    pub palm_normals: [Vec3; 2],
    /// The axis of each knee and elbow, in the order of the limbs.
    pub hinges: [Vec3; 4],
}

/// The source's skeleton, rebuilt from a clip. So a stored clip gives the same result as the file that it came from.
pub(crate) struct Performer<'a> {
    clip: &'a MuscleClip,
    rig: Rig,
    /// A plain adult stands in for a source that is not known, and only the goals tell where that one's hands were.
    follows_goals: bool,
}

impl<'a> Performer<'a> {
    pub(crate) fn new(clip: &'a MuscleClip) -> Self {
        let own = Rig::from_positions(&clip.info().stance).ok();
        Self { clip, follows_goals: own.is_none(), rig: own.unwrap_or_else(Rig::standard) }
    }

    pub(crate) fn at(&self, time_s: f64) -> Performance {
        let (Self { clip, rig, .. }, mut frame, mut posture) = (self, Frame::default(), Posture::default());
        clip.sample(time_s, &mut frame);
        frame.pose.stand_on(&clip.info().floor);
        rig.play(&frame.pose, Placement::Pelvis, &mut posture);
        if self.follows_goals {
            let mut hands = GoalSettings::default();
            hands.weights = [0.0, 0.0, 1.0, 1.0];
            muscle_space::reach_goals(rig, &frame.pose, Placement::Pelvis, &hands, &mut posture);
        }

        let place = |bone| Rigid { position: posture.position(bone) / rig.size(), rotation: posture.turn(bone) };
        let hands = Side::BOTH.map(|side| place(Bone::LeftHand.on(side)));
        let figure = Figure {
            joints: std::array::from_fn(|bone| place(Bone::ALL[bone]).position),
            palms: Side::BOTH.map(|side| hands[side.index()].point(Vec3::x() * side.sign() * TO_MIDDLE_M)),
            skull: place(Bone::Head).point(Vec3::y() * TO_MIDDLE_M),
        };
        let surfaces = Bone::ALL[..BODY_BONES].iter().filter(|&&bone| rig.has(bone));
        Performance {
            lowest_m: surfaces.map(|&bone| figure.at(bone).y - usual_radius_m(bone)).fold(f32::MAX, f32::min),
            figure,
            palm_normals: hands.map(|hand| hand.rotation * -Vec3::y()),
            hinges: Limb::ALL.map(|limb| posture.turn(limb.bones()[0]) * limb.hinge()),
        }
    }
}

/// How far above the floor a plain adult's joint is when that part rests there.
fn usual_radius_m(bone: Bone) -> f32 {
    match bone.on(Side::Left) {
        Bone::LeftToes | Bone::LeftHand => 0.02,
        Bone::LeftLowerArm | Bone::LeftLowerLeg | Bone::LeftUpperArm => 0.03,
        Bone::LeftFoot => 0.07,
        _ => 0.06,
    }
}
