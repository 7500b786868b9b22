//! The body's fit: on the floor, touching itself, and out of itself.

use anim_math::{Side, Vec3};
use clip_format::{BodyPart, MuscleClip, Rest};
use muscle_space::Bone;
use surefoot::report::{BodyReport, TouchReport};
use surefoot::{BodyMethod, ClipFormat, FeetMethod, File, JobOptions, Output, Source};
use surefoot_tests::{CLIPS, Played, changed, codes, in_memory, put_on, reference, rig_of, scene, source};

fn fitted(motion: Source) -> Output {
    put_on(&source("stout.glb"), motion, |_| {})
}

fn body(output: &Output) -> &BodyReport {
    output.report.clips[0].body.as_ref().unwrap()
}

fn touch<'a>(output: &'a Output, part: &str, on: &str) -> &'a TouchReport {
    body(output).touches.iter().find(|touch| touch.part == part && touch.on == on).unwrap()
}

fn baked(motion: &Source, change: impl FnOnce(&mut JobOptions)) -> Vec<u8> {
    let mut settings = JobOptions::default();
    change(&mut settings);
    surefoot::bake(&motion.clone().with(|own| own.clone_from(&settings)), ClipFormat::Muscle).unwrap().bytes
}

/// The lowest vertex in each frame, by plain skinning that shares nothing with the fit.
fn lowest_vertices(output: &Output) -> Vec<f32> {
    let file = scene(&output.bytes);
    let rest = file.skeleton.world_pose(file.skeleton.rest_pose());
    let lowest = |frame| {
        let now = file.skeleton.world_pose(&file.motions[0].local_pose(&file.skeleton, frame));
        let heights = file.meshes.iter().flat_map(|mesh| mesh.vertices()).map(|(at, influences)| {
            let moved = |joint: u16| now[usize::from(joint)].point(rest[usize::from(joint)].inverse_point(at));
            influences.iter().map(|influence| moved(influence.joint).y * influence.weight).sum()
        });
        heights.fold(f32::MAX, f32::min)
    };
    (0..file.motions[0].frame_count()).map(lowest).collect()
}

#[test]
fn a_push_up_stays_on_the_floor_with_flat_still_hands_and_the_report_is_true() {
    let plain = put_on(&source("stout.glb"), source("push_up.bvh"), |settings| settings.body = Some(BodyMethod::Off));
    let output = fitted(source("push_up.bvh"));
    assert!(plain.report.clips[0].body.is_none());
    assert!(!codes(&plain).contains(&"up-found"), "with its toes at the origin, it seems to stand along Z");
    assert!(lowest_vertices(&plain).iter().any(|&height| height < -0.03));
    assert!(lowest_vertices(&output).iter().all(|height| height.abs() < 0.006), "{:?}", lowest_vertices(&output));
    assert!(
        body(&output).before.under_floor_cm > 3.0 && body(&output).after.under_floor_cm < 0.6,
        "{:?}",
        body(&output)
    );

    let played = Played::of(&output.bytes);
    for side in Side::BOTH {
        let (hand, wrists) = (Bone::LeftHand.on(side), played.track(Bone::LeftHand.on(side)));
        assert!(wrists.iter().all(|wrist| (wrist - wrists[0]).xz().norm() < 0.001));
        assert!(played.postures.iter().all(|posture| (posture.turn(hand) * Vec3::y()).y > 0.9));
        let kept = touch(&output, hand.name(), "Floor");
        assert!(kept.after.gap_cm.unwrap() < 0.6 && kept.after.slide_cm_s.unwrap() < 0.2, "{kept:?}");
    }
    assert!(output.report.clips[0].feet.as_ref().unwrap().after.slide_cm_s < 0.5);
}

#[test]
fn hands_rest_on_the_hips_and_meet_outside_a_stout_body() {
    let output = fitted(source("clap.bvh"));
    assert!(body(&output).after.inside_cm < 1.5, "{:?}", body(&output));
    for (part, on) in [("LeftHand", "LeftHip"), ("RightHand", "RightHip"), ("LeftHand", "RightHand")] {
        let kept = touch(&output, part, on);
        assert!(kept.before.gap_cm.unwrap() > 4.0 && kept.after.gap_cm.unwrap() < 1.0, "{kept:?}");
    }
    let played = Played::of(&output.bytes);
    let is_on_its_side =
        |side: Side| played.track(Bone::LeftLowerArm.on(side)).iter().all(|elbow| elbow.x * side.sign() > 0.1);
    assert!(Side::BOTH.into_iter().all(is_on_its_side));
}

