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

/// What draws a character. Each module comes after those that it imports.
const DRAWING: &[&str] =
    &modules!["dom", "matrix", "content", "pose", "camera", "ground", "shaders", "renderer", "overlay", "pane"];

/// The whole page. It holds the names of files, and not their folders.
///
/// `errors` are those of the files that gave no view.
pub fn page(views: &[View], errors: &[String]) -> String {
    let modules = modules!["timeline", "facts", "player", "controls", "viewer", "main"];
    assemble(include_str!("../web/viewer.html"), &modules, "'none'", &content(views, errors, Remedy::as_flag))
}

/// The page of `surefoot live`. It draws the view's character as the server that it came from says.
pub fn stage(view: &View) -> String {
    let content = content(std::slice::from_ref(view), &[], Remedy::as_flag);
    assemble(include_str!("../web/stage.html"), &modules!["stage"], "'self'", &content)
}

/// `may_ask` is whom the page may connect to.
fn assemble(body: &str, modules: &[&str], may_ask: &str, content: &str) -> String {
    include_str!("../web/page.html")
        .replace("/* may ask */", may_ask)
        .replace("/* style */", include_str!("../web/page.css"))
        .replace("<!-- viewer -->", body)
        .replace("/* script */", &script(modules))
        // With no `<` in it, nothing that a file has named can end the element that holds it.
        .replace("/* content */", &content.replace('<', "\\u003c"))
}

/// What a page holds, as JSON. It is for the web page, which has the viewer's script already.
pub fn content(views: &[View], errors: &[String], spelling: Spelling) -> String {
    content::describe(views, errors, spelling).to_string()
}

/// A page on disk may not import modules, so they are joined. They share one scope, and import by name on one line.
fn script(modules: &[&str]) -> String {
    let lines =
        DRAWING.iter().chain(modules).flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
    lines.flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"]).collect()
}
