//! A skeleton's joints, in groups that move as one.

use anim_math::lanes::{Lane, MOST_LANES, V3};
use anim_math::{Transform, Vec3};
use anim_scene::Skeleton;

use crate::kernels::{Bones, Build};
use crate::mounts::{Driven, Kind, Mount};
use crate::{Bone, Posture};

/// A driven joint with the joints that ride on it, or the joints that nothing drives.
#[derive(Clone, Debug)]
pub(crate) struct Riders {
    pub mount: Option<Mount>,
    /// A twist joint's place is reached from this bone, by an offset on each mount on the way.
    origin: Bone,
    path: Vec<(Mount, Vec3)>,
    /// Each joint in the T-pose, with its translation taken from the driven one.
    pub joints: Vec<(usize, Transform)>,
}

impl Riders {
    /// Where the driven joint is.
    #[inline(always)]
    pub(crate) fn pivot<L: Lane>(&self, build: &Build, bones: &Bones<L>) -> V3<L> {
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

type Column = [f32; MOST_LANES];

/// Neighbouring joints of one skeleton, side by side.
#[derive(Clone, Debug, Default)]
pub(crate) struct JointLanes {
    /// The bone that each one moves with, if any does.
    pub bones: Vec<Option<Bone>>,
    /// The lanes whose pivots are not their bones' joints, with their places among the rig's riders.
    pub off_bone: Vec<(usize, usize)>,
    pub twist_shares: Column,
    pub twist_axes: [Column; 3],
    pub offsets: [Column; 3],
    pub rotations: [Column; 4],
    pub scales: [Column; 3],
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
            lanes.bones.push(riders[index].mount.map(|mount| mount.bone));
            if riders[index]
                .mount
                .is_some_and(|mount| mount.bone != riders[index].origin || !riders[index].path.is_empty())
            {
                lanes.off_bone.push((lane, index));
            }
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
