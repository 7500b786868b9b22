//! Results onto the disk, with nothing lost.

use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::error::Blame;
use crate::{Cause, Error};

/// The files that a job reads, by whatever path.
#[derive(Clone, Debug, Default)]
pub struct Inputs(HashSet<PathBuf>);

impl Inputs {
    /// Those of `paths` that exist.
    pub fn new<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Self {
        Self(paths.into_iter().filter_map(|path| path.canonicalize().ok()).collect())
    }
}

/// Writes a file whole or not at all, and never over one of `inputs`. Its folder is made if need be.
pub fn write_whole(path: &Path, bytes: &[u8], inputs: &Inputs) -> Result<(), Error> {
    let existing = path.canonicalize().ok();
    if existing.as_ref().is_some_and(|existing| inputs.0.contains(existing)) {
        return Err(Error::new(path, Cause::OverwritesInput));
    }
    replace(existing.as_deref().unwrap_or(path), bytes).map_err(Cause::Write).blame(path)
}

fn replace(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let old = path.metadata().ok();
    // A pipe or a device can't be swapped for a file.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return std::fs::write(path, bytes);
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    // Opened as any new file would be, since a temporary one is private by default.
    let mut file =
        tempfile::Builder::new().prefix(".surefoot").make_in(folder, |path| std::fs::File::create_new(path))?;
    file.write_all(bytes)?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}
