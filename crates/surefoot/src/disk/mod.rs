//! The thin wrappers that touch the disk. No job does so but through these.

pub(crate) mod journal;
mod kind;
mod provenance;

use std::collections::HashMap;
use std::io::{Read, Write};
use std::path::{Component, Path, PathBuf};

use kind::Kind;
pub use provenance::is_own_result;

use crate::error::Blame;
use crate::{Cause, Error, File};

impl File {
    /// Reads a file from disk.
    pub fn read(path: impl Into<PathBuf>) -> Result<Self, Error> {
        let read = |path: &Path| {
            let file = std::fs::File::open(path).map_err(Cause::Read)?;
            let size = file.metadata().map_err(Cause::Read)?.len();
            let mut bytes =
                Vec::with_capacity(if size <= Self::MAX_BYTES { size as usize } else { return Err(Cause::TooLarge) });
            // A pipe has no size to ask for.
            file.take(Self::MAX_BYTES + 1).read_to_end(&mut bytes).map_err(Cause::Read)?;
            if bytes.len() as u64 <= Self::MAX_BYTES { Ok(bytes) } else { Err(Cause::TooLarge) }
        };
        let path = path.into();
        Ok(Self { bytes: read(&path).blame(&path)?, path })
    }
}

/// The files that a job reads. They are compared by identity, so a link or another drive letter hides none.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    /// Comparing two files opens both, so only those of one size are compared.
    by_size: HashMap<u64, Vec<PathBuf>>,
}

impl Inputs {
    /// Those of `paths` that exist.
    pub fn new<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Self {
        let mut inputs = Self::default();
        for path in paths {
            if let Some(size) = size_of_file(path) {
                inputs.by_size.entry(size).or_default().push(path.to_owned());
            }
        }
        inputs
    }

    /// Whether `path` leads to one of them.
    pub fn contains(&self, path: &Path) -> bool {
        let path = without_detours(path);
        let mut alike = size_of_file(&path).and_then(|size| self.by_size.get(&size)).into_iter().flatten();
        // In doubt, it is kept safe.
        alike.any(|input| same_file::is_same_file(input, &path).unwrap_or(true))
    }
}

/// `None` for a pipe, a device, a folder or nothing.
fn size_of_file(path: &Path) -> Option<u64> {
    path.metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len())
}

/// Writes a file whole or not at all, and makes its folder if need be.
///
/// It never replaces one of `inputs`, or a file of another kind, such as a manifest with a rig file.
pub fn write_whole(path: &Path, bytes: &[u8], inputs: &Inputs) -> Result<(), Error> {
    if inputs.contains(path) {
        return Err(Error::new(path, Cause::OverwritesInput));
    }
    let place = without_detours(path);
    kind::check_replacement(path, existing(&place)?.as_deref(), Kind::of(bytes)).blame(path)?;
    // A link stays a link.
    let place = if place.is_symlink() { place.canonicalize().unwrap_or(place) } else { place };
    replace(&place, bytes).map_err(Cause::Write).blame(path)
}

/// [`write_whole`] for a result that is named after its `source`, and not by the user.
///
/// The result is marked with its source. Unless `replaces_any`, it replaces only an earlier result of that source.
pub fn write_result_of(
    source: &Path,
    path: &Path,
    bytes: Vec<u8>,
    inputs: &Inputs,
    replaces_any: bool,
) -> Result<(), Error> {
    let place = without_detours(path);
    let folder = place.parent().unwrap_or(&place);
    std::fs::create_dir_all(folder).map_err(Cause::Write).blame(path)?;
    let mark = provenance::mark_of(source, folder);
    if let Some(old) = existing(&place)?.filter(|_| !replaces_any && !inputs.contains(path))
        && !provenance::is_of_same_source(&old, &bytes, mark)
    {
        return Err(Error::new(path, Cause::OfAnotherSource(source.to_owned())));
    }
    write_whole(path, &provenance::marked(bytes, mark).blame(path)?, inputs)
}

/// What a result would replace.
fn existing(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    size_of_file(path).filter(|&size| size > 0).map(|_| Ok(File::read(path)?.bytes)).transpose()
}

/// `path` without its steps into folders that don't exist and out again, as in `new/../walk.bvh`.
fn without_detours(path: &Path) -> PathBuf {
    let mut direct = PathBuf::new();
    for step in std::path::absolute(path).as_deref().unwrap_or(path).components() {
        if step == Component::ParentDir && !direct.exists() {
            direct.pop();
        } else {
            direct.push(step);
        }
    }
    direct
}

fn replace(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let old = path.metadata().ok();
    // A pipe or a device can't be swapped for a file.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return std::fs::write(path, bytes);
    }
    let folder = folder_of(path);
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

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
