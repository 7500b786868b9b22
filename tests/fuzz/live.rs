//! Any bytes as datagrams, as a recorded stream and as MIDI. The character stays finite.
#![no_main]

use std::sync::LazyLock;

use surefoot::live::Live;
use surefoot::puppetry::{Signal, recording};
use surefoot::{Character, File, Source};

static STOUT: LazyLock<Character> =
    LazyLock::new(|| Character::open(&Source::new(surefoot::samples::stout_mannequin())).expect("it is sound"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = (recording::read(bytes), Signal::of_midi_file(bytes), Signal::of_midi(bytes));
    let take = File { path: "take".into(), bytes: Vec::new() };
    let mut live = Live::new(Source::in_memory(take, []), &STOUT).expect("it is sound");
    // The bundles of a recording are datagrams too.
    let starts = (0..bytes.len()).filter(|&start| start == 0 || bytes[start..].starts_with(b"#bundle"));
    for (start, tick) in starts.zip(0..8) {
        live.receive(&bytes[start..], f64::from(tick) * 0.02);
        live.poll(f64::from(tick) * 0.02 + 0.015).expect("nothing is recorded");
    }
    assert!(live.status().joints.as_flattened().iter().all(|number| number.is_finite()));
});
