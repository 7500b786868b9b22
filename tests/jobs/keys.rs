//! What a glTF's animations may hold, and what edits must keep of it.

use anim_math::{FrameRate, Vec3, rotation};
use anim_scene::Motion;
use gltf_io::Gltf;
use muscle_space::Bone;
use serde_json::{Value, json};
use surefoot::{Format, JobOptions, Source};
use surefoot_tests::*;

fn json_of(bytes: &[u8]) -> Value {
    serde_json::from_str(&Gltf::read(bytes, &Default::default()).unwrap().to_gltf()).unwrap()
}

/// Its target, interpolation, times and values.
type Channel<'a> = (Value, &'a str, Vec<f32>, Vec<f32>);

/// The slim mannequin with these animations.
fn keyed(animations: &[&[Channel]]) -> Source {
    let (mut json, mut bytes) = (json_of(&reference("slim.glb").bytes), Vec::new());
    let mut push = |list: &str, item: Value| {
        let mut items = json[list].as_array().cloned().unwrap_or_default();
        items.push(item);
        json[list] = items.clone().into();
        items.len() - 1
    };
    let view = push("bufferViews", Value::Null);
    for (index, channels) in animations.iter().enumerate() {
        let mut accessor = |floats: &[f32], kind: &str, width: usize| {
            let offset = bytes.len();
            bytes.extend(floats.iter().flat_map(|float| float.to_le_bytes()));
            push(
                "accessors",
                json!({"bufferView": view, "byteOffset": offset, "componentType": 5126, "count": floats.len() / width, "type": kind}),
            )
        };
        let (mut targets, mut samplers) = (Vec::new(), Vec::new());
        for (target, interpolation, times, values) in *channels {
            let (kind, width) = match target["path"].as_str().unwrap() {
                "rotation" => ("VEC4", 4),
                "translation" => ("VEC3", 3),
                _ => ("SCALAR", 1),
            };
            targets.push(json!({"sampler": samplers.len(), "target": target}));
            let (input, output) = (accessor(times, "SCALAR", 1), accessor(values, kind, width));
            samplers.push(json!({"input": input, "output": output, "interpolation": interpolation}));
        }
        let extras = json!({"artist": "unknown"});
        push(
            "animations",
            json!({"name": format!("take{index}"), "channels": targets, "samplers": samplers, "extras": extras}),
        );
    }
    let buffer = push("buffers", json!({"uri": "keys.bin", "byteLength": bytes.len()}));
    json["bufferViews"][view] = json!({"buffer": buffer, "byteLength": bytes.len()});
    Source::in_memory(in_memory("keyed.gltf", json.to_string()).file, [in_memory("keys.bin", bytes).file])
}

fn target(name: &str, path: &str) -> Value {
    let nodes = json_of(&reference("slim.glb").bytes)["nodes"].take();
    json!({"node": nodes.as_array().unwrap().iter().position(|node| node["name"] == name).unwrap(), "path": path})
}

/// Down and up twice on fixed feet, with a key every half second. Cubic keys have flat tangents.
fn crouch(interpolation: &str) -> Vec<Channel<'_>> {
    let (rig, bends) = (rig_of(&scene(&reference("slim.glb").bytes)), [0.0f32, 1.0, 0.0, 1.0, 0.0]);
    let channel = |name: &str, path: &str, value: &dyn Fn(f32) -> Vec<f32>| {
        let key = |bend| {
            let (value, flat) = (value(bend), vec![0.0; value(bend).len()]);
            if interpolation == "CUBICSPLINE" { [&flat[..], &value, &flat].concat() } else { value }
        };
        (target(name, path), interpolation, vec![0.0, 0.5, 1.0, 1.5, 2.0], bends.into_iter().flat_map(key).collect())
    };
    let hips = rig.stance().position(Bone::Hips);
    let leg = rig.stance().position(Bone::LeftUpperLeg).y - rig.stance().position(Bone::LeftFoot).y;
    let mut channels = vec![channel("Hips", "translation", &|bend| vec![0.0, hips.y - leg * (1.0 - bend.cos()), 0.0])];
    for side in ["Left", "Right"] {
        for (part, factor) in [("UpperLeg", -1.0), ("LowerLeg", 2.0), ("Foot", -1.0)] {
            let turn = |bend: f32| rotation::about(Vec3::x(), factor * bend).coords.as_slice().to_vec();
            channels.push(channel(&format!("{side}{part}"), "rotation", &turn));
        }
    }
    channels
}

