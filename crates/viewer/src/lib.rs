//! One web page that shows motions, their feet and what was lost. It needs no network and no server.
//!
//! ```
//! let views = surefoot::view(&surefoot::Source::new(surefoot::samples::walk()))?;
//! assert!(viewer::page(&views).starts_with("<!doctype html>"));
//! # Ok::<(), surefoot::Error>(())
//! ```

mod content;
mod numbers;
mod solid;

use surefoot::View;

// The crates whose types show here.
pub use surefoot;

macro_rules! modules {
    ($($name:literal),*) => { [$(include_str!(concat!("../web/", $name, ".js"))),*] };
}

/// Each comes after those that it imports.
const MODULES: [&str; 14] = modules![
    "dom", "matrix", "content", "pose", "camera", "shaders", "renderer", "overlay", "pane", "timeline", "facts",
    "player", "controls", "main"
];

/// The whole page.
pub fn page(views: &[View]) -> String {
    // With no `<` in it, nothing that a file has named can end the element that holds it.
    let content = content::describe(views).to_string().replace('<', "\\u003c");
    include_str!("../web/page.html")
        .replace("/* style */", include_str!("../web/page.css"))
        .replace("/* script */", &script())
        .replace("/* content */", &content)
}

/// A page on disk may not import modules, so they are joined. They share one scope, and import by name on one line.
fn script() -> String {
    let lines = MODULES.into_iter().flat_map(str::lines).filter(|line| !line.starts_with("import "));
    lines.flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"]).collect()
}
