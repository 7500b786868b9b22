//! Sets of moves, and characters that are steered by the built-in one.

use std::f32::consts::{FRAC_PI_2, PI};

use anim_math::{horizontal, rotation};
use animator::*;
use muscle_space::Bone;
use surefoot::locomotion::{Moves, MovesError, Steering};
use surefoot::{Format, Source};
use surefoot_tests::*;

use crate::run_time::*;

const GOLDEN: &[u8] = include_bytes!("../golden/v1_set.moves");

fn built_in() -> Moves {
    Moves::from_bytes(&surefoot::samples::moves().bytes).unwrap()
}

fn steered(character: &str) -> (Animator, Handle<Bound<Steering>>) {
    let mut animator = Animator::new(rig_of(&scene(&reference(character).bytes)));
    let handle = playing(&mut animator, "move", Steering::new(&built_in()), 0.2);
    (animator, handle)
}

#[test]
fn one_set_starts_turns_runs_and_stops_a_tall_character_and_a_stout_one() {
    for character in ["slim.glb", "stout.glb"] {
        let (mut animator, steering) = steered(character);
        let size = animator.rig().size();
        for [x, z] in [[0.0, 0.0], [0.0, 1.2], [-0.8, 0.0], [0.0, -2.8], [1.0, 1.0], [0.0, 0.0]] {
            let wanted = Vec3::new(x, 0.0, z) * size;
            animator.skill_mut(steering).unwrap().velocity = wanted;
            let slid_m = slide(&mut animator, 180, |_, _| {});
            let found = velocity(&mut animator, 120);
            assert!((found - wanted).norm() < 0.02 + 0.08 * wanted.norm(), "{character}: {found} for {wanted}");
            assert!(slide(&mut animator, 120, |_, _| {}) < 0.001, "{character} slides at a steady {wanted}");
            // This set has no sharp turn between a walk and a run, so there a lock is dragged once.
            assert!(slid_m < 0.3, "{character}: {slid_m} m of slide towards {wanted}");
        }
        let mut steps = 0;
        slide(&mut animator, 300, |_, animator| steps += animator.events().len());
        assert_eq!(steps, 0, "{character} shuffles on the spot");
    }
}

#[test]
fn every_speed_is_reached_from_a_stand_though_the_set_has_no_start_for_it() {
    for way in [Vec3::z(), Vec3::x(), -Vec3::z()] {
        for speed_m_s in [0.2, 0.3, 0.5, 0.7, 1.0, 1.6, 2.2, 3.5] {
            let ((mut animator, steering), wanted) = (steered("slim.glb"), way * speed_m_s);
            animator.skill_mut(steering).unwrap().velocity = wanted;
            velocity(&mut animator, 180);
            let found = velocity(&mut animator, 180);
            assert!((found - wanted).norm() < 0.08 * speed_m_s, "{found} for {wanted}");
        }
    }
}

#[test]
fn a_facing_turns_it_on_the_spot_and_makes_it_step_aside_and_back() {
    let (mut animator, handle) = steered("slim.glb");
    for (wanted, facing) in [(Vec3::zeros(), FRAC_PI_2), (Vec3::z() * 0.4, FRAC_PI_2), (Vec3::z() * 0.6, PI)] {
        let steering = animator.skill_mut(handle).unwrap();
        steering.velocity = wanted;
        steering.facing = Some(facing);
        velocity(&mut animator, 240);
        let found = velocity(&mut animator, 120);
        assert!((found - wanted).norm() < 0.08, "{found} for {wanted}");
        assert!(rotation::wrap(animator.heading() - facing).abs() < 0.2, "{} for {facing}", animator.heading());
    }
}

#[test]
fn a_controller_that_leads_keeps_it_on_a_leash() {
    let ((mut animator, handle), mut controller) = (steered("slim.glb"), Rigid::default());
    for index in 0..480 {
        let wanted = [Vec3::z() * 1.4, Vec3::x() * 2.5, -Vec3::x(), Vec3::zeros()][index / 120];
        controller.position += wanted * TICK_S as f32;
        let steering = animator.skill_mut(handle).unwrap();
        controller.rotation =
            if index < 360 { rotation::about(Vec3::y(), wanted.x.atan2(wanted.z)) } else { controller.rotation };
        steering.velocity = wanted;
        steering.controller = Some(controller);
        tick(&mut animator, TICK_S);
        let apart_m = horizontal(animator.place().position - controller.position).norm();
        assert!(apart_m < 0.18 * animator.rig().size(), "{apart_m} m at {index}");
    }
}

