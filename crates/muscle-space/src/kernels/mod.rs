//! Muscles to bones, written once over lanes.
#![allow(missing_docs, missing_debug_implementations)]

mod changes;
pub mod frames;
mod legs;
pub mod mirror;

use std::f32::consts::TAU;

use anim_math::Vec3;
use anim_math::lanes::{self, Lane, Q, V3};
pub use changes::Changes;
pub use legs::{each_frame_of_legs, with_legs_changed};

pub use crate::across::turn_bones_across;
pub use crate::build::{BoneBuild, Build};
pub use crate::model_pose::{each_joint, write_matrices_across};
use crate::{Bone, PerBone};

/// A [`Posture`](crate::Posture) in each lane.
#[derive(Clone, Debug)]
pub struct Bones<L> {
    pub turns: PerBone<Q<L>>,
    pub positions: PerBone<V3<L>>,
    /// Each bone's twist angle, which is yet to be shared along its limb.
    pub twists: PerBone<L>,
}

impl<L: Lane> Bones<L> {
    #[inline(always)]
    pub fn new(lanes: L) -> Self {
        Self {
            turns: PerBone::repeat(Q::identity(lanes)),
            positions: PerBone::repeat(V3::zero(lanes)),
            twists: PerBone::repeat(lanes.constant(0.0)),
        }
    }
}

/// The angle that a muscle's value stands for.
#[inline(always)]
pub fn angle<L: Lane>(value: L, [below, above]: [L; 2]) -> L {
    L::select(value.under(0.0), value * below, value * above)
}

/// A swing by `y` and `z`, after a twist by `x`.
#[inline(always)]
pub fn joint_rotation<L: Lane>([x, y, z]: [L; 3]) -> Q<L> {
    let ((sin_x, cos_x, turns_x), (sin_y, cos_y, turns_y), (sin_z, cos_z, turns_z)) =
        (lanes::half_angle_ratio(x), lanes::half_angle_ratio(y), lanes::half_angle_ratio(z));
    // Either sign gives the same rotation, but only this one changes smoothly with the angles.
    let sign = lanes::alternating_sign(turns_x + turns_y + turns_z);
    let (sin_x, cos_x) = (sin_x * sign, cos_x * sign);
    let (j, k, w) = (sin_y * cos_z, cos_y * sin_z, cos_y * cos_z);
    Q { v: V3::new(w * sin_x, j * cos_x + k * sin_x, k * cos_x - j * sin_x), w: w * cos_x }.normalize()
}

/// What a bone's three angles add to its parent's turn, given its [`basis`](BoneBuild::basis).
#[inline(always)]
pub(crate) fn own_turn<L: Lane>(basis: [Q<L>; 4], angles: [L; 3]) -> Q<L> {
    let (Q { v: V3 { x, y, z }, w }, [i, j, k, one]) = (joint_rotation(angles), basis);
    Q { v: (i.v * x + j.v * y) + (k.v * z + one.v * w), w: (i.w * x + j.w * y) + (k.w * z + one.w * w) }
}

/// A bone's turn, from its parent's and its own three angles.
#[inline(always)]
pub fn turn<L: Lane>(build: &BoneBuild, parent: Q<L>, angles: [L; 3]) -> Q<L> {
    let (lanes, [i, j, k, one]) = (parent.w, build.basis);
    let basis = [Q::constant(lanes, i), Q::constant(lanes, j), Q::constant(lanes, k), Q::constant(lanes, one)];
    parent * own_turn(basis, angles)
}

/// Turns every bone, going down from the hips' turn.
#[inline(always)]
pub fn turn_bones<L: Lane>(build: &Build, bones: &mut Bones<L>, angles_of: impl Fn(Bone) -> [L; 3]) {
    for &bone in &build.turned {
        let angles = angles_of(bone);
        bones.twists[bone] = angles[0];
        bones.turns[bone] = turn(&build.bones[bone], bones.turns[build.bones[bone].parent], angles);
    }
}

/// Places every joint, going down from the hips' position.
#[inline(always)]
pub fn place_joints<L: Lane>(build: &Build, bones: &mut Bones<L>, offset_of: impl Fn(Bone) -> V3<L>) {
    for &bone in &build.placed {
        let anchor = build.bones[bone].anchor;
        bones.positions[bone] = bones.positions[anchor] + bones.turns[anchor].rotate(offset_of(bone));
    }
}

