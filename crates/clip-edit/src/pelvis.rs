//! A pelvis for a clip that is placed by its centre of mass, as Unity's are.

use anim_math::{Rigid, Vec3};
use clip_format::{Frame, MuscleClip};
use muscle_space::{Bone, GoalSettings, Limb, Muscle, MusclePose, Placement, Posture, Rig, reach};

use crate::{EditError, copies};

const LEGS: [Limb; 2] = [Limb::LeftLeg, Limb::RightLeg];
/// The most that the body comes down for its feet to reach, in leg lengths. A goal further off is out of reach for good.
const MOST_DROP: f32 = 0.15;

/// The clip with the pelvis that it shows on `rig` when placed by its centre of mass. It is for a clip that has none,
/// such as Unity's.
///
/// Where it has goals, its legs are changed to stand on them. Its muscles were taken on a body that it says nothing
/// of, and only the goals tell where that body's feet were.
pub fn with_pelvis(clip: &MuscleClip, rig: &Rig) -> Result<MuscleClip, EditError> {
    let mut posture = Posture::default();
    copies::rebuilt(clip, clip.info().clone(), clip.frame_times(), |_, Frame { pose, .. }| {
        rig.play(pose, Placement::CentreOfMass, &mut posture);
        let stands_on_goals = stand_on_goals(rig, pose, &mut posture).is_some();
        let shown = rig.extract(&posture);
        if stands_on_goals {
            let leg_muscles = LEGS.iter().flat_map(|leg| leg.bones()).flat_map(Muscle::of).flatten();
            leg_muscles.for_each(|muscle| pose.set(muscle, shown.get(muscle).unwrap_or(0.0)));
            // Goals are relative to the body, which the legs have moved.
            let rebased = shown.body.inverse() * pose.body;
            (pose.body, pose.goals) = (shown.body, pose.goals.map(|goals| goals.map(|goal| rebased * goal)));
        }
        pose.pelvis = shown.pelvis;
        pose.proportions = rig.proportions();
    })
}

/// `None` if the pose has no goals.
fn stand_on_goals(rig: &Rig, pose: &MusclePose, posture: &mut Posture) -> Option<()> {
    let [left, right] = LEGS.map(|leg| rig.goal(pose, Placement::CentreOfMass, posture, leg));
    let goals: [Rigid; 2] = [left?, right?];
    let drop_to_reach = |(leg, goal): (Limb, Rigid)| {
        let [hip, knee, ankle] = leg.bones().map(|bone| posture.position(bone));
        let (length, to_hip) = ((knee - hip).norm() + (ankle - knee).norm(), hip - goal.position);
        let highest = (length * length - to_hip.xz().norm_squared()).max(0.0).sqrt();
        (to_hip.y - highest).clamp(0.0, MOST_DROP * length)
    };
    let drop = LEGS.into_iter().zip(goals).map(drop_to_reach).fold(0.0, f32::max);
    rig.move_bone(posture, Bone::Hips, posture.position(Bone::Hips) - Vec3::y() * drop, posture.turn(Bone::Hips));
    for (leg, goal) in LEGS.into_iter().zip(goals) {
        let _ = reach(rig, posture, leg, goal, &GoalSettings::uniform(1.0, 0.0));
    }
    Some(())
}
