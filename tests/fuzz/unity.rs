//! Any bytes as a Unity clip.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(clip) = unity_anim::read(bytes) {
        assert!(clip.frame(0).pose.body.position.iter().all(|part| part.is_finite()));
    }
});
