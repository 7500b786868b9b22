//! Any bytes as a take. It has no files to link to, so the job ends once the take is parsed.
#![no_main]

use std::sync::LazyLock;

use surefoot::{Character, File, Format, Source};

static STOUT: LazyLock<Character> =
    LazyLock::new(|| Character::open(&Source::new(surefoot::samples::stout_mannequin())).expect("it is sound"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let take = Source::in_memory(File { path: "take".into(), bytes: bytes.into() }, []);
    let _ = surefoot::perform(&take, &STOUT, Format::Glb, false);
});
