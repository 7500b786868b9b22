//! The reference walk, made for a flat floor, taken up a slope and up stairs by the animator.

use anim_math::{FrameRate, Side, Vec3};
use anim_scene::Motion;
use animator::{Animator, Clip, ClipPlayer, Surface};
use muscle_space::Bone;
use surefoot_tests::*;

const GRADE: f32 = 0.2;

fn slope(point: Vec3) -> Option<Surface> {
    Some(Surface { normal: Vec3::new(0.0, 1.0, -GRADE).normalize(), ..Surface::level(GRADE * point.z) })
}

/// One tread for each step of the walk.
fn stairs(point: Vec3) -> Option<Surface> {
    Some(Surface::level(GRADE * 0.66 * ((point.z + 0.25) / 0.66).floor()))
}

/// The character moves itself. Returns each frame's locked feet too.
fn climb(ground: fn(Vec3) -> Option<Surface>) -> (Played, Vec<[bool; 2]>) {
    let Played { rig, motion, .. } = Played::of(&reference("walk.bvh").bytes);
    let clip = Clip::new(retarget::bake(&rig, &motion, &Default::default()).unwrap().clip).unwrap();
    let (mut animator, mut locked) = (Animator::new(rig.clone()), Vec::new());
    animator.add_skill(animator.base_layer(), "walk", ClipPlayer::looping(&clip), Default::default());
    animator.play("walk").unwrap();
    let climbing = Motion::record("climb", FrameRate::SIXTY, 240, rig.skeleton(), |_, joints| {
        animator.update(1.0 / 60.0, &ground);
        locked.push(Side::BOTH.map(|side| animator.contact(side) > 0.99));
        let (mut posture, place) = (animator.posture().clone(), animator.place());
        let (position, turn) = (place.point(posture.position(Bone::Hips)), place.rotation * posture.turn(Bone::Hips));
        rig.move_bone(&mut posture, Bone::Hips, position, turn);
        rig.write_local_pose(&posture, joints);
    });
    (Played::new(&rig, climbing.unwrap()), locked)
}

#[test]
fn the_walk_keeps_its_footing_on_a_slope_and_on_stairs() {
    for (name, ground) in [("slope", slope as fn(_) -> _), ("stairs", stairs)] {
        let (played, locked) = climb(ground);
        // Left for anyone who wants to look.
        std::fs::write(
            format!("{}/{name}.bvh", env!("CARGO_TARGET_TMPDIR")),
            as_bvh(&played.rig, &played.motion).file.bytes,
        )
        .unwrap();
        let hips = played.track(Bone::Hips);
        assert!(hips[hips.len() - 1].y - hips[0].y > 0.7, "{name}: it did not climb");
        for side in Side::BOTH {
            let toes = played.track(Bone::LeftToes.on(side));
            let height = |frame: usize| toes[frame].y - ground(toes[frame]).unwrap().height_m;
            assert_eq!(
                (0..toes.len()).map(|frame| (frame, height(frame))).find(|(_, height)| *height < 0.0),
                None,
                "{name}"
            );
            let held: Vec<usize> = (1..toes.len())
                .filter(|&frame| locked[frame - 1][side.index()] && locked[frame][side.index()])
                .collect();
            let slide: f32 = held.iter().map(|&frame| (toes[frame] - toes[frame - 1]).norm()).sum();
            assert!(held.len() > 25 && slide < 0.03, "{name}: the toe slid {slide} m");
        }
    }
}
