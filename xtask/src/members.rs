//! The crates that are released.

use anyhow::Result;
use serde_json::Value;

/// They build Bevy's renderer for the examples. That is slow, so CI lints it once, apart from these chores.
const UNCHECKED_FEATURES: [&str; 2] = ["window", "pad"];

/// One of them, as `cargo metadata` has it.
pub(crate) struct Member(pub Value);

pub(crate) fn released() -> Result<Vec<Member>> {
    let packages = crate::packages(crate::cargo().args(["metadata", "--no-deps"]))?;
    Ok(packages.into_iter().filter(|package| package["publish"].is_null()).map(Member).collect())
}

pub(crate) fn libraries() -> Result<Vec<Member>> {
    let is_library = |member: &Member| member.0["targets"][0]["kind"][0] == "lib";
    Ok(released()?.into_iter().filter(is_library).collect())
}

impl Member {
    pub(crate) fn name(&self) -> &str {
        self.0["name"].as_str().unwrap_or_default()
    }

    pub(crate) fn features(&self) -> Vec<&str> {
        let all = self.0["features"].as_object().into_iter().flat_map(|features| features.keys());
        all.map(String::as_str)
            .filter(|&feature| feature != "default" && !UNCHECKED_FEATURES.contains(&feature))
            .collect()
    }
}
