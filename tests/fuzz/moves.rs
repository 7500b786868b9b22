//! Loads any bytes as a `.moves` file, as they are and with true checksums, and steers by what loads.
#![no_main]

use std::sync::{Arc, LazyLock};

use surefoot::animator::{Animator, Rig, Surface, Vec3};
use surefoot::locomotion::{Moves, Steering};

static RIG: LazyLock<Arc<Rig>> = LazyLock::new(|| Rig::standard().into());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check(bytes);
    if let Some(body) = bytes.get(24..) {
        let clip = sealed(b"\x89MUSCLE\n", body);
        check(&sealed(b"\x89MOVES\r\n", body));
        check(&sealed(b"\x89MOVES\r\n", &[&(clip.len() as u64).to_le_bytes()[..], &clip].concat()));
    }
});

fn sealed(magic: &[u8], body: &[u8]) -> Vec<u8> {
    [magic, b"\x01\0\0\0", &(body.len() as u64).to_le_bytes(), &crc32fast::hash(body).to_le_bytes(), body].concat()
}

fn check(bytes: &[u8]) {
    let Ok(moves) = Moves::from_bytes(bytes) else { return };
    let (mut animator, mut steering) = (Animator::new(RIG.clone()), Steering::new(&moves));
    steering.velocity = Vec3::x();
    animator.add_skill(animator.base_layer(), "move", steering, Default::default());
    assert!(animator.play("move").is_ok());
    (0..4).for_each(|_| animator.update(0.15, &Surface::level(0.0)));
    assert!(anim_math::is_finite(&animator.place().position));
}
