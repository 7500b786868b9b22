//! Two characters in one scene.

use anim_math::{FrameRate, Vec3};
use anim_scene::Motion;
use muscle_space::Bone;
use surefoot::{Character, Error, Format, Output, Source, samples};
use surefoot_tests::{Played, as_bvh, changed, codes, in_memory, put_on, source};

fn handshake() -> [Source; 2] {
    samples::handshake().map(Source::new)
}

fn scene_of(motions: &[Source], characters: &[Source]) -> Result<Vec<Output>, Error> {
    let characters = Vec::from_iter(characters.iter().map(|own| Character::open(own).unwrap()));
    surefoot::together(motions, &Vec::from_iter(&characters), Format::Glb, false)?.into_files()
}

fn pair() -> [Source; 2] {
    ["slim.glb", "stout.glb"].map(source)
}

/// The stout mannequin at a share of its size.
fn scaled(factor: f32) -> Source {
    let scene = surefoot_tests::scene(&source("stout.glb").file.bytes);
    let to_metres = anim_math::Transform { scale: Vec3::repeat(factor), ..Default::default() };
    in_memory("scaled.glb", gltf_io::Gltf::from_scene(&scene, to_metres).unwrap().to_glb().unwrap())
}

#[test]
fn hands_that_met_meet_on_characters_of_other_sizes() {
    let results = scene_of(&handshake(), &pair()).unwrap();
    let scene = results[0].report.scene.as_ref().unwrap();
    let [touch] = &scene.touches[..] else { panic!("{scene:?}") };
    assert_eq!([&touch.part, &touch.on], ["RightHand"; 2]);
    assert!(touch.gap_before_cm > 8.0 && touch.gap_cm < 1.5 && scene.inside_cm < 2.0, "{scene:?}");

    let [host, guest] = [0, 1].map(|own| Played::of(&results[own].bytes).track(Bone::RightHand)[45]);
    assert!((host - guest).norm() < 0.25, "{host} {guest}");
    let slides = results.iter().map(|own| own.report.clips[0].feet.as_ref().unwrap().after.worst_slide_cm_s);
    assert!(slides.fold(0.0, f32::max) < 0.5);
}

#[test]
fn the_order_of_the_two_changes_nothing() {
    let ([host, guest], [slim, stout]) = (handshake(), pair());
    let (first, second) = (scene_of(&handshake(), &pair()).unwrap(), scene_of(&[guest, host], &[stout, slim]).unwrap());
    assert!(first[0].bytes == second[1].bytes && first[1].bytes == second[0].bytes);
}

#[test]
fn equals_who_never_come_near_get_what_they_would_alone() {
    let motions = [source("walk.bvh"), changed("walk", |_, pose| pose[0].translation.x += 5.0)];
    for (result, motion) in scene_of(&motions, &[source("stout.glb")]).unwrap().iter().zip(motions) {
        let alone = put_on(&source("stout.glb"), motion, |_| {});
        assert!(Played::of(&result.bytes).furthest_from(&Played::of(&alone.bytes)) < 1e-4);
    }
}

#[test]
fn other_lengths_and_rates_are_brought_to_one_clock() {
    let [host, guest] = handshake();
    let Played { rig, motion, .. } = Played::of(&guest.file.bytes);
    let fine = motion.resampled(rig.skeleton(), FrameRate::SIXTY).unwrap();
    let short = Motion::record("short", fine.rate(), 121, rig.skeleton(), |frame, pose| {
        fine.write_local_pose(rig.skeleton(), frame, pose);
    });
    let results = scene_of(&[host, as_bvh(&rig, &short.unwrap())], &pair()).unwrap();
    for Played { motion, .. } in results.iter().map(|own| Played::of(&own.bytes)) {
        assert_eq!((motion.rate(), motion.frame_count()), (FrameRate::SIXTY, 181));
    }
    assert!(results[0].report.scene.as_ref().unwrap().touches[0].gap_cm < 1.5);
}

#[test]
fn a_cast_that_does_not_fit_is_refused() {
    let [slim, stout] = pair();
    let too_many = scene_of(&handshake(), &[slim.clone(), stout, slim]).unwrap_err().to_string();
    assert!(too_many.contains('2') && too_many.contains('3'), "{too_many}");
    assert!(matches!(*scene_of(&handshake()[..1], &pair()).unwrap_err().cause, surefoot::Cause::Alone));
}

#[test]
fn a_touch_that_is_out_of_reach_is_given_up_with_a_note() {
    let results = scene_of(&handshake(), &[scaled(4.0), scaled(0.35)]).unwrap();
    assert!(codes(&results[0]).contains(&"out-of-reach"), "{:?}", results[0].report.scene);
    for played in results.iter().map(|own| Played::of(&own.bytes)) {
        let trunk = played.track(Bone::Head)[45] - played.track(Bone::Hips)[45];
        assert!(trunk.angle(&Vec3::y()).to_degrees() < 15.0, "{trunk}");
    }
}

#[test]
fn one_file_holds_them_all_and_its_figures_are_a_scene() {
    let slim = Character::open(&source("slim.glb")).unwrap();
    for format in [Format::Glb, Format::Fbx] {
        let both = surefoot::together(&handshake(), &[&slim], format, false).unwrap().into_one_file().unwrap();
        let again = scene_of(&[in_memory("both", both.bytes)], &pair()).unwrap();
        let scene = again[0].report.scene.as_ref().unwrap();
        assert!(again.len() == 2 && scene.touches.len() == 1 && scene.touches[0].gap_cm < 1.5, "{scene:?}");
    }
}

#[test]
fn a_figure_without_a_skin_is_still_one_of_its_scene() {
    let cast = ["slim.glb", "walk.bvh"].map(|name| Character::open(&source(name)).unwrap());
    let both = surefoot::together(&handshake(), &cast.each_ref(), Format::Glb, false).unwrap().into_one_file().unwrap();
    let again = scene_of(&[in_memory("both.glb", both.bytes)], &pair()).unwrap();
    assert_eq!((again.len(), again[0].report.scene.as_ref().unwrap().touches.len()), (2, 1));
}

#[test]
fn each_view_has_the_others() {
    let slim = Character::open(&source("slim.glb")).unwrap();
    let views = surefoot::together(&handshake(), &[&slim], Format::Glb, true).unwrap().views;
    assert_eq!(Vec::from_iter(views.iter().map(|view| surefoot::stage::Staging::of(view).partners.len())), [1, 1]);
}
