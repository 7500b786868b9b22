//! Rigs as exporters leave them. Each must play as its tidy twin does.

use anim_math::{Transform, Vec3, rotation};
use anim_scene::{Joint, Motion, Scene, Skeleton};
use gltf_io::Gltf;
use muscle_space::Bone;
use serde_json::{Value, json};
use surefoot::{FeetMethod, Format, RootMotion, Source};
use surefoot_tests::*;

fn stout() -> Scene {
    scene(&reference("stout.glb").bytes)
}

fn exported(scene: &Scene) -> Source {
    in_memory("exported.glb", Gltf::from_scene(scene, Transform::default()).unwrap().to_glb().unwrap())
}

/// Where each joint of this name is in each frame of a file's last animation.
fn track(bytes: &[u8], name: &str) -> Vec<Vec3> {
    let Scene { skeleton, motions, .. } = scene(bytes);
    let (joint, motion) = (skeleton.find(name).unwrap(), &motions[0]);
    (0..motion.frame_count())
        .map(|frame| skeleton.world_pose(&motion.local_pose(&skeleton, frame))[joint].translation)
        .collect()
}

fn furthest(tracks: [Vec<Vec3>; 2]) -> f32 {
    assert_eq!(tracks[0].len(), tracks[1].len());
    tracks[0].iter().zip(&tracks[1]).map(|(a, b)| (a - b).norm()).fold(0.0, f32::max)
}

fn turning(character: &Source) -> Vec<u8> {
    put_on(character, source("turn.bvh"), |_| {}).bytes
}

/// `prefix` begins the names of the joints that must go as the tidy character's do.
fn assert_plays_as_tidy(result: &[u8], prefix: &str) {
    let tidy = turning(&source("stout.glb"));
    for name in ["Head", "LeftHand", "RightLowerArm", "LeftLowerLeg", "RightFoot", "RightToes"] {
        let off = furthest([track(result, &format!("{prefix}{name}")), track(&tidy, name)]);
        assert!(off < 0.012, "{prefix}{name}: {off}");
    }
}

/// Adds a copy of the whole skeleton, `aside` from the first, and gives the index of its first joint.
fn add_second_skeleton(scene: &mut Scene, prefix: &str, aside: Vec3) -> usize {
    let mut joints = scene.skeleton.joints().to_vec();
    let first = joints.len();
    for joint in scene.skeleton.joints() {
        let mut copy = joint.clone();
        (copy.name, copy.parent) = (format!("{prefix}{}", joint.name), joint.parent.map(|parent| parent + first));
        copy.rest.translation += if joint.parent.is_none() { aside } else { Vec3::zeros() };
        joints.push(copy);
    }
    scene.skeleton = Skeleton::new(joints).unwrap();
    for mut mesh in scene.meshes.clone() {
        mesh.positions.iter_mut().for_each(|point| *point += aside);
        mesh.influences.as_flattened_mut().iter_mut().for_each(|influence| influence.joint += first as u16);
        scene.meshes.push(mesh);
    }
    first
}

fn with_nodes(character: &Source, change: impl Fn(&mut Value)) -> Source {
    let file = Gltf::read(&character.file.bytes, &Default::default()).unwrap();
    let mut json: Value = serde_json::from_str(&file.to_gltf()).unwrap();
    json["nodes"].as_array_mut().unwrap().iter_mut().for_each(change);
    in_memory("changed.gltf", json.to_string())
}

#[test]
fn a_character_that_was_saved_in_a_pose_is_rigged_in_its_bind_pose() {
    let posed = with_nodes(&source("stout.glb"), |node| {
        if ["Spine", "Head", "LeftShoulder", "LeftUpperLeg", "RightFoot"].map(Value::from).contains(&node["name"]) {
            node["rotation"] = json!([0.28, 0.0, 0.0, 0.96]);
        }
    });
    assert_plays_as_tidy(&turning(&posed), "");
}

#[test]
fn a_limb_may_hang_from_a_control_beside_the_body() {
    for loose in [["LeftFoot", "RightFoot"], ["LeftHand", "RightHand"], ["LeftUpperLeg", "RightUpperLeg"]] {
        let mut scene = stout();
        let (world, mut joints) =
            (scene.skeleton.world_pose(scene.skeleton.rest_pose()), scene.skeleton.joints().to_vec());
        for joint in loose.map(|name| scene.skeleton.find(name).unwrap()) {
            (joints[joint].parent, joints[joint].rest) = (None, world[joint]);
        }
        scene.skeleton = Skeleton::new(joints).unwrap();
        assert_plays_as_tidy(&turning(&exported(&scene)), "");
    }
}

