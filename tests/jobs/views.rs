//! What a view says is true of what it shows.

use anim_math::{FrameRate, Vec3, rotation};
use anim_scene::Motion;
use surefoot::stage::Staging;
use surefoot::{Character, Format, JobOptions, RootMotion, Source, View};
use surefoot_tests::*;

fn view_of(motion: &Source, change: impl FnOnce(&mut JobOptions)) -> View {
    let motion = &motion.clone().with(change);
    Character::open(&source("stout.glb")).unwrap().retarget_with_views(motion, Format::Glb).unwrap().1.remove(0)
}

/// The turning walk with its left toes rolled, which no muscle holds: far in frame 15, and less so in frame 60.
fn lossy() -> Source {
    let (scene, layout) = bvh_io::read(&reference("turn.bvh").bytes).unwrap();
    let (skeleton, motion) = (&scene.skeleton, &scene.motions[0]);
    let changed = Motion::record("turn", motion.rate(), motion.frame_count(), skeleton, |frame, pose| {
        motion.write_local_pose(skeleton, frame, pose);
        let roll = [(15, 0.6), (60, 0.3)].into_iter().find(|&(own, _)| own == frame).map_or(0.0, |(_, roll)| roll);
        pose[skeleton.find("LeftToes").unwrap()].rotation *= rotation::about(Vec3::z(), roll);
    });
    in_memory("turn.bvh", bvh_io::write(skeleton, &changed.unwrap(), &layout).unwrap())
}

#[test]
fn a_part_has_only_its_own_losses_at_the_times_when_they_show() {
    let losses = |start_s, end_s| {
        let view = view_of(&lossy(), |settings| {
            settings.start = start_s;
            settings.end = end_s;
            settings.fps = FrameRate::new(48.0);
        });
        let times_s = Staging::of(&view).loss_times_s.clone().unwrap();
        let losses = view.report.losses.iter().zip(times_s);
        Vec::from_iter(losses.map(|(loss, time_s)| (loss.frame, loss.size.round(), (time_s * 100.0).round())))
    };
    assert_eq!(losses(None, None), [(15, 34.0, 50.0)]);
    assert_eq!(losses(Some(surefoot::Seconds(1.2)), None), [(60, 17.0, 80.0)]);
    assert_eq!(losses(Some(surefoot::Seconds(0.8)), Some(surefoot::Seconds(1.8))), []);
}

#[test]
fn a_clip_in_place_slides_as_its_figures_say() {
    for name in ["turn.bvh", "jump.bvh"] {
        let traces = |root_motion| {
            let view = view_of(&source(name), |settings| settings.root_motion = root_motion);
            Staging::of(&view).result.traces.clone().unwrap()
        };
        let (in_place, in_world) = (traces(RootMotion::InPlace), traces(RootMotion::Hips));
        assert!(in_place.speeds_m_s == in_world.speeds_m_s && in_place.toes != in_world.toes);
        assert!(in_place.slides.iter().flatten().all(|slide| slide.norm() < 0.005), "{name}");
    }
}

#[test]
fn copied_rotations_are_marked_inside_the_body_and_the_result_far_less() {
    let mut wide = source("stout.glb");
    wide.rig = Some(in_memory("wide.toml", "[solids]\nHips = 1.7").file);
    let target = Character::open(&wide).unwrap();
    let view = target.retarget_with_views(&source("walk.bvh"), Format::Glb).unwrap().1.remove(0);
    let Staging { before, result, .. } = Staging::of(&view);
    let marks = [before.as_ref().unwrap(), result]
        .map(|act| act.traces.as_ref().unwrap().inside.iter().flatten().flatten().count());
    assert!(marks[0] > 50 && marks[1] < marks[0] / 4, "{marks:?}");
}
