//! Takes, sampled at a fixed rate.

use std::collections::{HashMap, HashSet};

use anim_math::FrameRate;
use anim_scene::reading::KeyTiming;
use anim_scene::{Morphs, Motion};
use ufbx::{AnimCurve, AnimStack, ElementType};

use crate::{Fbx, FbxError};

/// Each curve of a take that moves a node or a blend shape, with that one's element.
fn curves(stack: &AnimStack) -> impl Iterator<Item = (u32, &AnimCurve)> {
    let properties = stack
        .layers
        .iter()
        .flat_map(|layer| layer.anim_props.iter())
        .filter(|property| matches!(property.element.type_, ElementType::Node | ElementType::BlendChannel));
    let all = properties.flat_map(|property| {
        property.anim_value.curves.iter().flatten().map(|curve| (property.element.element_id, &**curve))
    });
    all.filter(|(_, curve)| !curve.keyframes.is_empty())
}

/// The places of the takes that move something. Exporters add an empty one to most files.
pub(crate) fn takes(scene: &ufbx::Scene) -> Vec<usize> {
    (0..scene.anim_stacks.len()).filter(|&stack| curves(&scene.anim_stacks[stack]).next().is_some()).collect()
}

/// The rate of a take that we wrote. Its keys between frames only keep Euler angles on their way.
fn own_rate(stack: &AnimStack) -> Option<FrameRate> {
    FrameRate::new(stack.element.props.find_prop(fbx_write::RATE_PROPERTY)?.value_vec4.x)
}

impl Fbx {
    /// The name of each take that moves something. Blender's "Armature|" before it is left out, unless it is what
    /// tells two takes apart.
    pub fn animation_names(&self) -> Vec<&str> {
        let whole: Vec<&str> = self.takes.iter().map(|&stack| &*self.root.anim_stacks[stack].element.name).collect();
        let short: Vec<&str> = whole.iter().map(|name| name.rsplit('|').next().unwrap_or_default()).collect();
        let mut counts = HashMap::<String, usize>::new();
        short.iter().for_each(|name| *counts.entry(name.to_lowercase()).or_default() += 1);
        whole
            .into_iter()
            .zip(short)
            .map(|(whole, short)| if counts[&short.to_lowercase()] > 1 { whole } else { short })
            .collect()
    }

    /// Samples a take over its own span, at the file's rate or at a finer one where its keys need it.
    pub fn motion(&self, index: usize) -> Result<Motion, FbxError> {
        let stated = FrameRate::from_step(self.root.settings.frames_per_second.recip()).unwrap_or(FrameRate::THIRTY);
        let take = self.take(index)?;
        if let Some(rate) = own_rate(take.stack) {
            return self.sample(&take, rate);
        }
        take.timing.sample(&self.skeleton, Some(stated), |rate| self.sample(&take, rate))
    }

    /// Samples a take at another rate. Unlike resampling its motion, this follows its curves between frames.
    pub fn motion_at_rate(&self, index: usize, rate: FrameRate) -> Result<Motion, FbxError> {
        self.sample(&self.take(index)?, rate)
    }

    /// The blend shapes that a take keys, at `times_s` after its motion's first frame.
    pub fn morphs(&self, index: usize, times_s: &[f64]) -> Result<Morphs, FbxError> {
        let Take { stack, timing, .. } = self.take(index)?;
        let keyed: HashSet<u32> = curves(stack).map(|(element, _)| element).collect();
        let channels = self.root.meshes.iter().flat_map(|mesh| crate::mesh::channels(mesh));
        let mut morphs = Morphs::new();
        for (name, channel) in channels.filter(|(_, channel)| keyed.contains(&channel.element.element_id)) {
            let at = |time_s: &f64| channel.evaluate_blend_weight(&stack.anim, timing.start_s() + time_s) as f32;
            let weights = Vec::from_iter(times_s.iter().map(at));
            let is_sound = (1..=255).contains(&name.len()) && weights.iter().all(|weight| weight.abs() < 1e3);
            if is_sound && weights.iter().any(|&weight| weight != 0.0) {
                morphs.insert(name.into(), weights);
            }
        }
        Ok(morphs)
    }

    fn take(&self, index: usize) -> Result<Take<'_>, FbxError> {
        let stack = &self.root.anim_stacks[*self.takes.get(index).ok_or(FbxError::NoSuchAnimation(index))?];
        let (mut timing, mut keyed) = (KeyTiming::default(), HashSet::new());
        let (from_s, to_s) = self.span_of(stack).unwrap_or((f64::MIN, f64::MAX));
        for (node, curve) in curves(stack) {
            // Even a straight line in Euler angles is a curve.
            timing.include(curve.keyframes.iter().map(|key| key.time.max(from_s).min(to_s)), false);
            keyed.insert(node);
        }
        // A parent's scale reaches a node through a helper, or by being compensated for.
        let moves = |node: &ufbx::Node| {
            let compensates = node.original_inherit_mode != ufbx::InheritMode::Normal;
            keyed.contains(&node.element.element_id) || node.is_scale_helper || node.has_adjust_transform || compensates
        };
        Ok(Take { name: self.animation_names()[index], stack, timing, moving: self.nodes().map(moves).collect() })
    }

    /// The stretch of its keys that a take says it plays, if that is meant.
    ///
    /// It is when it holds most of them, or when takes share one timeline and each has its own stretch. Otherwise it is
    /// only what an exporter's timeline was left at.
    fn span_of(&self, stack: &AnimStack) -> Option<(f64, f64)> {
        let (from_s, to_s) = (stack.time_begin, stack.time_end);
        let keys_of = |stack: &AnimStack| {
            let densest = curves(stack).map(|(_, curve)| curve).max_by_key(|curve| curve.keyframes.len());
            Vec::from_iter(densest.iter().flat_map(|curve| curve.keyframes.iter().map(|key| key.time)))
        };
        let keys = keys_of(stack);
        let holds_most = 2 * keys.iter().filter(|time| (from_s..=to_s).contains(time)).count() >= keys.len();
        let shares_timeline =
            |other: &AnimStack| (other.time_begin, other.time_end) != (from_s, to_s) && keys_of(other) == keys;
        let is_meant = holds_most || self.takes.iter().any(|&other| shares_timeline(&self.root.anim_stacks[other]));
        (to_s > from_s && is_meant).then_some((from_s, to_s))
    }

    fn sample(&self, Take { name, stack, timing, moving }: &Take, rate: FrameRate) -> Result<Motion, FbxError> {
        let times = timing.frame_times(rate, 3 * moving.iter().filter(|&&moves| moves).count())?;
        Ok(Motion::record(*name, rate, times.len(), &self.skeleton, |frame, pose| {
            for (joint, node) in self.nodes().enumerate().filter(|&(joint, _)| frame == 0 || moving[joint]) {
                pose[joint] = crate::transform(ufbx::evaluate_transform(&stack.anim, node, times[frame]));
            }
        })?)
    }
}

struct Take<'a> {
    name: &'a str,
    stack: &'a AnimStack,
    timing: KeyTiming,
    /// Whether each joint may change from frame to frame.
    moving: Vec<bool>,
}
