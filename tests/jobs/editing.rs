//! Parts, loops and the origin.

use anim_math::{Vec3, horizontal, rotation};
use muscle_space::Bone;
use surefoot::report::ClipReport;
use surefoot::{Format, FrameRate, JobOptions, RootMotion, Source};
use surefoot_tests::{Played, as_bvh, reference, source};

fn edited(motion: Source, change: impl Fn(&mut JobOptions)) -> (Played, ClipReport) {
    let mut settings = JobOptions::default();
    change(&mut settings);
    let mut output = surefoot_tests::retarget_under(&[motion], &source("stout.glb"), Format::Glb, &settings).unwrap();
    (Played::of(&output.bytes), output.report.clips.remove(0))
}

/// The walk, far from the origin and aslant, with arms that sink all the while so that no two frames are alike.
fn stray_walk() -> Source {
    let Played { rig, motion, .. } = Played::of(&reference("walk.bvh").bytes);
    let (turn, arm) = (rotation::about(Vec3::y(), 2.0), rig.bones()[Bone::LeftUpperArm].unwrap());
    let moved =
        anim_scene::Motion::record("walk", motion.rate(), motion.frame_count(), rig.skeleton(), |frame, pose| {
            motion.write_local_pose(rig.skeleton(), frame, pose);
            (pose[0].translation, pose[0].rotation) = (
                turn * pose[0].translation + Vec3::x() * 5.0 / rig.description().to_model.scale.x,
                turn * pose[0].rotation,
            );
            pose[arm].rotation = rotation::about(Vec3::z(), 0.004 * frame as f32) * pose[arm].rotation;
        });
    as_bvh(&rig, &moved.unwrap())
}

#[test]
fn a_part_is_those_frames_of_the_whole() {
    let (whole, _) = edited(source("turn.bvh"), |settings| settings.feet = surefoot::FeetMethod::Off);
    let (part, report) = edited(source("turn.bvh"), |settings| {
        settings.feet = surefoot::FeetMethod::Off;
        settings.start = Some(surefoot::Seconds(0.5));
        settings.end = Some(surefoot::Seconds(2.0));
    });
    assert_eq!(report.frames, 46);
    assert!((part.track(Bone::Head)[20] - whole.track(Bone::Head)[35]).norm() < 1e-3);
    assert!(report.footsteps.unwrap().iter().all(|step| (0.0..=1.5).contains(&step.time_s)));

    let mut late = JobOptions::default();
    late.start = Some(surefoot::Seconds(30.0));
    let error =
        surefoot_tests::retarget_under(&[source("turn.bvh")], &source("stout.glb"), Format::Glb, &late).unwrap_err();
    assert!(error.to_string().contains("no frame from 30 s"), "{error}");
}

#[test]
fn from_the_origin_it_starts_there_facing_forward() {
    let (played, _) = edited(stray_walk(), |settings| settings.from_origin = true);
    assert!(horizontal(played.rig.centre_of_mass(&played.postures[0])).norm() < 1e-4);
    assert!(rotation::heading(played.rig.extract(&played.postures[0]).body.rotation).abs() < 0.02);
}

#[test]
fn a_loop_is_one_stride_that_meets_itself_with_the_feet_planted_at_any_rate() {
    for hertz in [30.0, 47.0] {
        let (played, report) = edited(stray_walk(), |settings| {
            settings.find_loop = true;
            settings.from_origin = true;
            settings.fps = FrameRate::new(hertz);
        });
        assert!(report.looping && report.footsteps.unwrap().len() == 2 && report.feet.unwrap().after.slide_cm_s < 0.2);
        let cycle = played.rig.cycle_of(&played.motion).unwrap();
        assert!(cycle.position.x.abs() < 1e-3 && cycle.position.z > 0.5 && rotation::angle(cycle.rotation) < 1e-3);
        for (bone, _) in played.rig.bones().mapped() {
            let track = played.track(bone);
            let jolt = ((track[1] - track[0]) - (track[track.len() - 1] - track[track.len() - 2])).norm();
            let usual = track.windows(3).map(|three| (three[0] + three[2] - three[1] * 2.0).norm()).fold(0.0, f32::max);
            assert!((cycle.point(track[0]) - track[track.len() - 1]).norm() < 1e-3 && jolt < 1.5 * usual, "{bone}");
        }
    }
}

#[test]
fn a_loop_in_place_keeps_its_feet_still_when_it_is_moved_at_the_reported_speed() {
    let in_place = |settings: &mut JobOptions| (settings.find_loop, settings.root_motion) = (true, RootMotion::InPlace);
    let (played, report) = edited(stray_walk(), in_place);
    let step = Vec3::z() * report.speed_m_s.unwrap() / 30.0;
    let toes = played.track(Bone::LeftToes);
    let still = toes.windows(2).filter(|pair| horizontal(pair[1] + step - pair[0]).norm() < 1e-4).count();

    assert!(3 * still > toes.len(), "{still} of {}", toes.len());

    // A source that is in place already tells its speed by its feet.
    let (_, again) = edited(as_bvh(&played.rig, &played.motion), in_place);
    assert!((again.speed_m_s.unwrap() / report.speed_m_s.unwrap() - 1.0).abs() < 0.05);
}
