//! The pelvis and legs of a motion, as the solvers take them.

use anim_math::{FrameRate, Quat, Side, Vec3};
use anim_scene::Motion;
use foot_shape::Shoe;
use muscle_space::kernels::LegReader;
use muscle_space::{Bone, Rig};

#[derive(Default)]
pub(crate) struct LegTrack {
    pub hip: Vec<Vec3>,
    pub ankle: Vec<Vec3>,
    pub toe: Vec<Vec3>,
    /// These two are empty for a bare shoe.
    pub foot_turn: Vec<Quat>,
    pub toes_turn: Vec<Quat>,
    pub length_m: f32,
}

/// Positions are relative to the ground, so a clip that is played in place travels here.
pub(crate) struct Body {
    pub rate: FrameRate,
    pub leg_length_m: f32,
    pub shoes: [Shoe; 2],
    pub pelvis: Vec<Vec3>,
    pub legs: [LegTrack; 2],
    /// What was added to each frame's positions for that.
    pub travel: Vec<Vec3>,
}

/// How far a body on a treadmill has come over its belt in each frame.
pub(crate) fn travel(treadmill: Option<Vec<Vec3>>, frames: usize, hertz: f64) -> Vec<Vec3> {
    let mut travelled = Vec3::zeros().cast::<f64>();
    let so_far = |frame: usize| {
        if let Some(belt) = treadmill.as_ref().filter(|_| frame > 0) {
            travelled -= belt[frame].cast() / hertz;
        }
        travelled.cast()
    };
    (0..frames).map(so_far).collect()
}

impl Body {
    pub(crate) fn new(rig: &Rig, motion: &Motion, treadmill: Option<Vec<Vec3>>) -> Self {
        let travel = travel(treadmill, motion.frame_count(), motion.rate().hertz());
        let mut body = Self {
            rate: motion.rate(),
            leg_length_m: rig.leg_length_m(),
            shoes: Shoe::pair(rig),
            pelvis: Vec::new(),
            legs: Default::default(),
            travel,
        };
        LegReader::new(rig, motion).each_frame(|frame, posture| {
            let travel = body.travel[frame];
            body.pelvis.push(posture.position(Bone::Hips) + travel);
            for (side, leg) in Side::BOTH.into_iter().zip(&mut body.legs) {
                let [thigh, shin, foot, toes] = Bone::leg(side);
                let [hip, knee, ankle] = [thigh, shin, foot].map(|bone| posture.position(bone));
                leg.hip.push(hip + travel);
                leg.ankle.push(ankle + travel);
                leg.toe.push(rig.toe_point(posture, side) + travel);
                leg.foot_turn.push(posture.turn(foot));
                leg.toes_turn.push(posture.turn(if rig.has(toes) { toes } else { foot }));
                leg.length_m += ((knee - hip).norm() + (ankle - knee).norm() - leg.length_m) / (frame + 1) as f32;
            }
        });
        body
    }
}
