//! A skeleton with some of its joints hung from other parents, and every joint where it was.

use anim_math::Transform;
use anim_scene::{Motion, Scene, Skeleton};

use super::Link;

pub(crate) struct Rehung<'a> {
    stored: &'a Skeleton,
    pub skeleton: Skeleton,
    /// Parents must come first, so the order differs. These two go between the indices.
    stored_of: Vec<usize>,
    own_of: Vec<usize>,
}

impl<'a> Rehung<'a> {
    /// `None` if there are no links, or if they make a loop.
    pub(crate) fn new(stored: &'a Skeleton, links: &[Link]) -> Option<Self> {
        links.first()?;
        let mut joints = stored.joints().to_vec();
        links.iter().for_each(|&(joint, parent)| joints[joint].parent = Some(parent));
        let (mut stored_of, mut own_of) = (Vec::new(), vec![None; joints.len()]);
        for joint in 0..joints.len() {
            let upwards = std::iter::successors(Some(joint), |&joint| joints[joint].parent);
            let unplaced: Vec<usize> =
                upwards.take_while(|&joint| own_of[joint].is_none()).take(Skeleton::MAX_DEPTH + 1).collect();
            for &joint in unplaced.iter().rev() {
                own_of[joint] = Some(stored_of.len());
                stored_of.push(joint);
            }
        }
        let own_of: Vec<usize> =
            own_of.into_iter().collect::<Option<_>>().filter(|_| stored_of.len() == joints.len())?;
        let world = stored.world_pose(stored.rest_pose());
        let reordered = stored_of.iter().map(|&index| {
            let mut joint = joints[index].clone();
            if let Some(parent) = joint.parent.filter(|_| joint.parent != stored.parent(index)) {
                joint.rest = under(world[parent], world[index]);
            }
            joint.parent = joint.parent.map(|parent| own_of[parent]);
            joint
        });
        Some(Self { stored, skeleton: Skeleton::new(reordered.collect()).ok()?, stored_of, own_of })
    }

    pub(crate) fn stored_joint(&self, own: usize) -> usize {
        self.stored_of[own]
    }

    pub(crate) fn own_joint(&self, stored: usize) -> usize {
        self.own_of[stored]
    }

    /// A local pose of the stored skeleton, as one of this.
    pub(crate) fn own_pose(&self, stored: &[Transform]) -> Vec<Transform> {
        moved(self.stored, stored, &self.skeleton, &self.stored_of)
    }

    /// The way back.
    pub(crate) fn stored_pose(&self, own: &[Transform]) -> Vec<Transform> {
        moved(&self.skeleton, own, self.stored, &self.own_of)
    }

    pub(crate) fn scene_and_motion(&self, stored: &Scene, motion: Option<&Motion>) -> (Scene, Option<Motion>) {
        let mut scene = Scene::new(self.skeleton.clone());
        scene.rest_is_modelled = stored.rest_is_modelled;
        scene.metres_per_unit = stored.metres_per_unit;
        scene.up = stored.up;
        let own = |joint: usize| self.own_of.get(joint).copied();
        scene.bone_hints =
            stored.bone_hints.iter().filter_map(|(name, joint)| Some((name.clone(), own(*joint)?))).collect();
        scene.hidden_roots = stored.hidden_roots.iter().copied().filter_map(own).collect();
        scene.meshes.clone_from(&stored.meshes);
        for influence in scene.meshes.iter_mut().flat_map(|mesh| mesh.influences.as_flattened_mut()) {
            influence.joint = own(influence.joint.into()).unwrap_or(0) as u16;
        }
        let motion = motion.and_then(|motion| {
            let pose_at = |frame, pose: &mut [Transform]| {
                pose.copy_from_slice(&self.own_pose(&motion.local_pose(self.stored, frame)))
            };
            Motion::record(&motion.name, motion.rate(), motion.frame_count(), &self.skeleton, pose_at).ok()
        });
        (scene, motion)
    }
}

/// A local pose of `from` as one of `to`, whose joints are `source_of` those of `from`.
fn moved(from: &Skeleton, pose: &[Transform], to: &Skeleton, source_of: &[usize]) -> Vec<Transform> {
    let world = from.world_pose(pose);
    let local = |(joint, &source): (usize, &usize)| match to.parent(joint).map(|parent| source_of[parent]) {
        parent if parent == from.parent(source) => pose[source],
        parent => under(parent.map_or_else(Transform::default, |parent| world[parent]), world[source]),
    };
    source_of.iter().enumerate().map(local).collect()
}

/// The local transform that puts a child of `parent` at `world`.
fn under(parent: Transform, world: Transform) -> Transform {
    Transform {
        translation: parent.inverse_point(world.translation),
        rotation: parent.child_rotation(world.rotation),
        scale: world.scale.component_div(&parent.scale),
    }
}
