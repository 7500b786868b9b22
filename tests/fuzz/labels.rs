//! Any bytes as labels for the built-in walk.
#![no_main]

use std::sync::LazyLock;

use surefoot::{ClipFormat, File, Source};

static WALK: LazyLock<File> = LazyLock::new(|| {
    let mut walk = Source::new(surefoot::samples::walk());
    walk.options.fps = surefoot::FrameRate::new(2.0);
    walk.options.tolerance_mm = surefoot::Millimetres(0.0);
    let clip = surefoot::bake(&walk, ClipFormat::Muscle);
    File { path: "walk.muscle".into(), bytes: clip.expect("it is sound").bytes }
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The seeds include whole models, which would take most of the time and be no nearer to a label.
    let bytes = &bytes[..bytes.len().min(2048)];
    let mut walk = Source::new(WALK.clone());
    walk.contacts = Some(File { path: "labels.csv".into(), bytes: bytes.into() });
    let _ = surefoot::contacts(&walk);
});
