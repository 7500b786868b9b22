//! The joints that are written, each with its properties.

use anim_scene::curves::Channel;
use std::collections::{HashMap, VecDeque};

use anim_math::{Mat4, Transform};
use anim_scene::{JointKind, Motion, Skeleton};

use crate::{Layout, Model};

/// Between keys, a joint's turn may move what hangs from it by this share of the skeleton's size: 0.2 mm on a person.
const MOST_STRAY: f32 = 1.5e-4;
/// The skin reaches this share of that size past any joint.
const SKIN: f32 = 0.03;

/// `InheritType`s besides the usual one. A joint takes its parent's scale along its own axes, or not at all.
const SCALED_ALONG_OWN_AXES: i32 = 0;
const NOT_SCALED: i32 = 2;

pub(crate) struct Node {
    pub joint: usize,
    /// A joint under it that a reader added to carry its scale.
    helper: Option<usize>,
    /// Whether it hangs from its parent's helper.
    is_under_helper: bool,
    /// Among the nodes.
    pub parent: Option<usize>,
    pub model: Model,
    /// Whether the layout knows of it.
    pub is_known: bool,
    /// How far its rotation may stray between keys, in radians.
    pub tolerance: f32,
}

/// A skeleton as its file has it, parents first.
pub(crate) struct Nodes<'a> {
    pub skeleton: &'a Skeleton,
    pub all: Vec<Node>,
    /// A helper's is the node that it helps.
    pub of_joint: Vec<usize>,
}

impl<'a> Nodes<'a> {
    pub(crate) fn new(skeleton: &'a Skeleton, layout: &Layout) -> Self {
        let mut by_name = HashMap::<&str, VecDeque<&Model>>::new();
        layout.models.iter().for_each(|(name, model)| by_name.entry(name).or_default().push_back(model));
        let reaches = reaches(skeleton);
        let size = reaches.iter().copied().fold(1e-9, f32::max);
        let (mut all, mut of_joint) = (Vec::<Node>::new(), Vec::<usize>::new());
        for (joint, own) in skeleton.joints().iter().enumerate() {
            let known = by_name.get_mut(&*own.name).and_then(VecDeque::pop_front);
            let model = known.cloned().unwrap_or(Model { is_bone: own.kind != JointKind::Holder, ..Model::default() });
            let parent = own.parent.map(|parent| of_joint[parent]);
            if let Some(helped) = parent.filter(|_| model.is_helper) {
                all[helped].helper = Some(joint);
                of_joint.push(helped);
                continue;
            }
            of_joint.push(all.len());
            all.push(Node {
                joint,
                helper: None,
                is_under_helper: parent.is_some_and(|parent| all[parent].helper == own.parent),
                parent,
                model,
                is_known: known.is_some(),
                tolerance: MOST_STRAY / (reaches[joint] / size + SKIN),
            });
        }
        Self { skeleton, all, of_joint }
    }

    pub(crate) fn name(&self, node: usize) -> &str {
        self.skeleton.name(self.all[node].joint)
    }

    /// Each node's matrix in the world, at rest.
    pub(crate) fn bind_pose(&self) -> Vec<Mat4> {
        let world = self.skeleton.world_pose(self.skeleton.rest_pose());
        self.all.iter().map(|node| world[node.helper.unwrap_or(node.joint)].matrix()).collect()
    }

    /// A node's translation, rotation and scaling when no take plays.
    pub(crate) fn resting(&self, node: usize) -> [[f64; 3]; 3] {
        let model = &self.all[node].model;
        model.saved.unwrap_or_else(|| {
            let rest = self.local(node, &|joint| self.skeleton.rest_pose()[joint]);
            [
                model.translation(&rest),
                model.angles(model.own_part()(rest.rotation), [0.0; 3]),
                rest.scale.cast().into(),
            ]
        })
    }

    /// A node's whole transform in each frame.
    pub(crate) fn frames(&self, node: usize, motion: &Motion) -> impl Iterator<Item = Transform> {
        let at = move |frame, joint: usize| {
            let rest = &self.skeleton.rest_pose()[joint];
            motion.tracks().get(joint).map_or(*rest, |track| track.at(frame, rest))
        };
        (0..motion.frame_count()).map(move |frame| self.local(node, &|joint| at(frame, joint)))
    }

    /// Whether a node's property is its joint's channel and nothing more.
    pub(crate) fn is_as_joint(&self, node: usize, channel: Channel) -> bool {
        let Node { helper, parent, ref model, .. } = self.all[node];
        let is_helped = helper.or(parent.and_then(|parent| self.all[parent].helper)).is_some();
        !is_helped && !model.has_pivots() && channel != Channel::Scale
    }

    /// A skeleton passes its scale on in one way, and FBX in three. This undoes what a reader did about that.
    fn local(&self, node: usize, of: &impl Fn(usize) -> Transform) -> Transform {
        let Node { joint, helper, is_under_helper, parent, ref model, .. } = self.all[node];
        let mut own = helper.map_or_else(|| of(joint), |helper| of(joint) * of(helper));
        let Some(parent) = parent.filter(|_| !is_under_helper) else { return own };
        if let Some(helper) = self.all[parent].helper {
            let undo = of(helper).scale.map(|factor| if factor.abs() > 1e-9 { factor.recip() } else { 1.0 });
            own.translation.component_mul_assign(&undo);
            if model.inherit_type == Some(SCALED_ALONG_OWN_AXES) {
                own.scale.component_mul_assign(&undo);
            }
        } else if model.inherit_type == Some(NOT_SCALED) {
            own.scale.component_mul_assign(&self.local(parent, of).scale);
        }
        own
    }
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
