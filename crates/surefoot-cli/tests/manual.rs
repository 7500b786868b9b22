//! The README and the pages of docs/: their commands run, and their links lead somewhere.
#![allow(clippy::unwrap_used)]

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// What CI doesn't run as it is written, and why.
const LEFT_OUT: [(&str, &str); 7] = [
    ("cargo xtask blender", "the release check calls its parts"),
    ("cargo xtask release-check", "it is run before a release"),
    ("cargo xtask snapshot", "it reviews by hand what `cargo test` has checked"),
    ("cargo xtask bench", "speed is never tested"),
    ("cargo xtask web --bench", "speed is never tested"),
    ("cargo fuzz", "it needs nightly Rust, and has no end"),
    ("cargo run --package bevy-surefoot", "it opens a window"),
];

fn workspace() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap().replace('\r', "")
}

fn pages() -> Vec<PathBuf> {
    let folders = ["docs", "docs/guides", "docs/reference"].map(|name| fs::read_dir(workspace().join(name)).unwrap());
    let docs = folders.into_iter().flatten().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|ending| ending == "md"))
        .chain([workspace().join("README.md")])
        .collect()
}

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

/// The lines of the shell blocks, and then the code spans of the prose.
fn commands<'a>(page: &'a str, program: &'a str) -> impl Iterator<Item = &'a str> {
    let spans = page.split("```").step_by(2).flat_map(|prose| prose.split('`').skip(1).step_by(2));
    let all = blocks(page, "sh").flat_map(str::lines).chain(spans);
    all.filter(move |line| line.split_once(' ').is_some_and(|(first, _)| first == program))
}

/// `live` runs until it is ended. Here it takes any free port, and sends to a socket of the test's own.
fn starts(line: &str, folder: &Path) {
    let own = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let line = line.replace("--listen 39539", "").replace("39540", &own.local_addr().unwrap().to_string());
    let mut surefoot = Command::new(env!("CARGO_BIN_EXE_surefoot"));
    surefoot.args(line.split_whitespace().skip(1)).args(["--listen", "0"]).current_dir(folder).stdout(Stdio::piped());
    let mut live = surefoot.spawn().unwrap();
    let first = BufReader::new(live.stdout.take().unwrap()).lines().next();
    live.kill().and_then(|()| live.wait()).unwrap();
    assert!(first.is_some_and(|first| first.unwrap().starts_with("listening on 127.0.0.1:")), "{line}");
}

#[test]
fn each_pages_commands_run_in_the_demos_folder() {
    let mut count = 0;
    for path in pages() {
        let (page, desk) = (read(&path), tempfile::tempdir().unwrap());
        let run = |line: &str| {
            let mut surefoot = Command::new(env!("CARGO_BIN_EXE_surefoot"));
            surefoot.args(line.split_whitespace().skip(1)).current_dir(desk.path());
            if line.starts_with("surefoot live") {
                return starts(line, desk.path());
            }
            let done = surefoot.output().unwrap();
            assert!(done.status.success(), "{}: {line}: {}", path.display(), String::from_utf8_lossy(&done.stderr));
        };
        run("surefoot demo -o .");
        // A block that begins with a file's name is that file.
        for block in blocks(&page, "toml").filter_map(|block| block.strip_prefix("# ")) {
            let (name, text) = block.split_once('\n').unwrap();
            fs::write(desk.path().join(name), text).unwrap();
        }
        count += commands(&page, "surefoot").map(run).count();
    }
    assert!(count > 20, "only {count} commands were found");
}

#[test]
fn ci_or_the_release_check_runs_every_other_command() {
    let scripts =
        [".ci/run", ".ci/python", "xtask/src/release.rs"].map(|script| read(&workspace().join(script))).concat();
    for path in pages() {
        let page = read(&path);
        for line in ["cargo", "pip"].into_iter().flat_map(|program| commands(&page, program)) {
            // CI calls the chores' program itself, which it has built already.
            let called = line.strip_prefix("cargo ").filter(|rest| rest.starts_with("xtask")).unwrap_or(line);
            let is_run = scripts.lines().any(|script| script.trim_start_matches([' ', '"']).starts_with(called));
            assert!(is_run || LEFT_OUT.iter().any(|(start, _)| line.starts_with(start)), "{}: {line}", path.display());
        }
    }
}

#[test]
fn every_link_leads_to_a_file_of_the_project_and_to_its_heading() {
    for path in pages() {
        for link in read(&path).split("](").skip(1).map(|rest| rest.split(')').next().unwrap()) {
            if link.starts_with("https://") {
                continue;
            }
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(
                target.canonicalize().is_ok_and(|target| target.starts_with(workspace().canonicalize().unwrap())),
                "{}: {link}",
                path.display()
            );
            let anchor = |line: &str| {
                line.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-").replace([',', '.', '\''], "")
            };
            let has_heading = || read(&target).lines().any(|line| line.starts_with('#') && anchor(line) == heading);
            assert!(heading.is_empty() || has_heading(), "{}: {link}", path.display());
        }
    }
}
