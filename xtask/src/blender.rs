//! The Blender extension: one archive, with the wheel for this platform inside.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{run, workspace};

const EXTENSION: &str = "crates/surefoot-py/blender";
/// The oldest Blender that takes extensions, and the first without `Action.fcurves`. Both need Python 3.11.
const TESTED: [&str; 2] = ["4.2", "5.0"];

pub(crate) fn build() -> Result<PathBuf> {
    let (scratch, folder) = (tempfile::tempdir()?, workspace().join("target/blender"));
    let staged = scratch.path().join("extension");
    run(pip_in(&scratch.path().join("python"))?
        .args(["wheel", "--no-deps", "--wheel-dir"])
        .args([staged.join("wheels"), workspace().join("crates/surefoot-py")]))?;
    let wheel = crate::files_under(&staged)?.pop().context("no wheel was built")?;
    let own = crate::files_under(&workspace().join(EXTENSION).join("extension"))?;
    let is_source = |path: &PathBuf| path.extension().is_some_and(|ending| ending == "py" || ending == "toml");
    for path in
        own.into_iter().filter(is_source).chain(["LICENSE-MIT", "LICENSE-APACHE"].map(|name| workspace().join(name)))
    {
        std::fs::copy(&path, staged.join(path.file_name().unwrap_or_default()))?;
    }
    let (manifest, platform) = (staged.join("blender_manifest.toml"), platform());
    let wheel = wheel.file_name().unwrap_or_default().to_string_lossy();
    let version = wheel.split('-').nth(1).context("the wheel's name has no version")?;
    let added = format!("version = \"{version}\"\nplatforms = [\"{platform}\"]\nwheels = [\"./wheels/{wheel}\"]\n");
    std::fs::write(&manifest, std::fs::read_to_string(&manifest)? + &added)?;

    std::fs::create_dir_all(&folder)?;
    let archive = folder.join(format!("surefoot-{version}-{platform}.zip"));
    let entries = std::fs::read_dir(&staged)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    run(Command::new(PYTHON).args(["-m", "zipfile", "--create"]).arg(&archive).args(entries))?;
    println!("wrote {}", archive.display());
    Ok(archive)
}

/// Installs the archive in each headless Blender, and holds its results against the command's.
pub(crate) fn test(archive: &Path) -> Result<()> {
    let program = crate::program()?;
    for version in TESTED {
        let environment = workspace().join("target/blender").join(version);
        run(pip_in(&environment)?.args(["install", &format!("bpy=={version}.*"), "numpy<2", "pytest"]))?;
        run(python_of(&environment)
            .args(["-B", "-m", "pytest", "-q", "-p", "no:cacheprovider"])
            .arg(workspace().join(EXTENSION).join("tests"))
            .envs([("SUREFOOT_ARCHIVE", archive), ("SUREFOOT_PROGRAM", &program)]))?;
    }
    Ok(())
}

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

fn python_of(environment: &Path) -> Command {
    Command::new(environment.join(if cfg!(windows) { "Scripts/python" } else { "bin/python" }))
}

fn pip_in(environment: &Path) -> Result<Command> {
    run(Command::new(PYTHON).args(["-m", "venv"]).arg(environment))?;
    let mut pip = python_of(environment);
    pip.args(["-m", "pip", "--quiet", "--disable-pip-version-check"]);
    Ok(pip)
}

/// In Blender's words.
fn platform() -> String {
    format!("{}-{}", std::env::consts::OS, if cfg!(target_arch = "aarch64") { "arm64" } else { "x64" })
}
