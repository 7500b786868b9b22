//! Any bytes as glTF: what is read can have its animations replaced, and is then read again.
#![no_main]

use anim_math::FrameRate;
use gltf_io::Gltf;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(mut file) = Gltf::read(bytes, &Default::default()) else { return };
    let _ = rig_detect::detect(&file.scene(), &Default::default());
    for index in 0..file.animation_names().len().min(2) {
        // A slow rate keeps a key that is hours away from taking all the time.
        if let Ok(motion) = file.motion_at_rate(index, FrameRate::new(0.5).unwrap()) {
            file.append(&motion, &Default::default()).unwrap();
        }
    }
    file.retain_animations(|index| index > 0);
    Gltf::read(&file.to_glb().expect("it is small"), &Default::default()).expect("what we write is read");
});
