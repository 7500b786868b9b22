//! A motion as an animation of the file.

use std::collections::{BTreeSet, HashMap};

use anim_math::{FrameRate, Transform, rotation};
use anim_scene::curves::{Channel, Curves, Key};
use anim_scene::{Motion, Track};
use serde_json::{Value, json};

use crate::schema::{self, Part};
use crate::{Gltf, GltfError, Morphs, OtherChannels};

/// Values that differ by no more than this share of their size are the same but for rounding.
const ROUNDING: f32 = 2e-6;

/// The name in an animation's `extras` for the frame rate, which the keys of splines don't show.
pub(crate) const RATE_EXTRA: &str = "sampled_fps";

/// What goes with a motion.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct AppendSettings {
    /// The animation's `extras`. Null is none.
    pub extras: Value,
    /// Splines in place of a key on every frame.
    pub curves: Option<Curves>,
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
            let keys = |channel| settings.curves.as_ref().and_then(|curves| curves.of(joint, channel));
            let rotations = or_rest(&track.rotations, &rest.rotation).scan(saved.rotation, |previous, turn| {
                *previous = rotation::nearest_sign(rotation::renormalize(turn), *previous);
                Some(previous.coords)
            });
            let translations = changes(or_rest(&track.translations, &rest.translation), saved.translation);
            animation.add::<3>(self, (joint, Part::Translation), translations, keys(Channel::Translation));
            let rotations = changes(rotations, saved.rotation.coords);
            animation.add::<4>(self, (joint, Part::Rotation), rotations, keys(Channel::Rotation));
            let scales = changes(or_rest(&track.scales, &rest.scale), saved.scale);
            animation.add::<3>(self, (joint, Part::Scale), scales, keys(Channel::Scale));
        }
        for (node, weights) in self.morph_weights(&settings.morphs, motion.frame_count()) {
            let weights: Vec<[f32; 1]> = weights.into_iter().map(|weight| [weight]).collect();
            animation.add_channel(self, (node, "weights"), (0..motion.frame_count()).collect(), &weights, "LINEAR");
        }
        // One channel keeps the rate and the length of a motion in which nothing moves.
        if !animation.inputs.keys().any(|frames| frames.last() == Some(&(motion.frame_count() - 1))) {
            let held: [f32; 4] = motion.local_pose(&self.skeleton, 0)[0].rotation.coords.into();
            animation
                .channels
                .retain(|channel| channel["target"] != json!({"node": self.node_of_joint[0], "path": "rotation"}));
            animation.add(self, (0, Part::Rotation), vec![held; motion.frame_count()], None);
        }

        animation.write_to(&mut written);
        let mut extras = settings.extras.clone();
        written["extras"].as_object_mut().map(|own| own.shift_remove(RATE_EXTRA));
        if settings.curves.is_some() && (extras.is_null() || extras.is_object()) {
            extras[RATE_EXTRA] = motion.rate().hertz().into();
        }
        match (&mut written["extras"], &extras) {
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
        keys: Option<&[Key]>,
    ) {
        if values.is_empty() {
            return;
        }
        let node = file.node_of_joint[joint];
        // An animated node may not have a matrix.
        if file.json["nodes"][node].as_object_mut().and_then(|fields| fields.shift_remove("matrix")).is_some() {
            set_transform(&mut file.json["nodes"][node], &file.saved_pose[joint]);
        }
        let target = (node, part.path());
        match keys.filter(|_| values.len() > 1) {
            None => self.add_channel(file, target, (0..values.len()).collect(), &values, "LINEAR"),
            Some([_]) => self.add_channel(file, target, vec![0], &values[..1], "LINEAR"),
            Some(keys) => {
                let hertz = self.rate.hertz() as f32;
                let triples = keys.iter().flat_map(|key| [key.slopes[0] * hertz, key.values, key.slopes[1] * hertz]);
                let values = Vec::from_iter(triples.map(|own| std::array::from_fn::<f32, N, _>(|axis| own[axis])));
                self.add_channel(file, target, keys.iter().map(|key| key.frame).collect(), &values, "CUBICSPLINE");
            }
        }
    }

    fn add_channel<const N: usize>(
        &mut self,
        file: &mut Gltf,
        (node, path): (usize, &str),
        frames: Vec<usize>,
        values: &[[f32; N]],
        interpolation: &str,
    ) {
        let input = *self.inputs.entry(frames).or_insert_with_key(|frames| {
            file.add_bounded_floats(
                &frames.iter().map(|&frame| [(self.start_s + self.rate.time_s(frame)) as f32]).collect::<Vec<_>>(),
            )
        });
        self.channels.push(json!({"sampler": self.samplers.len(), "target": {"node": node, "path": path}}));
        self.samplers.push(json!({"input": input, "output": file.add_floats(values), "interpolation": interpolation}));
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
