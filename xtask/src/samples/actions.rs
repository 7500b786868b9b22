//! What an action game's character does: a roll, an attack and an aim. And two who shake hands.

use std::f32::consts::TAU;

use anim_math::Side::{Left, Right};
use anim_math::{Rigid, Vec3, curve, rotation};
use muscle_space::{Bone, MusclePose, Rig};

use super::clips::{keyed, standing};
use super::performance::{Performance, STANDING_HIPS_M, arms, set, sine};

pub(super) fn all(rig: &Rig) -> [Performance; 5] {
    let track_m = rig.stance().position(Bone::LeftFoot).x;
    [roll(track_m), attack(1.3 * track_m), aim(track_m), host(track_m), guest(track_m)]
}

/// It crouches, goes once over as a ball, and stands up.
fn roll(track_m: f32) -> Performance {
    let body = |time: f32, pose: &mut MusclePose| {
        let tuck = curve::smoothstep(0.0, 0.35, time) * (1.0 - curve::smoothstep(1.0, 1.4, time));
        arms(pose, [-0.5 * tuck; 2], 0.72 - 1.1 * tuck);
        for muscle in ["Spine Front-Back", "Chest Front-Back", "Neck Nod Down-Up", "Head Nod Down-Up"] {
            set(pose, muscle, Left, -0.8 * tuck);
        }
        let position = Vec3::new(0.0, STANDING_HIPS_M - 0.56 * tuck, -0.18 * tuck);
        Rigid { position, rotation: rotation::about(Vec3::x(), 0.6 * tuck) }
    };
    let tumble = |time: f32| {
        let (centre, share) = (Vec3::new(0.0, 0.4, 0.12), curve::smoothstep(0.25, 1.1, time));
        let rotation = rotation::about(Vec3::x(), TAU * share);
        let gone = Vec3::new(0.0, 0.5 * share * (1.0 - share), 2.2 * share);
        Rigid { position: gone + centre - rotation * centre, rotation }
    };
    Performance { tumble: Some(tumble), ..standing("roll", 1.4, track_m, Box::new(body)) }
}

/// The right arm is raised, and strikes down and across. It hits at 0.45 s.
fn attack(track_m: f32) -> Performance {
    let body = |time: f32, pose: &mut MusclePose| {
        let at =
            |raised, struck| keyed(&[(0.0, 0.0, 0.0), (0.3, raised, 0.0), (0.5, struck, 0.0), (1.0, 0.0, 0.0)], time);
        arms(pose, [0.0; 2], 0.72);
        set(pose, "Left Arm Down-Up", Right, -0.6 + at(1.3, 0.6));
        set(pose, "Left Arm Front-Back", Right, 0.2 + at(0.1, -0.9));
        set(pose, "Left Arm Twist In-Out", Right, at(0.7, 0.0));
        set(pose, "Left Forearm Stretch", Right, 0.72 + at(-0.9, 0.2));
        set(pose, "Chest Twist Left-Right", Left, at(0.5, -0.6));
        let position = Vec3::new(0.0, STANDING_HIPS_M - 0.01 - at(0.02, 0.08), at(-0.03, 0.08));
        Rigid {
            position,
            rotation: rotation::about(Vec3::y(), at(-0.3, 0.4)) * rotation::about(Vec3::x(), at(0.0, 0.2)),
        }
    };
    standing("attack", 1.0, track_m, Box::new(body))
}

/// Both arms point ahead, as with a pistol. It loops.
fn aim(track_m: f32) -> Performance {
    let body = |_, pose: &mut MusclePose| {
        arms(pose, [-0.3; 2], 0.4);
        Rigid { position: Vec3::y() * STANDING_HIPS_M, ..Rigid::default() }
    };
    let hands = |_, side: anim_math::Side| Rigid {
        position: if side == Left { Vec3::new(0.05, 1.33, 0.34) } else { Vec3::new(-0.03, 1.38, 0.38) },
        rotation: rotation::about(Vec3::y(), -side.sign() * TAU / 4.0) * rotation::about(Vec3::x(), -TAU / 4.0),
    };
    Performance { hands: Some(Box::new(hands)), ..standing("aim", 0.2, track_m, Box::new(body)) }
}

/// The point between two who shake hands is this far ahead of each.
const HALF_APART_M: f32 = 0.46;

/// It holds out its right hand, shakes, and lets go.
fn host(track_m: f32) -> Performance {
    let out = |time: f32| curve::smoothstep(0.2, 0.9, time) * (1.0 - curve::smoothstep(2.1, 2.8, time));
    let body = move |time: f32, pose: &mut MusclePose| {
        arms(pose, [0.0; 2], 0.72);
        Rigid { position: Vec3::y() * STANDING_HIPS_M, rotation: rotation::about(Vec3::x(), 0.08 * out(time)) }
    };
    let hands = move |time: f32, side: anim_math::Side| {
        let hanging = Rigid {
            position: Vec3::new(0.23 * side.sign(), 0.95, 0.05),
            rotation: rotation::about(Vec3::z(), -side.sign() * 1.45),
        };
        let shaking = Rigid {
            position: Vec3::new(-0.025, 1.13 + 0.025 * sine(2.0 * time), HALF_APART_M - 0.08),
            rotation: rotation::about(Vec3::y(), TAU / 4.0) * rotation::about(Vec3::x(), -TAU / 4.0),
        };
        hanging.blend(&shaking, if side == Right { out(time) } else { 0.0 })
    };
    Performance { hands: Some(Box::new(hands)), ..standing("host", 3.0, track_m, Box::new(body)) }
}

/// The same from the other side.
fn guest(track_m: f32) -> Performance {
    let opposite =
        |_| Rigid { position: Vec3::z() * 2.0 * HALF_APART_M, rotation: rotation::about(Vec3::y(), TAU / 2.0) };
    Performance { name: "guest", tumble: Some(opposite), ..host(track_m) }
}
