//! A tick through the functions that C calls, against the same one in Rust.
#![allow(unsafe_code, reason = "it stands in for a C program")]

use std::hint::black_box;
use std::mem::MaybeUninit;
use std::ptr::null;

use animator::{Animator, Clip, ClipPlayer, Mat4, Surface};
use anyhow::{Result, ensure};
use surefoot::{Character, ClipFormat, Source, samples};
use surefoot_c::boundary::SurefootStatus;
use surefoot_c::skills::SurefootClipOptions;
use surefoot_c::values::SurefootMatrix;
use surefoot_c::{assets, character, skills};

use super::{least_times, plan};

fn ok(status: SurefootStatus) -> Result<()> {
    ensure!(status == SurefootStatus::Ok, "a call gave {status:?}");
    Ok(())
}

unsafe fn made<T>(make: impl FnOnce(Option<&mut MaybeUninit<*mut T>>) -> SurefootStatus) -> Result<Box<T>> {
    let mut handle = MaybeUninit::uninit();
    ok(make(Some(&mut handle))).map(|()| unsafe { Box::from_raw(handle.assume_init()) })
}

pub(super) fn tick() -> Result<()> {
    let (stout, walk) = (samples::stout_mannequin(), Source::new(samples::walk()));
    let walk = surefoot::bake(&walk, ClipFormat::Muscle)?.bytes;
    let rig = Character::open(&Source::new(stout.clone()))?.rig().clone();
    let (joints, mut in_rust) = (rig.skeleton().joints().len(), Animator::new(rig));
    in_rust.add_skill(in_rust.base_layer(), "walk", ClipPlayer::looping(&Clip::from_bytes(&walk)?), Default::default());
    in_rust.play("walk")?;

    let mut in_c = unsafe {
        let rig = made(|rig| {
            surefoot_c::offline::surefoot_rig_from_bytes(stout.bytes.as_ptr(), stout.bytes.len(), null(), rig)
        })?;
        let clip = made(|clip| assets::surefoot_clip_from_bytes(walk.as_ptr(), walk.len(), clip))?;
        let mut own = made(|animator| character::surefoot_animator_new(Some(&rig), null(), animator))?;
        let looping = SurefootClipOptions { size: size_of::<SurefootClipOptions>(), loops: true, ..std::mem::zeroed() };
        let mut skill = MaybeUninit::uninit();
        ok(skills::surefoot_animator_add_clip(Some(&mut own), Some(&clip), &looping, null(), Some(&mut skill)))?;
        ok(skills::surefoot_animator_play(Some(&mut own), skill.assume_init()))?;
        own
    };
    let (mut ours, mut theirs) = (vec![Mat4::zeros(); joints], vec![SurefootMatrix { values: [0.0; 16] }; joints]);
    let mut rust_tick = || {
        in_rust.update(plan::TICK_S, &Surface::level(0.0));
        in_rust.write_model_matrices(black_box(&mut ours));
        anyhow::Ok(())
    };
    let mut c_tick = || unsafe {
        ok(character::surefoot_animator_update(Some(&mut in_c), plan::TICK_S, null()))?;
        ok(character::surefoot_animator_matrices(Some(&in_c), black_box(theirs.as_mut_ptr()), joints))
    };
    let time = |tick: &mut dyn FnMut() -> Result<()>| {
        plan::nanoseconds(plan::SINGLE_TICKS, || (0..plan::SINGLE_TICKS).try_for_each(|_| tick()))
    };
    let [rust, c] = least_times(|| Ok([time(&mut rust_tick)?, time(&mut c_tick)?]))?;
    println!("a tick through C takes {c:.0} ns, {:.3} times one in Rust", c / rust);
    Ok(())
}
