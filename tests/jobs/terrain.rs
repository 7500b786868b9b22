//! The reference walk, made for a level floor, taken over real ground by the animator.

use std::cell::Cell;

use anim_math::rotation;
use animator::*;
use muscle_space::Bone;

use crate::run_time::*;

fn walker() -> Animator {
    let mut animator = stout();
    playing(&mut animator, "walk", ClipPlayer::looping(&baked("walk")), 0.2);
    animator
}

/// A plane through the origin that rises by these grades along X and Z.
fn plane(along_x: f32, along_z: f32) -> impl Fn(Vec3) -> Option<Surface> {
    let normal = Vec3::new(-along_x, 1.0, -along_z).normalize();
    move |point| Some(Surface { normal, ..Surface::level(along_x * point.x + along_z * point.z) })
}

/// Treads of 0.28 m, from a metre ahead.
fn stairs(rise_m: f32) -> impl Fn(Vec3) -> Option<Surface> {
    move |point| Some(Surface::level(rise_m * ((point.z - 1.0) / 0.28).ceil().max(0.0)))
}

/// Walks for five seconds on ground that is carried to `place` at each time, and checks the toes in its own space.
fn keeps_its_footing(name: &str, ground: impl Fn(Vec3) -> Option<Surface>, place: impl Fn(f32) -> Rigid) -> Animator {
    let (mut animator, mut held, mut slid_m, mut planted) = (walker(), [None; 2], 0.0, 0);
    for index in 1..=300u16 {
        let time = f32::from(index) / 60.0;
        let (to_own, queries) = (place(time).inverse(), Cell::new(0));
        let carried = |point: Vec3| {
            queries.set(queries.get() + 1);
            let (own, here) = (to_own.point(point), ground(to_own.point(point))?);
            let velocity = (place(time + 0.01).point(own) - place(time - 0.01).point(own)) / 0.02;
            Some(Surface { height_m: here.height_m + place(time).position.y, velocity, ..here })
        };
        animator.update(TICK_S, &carried);
        assert!(queries.get() <= MOST_GROUND_QUERIES && !animator.is_airborne(), "{name}: {queries:?}");
        for side in Side::BOTH {
            let toe = to_own.point(world(&animator, Bone::LeftToes.on(side)));
            let (height, is_planted) = (toe.y - ground(toe).unwrap().height_m, animator.contact(side) > 0.99);
            // Going down, a long shoe stands on its heel's tread, and its toes overhang.
            let under_ankle = ground(to_own.point(world(&animator, Bone::LeftFoot.on(side)))).unwrap().height_m;
            let hover = height.min(toe.y - under_ankle);
            assert!(height > 0.0 && (!is_planted || hover < 0.05), "{name}: {height} m up at {time} s");
            let before = std::mem::replace(&mut held[side.index()], is_planted.then_some(toe));
            slid_m += before.filter(|_| is_planted).map_or(0.0, |before| (toe - before).norm());
            planted += usize::from(is_planted);
        }
    }
    assert!(planted > 100 && slid_m < 0.05, "{name}: the toes slid {slid_m} m in {planted} ticks");
    animator
}

#[test]
fn a_walk_keeps_its_footing_up_down_and_across_slopes_and_on_stairs() {
    let still = |_| Rigid::default();
    for (name, along_x, along_z) in [("up", 0.0, 0.3), ("down", 0.0, -0.3), ("across", 0.3, 0.0), ("aslant", -0.2, 0.2)]
    {
        let end = keeps_its_footing(name, plane(along_x, along_z), still).place().position;
        assert!(end.z > 2.0 && end.x.abs() < 0.05 && (end.y - along_z * end.z).abs() < 0.1, "{name}: {end}");
    }
    for rise_m in [0.1, -0.1] {
        assert!(keeps_its_footing("stairs", stairs(rise_m), still).place().position.y / rise_m > 4.0);
    }
}

#[test]
fn a_walk_rides_a_platform_that_moves_and_turns() {
    let place = |time: f32| Rigid {
        position: Vec3::new(1.5, 0.2, -0.5) * time,
        rotation: rotation::about(Vec3::y(), 0.4 * time),
    };
    let on_still_ground = keeps_its_footing("still", plane(0.0, 0.0), |_| Rigid::default()).place();
    let ridden = place(5.0).inverse() * keeps_its_footing("riding", plane(0.0, 0.0), place).place();
    assert!((ridden.position - on_still_ground.position).norm() < 0.1, "{ridden:?}");
    assert!(rotation::angle_between(ridden.rotation, on_still_ground.rotation) < 0.03);
}

#[test]
fn off_a_ledge_it_is_airborne_until_the_game_has_brought_it_down() {
    let (mut animator, ledge) = (walker(), Profile::new(vec![[1.0, 0.0], [1.0, -3.0]]).unwrap());
    let mut changes = Vec::new();
    for _ in 0..300 {
        if animator.is_airborne() {
            animator.set_place(animator.place().position - Vec3::y() * 0.05, animator.heading());
        }
        animator.update(TICK_S, &ledge);
        let place = animator.place().position;
        assert!(world(&animator, Bone::LeftToes).y > place.y - 0.3, "a foot reaches into the drop at {place}");
        for event in animator.events() {
            let is_step = matches!(event, Event::Footstep { .. });
            assert!(!(is_step && animator.is_airborne()));
            changes.extend((!is_step).then(|| (event.name().to_owned(), place.y.round())));
        }
    }
    assert_eq!(changes, [("Airborne".into(), 0.0), ("Landed".into(), -3.0)]);
}

#[test]
fn a_ground_that_answers_nothing_or_nonsense_is_no_ground_and_leaves_no_trace() {
    let nonsense = Vec3::repeat(f32::NAN);
    let answers = [
        (None, true),
        (Some(Surface::level(f32::NAN)), true),
        (Some(Surface::level(f32::INFINITY)), true),
        (Some(Surface { normal: nonsense, velocity: nonsense, height_m: 0.0 }), false),
    ];
    for (answer, is_airborne) in answers {
        let mut animator = walker();
        for index in 0..240 {
            let is_broken = (60..120).contains(&index);
            animator.update(TICK_S, &|_| if is_broken { answer } else { Some(Surface::level(0.0)) });
            assert_eq!(animator.is_airborne(), is_broken && is_airborne, "{answer:?}");
            assert!((-0.02..0.3).contains(&world(&animator, Bone::LeftToes).y), "{answer:?} at {index}");
        }
    }
}
