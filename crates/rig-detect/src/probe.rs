//! A scene, measured once for all the questions that are asked of it.

use anim_math::{Vec3, filter, rotation};
use anim_scene::{JointKind, Motion, Scene, Skeleton};

use crate::evidence::{movement, naming};
use crate::names::Name;

/// Enough frames to see which joints bend and which distances hold.
const MOST_POSES: usize = 32;

#[derive(Clone)]
pub(crate) struct Probe<'a> {
    pub scene: &'a Scene,
    pub skeleton: &'a Skeleton,
    pub motion: Option<&'a Motion>,
    /// Whether a mesh or a bone map vouches for the rest pose.
    pub is_modelled: bool,
    pub names: Vec<Name>,
    /// Joint positions at rest, in the file's space.
    pub rest: Vec<Vec3>,
    /// Joint positions in frames across the motion, or at rest if there is none.
    pub moving: Vec<Vec<Vec3>>,
    /// Whether a joint, or anything under it, moves a vertex.
    pub is_skinned: Vec<bool>,
    /// How many vertices each joint carries itself.
    pub carried: Vec<usize>,
    /// Whether a joint is another figure's, and so no part of this one.
    pub is_left_out: Vec<bool>,
    /// The length of the longest chain of joints under each.
    pub reach: Vec<f32>,
}

impl<'a> Probe<'a> {
    pub(crate) fn new(scene: &'a Scene, motion: Option<&'a Motion>) -> Self {
        let skeleton = &scene.skeleton;
        let count = skeleton.joints().len();
        let positions =
            |pose: &[_]| skeleton.world_pose(pose).iter().map(|joint| joint.translation).collect::<Vec<_>>();
        let rest = positions(skeleton.rest_pose());
        let moving = motion.map_or_else(
            || vec![rest.clone()],
            |motion| {
                sample_frames(motion, MOST_POSES).map(|frame| positions(&motion.local_pose(skeleton, frame))).collect()
            },
        );
        let (mut is_skinned, mut carried) = (vec![false; count], vec![0; count]);
        for influence in scene
            .meshes
            .iter()
            .flat_map(|mesh| mesh.influences.as_flattened())
            .filter(|influence| influence.weight > 0.0)
        {
            if let Some(flag) = is_skinned.get_mut(usize::from(influence.joint)) {
                *flag = true;
                carried[usize::from(influence.joint)] += usize::from(influence.weight >= naming::LEAST_CARRYING_WEIGHT);
            }
        }
        let has_skin = is_skinned.iter().filter(|&&flag| flag).count() >= naming::LEAST_SKINNED_JOINTS;
        let mut probe = Self {
            scene,
            skeleton,
            motion,
            is_modelled: has_skin || scene.rest_is_modelled || !scene.bone_hints.is_empty(),
            names: skeleton.joints().iter().map(|joint| Name::parse(&joint.name)).collect(),
            rest,
            moving,
            is_skinned: if has_skin { is_skinned } else { vec![true; count] },
            carried,
            is_left_out: vec![false; count],
            reach: vec![0.0; count],
        };
        for (joint, parent) in (0..count).rev().filter_map(|joint| Some((joint, skeleton.parent(joint)?))) {
            probe.is_skinned[parent] |= probe.is_skinned[joint];
            if probe.is_joint(joint) {
                probe.reach[parent] = probe.reach[parent].max(probe.reach[joint] + probe.distance(parent, joint));
            }
        }
        probe
    }

    /// Leaves out `top` and all that hangs from it.
    pub(crate) fn leave_out(&mut self, top: usize) {
        self.skeleton.subtree(top).into_iter().for_each(|joint| self.is_left_out[joint] = true);
    }

    /// The poses by which bones are told: a character's rest pose, or a capture's frames.
    pub(crate) fn poses(&self) -> &[Vec<Vec3>] {
        if self.is_modelled { std::slice::from_ref(&self.rest) } else { &self.moving }
    }

    pub(crate) fn is_joint(&self, joint: usize) -> bool {
        self.skeleton.joints()[joint].kind == JointKind::Joint && !self.is_left_out[joint]
    }

    pub(crate) fn children(&self, joint: usize) -> impl Iterator<Item = usize> + '_ {
        self.skeleton.children(joint).iter().copied().filter(|&child| self.is_joint(child))
    }

    pub(crate) fn mean(&self, measure: impl Fn(&[Vec3]) -> f32) -> f32 {
        filter::mean(self.poses().iter().map(|pose| measure(pose))).unwrap_or(0.0)
    }

    /// The greatest value of `measure` less the least.
    pub(crate) fn spread(&self, measure: impl Fn(&[Vec3]) -> f32) -> f32 {
        let values = self.poses().iter().map(|pose| measure(pose));
        let (least, greatest) =
            values.fold((f32::MAX, f32::MIN), |(least, greatest), value| (least.min(value), greatest.max(value)));
        greatest - least
    }

    pub(crate) fn distance(&self, a: usize, b: usize) -> f32 {
        self.mean(|pose| (pose[a] - pose[b]).norm())
    }

    /// Whether the motion turns the joint against its parent.
    pub(crate) fn is_animated(&self, joint: usize) -> bool {
        let turns = self.motion.and_then(|motion| motion.tracks().get(joint)).map_or(&[][..], |track| &track.rotations);
        turns
            .iter()
            .step_by(turns.len() / MOST_POSES + 1)
            .any(|&turn| rotation::angle_between(turn, turns[0]) > movement::LEAST_TURN)
    }

    /// The nearest joint that both are within.
    pub(crate) fn fork(&self, mut a: usize, mut b: usize) -> Option<usize> {
        // Parents come first, so the later of the two can't be the other's ancestor.
        while a != b {
            (a, b) = (self.skeleton.parent(a.max(b))?, a.min(b));
        }
        Some(a)
    }

    /// The joints strictly between `top` and `joint`, from the top down.
    pub(crate) fn between(&self, top: usize, joint: usize) -> Vec<usize> {
        let mut path: Vec<usize> = self.skeleton.ancestors(joint).take_while(|&ancestor| ancestor > top).collect();
        path.reverse();
        path
    }

    /// The child, tips included, that lies furthest from `joint`.
    pub(crate) fn far_child(&self, joint: usize) -> Option<usize> {
        let children = self.skeleton.children(joint).iter().copied();
        let usable = children
            .filter(|&child| self.skeleton.joints()[child].kind != JointKind::Holder && !self.names[child].is_decoy);
        best(usable, |&child| self.distance(joint, child) + self.reach[child])
    }
}

/// At most `most` frames, evenly spread. The first may be for calibration, and is left out where it can be spared.
pub(crate) fn sample_frames(motion: &Motion, most: usize) -> impl Iterator<Item = usize> + Clone {
    let first = usize::from(motion.frame_count() > 2);
    (first..motion.frame_count()).step_by((motion.frame_count() - first).div_ceil(most))
}

/// The item with the highest score, and of equals the first.
pub(crate) fn best<T>(items: impl IntoIterator<Item = T>, score: impl Fn(&T) -> f32) -> Option<T> {
    items.into_iter().map(|item| (-score(&item), item)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, item)| item)
}
