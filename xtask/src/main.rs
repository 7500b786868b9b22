//! Chores of the workspace. Run `cargo xtask --help`.

mod bench;
mod blender;
mod c;
mod corpus;
mod cross;
mod engines;
mod features;
mod interop;
mod layers;
mod members;
mod node;
mod outside;
mod pages;
mod release;
mod samples;
mod snapshot;
mod web;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use surefoot::{Format, JobOptions, Output, Source};

/// Chores of the Surefoot workspace.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Generate the reference clips and mannequins
    Samples {
        /// Write nothing, and fail if a file differs from what would be written
        #[arg(long)]
        check: bool,
    },
    /// Run the snapshot tests, and review what changed
    Snapshot {
        /// Accept every change without asking
        #[arg(long)]
        accept: bool,
    },
    /// Put every capture in a folder on every character in it, and hold the figures to their limits
    Corpus { folder: PathBuf },
    /// Check that each crate depends only on lower layers
    Layers,
    /// Write the C header from the code
    Header {
        /// Write nothing, and fail if it differs from what would be written
        #[arg(long)]
        check: bool,
    },
    /// Lint each library crate alone, with no features and with all
    Features,
    /// Use each of the core crates alone from a project outside the checkout, and check what it brings
    CherryPick,
    /// Package every crate, and try the command as installed from the packages and from git
    Package,
    /// Type-check for Windows
    Windows,
    /// Run what only a release needs: the four above, the wheel, Blender, and the README's installs
    ReleaseCheck,
    /// Time the run time and the offline jobs against their peers
    Bench(bench::Options),
    /// Run clippy on the peers' side of the benchmark
    LintPeers,
    /// Open our results in three.js, three-vrm and the glTF validator
    Interop {
        /// A folder of more characters to try
        characters: Option<PathBuf>,
    },
    /// Read our FBX results back with ufbx and with Autodesk's reader
    Engines {
        /// A folder of the corpus, for more motions and characters to try
        data: Option<PathBuf>,
    },
    /// Build the C library into target/c, and run a C and a C++ program against it, with sanitizers
    C {
        /// Take the library that lies beside this program
        #[arg(long)]
        built: bool,
    },
    /// Build the Blender extension into target/blender
    Blender {
        /// Then install and test it in headless Blender 4.2 and 5.0
        #[arg(long)]
        test: bool,
    },
    /// Run eslint and tsc on all JavaScript
    LintWeb,
    /// Test the viewer's pages in headless Chromium, which is looked for on PATH or in $CHROMIUM
    Pages,
    /// Build the npm package and the web page into target/web
    Web {
        /// Then test both, from outside the checkout and in headless Chromium
        #[arg(long)]
        test: bool,
        /// Then time the package against the command, on the corpus in this folder
        #[arg(long, value_name = "DIR")]
        bench: Option<PathBuf>,
    },
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Samples { check } => samples::run(check),
        Task::Snapshot { accept } => snapshot::run(accept),
        Task::Corpus { folder } => corpus::run(&folder),
        Task::Layers => layers::run(),
        Task::Header { check } => c::write_header(check),
        Task::Features => features::run(),
        Task::CherryPick => outside::cherry_pick::run(),
        Task::Package => outside::package::run(),
        Task::Windows => cross::check_windows(),
        Task::ReleaseCheck => release::run(),
        Task::Interop { characters } => interop::run(characters.as_deref()),
        Task::Engines { data } => engines::run(data.as_deref()),
        Task::C { built } => c::run(built),
        Task::Blender { test } => {
            blender::build().and_then(|archive| if test { blender::test(&archive) } else { Ok(()) })
        }
        Task::Pages => pages::run(),
        Task::Web { test, bench } => web::run(test, bench.as_deref()),
        Task::LintWeb => node::lint(),
        Task::Bench(options) => bench::run(&options),
        Task::LintPeers => bench::peers::cargo(&["clippy", "--no-deps", "--", "-D", "warnings"]),
    }
}

fn workspace() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

fn cargo() -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(workspace());
    command
}

fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("can't start {:?}", command.get_program()))?;
    ensure!(status.success(), "{command:?} failed");
    Ok(())
}

/// The `surefoot` command. CI has built it already, together with all else that it needs.
fn program() -> Result<PathBuf> {
    if let Some(program) = std::env::var_os("SUREFOOT_PROGRAM") {
        return Ok(program.into());
    }
    run(cargo().args(["build", "--quiet", "--release", "--package", "surefoot-cli"]))?;
    Ok(std::env::current_exe()?.with_file_name("surefoot"))
}

/// Motions on a character, all under the same options.
fn retarget_under(
    motions: &[Source],
    character: &Source,
    format: Format,
    options: &JobOptions,
) -> Result<Output, surefoot::Error> {
    let motions = motions.iter().map(|motion| motion.clone().with(|own| own.clone_from(options)));
    surefoot::retarget(&Vec::from_iter(motions), character, format)
}

/// What a command prints.
fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("can't start {:?}", command.get_program()))?;
    ensure!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

/// The packages that a `cargo metadata` command lists.
fn packages(metadata: &mut Command) -> Result<Vec<serde_json::Value>> {
    let text = output(metadata.args(["--format-version", "1"]))?;
    Ok(serde_json::from_value(serde_json::from_str::<serde_json::Value>(&text)?["packages"].take())?)
}

/// The code of a page of the manual that is in one language.
fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

/// Every file in a folder and those below it, in order.
fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).with_context(|| format!("can't list {}", folder.display()))? {
        let path = entry?.path();
        if path.is_dir() { files.extend(files_under(&path)?) } else { files.push(path) }
    }
    files.sort();
    Ok(files)
}
