//! What would break a program, between a released listing and today's. Only additions pass, and not all of those.

use std::collections::BTreeSet;

fn gone(released: BTreeSet<String>, now: &BTreeSet<String>) -> Vec<String> {
    released.difference(now).map(|fact| format!("gone or changed: {fact}")).collect()
}

pub(super) fn of_library(released: &str, now: &str, required_methods: &[String]) -> Vec<String> {
    let (before, after) = (library_facts(released), library_facts(now));
    // Programs build such a type from all its fields, or match all its variants.
    let is_closed = |owner: &str| {
        let names_it = |line: &str| {
            let declared = ["pub struct ", "pub enum ", "pub "].iter().find_map(|start| line.strip_prefix(start));
            declared.and_then(|declared| declared.split(['<', '(', ' ']).next()) == Some(owner)
        };
        released.lines().any(names_it) && released.lines().any(|line| owner_of_part(line) == Some(owner))
    };
    let grown = after.difference(&before).filter(|line| owner_of_part(line).is_some_and(is_closed));
    let mut breaks: Vec<String> = grown.map(|line| format!("added to an exhaustive type: {line}")).collect();
    for method in required_methods.iter().filter(|method| !released.contains(&format!("::{method}"))) {
        let owner = method.split("::").next().unwrap_or_default();
        let declares =
            |line: &str| line.starts_with("pub trait ") && line.split([':', '<', ' ']).any(|word| word == owner);
        if released.lines().any(declares) {
            breaks.push(format!("a new method without a default: {method}"));
        }
    }
    breaks.extend(gone(before, &after));
    breaks
}

/// Each line, but each trait of a type by itself.
fn library_facts(listing: &str) -> BTreeSet<String> {
    let facts = |line: &str| match line.split_once(": ") {
        Some((kind, traits)) if !line.contains("pub ") => {
            // A type may gain Send or Sync.
            traits.split(" + ").filter(|name| !name.starts_with('!')).map(|name| format!("{kind}: {name}")).collect()
        }
        // One private field is as hidden as several.
        _ if line.starts_with("pub struct ") => vec![line.trim_end_matches("(_)").to_owned()],
        _ => vec![line.to_owned()],
    };
    listing.lines().flat_map(facts).collect()
}

/// The type or the variant that a line is a field or a variant of.
fn owner_of_part(line: &str) -> Option<&str> {
    let path = line.trim_start_matches("#[non_exhaustive] ").strip_prefix("pub ")?.split([' ', '(']).next()?;
    Some(path.trim_end_matches(':').rsplit_once("::")?.0)
}

pub(super) fn of_command(released: &str, now: &str) -> Vec<String> {
    gone(command_facts(released), &command_facts(now))
}

/// Each command's usage, which shows what it requires, and each option's names, value, default and words.
fn command_facts(help: &str) -> BTreeSet<String> {
    let (mut facts, mut command) = (BTreeSet::new(), "surefoot");
    for line in help.lines().map(str::trim) {
        if let Some(name) = line.strip_prefix("--- ") {
            command = name;
        } else if line.starts_with("Usage:") {
            facts.insert(line.replace(" [OPTIONS]", ""));
        } else if line.starts_with(['-', '<', '[']) {
            let (form, about) = line.split_once("  ").unwrap_or((line, ""));
            let name = form.rsplit(", ").next().unwrap_or(form);
            facts.extend(form.split(", ").map(|spelling| format!("{command} {spelling}")));
            for (key, values) in
                about.split('[').skip(1).filter_map(|remark| remark.split(']').next()?.split_once(": "))
            {
                let key = key.trim_end_matches("es");
                facts.extend(values.split(", ").map(|value| format!("{command} {name}, {key} {value}")));
            }
        }
    }
    facts
}

/// An enum, and a struct that begins with its size, may gain parts at their ends.
pub(super) fn of_header(released: &str, now: &str) -> Vec<String> {
    let is_kept = |line: &&str| match line.split_once(" }") {
        Some((start, _)) if line.contains("{ size_t size;") || line.starts_with("enum") => now.contains(start),
        _ => now.lines().any(|new| new == *line),
    };
    released.lines().filter(|line| !is_kept(line)).map(|line| format!("gone or changed: {line}")).collect()
}

