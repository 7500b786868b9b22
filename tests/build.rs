//! Turns the Rust of each guide into a function, which `manual.rs` calls.

use std::path::Path;
use std::{env, fs};

/// The Bevy guide is its crate's documentation, and is tested with that.
const GUIDES: [&str; 3] = ["games", "steering", "crates"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut code = String::new();
    for guide in GUIDES {
        let path = format!("../docs/guides/{guide}.md");
        println!("cargo::rerun-if-changed={path}");
        let page = fs::read_to_string(path)?;
        // A page is one program, so a block may use what those before it made.
        let blocks: String =
            page.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix("rust")).collect();
        code += &format!("fn {guide}() -> Result<(), Box<dyn std::error::Error>> {{{blocks}Ok(())\n}}\n");
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("guides.rs"), code)?)
}
