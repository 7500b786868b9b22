//! A motion as an animation of the file.

use std::collections::HashMap;

use anim_math::{Transform, rotation};
use anim_scene::{Keys, Motion};
use serde_json::{Value, json};

use crate::{Gltf, schema};

/// Values that differ by no more than this share of their size are the same but for rounding.
const ROUNDING: f32 = 2e-6;

/// What goes with a motion.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct AppendSettings {
    /// The animation's `extras`. Null is none.
    pub extras: Value,
    /// The frames to keep as keys, if not all.
    pub keys: Option<Keys>,
}

impl Gltf {
    /// Adds `motion`, which must be of this file's [`skeleton`](Self::skeleton), after the file's own animations. If
    /// one of those has its name, it takes that one's place instead.
    ///
    /// A track that never leaves its node's rest value is left out.
    pub fn append(&mut self, motion: &Motion, settings: &AppendSettings) -> Result<(), crate::GltfError> {
        motion.check_skeleton(&self.skeleton)?;
        let mut animation = NewAnimation { motion, inputs: HashMap::new(), samplers: Vec::new(), channels: Vec::new() };
        for (joint, track) in motion.tracks().iter().enumerate() {
            let rest = self.skeleton.rest_pose()[joint];
            let keys = |part: usize| settings.keys.as_ref().and_then(|keys| Some(&keys.of(joint)?[part][..]));
            let rotations = track.rotations.iter().scan(rest.rotation, |previous, &turn| {
                *previous = rotation::nearest_sign(rotation::renormalize(turn), *previous);
                Some(previous.coords)
            });
            animation.add::<3>(
                self,
                joint,
                "translation",
                changes(track.translations.iter().copied(), rest.translation),
                keys(0),
            );
            animation.add::<4>(self, joint, "rotation", changes(rotations, rest.rotation.coords), keys(1));
            animation.add::<3>(self, joint, "scale", changes(track.scales.iter().copied(), rest.scale), keys(2));
        }
        // Only a channel with every frame keeps the rate and the length of a motion in which nothing moves.
        if !animation.inputs.keys().any(|frames| frames.len() == motion.frame_count()) {
            let held: [f32; 4] = motion.local_pose(&self.skeleton, 0)[0].rotation.coords.into();
            animation
                .channels
                .retain(|channel| channel["target"] != json!({"node": self.node_of_joint[0], "path": "rotation"}));
            animation.add(self, 0, "rotation", vec![held; motion.frame_count()], None);
        }

        let mut written = json!({"name": motion.name, "channels": animation.channels, "samplers": animation.samplers});
        if !settings.extras.is_null() {
            written["extras"] = settings.extras.clone();
        }
        if let Some(index) = self.find_animation(&motion.name) {
            let old = std::mem::replace(&mut self.json["animations"][index], written);
            self.release(&old);
        } else {
            let index = schema::push(&mut self.json, "animations", written);
            self.animation_of_name.insert(motion.name.clone(), index);
        }
        Ok(())
    }
}

/// All of `values`, or one if they hold still, or none if they hold still at rest.
fn changes<const N: usize, T: Into<[f32; N]>>(values: impl Iterator<Item = T>, rest: T) -> Vec<[f32; N]> {
    let mut values: Vec<[f32; N]> = values.map(Into::into).collect();
    let stay_at = |held: &[f32; N]| {
        let slack = ROUNDING * held.iter().map(|part| part.abs()).fold(0.0, f32::max);
        values.iter().all(|value| value.iter().zip(held).all(|(part, held)| (part - held).abs() <= slack))
    };
    let kept = if stay_at(&rest.into()) {
        0
    } else if stay_at(&values[0]) {
        1
    } else {
        values.len()
    };
    values.truncate(kept);
    values
}

struct NewAnimation<'a> {
    motion: &'a Motion,
    /// The accessor of key times for each list of frames.
    inputs: HashMap<Vec<usize>, usize>,
    samplers: Vec<Value>,
    channels: Vec<Value>,
}

impl NewAnimation<'_> {
    fn add<const N: usize>(
        &mut self,
        file: &mut Gltf,
        joint: usize,
        path: &str,
        values: Vec<[f32; N]>,
        keys: Option<&[usize]>,
    ) {
        let frames: Vec<usize> = match keys {
            Some(keys) => keys.iter().copied().filter(|&frame| frame < values.len()).collect(),
            None => (0..values.len()).collect(),
        };
        if frames.is_empty() {
            return;
        }
        let node = file.node_of_joint[joint];
        // An animated node may not have a matrix.
        if file.json["nodes"][node].as_object_mut().and_then(|fields| fields.shift_remove("matrix")).is_some() {
            set_transform(&mut file.json["nodes"][node], &file.skeleton.rest_pose()[joint]);
        }
        let values: Vec<[f32; N]> = frames.iter().map(|&frame| values[frame]).collect();
        let input = *self.inputs.entry(frames).or_insert_with_key(|frames| {
            file.add_bounded_floats(
                &frames.iter().map(|&frame| [self.motion.rate().time_s(frame) as f32]).collect::<Vec<_>>(),
            )
        });
        self.channels.push(json!({"sampler": self.samplers.len(), "target": {"node": node, "path": path}}));
        self.samplers.push(json!({"input": input, "output": file.add_floats(&values), "interpolation": "LINEAR"}));
    }
}

/// Writes the parts of `transform` that differ from glTF's defaults.
pub(crate) fn set_transform(node: &mut Value, transform: &Transform) {
    let parts: [(_, &[f32], &[f32]); 3] = [
        ("translation", transform.translation.as_slice(), &[0.0; 3]),
        ("rotation", transform.rotation.coords.as_slice(), &[0.0, 0.0, 0.0, 1.0]),
        ("scale", transform.scale.as_slice(), &[1.0; 3]),
    ];
    for (key, value, _) in parts.into_iter().filter(|(_, value, default)| value != default) {
        node[key] = value.into();
    }
}