#[test]
fn on_its_feet_only_the_arms_move_and_a_loop_still_closes() {
    for clip in CLIPS {
        let motion = || source(&format!("{clip}.bvh"));
        let plain = put_on(&source("stout.glb"), motion(), |settings| settings.body = Some(BodyMethod::Off));
        let output = fitted(motion());
        let (plain, played) = (Played::of(&plain.bytes), Played::of(&output.bytes));
        for bone in [Bone::Hips, Bone::Head, Bone::LeftToes, Bone::RightLowerLeg] {
            assert_eq!(plain.track(bone), played.track(bone), "{clip}");
        }
        assert!(body(&output).after.inside_cm < 2.0, "{clip}: {:?}", body(&output));
        assert_eq!(
            played.rig.cycle_of(&played.motion).is_some(),
            plain.rig.cycle_of(&plain.motion).is_some(),
            "{clip}"
        );
    }
    let push_up = Played::of(&fitted(source("push_up.bvh")).bytes);
    assert!(push_up.rig.cycle_of(&push_up.motion).is_some());
}

#[test]
fn a_motion_that_needs_nothing_comes_out_as_without_the_fit() {
    let onto_slim = |body| put_on(&source("slim.glb"), source("wave.bvh"), |settings| settings.body = body).bytes;
    assert!(onto_slim(None) == onto_slim(Some(BodyMethod::Off)));
}

#[test]
fn the_fit_is_the_default_only_for_cleaned_feet() {
    let has_fit = |feet, body| {
        let output =
            put_on(&source("stout.glb"), source("wave.bvh"), |settings| (settings.feet, settings.body) = (feet, body));
        output.report.clips[0].body.is_some()
    };
    assert!(has_fit(FeetMethod::Clean, None) && has_fit(FeetMethod::Off, Some(BodyMethod::Fit)));
    assert!(!has_fit(FeetMethod::Lock, None));
}

#[test]
fn a_stored_clip_gives_what_its_source_does_and_an_older_one_nearly_so() {
    for name in ["clap.bvh", "push_up.bvh"] {
        let (direct, bytes) =
            (fitted(source(name)), baked(&source(name), |settings| settings.tolerance_mm = surefoot::Millimetres(0.0)));
        let stored = fitted(in_memory("clip.muscle", bytes.clone()));
        assert!(Played::of(&direct.bytes).furthest_from(&Played::of(&stored.bytes)) < 0.001, "{name}");

        let clip = MuscleClip::from_bytes(&bytes).unwrap();
        let mut info = clip.info().clone();
        info.stance = Vec::new();
        info.touches = None;
        let older = fitted(in_memory("older.muscle", clip.with_info(info).unwrap().to_bytes()));
        assert!(body(&direct).touches.iter().all(|own| touch(&older, &own.part, &own.on).after.gap_cm.unwrap() < 1.5));
    }
}

#[test]
fn touches_follow_a_trim_and_a_mirror() {
    let mut clap = source("clap.bvh");
    let labels = "joint,start_s,end_s,rests_on\nLeftToes,0,2.2,\nRightToes,0,2.2,\nLeftHand,0.2,0.6,LeftHip\nRightHand,0,0.1,Head\n";
    clap.contacts = Some(File { path: "labels.csv".into(), bytes: labels.into() });
    let bytes = baked(&clap, |settings| (settings.start, settings.mirror) = (Some(surefoot::Seconds(0.4)), true));
    let touches = MuscleClip::from_bytes(&bytes).unwrap().info().touches.clone().unwrap();
    assert_eq!((touches.len(), touches[0].part), (1, BodyPart::Hand(Side::Right)));
    assert_eq!((touches[0].on, touches[0].start_s), (Rest::Part(BodyPart::Hip(Side::Right)), 0.0));
    assert!((touches[0].end_s - 0.2).abs() < 1e-5);
}

#[test]
fn labels_go_out_and_back_and_a_touch_that_is_out_of_reach_is_named() {
    let with_labels = |text: &str| {
        let mut clap = source("clap.bvh");
        clap.contacts = Some(File { path: "labels.csv".into(), bytes: text.into() });
        fitted(clap)
    };
    let written = surefoot::contacts(&source("clap.bvh").with(|options| options.touches = true)).unwrap().csv;
    assert!(!surefoot::contacts(&source("clap.bvh")).unwrap().csv.contains("Hand"));
    let found = Played::of(&fitted(source("clap.bvh")).bytes);
    assert!(Played::of(&with_labels(&written).bytes).furthest_from(&found) < 0.002);

    let without: String = written.lines().filter(|line| !line.contains("Hand")).flat_map(|line| [line, "\n"]).collect();
    assert!(body(&with_labels(&without)).touches.is_empty());
    let unreachable = with_labels(&(without + "LeftHand,1.7,2.0,RightKnee\n"));
    assert!(codes(&unreachable).contains(&"touch-given-up"));
    assert!(
        unreachable
            .report
            .notes
            .iter()
            .any(|note| note.to_string().contains("LeftHand on RightKnee from 1.70 s to 2.00 s"))
    );
}

