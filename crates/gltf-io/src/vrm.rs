//! The bone maps of VRM 0.x, VRM 1.0 and VRMA, under the humanoid's own bone names.

use serde_json::Value;

use crate::Gltf;

pub(crate) fn bone_hints(file: &Gltf) -> Vec<(String, usize)> {
    let bones = |extension: &str| &file.json["extensions"][extension]["humanoid"]["humanBones"];
    let named: Vec<(String, &Value)> = match bones("VRMC_vrm").as_object().or(bones("VRMC_vrm_animation").as_object()) {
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
