//! Every released crate packages, and the command works however it was installed.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use super::{Outside, cargo_in};
use crate::members::{self, Member};

const METADATA: [&str; 6] = ["description", "license", "readme", "keywords", "categories", "rust_version"];
const FILES: [&str; 3] = ["README.md", "LICENSE-MIT", "LICENSE-APACHE"];

pub(crate) fn run() -> Result<()> {
    let (outside, members) = (Outside::new()?, members::released()?);
    // Cargo takes a packaged version for final, and would verify against what an earlier run left there.
    let packaging = outside.path("packaging");
    let mut package = crate::cargo();
    package.args(["package", "--quiet", "--locked", "--allow-dirty", "--target-dir"]).arg(&packaging);
    package.args(members.iter().flat_map(|member| ["--package", member.name()]));
    package.args(["--config", "profile.dev.debug=false", "--config", "profile.dev.opt-level=0"]);
    crate::run(&mut package)?;
    println!("{} crates package, and build from their packages", members.len());

    let mut from_packages = install(&outside, "from-packages");
    for member in &members {
        let folder = unpack(member, &packaging, &outside.path(""))?;
        match member.name() {
            "surefoot-cli" => from_packages.arg("--path").arg(folder),
            // This stands in for a registry that has them.
            name => from_packages.arg("--config").arg(format!("patch.crates-io.{name}.path={folder:?}")),
        };
    }
    crate::run(&mut from_packages)?;
    crate::run(install(&outside, "from-git").args(["--locked", "--git", &outside.url(), "surefoot-cli"]))?;

    let [first, second] = ["from-packages", "from-git"].map(|root| try_out(&outside.path(root)));
    ensure!(first? == second?, "the two installs give different results");
    println!("the command, installed from the packages and from git, runs the demo and retargets");
    Ok(())
}

fn install(outside: &Outside, root: &str) -> Command {
    let mut install = cargo_in(&outside.path(""));
    install.args(["install", "--quiet", "--debug", "--root"]).arg(outside.path(root));
    install
}

fn unpack(member: &Member, packaging: &Path, into: &Path) -> Result<PathBuf> {
    let name = member.name();
    for key in METADATA {
        let value = &member.0[key];
        ensure!(!value.is_null() && value.as_array().is_none_or(|list| !list.is_empty()), "{name} has no {key}");
    }
    let stem = format!("{name}-{}", member.0["version"].as_str().unwrap_or_default());
    crate::run(Command::new("tar").arg("-xzf").arg(packaging.join(format!("package/{stem}.crate"))).current_dir(into))?;
    for file in FILES {
        ensure!(into.join(&stem).join(file).is_file(), "the package of {name} lacks {file}");
    }
    Ok(into.join(stem))
}

/// Runs the command that is installed under `root` in a folder of its own, and gives its result.
fn try_out(root: &Path) -> Result<Vec<u8>> {
    let (program, desk) = (root.join("bin/surefoot"), root.join("desk"));
    fs::create_dir_all(&desk)?;
    let run = |words: &str| crate::output(Command::new(&program).args(words.split(' ')).current_dir(&desk));
    run("demo")?;
    run("retarget surefoot-demo/walk.bvh --to surefoot-demo/stout.glb -o result.glb")?;
    let result = fs::read(desk.join("result.glb"))?;
    ensure!(gltf_io::Gltf::read(&result, &Default::default())?.animation_names() == ["walk"], "the result has no walk");
    Ok(result)
}
