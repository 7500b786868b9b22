//! The pelvis and the chest take their frames from the hip and shoulder lines, and the spine shares the difference.

use anim_math::{Quat, Side, Vec3, filter, rotation};
use muscle_space::Bone::{self, *};

use super::Turns;
use super::joints::{Joints, between};
use crate::markers::Marker;

pub(super) fn turn(joints: &Joints, turns: &mut Turns) {
    let frames = 0..joints[Hips].len();
    let across = |left: Bone, frame: usize| joints[left][frame] - joints[left.mirrored()][frame];
    let hips = between(&joints[LeftUpperLeg], &joints[RightUpperLeg], 0.5);
    let pelvis = |frame| rotation::from_x_and_y(across(LeftUpperLeg, frame), joints[Chest][frame] - hips[frame]);
    // A shrug tilts the shoulder line, so the chest goes by the spine first.
    let chest = |frame| upright(joints[Neck][frame] - joints[Chest][frame], across(LeftUpperArm, frame));
    (turns[Hips], turns[UpperChest]) = (frames.clone().map(pelvis).collect(), frames.map(chest).collect());
    (turns[Spine], turns[Chest]) =
        (shared(&turns[Hips], &turns[UpperChest], 0.4), shared(&turns[Hips], &turns[UpperChest], 0.8));

    turns[Head] = aimed(&turns[UpperChest], &joints[Neck], &joints[Head], true);
    if let Some(nose) = joints.markers.track(Marker::Nose) {
        turn_to_nose(&mut turns[Head], joints, nose);
    }
    turns[Neck] = shared(&turns[UpperChest], &turns[Head], 0.6);
    for [clavicle, arm, ..] in Side::BOTH.map(Bone::arm).into_iter().filter(|arm| !joints[arm[0]].is_empty()) {
        turns[clavicle] = aimed(&turns[UpperChest], &joints[clavicle], &joints[arm], false);
    }
}

/// The turn that takes +Y exactly to `up`, and +X as near to `left` as it then can.
fn upright(up: Vec3, left: Vec3) -> Quat {
    rotation::from_x_and_y(up.cross(&left).cross(&up), up)
}

fn shared(from: &[Quat], to: &[Quat], share: f32) -> Vec<Quat> {
    from.iter().zip(to).map(|(from, to)| rotation::nlerp(*from, *to, share)).collect()
}

/// Every layout gives a neck or a clavicle its own slant, so the usual one is taken for rest.
fn aimed(parents: &[Quat], from: &[Vec3], to: &[Vec3], is_on_midline: bool) -> Vec<Quat> {
    let own = |frame: usize| parents[frame].inverse() * (to[frame] - from[frame]);
    let mut usual =
        Vec3::from_fn(|axis, _| filter::median((0..parents.len()).map(|frame| own(frame)[axis])).unwrap_or(0.0));
    usual.x *= f32::from(!is_on_midline);
    (0..parents.len()).map(|frame| parents[frame] * rotation::arc(usual, own(frame))).collect()
}

/// Turns the head about its own neck, as far as the nose stands out from that.
fn turn_to_nose(heads: &mut [Quat], joints: &Joints, nose: &[Vec3]) {
    /// As a share of the neck's length, a nose that stands out less shows no direction.
    const LEAST_NOSE: f32 = 0.15;
    const FURTHEST_TURN: f32 = 1.4;
    for (frame, head) in heads.iter_mut().enumerate() {
        let neck = joints[Head][frame] - joints[Neck][frame];
        let axis = anim_math::normalize_or(neck, *head * Vec3::y());
        let face = nose[frame] - joints[Neck][frame] + *head * Vec3::z() * LEAST_NOSE * neck.norm();
        let angle = rotation::signed_angle(*head * Vec3::z(), face, axis);
        // A nose that seems to be behind the neck is a slip of the tracker's, and its say fades out there.
        let angle = angle.abs().min(FURTHEST_TURN).min(std::f32::consts::PI - angle.abs()).copysign(angle);
        *head = rotation::about(axis, angle) * *head;
    }
}
