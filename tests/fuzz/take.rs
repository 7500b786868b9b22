//! Any bytes as a take.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    surefoot::parsers::take(bytes);
});
