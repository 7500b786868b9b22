//! Brings the legs to their targets, and writes them back into the motion's own joints.

use crate::{CleanMethod, CleanSettings};
use anim_math::lanes::V3;
use anim_math::{Quat, Side, Transform, Vec3, rotation};
use anim_scene::{Motion, SceneError};
use ik_solvers::kernels::{self, LegLanes, Underfoot};
use ik_solvers::{Extension, LegSettings};
use muscle_space::{Bone, Posture, Rig};

use crate::legs::Body;
use crate::soles::Clearing;
use crate::targets::Targets;

/// A joint's new place in model space, and the turn that is added to it.
#[derive(Clone, Copy)]
struct Change {
    joint: usize,
    position: Vec3,
    turn: Quat,
}

pub(crate) fn leg_settings(cleaning: &CleanSettings, leg_length_m: f32) -> LegSettings {
    let mut settings = LegSettings::default();
    settings.reach.stretch = cleaning.stretch;
    // The direct solve has already kept each target within reach.
    if cleaning.method == CleanMethod::Direct {
        (settings.reach.extension, settings.reach.softening_m) = (Extension::Full, 0.015 * leg_length_m);
    }
    settings
}

pub(crate) fn to_motion(
    rig: &Rig,
    motion: &Motion,
    body: &Body,
    targets: &Targets,
    clearings: &[Clearing; 2],
    cleaning: &CleanSettings,
) -> Result<Motion, SceneError> {
    let settings = leg_settings(cleaning, rig.leg_length_m());
    let (mut world, mut posture, mut changes) = (rig.skeleton().rest_pose().to_vec(), Posture::default(), Vec::new());
    Motion::record(&motion.name, motion.rate(), motion.frame_count(), rig.skeleton(), |frame, pose| {
        motion.write_local_pose(rig.skeleton(), frame, pose);
        rig.read_legs(motion, frame, &mut world, &mut posture);
        changes.clear();
        let mut change = |bone: Bone, position, turn| {
            changes.extend(rig.bones()[bone].map(|joint| Change { joint, position, turn }))
        };

        let shift = targets.pelvis[frame] - body.pelvis[frame];
        change(Bone::Hips, posture.position(Bone::Hips) + shift, Quat::identity());
        for (side, clearing) in Side::BOTH.into_iter().zip(clearings) {
            let [thigh, shin, foot, toes] = Bone::leg(side);
            let [hip, knee, ankle] = [thigh, shin, foot].map(|bone| V3::from(posture.position(bone) + shift));
            let toe = V3::from(rig.toe_point(&posture, side) + shift);
            let leg = LegLanes { hip, knee, ankle, toe, toe_end: toe, hinge: (posture.turn(thigh) * Vec3::x()).into() };
            let cleared = clearing.foot_turns[frame] * Vec3::from(ankle - toe);
            let target = targets.toes[side.index()][frame] - body.travel[frame];
            let solved = kernels::leg(&leg, Some(cleared.into()), target.into(), &Underfoot::none(0.0), &settings);
            // The kernel knows the cleared foot only as a line, so its roll about that line is added here.
            let roll = rotation::arc(cleared, (ankle - toe).into()) * clearing.foot_turns[frame];
            change(thigh, solved.leg.hip.into(), solved.turns[0].into());
            change(shin, solved.leg.knee.into(), solved.turns[1].into());
            change(foot, solved.leg.ankle.into(), Quat::from(solved.turns[2]) * roll);
            change(toes, solved.leg.toe.into(), clearing.toes_turns[frame]);
        }
        changes.iter().for_each(|change| write(rig, change, &changes, &world, pose));
    })
}

/// Joints between two changed ones keep their local transforms, and so ride on the upper one.
fn write(rig: &Rig, change: &Change, changes: &[Change], world: &[Transform], pose: &mut [Transform]) {
    let (skeleton, old) = (rig.skeleton(), &world[change.joint]);
    let carrier = skeleton.ancestors(change.joint).find_map(|joint| changes.iter().find(|other| other.joint == joint));
    let (position, turn) = carrier.map_or((change.position, change.turn), |carrier| {
        let undo = carrier.turn.inverse();
        (world[carrier.joint].translation + undo * (change.position - carrier.position), undo * change.turn)
    });
    let parent = skeleton.parent(change.joint).map_or(rig.description().to_model, |parent| world[parent]);
    pose[change.joint].rotation = rotation::renormalize(parent.child_rotation(turn * old.rotation));
    if carrier.is_none() || (position - old.translation).norm() > 2e-5 * rig.size() + 1e-6 * position.norm() {
        pose[change.joint].translation = parent.inverse_point(position);
    }
}
