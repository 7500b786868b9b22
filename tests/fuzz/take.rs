//! Any bytes as a take. The character is no file, so the job ends once the take is parsed.
#![no_main]

use surefoot::{File, Format, Source};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = |bytes: &[u8]| Source::in_memory(File { path: "take".into(), bytes: bytes.into() }, []);
    assert!(surefoot::perform_take(&source(bytes), &source(b""), Format::Glb, &Default::default()).is_err());
});
