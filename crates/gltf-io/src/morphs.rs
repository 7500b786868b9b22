//! Morph weights and VRM expressions, by name.

use anim_math::nalgebra::Matrix3;
use std::collections::BTreeMap;
use std::f32::consts::FRAC_PI_2;

use anim_math::{Vec3, rotation};
use serde_json::Value;

use crate::schema::{self, Animation, Part, Primitive, index};
use crate::vrm::{ANIMATION, GAZES};
use crate::{Gltf, GltfError};
use anim_scene::{BlendShape, Morphs};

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

    /// A target's name, or one made up for it.
    fn shape_name(&self, node: usize, target: usize) -> String {
        let own = self.morph_names(node).get(target).copied().filter(|name| !name.is_empty());
        own.map_or_else(|| format!("morph{node}_{target}"), Into::into)
    }

    /// The morphs of a node's `primitive`. `to_rest` takes a direction at each of its vertices to where that rests.
    pub(crate) fn blend_shapes(&self, node: usize, primitive: &Primitive, to_rest: &[Matrix3<f32>]) -> Vec<BlendShape> {
        let shape = |target: usize| {
            let offsets = |name| self.items::<3>(*primitive.targets.get(target)?.get(name)?).ok();
            let [moves, turns] = ["POSITION", "NORMAL"].map(|name| offsets(name).unwrap_or_default());
            let moved = moves.into_iter().zip(to_rest).enumerate().filter(|(_, (offset, _))| *offset != [0.0; 3]);
            let at_rest = |(vertex, (offset, to_rest)): (usize, ([f32; 3], &Matrix3<f32>))| {
                let turn = to_rest * Vec3::from(turns.get(vertex).copied().unwrap_or_default());
                (vertex as u32, to_rest * Vec3::from(offset), turn / to_rest.column(0).norm().max(1e-12))
            };
            let weight = self.usual_weight(node, target);
            BlendShape { name: self.shape_name(node, target), weight, offsets: moved.map(at_rest).collect() }
        };
        (0..self.morph_names(node).len()).map(shape).collect()
    }

    fn usual_weight(&self, node: usize, target: usize) -> f32 {
        let node = &self.json["nodes"][node];
        let mesh = index(&node["mesh"]).map_or(&Value::Null, |mesh| &self.json["meshes"][mesh]);
        [node, mesh].iter().find_map(|own| own["weights"][target].as_f64()).unwrap_or(0.0) as f32
    }

    /// The weights that `morphs` give each target of each node.
    fn driven(&self, morphs: &Morphs, frames: usize) -> BTreeMap<usize, BTreeMap<usize, Vec<f32>>> {
        let mut driven = BTreeMap::<usize, BTreeMap<usize, Vec<f32>>>::new();
        for Bind { name, node, target, weight } in morphs.first_key_value().map_or(Vec::new(), |_| self.binds()) {
            let Some(weights) = morphs.get(&name) else { continue };
            let sums = driven.entry(node).or_default().entry(target).or_insert_with(|| vec![0.0; frames]);
            sums.iter_mut().zip(weights.iter().cycle()).for_each(|(sum, own)| *sum += weight * own);
        }
        driven
    }

    /// `morphs` as the weights of its [scene](Self::scene)'s blend shapes. An expression becomes the shapes that it drives.
    pub fn on_blend_shapes(&self, morphs: &Morphs, frames: usize) -> Morphs {
        let named = |(node, targets): (usize, BTreeMap<usize, Vec<f32>>)| {
            targets.into_iter().map(move |(target, weights)| (self.shape_name(node, target), weights))
        };
        self.driven(morphs, frames).into_iter().flat_map(named).collect()
    }

    /// For each node that `morphs` drive, the weights of all its targets, frame after frame.
    pub(crate) fn morph_weights(&self, morphs: &Morphs, frames: usize) -> BTreeMap<usize, Vec<f32>> {
        let of_node = |(node, targets): (usize, BTreeMap<usize, Vec<f32>>)| {
            let count = self.morph_names(node).len();
            let usual = Vec::from_iter((0..count).map(|target| self.usual_weight(node, target)));
            let weight = |at: usize| {
                let (frame, target) = (at / count, at % count);
                targets.get(&target).map_or(usual[target], |sums| sums[frame])
            };
            (count > 0).then(|| (node, (0..frames * count).map(weight).collect()))
        };
        self.driven(morphs, frames).into_iter().filter_map(of_node).collect()
    }
}
