//! The thin wrappers that touch the disk. No job does so but through these.

use std::collections::HashSet;
use std::io::{Read, Write};
use std::path::{Component, Path, PathBuf};

use gltf_io::{Gltf, GltfError, ReadSettings};

use crate::error::Blame;
use crate::formats::reading;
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
    let real = resolved(path);
    if inputs.0.contains(&real) {
        return Err(Error::new(path, Cause::OverwritesInput));
    }
    replace(&real, bytes).map_err(Cause::Write).blame(path)
}

/// [`write_whole`] for labels, a rig file or a plot. Their names are free, so a slip could put them in the place of a
/// motion or a model. That is refused.
#[doc(hidden)]
pub fn write_text(path: &Path, text: &str, inputs: &Inputs) -> Result<(), Error> {
    let (real, mut start) = (resolved(path), Vec::new());
    if real.is_file() && !inputs.0.contains(&real) {
        let read = std::fs::File::open(&real).and_then(|file| file.take(4096).read_to_end(&mut start));
        read.map_err(Cause::Write).blame(path)?;
    }
    match reading::other_than_text(path, &start) {
        Some(kind) if !inputs.0.contains(&real) => Err(Error::new(path, Cause::NotForText(kind))),
        _ => write_whole(path, text.as_bytes(), inputs),
    }
}

/// Where `path` leads, through links and through folders that don't exist yet, as in `new/../walk.bvh`.
fn resolved(path: &Path) -> PathBuf {
    // A pipe such as /dev/stdout has no real path, and is left as it is.
    if path.exists() {
        return path.canonicalize().unwrap_or_else(|_| path.to_owned());
    }
    let mut real = PathBuf::new();
    for step in std::path::absolute(path).as_deref().unwrap_or(path).components() {
        if step == Component::ParentDir {
            real.pop();
        } else {
            real.push(step);
            real = real.canonicalize().unwrap_or(real);
        }
    }
    real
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
