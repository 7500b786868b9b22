//! Folders as inputs.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use walkdir::{DirEntry, WalkDir};

/// Which of a folder's files a job takes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sought {
    Motions,
    CharactersToo,
}

/// The motion files in a folder and below it, in order of name. Hidden ones and links to folders are passed over, and
/// so is whatever lies at or under a path of `left_out`, unless the folder itself does.
pub(crate) fn motions_in(folder: &Path, sought: Sought, left_out: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let endings = Vec::from_iter(surefoot::motion_endings().chain((sought == Sought::CharactersToo).then_some("vrm")));
    let top = folder.canonicalize()?;
    let shows = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let is_left_out = |file: &Path| {
        file.canonicalize()
            .is_ok_and(|file| left_out.iter().any(|other| file.starts_with(other) && !top.starts_with(other)))
    };
    let mut motions = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(shows) {
        let path = entry.map_err(|error| anyhow!("{}: can't be read: {error}", folder.display()))?.into_path();
        let is_motion =
            path.extension().is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)));
        if is_motion && path.is_file() && !is_left_out(&path) {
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
        && output
            .canonicalize()
            .is_ok_and(|output| file.parent().and_then(|folder| folder.canonicalize().ok()) == Some(output))
        && (!may_be_a_library || std::fs::read(file).is_ok_and(|bytes| surefoot::is_own_result(&bytes)))
}
