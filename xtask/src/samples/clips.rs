//! The choreography, for the slim mannequin.

use std::f32::consts::{FRAC_PI_2, PI};

use anim_math::Side::{self, Left, Right};
use anim_math::{Rigid, Vec3, curve, rotation};
use muscle_space::{Bone, MusclePose, Rig};

use super::gaits::{BACKWARDS, ON_THE_SPOT, RUN, SIDEWAYS, SLOW_WALK, WALK};
use super::performance::{Body, Performance, STANDING_HIPS_M, Stance, Stride, arms, beside, set, sine};

pub(super) fn all(rig: &Rig) -> [Performance; 7] {
    let track_m = 0.8 * rig.stance().position(Bone::LeftFoot).x;
    [
        WALK.steady("walk", 2, track_m, |_| 0.0),
        RUN.steady("run", 2, track_m, |_| 0.0),
        WALK.steady("turn", 3, track_m, |time| FRAC_PI_2 * curve::smoothstep(0.4, 2.9, time)),
        jump(1.4 * track_m),
        wave(1.4 * track_m),
        push_up(rig, 1.4 * track_m),
        clap(rig, 1.4 * track_m),
    ]
}

/// What a set of moves needs: a stand, each gait, starts and stops, and turns.
pub(super) fn for_steering(rig: &Rig) -> [Performance; 13] {
    let track_m = 0.8 * rig.stance().position(Bone::LeftFoot).x;
    [
        idle(track_m),
        WALK.steady("walk", 1, track_m, |_| 0.0),
        RUN.steady("run", 1, track_m, |_| 0.0),
        BACKWARDS.steady("backwards", 1, track_m, |_| 0.0),
        SIDEWAYS.steady("sideways", 1, 1.9 * track_m, |_| 0.0),
        WALK.between_stands("walk and stop", 3, track_m, |_| 0.0),
        WALK.between_stands("walk off left", 3, track_m, |time| FRAC_PI_2 * curve::smoothstep(0.8, 2.0, time)),
        RUN.between_stands("run and stop", 5, track_m, |_| 0.0),
        WALK.steady("walk left", 3, track_m, |time| FRAC_PI_2 * curve::smoothstep(0.9, 2.1, time)),
        SLOW_WALK.steady("walk about", 4, track_m, |time| PI * curve::smoothstep(0.9, 3.1, time)),
        RUN.steady("run left", 5, track_m, |time| FRAC_PI_2 * curve::smoothstep(0.8, 2.2, time)),
        ON_THE_SPOT.between_stands("turn left", 1, track_m, |time| FRAC_PI_2 * curve::smoothstep(0.9, 2.3, time)),
        ON_THE_SPOT.between_stands("turn about", 2, track_m, |time| PI * curve::smoothstep(0.9, 3.3, time)),
    ]
}

/// Standing and breathing. It loops.
fn idle(track_m: f32) -> Performance {
    let body = |time: f32, pose: &mut MusclePose| {
        arms(pose, [0.0; 2], 0.72);
        set(pose, "Chest Front-Back", Left, 0.03 * sine(time / 2.0));
        Rigid { position: Vec3::new(0.004 * sine(time / 2.0), STANDING_HIPS_M, 0.0), ..Rigid::default() }
    };
    standing("idle", 2.0, track_m, Box::new(body))
}

/// A curve through (time, value, slope) keys.
pub(super) fn keyed(keys: &[(f32, f32, f32)], time: f32) -> f32 {
    let index = keys.iter().rposition(|key| key.0 <= time).unwrap_or(0).min(keys.len() - 2);
    let [(start_s, start, start_slope), (end_s, end, end_slope)] = [keys[index], keys[index + 1]];
    let span = end_s - start_s;
    curve::hermite(start, start_slope * span, end, end_slope * span, ((time - start_s) / span).clamp(0.0, 1.0))
}

/// A standing jump forward. Between 0.8 s and 1.2 s the pelvis falls freely.
fn jump(track_m: f32) -> Performance {
    let body = |time: f32, pose: &mut MusclePose| {
        let height = [
            (0.2, 0.96, 0.0),
            (0.58, 0.72, 0.0),
            (0.8, 0.98, 1.66),
            (1.2, 0.86, -2.26),
            (1.36, 0.68, 0.0),
            (1.9, 0.96, 0.0),
        ];
        let ahead = [
            (0.2, 0.02, 0.0),
            (0.58, 0.0, 0.3),
            (0.8, 0.22, 1.0),
            (1.2, 0.62, 1.0),
            (1.5, 0.71, 0.1),
            (1.9, 0.72, 0.0),
        ];
        let lean =
            keyed(&[(0.2, 0.0, 0.0), (0.58, 0.6, 0.0), (0.9, 0.1, 0.0), (1.38, 0.5, 0.0), (1.9, 0.0, 0.0)], time);
        let back =
            keyed(&[(0.2, 0.0, 0.0), (0.55, 0.35, 0.0), (0.9, -0.6, 0.0), (1.35, -0.4, 0.0), (1.9, 0.0, 0.0)], time);
        arms(pose, [back; 2], 0.72);
        set(pose, "Neck Nod Down-Up", Left, 0.6 * lean);
        Rigid {
            position: Vec3::new(0.0, keyed(&height, time), keyed(&ahead, time)),
            rotation: rotation::about(Vec3::x(), lean),
        }
    };
    let stances = |side| {
        let take_off =
            Stance { place: beside(side, track_m, 0.0), strike_s: -2.0, flat_s: -1.0, heel_off_s: 0.6, toe_off_s: 0.8 };
        vec![
            take_off,
            Stance { place: beside(side, track_m, 0.7), strike_s: 1.2, flat_s: 1.25, heel_off_s: 8.0, toe_off_s: 9.0 },
        ]
    };
    let stride = Stride { strike_pitch: -0.1, toe_off_pitch: 0.8, lift_m: 0.27 };
    Performance {
        name: "jump",
        duration_s: 2.0,
        stances: Side::BOTH.map(stances),
        stride,
        body: Box::new(body),
        hands: None,
        tumble: None,
    }
}

