//! The peers' program: fetching and repairing ozz, building it, and talking to it.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};

const OZZ: &str = "ozz-animation-rs";
const OZZ_VERSION: &str = "0.11.0";

/// Each file, what is replaced in it, with what, and how many times.
const MENDS: [(&str, &str, &str, usize); 2] = [
    // A rename in the standard library, without which it doesn't compile.
    ("src/math.rs", ".to_int()", ".to_simd()", 4),
    // Without this it decodes every key in every frame.
    ("src/sampling_job.rs", "= args.outdated[j];", "= std::mem::take(&mut args.outdated[j]);", 2),
];

fn folder() -> PathBuf {
    crate::workspace().join("target/peers")
}

/// Copies ozz from the registry to where the peers' manifest looks for it, and repairs it there.
fn fetch_ozz() -> Result<()> {
    let (copy, fetcher) = (folder().join(OZZ), folder().join("fetch"));
    if copy.exists() {
        return Ok(());
    }
    std::fs::create_dir_all(&fetcher)?;
    let manifest = format!(
        "[package]\nname = \"fetch\"\nedition = \"2024\"\n[workspace]\n[lib]\npath = \"Cargo.toml\"\n\
         [dependencies]\n{OZZ} = {{ version = \"={OZZ_VERSION}\", default-features = false }}\n"
    );
    std::fs::write(fetcher.join("Cargo.toml"), manifest)?;
    let packages = crate::packages(crate::cargo().current_dir(&fetcher).arg("metadata"))?;
    let manifest = packages.iter().find(|package| package["name"] == OZZ).and_then(|ozz| ozz["manifest_path"].as_str());
    let original = Path::new(manifest.context("the registry has no ozz")?).with_file_name("");

    let partial = fetcher.join(OZZ);
    for file in crate::files_under(&original)? {
        let to = partial.join(file.strip_prefix(&original)?);
        std::fs::create_dir_all(to.with_file_name(""))?;
        std::fs::write(to, std::fs::read(file)?)?;
    }
    for (file, old, new, count) in MENDS {
        let text = std::fs::read_to_string(partial.join(file))?;
        ensure!(text.matches(old).count() == count, "{file} of ozz is not as expected");
        std::fs::write(partial.join(file), text.replace(old, new))?;
    }
    Ok(std::fs::rename(partial, copy)?)
}

/// Runs a cargo command on the peers' program.
pub(crate) fn cargo(arguments: &[&str]) -> Result<()> {
    fetch_ozz()?;
    let mut command = crate::cargo();
    command.current_dir(crate::workspace().join("xtask/peers")).args(arguments);
    // ozz uses `std::simd`.
    crate::run(command.env("RUSTC_BOOTSTRAP", "1").env("CARGO_TARGET_DIR", folder().join("build")))
}

pub(super) struct Peers {
    program: Child,
    answers: BufReader<ChildStdout>,
}

impl Peers {
    pub(super) fn start(archives: &Path, data: &Path) -> Result<Self> {
        cargo(&["build", "--release", "--quiet"])?;
        let mut program = Command::new(folder().join("build/release/peers"))
            .args([archives, data])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        Ok(Self { answers: BufReader::new(program.stdout.take().context("the peers have no output")?), program })
    }

    /// It works only until it answers, so the two sides never run at once.
    pub(super) fn ask(&mut self, verb: &str, work: &str) -> Result<Vec<f64>> {
        writeln!(self.program.stdin.as_mut().context("the peers have no input")?, "{verb} {work}")?;
        let mut line = String::new();
        ensure!(self.answers.read_line(&mut line)? > 0, "the peers' program stopped");
        Ok(line.split_whitespace().map(str::parse).collect::<Result<_, _>>()?)
    }
}

impl Drop for Peers {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.program.wait();
    }
}
