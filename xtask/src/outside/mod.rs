//! Surefoot as others get it: by a git URL or as packages, in a folder outside the checkout.

pub(crate) mod cherry_pick;
pub(crate) mod package;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use tempfile::TempDir;

/// A temporary folder, with a git repository of the working tree in it.
struct Outside(TempDir);

impl Outside {
    /// Changes that are not committed yet are in the repository too.
    fn new() -> Result<Self> {
        let outside = Self(tempfile::Builder::new().prefix("surefoot-").tempdir()?);
        let repository = outside.path("surefoot.git");
        crate::run(Command::new("git").args(["init", "--quiet", "--bare"]).arg(&repository))?;
        for words in [&["add", "--all"][..], &["commit", "--quiet", "--no-gpg-sign", "--message", "The working tree"]] {
            let mut git = Command::new("git");
            git.args(["-c", "user.name=xtask", "-c", "user.email=", "--work-tree=.", "--git-dir"]).arg(&repository);
            crate::run(git.args(words).current_dir(crate::workspace()))?;
        }
        Ok(outside)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn url(&self) -> String {
        format!("file://{}", self.path("surefoot.git").display())
    }

    /// A new project of one program.
    fn project(&self, name: &str, dependencies: &str, main: &str) -> Result<PathBuf> {
        let folder = self.path(name);
        fs::create_dir_all(folder.join("src"))?;
        let manifest =
            format!("[package]\nname = \"uses-{name}\"\nedition = \"2024\"\n\n[dependencies]\n{dependencies}\n");
        fs::write(folder.join("Cargo.toml"), manifest)?;
        fs::write(folder.join("src/main.rs"), main)?;
        // With our versions of other people's crates, a new release of theirs can't fail the check.
        fs::copy(crate::workspace().join("Cargo.lock"), folder.join("Cargo.lock"))?;
        Ok(folder)
    }
}

/// Cargo in `folder`. All such builds share one target folder, and so most of their work.
fn cargo_in(folder: &Path) -> Command {
    let mut cargo = crate::cargo();
    cargo.current_dir(folder).env("CARGO_TARGET_DIR", crate::workspace().join("target/outside"));
    cargo.env("CARGO_PROFILE_DEV_DEBUG", "false").env("CARGO_INCREMENTAL", "0");
    cargo
}