/// Standing, with the right hand waving. It loops.
fn wave(track_m: f32) -> Performance {
    let body = |time: f32, pose: &mut MusclePose| {
        arms(pose, [0.0; 2], 0.75);
        set(pose, "Left Arm Down-Up", Right, 0.45);
        set(pose, "Left Arm Front-Back", Right, 0.05);
        set(pose, "Left Arm Twist In-Out", Right, 0.9);
        set(pose, "Left Forearm Stretch", Right, -0.05 + 0.3 * sine(2.0 * time));
        set(pose, "Left Shoulder Down-Up", Right, 0.3);
        Rigid { position: Vec3::new(0.008 * sine(time), 0.96, 0.02), ..Rigid::default() }
    };
    standing("wave", 1.0, track_m, Box::new(body))
}

/// With both feet flat throughout.
pub(super) fn standing(name: &'static str, duration_s: f32, track_m: f32, body: Body) -> Performance {
    let stance = |side| {
        vec![Stance {
            place: beside(side, track_m, 0.0),
            strike_s: -2.0,
            flat_s: -1.0,
            heel_off_s: 8.0,
            toe_off_s: 9.0,
        }]
    };
    Performance {
        name,
        duration_s,
        stances: Side::BOTH.map(stance),
        stride: WALK.stride,
        body,
        hands: None,
        tumble: None,
    }
}

/// On hands and toes, down and up once. It loops.
fn push_up(rig: &Rig, track_m: f32) -> Performance {
    const HEELS_UP: f32 = 1.35;
    const WRIST_HEIGHT_M: f32 = 0.035;
    let at = |bone| rig.stance().position(bone);
    let toe = rig.sole(Left).toe;
    let ankle = toe - rotation::about(Vec3::x(), HEELS_UP) * toe + Vec3::y() * at(Bone::LeftFoot).y;
    let to_hips_m = 0.984 * rig.leg_length_m();
    let to_shoulders_m = to_hips_m + at(Bone::LeftUpperArm).y - at(Bone::LeftUpperLeg).y;
    let body = move |time: f32, pose: &mut MusclePose| {
        arms(pose, [-0.3; 2], 0.2);
        set(pose, "Head Nod Down-Up", Left, 0.3);
        let raised = sine(time / 2.0 + 0.25);
        let [legs, trunk] = [1.36 - 0.09 * raised, 1.54 - 0.2 * raised].map(|lean| rotation::about(Vec3::x(), lean));
        Rigid { position: ankle + legs * Vec3::y() * to_hips_m, rotation: trunk }
    };
    let hands = move |_, side: Side| Rigid {
        position: Vec3::new(side.sign() * 0.28, WRIST_HEIGHT_M, ankle.z + to_shoulders_m - 0.1),
        rotation: rotation::about(Vec3::y(), -1.4 * side.sign()),
    };
    let mut performance = standing("push_up", 2.0, track_m, Box::new(body));
    // A heel that began to rise so long ago is as good as still.
    performance.stances.iter_mut().flatten().for_each(|stance| stance.heel_off_s = -1e6);
    performance.stride.toe_off_pitch = HEELS_UP;
    Performance { hands: Some(Box::new(hands)), ..performance }
}

/// The hands rest on the hips, and then meet before the chest.
fn clap(rig: &Rig, track_m: f32) -> Performance {
    let body = |_, pose: &mut MusclePose| {
        arms(pose, [0.1; 2], 0.2);
        Side::BOTH.into_iter().for_each(|side| set(pose, "Left Arm Twist In-Out", side, -0.4));
        Rigid { position: Vec3::new(0.0, 0.96, 0.02), ..Rigid::default() }
    };
    let chest_m = rig.stance().position(Bone::LeftUpperArm).y - 0.22;
    let hands = move |time: f32, side: Side| {
        let raised = curve::smoothstep(0.7, 1.3, time);
        let apart_m = 0.03 + 0.16 * (1.0 - curve::smoothstep(1.1, 1.6, time));
        let palm_inwards = rotation::about(Vec3::z(), -FRAC_PI_2 * side.sign());
        let fingers_ahead = rotation::about(Vec3::y(), -(0.8 + 0.9 * raised) * side.sign());
        Rigid {
            position: Vec3::new(side.sign() * apart_m, 1.1, 0.0)
                .lerp(&Vec3::new(side.sign() * apart_m, chest_m, 0.26), raised),
            rotation: palm_inwards * fingers_ahead,
        }
    };
    Performance { hands: Some(Box::new(hands)), ..standing("clap", 2.2, track_m, Box::new(body)) }
}
