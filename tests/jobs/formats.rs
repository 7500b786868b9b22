//! Every format in, and every format out.

use muscle_space::Bone;
use serde_json::Value;
use surefoot::{Format, FrameRate, JobOptions, Source};
use surefoot_tests::{Played, in_memory, reference, scene, source};

const FBX: &[u8] = include_bytes!("../golden/stout_by_blender.fbx");
const PACKED: &[u8] = include_bytes!("../golden/stout_by_gltfpack.glb");

fn converted(source: &Source, format: Format) -> Vec<u8> {
    surefoot::convert(source, format).unwrap().bytes
}

fn onto(character: &Source, motions: &[Source], format: Format, settings: &JobOptions) -> Vec<u8> {
    surefoot_tests::retarget_under(motions, character, format, settings).unwrap().bytes
}

fn json(glb: &[u8]) -> Value {
    serde_json::from_slice(&gltf::Glb::from_slice(glb).unwrap().json).unwrap()
}

/// What the two golden files were made from.
fn original() -> Played {
    let mut settings = JobOptions::default();
    settings.fps = FrameRate::new(15.0);
    // The files were made with every foot planted anew.
    settings.source_kind = Some(surefoot::SourceKind::Captured);
    Played::of(&onto(&source("stout.glb"), &[source("walk.bvh")], Format::Glb, &settings))
}

#[test]
fn converting_changes_no_pose_in_any_order_of_formats() {
    let (first, mut file) = (Played::of(&reference("turn.bvh").bytes), source("turn.bvh"));
    for format in [Format::Glb, Format::Gltf, Format::Bvh, Format::Vrma, Format::Glb, Format::Bvh] {
        file = in_memory("WRONG.TXT", converted(&file, format));
        assert!(Played::of(&file.file.bytes).furthest_from(&first) < 1e-4, "{format:?}");
    }
}

#[test]
fn what_is_no_humanoid_converts_too() {
    let stick = "HIERARCHY\nROOT a\n{\nOFFSET 0 0 0\nCHANNELS 1 Xposition\n}\nMOTION\nFrames: 2\nFrame Time: 1\n0\n3\n";
    let glb = converted(&in_memory("stick.bvh", stick), Format::Glb);
    assert_eq!(scene(&glb).motions[0].tracks()[1].translations[1].x, 3.0);
}

#[test]
fn fbx_and_meshopt_give_the_motion_that_they_were_made_from() {
    let [fbx, packed] = [FBX, PACKED].map(|bytes| Played::of(&converted(&in_memory("file", bytes), Format::Gltf)));
    assert!(fbx.furthest_from(&packed) < 0.004);
    // Their arms are as the body fit of that release had them.
    for bone in [Bone::Head, Bone::LeftUpperLeg, Bone::RightToes] {
        assert!(fbx.track(bone).iter().zip(original().track(bone)).all(|(a, b)| (a - b).norm() < 0.004), "{bone}");
    }
}

#[test]
fn an_fbx_character_keeps_its_skin_and_colours() {
    let result = scene(&onto(&in_memory("stout.fbx", FBX), &[source("run.bvh")], Format::Glb, &Default::default()));
    let expected = scene(&reference("stout.glb").bytes);
    assert_eq!(result.meshes.len(), expected.meshes.len());
    for mesh in &expected.meshes {
        let twin = result
            .meshes
            .iter()
            .find(|twin| (0..4).all(|n| (twin.material.base_colour[n] - mesh.material.base_colour[n]).abs() < 1e-4))
            .unwrap();
        assert_eq!(twin.triangles.len(), mesh.triangles.len());
        for (point, influences) in twin.vertices() {
            let is_same = |(other, others): (anim_math::Vec3, &[anim_scene::Influence; 4])| {
                let joint = result.skeleton.name(influences[0].joint.into());
                (other - point).norm() < 1e-4
                    && others
                        .iter()
                        .any(|other| other.weight > 0.0 && expected.skeleton.name(other.joint.into()) == joint)
            };
            assert!(mesh.vertices().any(is_same), "{point}");
        }
    }
}

#[test]
fn compressed_data_passes_through_untouched() {
    let result = onto(&in_memory("packed.glb", PACKED), &[source("run.bvh")], Format::Glb, &Default::default());
    let [before, after] =
        [PACKED, &result].map(|bytes| gltf::Glb::from_slice(bytes).unwrap().bin.unwrap().into_owned());
    assert!(after.starts_with(&before));
    assert_eq!(json(&result)["meshes"], json(PACKED)["meshes"]);
}

#[test]
fn a_vrma_holds_only_what_its_specification_allows() {
    let bytes = onto(&source("stout.glb"), &[source("walk.bvh")], Format::Vrma, &Default::default());
    let file = json(&bytes);
    let hips = &file["extensions"]["VRMC_vrm_animation"]["humanoid"]["humanBones"]["hips"]["node"];
    for target in file["animations"][0]["channels"].as_array().unwrap().iter().map(|channel| &channel["target"]) {
        assert!(target["path"] == "rotation" || target["path"] == "translation" && target["node"] == *hips, "{target}");
    }
    let mut rigid = JobOptions::default();
    rigid.stretch = surefoot::Percent(0.0);
    assert!(
        Played::of(&bytes).furthest_from(&Played::of(&onto(
            &source("stout.glb"),
            &[source("walk.bvh")],
            Format::Glb,
            &rigid
        ))) < 1e-4
    );
}

