//! Any bytes as a manifest. None of the files that it lists is there.
#![no_main]

use surefoot::{File, Listed, Source};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let manifest = Source::in_memory(File { path: "library.toml".into(), bytes: bytes.into() }, []);
    assert!(Listed::all_in(&manifest).iter().flatten().all(|clip| clip.open().is_err()));
});
