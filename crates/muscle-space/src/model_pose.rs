//! From bones straight to joints in model space, with no local pose on the way.

use anim_math::lanes::{self, Lane, MOST_LANES, Q, V3};
use anim_math::{Mat4, Transform, Vec3};

use crate::kernels::{self, Bones};
use crate::riders::Riders;
use crate::{Bone, Posture, Rig};

/// Hands over each joint of the skeleton in model space: its index, position, rotation and scale.
#[inline(always)]
pub fn each_joint<L: Lane>(rig: &Rig, bones: &Bones<L>, mut take: impl FnMut(usize, V3<L>, Q<L>, Vec3)) {
    let lanes = bones.twists[Bone::Hips];
    for riders @ Riders { mount, joints, .. } in &rig.riders {
        let (pivot, turn) = match mount {
            Some(mount) => (riders.pivot(&rig.build, bones), mount.turn(&rig.build, bones)),
            None => (V3::zero(lanes), Q::identity(lanes)),
        };
        for (index, (joint, stance)) in joints.iter().enumerate() {
            let is_driven = index == 0 && mount.is_some();
            let position = if is_driven { pivot } else { pivot + turn.rotate(V3::constant(lanes, stance.translation)) };
            take(*joint, position, turn * Q::constant(lanes, stance.rotation), stance.scale);
        }
    }
}

/// [`each_joint`] for one character, as matrices.
#[inline(always)]
pub fn write_matrices_across<L: Lane>(lanes: L, rig: &Rig, bones: &Bones<f32>, matrices: &mut [Mat4]) {
    for (joints, matrices) in rig.joint_lanes.iter().zip(matrices.chunks_mut(MOST_LANES)) {
        let (mut pivots, mut turns, mut twists) =
            ([[0.0; MOST_LANES]; 3], [[0.0; _], [0.0; _], [0.0; _], [1.0; MOST_LANES]], [0.0; MOST_LANES]);
        for (lane, bone) in (0..MOST_LANES).zip(&joints.bones) {
            let Some(bone) = *bone else { continue };
            let (pivot, turn) = (bones.positions[bone], bones.turns[bone]);
            (pivots[0][lane], pivots[1][lane], pivots[2][lane]) = (pivot.x, pivot.y, pivot.z);
            (turns[0][lane], turns[1][lane], turns[2][lane], turns[3][lane]) = (turn.v.x, turn.v.y, turn.v.z, turn.w);
            twists[lane] = bones.twists[bone];
        }
        for &(lane, index) in &joints.off_bone {
            V3 { x: pivots[0][lane], y: pivots[1][lane], z: pivots[2][lane] } =
                rig.riders[index].pivot(&rig.build, bones);
        }
        let count = joints.bones.len().min(matrices.len());
        for (part, matrices) in matrices[..count].chunks_mut(L::WIDTH).enumerate() {
            let first = part * L::WIDTH;
            let (axis, share) = (V3::load(lanes, &joints.twist_axes, first), lanes.load(&joints.twist_shares[first..]));
            let turn = kernels::untwisted(Q::load(lanes, &turns, first), axis, lanes.load(&twists[first..]), share);
            let position = V3::load(lanes, &pivots, first) + turn.rotate(V3::load(lanes, &joints.offsets, first));
            lanes::write_matrices(
                position,
                turn * Q::load(lanes, &joints.rotations, first),
                V3::load(lanes, &joints.scales, first),
                matrices,
                1,
            );
        }
    }
}

impl Rig {
    /// Writes each joint in model space, as [`write_local_pose`](Self::write_local_pose) and the skeleton's kinematics would.
    pub fn write_model_pose(&self, posture: &Posture, pose: &mut [Transform]) {
        each_joint(self, &posture.bones, |joint, position, rotation, scale| {
            if let Some(out) = pose.get_mut(joint) {
                *out = Transform { translation: position.into(), rotation: rotation.into(), scale };
            }
        });
    }
}
