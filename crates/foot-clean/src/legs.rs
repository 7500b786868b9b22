//! The pelvis and legs of a motion, as the solvers take them.

use anim_math::{FrameRate, Quat, Side, Vec3};
use anim_scene::Motion;
use contact_detect::Foot;
use foot_shape::Shoe;
use muscle_space::kernels::each_frame_of_legs;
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
pub(crate) struct Legwork {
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

impl Legwork {
    /// One that has no travel yet, and its feet as [`feet_of`](crate::feet_of) reads them.
    pub(crate) fn new(rig: &Rig, motion: &Motion) -> (Self, [Foot; 2]) {
        let (mut pelvis, mut legs, mut feet) = <(Vec<Vec3>, [LegTrack; 2], [Foot; 2])>::default();
        each_frame_of_legs(rig, motion, |frame, posture| {
            pelvis.push(posture.position(Bone::Hips));
            for (side, leg) in Side::BOTH.into_iter().zip(&mut legs) {
                let [thigh, shin, foot, toes] = Bone::leg(side);
                let [hip, knee, ankle] = [thigh, shin, foot].map(|bone| posture.position(bone));
                leg.hip.push(hip);
                leg.ankle.push(ankle);
                leg.toe.push(rig.toe_point(posture, side));
                leg.foot_turn.push(posture.turn(foot));
                leg.toes_turn.push(posture.turn(if rig.has(toes) { toes } else { foot }));
                leg.length_m += ((knee - hip).norm() + (ankle - knee).norm() - leg.length_m) / (frame + 1) as f32;
                feet[side.index()].push(rig.contact_points(posture, side));
            }
        });
        let (rate, leg_length_m, shoes) = (motion.rate(), rig.leg_length_m(), Shoe::pair(rig));
        (Self { rate, leg_length_m, shoes, pelvis, legs, travel: Vec::new() }, feet)
    }

    pub(crate) fn add_travel(&mut self, treadmill: Option<Vec<Vec3>>) {
        self.travel = travel(treadmill, self.pelvis.len(), self.rate.hertz());
        let of_legs = self.legs.iter_mut().flat_map(|leg| [&mut leg.hip, &mut leg.ankle, &mut leg.toe]);
        for track in of_legs.chain([&mut self.pelvis]) {
            track.iter_mut().zip(&self.travel).for_each(|(point, travel)| *point += travel);
        }
    }
}

/// Where a solve wants the pelvis and the toes in each frame.
pub(crate) struct Targets {
    pub pelvis: Vec<Vec3>,
    pub toes: [Vec<Vec3>; 2],
}
