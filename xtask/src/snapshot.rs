//! Runs the insta snapshots and reviews them, with nothing else to install.

use std::fs;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

pub(crate) fn run(accept_all: bool) -> Result<()> {
    let folder = crate::workspace().join("tests/snapshots");
    pending(&folder)?.iter().try_for_each(fs::remove_file)?;
    let mut tests = crate::cargo();
    tests.args(["test", "--package", "surefoot-tests", "--test", "snapshots"]);
    tests.envs([("INSTA_UPDATE", "new"), ("INSTA_FORCE_PASS", "1"), ("INSTA_OUTPUT", "none")]);
    ensure!(tests.status()?.success(), "the snapshot tests did not run to their end");

    let mut left = 0;
    for new in pending(&folder)? {
        let kept = new.with_extension("");
        let (before, after) = (fs::read_to_string(&kept).unwrap_or_default(), fs::read_to_string(&new)?);
        let name = kept.file_name().unwrap_or_default().to_string_lossy();
        println!("{}", similar::TextDiff::from_lines(&before, &after).unified_diff().header(&name, "now"));
        if accept_all || agrees()? {
            fs::rename(&new, &kept)?;
        } else {
            left += 1;
        }
    }
    ensure!(left == 0, "{left} snapshots differ; `cargo xtask snapshot --accept` takes them all");
    println!("the snapshots are up to date");
    Ok(())
}

fn pending(folder: &Path) -> Result<Vec<PathBuf>> {
    fs::create_dir_all(folder)?;
    let mut paths: Vec<PathBuf> =
        fs::read_dir(folder)?.map(|entry| entry.map(|entry| entry.path())).collect::<Result<_, _>>()?;
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "new"));
    paths.sort();
    Ok(paths)
}

fn agrees() -> Result<bool> {
    let mut answer = String::new();
    if std::io::stdin().is_terminal() {
        println!("Accept this change? [y/N]");
        std::io::stdin().read_line(&mut answer)?;
    }
    Ok(answer.trim().eq_ignore_ascii_case("y"))
}
