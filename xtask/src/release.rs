//! What only a release needs. It builds everything several times over, so CI leaves it out.

use std::process::Command;

use anyhow::Result;

use crate::{features, outside};

pub(crate) fn run() -> Result<()> {
    features::run()?;
    outside::cherry_pick::run()?;
    outside::package::run()?;
    crate::cross::check_windows()?;
    crate::run(Command::new("bash").args([".ci/python", "--wheel"]).current_dir(crate::workspace()))?;
    crate::blender::test(&crate::blender::build()?)?;
    for readme_command in [
        "cargo run --release -- demo",
        "cargo install --locked --path crates/surefoot-cli --force --root target/installed",
    ] {
        crate::run(crate::cargo().args(readme_command.split(' ').skip(1)))?;
    }
    println!("every check of a release holds");
    Ok(())
}
