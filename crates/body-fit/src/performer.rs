//! The source, rebuilt from its clip.

use anim_math::{Rigid, Side, Vec3};
use body_shape::surface::BODY_BONES;
use clip_format::{Frame, MuscleClip};
use muscle_space::{Bone, GoalSettings, Limb, Placement, Posture, Rig};

use crate::figure::Figure;
use crate::skin::{Arms, Skin};

/// On a source with 0.85 m legs, how far the palm is from the wrist, and the skull's middle from the head's joint.
const TO_MIDDLE_M: f32 = 0.07;

/// One moment of the source, scaled to 0.85 m legs.
pub(crate) struct Performance {
    pub figure: Figure,
    /// How high its lowest point would be on a plain adult.
    pub lowest_m: f32,
    /// The way that each palm faces.
    pub palm_normals: [Vec3; 2],
    /// The axis of each knee and elbow, in the order of the limbs.
    pub hinges: [Vec3; 4],
    /// Its own skin, if the clip tells of that.
    pub skin: Option<Skin>,
}

impl Performance {
    pub(crate) fn arms(&self) -> Option<Arms> {
        self.skin.as_ref()?.arms
    }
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
            skin: Skin::at(clip, time_s, frame.pose.pelvis),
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
