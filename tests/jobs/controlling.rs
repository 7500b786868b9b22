//! What a game's controller asks of the run time.

use anim_math::rotation;
use animator::*;
use muscle_space::Bone;

use crate::run_time::*;

#[test]
fn the_speed_of_a_walk_that_is_inertialized_into_a_run_stays_between_the_two() {
    let (mut animator, [walk, run]) = (stout(), ["walk", "run"].map(baked));
    let [slow, fast] = [&walk, &run].map(|clip| clip.speed_m_s(animator.rig()));
    playing(&mut animator, "walk", ClipPlayer::looping(&walk), 0.2);
    velocity(&mut animator, 50);
    let mut settings = SkillSettings::default();
    settings.inertialize = true;
    animator.add_skill(animator.base_layer(), "run", ClipPlayer::looping(&run), settings);
    animator.play("run").unwrap();
    for _ in 0..60 {
        let speed = velocity(&mut animator, 1).z;
        assert!((0.85 * slow..1.15 * fast).contains(&speed), "{speed} is not from {slow} to {fast}");
    }
}

#[test]
fn a_blend_space_places_its_clips_by_itself_and_goes_at_the_speed_of_its_point() {
    let clips = ["idle", "walk", "run"].map(baked);
    let rig = stout().rig().clone();
    let [_, walk, run] = clips.each_ref().map(|clip| clip.speed_m_s(&rig));
    assert!((run / walk - 2.5).abs() < 0.05 && clips[1].footsteps().len() == 4 && clips[1].turn_rate().abs() < 0.01);
    for wanted in [walk / 2.0, (walk + run) / 2.0] {
        let (mut animator, mut space) = (stout(), BlendSpace::by_speed(&clips.each_ref(), &rig).unwrap());
        space.set(wanted);
        playing(&mut animator, "move", space, 0.2);
        assert!((velocity(&mut animator, 600).z / wanted - 1.0).abs() < 0.03);
        let mut steps = 0;
        let slid = slide(&mut animator, 300, |_, animator| steps += animator.events().len());
        assert!(slid < 0.05 && steps >= 8, "at {wanted} m/s: {slid} m in {steps} steps");
    }
}

#[test]
fn a_gaze_whose_target_passes_behind_the_head_turns_at_a_human_rate() {
    let mut animator = stout();
    playing(&mut animator, "idle", ClipPlayer::looping(&baked("idle")), 0.2);
    let layer = animator.add_layer();
    let gaze = animator.add_skill(layer, "look", LookAt::new(Vec3::new(3.0, 1.2, -2.0)), Default::default());
    animator.play("look").unwrap();
    velocity(&mut animator, 60);
    for step in 0..120u8 {
        let before = animator.posture().turn(Bone::Head);
        animator.skill_mut(gaze).unwrap().target.x = 3.0 - 0.05 * f32::from(step);
        tick(&mut animator, TICK_S);
        assert!(rotation::angle_between(before, animator.posture().turn(Bone::Head)) < 0.2, "{step}");
    }
}

#[test]
fn a_stopped_loop_freezes_as_it_fades_unless_it_is_set_to_play_on() {
    for plays_on in [false, true] {
        let (mut animator, mut settings) = (stout(), SkillSettings::fading(Fade::linear(1.0), Fade::linear(1.0)));
        settings.plays_on = plays_on;
        let walk = animator.add_skill(animator.base_layer(), "walk", ClipPlayer::looping(&baked("walk")), settings);
        animator.play("walk").unwrap();
        tick(&mut animator, 0.5);
        animator.call("walk", Call::Stop).unwrap();
        velocity(&mut animator, 30);
        assert!((animator.skill(walk).unwrap().time_s() - if plays_on { 1.0 } else { 0.5 }).abs() < 0.02);
    }
}

