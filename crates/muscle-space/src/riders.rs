//! From bones straight to joints in model space, with no local pose on the way.

use anim_math::lanes::{self, Lane, MOST_LANES, Q, V3};
use anim_math::{Mat4, Transform, Vec3};
use anim_scene::Skeleton;

use crate::binding::{Driven, Kind, Mount};
use crate::kernels::{self, Bones, Build};
use crate::{Bone, Posture, Rig};

/// A driven joint with the joints that ride on it, or the joints that nothing drives.
#[derive(Clone, Debug)]
pub(crate) struct Riders {
    mount: Option<Mount>,
    /// A twist joint's place is reached from this bone, by an offset on each mount on the way.
    origin: Bone,
    path: Vec<(Mount, Vec3)>,
    /// Each joint in the T-pose, with its translation taken from the driven one.
    joints: Vec<(usize, Transform)>,
}

impl Riders {
    /// Where the driven joint is.
    #[inline(always)]
    fn pivot<L: Lane>(&self, build: &Build, bones: &Bones<L>) -> V3<L> {
        let mut pivot = bones.positions[self.origin];
        for (mount, offset) in &self.path {
            pivot = pivot + mount.turn(build, bones).rotate(V3::constant(pivot.x, *offset));
        }
        pivot
    }
}

pub(crate) fn of(skeleton: &Skeleton, driven: &[Driven], world: &[Transform], stance: &Posture) -> Vec<Riders> {
    let mut groups = vec![Riders { mount: None, origin: Bone::Hips, path: Vec::new(), joints: Vec::new() }];
    let (mut group_of, mut driven) = (vec![0; world.len()], driven.iter().peekable());
    for (joint, transform) in world.iter().enumerate() {
        group_of[joint] = skeleton.parent(joint).map_or(0, |parent| group_of[parent]);
        if let Some(&Driven { mount, carrier, kind, .. }) = driven.next_if(|driven| driven.mount.joint == joint) {
            let above = &groups[group_of[joint]];
            let (origin, path) = match carrier.filter(|_| kind == Kind::Twist) {
                _ if kind == Kind::Bone => (mount.bone, Vec::new()),
                Some(carrier) => (
                    above.origin,
                    [&above.path[..], &[(carrier, transform.translation - world[carrier.joint].translation)]].concat(),
                ),
                None => (
                    mount.bone,
                    vec![(Mount { twist_share: 0.0, ..mount }, transform.translation - stance.position(mount.bone))],
                ),
            };
            group_of[joint] = groups.len();
            groups.push(Riders { mount: Some(mount), origin, path, joints: Vec::new() });
        }
        let group = &mut groups[group_of[joint]];
        let pivot = group.mount.map_or(Vec3::zeros(), |mount| world[mount.joint].translation);
        group.joints.push((joint, Transform { translation: transform.translation - pivot, ..*transform }));
    }
    groups
}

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

type Column = [f32; MOST_LANES];

/// Neighbouring joints of one skeleton, side by side.
#[derive(Clone, Debug, Default)]
pub(crate) struct JointLanes {
    /// Each one's place among the rig's riders.
    riders: Vec<usize>,
    twist_shares: Column,
    twist_axes: [Column; 3],
    offsets: [Column; 3],
    rotations: [Column; 4],
    scales: [Column; 3],
}

pub(crate) fn in_lanes(riders: &[Riders], build: &Build) -> Vec<JointLanes> {
    let mut joints: Vec<(usize, usize, &Transform)> = Vec::new();
    for (index, riders) in riders.iter().enumerate() {
        joints.extend(riders.joints.iter().map(|(joint, stance)| (*joint, index, stance)));
    }
    joints.sort_by_key(|(joint, ..)| *joint);
    let side_by_side = |joints: &[(usize, usize, &Transform)]| {
        let mut lanes = JointLanes::default();
        for (lane, &(_, index, stance)) in joints.iter().enumerate() {
            let fill = |columns: &mut [Column], values: &[f32]| {
                columns.iter_mut().zip(values).for_each(|(column, value)| column[lane] = *value)
            };
            lanes.riders.push(index);
            if let Some(mount) = riders[index].mount {
                lanes.twist_shares[lane] = mount.twist_share;
                fill(&mut lanes.twist_axes, build.bones[mount.bone].twist_axis.as_slice());
            }
            fill(&mut lanes.offsets, stance.translation.as_slice());
            fill(&mut lanes.rotations, stance.rotation.coords.as_slice());
            fill(&mut lanes.scales, stance.scale.as_slice());
        }
        lanes
    };
    joints.chunks(MOST_LANES).map(side_by_side).collect()
}

/// [`each_joint`] for one character, as matrices.
#[inline(always)]
pub fn write_matrices_across<L: Lane>(lanes: L, rig: &Rig, bones: &Bones<f32>, matrices: &mut [Mat4]) {
    for (joints, matrices) in rig.joint_lanes.iter().zip(matrices.chunks_mut(MOST_LANES)) {
        let (mut pivots, mut turns, mut twists) =
            ([[0.0; MOST_LANES]; 3], [[0.0; _], [0.0; _], [0.0; _], [1.0; MOST_LANES]], [0.0; MOST_LANES]);
        for (lane, &index) in joints.riders.iter().enumerate().take(MOST_LANES) {
            let riders = &rig.riders[index];
            let Some(Mount { bone, .. }) = riders.mount else { continue };
            let (pivot, turn) = (riders.pivot(&rig.build, bones), bones.turns[bone]);
            (pivots[0][lane], pivots[1][lane], pivots[2][lane], twists[lane]) =
                (pivot.x, pivot.y, pivot.z, bones.twists[bone]);
            (turns[0][lane], turns[1][lane], turns[2][lane], turns[3][lane]) = (turn.v.x, turn.v.y, turn.v.z, turn.w);
        }
        let count = joints.riders.len().min(matrices.len());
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
