//! A motion as an animation of the file.

use std::collections::{BTreeSet, HashMap};

use anim_math::{FrameRate, Transform, rotation};
use anim_scene::{Keys, Motion, Track};
use serde_json::{Value, json};

use crate::schema::{self, Part};
use crate::{Gltf, GltfError, Morphs, OtherChannels};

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
    /// What the motion's original held besides. `extras` are laid over its own.
    pub others: Option<OtherChannels>,
    /// Weights for the morphs and VRM expressions that the file has by these names.
    pub morphs: Morphs,
}

impl Gltf {
    /// Adds `motion`, which must be of this file's [`skeleton`](Self::skeleton), after the file's own animations. If
    /// one of those has its name, it takes that one's place instead.
    ///
    /// A track that never leaves its node's saved value is left out.
    pub fn append(&mut self, motion: &Motion, settings: &AppendSettings) -> Result<(), GltfError> {
        motion.check_skeleton(&self.skeleton)?;
        let others = settings.others.clone().unwrap_or_default();
        // The other channels keep their times, so the joints' keys are laid on the same timeline.
        let start_s = if others.count() > 0 { others.start_s } else { 0.0 };
        let mut written = json!({"name": motion.name});
        for (key, value) in others.animation.as_object().into_iter().flatten().filter(|(key, _)| *key != "name") {
            written[key] = value.clone();
        }
        let mut animation = NewAnimation::after(&written, motion.rate(), start_s);
        for joint in 0..self.saved_pose.len() {
            let (saved, rest) = (self.saved_pose[joint], self.skeleton.rest_pose()[joint]);
            let track = motion.tracks().get(joint).unwrap_or(&AT_REST);
            let keys = |part: Part| settings.keys.as_ref().and_then(|keys| Some(&keys.of(joint)?[part as usize][..]));
            let rotations = or_rest(&track.rotations, &rest.rotation).scan(saved.rotation, |previous, turn| {
                *previous = rotation::nearest_sign(rotation::renormalize(turn), *previous);
                Some(previous.coords)
            });
            let translations = changes(or_rest(&track.translations, &rest.translation), saved.translation);
            animation.add::<3>(self, (joint, Part::Translation), translations, keys(Part::Translation));
            let rotations = changes(rotations, saved.rotation.coords);
            animation.add::<4>(self, (joint, Part::Rotation), rotations, keys(Part::Rotation));
            let scales = changes(or_rest(&track.scales, &rest.scale), saved.scale);
            animation.add::<3>(self, (joint, Part::Scale), scales, keys(Part::Scale));
        }
        for (node, weights) in self.morph_weights(&settings.morphs, motion.frame_count()) {
            let weights: Vec<[f32; 1]> = weights.into_iter().map(|weight| [weight]).collect();
            animation.add_channel(self, (node, "weights"), (0..motion.frame_count()).collect(), &weights);
        }
        // Only a channel with every frame keeps the rate and the length of a motion in which nothing moves.
        if !animation.inputs.keys().any(|frames| frames.len() == motion.frame_count()) {
            let held: [f32; 4] = motion.local_pose(&self.skeleton, 0)[0].rotation.coords.into();
            animation
                .channels
                .retain(|channel| channel["target"] != json!({"node": self.node_of_joint[0], "path": "rotation"}));
            animation.add(self, (0, Part::Rotation), vec![held; motion.frame_count()], None);
        }

        animation.write_to(&mut written);
        match (&mut written["extras"], &settings.extras) {
            (Value::Object(own), Value::Object(added)) => own.extend(added.clone()),
            (Value::Null, Value::Null) => drop(written.as_object_mut().map(|fields| fields.shift_remove("extras"))),
            (own @ Value::Null, added) => *own = added.clone(),
            // Extras that are no object can't be added to, and are their maker's.
            _ => {}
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

    /// Gives each of the animations `names` a key for every part of `joints` that any animation of the file moves.
    /// Some engines leave a joint without keys as the animation before had it.
    pub fn key_alike(&mut self, names: &[&str], joints: impl Fn(usize) -> bool) {
        let moved_by = |index: usize| -> BTreeSet<(usize, Part)> {
            let target = |channel: &Value| {
                let joint =
                    self.joint_of(channel["target"]["node"].as_u64()? as usize).filter(|&joint| joints(joint))?;
                Some((joint, Part::of_path(channel["target"]["path"].as_str()?)?))
            };
            schema::list(&self.json["animations"][index], "channels").iter().filter_map(target).collect()
        };
        let moved: Vec<_> = (0..schema::list(&self.json, "animations").len()).map(moved_by).collect();
        let all: BTreeSet<(usize, Part)> = moved.iter().flatten().copied().collect();
        for index in names.iter().filter_map(|name| self.find_animation(name)).collect::<Vec<_>>() {
            let mut animation = NewAnimation::after(&self.json["animations"][index], FrameRate::THIRTY, 0.0);
            for &target @ (joint, part) in all.difference(&moved[index]) {
                let Transform { translation, rotation, scale } = self.saved_pose[joint];
                match part {
                    Part::Translation => animation.add::<3>(self, target, vec![translation.into()], None),
                    Part::Rotation => animation.add::<4>(self, target, vec![rotation.coords.into()], None),
                    Part::Scale => animation.add::<3>(self, target, vec![scale.into()], None),
                }
            }
            animation.write_to(&mut self.json["animations"][index]);
        }
    }
}

static AT_REST: Track = Track { translations: Vec::new(), rotations: Vec::new(), scales: Vec::new() };

/// A track's values, or its rest value if it has none.
fn or_rest<'a, T: Copy>(values: &'a [T], rest: &'a T) -> impl Iterator<Item = T> {
    if values.is_empty() { std::slice::from_ref(rest) } else { values }.iter().copied()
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

struct NewAnimation {
    rate: FrameRate,
    start_s: f64,
    /// The accessor of key times for each list of frames.
    inputs: HashMap<Vec<usize>, usize>,
    samplers: Vec<Value>,
    channels: Vec<Value>,
}

impl NewAnimation {
    /// It begins with the channels that `animation` has.
    fn after(animation: &Value, rate: FrameRate, start_s: f64) -> Self {
        let [channels, samplers] = ["channels", "samplers"].map(|name| schema::list(animation, name).to_vec());
        Self { rate, start_s, inputs: HashMap::new(), samplers, channels }
    }

    fn write_to(self, animation: &mut Value) {
        (animation["channels"], animation["samplers"]) = (self.channels.into(), self.samplers.into());
    }

    fn add<const N: usize>(
        &mut self,
        file: &mut Gltf,
        (joint, part): (usize, Part),
        values: Vec<[f32; N]>,
        keys: Option<&[usize]>,
    ) {
        let frames: Vec<usize> = match keys.filter(|keys| !keys.is_empty()) {
            Some(keys) => keys.iter().copied().filter(|&frame| frame < values.len()).collect(),
            None => (0..values.len()).collect(),
        };
        if frames.is_empty() {
            return;
        }
        let node = file.node_of_joint[joint];
        // An animated node may not have a matrix.
        if file.json["nodes"][node].as_object_mut().and_then(|fields| fields.shift_remove("matrix")).is_some() {
            set_transform(&mut file.json["nodes"][node], &file.saved_pose[joint]);
        }
        let values: Vec<[f32; N]> = frames.iter().map(|&frame| values[frame]).collect();
        self.add_channel(file, (node, part.path()), frames, &values);
    }

    fn add_channel<const N: usize>(
        &mut self,
        file: &mut Gltf,
        (node, path): (usize, &str),
        frames: Vec<usize>,
        values: &[[f32; N]],
    ) {
        let input = *self.inputs.entry(frames).or_insert_with_key(|frames| {
            file.add_bounded_floats(
                &frames.iter().map(|&frame| [(self.start_s + self.rate.time_s(frame)) as f32]).collect::<Vec<_>>(),
            )
        });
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
