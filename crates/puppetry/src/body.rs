//! The performer's own body. VMC sends no rest pose, so it is made from the bones' offsets.

use anim_math::{HUMAN_LEG_M, Rigid, Vec3, rotation};
use muscle_space::{Bone, Limb, PerBone, Posture, Rig};

use crate::Pose;

/// Offsets that change by more than this, at human size, are those of another model.
const SAME_MODEL_M: f32 = 0.03;
/// How high an adult's toe joint and ankle stand.
const TOE_HEIGHT_M: f32 = 0.02;
const ANKLE_HEIGHT_M: f32 = 0.08;
const LEAST_KNEE_BEND: f32 = 0.22;

#[derive(Debug)]
pub(crate) struct Body {
    pub rig: Rig,
    made_from: Pose,
}

impl Body {
    /// Where the pose has no usable offsets, the body is a plain adult's.
    pub(crate) fn new(pose: &Pose) -> Self {
        let adult = Rig::standard();
        let mut whole = pose.clone();
        let is_needed = |bone: Bone| {
            let mut further = std::iter::successors(bone.next(), |bone| bone.next());
            bone.is_required() || bone.is_finger() && further.any(|next| pose.bones[next].is_some())
        };
        for bone in Bone::ALL.into_iter().filter(|&bone| pose.bones[bone].is_none() && is_needed(bone)) {
            whole.bones[bone] = Some(Rigid { position: whole.offset_on(&adult, bone), ..Rigid::default() });
        }
        let own = rig_of(&whole).or_else(|| {
            whole.size_like(&adult);
            rig_of(&whole)
        });
        Self { rig: own.unwrap_or(adult), made_from: pose.clone() }
    }

    pub(crate) fn fits(&self, pose: &Pose) -> bool {
        Bone::ALL.into_iter().skip(1).all(|bone| match (self.made_from.bones[bone], pose.bones[bone]) {
            (Some(own), Some(given)) => (own.position - given.position).norm() < SAME_MODEL_M * self.rig.size(),
            (own, given) => own.is_none() && given.is_none(),
        })
    }

    /// Its bones in the sender's world.
    pub(crate) fn posture(&self, pose: &Pose) -> Posture {
        let (bones, stance) = (self.rig.bones(), self.rig.stance());
        let mut posture = Posture::default();
        for (bone, _) in bones.mapped() {
            let mut local = pose.bones[bone].unwrap_or_default();
            let parent = bones.parent_of(bone).map_or(pose.root, |parent| {
                local.position = stance.position(bone) - stance.position(parent);
                Rigid { position: posture.position(parent), rotation: posture.turn(parent) }
            });
            let Rigid { position, rotation } = parent * local;
            posture.place(bone, position, rotation);
        }
        [Limb::LeftLeg, Limb::RightLeg].into_iter().for_each(|leg| self.soften_knee(leg, &mut posture));
        posture
    }

    /// A tracked knee snaps straight and past that, where the lock would make it pop. The foot stays as it is.
    fn soften_knee(&self, leg: Limb, posture: &mut Posture) {
        let [thigh, shin, foot] = leg.bones();
        let [hip, knee, ankle] = leg.bones().map(|bone| posture.position(bone));
        let (hinge, foot_turn) = (posture.turn(thigh) * leg.hinge(), posture.turn(foot));
        let bend = rotation::signed_angle(knee - hip, ankle - knee, hinge);
        let more = bend.hypot(LEAST_KNEE_BEND) - bend;
        // A leg that is folded shut may seem to be bent backwards.
        let more = if bend < -1.0 { 0.0 } else { more };
        self.rig.turn_bone(posture, thigh, rotation::about(hinge, -more / 2.0) * posture.turn(thigh));
        self.rig.turn_bone(posture, shin, rotation::about(hinge, more) * posture.turn(shin));
        self.rig.turn_bone(posture, foot, foot_turn);
    }
}

fn rig_of(pose: &Pose) -> Option<Rig> {
    let mut at = PerBone::<Vec3>::default();
    for bone in Bone::ALL.into_iter().skip(1) {
        at[bone] = at[pose.parent_of(bone)?] + pose.bones[bone].unwrap_or_default().position;
    }
    let size = (at[Bone::LeftUpperLeg] - at[Bone::LeftFoot]).norm() / HUMAN_LEG_M;
    let floor_m = match pose.bones[Bone::LeftToes] {
        Some(_) => at[Bone::LeftToes].y.min(at[Bone::LeftFoot].y) - TOE_HEIGHT_M * size,
        None => at[Bone::LeftFoot].y - ANKLE_HEIGHT_M * size,
    };
    let tracked = Bone::ALL.into_iter().filter(|&bone| pose.bones[bone].is_some());
    let positions = Vec::from_iter(tracked.map(|bone| (bone, at[bone] - Vec3::y() * floor_m)));
    Rig::from_positions(&positions).ok().filter(|_| (0.05..200.0).contains(&size))
}