fn at_thirty(source: &Source) -> Source {
    let mut settings = JobOptions::default();
    settings.fps = Some(FrameRate::THIRTY);
    in_memory(
        "baked.glb",
        surefoot::convert(&source.clone().with(|own| own.clone_from(&settings)), Format::Glb).unwrap().bytes,
    )
}

#[test]
fn sparse_curves_play_as_the_same_curves_baked() {
    for interpolation in ["CUBICSPLINE", "STEP"] {
        let sparse = keyed(&[&crouch(interpolation)]);
        let [own, baked] = [sparse.clone(), at_thirty(&sparse)]
            .map(|motion| Played::of(&put_on(&source("stout.glb"), motion, |_| {}).bytes));
        assert!(own.furthest_from(&baked) < 0.025, "{interpolation}: {}", own.furthest_from(&baked));
    }
}

#[test]
fn a_stray_key_is_refused_with_its_time_and_never_sampled() {
    let mut channels = crouch("LINEAR");
    channels[0].2[4] = 90_000.0;
    let error = surefoot::retarget(&[keyed(&[&channels])], &source("stout.glb"), Format::Glb);
    assert!(error.unwrap_err().to_string().contains("90000"));
}

#[test]
fn other_channels_and_extras_last_through_edits_or_are_told_of() {
    let pointer =
        json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "/materials/0/alphaCutoff"}}});
    let mut channels = crouch("LINEAR");
    channels.push((pointer.clone(), "STEP", vec![0.0, 1.25], vec![0.0, 1.0]));
    let fading = keyed(&[&channels]);
    let mended = surefoot::clean(&fading, Format::Glb).unwrap().bytes;
    for bytes in [at_thirty(&fading).file.bytes, mended] {
        let json = json_of(&bytes);
        let animation = json["animations"].as_array().unwrap().last().unwrap();
        assert!(animation["channels"].as_array().unwrap().iter().any(|channel| channel["target"] == pointer));
        assert_eq!(animation["extras"]["artist"], "unknown");
    }
    assert_eq!(codes(&surefoot::convert(&fading, Format::Bvh).unwrap()), ["channels-dropped"]);
    assert_eq!(codes(&put_on(&source("stout.glb"), fading, |_| {})), ["channels-dropped"]);
}

#[test]
fn every_clip_of_a_library_keys_each_joint_that_any_moves() {
    let nod = [(target("Head", "rotation"), "LINEAR", vec![0.0, 1.0], vec![0.0, 0.0, 0.0, 1.0, 0.28, 0.0, 0.0, 0.96])];
    let clips = keyed(&[&crouch("LINEAR"), &nod]);
    let library = surefoot::retarget(&[clips], &source("stout.glb"), Format::Glb).unwrap();
    let json = json_of(&library.bytes);
    let [first, second] = [0, 1].map(|index| {
        let channels = json["animations"][index]["channels"].as_array().unwrap();
        channels.iter().map(|channel| channel["target"].to_string()).collect::<std::collections::BTreeSet<_>>()
    });
    assert!(first.len() > 7 && first == second);
}

#[test]
fn a_vrma_stands_on_zero_wherever_its_sources_floor_was() {
    let raised = changed("walk", |_, pose| pose[0].translation.y += 0.4);
    let result = surefoot::convert(&raised, Format::Vrma).unwrap();
    assert_eq!(codes(&result), ["floor-moved"]);
    assert!(Played::of(&result.bytes).furthest_from(&Played::of(&reference("walk.bvh").bytes)) < 0.01);
}

#[test]
fn a_rate_that_the_user_gives_replaces_the_files() {
    let Played { rig, motion, .. } = Played::of(&reference("walk.bvh").bytes);
    let mut slow = as_bvh(&rig, &Motion::retimed(motion, FrameRate::new(1.0 / 30.0).unwrap()));
    assert!(codes(&put_on(&source("stout.glb"), slow.clone(), |_| {})).contains(&"slow-frames"));
    slow.options.source_fps = Some(FrameRate::THIRTY);
    let [mended, clean] = [slow, source("walk.bvh")].map(|motion| put_on(&source("stout.glb"), motion, |_| {}));
    assert!(codes(&mended).is_empty() && Played::of(&mended.bytes).furthest_from(&Played::of(&clean.bytes)) < 1e-4);
}
