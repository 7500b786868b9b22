//! Node, and the packages of `xtask/web`.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

fn folder() -> PathBuf {
    crate::workspace().join("xtask/web")
}

/// A file of that folder, with its packages installed.
pub(crate) fn installed(file: &str) -> Result<PathBuf> {
    let changed = |name: &str| folder().join(name).metadata().and_then(|file| file.modified()).ok();
    if changed("node_modules/.package-lock.json") < changed("package-lock.json") {
        crate::run(
            Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" })
                .args(["ci", "--no-audit", "--no-fund", "--loglevel=error"])
                .current_dir(folder()),
        )?;
    }
    Ok(folder().join(file))
}

/// Node on such a script.
pub(crate) fn node(script: &str) -> Result<Command> {
    let mut command = Command::new("node");
    command.arg(installed(script)?).current_dir(crate::workspace());
    Ok(command)
}

pub(crate) fn lint() -> Result<()> {
    crate::run(node("node_modules/eslint/bin/eslint.js")?.args([
        "--config",
        "xtask/web/eslint.config.js",
        "--max-warnings",
        "0",
        "xtask/web",
        "crates",
    ]))?;
    for project in ["xtask/web", "crates/viewer/web"] {
        crate::run(node("node_modules/typescript/bin/tsc")?.args(["--project", project]))?;
    }
    println!("the scripts pass eslint and tsc");
    Ok(())
}
