//! Each core crate works as a project's only dependency, and brings nothing that it doesn't need.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::{Outside, cargo_in};

/// Each with the feature that asks for serde, if it has one. Only `clip-format` has that on by default.
const CRATES: [(&str, Option<&str>); 12] = [
    ("anim-math", Some("serde")),
    ("ik-solvers", None),
    ("contact-detect", None),
    ("pbd-cleanup", None),
    ("skill-layers", Some("serde")),
    ("state-graph", None),
    ("motion-match", None),
    ("foot-lock", None),
    ("muscle-space", None),
    ("clip-format", Some("muscle-file")),
    ("puppetry", None),
    ("retarget", Some("muscle-file")),
];

pub(crate) fn run() -> Result<()> {
    let outside = Outside::new()?;
    for (name, serde_feature) in CRATES {
        let examples = crate::files_under(&crate::workspace().join("crates").join(name).join("examples"))?;
        let example = fs::read_to_string(examples.first().with_context(|| format!("{name} has no example"))?)?;
        let project =
            |keys: &str| outside.project(name, &format!("{name} = {{ git = {:?}{keys} }}", outside.url()), &example);

        let folder = project("")?;
        let printed = crate::output(cargo_in(&folder).args(["run", "--quiet"]))?;
        let brought = check(name, &folder, ["clip-format", "puppetry"].contains(&name))?;
        println!("{name}, with {} other crates: {}", brought - 1, printed.lines().next().unwrap_or_default());

        // The run time under it always reads `.muscle`.
        check(name, &project(", default-features = false")?, name == "puppetry")?;
        if let Some(feature) = serde_feature {
            check(name, &project(&format!(", features = [{feature:?}]"))?, true)?;
        }
    }
    Ok(())
}

/// Gives the number of crates that the project builds, besides itself.
fn check(name: &str, project: &Path, has_asked: bool) -> Result<usize> {
    let tree = crate::output(cargo_in(project).args(["tree", "--quiet", "--edges", "no-dev", "--prefix", "none"]))?;
    let crates: BTreeSet<&str> = tree.lines().skip(1).filter_map(|line| line.split(' ').next()).collect();
    // A graph is itself a TOML file.
    let is_own =
        |other: &str| name == "state-graph" && ["saved-text", "toml", "serde_core", "serde_spanned"].contains(&other);
    let faults: Vec<String> = crates
        .iter()
        .filter(|other| !is_own(other))
        .filter_map(|other| Some(format!("{other}, which is {}", fault(other, has_asked)?)))
        .collect();
    ensure!(faults.is_empty(), "{name} brings {}", faults.join("; "));
    ensure!(crates.contains("serde") == has_asked, "{name} doesn't bring serde when asked to");
    Ok(crates.len())
}

fn fault(name: &str, may_serialise: bool) -> Option<&'static str> {
    match name {
        "cc" | "cmake" | "bindgen" | "pkg-config" => Some("for C"),
        _ if name.ends_with("-sys") => Some("for C"),
        "unity-anim" | "saved-text" | "serde_json" | "toml" | "csv" => Some("a file format"),
        _ if name.ends_with("-io") => Some("a file format"),
        _ if !may_serialise && (name.starts_with("serde") || name == "bincode") => Some("not asked for"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::fault;

    #[test]
    fn formats_and_c_are_never_welcome_and_serde_only_when_asked() {
        let unwelcome =
            |asked| ["nalgebra", "serde_core", "bvh-io", "cc", "libz-sys"].map(|name| fault(name, asked).is_some());
        assert_eq!(unwelcome(false), [false, true, true, true, true]);
        assert_eq!(unwelcome(true), [false, false, true, true, true]);
    }
}
