//! Building for another system than this one.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

/// conda-forge has the targets for this version of Rust.
const CONDA_RUST: &str = "rust=1.96";
const WINDOWS: &str = "x86_64-pc-windows-msvc";

fn works(program: &str) -> bool {
    crate::output(Command::new(program).arg("--version")).is_ok()
}

/// A cargo that has `target`, with clang beside it. What this machine lacks is put in `target/wasm-tools`.
pub(crate) fn cargo_for(target: &str) -> Result<Command> {
    let libraries = crate::output(Command::new("rustc").args(["--print", "target-libdir", "--target", target]))?;
    let (has_target, tools) = (Path::new(libraries.trim()).exists(), crate::workspace().join("target/wasm-tools"));
    if !(has_target && works("clang")) && works("micromamba") {
        if !tools.join("lib/rustlib").join(target).exists() {
            let verb = if tools.exists() { "install" } else { "create" };
            let packages = [CONDA_RUST, &format!("rust-std-{target}"), "clang"];
            let mut micromamba = Command::new("micromamba");
            crate::run(
                micromamba
                    .args([verb, "--quiet", "--yes", "--channel", "conda-forge", "--prefix"])
                    .arg(&tools)
                    .args(packages),
            )?;
        }
        let path = std::env::var_os("PATH").unwrap_or_default();
        let mut cargo = Command::new(tools.join("bin/cargo"));
        cargo.env("PATH", std::env::join_paths([tools.join("bin")].into_iter().chain(std::env::split_paths(&path)))?);
        cargo.env("RUSTC", tools.join("bin/rustc")).env_remove("LD_LIBRARY_PATH").current_dir(crate::workspace());
        return Ok(cargo);
    }
    ensure!(works("clang"), "FBX and meshopt need clang; install it, or micromamba, which then fetches all");
    if !has_target {
        crate::run(Command::new("rustup").args(["target", "add", target]))?;
    }
    Ok(crate::cargo())
}

/// Type-checks the command, the C library, the chores and the tests for Windows. MinGW compiles the C, and nothing is linked.
pub(crate) fn check_windows() -> Result<()> {
    let mut cargo = if cfg!(windows) { crate::cargo() } else { cargo_for(WINDOWS)? };
    if !cfg!(windows) {
        let (c, cpp) = ("x86_64-w64-mingw32-gcc", "x86_64-w64-mingw32-g++");
        ensure!(works(cpp) && works("llvm-ar"), "MinGW and LLVM are needed; Debian has g++-mingw-w64-x86-64 and llvm");
        for (variable, program) in [("CC", c), ("CXX", cpp), ("AR", "llvm-lib")] {
            cargo.env(format!("{variable}_{WINDOWS}"), program);
        }
    }
    cargo.args(["check", "--locked", "--all-targets", "--target", WINDOWS, "--target-dir", "target/windows"]);
    crate::run(
        cargo.args(["surefoot-cli", "surefoot-c", "surefoot-tests", "xtask"].map(|name| format!("--package={name}"))),
    )
}
