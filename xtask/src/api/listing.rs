//! The public API and the command's options, as text.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::members::Member;

/// The compiler gives these to nearly every type, and no program here is likely to lean on them.
const QUIET_TRAITS: [&str; 6] =
    ["StructuralPartialEq", "Freeze", "Unpin", "UnsafeUnpin", "UnwindSafe", "RefUnwindSafe"];

/// Rustdoc's JSON is unstable. Unlocking it would rebuild what else is in the target folder, so it has its own.
pub(super) fn document(libraries: &[Member]) -> Result<()> {
    let mut doc = crate::cargo();
    doc.args(["doc", "--quiet", "--locked", "--no-deps", "--lib", "--target-dir", "target/api"]);
    for library in libraries {
        doc.args(["--package", library.name()]);
        doc.args(library.features().iter().map(|feature| format!("--features={}/{feature}", library.name())));
    }
    // This run lints the docs too, which saves a second one.
    let flags = "-D warnings -Z unstable-options --output-format json";
    crate::run(doc.env("RUSTC_BOOTSTRAP", "1").env("RUSTDOCFLAGS", flags))
}

fn rustdoc_json(library: &Member) -> PathBuf {
    crate::workspace().join(format!("target/api/doc/{}.json", library.name().replace('-', "_")))
}

/// Each method that whoever implements one of the library's traits must write, as "Trait::method".
pub(super) fn required_methods(library: &Member) -> Result<Vec<String>> {
    let json: Value = serde_json::from_slice(&std::fs::read(rustdoc_json(library))?)?;
    let mut required = Vec::new();
    for item in json["index"].as_object().into_iter().flat_map(|index| index.values()) {
        for id in item["inner"]["trait"]["items"].as_array().into_iter().flatten() {
            let method = &json["index"][id.to_string()];
            if method["inner"]["function"]["has_body"] == false {
                required.push([item, method].map(|named| named["name"].as_str().unwrap_or_default()).join("::"));
            }
        }
    }
    Ok(required)
}

pub(super) fn listing(library: &Member) -> Result<String> {
    let own = library.name().replace('-', "_");
    let api = public_api::Builder::from_rustdoc_json(rustdoc_json(library)).omit_blanket_impls(true).build();
    let api = api.context("the version of public-api in Cargo.toml must be one that reads this Rust's rustdoc")?;
    let features = library.features().into_iter().map(|feature| format!("feature {feature}"));
    Ok(features
        .chain(condensed(api.items().map(|item| short_paths(&item.to_string(), &own))))
        .map(|line| line + "\n")
        .collect())
}

/// Without the private modules that other crates keep their items in, which may change at no cost to anyone.
fn short_paths(line: &str, own: &str) -> String {
    let shorten = |word: &str| match word.split("::").collect::<Vec<_>>()[..] {
        ["core" | "alloc" | "std", .., last] => last.to_owned(),
        [first, _, .., last] if first != own => format!("{first}::{last}"),
        _ => word.to_owned(),
    };
    line.split_inclusive(|c: char| !(c.is_alphanumeric() || c == '_' || c == ':')).map(shorten).collect()
}

/// The traits of each type go on one line, and without their methods, which the traits themselves fix.
fn condensed(items: impl Iterator<Item = String>) -> Vec<String> {
    let (mut lines, mut traits, mut is_in_trait) = (Vec::new(), BTreeMap::<_, BTreeSet<_>>::new(), false);
    for item in items {
        if item.starts_with("impl") {
            is_in_trait = item.contains(" for ");
            if let Some((head, tail)) = item.split_once(" for ") {
                let name = head.strip_prefix("impl").map_or(head, without_parameters).trim();
                if !QUIET_TRAITS.contains(&name.trim_start_matches('!')) {
                    let kind = tail.split(" where ").next().unwrap_or(tail);
                    traits.entry(kind.to_owned()).or_default().insert(name.to_owned());
                }
            }
        } else if !(is_in_trait && is_member(&item)) {
            is_in_trait = false;
            lines.push(item);
        }
    }
    lines.extend(traits.into_iter().map(|(kind, names)| format!("{kind}: {}", Vec::from_iter(names).join(" + "))));
    lines
}

