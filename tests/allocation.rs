//! Per-frame code allocates nothing, and a small file can't ask for much memory.
#![allow(clippy::unwrap_used)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use anim_math::Vec3;
use clip_format::{Frame, MuscleClip};
use foot_lock::{FootLock, Ground, LockInput, LockSettings, Surface};
use muscle_space::{Placement, Posture, Rig};

const WALK: &[u8] = include_bytes!("golden/v1_walk.muscle");

thread_local! {
    static REQUESTED_BYTES: Cell<usize> = const { Cell::new(0) };
    static FREED_BYTES: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

#[allow(unsafe_code, reason = "an allocator can't be written without it")]
// SAFETY: every call is passed on to the system allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        REQUESTED_BYTES.set(REQUESTED_BYTES.get().saturating_add(layout.size()));
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        FREED_BYTES.set(FREED_BYTES.get().saturating_add(layout.size()));
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn bytes_requested_by(work: impl FnOnce()) -> usize {
    let before = REQUESTED_BYTES.get();
    work();
    REQUESTED_BYTES.get() - before
}

fn stairs(point: Vec3) -> Option<Surface> {
    Some(Surface::level(0.15 * (point.z / 0.3).floor().rem_euclid(8.0)))
}

fn guard() -> std::sync::Arc<animator::ArmGuard> {
    animator::ArmGuard::new(&Rig::standard(), &animator::Shape::stock(&Rig::standard())).into()
}

#[test]
fn sampling_playing_and_locking_allocate_nothing() {
    let (clip, rig) = (MuscleClip::from_bytes(WALK).unwrap(), Rig::standard());
    let (mut frame, mut posture, mut lock, mut joints) =
        (Frame::default(), Posture::default(), FootLock::default(), rig.skeleton().rest_pose().to_vec());
    let ticks = || {
        for tick in 0..100 {
            clip.sample(f64::from(tick) * 0.021, &mut frame);
            rig.play(&frame.pose, Placement::Pelvis, &mut posture);
            muscle_space::reach_goals(&rig, &frame.pose, Placement::Pelvis, &Default::default(), &mut posture);
            muscle_space::look_at(&rig, &mut posture, Vec3::x(), &Default::default());
            lock.update(
                0.021,
                &LockInput::new(Vec3::z(), tick % 20 < 10),
                &Surface::level(0.0),
                &LockSettings::default(),
            );
            rig.write_local_pose(&posture, &mut joints);
        }
    };
    assert_eq!(bytes_requested_by(ticks), 0);
}

#[test]
fn a_huge_length_anywhere_in_a_clip_asks_for_little_memory() {
    for (at, huge) in (24..1200)
        .flat_map(|at| [(at, &[252, 0, 0, 60, 0][..]), (at, &[253, 255, 255, 255, 255, 255, 255, 255, 15][..])])
    {
        let body = [&WALK[24..at], huge, &WALK[at + 1..]].concat();
        let bytes =
            [&WALK[..12], &(body.len() as u64).to_le_bytes(), &crc32fast::hash(&body).to_le_bytes(), &body].concat();
        let requested = bytes_requested_by(|| drop(MuscleClip::from_bytes(&bytes)));
        assert!(requested < 100 * bytes.len(), "{requested} bytes, for a change at byte {at}");
    }
}

#[test]
fn an_animator_allocates_nothing_after_set_up_whatever_is_called() {
    use animator::{Animator, BlendSpace, Call, Clip, ClipPlayer, Limb, LookAt, Mask, ReachFor, SkillSettings};

    let [walk, turn] =
        [WALK, include_bytes!("golden/v1_everything.muscle")].map(|bytes| Clip::from_bytes(bytes).unwrap());
    let mut animator = Animator::new(Rig::standard());
    animator.set_arm_guard(Some(guard()));
    let (base, upper, mut special) = (animator.base_layer(), animator.add_layer(), SkillSettings::default());
    special.inertialize = true;
    special.mask = Some(animator.dofs().mask(Mask::UPPER_BODY));
    animator.add_skill(base, "a", ClipPlayer::looping(&walk), Default::default());
    animator.add_skill(base, "b", ClipPlayer::one_shot(&turn), Default::default());
    let space =
        animator.add_skill(base, "c", BlendSpace::line(&[(0.0, &walk), (1.0, &turn)]).unwrap(), Default::default());
    animator.add_skill(upper, "d", ClipPlayer::looping(&turn), special);
    animator.add_skill(upper, "e", LookAt::new(Vec3::x()), Default::default());
    animator.add_skill(upper, "f", ReachFor::new(Limb::LeftLeg, Vec3::y()), Default::default());
    let mut joints = animator.rig().skeleton().rest_pose().to_vec();
    let ticks = || {
        for tick in 0..3000 {
            let call = [Call::Activate, Call::Stop, Call::Activate, Call::Suspend, Call::Resume][tick / 3 % 5];
            animator.call(["a", "b", "c", "d", "e", "f", "a"][tick % 7], call).unwrap();
            animator.skill_mut(space).unwrap().set(tick as f32 / 3000.0);
            let ground: &dyn Ground = if tick / 100 % 2 == 0 { &Surface::level(0.0) } else { &stairs };
            animator.update([0.016, 0.0, 0.1, 90.0][tick % 11 % 4], ground);
            animator.write_local_pose(&mut joints);
            assert!(joints.iter().all(anim_math::Transform::is_finite), "tick {tick}");
        }
    };
    assert_eq!(bytes_requested_by(ticks), 0);
}

#[test]
fn a_crowd_allocates_nothing_in_a_tick_and_keeps_little_for_each_member() {
    use animator::{Clip, ClipMix, Crowd, MixTrack};

    let walk = Clip::from_bytes(WALK).unwrap();
    let mut crowd = Crowd::new(Rig::standard());
    crowd.set_arm_guard(Some(guard()));
    for _ in 0..100 {
        crowd.join(ClipMix::in_step([(); 4].map(|()| MixTrack::looping(&walk))), Vec3::zeros(), 0.0);
    }
    assert!(crowd.size_in_memory() < 100 * 2200, "{}", crowd.size_in_memory());
    assert_eq!(bytes_requested_by(|| (0..50).for_each(|_| crowd.update(0.1, &Surface::level(0.0)))), 0);
    assert_eq!(bytes_requested_by(|| (0..50).for_each(|_| crowd.update(0.1, &stairs))), 0);
}

#[test]
fn steering_allocates_nothing_in_a_tick_and_keeps_under_four_kilobytes_for_each_character() {
    use animator::{Animator, Crowd};
    use surefoot::locomotion::{Moves, Steering};

    let moves = Moves::from_bytes(&surefoot::samples::moves().bytes).unwrap();
    let (mut animator, mut crowd) = (Animator::new(Rig::standard()), Crowd::new(Rig::standard()));
    let alone = animator.add_skill(animator.base_layer(), "move", Steering::new(&moves), Default::default());
    let mut members = Vec::from_iter((0..16).map(|_| Steering::join(&moves, &mut crowd, Vec3::zeros(), 0.0)));
    assert!(size_of::<Steering>() + bytes_requested_by(|| drop(Steering::new(&moves))) < 4000);
    assert!(size_of::<Steering>() + crowd.size_in_memory() / members.len() < 4000);
    let ticks = || {
        animator.play("move").unwrap();
        for tick in 0..400 {
            let wanted = [Vec3::z(), Vec3::x() * 3.0, Vec3::zeros(), -Vec3::z()][tick / 100];
            animator.skill_mut(alone).unwrap().velocity = wanted;
            animator.update(0.03, &stairs);
            for (member, steering) in &mut members {
                steering.velocity = wanted;
                steering.steer(&mut crowd, *member, 0.03);
            }
            crowd.update(0.03, &stairs);
        }
    };
    assert_eq!(bytes_requested_by(ticks), 0);
}

#[test]
fn a_graph_allocates_nothing_in_any_state() {
    let mut hero = controller::Controller::new(Rig::standard());
    let packed = controller::PackedGraph::from_bytes(include_bytes!("golden/v1_hero.graph")).unwrap();
    hero.play_graph("hero", &packed).unwrap();
    hero.update(0.0, &stairs);
    let ticks = || {
        for tick in 0..900 {
            if tick % 70 == 0 {
                hero.set(["jump", "roll", "attack"][tick / 70 % 3], true).unwrap();
                hero.set("aiming", tick % 210 == 0).unwrap();
            }
            hero.steer(controller::Steer {
                velocity: Vec3::z() * (tick / 300) as f32,
                facing: Some(2.0),
                ..Default::default()
            });
            hero.update(1.0 / 60.0, &stairs);
        }
    };
    assert_eq!(bytes_requested_by(ticks), 0);
}

#[test]
fn a_stream_holds_its_memory_flat() {
    let character = surefoot::Character::open(&surefoot::Source::new(surefoot::samples::stout_mannequin())).unwrap();
    let mut live = surefoot::live::Live::new(surefoot::samples::stage(), &character).unwrap();
    let mut stream = surefoot_tests::walking_stream().zip(0..);
    let mut held_after = |poses: usize| {
        for (datagram, frame) in stream.by_ref().take(poses) {
            live.receive(&datagram, f64::from(frame) / 60.0);
            live.press(frame as usize % 600, [1.0, 0.0, 0.0]);
            live.poll(f64::from(frame) / 60.0).unwrap();
            assert_eq!(live.outgoing().count(), 1);
        }
        REQUESTED_BYTES.get().wrapping_sub(FREED_BYTES.get())
    };
    assert_eq!(held_after(600), held_after(6000));
}
