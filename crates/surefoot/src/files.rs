//! Files in and out.

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::error::Blame;
use crate::{Cause, Error};

/// A file in memory. Its format is told by its content, whatever its ending.
#[derive(Clone, Debug)]
pub struct File {
    /// What messages call it, and where its outside buffers are looked for.
    pub path: PathBuf,
    /// Its content.
    pub bytes: Vec<u8>,
}

impl File {
    /// Reads a file from disk.
    pub fn read(path: impl Into<PathBuf>) -> Result<Self, Error> {
        let path = path.into();
        Ok(Self { bytes: std::fs::read(&path).map_err(Cause::Read).blame(&path)?, path })
    }

    /// Its name without folder or ending.
    pub(crate) fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }
}

/// A format that a skeleton and its motion can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Binary glTF.
    Glb,
    /// Binary glTF, of a character that is a VRM already.
    Vrm,
    /// Text glTF, with its data embedded.
    Gltf,
    /// BVH.
    Bvh,
}

impl Format {
    /// The format that a file's ending asks for, in any letter case.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "glb" => Some(Self::Glb),
            "vrm" => Some(Self::Vrm),
            "gltf" => Some(Self::Gltf),
            "bvh" => Some(Self::Bvh),
            _ => None,
        }
    }
}

/// Writes a file whole or not at all, and never over one of `inputs`. Its folder is made if need be.
pub fn write_whole(path: &Path, bytes: &[u8], inputs: &[&Path]) -> Result<(), Error> {
    let existing = path.canonicalize().ok();
    if existing.is_some() && inputs.iter().any(|input| input.canonicalize().ok() == existing) {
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
