//! Random humanoids, under the names of each known family, under misleading names, and under none.
#![allow(clippy::unwrap_used)]

use anim_math::{Quat, Side, Transform, Vec3, rotation};
use anim_scene::{Joint, Scene, Skeleton};
use muscle_space::Bone::{self, *};
use muscle_space::{BoneMap, Rig};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRng};
use rig_detect::{DetectError, Overrides, detect};

const NAMED: [Bone; 12] = [
    Hips,
    Spine,
    Neck,
    Head,
    LeftUpperLeg,
    LeftLowerLeg,
    LeftFoot,
    LeftToes,
    LeftShoulder,
    LeftUpperArm,
    LeftLowerArm,
    LeftHand,
];

/// The two sides, and the names of [`NAMED`] with `*` for the side.
const FAMILIES: [([&str; 2], &str); 10] = [
    (
        ["Left", "Right"],
        "m:Hips,m:Spine,m:Neck,m:Head,m:*UpLeg,m:*Leg,m:*Foot,m:*ToeBase,m:*Shoulder,m:*Arm,m:*ForeArm,m:*Hand",
    ),
    (["Left", "Right"], "Hips,Chest,Neck,Head,*Hip,*Knee,*Ankle,*Toe,*Collar,*Shoulder,*Elbow,*Wrist"),
    (["Left", "Right"], "Pelvis,L5,Neck,Head,*UpperLeg,*LowerLeg,*Foot,*Toe,*Shoulder,*UpperArm,*ForeArm,*Hand"),
    (["l", "r"], "hip,abdomen,neck,head,*Thigh,*Shin,*Foot,*Toe,*Collar,*Shldr,*ForeArm,*Hand"),
    (
        ["L", "R"],
        "Bip01 Pelvis,Bip01 Spine,Bip01 Neck,Bip01 Head,Bip01 * Thigh,Bip01 * Calf,Bip01 * Foot,Bip01 * Toe0,Bip01 * Clavicle,Bip01 * UpperArm,Bip01 * Forearm,Bip01 * Hand",
    ),
    (["l", "r"], "pelvis,spine_01,neck_01,head,thigh_*,calf_*,foot_*,ball_*,clavicle_*,upperarm_*,lowerarm_*,hand_*"),
    (
        ["L", "R"],
        "DEF-spine,DEF-spine.001,DEF-spine.004,DEF-spine.006,DEF-thigh.*,DEF-shin.*,DEF-foot.*,DEF-toe.*,DEF-shoulder.*,DEF-upper_arm.*,DEF-forearm.*,DEF-hand.*",
    ),
    (["left", "right"], "pelvis,spine1,neck,head,*_hip,*_knee,*_ankle,*_foot,*_collar,*_shoulder,*_elbow,*_wrist"),
    (["L", "R"], "Root,Spine1,Neck,Head,UpLeg_*,LoLeg_*,Foot_*,Toe_*,Clavicle_*,UpArm_*,LoArm_*,Hand_*"),
    // Each limb's names are one joint out.
    (["Left", "Right"], "Hips,Spine,Neck,Head,* leg,* knee,* ankle,* foot,* back,* shoulder,* arm,* elbow"),
];

#[derive(Debug)]
struct Body {
    /// Parent, position and bone.
    joints: Vec<(Option<usize>, Vec3, Option<Bone>)>,
}

impl Body {
    fn add(&mut self, parent: usize, offset: Vec3, bone: Option<Bone>) -> usize {
        self.joints.push((Some(parent), self.joints[parent].1 + offset, bone));
        self.joints.len() - 1
    }

    /// A bone's joint, perhaps behind a twist joint in the chain.
    fn segment(&mut self, parent: usize, offset: Vec3, bone: Bone, is_split: bool) -> usize {
        let (parent, offset) =
            if is_split { (self.add(parent, offset / 2.0, None), offset / 2.0) } else { (parent, offset) };
        self.add(parent, offset, Some(bone))
    }

