//! Everything that later releases must keep working, as text in `tests/api`, so that a change to it shows in review.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use anyhow::{Context, Result, ensure};

use crate::members::{self, Member};

/// The compiler gives these to nearly every type, and no program here is likely to lean on them.
const QUIET_TRAITS: [&str; 6] =
    ["StructuralPartialEq", "Freeze", "Unpin", "UnsafeUnpin", "UnwindSafe", "RefUnwindSafe"];

pub(crate) fn run(check: bool) -> Result<()> {
    let libraries = members::libraries()?;
    document(&libraries)?;
    let mut listings = vec![("command", command_help()?)];
    for library in &libraries {
        let listing = listing(library)?;
        check_reexports(library, &listing, &libraries)?;
        listings.push((library.name(), listing));
    }

    let mut stale = Vec::new();
    for (name, now) in listings {
        let path = crate::workspace().join(format!("tests/api/{name}.txt"));
        let before = fs::read_to_string(&path).unwrap_or_default().replace('\r', "");
        if before != now && check {
            println!("{}", similar::TextDiff::from_lines(&before, &now).unified_diff().header(name, "now"));
            stale.push(name);
        } else if before != now {
            fs::write(path, now)?;
        }
    }
    ensure!(
        stale.is_empty(),
        "the API of {} has changed; if nothing was taken away, run `cargo xtask api`",
        stale.join(", ")
    );
    println!("tests/api lists {} libraries and the command", libraries.len());
    Ok(())
}

/// Rustdoc's JSON is unstable. Unlocking it would rebuild what else is in the target folder, so it has its own.
fn document(libraries: &[Member]) -> Result<()> {
    let mut doc = crate::cargo();
    doc.args(["doc", "--quiet", "--locked", "--no-deps", "--lib", "--target-dir", "target/api"]);
    for library in libraries {
        doc.args(["--package", library.name()]);
        doc.args(library.features().iter().map(|feature| format!("--features={}/{feature}", library.name())));
    }
    crate::run(doc.env("RUSTC_BOOTSTRAP", "1").env("RUSTDOCFLAGS", "-Z unstable-options --output-format json"))
}

fn listing(library: &Member) -> Result<String> {
    let own = library.name().replace('-', "_");
    let json = crate::workspace().join(format!("target/api/doc/{own}.json"));
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build();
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
fn check_reexports(library: &Member, listing: &str, libraries: &[Member]) -> Result<()> {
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

fn command_help() -> Result<String> {
    let help = |words: &[&str]| {
        let mut run = crate::cargo();
        crate::output(
            run.args(["run", "--quiet", "--release", "--package", "surefoot-cli", "--"]).args(words).arg("-h"),
        )
    };
    let mut text = help(&[])?;
    let listed =
        text.lines().skip_while(|line| *line != "Commands:").skip(1).map_while(|line| line.split_whitespace().next());
    for command in listed.filter(|&command| command != "help").map(str::to_owned).collect::<Vec<_>>() {
        text += &format!("\n--- {command}\n{}", help(&[&command])?);
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::*;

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
