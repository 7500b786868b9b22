//! Colliders from a character's skin, and the run time's guard.

use std::sync::Arc;

use anim_math::{Transform, Vec3};
use anim_scene::{Influence, Joint, Mesh, Scene, Skeleton};
use animator::{Animator, ArmGuard, Clip, ClipMix, Crowd, MixTrack, Shape, Surface};
use muscle_space::Bone;
use surefoot::body_shape::SkinFault;
use surefoot::{File, Format, Source};
use surefoot_tests::{Played, codes, in_memory, put_on, reference, rig_of, scene, source};

fn stout() -> Scene {
    scene(&reference("stout.glb").bytes)
}

fn sizes(scene: &Scene) -> Vec<Vec3> {
    Shape::of(&rig_of(scene), &scene.meshes).solids().map(|solid| solid.size_m()).collect()
}

#[test]
fn what_is_worn_or_held_is_no_part_of_a_solid() {
    for (carrier, chain) in [("Head", &["a", "b"][..]), ("Hips", &["Tail"]), ("LeftHand", &["grip"])] {
        let mut dressed = stout();
        let (mut joints, mut parent) = (dressed.skeleton.joints().to_vec(), dressed.skeleton.find(carrier));
        let origin = dressed.skeleton.world_pose(dressed.skeleton.rest_pose())[parent.unwrap()].translation;
        for name in chain {
            joints.push(Joint::new(*name, parent, Transform::from_translation(Vec3::z() * -0.02)));
            parent = Some(joints.len() - 1);
        }
        let (mut mesh, mut influences) = (Mesh::new("worn"), [Influence::default(); 4]);
        influences[0] = Influence { joint: parent.unwrap() as u16, weight: 1.0 };
        mesh.positions = [Vec3::x(), Vec3::y(), -Vec3::z()].map(|way| origin + way * 0.6).into();
        mesh.influences = vec![influences; 3];
        dressed.skeleton = Skeleton::new(joints).unwrap();
        dressed.meshes.push(mesh);
        assert_eq!(sizes(&dressed), sizes(&stout()), "{carrier}");
    }
}

#[test]
fn a_useless_mesh_gets_stock_solids_and_a_note_and_is_still_fitted() {
    let hands = ["LeftHand", "RightHand"].map(|name| stout().skeleton.find(name).unwrap() as u16);
    let hips = stout().skeleton.find("Hips").unwrap() as u16;
    type Damage<'a> = &'a dyn Fn(&mut Vec3, &mut [Influence; 4]);
    let cases: [(Damage, SkinFault); 5] = [
        (&|at, _| *at = Vec3::zeros(), SkinFault::Unweighted),
        (&|at, _| *at = Vec3::repeat(f32::NAN), SkinFault::Unweighted),
        (&|_, influences| influences.iter_mut().for_each(|own| own.joint = hips), SkinFault::Unweighted),
        (&|at, _| at.z *= if at.y > 0.4 { 1e3 } else { 1.0 }, SkinFault::Huge),
        (
            &|_, influences| {
                influences.iter_mut().filter(|own| hands.contains(&own.joint)).for_each(|own| own.joint -= 1)
            },
            SkinFault::Lacks(vec![Bone::LeftHand, Bone::RightHand]),
        ),
    ];
    for (damage, fault) in cases {
        let mut character = stout();
        for mesh in &mut character.meshes {
            mesh.positions.iter_mut().zip(&mut mesh.influences).for_each(|(at, influences)| damage(at, influences));
        }
        let shape = Shape::of(&rig_of(&character), &character.meshes);
        assert_eq!(shape.fault(), Some(&fault));
        assert!(shape.solids().any(|solid| solid.bone() == Bone::LeftHand && solid.is_stock()));

        let output = surefoot::retarget(&[source("push_up.bvh")], &Source::of_scene(character), Format::Bvh).unwrap();
        let body = output.report.clips[0].body.as_ref().unwrap();
        assert!(codes(&output).contains(&"stock-solids"));
        assert!(body.after.under_floor_cm <= body.before.under_floor_cm.min(1.0), "{fault:?}: {body:?}");
    }
}

