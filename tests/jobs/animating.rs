//! The run time, on the reference clips and on clips made for one case.

use std::f32::consts::FRAC_PI_2;

use anim_math::rotation;
use animator::*;
use muscle_space::Bone;

use crate::run_time::*;

#[test]
fn clips_that_go_different_ways_fade_into_a_straight_path() {
    let mut animator = Animator::new(Rig::standard());
    playing(&mut animator, "west", ClipPlayer::looping(&travelling(|time| (Vec3::x() * -time, -FRAC_PI_2))), 1.0);
    tick(&mut animator, 0.5);
    playing(&mut animator, "north", ClipPlayer::looping(&travelling(|time| (Vec3::z() * time, 0.0))), 1.0);
    for step in 1..=20u8 {
        tick(&mut animator, 0.1);
        assert!((animator.place().position - Vec3::z() * (0.5 + 0.1 * f32::from(step))).norm() < 1e-4);
    }
}

#[test]
fn root_motion_sums_exactly_when_stepped_looped_reversed_and_sought() {
    let on_circle = |turn: f32| Vec3::new(1.0 - turn.cos(), 0.0, turn.sin());
    let turn = travelling(|time| (on_circle(FRAC_PI_2 * time), FRAC_PI_2 * time));
    let cases: [(Ending, f32, &[f64], f32); 4] = [
        (Ending::Stop, 1.0, &[0.3; 6], 1.0),
        (Ending::Loop, 1.0, &[2.5], 2.5),
        (Ending::Loop, -1.0, &[0.3, 1.2], -1.5),
        (Ending::Hold, -1.0, &[0.3; 6], -1.0),
    ];
    for (ending, speed, steps, quarters) in cases {
        let (mut animator, mut player) = (Animator::new(Rig::standard()), ClipPlayer::one_shot(&turn));
        player.ending = ending;
        player.speed = speed;
        let handle = playing(&mut animator, "turn", player, 1.0);
        steps.iter().for_each(|&dt_s| tick(&mut animator, dt_s));
        animator.skill_mut(handle).unwrap().seek(0.2);
        tick(&mut animator, 0.0);
        let place = animator.place();
        assert!((place.position - on_circle(FRAC_PI_2 * quarters)).norm() < 3e-3, "{ending:?} at {speed}: {place:?}");
        assert!(rotation::angle_between(place.rotation, rotation::about(Vec3::y(), FRAC_PI_2 * quarters)) < 1e-4);
    }
}

#[test]
fn a_mirrored_turn_goes_the_other_way() {
    let end = |mirror| {
        let (mut animator, mut player) = (stout(), ClipPlayer::one_shot(&baked("turn")));
        player.mirror = mirror;
        playing(&mut animator, "turn", player, 0.2);
        (0..150).for_each(|_| tick(&mut animator, TICK_S));
        world(&animator, if mirror { Bone::RightToes } else { Bone::LeftToes })
    };
    assert!((end(true) - end(false).component_mul(&Vec3::new(-1.0, 1.0, 1.0))).norm() < 1e-3);
}

#[test]
fn an_ended_clip_fades_into_another_alike_in_either_order_of_adding() {
    let clips = [("rise", made(|time, pose| pose.set(nod(), time))), ("low", made(|_, pose| pose.set(nod(), -1.0)))];
    for order in [[0, 1], [1, 0]] {
        let mut animator = Animator::new(Rig::standard());
        for (name, clip) in order.map(|index| &clips[index]) {
            animator.add_skill(
                animator.base_layer(),
                name,
                ClipPlayer::one_shot(clip),
                SkillSettings::fading(Fade::linear(1.0), Fade::linear(1.0)),
            );
        }
        animator.play("rise").unwrap();
        (0..5).for_each(|_| tick(&mut animator, 0.25));
        animator.play("low").unwrap();
        for expected in [0.5, 0.0, -0.5] {
            tick(&mut animator, 0.25);
            assert!((muscle(&animator, nod()) - expected).abs() < 1e-3);
        }
    }
}

#[test]
fn a_constant_clip_added_to_itself_is_the_base_pose_and_a_moving_one_adds() {
    for (slope, expected) in [(0.0, 0.4), (1.0, 0.4 + 0.5 * 0.5)] {
        let mut animator = Animator::new(Rig::standard());
        playing(&mut animator, "base", ClipPlayer::looping(&made(|_, pose| pose.set(nod(), 0.4))), 1.0);
        let mut added = ClipPlayer::one_shot(&made(|time, pose| pose.set(nod(), 0.4 + slope * time)));
        added.additive = true;
        playing(&mut animator, "added", added, 1.0);
        tick(&mut animator, 0.5);
        assert!((muscle(&animator, nod()) - expected).abs() < 1e-3);
    }
}

