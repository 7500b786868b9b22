//! A nearly straight knee magnifies every tremor of its foot, and an estimate's feet are full of them. So the knees'
//! tracks are smoothed, and the ankles make up the difference, which for such a leg is slight. Hips and toes stay.

use anim_math::{Quat, Side, Vec3, curve, filter, rotation};
use anim_scene::{Motion, SceneError};
use ik_solvers::{Extension, ReachSettings, TwoBone, solve_two_bone};
use muscle_space::kernels::{each_frame_of_legs, with_legs_changed};
use muscle_space::{Bone, Rig};

/// The first of these that is enough is taken.
const SMOOTHINGS_S: [f32; 5] = [0.03, 0.045, 0.065, 0.09, 0.12];

type Knees = [Vec<Vec3>; 2];

/// How jittery a motion's knees are.
pub(crate) fn knee_jitter(rig: &Rig, motion: &Motion) -> [f32; 2] {
    jitter(&knees(rig, motion))
}

/// `planted` with no more than the `allowed` jitter in its knees, as far as smoothing gets them.
pub(crate) fn calmed(rig: &Rig, allowed: [f32; 2], planted: Motion) -> Result<Motion, SceneError> {
    let own = knees(rig, &planted);
    let is_calm = |knees: &Knees| jitter(knees).into_iter().zip(allowed).all(|(own, allowed)| own <= allowed);
    let mut calmed = None;
    for smoothing_s in SMOOTHINGS_S.into_iter().filter(|_| !is_calm(&own)) {
        let smooth = own.each_ref().map(|track| smoothed(track, planted.rate().frames(smoothing_s)));
        if is_calm(&knees(rig, calmed.insert(with_knees(rig, &planted, &smooth)?))) {
            break;
        }
    }
    Ok(calmed.unwrap_or(planted))
}

fn knees(rig: &Rig, motion: &Motion) -> Knees {
    let mut knees = Knees::default();
    each_frame_of_legs(rig, motion, |_, posture| {
        Side::BOTH.into_iter().for_each(|side| knees[side.index()].push(posture.position(Bone::LeftLowerLeg.on(side))));
    });
    knees
}

/// The mean size of the third differences, and of the second.
fn jitter(knees: &Knees) -> [f32; 2] {
    [&[1.0, -3.0, 3.0, -1.0][..], &[1.0, -2.0, 1.0]].map(|stencil| {
        let difference =
            |near: &[Vec3]| near.iter().zip(stencil).map(|(at, factor)| (at - near[0]) * *factor).sum::<Vec3>().norm();
        filter::mean(knees.iter().flat_map(|knee| knee.windows(stencil.len()).map(difference))).unwrap_or(0.0)
    })
}

/// What a blur takes out is blurred and put back, so a stride keeps its size. The two ends stay, so a loop still closes.
fn smoothed(track: &[Vec3], sigma: f32) -> Vec<Vec3> {
    let rest = |track: &[Vec3]| -> Vec<Vec3> {
        // Mirrored through each end, a track goes on at the same speed.
        let (last, reach) = (track.len() - 1, ((3.0 * sigma) as usize + 1).min(track.len() - 1));
        let before = (1..=reach).rev().map(|step| track[0] * 2.0 - track[step]);
        let after = (1..=reach).map(|step| track[last] * 2.0 - track[last - step]);
        let blurred = filter::gaussian(&before.chain(track.iter().copied()).chain(after).collect::<Vec<_>>(), sigma);
        track.iter().zip(&blurred[reach..]).map(|(own, blurred)| own - blurred).collect()
    };
    track.iter().zip(rest(&rest(track))).map(|(own, tremor)| own - tremor).collect()
}

fn with_knees(rig: &Rig, motion: &Motion, knees: &Knees) -> Result<Motion, SceneError> {
    let mut reaching = ReachSettings::default();
    reaching.extension = Extension::Full;
    reaching.softening_m = 0.0;
    with_legs_changed(rig, motion.clone(), |frame, posture, changes| {
        for side in Side::BOTH {
            let [thigh, shin, foot, toes] = Bone::leg(side);
            let ([hip, knee, ankle], toe) =
                ([thigh, shin, foot].map(|bone| posture.position(bone)), rig.toe_point(posture, side));
            // A foot that is in line with its shin has no slack to give.
            let slack = curve::smoothstep(0.3, 0.7, rotation::angle_between_directions(ankle - knee, toe - ankle));
            let swing = rotation::arc(knee - hip, knee.lerp(&knees[side.index()][frame], slack) - hip);
            let shift = hip + swing * (knee - hip) - knee;
            let below = TwoBone {
                root: knee + shift,
                middle: ankle + shift,
                end: toe + shift,
                hinge: posture.turn(foot) * -Vec3::x(),
            };
            let solved = solve_two_bone(&below, toe, &reaching);
            changes.add(thigh, hip, swing);
            changes.add(shin, below.root, solved.upper_turn);
            changes.add(foot, solved.middle, solved.lower_turn);
            changes.add(toes, solved.end, Quat::identity());
        }
    })
}
