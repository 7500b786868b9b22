//! The thin wrappers that touch the disk. No job does so but through these.

use std::collections::HashSet;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use gltf_io::{Gltf, GltfError, ReadSettings};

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

/// A glTF with the buffers and images that lie in its folder.
pub(crate) fn read_gltf(file: &File, allow_outside_files: bool) -> Result<Gltf, GltfError> {
    let mut settings = ReadSettings::default();
    (settings.folder, settings.allow_outside_files) = (file.path.parent().map(Into::into), allow_outside_files);
    Gltf::read(&file.bytes, &settings)
}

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
