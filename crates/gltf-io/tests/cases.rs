//! glTF as exporters write it, checked against a second reader where we write it.
#![allow(clippy::unwrap_used)]

use std::f32::consts::FRAC_1_SQRT_2;

use anim_math::{FrameRate, Transform, Vec3, rotation};
use anim_scene::Motion;
use base64::Engine;
use gltf_io::{Gltf, GltfError, ReadSettings};
use proptest::prelude::*;
use serde_json::{Value, json};

/// A file whose one animation has one channel on node 0.
fn animated(nodes: Value, path: &str, interpolation: &str, times: &[f32], values: &[f32]) -> Value {
    let bytes: Vec<u8> = times.iter().chain(values).flat_map(|value| value.to_le_bytes()).collect();
    let width = if path == "rotation" { 4 } else { 3 };
    let uri =
        format!("data:application/octet-stream;base64,{}", base64::engine::general_purpose::STANDARD.encode(&bytes));
    json!({
        "asset": {"version": "2.0"},
        "nodes": nodes,
        "buffers": [{"byteLength": bytes.len(), "uri": uri}],
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": times.len(), "type": "SCALAR"},
            {"bufferView": 0, "byteOffset": 4 * times.len(), "componentType": 5126, "count": values.len() / width, "type": format!("VEC{width}")},
        ],
        "animations": [{
            "channels": [{"sampler": 0, "target": {"node": 0, "path": path}}],
            "samplers": [{"input": 0, "output": 1, "interpolation": interpolation}],
        }],
    })
}

