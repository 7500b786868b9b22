//! Morph weights and VRM expressions, by name.

use std::collections::BTreeMap;
use std::f32::consts::FRAC_PI_2;

use anim_math::{Vec3, rotation};
use serde_json::Value;

use crate::schema::{self, Animation, Part};
use crate::vrm::{ANIMATION, GAZES};
use crate::{Gltf, GltfError};
use anim_scene::Morphs;

/// VRM 0.x's names for the presets that 1.0 renamed.
const OLD_PRESETS: [(&str, &str); 14] = [
    ("joy", "happy"),
    ("sorrow", "sad"),
    ("fun", "relaxed"),
    ("a", "aa"),
    ("i", "ih"),
    ("u", "ou"),
    ("e", "ee"),
    ("o", "oh"),
    ("blink_l", "blinkLeft"),
    ("blink_r", "blinkRight"),
    ("lookup", "lookUp"),
    ("lookdown", "lookDown"),
    ("lookleft", "lookLeft"),
    ("lookright", "lookRight"),
];

/// A morph target that a name drives.
struct Bind {
    name: String,
    node: usize,
    target: usize,
    weight: f32,
}

fn index(value: &Value) -> Option<usize> {
    value.as_u64().map(|index| index as usize)
}

/// The presets and the custom ones of a VRM 1.0's or a VRMA's `extension`.
fn expressions(extension: &Value) -> impl Iterator<Item = (&String, &Value)> {
    ["preset", "custom"].into_iter().filter_map(|kind| extension["expressions"][kind].as_object()).flatten()
}

impl Gltf {
    /// The morphs that an animation keys, and a VRMA's expressions, at `times_s` after its motion's first frame.
    /// A morph without a name is left out.
    pub fn morphs(&self, animation: usize, times_s: &[f64]) -> Result<Morphs, GltfError> {
        let start_s = self.keyed(animation)?.timing.start_s();
        let times_s: Vec<f64> = times_s.iter().map(|time_s| start_s + time_s).collect();
        let Animation { channels, samplers, .. } = schema::item(&self.json, "animations", animation)?;
        let mut morphs = Morphs::new();
        for channel in channels {
            let (Some(node), Some(sampler)) = (channel.target.node, samplers.get(channel.sampler)) else { continue };
            let mut keep = |name: &str, values: &[f32], width: usize| -> Result<(), GltfError> {
                let own = values.iter().step_by(width).map(|&value| [value].into()).collect();
                let weights = self.sample_values::<1>(sampler, own, &times_s, |from, to, u| from.lerp(&to, u))?;
                if (1..=255).contains(&name.len()) && weights.iter().any(|weight| weight.x != 0.0) {
                    morphs.insert(name.to_owned(), weights.into_iter().map(|weight| weight.x).collect());
                }
                Ok(())
            };
            let names = self.morph_names(node);
            if channel.target.path == "weights" && !names.is_empty() {
                let values = self.items::<1>(sampler.output)?.into_flattened();
                for (target, name) in names.iter().enumerate() {
                    keep(name, values.get(target..).unwrap_or_default(), names.len())?;
                }
            } else if channel.target.path == "rotation" && self.json["extensions"][ANIMATION]["lookAt"]["node"] == node
            {
                let turns = self.items::<4>(sampler.output)?.into_iter().map(rotation::try_from_xyzw);
                let gazes: Vec<Vec3> = turns.map(|turn| turn.unwrap_or_default() * Vec3::z()).collect();
                for (name, way) in GAZES.into_iter().zip([Vec3::x(), -Vec3::x(), Vec3::y(), -Vec3::y()]) {
                    let share = |gaze: &Vec3| 1.0 - rotation::angle_between_directions(*gaze, way) / FRAC_PI_2;
                    keep(name, &Vec::from_iter(gazes.iter().map(|gaze| share(gaze).max(0.0))), 1)?;
                }
            } else if Part::of_path(&channel.target.path) == Some(Part::Translation) {
                // A VRMA keys an expression as the x of a node.
                let all = expressions(&self.json["extensions"][ANIMATION]);
                for (name, _) in all.filter(|(_, expression)| expression["node"] == node) {
                    keep(name, &self.items::<3>(sampler.output)?.into_flattened(), 3)?;
                }
            }
        }
        Ok(morphs)
    }

