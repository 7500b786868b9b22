//! The reference clips and characters. They are computed, so their contacts are known exactly.

mod actions;
mod clips;
mod gaits;
mod mannequin;
mod performance;

use anim_math::Transform;
use anyhow::{Result, ensure};
use gltf_io::Gltf;
use performance::Performance;
use surefoot::{File, Source};

/// The demo's files must lie inside its crate, or packaging would lose them.
const BUILT_IN: [&str; 7] = ["idle.bvh", "walk.bvh", "run.bvh", "jump.bvh", "slim.glb", "stout.glb", "mannequin.moves"];
const ASSETS: &str = "crates/surefoot/assets";

pub(crate) fn run(check: bool) -> Result<()> {
    let (slim, stout) = (mannequin::slim()?, mannequin::stout()?);
    let mut files = Vec::new();
    for (name, figure) in [("slim.glb", &slim), ("stout.glb", &stout)] {
        files.push((name.to_owned(), Gltf::from_scene(&figure.scene(), Transform::default())?.to_glb()?));
    }
    let as_bvh = |performance: &Performance| {
        let text = bvh_io::write(slim.rig.skeleton(), &performance.motion(&slim.rig)?, &bvh_io::Layout::default())?;
        anyhow::Ok((format!("{}.bvh", performance.name), text.into_bytes()))
    };
    for performance in clips::all(&slim.rig) {
        files.extend([as_bvh(&performance)?, (format!("{}.csv", performance.name), performance.labels().into())]);
    }
    let footage = clips::for_steering(&slim.rig).iter().map(as_bvh).collect::<Result<Vec<_>>>()?;
    files.extend(footage.iter().find(|(name, _)| name == "idle.bvh").cloned());
    let sources = footage.into_iter().map(|(name, bytes)| Source::new(File { path: name.into(), bytes }));
    files.push(("mannequin.moves".into(), surefoot::moves(&Vec::from_iter(sources))?.bytes));

    // These have no labels, so they are the demo's alone.
    let actions = actions::all(&slim.rig).iter().map(as_bvh).collect::<Result<Vec<_>>>()?;
    for (name, bytes) in files.iter().chain(&actions) {
        let is_action = actions.iter().any(|(own, _)| own == name);
        let is_built_in = is_action || BUILT_IN.contains(&name.as_str());
        for folder in [(!is_action).then_some("tests/reference"), is_built_in.then_some(ASSETS)].into_iter().flatten() {
            let path = crate::workspace().join(folder).join(name);
            if check {
                ensure!(
                    std::fs::read(&path).is_ok_and(|kept| kept == *bytes),
                    "{folder}/{name} is stale; run `cargo xtask samples`"
                );
            } else {
                surefoot::write_whole(&path, bytes, &Default::default())?;
                println!("wrote {folder}/{name}, {} bytes", bytes.len());
            }
        }
    }
    Ok(())
}