#[test]
fn a_second_run_replaces_an_animation_and_leaves_none_of_its_bytes() {
    let (clips, settings) = (["walk.bvh", "run.bvh", "jump.bvh"].map(source), JobOptions::default());
    let library = onto(&source("stout.glb"), &clips, Format::Glb, &settings);
    let mut again = library.clone();
    for clip in [1, 0, 2, 1] {
        again = onto(&in_memory("library.glb", again), &clips[clip..=clip], Format::Glb, &settings);
    }
    assert_eq!(json(&again)["buffers"], json(&library)["buffers"]);
    let [before, after] = [&library, &again].map(|bytes| gltf_io::Gltf::read(bytes, &Default::default()).unwrap());
    assert_eq!(after.animation_names(), ["walk", "run", "jump"]);
    assert!((0..3).all(|index| before.motion(index).unwrap() == after.motion(index).unwrap()));
}

#[test]
fn a_track_that_rests_is_left_out_and_footsteps_go_into_the_extras() {
    let bytes = onto(&source("stout.glb"), &[source("walk.bvh")], Format::Glb, &Default::default());
    let result = scene(&bytes);
    for (track, rest) in result.motions[0].tracks().iter().zip(result.skeleton.rest_pose()) {
        assert!(track.scales.is_empty());
        assert!(
            track.rotations.is_empty()
                || track.rotations.iter().any(|turn| (turn.coords - rest.rotation.coords).amax() > 1e-6)
        );
    }
    let (file, toes) = (json(&bytes), Played::of(&bytes).track(Bone::LeftToes));
    let steps = file["animations"][0]["extras"]["footsteps"].as_array().unwrap();
    assert!(steps.len() >= 3 && steps.windows(2).all(|pair| pair[0]["foot"] != pair[1]["foot"]));
    let landed =
        (steps.iter().find(|step| step["foot"] == "left").unwrap()["time_s"].as_f64().unwrap() * 30.0) as usize + 6;
    assert!((toes[landed + 1] - toes[landed]).norm() < 1e-3);
}

#[test]
fn reduced_curves_stay_within_the_stated_error_and_keep_the_rate() {
    let with = |format, mm: Option<f32>| {
        let turn = source("turn.bvh").with(|options| {
            options.fps = FrameRate::new(120.0);
            options.reduce = mm.map(surefoot::Millimetres);
        });
        surefoot::retarget(&[turn], &source("stout.glb"), format).unwrap()
    };
    for (format, mm) in [(Format::Glb, 0.2), (Format::Glb, 3.0), (Format::Fbx, 3.0)] {
        let (whole, reduced) = (with(format, None), with(format, Some(mm)));
        let (played, said) = (Played::of(&reduced.bytes), reduced.report.clips[0].reduction.clone().unwrap());
        let error_mm = 1000.0 * played.furthest_from(&Played::of(&whole.bytes)) / played.rig.size();
        assert!(error_mm <= said.error_mm + 0.02 && said.error_mm <= mm, "{format:?}: {error_mm} against {said:?}");
        assert_eq!(played.motion.rate().hertz(), 120.0);
        assert!(said.keys_after < said.keys_before / 5, "{said:?}");
    }
}

#[test]
fn a_motion_of_another_skeleton_is_refused_by_all_that_can_fail() {
    let rig = muscle_space::Rig::standard();
    let mut file =
        gltf_io::Gltf::from_scene(&anim_scene::Scene::new(rig.skeleton().clone()), Default::default()).unwrap();
    for tracks in [21, 23] {
        let motion =
            anim_scene::Motion::new("other", anim_math::FrameRate::THIRTY, 2, vec![Default::default(); tracks])
                .unwrap();
        let messages = [
            retarget::bake(&rig, &motion, &Default::default()).unwrap_err().to_string(),
            retarget::on_bare_bones(&rig, rig.stance(), &motion).unwrap_err().to_string(),
            clip_edit::RootTrack::start_of(&rig, &motion).removed_from(&rig, &motion).unwrap_err().to_string(),
            foot_clean::feet_of(&rig, &motion).unwrap_err().to_string(),
            bvh_io::write(rig.skeleton(), &motion, &Default::default()).unwrap_err().to_string(),
            file.append(&motion, &Default::default()).unwrap_err().to_string(),
            motion.resampled(rig.skeleton(), anim_math::FrameRate::SIXTY).unwrap_err().to_string(),
        ];
        let expected =
            format!("the motion has {tracks} tracks, so it is not one of this skeleton, which has 22 joints");
        assert_eq!(messages, [expected.as_str(); 7]);
    }
}

#[test]
fn a_mesh_whose_lists_disagree_makes_no_file() {
    let whole = scene(&reference("stout.glb").bytes);
    let faults: [fn(&mut anim_scene::Mesh); 3] = [
        |mesh| mesh.influences.clear(),
        |mesh| mesh.influences[0][0].joint = 999,
        |mesh| mesh.triangles[0][0] = u32::MAX,
    ];
    for fault in faults {
        let mut scene = whole.clone();
        fault(&mut scene.meshes[0]);
        assert!(gltf_io::Gltf::from_scene(&scene, Default::default()).unwrap_err().to_string().contains(" needs "));
    }
}

#[test]
fn a_source_in_memory_takes_its_links_from_what_was_given_and_never_from_the_disk() {
    let buffer = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("reference/walk.csv");
    let text = r#"{"asset": {"version": "2.0"}, "nodes": [{}], "buffers": [{"uri": "./walk.csv", "byteLength": 4}]}"#;
    let file = surefoot::File { path: buffer.with_file_name("linked.gltf"), bytes: text.into() };
    let opens = |source| surefoot::read_scene(&source).is_ok();
    assert!(opens(surefoot::Source::new(file.clone())));
    assert!(!opens(surefoot::Source::in_memory(file.clone(), [])));
    assert!(opens(surefoot::Source::in_memory(file, [surefoot::File { path: buffer, bytes: vec![0; 4] }])));
}