    fn random(rng: &mut TestRng) -> Self {
        let mut vary = |length: f32| length * rng.random_range(0.85..1.18);
        let [thigh, shin, hip, foot, trunk, neck, shoulder, arm, forearm] =
            [0.43, 0.41, 0.1, 0.14, 0.42, 0.09, 0.19, 0.29, 0.26].map(&mut vary);
        let [has_root, has_neck, has_shoulders, has_fingers, splits_legs, splits_arms, has_links, has_tail] =
            [0.5, 0.8, 0.8, 0.5, 0.25, 0.25, 0.25, 0.2].map(|chance| rng.random_bool(chance));
        let (spine_joints, droop) = (rng.random_range(1..6u8), rng.random_range(0.0..0.9));

        let (height, mut body) =
            (Vec3::y() * (thigh + shin + 0.13), Self { joints: vec![(None, Vec3::zeros(), None)] });
        let hips =
            if has_root { body.add(0, height, Some(Hips)) } else { (body.joints[0] = (None, height, Some(Hips)), 0).1 };
        let mut chest = hips;
        for index in 0..spine_joints {
            chest = body.add(chest, Vec3::y() * trunk * 0.75 / f32::from(spine_joints), (index == 0).then_some(Spine));
        }
        let below_head = if has_neck { body.add(chest, Vec3::y() * trunk * 0.4, Some(Neck)) } else { chest };
        body.add(below_head, Vec3::y() * (neck + if has_neck { 0.0 } else { trunk * 0.4 }), Some(Head));
        (0..3 * usize::from(has_tail)).fold(hips, |parent, _| body.add(parent, Vec3::new(0.0, -0.05, -0.15), None));

        for side in Side::BOTH {
            let (out, [upper_leg, lower_leg, ankle, toes]) = (Vec3::x() * side.sign(), Bone::leg(side));
            let link = if has_links { body.add(hips, Vec3::zeros(), None) } else { hips };
            let joint = body.add(link, out * hip - Vec3::y() * 0.05, Some(upper_leg));
            let joint = body.segment(joint, Vec3::new(0.0, -thigh, 0.01), lower_leg, splits_legs);
            let joint = body.segment(joint, Vec3::new(0.0, -shin, -0.02), ankle, splits_legs);
            body.add(joint, Vec3::new(0.0, -0.06, foot), Some(toes));

            let ([collar, upper_arm, lower_arm, hand], along) =
                (Bone::arm(side), rotation::about(Vec3::z(), -droop * side.sign()) * out);
            let rise = Vec3::y() * trunk * 0.28;
            let (base, rest) = if has_shoulders {
                (body.add(chest, out * 0.04 + rise, Some(collar)), out * (shoulder - 0.04))
            } else {
                (chest, out * shoulder + rise)
            };
            let joint = body.add(base, rest, Some(upper_arm));
            let joint = body.segment(joint, along * arm, lower_arm, splits_arms);
            let wrist = body.segment(joint, along * forearm, hand, splits_arms);
            for (finger, bones) in (0u8..).zip(Bone::fingers(side)).filter(|_| has_fingers) {
                let knuckle =
                    along * if finger == 0 { 0.03 } else { 0.09 } + Vec3::z() * (0.045 - 0.02 * f32::from(finger));
                let knuckle = body.add(wrist, knuckle, Some(bones[0]));
                bones[1..].iter().fold(knuckle, |parent, &bone| {
                    body.add(parent, along * 0.03 + Vec3::z() * 0.015 * f32::from(finger == 0), Some(bone))
                });
            }
        }
        body
    }

    /// In random units, with Y or Z up, facing any of four ways, and with every joint's axes turned at random.
    fn scene(&self, rng: &mut TestRng, family: Option<([&str; 2], &str)>) -> Scene {
        let quarter = |axis: Vec3, turns: u8| rotation::about(axis, f32::from(turns) * std::f32::consts::FRAC_PI_2);
        let (file_turn, unit) = (
            quarter(Vec3::x(), rng.random_range(0..2)) * quarter(Vec3::y(), rng.random_range(0..4)),
            10f32.powf(rng.random_range(-1.0..3.0)),
        );
        let (mut world, mut joints) = (Vec::<Transform>::new(), Vec::new());
        for &(parent, position, bone) in &self.joints {
            let roll: Quat = rotation::from_vector(Vec3::from_fn(|_, _| rng.random_range(-2.0..2.0)));
            world.push(Transform { rotation: roll, ..Transform::from_translation(file_turn * position * unit) });
            let above = parent.map_or_else(Transform::default, |parent| world[parent]);
            let rest = Transform {
                rotation: above.child_rotation(roll),
                ..Transform::from_translation(above.inverse_point(file_turn * position * unit))
            };
            let known = family.zip(bone).and_then(|((sides, names), bone)| {
                let name = names.split(',').nth(NAMED.iter().position(|&named| named == bone.on(Side::Left))?)?;
                Some(name.replace('*', sides[bone.side().map_or(0, Side::index)]))
            });
            joints.push(Joint::new(
                known.unwrap_or_else(|| format!("n{}", rng.random_range(0..100_000))),
                parent,
                rest,
            ));
        }
        Scene::new(Skeleton::new(joints).unwrap())
    }
}

