//! Folders as inputs.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use surefoot::Inputs;
use walkdir::{DirEntry, WalkDir};

/// Which of a folder's files a job takes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sought {
    Motions,
    CharactersToo,
}

/// The motion files in a folder and below it, in order of name. Hidden ones, links to folders and `left_out` are passed
/// over, and so is a folder below it that is the `output`.
pub(crate) fn motions_in(folder: &Path, sought: Sought, output: &Path, left_out: &Inputs) -> Result<Vec<PathBuf>> {
    let endings = Vec::from_iter(surefoot::motion_endings().chain((sought == Sought::CharactersToo).then_some("vrm")));
    let is_hidden = |entry: &DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
    let is_output = |entry: &DirEntry| entry.file_type().is_dir() && is_same(entry.path(), output);
    let shows = |entry: &DirEntry| entry.depth() == 0 || !(is_hidden(entry) || is_output(entry));
    let mut motions = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(shows) {
        let path = entry.map_err(|error| anyhow!("{}: can't be read: {error}", folder.display()))?.into_path();
        let is_motion =
            path.extension().is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)));
        if is_motion && path.is_file() && !left_out.contains(&path) {
            motions.push(path);
        }
    }
    ensure!(
        !motions.is_empty(),
        "{}: the folder holds no file that ends in .{}",
        folder.display(),
        endings.join(", .")
    );
    Ok(motions)
}

/// Whether a file that was found among the motions lies in the folder `output` with the results' `ending`. A glTF may
/// hold animations under other names than its own, so it counts only if it is plainly ours.
pub(crate) fn is_earlier_result(file: &Path, output: &Path, ending: Option<&str>) -> bool {
    let has_ending = file.extension().zip(ending).is_some_and(|(own, ending)| own.eq_ignore_ascii_case(ending));
    let may_be_a_library = surefoot::Format::of(file).is_some_and(|format| !format.holds_one_motion());
    has_ending
        && file.parent().is_some_and(|folder| is_same(folder, output))
        && (!may_be_a_library || is_own_result(file))
}

pub(crate) fn is_own_result(file: &Path) -> bool {
    std::fs::read(file).is_ok_and(|bytes| surefoot::is_own_result(&bytes))
}

/// Whether two paths lead to one file or folder. Opening a pipe could block, so none is compared.
pub(crate) fn is_same(path: &Path, other: &Path) -> bool {
    (other.is_file() || other.is_dir()) && same_file::is_same_file(path, other).unwrap_or(false)
}
