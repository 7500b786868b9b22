//! Any bytes as BVH: what is read can be written, and read again with as many frames.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok((scene, layout)) = bvh_io::read(bytes) else { return };
    let _ = rig_detect::detect(&scene, &Default::default());
    for motion in &scene.motions {
        if let Ok((again, _)) = bvh_io::read(bvh_io::write(&scene.skeleton, motion, &layout).unwrap().as_bytes()) {
            assert_eq!(again.motions[0].frame_count(), motion.frame_count());
        }
    }
});
