//! Keyed work comes through as its animator made it.

use anim_math::{Transform, Vec3, rotation};
use anim_scene::{Joint, Motion, Scene, Skeleton};
use gltf_io::serde_json::{Value, json};
use gltf_io::{AppendSettings, Gltf};
use muscle_space::Bone;
use surefoot::{ClipFormat, FeetMethod, Format, JobOptions, Output, RootMotion, Seconds, Source, SourceKind};
use surefoot_tests::*;

fn authored(source: Source) -> Source {
    source.with(|options| options.source_kind = Some(SourceKind::Authored))
}

/// A motion with all its faults, as if it had been keyed on the slim mannequin.
fn keyed(motion: Source) -> Source {
    let copied = put_on(&source("slim.glb"), motion, |options| options.feet = FeetMethod::Off);
    authored(in_memory("keyed.glb", copied.bytes))
}

fn played(character: &str, motion: Source, change: impl FnOnce(&mut JobOptions)) -> Played {
    Played::of(&put_on(&source(character), motion, change).bytes)
}

fn slide_cm_s(output: &Output) -> f32 {
    output.report.clips[0].feet.as_ref().unwrap().after.slide_cm_s
}

#[test]
fn on_its_own_character_a_clip_is_itself() {
    for motion in [sliding("walk", 1.15), source("push_up.bvh"), source("clap.bvh"), source("jump.bvh")] {
        let motion = keyed(motion);
        let apart_m = played("slim.glb", motion.clone(), |_| {}).furthest_from(&Played::of(&motion.file.bytes));
        assert!(apart_m < 0.01, "{apart_m}");
    }
}

#[test]
fn a_foot_slides_only_if_the_animator_slid_it() {
    let on_stout =
        |motion, kind| put_on(&source("stout.glb"), keyed(motion), |options| options.source_kind = Some(kind));
    let [stood, slid] = [1.0, 1.15].map(|stride| slide_cm_s(&on_stout(sliding("walk", stride), SourceKind::Authored)));
    let captured = slide_cm_s(&on_stout(sliding("walk", 1.15), SourceKind::Captured));
    assert!(stood < 1.0 && slid > 8.0 && captured < 0.1, "{stood} {slid} {captured}");
}

#[test]
fn clips_that_are_done_apart_still_join() {
    for name in ["push_up.bvh", "clap.bvh", "walk.bvh"] {
        let motion = keyed(source(name));
        let first = played("stout.glb", motion.clone(), |options| options.end = Some(Seconds(1.1)));
        let second = played("stout.glb", motion, |options| options.start = Some(Seconds(1.1)));
        for (bone, _) in first.rig.bones().mapped() {
            let apart_m = (first.track(bone).pop().unwrap() - second.track(bone)[0]).norm();
            assert!(apart_m < 0.002, "{name}, {bone}: {apart_m}");
        }
    }
}

#[test]
fn a_cycle_in_place_has_the_speed_of_its_ground_and_one_that_travels_has_none() {
    let speed = |motion| put_on(&source("slim.glb"), motion, |_| {}).report.clips[0].speed_m_s;
    let in_place = put_on(&source("slim.glb"), source("walk.bvh"), |options| {
        options.find_loop = true;
        options.root_motion = RootMotion::InPlace;
    });
    let found = speed(authored(in_memory("cycle.glb", in_place.bytes))).unwrap();
    assert!((found / in_place.report.clips[0].speed_m_s.unwrap() - 1.0).abs() < 0.03, "{found}");
    assert_eq!(speed(keyed(source("walk.bvh"))), None);
}

/// The walker's skeleton with a root, and with a socket in each hand. Its arms are `arms` times as long.
fn armed(arms: f32) -> Scene {
    let Played { rig, .. } = Played::of(&reference("walk.bvh").bytes);
    let mut joints = vec![Joint::new("root", None, Transform::default())];
    for (index, (joint, rest)) in rig.skeleton().joints().iter().zip(rig.skeleton().rest_pose()).enumerate() {
        let is_hand = [Bone::LeftHand, Bone::RightHand].iter().any(|&hand| rig.bones()[hand] == Some(index));
        let translation = rest.translation * rig.description().to_model.scale.x * if is_hand { arms } else { 1.0 };
        let translation = if index == 0 { rig.stance().position(Bone::Hips) } else { translation };
        let parent = joint.parent.map_or(0, |parent| parent + 1);
        joints.push(Joint::new(&joint.name, Some(parent), Transform { translation, ..*rest }));
    }
    for (name, hand) in [("slot.l", Bone::LeftHand), ("slot.r", Bone::RightHand)] {
        joints.push(Joint::new(name, Some(rig.bones()[hand].unwrap() + 1), Transform::default()));
    }
    Scene::new(Skeleton::new(joints).unwrap())
}