#[test]
fn a_rig_file_scales_and_drops_solids() {
    let with_rig = |text: &str| {
        let mut character = source("stout.glb");
        character.rig = Some(File { path: "rig.toml".into(), bytes: text.into() });
        character
    };
    let width = |character: &Source, bone: &str| {
        surefoot::rig(character).unwrap().solids.iter().find(|solid| solid.bone == bone).map(|solid| solid.size_m[0])
    };
    let changed = with_rig("[solids]\nhead = 1.5\nHips = 0\n");
    assert!((width(&changed, "Head").unwrap() / width(&source("stout.glb"), "Head").unwrap() - 1.5).abs() < 1e-4);
    assert_eq!(width(&changed, "Hips"), None);
    assert_eq!(width(&with_rig(&surefoot::rig(&changed).unwrap().rig_file), "Head"), width(&changed, "Head"));

    let reach = |character: &Source| {
        Played::of(&put_on(character, source("walk.bvh"), |_| {}).bytes).track(Bone::LeftHand)[0].x
    };
    assert!(reach(&with_rig("[solids]\nHips = 2.0\nSpine = 2.0\n")) > reach(&source("stout.glb")) + 0.02);
    for (text, cause) in [("LeftToes = 1", "has no solid"), ("Head = -1", "from 0")] {
        let message = surefoot::rig(&with_rig(&format!("[solids]\n{text}"))).unwrap_err().to_string();
        assert!(message.contains("line 2") && message.contains(cause), "{message}");
    }
}

/// How deep the left wrist and elbow are in the trunk and thighs.
fn depth_m(shape: &Shape, posture: &muscle_space::Posture) -> f32 {
    let solids = shape.solids().filter(|solid| solid.bone() <= Bone::UpperChest || solid.bone() == Bone::LeftUpperLeg);
    let depths = solids.flat_map(|solid| {
        let local =
            |bone| posture.turn(solid.bone()).inverse() * (posture.position(bone) - posture.position(solid.bone()));
        [Bone::LeftLowerArm, Bone::LeftHand].map(|bone| -solid.distance_m(local(bone)))
    });
    depths.fold(f32::MIN, f32::max)
}

#[test]
fn the_guard_keeps_a_stout_walkers_arms_out_smoothly_and_alike_in_a_crowd() {
    let (character, walk) = (stout(), Played::of(&reference("walk.bvh").bytes));
    let rig = Arc::new(rig_of(&character));
    let mut shape = Shape::of(&rig, &character.meshes);
    [Bone::Hips, Bone::Spine].into_iter().for_each(|bone| shape.scale_solid(bone, 2.0));
    let clip = Clip::new(retarget::bake(&walk.rig, &walk.motion, &Default::default()).unwrap().clip).unwrap();
    let mix = || ClipMix::new([MixTrack::looping(&clip)]);

    let [plain, guarded] = [None, Some(Arc::new(ArmGuard::new(&rig, &shape)))].map(|guard| {
        let (mut animator, mut crowd) = (Animator::new(rig.clone()), Crowd::new(rig.clone()));
        animator.add_skill(animator.base_layer(), "walk", mix(), Default::default());
        animator.play("walk").unwrap();
        animator.set_arm_guard(guard.clone());
        crowd.set_arm_guard(guard);
        crowd.join(mix(), Vec3::zeros(), 0.0);
        let tick = |_| {
            animator.update(1.0 / 60.0, &Surface::level(0.0));
            crowd.update(1.0 / 60.0, &Surface::level(0.0));
            let in_crowd = crowd.matrices()[rig.bones()[Bone::LeftHand].unwrap()].column(3).xyz();
            assert!((in_crowd - animator.posture().position(Bone::LeftHand)).norm() < 1e-4);
            animator.posture().clone()
        };
        let postures: Vec<_> = (0..140).map(tick).collect();
        let wrists: Vec<Vec3> = postures.iter().map(|posture| posture.position(Bone::LeftHand)).collect();
        let sharpest_m =
            wrists.windows(3).map(|three| (three[0] - three[1] * 2.0 + three[2]).norm()).fold(0.0, f32::max);
        let swing_m = wrists.iter().map(|wrist| (wrist.z - wrists[0].z).abs()).fold(0.0, f32::max);
        (postures.iter().map(|posture| depth_m(&shape, posture)).fold(f32::MIN, f32::max), sharpest_m, swing_m)
    });
    assert!(plain.0 > 0.02 && guarded.0 < -0.01, "{plain:?} {guarded:?}");
    assert!(guarded.1 < 2.0 * plain.1 && guarded.2 > 0.7 * plain.2, "{plain:?} {guarded:?}");
}

#[test]
fn a_take_turns_the_guard_on_and_never_uses_the_fit() {
    let mut character = source("stout.glb");
    character.rig = Some(File { path: "rig.toml".into(), bytes: "[solids]\nHips = 2.0\nSpine = 2.0".into() });
    let wrist_m = |line: &str| {
        let text = format!("duration = 1\n{line}\n[[track]]\n[[track.trigger]]\nat = 0\nclip = \"wave.bvh\"\n");
        let take = Source::in_memory(in_memory("take.toml", text).file, [reference("wave.bvh")]);
        let output = surefoot::perform(&take, &surefoot::Character::open(&character).unwrap(), Format::Glb, false)
            .unwrap()
            .output;
        assert!(output.report.clips[0].body.is_none());
        Played::of(&output.bytes).track(Bone::LeftHand)[10].x
    };
    assert!(wrist_m("arm_guard = true") > wrist_m("") + 0.02);
}