fn any_rig() -> impl Strategy<Value = (Body, Scene)> {
    prop::option::of(prop::sample::select(FAMILIES.to_vec())).prop_perturb(|family, mut rng| {
        let body = Body::random(&mut rng);
        let scene = body.scene(&mut rng, family);
        (body, scene)
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), max_shrink_iters: 0, ..ProptestConfig::default() })]

    #[test]
    fn every_bone_is_found_and_stands_in_a_t((body, scene) in any_rig()) {
        let rig = detect(&scene, &Overrides::default()).unwrap().rig;
        for (joint, bone) in body.joints.iter().enumerate().filter_map(|(joint, (_, _, bone))| Some((joint, (*bone)?))) {
            prop_assert_eq!(rig.bones()[bone], Some(joint), "{} is {}", bone, scene.skeleton.name(joint));
        }
        let direction = |from, to| (rig.stance().position(to) - rig.stance().position(from)).normalize();
        prop_assert!((direction(LeftUpperArm, LeftHand) - Vec3::x()).norm() < 1e-3);
        prop_assert!((direction(RightUpperLeg, RightFoot) + Vec3::y()).norm() < 1e-3);
        prop_assert!(direction(LeftFoot, LeftToes).z > 0.8);
        prop_assert!((rig.stance().position(LeftToes).y / rig.size() - 0.02).abs() < 0.01);
    }
}

fn changed(edit: impl FnOnce(&mut Vec<Joint>)) -> Result<rig_detect::Detected, DetectError> {
    let mut joints = Rig::standard().skeleton().joints().to_vec();
    edit(&mut joints);
    detect(&Scene::new(Skeleton::new(joints).unwrap()), &Overrides::default())
}

#[test]
fn names_on_the_wrong_side_give_way_to_the_shape() {
    let found = changed(|joints| {
        Bone::ALL[..22].iter().for_each(|&bone| joints[bone as usize].name = bone.mirrored().name().into())
    })
    .unwrap();
    assert_eq!(found.rig.bones(), Rig::standard().bones());
    assert!(found.notes[0].to_string().contains("named left are on the body's right"));
}

#[test]
fn a_biped_that_hangs_its_thighs_from_the_spine_and_its_clavicles_from_the_neck_is_mapped() {
    let found = changed(|joints| {
        for (bone, parent) in
            [(LeftUpperLeg, Spine), (RightUpperLeg, Spine), (LeftShoulder, Neck), (RightShoulder, Neck)]
        {
            let step = joints[parent as usize].rest.translation;
            joints[bone as usize].parent = Some(parent as usize);
            joints[bone as usize].rest.translation -= step;
        }
    });
    assert_eq!(found.unwrap().rig.bones(), Rig::standard().bones());
}

#[test]
fn twist_joints_are_found_beside_the_chain() {
    let found = changed(|joints| {
        joints.push(Joint::new(
            "lowerarm_twist_01_l",
            Some(LeftLowerArm as usize),
            Transform::from_translation(Vec3::x() * 0.13),
        ))
    });
    let description = found.unwrap().rig.description().clone();
    assert_eq!(
        description.twist_joints.iter().map(|twist| (twist.bone, twist.fraction)).collect::<Vec<_>>(),
        [(LeftLowerArm, 0.5)]
    );
    assert_eq!(description.settings.twist_shares.lower_arm, 1.0);
}

#[test]
fn a_quadruped_is_refused_with_the_reason() {
    let error = changed(|joints| {
        joints[Spine as usize].rest.rotation = rotation::about(Vec3::x(), 1.5);
        Side::BOTH.iter().for_each(|&side| {
            joints[LeftUpperArm.on(side) as usize].rest.rotation = rotation::about(Vec3::y(), -1.5 * side.sign())
        });
    });
    assert_eq!(
        error.unwrap_err().to_string(),
        "the skeleton is not a humanoid: it stands on four legs, with its trunk level"
    );
}

#[test]
fn a_rig_without_knees_is_refused_with_the_reason_and_one_with_loose_feet_is_not() {
    let standard = Rig::standard();
    let kept = BoneMap::from_fn(|bone| {
        standard.bones()[bone].filter(|_| ![LeftLowerLeg, LeftToes].contains(&bone.on(Side::Left)))
    });
    let joint = |(bone, _): (Bone, usize)| {
        let parent = kept.parent_of(bone);
        let offset = standard.stance().position(bone)
            - parent.map_or(Vec3::zeros(), |parent| standard.stance().position(parent));
        Joint::new(
            bone.name(),
            kept.mapped().position(|(other, _)| Some(other) == parent),
            Transform::from_translation(offset),
        )
    };
    let without_knees = changed(|joints| *joints = kept.mapped().map(joint).collect());
    assert!(without_knees.unwrap_err().to_string().ends_with("(missing: LeftLowerLeg, RightLowerLeg)"));

    let loose = changed(|joints| {
        for foot in [LeftFoot, RightFoot] {
            (joints[foot as usize].parent, joints[foot as usize].rest.translation) =
                (None, standard.stance().position(foot));
        }
    });
    assert_eq!(loose.unwrap().rig.bones(), standard.bones());
}