    /// How many of an animation's channels key morphs that all have names.
    pub fn named_morph_channels(&self, animation: usize) -> usize {
        let is_named = |channel: &&Value| {
            let names = index(&channel["target"]["node"]).map(|node| self.morph_names(node)).unwrap_or_default();
            channel["target"]["path"] == "weights" && !names.is_empty() && !names.contains(&"")
        };
        schema::list(&self.json["animations"][animation], "channels").iter().filter(is_named).count()
    }

    /// Whether it has a morph or an expression of this name.
    pub fn has_morph(&self, name: &str) -> bool {
        self.binds().iter().any(|bind| bind.name == name)
    }

    /// One for each target of a node's mesh. It is empty for a target that has none.
    fn morph_names(&self, node: usize) -> Vec<&str> {
        let Some(mesh) = index(&self.json["nodes"][node]["mesh"]) else { return Vec::new() };
        let (mesh, primitive) = (&self.json["meshes"][mesh], &self.json["meshes"][mesh]["primitives"][0]);
        let names = [mesh, primitive].map(|holder| &holder["extras"]["targetNames"]);
        let name = |target: usize| names.iter().find_map(|names| names[target].as_str()).unwrap_or_default();
        (0..schema::list(primitive, "targets").len()).map(name).collect()
    }

    fn binds(&self) -> Vec<Bind> {
        let (nodes, mut binds) = (schema::list(&self.json, "nodes"), Vec::new());
        for node in 0..nodes.len() {
            let named = self.morph_names(node).into_iter().enumerate();
            binds.extend(named.map(|(target, name)| Bind { name: name.into(), node, target, weight: 1.0 }));
        }
        let mut add = |name: &str, node: Option<usize>, bind: &Value, full_weight: f64| {
            let weight = bind["weight"].as_f64().map_or(1.0, |weight| weight / full_weight) as f32;
            let both = node.zip(index(&bind["index"]));
            binds.extend(both.map(|(node, target)| Bind { name: name.into(), node, target, weight }));
        };
        for (name, expression) in expressions(&self.json["extensions"]["VRMC_vrm"]) {
            schema::list(expression, "morphTargetBinds")
                .iter()
                .for_each(|bind| add(name, index(&bind["node"]), bind, 1.0));
        }
        for group in schema::list(&self.json["extensions"]["VRM"]["blendShapeMaster"], "blendShapeGroups") {
            let preset = group["presetName"].as_str().filter(|&preset| preset != "unknown");
            let name = preset.or(group["name"].as_str()).unwrap_or_default();
            let name = OLD_PRESETS.iter().find(|(old, _)| *old == name).map_or(name, |(_, new)| new);
            for bind in schema::list(group, "binds") {
                add(name, nodes.iter().position(|node| node["mesh"] == bind["mesh"]), bind, 100.0);
            }
        }
        binds
    }

    /// For each node that `morphs` drive, the weights of all its targets, frame after frame.
    pub(crate) fn morph_weights(&self, morphs: &Morphs, frames: usize) -> BTreeMap<usize, Vec<f32>> {
        let mut driven = BTreeMap::<usize, BTreeMap<usize, Vec<f32>>>::new();
        for Bind { name, node, target, weight } in morphs.first_key_value().map_or(Vec::new(), |_| self.binds()) {
            let Some(weights) = morphs.get(&name) else { continue };
            let sums = driven.entry(node).or_default().entry(target).or_insert_with(|| vec![0.0; frames]);
            sums.iter_mut().zip(weights.iter().cycle()).for_each(|(sum, own)| *sum += weight * own);
        }
        let of_node = |(node, targets): (usize, BTreeMap<usize, Vec<f32>>)| {
            let count = self.morph_names(node).len();
            let mesh = &self.json["meshes"][index(&self.json["nodes"][node]["mesh"])?];
            let usual =
                |target| [&self.json["nodes"][node], mesh].iter().find_map(|own| own["weights"][target].as_f64());
            let weight = |at: usize| {
                let (frame, target) = (at / count, at % count);
                targets.get(&target).map_or_else(|| usual(target).unwrap_or(0.0) as f32, |sums| sums[frame])
            };
            (count > 0).then(|| (node, (0..frames * count).map(weight).collect()))
        };
        driven.into_iter().filter_map(of_node).collect()
    }
}