#[test]
fn a_hand_on_a_table_holds_still_at_its_own_height() {
    let raised = changed("push_up", |_, pose| {
        let tilt = anim_math::rotation::about(Vec3::x(), -0.55);
        let toes = Vec3::new(0.0, 0.02, 0.14);
        (pose[0].translation, pose[0].rotation) = (toes + tilt * (pose[0].translation - toes), tilt * pose[0].rotation);
    });
    let output = fitted(raised);
    let hold = touch(&output, "LeftHand", "Hold");
    assert!(hold.before.slide_cm_s > Some(1.0) && hold.after.slide_cm_s.unwrap() < 0.3, "{hold:?}");
    assert!(Played::of(&output.bytes).track(Bone::LeftHand).iter().all(|wrist| wrist.y > 0.2));
}

#[test]
fn a_long_span_is_solved_in_windows_that_leave_no_seam() {
    let Played { rig, motion, .. } = Played::of(&reference("push_up.bvh").bytes);
    let cycle = motion.frame_count() - 1;
    let repeated = anim_scene::Motion::record("long", motion.rate(), 10 * cycle - 7, rig.skeleton(), |frame, pose| {
        motion.write_local_pose(rig.skeleton(), frame % cycle, pose);
    });
    let played = Played::of(&fitted(surefoot_tests::as_bvh(&rig, &repeated.unwrap())).bytes);
    for bone in [Bone::Head, Bone::LeftLowerArm] {
        let track = played.track(bone);
        let later = (cycle..8 * cycle).map(|frame| (track[frame + cycle] - track[frame]).norm());
        assert!(later.fold(0.0, f32::max) < 0.015, "{bone}");
    }
}

#[test]
fn one_or_two_frames_are_fitted_too() {
    for end_s in [0.0, 0.04] {
        let output = put_on(&source("stout.glb"), source("push_up.bvh"), |settings| {
            settings.start = Some(surefoot::Seconds(1.0));
            settings.end = Some(surefoot::Seconds(1.0 + end_s));
        });
        assert!(lowest_vertices(&output).iter().all(|height| height.abs() < 0.01));
    }
}

#[test]
fn starting_a_frame_later_leaves_the_rest_as_it_was() {
    let Played { rig, motion, .. } = Played::of(&reference("clap.bvh").bytes);
    let [whole, trimmed] = [0, 1].map(|skipped| {
        let mut motion = motion.clone();
        motion.drop_leading_frames(skipped);
        // A keyed clip is solved at its two ends, and a capture at moments that no trim moves.
        let captured = |options: &mut JobOptions| options.source_kind = Some(surefoot::SourceKind::Captured);
        Played::of(&fitted(surefoot_tests::as_bvh(&rig, &motion).with(captured)).bytes).track(Bone::LeftHand)
    });
    let apart_m = whole.iter().rev().zip(trimmed[15..].iter().rev()).map(|(a, b)| (a - b).norm());
    assert!(apart_m.fold(0.0, f32::max) < 0.003);
}

#[test]
fn no_hand_pops_where_an_arm_twists_round_for_a_frame() {
    let flipping = || {
        let mut clap = changed("clap", |frame, pose| {
            let arm = rig_of(&scene(&reference("clap.bvh").bytes)).bones()[Bone::LeftUpperArm].unwrap();
            pose[arm].rotation *= anim_math::rotation::about(Vec3::x(), if frame == 12 { 2.5 } else { 0.0 });
        });
        clap.options.source_kind = Some(surefoot::SourceKind::Authored);
        clap
    };
    let [unfitted, fitted] = [BodyMethod::Off, BodyMethod::Fit].map(|body| {
        let output = put_on(&source("stout.glb"), flipping(), |settings| settings.body = Some(body));
        let hand = Played::of(&output.bytes).track(Bone::LeftHand);
        Vec::from_iter(hand.windows(2).map(|pair| (pair[1] - pair[0]).norm()))
    });
    assert!(fitted.iter().zip(unfitted).all(|(fitted_m, unfitted_m)| fitted_m - unfitted_m < 0.06));
}