/// Whether an item's own path goes through a type, as that of a method does and that of a free function doesn't.
fn is_member(item: &str) -> bool {
    let path = ["pub fn ", "pub type ", "pub const "].iter().find_map(|start| item.strip_prefix(start));
    let owner = path.and_then(|path| path.split(['(', ' ']).next()?.rsplit_once("::")).map(|(owner, _)| owner);
    path.is_some() && owner.is_none_or(|owner| owner.contains(char::is_uppercase) || owner == "f32")
}

/// What follows a leading `<…>`.
fn without_parameters(text: &str) -> &str {
    let mut depth = 0;
    let end = text.replace("->", "  ").find(|c| {
        depth += i32::from(c == '<') - i32::from(c == '>');
        depth == 0
    });
    end.filter(|_| text.starts_with('<')).map_or(text, |end| &text[end + 1..])
}

/// Whoever depends on one crate alone must be able to name every type in its signatures.
pub(super) fn check_reexports(library: &Member, listing: &str, libraries: &[Member]) -> Result<()> {
    let own = library.name().replace('-', "_");
    let words = || listing.split(|c: char| !(c.is_alphanumeric() || c == '_' || c == ':'));
    for other in libraries.iter().map(|other| other.name().replace('-', "_")).filter(|other| *other != own) {
        let shows = words().any(|word| word.starts_with(&format!("{other}::")));
        ensure!(
            !shows || listing.contains(&format!("pub use {own}::{other}\n")),
            "{own} shows {other}, and must re-export it"
        );
    }
    Ok(())
}

pub(super) fn command_help() -> Result<String> {
    let program = crate::program()?;
    let help = |words: &[&str]| crate::output(std::process::Command::new(&program).args(words).arg("-h"));
    let mut text = help(&[])?;
    let listed =
        text.lines().skip_while(|line| *line != "Commands:").skip(1).map_while(|line| line.split_whitespace().next());
    for command in listed.filter(|&command| command != "help").map(str::to_owned).collect::<Vec<_>>() {
        text += &format!("\n--- {command}\n{}", help(&[&command])?);
    }
    Ok(text)
}

/// Each declaration of a C header on one line, without its comments.
pub(super) fn of_header(header: &str) -> String {
    let (mut listing, mut depth) = (String::new(), 0);
    let is_code = |line: &&str| !line.is_empty() && !line.starts_with("//") && !line.contains("extern \"C\"");
    for line in header.lines().map(str::trim).filter(is_code) {
        if !line.starts_with('#') || line.starts_with("#define") {
            depth += line.matches('{').count() as i32 - line.matches('}').count() as i32;
            listing += line;
            listing.push(if line.starts_with('#') || depth == 0 && line.ends_with(';') { '\n' } else { ' ' });
        }
    }
    listing
}

/// TypeScript's declarations without their comments, each member after the name of what it is in.
pub(crate) fn of_declarations(declarations: &str) -> String {
    let (mut listing, mut owner) = (String::new(), "");
    for line in declarations.lines() {
        let code = line.trim();
        if ["/*", "*", "import ", "#private"].iter().any(|start| code.starts_with(start)) || code.len() <= 2 {
            continue;
        }
        if line.starts_with("export ") {
            owner = line.split([' ', '(']).nth(2).unwrap_or_default();
            listing += &format!("{code}\n");
        } else {
            listing += &format!("{owner}: {code}\n");
        }
    }
    listing
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_member_is_listed_with_its_type() {
        let declarations = "/** A wish. */\nexport type Wish = {\n    /**\n     * Fast.\n     */\n    x: number;\n};\n";
        assert_eq!(of_declarations(declarations), "export type Wish = {\nWish: x: number;\n");
    }

    #[test]
    fn only_the_methods_of_traits_are_left_out() {
        let items = [
            "pub struct a::Leg",
            "impl a::Leg",
            "pub fn a::Leg::new() -> core::option::Option<Self>",
            "impl<T: core::marker::Copy> core::clone::Clone for a::Leg",
            "pub fn a::Leg::clone(&self) -> a::Leg",
            "impl core::marker::Freeze for a::Leg",
            "impl core::marker::Send for a::Leg",
            "pub fn a::solve(leg: a::Leg)",
        ];
        let kept = [
            "pub struct a::Leg",
            "pub fn a::Leg::new() -> Option<Self>",
            "pub fn a::solve(leg: a::Leg)",
            "a::Leg: Clone + Send",
        ];
        assert_eq!(condensed(items.into_iter().map(|item| short_paths(item, "a"))), kept);
    }
}