#[test]
fn a_copy_gives_the_same_poses_for_the_same_ticks_and_a_closure_is_named_as_the_obstacle() {
    let (mut animator, stairs) = (stout(), Profile::new(vec![[1.0, 0.0], [1.0, 0.1], [3.0, 0.4]]).unwrap());
    playing(&mut animator, "walk", ClipPlayer::looping(&baked("walk")), 0.2);
    (0..50).for_each(|_| animator.update(TICK_S, &stairs));
    playing(&mut animator, "run", ClipPlayer::looping(&baked("run")), 1.0);
    animator.update(TICK_S, &stairs);
    let mut saved = animator.try_clone().unwrap();
    let replay = |animator: &mut Animator| {
        let step = |_| {
            animator.update(TICK_S, &stairs);
            (world(animator, Bone::LeftToes), world(animator, Bone::Head), animator.events().len())
        };
        Vec::from_iter((0..120).map(step))
    };
    assert_eq!(replay(&mut animator), replay(&mut saved));

    playing(&mut animator, "mine", |_: &mut Context, _: &BodyDofs| {}, 0.2);
    assert!(animator.try_clone().unwrap_err().to_string().contains("mine"));
}

#[test]
fn a_skill_is_removed_and_a_layers_fades_are_changed() {
    let mut animator = Animator::new(Rig::standard());
    playing(&mut animator, "low", ClipPlayer::looping(&made(|_, pose| pose.set(nod(), -0.5))), 0.1);
    let (layer, high) = (animator.add_layer(), made(|_, pose| pose.set(nod(), 0.5)));
    let high = animator.add_skill(layer, "high", ClipPlayer::looping(&high), Default::default());
    animator.set_fades(layer, Fade::linear(2.0), Fade::linear(2.0));
    animator.play("high").unwrap();
    tick(&mut animator, 1.0);
    assert!(muscle(&animator, nod()).abs() < 1e-3);

    assert!(animator.remove_skill(high) && !animator.remove_skill(high) && animator.skill(high).is_none());
    tick(&mut animator, TICK_S);
    assert!((muscle(&animator, nod()) + 0.5).abs() < 1e-3 && animator.play("high").is_err());
}

#[test]
fn an_additive_clip_adds_its_difference_from_its_reference() {
    let constant = |value| made(|_, pose| pose.set(nod(), value));
    let mut animator = Animator::new(Rig::standard());
    playing(&mut animator, "base", ClipPlayer::looping(&constant(0.1)), 0.1);
    playing(&mut animator, "added", ClipPlayer::looping(&constant(0.7)).added_from(&constant(0.3), 0.0), 0.1);
    tick(&mut animator, 0.5);
    assert!((muscle(&animator, nod()) - 0.5).abs() < 1e-3);
}

#[test]
fn a_clip_tells_of_its_end_once_and_a_loop_never() {
    for (ending, speed, ends) in [(Ending::Hold, 1.0, 1), (Ending::Stop, -1.0, 1), (Ending::Loop, 1.0, 0)] {
        let (mut animator, mut player) = (stout(), ClipPlayer::once(&made(|_, _| {})));
        player.ending = ending;
        player.speed = speed;
        playing(&mut animator, "clip", player, 0.2);
        let heard = (0..200).filter(|_| {
            tick(&mut animator, TICK_S);
            animator.events().iter().any(|event| matches!(event, Event::Ended { .. }))
        });
        assert_eq!(heard.count(), ends, "{ending:?}");
    }
}

#[test]
fn a_skill_from_outside_gives_a_whole_pose_whose_feet_are_locked_as_it_travels() {
    let rig = muscle_space::Rig::standard();
    let mut whole = animator::WholePose::default();
    whole.pose = rig.extract(rig.stance());
    whole.velocity_m_s = animator::Vec3::z() * 0.05;
    whole.contacts = [[1.0; 2], [0.0; 2]];
    let mut animator = animator::Animator::new(rig);
    let skill = move |tick: &mut animator::Context, body: &animator::BodyDofs| body.set_pose(tick, &whole);
    animator.add_skill(animator.base_layer(), "live", skill, Default::default());
    animator.play("live").unwrap();
    let mut toes_after = |ticks: usize| {
        (0..ticks).for_each(|_| animator.update(1.0 / 60.0, &animator::Surface::level(0.0)));
        let bones = [muscle_space::Bone::LeftToes, muscle_space::Bone::RightToes];
        bones.map(|bone| animator.place().point(animator.posture().position(bone)).z)
    };
    let (before, after) = (toes_after(10), toes_after(60));
    assert!(
        (after[0] - before[0]).abs() < 0.005 && (after[1] - before[1] - 0.05).abs() < 0.005,
        "{before:?} {after:?}"
    );
}
