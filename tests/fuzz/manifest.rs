//! Any bytes as a manifest. None of the files that it lists is there.
#![no_main]

use surefoot::{File, Source};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let manifest = Source::in_memory(File { path: "library.toml".into(), bytes: bytes.into() }, []);
    assert!(surefoot::bake_each(&manifest, surefoot::ClipFormat::Muscle).is_err());
});
