//! The reference walk, made for a flat floor, taken up a slope and up stairs by the run-time lock.

use anim_math::{Rigid, Side, Vec3};
use anim_scene::Motion;
use foot_lock::{FootLock, LockInput, LockSettings, Surface};
use ik_solvers::{Leg, LegSettings, solve_leg};
use muscle_space::{Bone, Placement, Posture};
use surefoot_tests::*;

const GRADE: f32 = 0.2;

fn slope(point: Vec3) -> Option<Surface> {
    Some(Surface { normal: Vec3::new(0.0, 1.0, -GRADE).normalize(), ..Surface::level(GRADE * point.z) })
}

/// One tread for each step of the walk.
fn stairs(point: Vec3) -> Option<Surface> {
    Some(Surface::level(GRADE * 0.66 * ((point.z + 0.25) / 0.66).floor()))
}

/// The game carries the body up a ramp, as a character controller does. Returns each frame's locked feet too.
fn climb(ground: fn(Vec3) -> Option<Surface>) -> (Played, Vec<[bool; 2]>) {
    let Played { rig, motion, .. } = Played::of(&reference("walk.bvh").bytes);
    let clip = retarget::bake(&rig, &motion, &Default::default()).unwrap().clip;
    let (mut locks, mut locked, mut posture) = ([FootLock::default(); 2], Vec::new(), Posture::default());
    let climbing = Motion::record("climb", motion.rate(), motion.frame_count(), rig.skeleton(), |index, joints| {
        let mut frame = clip.frame(index);
        let floor_m = GRADE * frame.pose.pelvis.unwrap().position.z * rig.leg_length_m() - 0.04;
        frame.pose.carry(Rigid { position: Vec3::y() * floor_m / rig.leg_length_m(), ..Rigid::default() });
        rig.play(&frame.pose, Placement::Pelvis, &mut posture);
        locked.push(Side::BOTH.map(|side| {
            let is_planted = |index| clip.frame(index).grounding.unwrap().contacts[side.index()] > 0.5;
            let mut input = LockInput::new(rig.toe_point(&posture, side), is_planted(index));
            input.next_contact_s = (0..10).find(|ahead| is_planted(index + ahead)).map(|ahead| ahead as f32 / 30.0);
            input.animated_floor_m = Some(floor_m);
            let held = locks[side.index()].update(1.0 / 30.0, &input, &ground, &LockSettings::default());

            let bones = Bone::leg(side);
            let [hip, knee, ankle, toe] = bones.map(|bone| posture.position(bone));
            let leg = Leg {
                hip,
                knee,
                ankle,
                toe,
                toe_end: toe + posture.turn(bones[3]) * Vec3::z() * 0.05,
                hinge: posture.turn(bones[0]) * Vec3::x(),
            };
            let mut settings = LegSettings::default();
            settings.reach.stretch = 0.05;
            let solved = solve_leg(&leg, held.toe, held.ground, &settings);
            for ((bone, position), turn) in
                bones.into_iter().zip([hip, solved.leg.knee, solved.leg.ankle, solved.leg.toe]).zip(solved.turns)
            {
                posture.place(bone, position, turn * posture.turn(bone));
            }
            held.is_locked
        }));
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