#[test]
fn a_muscle_that_a_clip_lacks_has_no_weight_and_twist_blends_the_short_way() {
    let twist = Muscle::from_name("Left Forearm Twist In-Out").unwrap();
    let mut animator = Animator::new(Rig::standard());
    let full =
        made(|_, pose| [(nod(), 0.8), (twist, 1.9)].into_iter().for_each(|(muscle, value)| pose.set(muscle, value)));
    playing(&mut animator, "full", ClipPlayer::looping(&full), 1.0);
    let sparse = made(|_, pose| {
        pose.clear_muscles();
        pose.set(twist, -1.9);
        pose.set(Muscle::from_name("Neck Nod Down-Up").unwrap(), 0.0);
    });
    playing(&mut animator, "sparse", ClipPlayer::looping(&sparse), 1.0);
    tick(&mut animator, 0.25);
    assert!((muscle(&animator, nod()) - 0.8).abs() < 1e-3 && (muscle(&animator, twist) - 1.95).abs() < 1e-3);
}

#[test]
fn a_loop_whose_ends_do_not_meet_has_no_jump_and_tells_each_event_once() {
    let (mut animator, mut claps) = (Animator::new(Rig::standard()), 0);
    playing(&mut animator, "saw", ClipPlayer::looping(&made(|time, pose| pose.set(nod(), time))), 1.0);
    let mut last = 0.0;
    for _ in 0..600 {
        tick(&mut animator, 0.005);
        claps += animator.events().iter().filter(|event| event.name() == "clap").count();
        let now = muscle(&animator, nod());
        assert!((now - std::mem::replace(&mut last, now)).abs() < 0.03);
    }
    tick(&mut animator, 2.0);
    assert_eq!((claps, animator.events().len()), (3, 2));
}

#[test]
fn a_blend_space_keeps_its_clips_in_step() {
    let (walk, run, idle) = (baked("walk"), baked("run"), baked("wave"));
    let mut space = BlendSpace::line(&[(0.0, &idle), (1.2, &walk), (3.0, &run)]).unwrap();
    space.set(2.1);
    assert!(space.weights().zip([0.0, 0.5, 0.5]).all(|(weight, expected)| (weight - expected).abs() < 1e-5));
    let (mut animator, mut steps) = (stout(), Vec::new());
    playing(&mut animator, "move", space, 0.2);
    for index in 0..540 {
        tick(&mut animator, TICK_S);
        steps.extend(animator.events().iter().map(|event| (event.name().to_owned(), index)));
    }
    // At that speed, the mean of the two strides' lengths takes 49 ticks.
    assert!(
        steps.len() >= 19
            && steps.windows(3).all(|three| three[0].0 != three[1].0 && (47..=51).contains(&(three[2].1 - three[0].1))),
        "{steps:?}"
    );

    let mut plane = BlendSpace::plane(&[([0.0, 0.0], &idle), ([0.0, 1.0], &walk), ([1.0, 0.0], &run)]).unwrap();
    plane.set_point([0.0, 0.25]);
    assert_eq!(plane.weights().collect::<Vec<_>>(), [0.75, 0.25, 0.0]);
    assert!(matches!(BlendSpace::line(&[(1.0, &walk), (1.0, &run)]), Err(AnimatorError::SamePoint(_))));
}

#[test]
fn the_lock_cuts_the_slide_of_a_blend_at_least_five_times() {
    let clips = ["walk", "run", "turn", "wave"].map(|name| (name, baked(name)));
    let [free, locked] = [None, Some(LockSettings::default())].map(|lock| {
        let mut animator = stout();
        animator.settings.lock = lock;
        let upper = animator.add_layer();
        for (name, clip) in &clips {
            let mut settings = SkillSettings::fading(Fade::eased(0.4), Fade::eased(0.4));
            settings.mask = (*name == "wave").then(|| animator.dofs().mask(Mask::UPPER_BODY));
            animator.add_skill(
                if *name == "wave" { upper } else { animator.base_layer() },
                name,
                ClipPlayer::looping(clip),
                settings,
            );
        }
        let cues = [(0, "walk"), (60, "wave"), (132, "run"), (216, "turn")];
        slide(&mut animator, 400, |index, animator| {
            cues.iter().filter(|cue| cue.0 == index).for_each(|cue| animator.play(cue.1).unwrap())
        })
    });
    println!("slide {free} m, and {locked} m with the lock");
    assert!(free > 5.0 * locked, "{free} m, and {locked} m with the lock");
}

