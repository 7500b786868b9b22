//! Takes, sampled at a fixed rate.

use std::collections::HashSet;

use anim_math::FrameRate;
use anim_scene::Motion;
use anim_scene::reading::KeyTiming;
use ufbx::{AnimCurve, AnimStack};

use crate::{Fbx, FbxError};

/// Each curve of a take that moves a node, with the node's element.
fn curves(stack: &AnimStack) -> impl Iterator<Item = (u32, &AnimCurve)> {
    let properties = stack
        .layers
        .iter()
        .flat_map(|layer| layer.anim_props.iter())
        .filter(|property| property.element.type_ == ufbx::ElementType::Node);
    let all = properties.flat_map(|property| {
        property.anim_value.curves.iter().flatten().map(|curve| (property.element.element_id, &**curve))
    });
    all.filter(|(_, curve)| !curve.keyframes.is_empty())
}

/// The places of the takes that move something. Exporters add an empty one to most files.
pub(crate) fn takes(scene: &ufbx::Scene) -> Vec<usize> {
    (0..scene.anim_stacks.len()).filter(|&stack| curves(&scene.anim_stacks[stack]).next().is_some()).collect()
}

fn name(stack: &AnimStack) -> &str {
    stack.element.name.rsplit('|').next().unwrap_or_default()
}

impl Fbx {
    /// The name of each take that moves something. Blender's "Armature|" before it is left out.
    pub fn animation_names(&self) -> Vec<&str> {
        self.takes.iter().map(|&stack| name(&self.root.anim_stacks[stack])).collect()
    }

    /// Samples a take over its own span, at the file's rate or at its densest curve's if that is higher.
    pub fn motion(&self, index: usize) -> Result<Motion, FbxError> {
        let stack = &self.root.anim_stacks[*self.takes.get(index).ok_or(FbxError::NoSuchAnimation(index))?];
        let (mut timing, mut animated) = (KeyTiming::default(), HashSet::new());
        // Takes may share one timeline, each with its own stretch of it.
        let (from_s, to_s) =
            if stack.time_end > stack.time_begin { (stack.time_begin, stack.time_end) } else { (f64::MIN, f64::MAX) };
        for (node, curve) in curves(stack) {
            timing.include(curve.keyframes.iter().map(|key| key.time.max(from_s).min(to_s)));
            animated.insert(node);
        }
        let stated = FrameRate::from_step(self.root.settings.frames_per_second.recip()).unwrap_or(FrameRate::THIRTY);
        let rate = timing.usual_rate().filter(|keyed| keyed.hertz() > 1.05 * stated.hertz()).unwrap_or(stated);
        let times = timing.frame_times(rate, 3 * animated.len())?;

        // A parent's scale may reach a node through a helper or by compensation.
        let moves = |node: &ufbx::Node| {
            animated.contains(&node.element.element_id) || node.is_scale_helper || node.has_adjust_transform
        };
        let moving: Vec<bool> = self.nodes().map(moves).collect();
        Ok(Motion::record(name(stack), rate, times.len(), &self.skeleton, |frame, pose| {
            for (joint, node) in self.nodes().enumerate().filter(|&(joint, _)| frame == 0 || moving[joint]) {
                pose[joint] = crate::transform(ufbx::evaluate_transform(&stack.anim, node, times[frame]));
            }
        })?)
    }
}