#[test]
fn a_masked_clip_lies_over_the_steering_and_a_wish_that_is_no_number_is_none() {
    let (mut animator, steering) = steered("slim.glb");
    let (layer, mut settings) = (animator.add_layer(), SkillSettings::default());
    settings.mask = Some(animator.dofs().mask(Mask::UPPER_BODY));
    animator.add_skill(layer, "wave", ClipPlayer::looping(&baked("wave")), settings);
    animator.play("wave").unwrap();
    animator.skill_mut(steering).unwrap().velocity = Vec3::z() * 1.2;
    assert!(velocity(&mut animator, 300).z > 0.9 && world(&animator, Bone::RightHand).y > 1.6);
    animator.skill_mut(steering).unwrap().velocity = Vec3::repeat(f32::NAN);
    velocity(&mut animator, 180);
    assert!(velocity(&mut animator, 60).norm() < 0.02);
}

#[test]
fn a_crowd_takes_turns_to_search_and_goes_where_it_is_wanted() {
    let (moves, mut crowd) = (built_in(), Crowd::new(Rig::standard()));
    let mut members = Vec::from_iter((0..60).map(|_| Steering::join(&moves, &mut crowd, Vec3::zeros(), 0.0)));
    members.iter_mut().for_each(|(_, steering)| steering.velocity = Vec3::x() * 1.2);
    for _ in 0..240 {
        let searches = members.iter_mut().map(|(member, steering)| steering.steer(&mut crowd, *member, TICK_S));
        assert!((7..=13).contains(&searches.filter(|&searched| searched).count()));
        crowd.update(TICK_S, &Surface::level(0.0));
    }
    assert!(crowd.iter().all(|(member, _)| member.place().position.x > 3.0));
}

#[test]
fn a_take_steers_and_its_mistakes_are_named() {
    let perform = |text: &str| {
        let take = Source::in_memory(in_memory("take.toml", text).file, [surefoot::samples::moves()]);
        surefoot::perform(&take, &surefoot::Character::open(&source("stout.glb")).unwrap(), Format::Glb, false)
    };
    let text = "duration = 5\n[[track]]\n[[track.trigger]]\nat = 0\nlocomotion = 'mannequin.moves'\n\
                [[steer]]\nat = 1\nvelocity = [0.8, 0]";
    let hips = Played::of(&perform(text).unwrap().output.bytes).track(Bone::Hips);
    assert!((hips[29] - hips[0]).norm() < 0.03 && (hips[150] - hips[90] - Vec3::x() * 1.6).norm() < 0.15);
    for (right, wrong, expected) in [("locomotion", "clip", "line 6: [[steer]] needs"), ("0.8, 0", "0.8", "line 8: ")] {
        let message = perform(&text.replace(right, wrong)).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn what_cannot_be_used_is_named_and_skipped_and_a_set_of_nothing_is_refused() {
    let made =
        surefoot::moves(&[source("walk.bvh"), source("push_up.bvh"), in_memory("torn.bvh", "HIERARCHY")]).unwrap();
    assert_eq!(codes(&made), ["clip-skipped"; 2]);
    assert!(
        made.report.notes[0].to_string().contains("push_up") && made.report.notes[1].to_string().contains("torn.bvh")
    );
    let coverage = Moves::from_bytes(&made.bytes).unwrap().coverage();
    assert!(coverage.gaits.len() == 1 && coverage.lacks.iter().any(|lack| lack.contains("stand")), "{coverage:?}");
    assert!(surefoot::moves(&[source("push_up.bvh")]).unwrap_err().to_string().contains("push_up"));
}

#[test]
fn a_clip_from_one_stand_to_another_gives_no_gait_slower_than_its_own() {
    let gaits = built_in().coverage().gaits;
    let is_ahead = |gait: &&surefoot::locomotion::Gait| gait.bearing_deg.abs() < 10.0 && gait.speed_m_s > 0.1;
    assert!(gaits.iter().filter(is_ahead).all(|gait| gait.speed_m_s > 0.8), "{gaits:?}");
}

#[test]
fn version_1_opens_whole_and_is_written_back_to_the_byte() {
    let moves = Moves::from_bytes(GOLDEN).unwrap();
    let mut clips = Vec::from_iter(
        moves.clips().iter().map(|clip| (&*clip.muscle_clip().info().name, clip.muscle_clip().frame_count())),
    );
    clips.sort();
    assert_eq!(clips, [("idle", 61), ("run", 43)]);
    assert!(moves.to_bytes() == GOLDEN);
}

#[test]
fn a_damaged_set_gets_its_cause() {
    let with = |at: usize| [&GOLDEN[..at], &[GOLDEN[at] ^ 2], &GOLDEN[at + 1..]].concat();
    let cause = |bytes: &[u8]| Moves::from_bytes(bytes).unwrap_err();
    assert_eq!(cause(&with(1)), MovesError::NotASet);
    assert_eq!(cause(&with(8)), MovesError::NewerVersion { found: 3, supported: 1 });
    assert!(matches!(cause(&GOLDEN[..500]), MovesError::CutOff { found: 500, .. }));
    assert!((20..GOLDEN.len()).step_by(97).all(|at| matches!(cause(&with(at)), MovesError::Damaged(_))));
}