#[test]
fn feet_hold_when_the_game_moves_the_character_faster_than_its_clip() {
    let [free, locked] = [None, Some(LockSettings::default())].map(|lock| {
        let mut animator = stout();
        animator.settings.moves_itself = false;
        animator.settings.lock = lock;
        playing(&mut animator, "walk", ClipPlayer::looping(&baked("walk")), 0.2);
        slide(&mut animator, 300, |index, animator| {
            animator.set_place(Vec3::z() * (30.0 + 0.8 * index as f32 / 60.0), 0.0)
        })
    });
    assert!(free > 0.2 && locked < 0.05 * free, "{free} m, and {locked} m with the lock");
}

#[test]
fn a_character_walks_up_a_slope_with_its_toes_on_it() {
    let slope = |point: Vec3| {
        Some(Surface { normal: Vec3::new(0.0, 1.0, -0.15).normalize(), ..Surface::level(0.15 * point.z) })
    };
    let mut animator = stout();
    playing(&mut animator, "walk", ClipPlayer::looping(&baked("walk")), 0.2);
    for _ in 0..300 {
        animator.update(TICK_S, &slope);
        let toe = world(&animator, Bone::LeftToes);
        let height = toe.y - 0.15 * toe.z - 0.025;
        assert!(height > -0.005 && (animator.contact(Side::Left) < 0.9 || height < 0.01), "{height}");
    }
    assert!(animator.place().position.y > 0.4);
}

#[test]
fn look_at_reach_and_a_users_skill_lie_over_a_clip() {
    fn sendable<T: Send + Sync>(value: T) -> T {
        value
    }
    let (mut animator, target) = (sendable(Animator::new(Rig::standard())), Vec3::new(2.4, 1.3, 0.3));
    animator.set_place(Vec3::x() * 2.0, 0.5);
    playing(&mut animator, "wave", ClipPlayer::looping(&baked("wave")), 0.2);
    let (upper, shrug) = (animator.add_layer(), Muscle::from_name("Left Shoulder Down-Up").unwrap());
    animator.add_skill(upper, "look", LookAt::new(target), Default::default());
    animator.add_skill(upper, "reach", ReachFor::new(Limb::LeftArm, target), Default::default());
    animator.add_skill(
        upper,
        "shrug",
        move |tick: &mut Context, body: &BodyDofs| body.set_muscle(tick, shrug, body.muscle(tick, shrug) + 0.5),
        Default::default(),
    );
    ["look", "reach", "shrug"].iter().for_each(|name| animator.play(name).unwrap());
    tick(&mut animator, 0.5);
    let gaze = animator.place().rotation * animator.posture().turn(Bone::Head) * Vec3::z();
    assert!((world(&animator, Bone::LeftHand) - target).norm() < 1e-3 && (muscle(&animator, shrug) - 0.5).abs() < 1e-3);
    assert!(rotation::angle_between_directions(gaze, target - world(&animator, Bone::Head)) < 0.01);
    assert_eq!(animator.play("dance"), Err(AnimatorError::NoSuchSkill("dance".into())));
}

#[test]
fn a_name_means_its_newest_skill_and_a_skill_has_events_of_its_own() {
    struct Crier(&'static str, bool);
    impl BodySkill for Crier {
        fn update(&mut self, _: &mut Context, _: &BodyDofs) {
            self.1 = true;
        }

        fn take_events(&mut self, take: &mut dyn FnMut(Event)) {
            std::mem::take(&mut self.1).then_some(Event::Custom(self.0)).into_iter().for_each(take);
        }
    }
    let mut animator = stout();
    for word in ["old", "new"] {
        animator.add_skill(animator.base_layer(), "cry", Crier(word, false), Default::default());
    }
    animator.play("cry").unwrap();
    animator.update(TICK_S, &Surface::level(0.0));
    assert_eq!(animator.events().iter().map(Event::name).collect::<Vec<_>>(), ["new"]);
}
