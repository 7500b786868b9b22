//! Any bytes as an array or as markers: points that are read can be denoised and given a skeleton, or are refused.
#![no_main]

use surefoot::motion_mend::{Build, Markers, When};
use surefoot::point_io::{Content, read};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(Content::Points(points)) = read(bytes) else { return };
    let mut take = Markers::new(&points.names, &points.takes[0], points.rate).unwrap();
    take.steady(When::Always);
    if let Ok(motion) = Build::of(std::slice::from_ref(&take)).and_then(|build| build.motion("take", &take)) {
        assert_eq!(motion.frame_count() * points.names.len(), points.takes[0].len());
    }
});