/// Steadies the hips of turned bones, and places every joint by the [`pelvis`](crate::MusclePose::pelvis).
#[inline(always)]
pub fn place_by_pelvis<L: Lane>(
    build: &Build,
    bones: &mut Bones<L>,
    pelvis: V3<L>,
    source_hip_width: L,
    offset_of: impl Fn(Bone) -> V3<L>,
) {
    let turn = steady_hips(build, bones.turns[Bone::Hips], source_hip_width);
    let (scaled, midpoint) =
        (pelvis.scaled(build.leg_length), (offset_of(Bone::LeftUpperLeg) + offset_of(Bone::RightUpperLeg)).scaled(0.5));
    bones.turns[Bone::Hips] = turn;
    bones.positions[Bone::Hips] = scaled.with_y(scaled.y + build.ankle_height()) - turn.rotate(midpoint);
    place_joints(build, bones, offset_of);
}

#[inline(always)]
pub fn centre_of_mass<L: Lane>(build: &Build, bones: &Bones<L>) -> V3<L> {
    // Summed about the hips, so that precision doesn't fade far from the origin.
    let hips = bones.positions[Bone::Hips];
    let mut sum = V3::zero(hips.x);
    for &bone in build.placed.iter().take_while(|&&bone| (bone as usize) < Bone::BODY_COUNT) {
        sum = sum + (bones.positions[bone] - hips).scaled(build.bones[bone].mass_share);
    }
    hips + sum
}

#[inline(always)]
pub fn hip_midpoint<L: Lane>(bones: &Bones<L>) -> V3<L> {
    (bones.positions[Bone::LeftUpperLeg] + bones.positions[Bone::RightUpperLeg]).scaled(0.5)
}

/// The frame of the trunk: up from hips to shoulders, and across their mean line.
#[inline(always)]
pub fn orientation<L: Lane>(bones: &Bones<L>) -> Q<L> {
    let at = &bones.positions;
    let [left_arm, right_arm] = [at[Bone::LeftUpperArm], at[Bone::RightUpperArm]];
    let [left_leg, right_leg] = [at[Bone::LeftUpperLeg], at[Bone::RightUpperLeg]];
    let (x, y) = (V3::constant(left_arm.x, Vec3::x()), V3::constant(left_arm.x, Vec3::y()));
    let upright = Q::arc(y, (left_arm - left_leg) + (right_arm - right_leg));
    let across = upright.inverse().rotate((left_arm - right_arm) + (left_leg - right_leg));
    upright * Q::about(y, lanes::atan2(-across.z, across.dot(x)))
}

#[inline(always)]
pub fn body_rotation<L: Lane>(build: &Build, bones: &Bones<L>) -> Q<L> {
    let now = orientation(bones);
    now * Q::constant(now.w, build.stance_orientation).inverse()
}

/// Turns the whole body about the point `from`, and carries that point to `to`.
#[inline(always)]
pub fn move_rigidly<L: Lane>(build: &Build, bones: &mut Bones<L>, from: V3<L>, to: V3<L>, turn: Q<L>) {
    for &bone in [Bone::Hips].iter().chain(&build.placed) {
        bones.positions[bone] = to + turn.rotate(bones.positions[bone] - from);
        bones.turns[bone] = turn * bones.turns[bone];
    }
}

/// The hips' turn with less sideways tilt, where they are wider for their legs than `source_hip_width`.
///
/// The same tilt would lift a wide hip further than its leg can follow. A steep tilt is a pose, not a sway, and is kept.
#[inline(always)]
pub fn steady_hips<L: Lane>(build: &Build, turn: Q<L>, source_hip_width: L) -> Q<L> {
    let lanes = turn.w;
    let kept = (source_hip_width * (build.leg_length / build.hip_width)).within(0.0, 1.0);
    if !L::any(kept.under(1.0)) {
        return turn;
    }
    let line = turn.rotate(V3::constant(lanes, build.hip_axis));
    let sway = -lanes::smoothstep(0.3, 0.9, line.y.abs()) + 1.0;
    Q::arc(line, line.with_y(line.y * lanes.constant(1.0).mix(kept, sway))) * turn
}

/// The turn of something on a limb bone that passes `share` of the bone's twist on.
#[inline(always)]
pub(crate) fn untwisted<L: Lane>(turn: Q<L>, axis: V3<L>, twist: L, share: L) -> Q<L> {
    // A whole turn is no twist at all, so the share fades out on the way there. Otherwise it would leave the bone
    // rolled for the rest of the clip.
    let limit = ((-twist.abs() + TAU) * 2.0).at_least(0.0);
    turn * Q::about(axis, twist.greater(-limit).lesser(limit) * -share)
}

/// How many whole turns bring a twist muscle's `value` nearest to `reference`. Adding them changes no pose.
#[inline]
pub fn whole_turns_to(value: f32, reference: f32, whole_turn: f32) -> f32 {
    ((reference - value) / whole_turn).round()
}
