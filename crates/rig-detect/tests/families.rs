//! Each known family's hierarchy, on a body whose proportions would mislead a search by shape.
#![allow(clippy::unwrap_used)]

use anim_math::{Side, Transform, Vec3};
use anim_scene::{Joint, Scene, Skeleton};
use muscle_space::{Bone, Rig};
use rig_detect::{Certainty, detect};

/// The sides, and the joints of the spine from the hips to the head, of a leg and of an arm. `*` stands for the side.
/// A limb's joints that are no bones are in brackets.
#[rustfmt::skip]
const FAMILIES: [([&str; 2], [&str; 3]); 13] = [
    (["Left", "Right"], ["mixamorig:Hips,mixamorig:Spine,mixamorig:Spine1,mixamorig:Spine2,mixamorig:Neck,mixamorig:Head", "mixamorig:*UpLeg,mixamorig:*Leg,mixamorig:*Foot,mixamorig:*ToeBase", "mixamorig:*Shoulder,mixamorig:*Arm,mixamorig:*ForeArm,mixamorig:*Hand"]),
    (["Left", "Right"], ["Hips,Spine,Spine1,Neck,Head", "*UpLeg,(*UpLegRoll),*Leg,(*LegRoll),*Foot,*ToeBase", "*Shoulder,*Arm,(*ArmRoll),*ForeArm,(*ForeArmRoll),*Hand"]),
    (["l", "r"], ["pelvis,spine_01,spine_02,spine_03,neck_01,head", "thigh_*,calf_*,foot_*,ball_*", "clavicle_*,upperarm_*,lowerarm_*,hand_*"]),
    (["L", "R"], ["Bip01 Pelvis,Bip01 Spine,Bip01 Spine1,Bip01 Neck,Bip01 Head", "Bip01 * Thigh,Bip01 * Calf,Bip01 * Foot,Bip01 * Toe0", "Bip01 * Clavicle,Bip01 * UpperArm,Bip01 * Forearm,Bip01 * Hand"]),
    (["L", "R"], ["DEF-spine,DEF-spine.001,DEF-spine.002,DEF-spine.003,DEF-spine.004,DEF-spine.006", "DEF-thigh.*,(DEF-thigh.*.001),DEF-shin.*,(DEF-shin.*.001),DEF-foot.*,DEF-toe.*", "DEF-shoulder.*,DEF-upper_arm.*,(DEF-upper_arm.*.001),DEF-forearm.*,(DEF-forearm.*.001),DEF-hand.*"]),
    (["L", "R"], ["J_Bip_C_Hips,J_Bip_C_Spine,J_Bip_C_Chest,J_Bip_C_Neck,J_Bip_C_Head", "J_Bip_*_UpperLeg,J_Bip_*_LowerLeg,J_Bip_*_Foot,J_Bip_*_ToeBase", "J_Bip_*_Shoulder,J_Bip_*_UpperArm,J_Bip_*_LowerArm,J_Bip_*_Hand"]),
    (["L", "R"], ["CC_Base_Hip,CC_Base_Waist,CC_Base_Spine01,CC_Base_Spine02,CC_Base_NeckTwist01,CC_Base_Head", "CC_Base_*_Thigh,CC_Base_*_Calf,CC_Base_*_Foot,CC_Base_*_ToeBase", "CC_Base_*_Clavicle,CC_Base_*_Upperarm,CC_Base_*_Forearm,CC_Base_*_Hand"]),
    (["l", "r"], ["hip,abdomenLower,abdomenUpper,chestLower,chestUpper,neckLower,head", "*ThighBend,(*ThighTwist),*Shin,*Foot,*Toe", "*Collar,*ShldrBend,(*ShldrTwist),*ForearmBend,(*ForearmTwist),*Hand"]),
    (["L", "R"], ["Hips,Spine_01,Spine_02,Spine_03,Neck,Head", "UpperLeg_*,LowerLeg_*,Ankle_*,Ball_*", "Clavicle_*,Shoulder_*,Elbow_*,Hand_*"]),
    (["Left", "Right"], ["LowerTorso,UpperTorso,Neck,Head", "*UpperLeg,*LowerLeg,*Foot,*Toes", "*Shoulder,*UpperArm,*LowerArm,*Hand"]),
    (["l", "r"], ["root.x,spine_01.x,spine_02.x,neck.x,head.x", "thigh_stretch.*,leg_stretch.*,foot.*,toes_01.*", "shoulder.*,arm_stretch.*,forearm_stretch.*,hand.*"]),
    (["左", "右"], ["センター,上半身,上半身2,首,頭", "*足,*ひざ,*足首,*つま先", "*肩,*腕,(*腕捩),*ひじ,(*手捩),*手首"]),
    (["left", "right"], ["pelvis,spine1,spine2,spine3,neck,head", "*_hip,*_knee,*_ankle,*_foot", "*_collar,*_shoulder,*_elbow,*_wrist"]),
];

