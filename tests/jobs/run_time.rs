//! What the tests of the run time share.

use anim_math::{FrameRate, horizontal, rotation};
use animator::*;
use clip_format::{ClipBuilder, ClipInfo, Frame};
use muscle_space::{Bone, MusclePose};
use surefoot_tests::{Played, reference, rig_of, scene};

pub(crate) const TICK_S: f64 = 1.0 / 60.0;

pub(crate) fn baked(name: &str) -> Clip {
    let Played { rig, motion, .. } = Played::of(&reference(&format!("{name}.bvh")).bytes);
    Clip::new(retarget::bake(&rig, &motion, &Default::default()).unwrap().clip).unwrap()
}

pub(crate) fn stout() -> Animator {
    Animator::new(rig_of(&scene(&reference("stout.glb").bytes)))
}

/// One second of the T-pose, as `change` alters it at each time. It has one event, at 0.5 s.
pub(crate) fn made(change: impl Fn(f32, &mut MusclePose)) -> Clip {
    let (rig, mut info) = (Rig::standard(), ClipInfo::new("made", FrameRate::THIRTY));
    info.events.push(clip_format::Event::new("clap", 0.5));
    let mut builder = ClipBuilder::new(info);
    for index in 0..=30u8 {
        let mut frame = Frame::new(rig.extract(rig.stance()));
        frame.grounding = Some(Default::default());
        change(f32::from(index) / 30.0, &mut frame.pose);
        builder.push(&frame);
    }
    Clip::new(builder.finish().unwrap()).unwrap()
}

pub(crate) fn travelling(path: impl Fn(f32) -> (Vec3, f32)) -> Clip {
    made(|time, pose| {
        pose.carry(Rigid { position: path(time).0 / 0.85, rotation: rotation::about(Vec3::y(), path(time).1) })
    })
}

pub(crate) fn nod() -> Muscle {
    Muscle::from_name("Head Nod Down-Up").unwrap()
}

pub(crate) fn muscle(animator: &Animator, muscle: Muscle) -> f32 {
    Rig::standard().extract(animator.posture()).get(muscle).unwrap()
}

pub(crate) fn playing<S: BodySkill>(animator: &mut Animator, name: &str, skill: S, fade_s: f32) -> Handle<Bound<S>> {
    let handle = animator.add_skill(
        animator.base_layer(),
        name,
        skill,
        SkillSettings::fading(Fade::linear(fade_s), Fade::linear(fade_s)),
    );
    animator.play(name).unwrap();
    handle
}

pub(crate) fn tick(animator: &mut Animator, dt_s: f64) {
    animator.update(dt_s, &Surface::level(0.0));
}

pub(crate) fn world(animator: &Animator, bone: Bone) -> Vec3 {
    animator.place().point(animator.posture().position(bone))
}

/// How far toes move along the floor while their clips' blend says that they are planted, in `ticks` ticks.
pub(crate) fn slide(animator: &mut Animator, ticks: usize, mut before_tick: impl FnMut(usize, &mut Animator)) -> f32 {
    let (mut total, mut last) = (0.0, [None; 2]);
    for index in 0..ticks {
        before_tick(index, animator);
        tick(animator, TICK_S);
        for side in Side::BOTH {
            let toe = (animator.contact(side) > 0.5).then(|| horizontal(world(animator, Bone::LeftToes.on(side))));
            total += toe
                .zip(std::mem::replace(&mut last[side.index()], toe))
                .map_or(0.0, |(now, before)| (now - before).norm());
        }
    }
    total
}

/// The mean velocity over `ticks` more on a level floor.
pub(crate) fn velocity(animator: &mut Animator, ticks: u16) -> Vec3 {
    let before = animator.place().position;
    (0..ticks).for_each(|_| tick(animator, TICK_S));
    (animator.place().position - before) / (f32::from(ticks) * TICK_S as f32)
}