fn as_glb(scene: &Scene, motion: Option<Motion>) -> Source {
    let mut file = Gltf::from_scene(scene, Transform::default()).unwrap();
    motion.iter().for_each(|motion| file.append(motion, &Default::default()).unwrap());
    authored(in_memory("armed.glb", file.to_glb().unwrap()))
}

/// Its root dashes ahead and turns, its right socket twirls and grows, and its head bobs.
fn flourish() -> Source {
    let scene = armed(1.0);
    let [slot, head] = ["slot.r", "Head"].map(|name| scene.skeleton.find(name).unwrap());
    let key = |frame: usize, pose: &mut [Transform]| {
        let share = frame as f32 / 20.0;
        pose[0].translation.z = share * share;
        pose[0].rotation = rotation::about(Vec3::y(), 0.5 * share);
        pose[slot].rotation = rotation::about(Vec3::z(), 5.0 * share);
        pose[slot].scale = Vec3::repeat(1.0 + share);
        pose[head].translation.y = scene.skeleton.rest_pose()[head].translation.y + 0.03 * share.powi(12);
    };
    let motion = Motion::record("flourish", anim_math::FrameRate::THIRTY, 21, &scene.skeleton, key).unwrap();
    as_glb(&scene, Some(motion))
}

fn last_pose(bytes: &[u8]) -> impl Fn(&str) -> Transform + use<> {
    let Scene { skeleton, motions, .. } = scene(bytes);
    let pose = motions[0].local_pose(&skeleton, motions[0].frame_count() - 1);
    move |name| pose[skeleton.find(name).unwrap()]
}

#[test]
fn the_root_a_socket_and_what_muscles_drop_keep_their_keys_also_through_a_stored_clip() {
    let stored = surefoot::bake(&flourish().with(|options| options.tolerance_mm.0 = 0.0), ClipFormat::Muscle).unwrap();
    let keys = last_pose(&flourish().file.bytes);
    for motion in [flourish(), in_memory("flourish.muscle", stored.bytes)] {
        let output = put_on(&as_glb(&armed(1.2), None), motion, |_| {});
        assert!(output.report.clips[0].losses.is_empty() && output.report.needing_a_look().is_empty());
        for name in ["root", "slot.r", "slot.l", "Head"] {
            let (own, wanted) = (last_pose(&output.bytes)(name), keys(name));
            assert!((own.translation - wanted.translation).norm() < 2e-3, "{name}: {own:?}");
            assert!(rotation::angle_between(own.rotation, wanted.rotation) < 0.01, "{name}: {own:?}");
            assert!((own.scale - wanted.scale).norm() < 1e-3, "{name}: {own:?}");
        }
    }
}

#[test]
fn a_mirrored_clip_keys_the_other_socket_and_hips_leave_the_root_at_rest() {
    let output = put_on(&as_glb(&armed(1.0), None), flourish(), |options| {
        options.mirror = true;
        options.root_motion = RootMotion::Hips;
    });
    let pose = last_pose(&output.bytes);
    assert!(rotation::angle_between(pose("slot.l").rotation, rotation::about(Vec3::z(), -5.0)) < 0.01);
    assert_eq!([pose("slot.r"), pose("root")], [Transform::default(); 2]);
}

#[test]
fn a_socket_that_the_character_lacks_is_worth_a_look() {
    let output = put_on(&source("stout.glb"), flourish(), |_| {});
    assert!(output.report.needing_a_look()[0].concerns.iter().any(|concern| concern.reason.contains("\"slot.r\"")));
}

#[test]
fn a_capture_has_no_root_so_one_is_derived() {
    let output = put_on(&as_glb(&armed(1.0), None), source("walk.bvh"), |_| {});
    let (root, hips) = (last_pose(&output.bytes)("root").translation, Played::of(&output.bytes).track(Bone::Hips));
    assert!(root.z > 1.0 && root.y.abs() < 1e-3 && (root.z - hips[hips.len() - 1].z).abs() < 0.1, "{root}");
}

/// A mannequin whose mesh has morphs of these names, as JSON.
fn with_morphs(name: &str, morphs: [&str; 2]) -> Gltf {
    let file = Gltf::read(&reference(name).bytes, &Default::default()).unwrap();
    let mut json: Value = gltf_io::serde_json::from_str(&file.to_gltf()).unwrap();
    for primitive in json["meshes"][0]["primitives"].as_array_mut().unwrap() {
        let target = json!({"POSITION": primitive["attributes"]["POSITION"]});
        primitive["targets"] = json!([target, target]);
    }
    json["meshes"][0]["extras"] = json!({"targetNames": morphs});
    Gltf::read(json.to_string().as_bytes(), &Default::default()).unwrap()
}

