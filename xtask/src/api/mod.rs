//! Everything that later releases must keep working. `tests/api` lists it, and it is held against each release's.

pub(crate) mod listing;
mod promises;

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::members;

/// Each released commit, and git's id of its `tests/api`. The listings are read by that id, so no edit can change
/// them. `tests/released` holds an exact copy, which is what gives a shallow clone the same object.
const RELEASES: [(&str, &str); 1] = [("c444811", "e12ea22ca126ba6b1629d2c660b5018cc3becc61")];

pub(crate) fn run(check: bool) -> Result<()> {
    let libraries = members::libraries()?;
    listing::document(&libraries)?;
    let path = |name: &str| crate::workspace().join(format!("tests/api/{name}.txt"));
    let stored = |name: &str| fs::read_to_string(path(name)).unwrap_or_default().replace('\r', "");
    let (header_path, header) = crate::c::header()?;
    if !check {
        surefoot::write_whole(&header_path, header.as_bytes(), &Default::default())?;
    }
    ensure!(fs::read_to_string(header_path)?.replace('\r', "") == header, "surefoot.h is stale; run `cargo xtask api`");
    let mut listings = vec![
        Listing::new("command", listing::command_help()?),
        // Python's own tests hold its listing up to date, and `xtask web` that of the npm package.
        Listing::new("python", stored("python")),
        Listing::new("npm", stored("npm")),
        Listing::new("c", listing::of_header(&header)),
    ];
    for library in &libraries {
        let text = listing::listing(library)?;
        listing::check_reexports(library, &text, &libraries)?;
        listings.push(Listing {
            required_methods: listing::required_methods(library)?,
            ..Listing::new(library.name(), text)
        });
    }
    for (commit, tree) in RELEASES {
        hold_against(commit, tree, &listings)?;
    }

    let mut stale = Vec::new();
    for Listing { name, text, .. } in listings.iter().filter(|listing| stored(listing.name) != listing.text) {
        if check {
            println!("{}", similar::TextDiff::from_lines(&stored(name), text).unified_diff().header(name, "now"));
            stale.push(*name);
        } else {
            fs::write(path(name), text)?;
        }
    }
    ensure!(stale.is_empty(), "the API of {} has grown; run `cargo xtask api`", stale.join(", "));
    println!(
        "{} libraries, the command, the Python module, the npm package and the C header keep all that was released",
        libraries.len()
    );
    Ok(())
}

/// The API of a library, the command or the Python module, as it is now.
struct Listing<'a> {
    name: &'a str,
    text: String,
    required_methods: Vec<String>,
}

impl<'a> Listing<'a> {
    fn new(name: &'a str, text: String) -> Self {
        Self { name, text, required_methods: Vec::new() }
    }
}

fn hold_against(commit: &str, tree: &str, listings: &[Listing]) -> Result<()> {
    let git = |words: &[&str]| crate::output(Command::new("git").args(words).current_dir(crate::workspace()));
    let copy = git(&["rev-parse", &format!("HEAD:tests/released/{commit}")]);
    ensure!(copy.is_ok_and(|copy| copy.trim() == tree), "tests/released/{commit} is not that commit's tests/api");

    let mut breaks = Vec::new();
    for file in git(&["ls-tree", "--name-only", tree])?.lines() {
        let (name, released) = (file.trim_end_matches(".txt"), git(&["show", &format!("{tree}:{file}")])?);
        let now = listings.iter().find(|now| now.name == name).with_context(|| format!("{name} is gone"))?;
        let found = match name {
            "command" => promises::of_command(&released, &now.text),
            "python" => promises::of_python(&released, &now.text),
            "c" | "npm" => promises::of_header(&released, &now.text),
            _ => promises::of_library(&released, &now.text, &now.required_methods),
        };
        breaks.extend(found.into_iter().map(|broken| format!("{name}: {broken}")));
    }
    ensure!(breaks.is_empty(), "programs written against {commit} would break:\n{}", breaks.join("\n"));
    Ok(())
}
