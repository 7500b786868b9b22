//! Chores of the workspace. Run `cargo xtask --help`.

mod corpus;
mod layers;
mod samples;
mod snapshot;

use std::path::{Path, PathBuf};
use std::process::Command;

use clap::Parser;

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
    /// Put every capture in a folder on every character in it, and print the figures
    Corpus { folder: PathBuf },
    /// Check that each crate depends only on lower floors
    Layers,
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Samples { check } => samples::run(check),
        Task::Snapshot { accept } => snapshot::run(accept),
        Task::Corpus { folder } => corpus::run(&folder),
        Task::Layers => layers::run(),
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