#[test]
fn clothes_on_a_second_skeleton_go_with_the_body() {
    let mut scene = stout();
    add_second_skeleton(&mut scene, "coat:", Vec3::zeros());
    let result = turning(&exported(&scene));
    assert_plays_as_tidy(&result, "");
    assert_plays_as_tidy(&result, "coat:");
}

#[test]
fn unreals_ik_bones_go_with_the_hands_and_feet() {
    let mut scene = stout();
    let (world, mut joints) = (scene.skeleton.world_pose(scene.skeleton.rest_pose()), scene.skeleton.joints().to_vec());
    let pairs = [("ik_foot_l", "LeftFoot"), ("ik_hand_r", "RightHand")];
    joints.extend(pairs.map(|(name, leader)| Joint::new(name, None, world[scene.skeleton.find(leader).unwrap()])));
    scene.skeleton = Skeleton::new(joints).unwrap();
    let result = turning(&exported(&scene));
    assert!(pairs.iter().all(|(name, leader)| furthest([track(&result, name), track(&result, leader)]) < 1e-3));
}

#[test]
fn of_two_figures_an_option_picks_the_character_and_the_animation_picks_the_performer() {
    let mut scene = stout();
    add_second_skeleton(&mut scene, "extra:", Vec3::x() * 2.0);
    let mut pair = exported(&scene);
    assert_eq!(codes(&put_on(&pair, source("turn.bvh"), |_| {})), ["several-figures"]);

    pair.options.source_figure = Some("extra:Hips".into());
    let result = turning(&pair);
    assert_plays_as_tidy(&result, "extra:");
    assert!(track(&result, "Head").windows(2).all(|pair| pair[0] == pair[1]));
    assert_plays_as_tidy(&put_on(&source("stout.glb"), in_memory("pair.glb", result), |_| {}).bytes, "");
}

#[test]
fn an_animation_only_file_that_rests_in_its_first_frame_takes_the_characters_stance() {
    let Scene { skeleton, motions, .. } = scene(&turning(&source("stout.glb")));
    let (mut joints, hips) = (skeleton.joints().to_vec(), skeleton.find("Hips").unwrap());
    joints.iter_mut().zip(motions[0].local_pose(&skeleton, 10)).for_each(|(joint, local)| joint.rest = local);
    assert_ne!(joints[hips].rest, skeleton.rest_pose()[hips]);
    let mut bare = Scene::new(Skeleton::new(joints).unwrap());
    bare.motions = motions;
    bare.metres_per_unit = Some(1.0);
    let result = put_on(&source("stout.glb"), Source::of_scene(bare), |_| {});
    assert_eq!(codes(&result), ["stance-borrowed"]);
    assert_plays_as_tidy(&result.bytes, "");
}

#[test]
fn clavicles_that_slant_otherwise_do_not_skew_the_arms() {
    let Scene { skeleton, motions, .. } = scene(&reference("wave.bvh").bytes);
    let [clavicle, arm] = ["LeftShoulder", "LeftUpperArm"].map(|name| skeleton.find(name).unwrap());
    let mut joints = skeleton.joints().to_vec();
    joints[arm].rest.translation = Vec3::new(0.11, 0.06, -0.08);
    let slanted = Skeleton::new(joints).unwrap();
    let shrugging = Motion::record("shrug", motions[0].rate(), motions[0].frame_count(), &slanted, |frame, pose| {
        motions[0].write_local_pose(&slanted, frame, pose);
        pose[clavicle].rotation = rotation::about(Vec3::new(0.0, 0.6, 0.8), 0.5 * (0.1 * frame as f32).sin());
    });
    let bvh = bvh_io::write(&slanted, &shrugging.unwrap(), &Default::default()).unwrap();
    let result = put_on(&source("stout.glb"), in_memory("shrug.bvh", bvh.clone()), |_| {}).bytes;
    let [given, shown] = [bvh.as_bytes(), &result].map(|bytes| Played::of(bytes).postures);
    for (given, shown) in given.iter().zip(&shown) {
        let [a, b] =
            [given, shown].map(|posture| posture.position(Bone::LeftLowerArm) - posture.position(Bone::LeftUpperArm));
        assert!(a.angle(&b).to_degrees() < 1.0, "{}", a.angle(&b).to_degrees());
    }
}

