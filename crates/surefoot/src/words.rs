//! The words by which manifests, Python, C and JavaScript name each choice.

use crate::{BodyMethod, ClipFormat, FeetMethod, Format, Placement, RootMotion, RootParts};

type Words<T> = &'static [(&'static str, T)];

pub const FEET: Words<FeetMethod> =
    &[("clean", FeetMethod::Clean), ("lock", FeetMethod::Lock), ("goals", FeetMethod::Goals), ("off", FeetMethod::Off)];
pub const BODY: Words<BodyMethod> = &[("fit", BodyMethod::Fit), ("off", BodyMethod::Off)];
pub const HAND_GOALS: Words<bool> = &[("off", false), ("goals", true)];
pub const PLACEMENT: Words<Placement> = &[("pelvis", Placement::Pelvis), ("centre-of-mass", Placement::CentreOfMass)];
pub const ROOT_MOTION: Words<RootMotion> =
    &[("hips", RootMotion::Hips), ("root", RootMotion::Root), ("in-place", RootMotion::InPlace)];
pub(crate) const ROOT_PARTS: Words<usize> = &[("height", 0), ("travel", 1), ("heading", 2)];

pub fn formats() -> Vec<(&'static str, Format)> {
    Format::ALL.iter().map(|&format| (format.ending(), format)).collect()
}

pub fn clip_formats() -> [(&'static str, ClipFormat); 2] {
    [ClipFormat::Muscle, ClipFormat::Unity].map(|format| (format.ending(), format))
}

#[derive(Debug, thiserror::Error)]
#[error("expected {option} to be one of {words}, found {found:?}")]
pub struct WrongWord {
    option: String,
    words: String,
    found: String,
}

/// What `word` stands for, in any letter case.
pub fn choice<T: Copy>(option: &str, word: &str, choices: &[(&str, T)]) -> Result<T, WrongWord> {
    let words = || Vec::from_iter(choices.iter().map(|(word, _)| format!("{word:?}"))).join(", ");
    let found = choices.iter().find(|(own, _)| own.eq_ignore_ascii_case(word)).map(|&(_, value)| value);
    found.ok_or_else(|| WrongWord { option: option.into(), words: words(), found: word.into() })
}

pub fn root_parts(option: &str, words: &[String]) -> Result<RootParts, WrongWord> {
    named_root_parts(words.iter().map(|word| choice(option, word, ROOT_PARTS)))
}

/// Only the parts that are `named`, each by its place in [`ROOT_PARTS`].
pub(crate) fn named_root_parts<E>(named: impl Iterator<Item = Result<usize, E>>) -> Result<RootParts, E> {
    let (mut parts, mut are_named) = (RootParts::default(), [false; 3]);
    for part in named {
        are_named[part?] = true;
    }
    [parts.height, parts.travel, parts.heading] = are_named;
    Ok(parts)
}
