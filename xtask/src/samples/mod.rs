//! The reference clips and characters. They are computed, so their contacts are known exactly.

mod clips;
mod mannequin;
mod performance;

use anim_math::Transform;
use anyhow::{Result, ensure};
use gltf_io::Gltf;

/// The demo's files must lie inside its crate, or packaging would lose them.
const BUILT_IN: [&str; 2] = ["walk.bvh", "stout.glb"];

pub(crate) fn run(check: bool) -> Result<()> {
    let (slim, stout) = (mannequin::slim()?, mannequin::stout()?);
    let mut files = Vec::new();
    for (name, figure) in [("slim.glb", &slim), ("stout.glb", &stout)] {
        files.push((name.to_owned(), Gltf::from_scene(&figure.scene(), Transform::default())?.to_glb()?));
    }
    for performance in clips::all(&slim.rig) {
        let motion = performance.motion(&slim.rig)?;
        let text = bvh_io::write(slim.rig.skeleton(), &motion, &bvh_io::Layout::default())?;
        files.push((format!("{}.bvh", performance.name), text.into()));
        files.push((format!("{}.csv", performance.name), performance.labels().into()));
    }

    for (name, bytes) in files {
        let folders = ["tests/reference"]
            .into_iter()
            .chain(BUILT_IN.contains(&name.as_str()).then_some("crates/surefoot/assets"));
        for folder in folders {
            let path = crate::workspace().join(folder).join(&name);
            if check {
                ensure!(
                    std::fs::read(&path).is_ok_and(|kept| kept == bytes),
                    "{folder}/{name} is stale; run `cargo xtask samples`"
                );
            } else {
                surefoot::write_whole(&path, &bytes, &Default::default())?;
                println!("wrote {folder}/{name}, {} bytes", bytes.len());
            }
        }
    }
    Ok(())
}