#[test]
fn morphs_go_by_name_and_those_that_have_no_place_are_told_of() {
    let Played { motion, .. } = played("slim.glb", source("wave.bvh"), |_| {});
    let rising = Vec::from_iter((0..motion.frame_count()).map(|frame| frame as f32 / 100.0));
    let mut settings = AppendSettings::default();
    settings.morphs = [("smile".into(), rising.clone()), ("frown".into(), vec![0.5])].into();
    let mut file = with_morphs("slim.glb", ["smile", "frown"]);
    file.append(&motion, &settings).unwrap();

    let character = in_memory("face.glb", with_morphs("stout.glb", ["blink", "smile"]).to_glb().unwrap());
    let output = put_on(&character, in_memory("wave.glb", file.to_glb().unwrap()), |_| {});
    let times_s = Vec::from_iter((0..rising.len()).map(|frame| motion.rate().time_s(frame)));
    let morphs = Gltf::read(&output.bytes, &Default::default()).unwrap().morphs(0, &times_s).unwrap();
    assert_eq!(morphs, [("smile".into(), rising)].into());
    assert!(output.report.notes.iter().any(|note| note.text.contains("\"frown\"")));
}

#[test]
fn a_manifest_names_events_and_picks_animations_by_a_pattern() {
    let all = surefoot::retarget(&["walk.bvh", "wave.bvh", "jump.bvh"].map(source), &source("slim.glb"), Format::Glb);
    let library = in_memory("all.glb", all.unwrap().bytes).file;
    let listed = |keys: &str| {
        let manifest = in_memory("library.toml", format!("[[clip]]\nfile = 'all.glb'\n{keys}")).file;
        surefoot::retarget(&[Source::in_memory(manifest, [library.clone()])], &source("stout.glb"), Format::Glb)
    };
    let clips = listed("animation = 'WA*'").unwrap().report.clips;
    assert_eq!(Vec::from_iter(clips.iter().map(|clip| &*clip.name)), ["walk", "wave"]);

    let output = listed("animation = 'jump'\nstart = 0.2\nevents = [{ name = 'hit', at = 0.45 }]").unwrap();
    let others = Gltf::read(&output.bytes, &Default::default()).unwrap().other_channels(0).unwrap();
    assert_eq!(others.extras()["events"], json!([{"name": "hit", "time_s": 0.25}]));
    let late = listed("animation = 'jump'\nevents = [{ name = 'hit', at = 45 }]").unwrap_err().to_string();
    assert!(late.contains("\"hit\" is at 45.00 s"), "{late}");
}

/// A clip as a library without a mesh has it.
fn skinless(motion: Source) -> Source {
    let Scene { skeleton, mut motions, .. } = scene(&keyed(motion).file.bytes);
    as_glb(&Scene::new(skeleton), motions.pop())
}

#[test]
fn clips_without_a_skin_still_join_on_the_floor() {
    let first = played("stout.glb", skinless(source("push_up.bvh")), |options| options.end = Some(Seconds(1.1)));
    let second = played("stout.glb", skinless(source("push_up.bvh")), |options| options.start = Some(Seconds(1.1)));
    for (bone, _) in first.rig.bones().mapped() {
        let apart_m = (first.track(bone).pop().unwrap() - second.track(bone)[0]).norm();
        assert!(apart_m < 0.002, "{bone}: {apart_m}");
    }
}

#[test]
fn feet_that_tread_water_at_the_floor_make_no_steps() {
    let scene = armed(1.0);
    let tread = |frame: usize, pose: &mut [Transform]| {
        let circle = rotation::about(Vec3::x(), frame as f32 * 0.12) * Vec3::new(0.0, 0.0, 0.1);
        pose[1].translation =
            scene.skeleton.rest_pose()[1].translation + circle.component_mul(&Vec3::new(0.0, 0.3, 1.0));
        pose[1].translation.x = 2.5 * circle.y;
    };
    let motion = Motion::record("tread", anim_math::FrameRate::THIRTY, 106, &scene.skeleton, tread).unwrap();
    let output = put_on(&source("stout.glb"), as_glb(&scene, Some(motion)), |_| {});
    let clip = &output.report.clips[0];
    assert_eq!((clip.feet.as_ref().unwrap().stances, clip.speed_m_s), (0, None));
}

#[test]
fn a_keyed_loop_that_lacks_its_last_frame_is_closed_whole() {
    let cycle = put_on(&source("slim.glb"), source("walk.bvh"), |options| options.find_loop = true);
    let whole = &cycle.report.clips[0];
    let output = put_on(&source("stout.glb"), authored(in_memory("cycle.glb", cycle.bytes.clone())), |options| {
        options.end = Some(Seconds(whole.duration_s - 1.0 / whole.fps));
        options.find_loop = true;
    });
    assert_eq!((output.report.clips[0].frames, output.report.clips[0].looping), (whole.frames - 1, true));
}

