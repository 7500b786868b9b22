//! The built-in clips and mannequin, which `cargo xtask samples` generates.

use crate::{File, Source};

/// A short walk by a tall, slim character.
pub fn walk() -> File {
    File { path: "walk.bvh".into(), bytes: include_bytes!("../assets/walk.bvh").into() }
}

/// A skinned figure with short legs, wide hips and big feet.
pub fn stout_mannequin() -> File {
    File { path: "stout.glb".into(), bytes: include_bytes!("../assets/stout.glb").into() }
}

/// A skinned figure that is tall and slim.
pub fn slim_mannequin() -> File {
    File { path: "slim.glb".into(), bytes: include_bytes!("../assets/slim.glb").into() }
}

/// Two who shake hands, in one scene.
pub fn handshake() -> [File; 2] {
    let files =
        [("host.bvh", &include_bytes!("../assets/host.bvh")[..]), ("guest.bvh", include_bytes!("../assets/guest.bvh"))];
    files.map(|(name, bytes)| File { path: name.into(), bytes: bytes.into() })
}

/// A small set of moves, of computed clips: a stand, a walk, a run, steps back and aside, starts, stops and turns.
pub fn moves() -> File {
    File { path: "mannequin.moves".into(), bytes: include_bytes!("../assets/mannequin.moves").into() }
}

/// A state graph for an action game, with the clips that it names. They are by the character of the walk.
pub fn hero() -> Source {
    with_clips("hero.toml", include_bytes!("../assets/hero.toml"))
}

/// A take with a pad for each built-in clip, to perform on.
pub fn stage() -> Source {
    with_clips("stage.toml", include_bytes!("../assets/stage.toml"))
}

fn with_clips(name: &str, text: &[u8]) -> Source {
    let clips: [(&str, &[u8]); 7] = [
        ("idle.bvh", include_bytes!("../assets/idle.bvh")),
        ("walk.bvh", include_bytes!("../assets/walk.bvh")),
        ("run.bvh", include_bytes!("../assets/run.bvh")),
        ("jump.bvh", include_bytes!("../assets/jump.bvh")),
        ("roll.bvh", include_bytes!("../assets/roll.bvh")),
        ("attack.bvh", include_bytes!("../assets/attack.bvh")),
        ("aim.bvh", include_bytes!("../assets/aim.bvh")),
    ];
    let file = |(name, bytes): (&str, &[u8])| File { path: name.into(), bytes: bytes.into() };
    Source::in_memory(file((name, text)), clips.map(file))
}