pub(super) fn of_python(released: &str, now: &str) -> Vec<String> {
    let is_kept = |line: &&str| {
        let old = Signature::parse(line);
        now.lines().map(Signature::parse).any(|new| new.takes_calls_of(&old))
    };
    released.lines().filter(|line| !is_kept(line)).map(|line| format!("gone or changed: {line}")).collect()
}

struct Signature<'a> {
    name: &'a str,
    positional: Vec<&'a str>,
    by_name: Vec<&'a str>,
}

impl<'a> Signature<'a> {
    fn parse(line: &'a str) -> Self {
        let (name, list) = line.strip_suffix(')').and_then(|line| line.split_once('(')).unwrap_or((line, ""));
        let mut depth = 0;
        let parts_parameters = |letter| {
            depth += i32::from(letter == '(') - i32::from(letter == ')');
            letter == ',' && depth == 0
        };
        let mut parameters = list.split(parts_parameters).map(str::trim).filter(|parameter| !parameter.is_empty());
        let positional = parameters.by_ref().take_while(|&parameter| parameter != "*").collect();
        Self { name, positional, by_name: parameters.collect() }
    }

    fn takes_calls_of(&self, old: &Self) -> bool {
        let (own, former) =
            ([&self.positional[..], &self.by_name].concat(), [&old.positional[..], &old.by_name].concat());
        self.name == old.name
            && self.positional.starts_with(&old.positional)
            && former.iter().all(|parameter| own.contains(parameter))
            && own.iter().all(|parameter| former.contains(parameter) || parameter.contains('='))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each case replaces some text of the released listing, and says whether that breaks a program.
    fn check(released: &str, breaks: impl Fn(&str) -> Vec<String>, cases: &[(&str, &str, bool)]) {
        for &(old, new, is_break) in cases {
            assert!(released.contains(old));
            assert_eq!(!breaks(&released.replace(old, new)).is_empty(), is_break, "{old} to {new}");
        }
    }

    #[test]
    fn a_library_may_only_grow_where_no_program_can_tell() {
        let released = "pub struct a::Leg\npub a::Leg::hip: f32\n#[non_exhaustive] pub enum a::Way\npub a::Way::Up\n\
                        pub fn a::solve(f32)\npub trait a::Ground\npub fn a::Ground::under()\na::Leg: Clone + Send\n";
        let cases = [
            ("pub fn a::solve(f32)\n", "", true),
            ("solve(f32)", "solve(f64)", true),
            (" + Send", "", true),
            ("hip: f32\n", "hip: f32\npub a::Leg::knee: f32\n", true),
            ("Clone", "Clone + Copy", false),
            ("Up\n", "Up\npub a::Way::Down\npub fn a::Leg::new() -> Self\n", false),
        ];
        check(released, |now| of_library(released, now, &["Ground::under".into()]), &cases);
        assert_eq!(of_library(released, released, &["Ground::over".into(), "Sky::over".into()]).len(), 1);
    }

    #[test]
    fn the_command_keeps_its_options_words_and_defaults() {
        let released =
            "--- go\nUsage: surefoot go <A>\n  -f, --feet <F>  Feet [default: on] [possible values: on, off]\n";
        let cases = [
            ("-f, ", "", true),
            (", off", "", true),
            ("default: on", "default: off", true),
            ("go <A>", "go --to <B> <A>", true),
            (", off]", ", half, off]\n      --new  New", false),
            ("Feet", "Both feet", false),
        ];
        check(released, |now| of_command(released, now), &cases);
    }

    #[test]
    fn a_c_struct_grows_only_at_its_end_and_only_if_it_has_a_size() {
        let released =
            "typedef struct A { size_t size; float a; } A;\ntypedef struct B { float b; } B;\nvoid f(A *a);\n";
        let cases = [
            ("float a; ", "float a; float c; ", false),
            ("float a; ", "float c; float a; ", true),
            ("float b; ", "float b; float c; ", true),
            ("A *a", "B *a", true),
            ("void f", "void g(void);\nvoid f", false),
        ];
        check(released, |now| of_header(released, now), &cases);
    }

    #[test]
    fn python_takes_every_call_that_it_took() {
        let released = "smpl\nclean(motion, parts=(1, 2), *, format='glb')\n";
        let cases = [
            ("smpl\n", "", true),
            ("motion, ", "motion, to=None, ", true),
            ("'glb'", "'bvh'", true),
            ("*, ", "*, fps, ", true),
            (", *, ", ", more=0, *, fps=None, ", false),
        ];
        check(released, |now| of_python(released, now), &cases);
    }
}
