//! Any bytes as a rig file for the built-in walk.
#![no_main]

use std::sync::LazyLock;

static WALK: LazyLock<anim_scene::Scene> =
    LazyLock::new(|| bvh_io::read(&surefoot::samples::walk().bytes).expect("it is sound").0);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(overrides) = rig_detect::rig_file::read(bytes) {
        let _ = rig_detect::detect(&WALK, &overrides);
    }
});