/// From each bone's parent. The knees are high, and the clavicles are longer than the upper arms.
const LEG: [[f32; 3]; 4] = [[0.1, -0.05, 0.0], [0.0, -0.2, 0.01], [0.0, -0.62, -0.01], [0.0, -0.06, 0.14]];
const ARM: [[f32; 3]; 4] = [[0.03, 0.05, 0.0], [0.22, 0.0, 0.0], [0.15, 0.0, -0.01], [0.28, 0.0, 0.01]];

/// The character, and the name that each limb's bone should have.
fn character(sides: [&str; 2], [spine, leg, arm]: [&str; 3], legs: [[f32; 3]; 4]) -> (Scene, Vec<(Bone, String)>) {
    let (mut joints, mut wanted) = (Vec::new(), Vec::new());
    let mut add = |name: &str, parent: Option<usize>, offset: Vec3| {
        joints.push(Joint::new(name, parent, Transform::from_translation(offset)));
        joints.len() - 1
    };
    let count = spine.split(',').count();
    for (index, name) in spine.split(',').enumerate() {
        add(name, index.checked_sub(1), Vec3::y() * if index == 0 { 0.95 } else { 0.65 / (count - 1) as f32 });
    }
    for (side, word) in Side::BOTH.into_iter().zip(sides) {
        for (names, bones, offsets, top) in [(leg, Bone::leg(side), legs, 0), (arm, Bone::arm(side), ARM, count - 3)] {
            let (mut parent, mut next, mut share) = (top, 0, 1.0);
            for name in names.replace('*', word).split(',') {
                let offset = Vec3::from(offsets[next]).component_mul(&Vec3::new(side.sign(), 1.0, 1.0));
                if let Some(between) = name.strip_prefix('(').and_then(|name| name.strip_suffix(')')) {
                    parent = add(between, Some(parent), offset / 2.0);
                    share = 0.5;
                } else {
                    parent = add(name, Some(parent), offset * share);
                    wanted.push((bones[next], name.to_owned()));
                    next += 1;
                    share = 1.0;
                }
            }
        }
    }
    let mut scene = Scene::new(Skeleton::new(joints).unwrap());
    scene.rest_is_modelled = true;
    (scene, wanted)
}

#[test]
fn a_familys_names_are_the_map() {
    for (sides, names) in FAMILIES {
        let (scene, wanted) = character(sides, names, LEG);
        let found = detect(&scene, &Default::default()).unwrap();
        for (bone, name) in wanted {
            assert_eq!(found.rig.bones()[bone].map(|joint| scene.skeleton.name(joint)), Some(&*name));
            assert_eq!(found.certainty[bone], Some(Certainty::Sure), "{name}");
        }
    }
}

#[test]
fn a_leg_on_its_toes_keeps_its_bend_and_a_soft_knee_is_straightened() {
    let knee_ahead_m = |legs| {
        let (sides, names) = FAMILIES[2];
        let rig: Rig = detect(&character(sides, names, legs).0, &Default::default()).unwrap().rig;
        rig.stance().position(Bone::LeftLowerLeg).z - rig.stance().position(Bone::LeftUpperLeg).z
    };
    let on_toes = [[0.1, -0.05, 0.0], [0.0, -0.3, 0.15], [0.0, -0.3, -0.22], [0.0, -0.28, 0.1]];
    let soft = [[0.1, -0.05, 0.0], [0.0, -0.41, 0.06], [0.0, -0.41, -0.06], [0.0, -0.06, 0.14]];
    assert!((knee_ahead_m(on_toes) - 0.15).abs() < 0.01);
    assert!(knee_ahead_m(soft).abs() < 0.001);
}