#[test]
fn a_stored_clip_tells_of_the_socket_that_a_character_lacks() {
    let stored = in_memory("flourish.muscle", surefoot::bake(&flourish(), ClipFormat::Muscle).unwrap().bytes);
    let notes = put_on(&source("stout.glb"), stored, |_| {}).report.notes;
    assert!(notes.iter().any(|note| note.text.contains("\"slot.r\"")), "{notes:?}");
}

#[test]
fn expressions_and_gaze_go_through_a_vrma_to_a_vrm() {
    let Played { motion, .. } = played("slim.glb", source("wave.bvh"), |_| {});
    let mut settings = AppendSettings::default();
    settings.morphs = [("happy".into(), vec![0.5]), ("lookLeft".into(), vec![0.2])].into();
    let mut file = with_morphs("slim.glb", ["happy", "lookLeft"]);
    file.append(&motion, &settings).unwrap();
    let wave = in_memory("wave.glb", file.to_glb().unwrap());
    let vrma = surefoot::retarget(&[wave], &source("slim.glb"), Format::Vrma).unwrap().bytes;
    let first_weights = |bytes: &[u8]| {
        let morphs = Gltf::read(bytes, &Default::default()).unwrap().morphs(0, &[0.0]).unwrap();
        let percent = morphs.into_iter().map(|(name, weights)| (name, (100.0 * weights[0]).round() as i32));
        Vec::from_iter(percent.filter(|(_, percent)| *percent != 0))
    };
    assert_eq!(first_weights(&vrma), [("happy".into(), 50), ("lookLeft".into(), 20)]);

    let mut face: Value = gltf_io::serde_json::from_str(&with_morphs("stout.glb", ["a", "b"]).to_gltf()).unwrap();
    let node = face["nodes"].as_array().unwrap().iter().position(|node| node["mesh"] == 0).unwrap();
    let happy = json!({"morphTargetBinds": [{"node": node, "index": 1, "weight": 0.8}]});
    face["extensions"] = json!({"VRMC_vrm": {"expressions": {"preset": {"happy": happy}}}});
    let output = put_on(&in_memory("face.gltf", face.to_string()), in_memory("wave.vrma", vrma), |_| {});
    assert_eq!(first_weights(&output.bytes), [("b".into(), 40)]);
}

#[test]
fn hands_that_swing_one_thing_in_a_capture_keep_their_distance() {
    let Played { rig, motion, postures } = Played::of(&reference("clap.bvh").bytes);
    let apart_m =
        |posture: &muscle_space::Posture| (posture.position(Bone::LeftHand) - posture.position(Bone::RightHand)).norm();
    let held = (0..postures.len())
        .min_by(|&a, &b| (apart_m(&postures[a]) - 0.25).abs().total_cmp(&(apart_m(&postures[b]) - 0.25).abs()));
    let spine = rig.bones()[Bone::Spine].unwrap();
    let swing = changed("clap", |frame, pose| {
        motion.write_local_pose(rig.skeleton(), held.unwrap(), pose);
        pose[spine].rotation = rotation::about(Vec3::y(), (frame as f32 * 8.0 / motion.rate().hertz() as f32).sin());
    });
    let fault_m = |body: surefoot::BodyMethod| {
        let result = played("stout.glb", swing.clone(), |options| options.body = Some(body));
        (apart_m(&result.postures[result.postures.len() / 2]) - apart_m(&postures[held.unwrap()])).abs()
    };
    let [plain_m, fitted_m] = [surefoot::BodyMethod::Off, surefoot::BodyMethod::Fit].map(fault_m);
    assert!(plain_m > 0.08 && fitted_m < 0.04, "{plain_m} {fitted_m}");
}

#[test]
fn an_empty_node_named_after_a_mesh_is_no_bone() {
    let mut joints = vec![Joint::new("Rig", None, Transform::default())];
    joints.push(Joint::new("Knight_Head", Some(0), Transform::default()));
    let under_rig =
        |joint: &Joint| Joint::new(&joint.name, Some(joint.parent.map_or(0, |parent| parent + 2)), joint.rest);
    joints.extend(armed(1.0).skeleton.joints().iter().map(under_rig));
    let names = |scene: Scene| {
        Vec::from_iter(rig_of(&scene).bones().mapped().map(|(_, joint)| scene.skeleton.name(joint).to_owned()))
    };
    assert_eq!(names(Scene::new(Skeleton::new(joints).unwrap())), names(armed(1.0)));
}
