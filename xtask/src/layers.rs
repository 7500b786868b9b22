//! A crate depends only on lower layers.

use anyhow::{Result, ensure};
use serde_json::Value;

/// From the ground up. docs/reference/architecture.md says what each is for.
const LAYERS: &[&[&str]] = &[
    &["anim-math", "saved-text", "motion-match"],
    &["anim-scene", "ik-solvers", "contact-detect", "pbd-cleanup", "skill-layers", "state-graph"],
    &["foot-lock", "muscle-space", "bvh-io", "fbx-write", "gltf-io", "point-io"],
    &["body-shape", "clip-format", "fbx-io", "foot-shape", "motion-mend"],
    &["rig-detect", "foot-clean", "clip-edit"],
    // The run time stands beside the offline retarget, and so can't come to depend on that.
    &["retarget", "animator", "unity-anim"],
    &["body-fit", "locomotion", "puppetry"],
    &["controller"],
    &["surefoot"],
    &["viewer", "bevy-surefoot"],
    &["surefoot-cli", "surefoot-py", "surefoot-c", "surefoot-web"],
    &["surefoot-tests", "xtask"],
];

pub(crate) fn run() -> Result<()> {
    let packages = crate::packages(crate::cargo().args(["metadata", "--no-deps"]))?;
    let faults: Vec<String> = packages.iter().flat_map(faults).collect();
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    println!("{} crates, and every dependency points down", packages.len());
    Ok(())
}

fn layer(package: &Value) -> Option<usize> {
    LAYERS.iter().position(|crates| crates.iter().any(|name| package["name"] == *name))
}

fn faults(package: &Value) -> Vec<String> {
    let Some(own) = layer(package) else {
        return vec![format!("{} has no layer; give it one in {}", package["name"], file!())];
    };
    let dependencies = package["dependencies"].as_array().into_iter().flatten();
    let upward = dependencies.filter(|dependency| layer(dependency).is_some_and(|layer| layer >= own));
    upward
        .map(|dependency| {
            format!("{} depends on {}, which is not on a lower layer", package["name"], dependency["name"])
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::faults;

    #[test]
    fn only_downward_and_outside_dependencies_pass() {
        let uses = |name: &str| faults(&json!({"name": "foot-lock", "dependencies": [{"name": name}]})).len();
        assert_eq!(["ik-solvers", "serde", "bvh-io", "retarget"].map(uses), [0, 0, 1, 1]);
        assert_eq!(faults(&json!({"name": "stray"})).len(), 1);
    }
}
