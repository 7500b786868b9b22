//! The built-in clips and mannequin, which `cargo xtask samples` generates.

use crate::File;

/// A short walk by a tall, slim character.
pub fn walk() -> File {
    File { path: "walk.bvh".into(), bytes: include_bytes!("../assets/walk.bvh").into() }
}

/// A skinned figure with short legs, wide hips and big feet.
pub fn stout_mannequin() -> File {
    File { path: "stout.glb".into(), bytes: include_bytes!("../assets/stout.glb").into() }
}

/// A small set of moves, of computed clips: a stand, a walk, a run, steps back and aside, starts, stops and turns.
pub fn moves() -> File {
    File { path: "mannequin.moves".into(), bytes: include_bytes!("../assets/mannequin.moves").into() }
}

/// A stand and a run by the character of the walk.
pub(crate) fn idle_and_run() -> [File; 2] {
    [
        File { path: "idle.bvh".into(), bytes: include_bytes!("../assets/idle.bvh").into() },
        File { path: "run.bvh".into(), bytes: include_bytes!("../assets/run.bvh").into() },
    ]
}
