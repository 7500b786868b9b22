//! A gaze, shared over spine, chest, neck, head and eyes.

use anim_math::{Vec3, curve, rotation};
use ik_solvers::{Aim, GazeJoint};

use crate::{Bone, Muscle, Posture, Rig};

/// Between these angles from straight ahead, a gaze lets go. Otherwise a target that passed behind the head would
/// fling it from one shoulder to the other.
const LETS_GO: [f32; 2] = [1.9, 3.1];

/// The share, from 0 to 1, that each part takes of the turn that is left when its time comes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GazeWeights {
    /// It turns first.
    pub spine: f32,
    /// For the chest and for the upper chest.
    pub chest: f32,
    /// It turns once the trunk has.
    pub neck: f32,
    /// At 1, it takes all that is left within its range.
    pub head: f32,
    /// Each aims by itself, last.
    pub eyes: f32,
}

impl Default for GazeWeights {
    fn default() -> Self {
        Self { spine: 0.1, chest: 0.15, neck: 0.45, head: 1.0, eyes: 1.0 }
    }
}

impl GazeWeights {
    /// Each weight times `factor`, which fades the gaze in or out.
    #[must_use]
    pub fn scaled(self, factor: f32) -> Self {
        let [spine, chest, neck, head, eyes] =
            [self.spine, self.chest, self.neck, self.head, self.eyes].map(|weight| weight * factor);
        Self { spine, chest, neck, head, eyes }
    }
}

/// Turns the body to look at `target`, in model space. No joint is turned out of its muscles' range, unless its
/// animation already had it there. It lets go of a target behind its back. The result tells how near the head's own line of sight came.
pub fn look_at(rig: &Rig, posture: &mut Posture, target: Vec3, weights: &GazeWeights) -> Aim {
    use Bone::*;
    let eyes = [LeftEye, RightEye].into_iter().filter(|&eye| rig.has(eye));
    let between_eyes = |posture: &Posture| match eyes.clone().count() {
        0 => posture.position(Head),
        count => eyes.clone().map(|eye| posture.position(eye)).sum::<Vec3>() / count as f32,
    };
    let off_ahead = rotation::angle_between_directions(posture.turn(Head) * Vec3::z(), target - between_eyes(posture));
    let weights = weights.scaled(1.0 - curve::smoothstep(LETS_GO[0], LETS_GO[1], off_ahead));
    let chain = [
        (Spine, weights.spine),
        (Chest, weights.chest),
        (UpperChest, weights.chest),
        (Neck, weights.neck),
        (Head, weights.head),
    ];
    for (bone, weight) in chain.into_iter().filter(|&(bone, _)| rig.has(bone)) {
        turn_towards(rig, posture, bone, weight, (between_eyes(posture), posture.turn(Head) * Vec3::z()), target);
    }
    let aim = ik_solvers::aim(posture.turn(Head) * Vec3::z(), target - between_eyes(posture), 0.0);
    for eye in eyes.clone() {
        turn_towards(rig, posture, eye, weights.eyes, (posture.position(eye), posture.turn(eye) * Vec3::z()), target);
    }
    aim
}

fn turn_towards(rig: &Rig, posture: &mut Posture, bone: Bone, weight: f32, (eye, gaze): (Vec3, Vec3), target: Vec3) {
    let joint = GazeJoint { position: posture.position(bone), weight, limit: f32::MAX };
    let turn = ik_solvers::look_at(&[joint], eye, gaze, target, &mut []).turn;
    // These bones rest in line with their parents, so a turn against the parent reads as nod, turn and tilt.
    let parent = posture.turn(rig.bones().parent_of(bone).unwrap_or(Bone::Hips));
    let [before, wanted] =
        [posture.turn(bone), turn * posture.turn(bone)].map(|turn| rotation::to_vector(parent.inverse() * turn));
    let [twist, side, nod] = Muscle::of(bone).map(|muscle| muscle.map(|muscle| rig.range(muscle)));
    let widest =
        |range: Option<crate::MuscleRange>| range.map_or(0.0, |range| range.max_deg.max(-range.min_deg).to_radians());
    let (yaw, roll) = if twist.is_some() { (widest(twist), widest(side)) } else { (widest(side), 0.0) };
    // A positive nod looks up, which is a negative turn about X.
    let pitch = nod.map_or([0.0; 2], |range| [-range.max_deg, -range.min_deg].map(f32::to_radians));
    let (least, most) = (Vec3::new(pitch[0], -yaw, -roll).inf(&before), Vec3::new(pitch[1], yaw, roll).sup(&before));
    rig.turn_bone(posture, bone, parent * rotation::from_vector(wanted.sup(&least).inf(&most)));
}