#[test]
fn a_bvh_with_its_bone_lengths_in_position_channels_plays_as_its_ordinary_twin() {
    let Scene { skeleton, motions, .. } = scene(&reference("turn.bvh").bytes);
    let mut joints = skeleton.joints().to_vec();
    joints.iter_mut().for_each(|joint| joint.rest.translation = Vec3::zeros());
    let collapsed = Skeleton::new(joints).unwrap();
    let held = Motion::record("turn", motions[0].rate(), motions[0].frame_count(), &collapsed, |frame, pose| {
        pose.copy_from_slice(&motions[0].local_pose(&skeleton, frame));
    });
    let bvh = bvh_io::write(&collapsed, &held.unwrap(), &Default::default()).unwrap();
    assert!(bvh.lines().filter(|line| line.contains("OFFSET")).all(|line| line.trim() == "OFFSET 0 0 0"));
    let result = put_on(&source("stout.glb"), in_memory("turn.bvh", bvh), |_| {});
    assert!(Played::of(&result.bytes).furthest_from(&Played::of(&turning(&source("stout.glb")))) < 0.002);
}

#[test]
fn a_root_joint_is_added_where_the_hips_have_none_above_them() {
    let as_glb = surefoot::convert(&source("walk.bvh"), Format::Gltf).unwrap().bytes;
    let mut json: Value = serde_json::from_slice(&as_glb).unwrap();
    let armature = json["scenes"][0]["nodes"][0].as_u64().unwrap() as usize;
    (json["scenes"][0]["nodes"], json["nodes"][armature]) = (json!([0]), json!({}));
    for character in [source("walk.bvh"), in_memory("rootless.gltf", json.to_string())] {
        let result = put_on(&character, source("run.bvh"), |settings| settings.root_motion = RootMotion::Root);
        assert_eq!(codes(&result), ["root-added"]);
        assert!(track(&result.bytes, "root").last().unwrap().z > 2.0);
        let plain = put_on(&character, source("run.bvh"), |_| {}).bytes;
        assert!(furthest([track(&result.bytes, "LeftToes"), track(&plain, "LeftToes")]) < 1e-3);
    }
}

#[test]
fn a_joint_that_a_vrm_constraint_ties_to_the_arm_turns_with_it() {
    let mut scene = stout();
    let (arm, mut joints) = (scene.skeleton.find("LeftUpperArm").unwrap(), scene.skeleton.joints().to_vec());
    joints.push(Joint::new("sleeve", joints[arm].parent, joints[arm].rest));
    scene.skeleton = Skeleton::new(joints).unwrap();
    let tied = with_nodes(&exported(&scene), |node| {
        if node["name"] == "sleeve" {
            node["extensions"] = json!({"VRMC_node_constraint": {"constraint": {"rotation": {"source": arm}}}});
        }
    });
    let Scene { skeleton, motions, .. } = self::scene(&turning(&tied));
    let pose = motions[0].local_pose(&skeleton, 20);
    let [sleeve, arm] = ["sleeve", "LeftUpperArm"].map(|name| pose[skeleton.find(name).unwrap()].rotation);
    assert!(arm.angle() > 1.0 && rotation::angle_between(sleeve, arm) < 1e-3);
}

#[test]
fn a_rig_file_is_read_back_whatever_a_joint_is_named() {
    let mut nameless = with_nodes(&source("stout.glb"), |node| {
        if node["name"] == "LeftHand" {
            node["name"] = "".into();
        }
    });
    let found = put_on(&nameless, source("turn.bvh"), |settings| settings.feet = FeetMethod::Off).bytes;
    let text = surefoot::rig(&nameless).unwrap().rig_file;
    nameless.rig = Some(surefoot::File { path: "rig.toml".into(), bytes: text.into() });
    let given = put_on(&nameless, source("turn.bvh"), |settings| settings.feet = FeetMethod::Off).bytes;
    assert!(Played::of(&given).furthest_from(&Played::of(&found)) < 1e-4);
}
