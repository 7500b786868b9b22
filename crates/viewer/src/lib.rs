//! One web page that shows motions, their feet and what was lost. It needs no network and no server.
//!
//! ```
//! let views = surefoot::view(&surefoot::Source::new(surefoot::samples::walk()))?;
//! assert!(viewer::page(&views, &[]).starts_with("<!doctype html>"));
//! # Ok::<(), surefoot::Error>(())
//! ```

mod content;
mod naming;
mod numbers;
mod solid;

use surefoot::{Remedy, Spelling, View};

// The crates whose types show here.
pub use surefoot;

macro_rules! modules {
    ($($name:literal),*) => { [$(include_str!(concat!("../web/", $name, ".js"))),*] };
}

/// Each comes after those that it imports.
const MODULES: [&str; 16] = modules![
    "dom", "matrix", "content", "pose", "camera", "ground", "shaders", "renderer", "overlay", "pane", "timeline",
    "facts", "player", "controls", "viewer", "main"
];

/// The whole page. It holds the names of files, and not their folders.
///
/// `errors` are those of the files that gave no view.
pub fn page(views: &[View], errors: &[String]) -> String {
    // With no `<` in it, nothing that a file has named can end the element that holds it.
    let content = content(views, errors, Remedy::as_flag).replace('<', "\\u003c");
    include_str!("../web/page.html")
        .replace("/* style */", include_str!("../web/page.css"))
        .replace("<!-- viewer -->", include_str!("../web/viewer.html"))
        .replace("/* script */", &script())
        .replace("/* content */", &content)
}

/// What a page holds, as JSON. It is for the web page, which has the viewer's script already.
pub fn content(views: &[View], errors: &[String], spelling: Spelling) -> String {
    content::describe(views, errors, spelling).to_string()
}

/// A page on disk may not import modules, so they are joined. They share one scope, and import by name on one line.
fn script() -> String {
    let lines = MODULES.into_iter().flat_map(str::lines).filter(|line| !line.starts_with("import "));
    lines.flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"]).collect()
}