fn sliding(interpolation: &str) -> Value {
    let nodes = json!([
        {"children": [1], "scale": [0.01, 0.01, 0.01], "rotation": [FRAC_1_SQRT_2, 0, 0, FRAC_1_SQRT_2]},
        {"name": "hips", "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -100, 1]},
    ]);
    animated(nodes, "translation", interpolation, &[0.0, 0.5, 1.0], &[0.0, 0.0, 0.0, 0.0, 0.0, 0.5, 0.0, 0.0, 1.0])
}

fn read(json: &Value) -> Result<Gltf, GltfError> {
    Gltf::read(json.to_string().as_bytes(), &ReadSettings::default())
}

#[test]
fn a_cubic_rotation_is_a_unit_quaternion_half_way() {
    let end = rotation::about(Vec3::y(), 120f32.to_radians());
    let values = [[0.0; 4], [0.0, 0.0, 0.0, 1.0], [0.0; 4], [0.0; 4], end.coords.into(), [0.0; 4]];
    let file = read(&animated(json!([{}]), "rotation", "CUBICSPLINE", &[0.0, 1.0], values.as_flattened())).unwrap();
    let halfway = file.motion_at_rate(0, FrameRate::new(2.0).unwrap()).unwrap().tracks()[0].rotations[1];
    assert!((halfway.coords - rotation::about(Vec3::y(), 60f32.to_radians()).coords).norm() < 1e-6);
}

#[test]
fn a_scaled_and_turned_ancestor_carries_the_travel() {
    let file = read(&sliding("LINEAR")).unwrap();
    let motion = file.motion(0).unwrap();
    assert_eq!((motion.frame_count(), motion.duration_s()), (3, 1.0));
    let hips = file.skeleton().world_pose(&motion.local_pose(file.skeleton(), 2))[1].translation;
    assert!((hips - Vec3::new(0.0, 1.0, 1.0)).norm() < 1e-5);
}

#[test]
fn a_step_holds_until_its_next_key() {
    let motion = read(&sliding("STEP")).unwrap().motion_at_rate(0, FrameRate::new(4.0).unwrap()).unwrap();
    assert_eq!(motion.tracks()[0].translations.iter().map(|at| at.z).collect::<Vec<_>>(), [0.0, 0.0, 0.5, 0.5, 1.0]);
}

#[test]
fn appending_leaves_the_rest_alone_and_a_second_reader_agrees() {
    let mut json = sliding("LINEAR");
    json["extensions"] = json!({"ACME_unknown": {"ratio": 0.1, "z": 1, "a": 2}});
    let mut file = read(&json).unwrap();
    let rise = |frame: usize, pose: &mut [Transform]| pose[1].translation.y = frame as f32;
    file.append(
        &Motion::record("a \"name\"", FrameRate::THIRTY, 3, file.skeleton(), rise).unwrap(),
        &Default::default(),
    )
    .unwrap();

    let written: Value = serde_json::from_str(&file.to_gltf()).unwrap();
    assert_eq!(written["extensions"].to_string(), json["extensions"].to_string());
    assert_eq!(written["animations"][0], json["animations"][0]);
    assert!(written["nodes"][1].get("matrix").is_none());

    let second = gltf::Gltf::from_slice(&file.to_glb().unwrap()).unwrap();
    let animation = second.animations().last().unwrap();
    let channel = animation.channels().next().unwrap();
    let outputs = channel.reader(|_| second.blob.as_deref()).read_outputs();
    let Some(gltf::animation::util::ReadOutputs::Translations(values)) = outputs else { panic!("no translations") };
    assert_eq!(values.map(|value| value[1]).collect::<Vec<_>>(), [0.0, 1.0, 2.0]);
    assert_eq!(animation.name(), Some("a \"name\""));
}

#[test]
fn a_motionless_clip_keeps_its_length() {
    let mut file = read(&sliding("LINEAR")).unwrap();
    file.append(&Motion::new("still", FrameRate::THIRTY, 31, Vec::new()).unwrap(), &Default::default()).unwrap();
    assert_eq!(file.motion(1).unwrap().frame_count(), 31);
}

#[test]
fn an_outside_buffer_is_read_only_from_the_files_folder() {
    let top = tempfile::tempdir().unwrap();
    let mut settings = ReadSettings::default();
    let folder = settings.folder.insert(top.path().join("inner")).clone();
    std::fs::create_dir(&folder).unwrap();
    for place in [folder.join("my data.bin"), top.path().join("other.bin")] {
        std::fs::write(place, [0; 48]).unwrap();
    }
    let with_uri = |uri: &str| {
        let mut json = sliding("LINEAR");
        json["buffers"][0]["uri"] = uri.into();
        Gltf::read(json.to_string().as_bytes(), &settings)
    };
    assert!(with_uri("my%20data.bin").is_ok());
    assert!(matches!(with_uri("../other.bin"), Err(GltfError::OutsideFolder { .. })));
    assert!(matches!(with_uri("gone.bin"), Err(GltfError::Resource { .. })));
}

#[test]
fn both_vrm_versions_name_the_first_thumb_joint_alike() {
    let extensions = [
        json!({"VRM": {"humanoid": {"humanBones": [{"bone": "leftThumbProximal", "node": 1}]}}}),
        json!({"VRMC_vrm": {"humanoid": {"humanBones": {"leftThumbMetacarpal": {"node": 1}}}}}),
    ];
    for extension in extensions {
        let mut json = sliding("LINEAR");
        json["extensions"] = extension;
        assert_eq!(read(&json).unwrap().scene().bone_hints, [("LeftThumbProximal".to_owned(), 1)]);
    }
}

#[test]
fn a_whole_number_may_be_written_with_a_point() {
    let mut json = sliding("LINEAR");
    (json["accessors"][0]["count"], json["nodes"][0]["children"]) = (3.0.into(), json!([1.0]));
    assert_eq!(read(&json).unwrap().motion(0).unwrap().frame_count(), 3);
}

#[test]
fn errors_name_their_place() {
    let mut json = sliding("LINEAR");
    json["accessors"][1]["count"] = 4_000_000_000u64.into();
    let error = read(&json).unwrap().motion(0).unwrap_err();
    assert_eq!(error.to_string(), "accessors[1]: its 4000000000 items run past the end of their buffer");
    json["nodes"][1]["children"] = json!([0]);
    assert_eq!(read(&json).unwrap_err().to_string(), "nodes[0]: its ancestors form a loop");
}

proptest! {
    #[test]
    fn a_cut_file_is_refused_and_a_damaged_one_never_panics(at: prop::sample::Index, byte: u8) {
        let mut bytes = read(&sliding("LINEAR")).unwrap().to_glb().unwrap();
        let at = at.index(bytes.len());
        prop_assert!(Gltf::read(&bytes[..at], &ReadSettings::default()).is_err());
        bytes[at] = byte;
        if let Ok(mut file) = Gltf::read(&bytes, &ReadSettings::default()) && let Ok(motion) = file.motion(0) {
            file.append(&motion, &Default::default()).unwrap();
            prop_assert!(file.to_glb().is_ok());
        }
    }
}
