//! The Rust of each guide runs as it is printed, with the dependencies that the guide lists.

use std::fs;

use anyhow::{Context, Result};

use super::{Outside, cargo_in};
use crate::blocks;

/// The Bevy guide is its crate's documentation, and is tested with that.
const GUIDES: [&str; 3] = ["games", "steering", "crates"];

pub(crate) fn run() -> Result<()> {
    let (outside, demo) = (Outside::new()?, surefoot::demo()?);
    let page = |guide: &str| fs::read_to_string(crate::workspace().join(format!("docs/{guide}.md")));
    for guide in GUIDES {
        let text = page(guide)?;
        let dependencies = blocks(&text, "toml").find_map(|block| block.strip_prefix("[dependencies]\n"));
        let dependencies = dependencies.with_context(|| format!("docs/{guide}.md lists no dependencies"))?;
        // A page is one program, so a block may use what those before it made.
        let code: String = blocks(&text, "rust").collect();
        let main = format!("fn main() -> Result<(), Box<dyn std::error::Error>> {{\n{code}Ok(())\n}}\n");

        let folder = outside.project(guide, &dependencies.replace("URL", &outside.url()), &main)?;
        demo.files.iter().try_for_each(|(file, _)| fs::write(folder.join(&file.path), &file.bytes))?;
        crate::output(cargo_in(&folder).args(["run", "--quiet"]))?;
        println!("docs/{guide}.md: {} lines of Rust ran", code.lines().count());
    }
    Ok(())
}
