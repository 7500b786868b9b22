//! A motion as a new animation of the file.

use anim_math::{Transform, Vec3, rotation};
use anim_scene::Motion;
use serde_json::{Value, json};

use crate::{Gltf, schema};

impl Gltf {
    /// Adds `motion`, which must be of this file's [`skeleton`](Self::skeleton), after the file's own animations.
    pub fn append(&mut self, motion: &Motion) {
        let times: Vec<[f32; 1]> =
            (0..motion.frame_count()).map(|frame| [motion.rate().time_s(frame) as f32]).collect();
        let mut animation =
            NewAnimation { times: &times, inputs: [None; 2], samplers: Vec::new(), channels: Vec::new() };
        for (joint, track) in motion.tracks().iter().enumerate().take(self.node_of_joint.len()) {
            let arrays = |values: &[Vec3]| values.iter().map(|&value| value.into()).collect::<Vec<[f32; 3]>>();
            let mut previous = self.skeleton.rest_pose()[joint].rotation;
            let continuous = |&turn: &_| {
                previous = rotation::nearest_sign(rotation::renormalize(turn), previous);
                previous.coords.into()
            };
            let rotations: Vec<[f32; 4]> = track.rotations.iter().map(continuous).collect();
            animation.add(self, joint, "translation", &arrays(&track.translations));
            animation.add(self, joint, "rotation", &rotations);
            animation.add(self, joint, "scale", &arrays(&track.scales));
        }
        // Only a channel with every frame keeps the rate and the length of a motion in which nothing moves.
        if animation.inputs[1].is_none() {
            let held = motion.pose_at(&self.skeleton, 0)[0].scale;
            animation
                .channels
                .retain(|channel| channel["target"] != json!({"node": self.node_of_joint[0], "path": "scale"}));
            animation.add(self, 0, "scale", &vec![<[f32; 3]>::from(held); times.len()]);
        }
        let NewAnimation { samplers, channels, .. } = animation;
        schema::push(
            &mut self.json,
            "animations",
            json!({"name": motion.name, "channels": channels, "samplers": samplers}),
        );
    }
}

struct NewAnimation<'a> {
    times: &'a [[f32; 1]],
    /// The key times of constant channels, and of full ones.
    inputs: [Option<usize>; 2],
    samplers: Vec<Value>,
    channels: Vec<Value>,
}

impl NewAnimation<'_> {
    fn add<const N: usize>(&mut self, file: &mut Gltf, joint: usize, path: &str, values: &[[f32; N]]) {
        if values.is_empty() {
            return;
        }
        let node = file.node_of_joint[joint];
        // An animated node may not have a matrix.
        if file.json["nodes"][node].as_object_mut().and_then(|fields| fields.shift_remove("matrix")).is_some() {
            set_transform(&mut file.json["nodes"][node], &file.skeleton.rest_pose()[joint]);
        }
        let input = &mut self.inputs[usize::from(values.len() == self.times.len())];
        let input = *input.get_or_insert_with(|| file.add_bounded_floats(&self.times[..values.len()]));
        self.channels.push(json!({"sampler": self.samplers.len(), "target": {"node": node, "path": path}}));
        self.samplers.push(json!({"input": input, "output": file.add_floats(values), "interpolation": "LINEAR"}));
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
