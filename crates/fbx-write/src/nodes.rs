//! The joints that are written, each with its properties.

use std::collections::{HashMap, VecDeque};

use anim_math::{Transform, Vec3};
use anim_scene::{JointKind, Motion, Skeleton};

use crate::{Layout, Model};

/// Between keys, a joint's turn may move what hangs from it by this share of the skeleton's size: 0.2 mm on a person.
const MOST_STRAY: f32 = 1.5e-4;
/// The skin reaches this share of that size past any joint.
const SKIN: f32 = 0.03;

pub(crate) struct Node<'a> {
    skeleton: &'a Skeleton,
    joint: usize,
    /// A joint above it that is not written, and whose transform is part of its own.
    helper: Option<usize>,
    /// Among the nodes.
    pub parent: Option<usize>,
    pub model: Model,
    /// How far its rotation may stray between keys, in radians.
    pub tolerance: f32,
}

pub(crate) fn of<'a>(skeleton: &'a Skeleton, motions: &[&Motion], layout: &Layout) -> Vec<Node<'a>> {
    let mut by_name = HashMap::<&str, VecDeque<&Model>>::new();
    layout.models.iter().for_each(|(name, model)| by_name.entry(name).or_default().push_back(model));
    let (reaches, mut nodes) = (reaches(skeleton), Vec::new());
    let size = reaches.iter().copied().fold(1e-9, f32::max);
    // For each joint, the node that its children hang from, and itself if it is a helper.
    let mut anchors: Vec<(Option<usize>, Option<usize>)> = Vec::new();
    for (joint, own) in skeleton.joints().iter().enumerate() {
        let plain = || Model { is_bone: own.kind != JointKind::Holder, ..Model::default() };
        let mut model = by_name.get_mut(&*own.name).and_then(VecDeque::pop_front).cloned().unwrap_or_else(plain);
        let (parent, helper) = own.parent.map_or((None, None), |parent| anchors[parent]);
        anchors.push(if model.is_helper { (parent, Some(joint)) } else { (Some(nodes.len()), None) });
        // A skeleton passes its scale on in the one usual way, which is the same as any other only without scale.
        let is_scaled = |above| has_scale(skeleton, motions, above);
        if model.inherit_type.is_some_and(|kind| kind != 1) && skeleton.ancestors(joint).any(is_scaled) {
            model.inherit_type = None;
            model.saved = None;
        }
        if !model.is_helper {
            let tolerance = MOST_STRAY / (reaches[joint] / size + SKIN);
            nodes.push(Node { skeleton, joint, helper, parent, model, tolerance });
        }
    }
    nodes
}

fn has_scale(skeleton: &Skeleton, motions: &[&Motion], joint: usize) -> bool {
    let keyed = motions.iter().filter_map(|motion| motion.tracks().get(joint)).flat_map(|track| &track.scales);
    keyed.chain([&skeleton.rest_pose()[joint].scale]).any(|scale| (scale - Vec3::repeat(1.0)).amax() > 1e-4)
}

/// How far each joint's descendants can be from it.
fn reaches(skeleton: &Skeleton) -> Vec<f32> {
    let world = skeleton.world_pose(skeleton.rest_pose());
    let mut reaches = vec![0.0f32; world.len()];
    for (joint, parent) in (0..world.len()).rev().filter_map(|joint| Some((joint, skeleton.parent(joint)?))) {
        let length = (world[joint].translation - world[parent].translation).norm();
        reaches[parent] = reaches[parent].max(reaches[joint] + length);
    }
    reaches
}

impl Node<'_> {
    pub(crate) fn name(&self) -> &str {
        self.skeleton.name(self.joint)
    }

    /// Its translation, rotation and scaling when no take plays.
    pub(crate) fn resting(&self) -> [[f64; 3]; 3] {
        self.model.saved.unwrap_or_else(|| {
            let rest = self.local(|joint| self.skeleton.rest_pose()[joint]);
            let angles = self.model.angles(self.model.own_part()(rest.rotation), [0.0; 3]);
            [self.model.translation(&rest), angles, rest.scale.cast().into()]
        })
    }

    /// Its whole transform in each frame.
    pub(crate) fn frames(&self, motion: &Motion) -> Vec<Transform> {
        let at = |frame, joint: usize| {
            let rest = &self.skeleton.rest_pose()[joint];
            motion.tracks().get(joint).map_or(*rest, |track| track.at(frame, rest))
        };
        (0..motion.frame_count()).map(|frame| self.local(|joint| at(frame, joint))).collect()
    }

    fn local(&self, of: impl Fn(usize) -> Transform) -> Transform {
        self.helper.map_or_else(|| of(self.joint), |helper| of(helper) * of(self.joint))
    }
}
