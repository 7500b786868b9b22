//! The bone maps of VRM 0.x, VRM 1.0 and VRMA, under the humanoid's own bone names.

use anim_math::Transform;
use anim_scene::Scene;
use serde_json::{Map, Value, json};

use crate::Gltf;

pub(crate) const ANIMATION: &str = "VRMC_vrm_animation";

impl Gltf {
    /// Whether it is a VRM character, of either version.
    pub fn is_vrm(&self) -> bool {
        ["VRM", "VRMC_vrm"].into_iter().any(|name| self.json["extensions"][name].is_object())
    }

    /// Whether it is a VRM animation, which is what a `.vrma` holds.
    pub fn is_vrm_animation(&self) -> bool {
        self.json["extensions"][ANIMATION].is_object()
    }

    /// A VRM animation file with no animation yet. The scene must rest in a T-pose, in metres and facing +Z, and its
    /// bone hints become the bone map.
    pub fn vrm_animation(scene: &Scene) -> Result<Self, crate::GltfError> {
        let mut file = Self::from_scene(scene, Transform::default())?;
        let entry = |(name, joint): &(String, usize)| {
            let mut name =
                name.replace("ThumbProximal", "ThumbMetacarpal").replace("ThumbIntermediate", "ThumbProximal");
            name.get_mut(..1)?.make_ascii_lowercase();
            Some((name, json!({"node": joint})))
        };
        let bones: Map<String, Value> = scene.bone_hints.iter().filter_map(entry).collect();
        file.json["extensionsUsed"] = json!([ANIMATION]);
        file.json["extensions"] = json!({ANIMATION: {"specVersion": "1.0", "humanoid": {"humanBones": bones}}});
        Ok(file)
    }
}

pub(crate) fn bone_hints(file: &Gltf) -> Vec<(String, usize)> {
    let bones = |extension: &str| &file.json["extensions"][extension]["humanoid"]["humanBones"];
    let named: Vec<(String, &Value)> = match bones("VRMC_vrm").as_object().or(bones(ANIMATION).as_object()) {
        Some(bones) => bones.iter().map(|(name, bone)| (thumb_from_version_1(name), bone)).collect(),
        None => {
            let bones = bones("VRM").as_array().into_iter().flatten();
            bones.filter_map(|bone| Some((bone["bone"].as_str()?.to_owned(), bone))).collect()
        }
    };
    let hint = |(mut name, bone): (String, &Value)| {
        name.get_mut(..1)?.make_ascii_uppercase();
        Some((name, file.joint_of(bone["node"].as_u64()? as usize)?))
    };
    named.into_iter().filter_map(hint).collect()
}

/// VRM 1.0 calls the thumb's joints Metacarpal, Proximal and Distal, so its "Proximal" is the second.
fn thumb_from_version_1(name: &str) -> String {
    name.replace("ThumbProximal", "ThumbIntermediate").replace("ThumbMetacarpal", "ThumbProximal")
}
