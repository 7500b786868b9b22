//! The bone maps of VRM 0.x, VRM 1.0 and VRMA, under the humanoid's own bone names.

use std::f32::consts::FRAC_PI_2;

use anim_math::{Quat, Transform, Vec3, rotation};
use anim_scene::{Joint, JointKind, Morphs, Motion, Scene, Skeleton, Track};
use serde_json::{Map, Value, json};

use crate::Gltf;

pub(crate) const ANIMATION: &str = "VRMC_vrm_animation";
const PRESETS: [&str; 14] = [
    "happy",
    "angry",
    "sad",
    "relaxed",
    "surprised",
    "aa",
    "ih",
    "ou",
    "ee",
    "oh",
    "blink",
    "blinkLeft",
    "blinkRight",
    "neutral",
];

/// The expressions as which a VRMA's gaze is given. Each is 1 at a right angle.
pub const GAZES: [&str; 4] = ["lookLeft", "lookRight", "lookUp", "lookDown"];

impl Gltf {
    /// Whether it is a VRM character, of either version.
    pub fn is_vrm(&self) -> bool {
        ["VRM", "VRMC_vrm"].into_iter().any(|name| self.json["extensions"][name].is_object())
    }

    /// Whether it is a VRM animation, which is what a `.vrma` holds.
    pub fn is_vrm_animation(&self) -> bool {
        self.json["extensions"][ANIMATION].is_object()
    }

    /// A VRM animation file, and `motion` as it is to be appended to that, with a joint for each expression and for the
    /// gaze. The scene must rest in a T-pose, in metres and facing +Z, and its bone hints become the bone map.
    pub fn vrm_animation(scene: &Scene, motion: &Motion, morphs: &Morphs) -> Result<(Self, Motion), crate::GltfError> {
        let entry = |(name, joint): &(String, usize)| {
            let mut name =
                name.replace("ThumbProximal", "ThumbMetacarpal").replace("ThumbIntermediate", "ThumbProximal");
            name.get_mut(..1)?.make_ascii_lowercase();
            Some((name, json!({"node": joint})))
        };
        let bones: Map<String, Value> = scene.bone_hints.iter().filter_map(entry).collect();
        let mut extension = json!({"specVersion": "1.0", "humanoid": {"humanBones": bones}});

        let mut joints = scene.skeleton.joints().to_vec();
        let mut tracks = motion.tracks().to_vec();
        let mut add = |name: &str, track: Track| {
            joints.push(Joint::new(name, None, Transform::default()).of_kind(JointKind::Holder));
            tracks.push(track);
            json!({"node": joints.len() - 1})
        };
        for (name, weights) in morphs.iter().filter(|(name, _)| !GAZES.contains(&name.as_str())) {
            let translations = weights.iter().map(|&weight| Vec3::x() * weight).collect();
            let kind = if PRESETS.contains(&name.as_str()) { "preset" } else { "custom" };
            extension["expressions"][kind][name] = add(name, Track { translations, ..Track::default() });
        }
        if GAZES.iter().any(|&name| morphs.contains_key(name)) {
            let rotations = (0..motion.frame_count()).map(|frame| gaze(morphs, frame)).collect();
            extension["lookAt"] = add("lookAt", Track { rotations, ..Track::default() });
        }
        let mut file = Self::from_scene(&Scene::new(Skeleton::new(joints)?), Transform::default())?;
        file.json["extensionsUsed"] = json!([ANIMATION]);
        file.json["extensions"] = json!({ANIMATION: extension});
        Ok((file, Motion::new(&motion.name, motion.rate(), motion.frame_count(), tracks)?))
    }
}

/// The way back from the four expressions as which a gaze is read.
fn gaze(morphs: &Morphs, frame: usize) -> Quat {
    let weight = |name| morphs.get(name).and_then(|all: &Vec<f32>| all.get(frame).or(all.last())).copied();
    let [left, right, up, down] = GAZES.map(|name| weight(name).unwrap_or(0.0) * FRAC_PI_2);
    let sine = |angle| anim_math::lanes::sin_cos::<f32>(angle).0;
    let aside = Vec3::new(sine(left - right), sine(up - down), 0.0);
    let ahead = Vec3::z() * (1.0 - aside.norm_squared()).max(0.0).sqrt();
    rotation::arc(Vec3::z(), anim_math::normalize_or(aside + ahead, Vec3::z()))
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
