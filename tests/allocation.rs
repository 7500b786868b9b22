//! Per-frame code allocates nothing, and a small file can't ask for much memory.
#![allow(clippy::unwrap_used)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use anim_math::Vec3;
use clip_format::{Frame, MuscleClip};
use foot_lock::{FootLock, LockInput, LockSettings, Surface};
use muscle_space::{Placement, Posture, Rig};

const WALK: &[u8] = include_bytes!("golden/v1_walk.muscle");

thread_local! {
    static REQUESTED_BYTES: Cell<usize> = const { Cell::new(0) };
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

#[test]
fn sampling_playing_and_locking_allocate_nothing() {
    let (clip, rig) = (MuscleClip::from_bytes(WALK).unwrap(), Rig::standard());
    let (mut frame, mut posture, mut lock, mut joints) =
        (Frame::default(), Posture::default(), FootLock::default(), rig.skeleton().rest_pose().to_vec());
    let ticks = || {
        for tick in 0..100 {
            clip.sample(f64::from(tick) * 0.021, &mut frame);
            rig.play(&frame.pose, Placement::Pelvis, &mut posture);
            retarget::reach_goals(&rig, &frame.pose, Placement::Pelvis, &Default::default(), &mut posture);
            retarget::look_at(&rig, &mut posture, Vec3::x(), &Default::default());
            lock.update(
                &LockInput::new(Vec3::z(), tick % 20 < 10),
                &Surface::level(0.0),
                0.021,
                &LockSettings::default(),
            );
            rig.write_pose(&posture, &mut joints);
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
