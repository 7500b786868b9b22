//! The built-in walk and mannequin, which `cargo xtask samples` generates.

use crate::File;

/// A short walk by a tall, slim figure.
pub fn walk() -> File {
    File { path: "walk.bvh".into(), bytes: include_bytes!("../assets/walk.bvh").into() }
}

/// A skinned figure with short legs, wide hips and big feet.
pub fn stout_mannequin() -> File {
    File { path: "stout.glb".into(), bytes: include_bytes!("../assets/stout.glb").into() }
}
