//! Files in and out.

use std::collections::HashSet;
use std::io::{Read, Write};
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
    /// The most that is read: ten hours of a usual capture at 120 Hz.
    pub const MAX_BYTES: u64 = 4_000_000_000;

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
    /// A VRM animation: one motion on the human bones alone.
    Vrma,
    /// Text glTF, with its data embedded.
    Gltf,
    /// BVH.
    Bvh,
}

impl Format {
    /// The format that a file's ending asks for, in any letter case.
    pub fn of(path: &Path) -> Option<Self> {
        [Self::Glb, Self::Vrm, Self::Vrma, Self::Gltf, Self::Bvh]
            .into_iter()
            .find(|format| ends_in(path, format.ending()))
    }

    /// Its files' ending, without the dot.
    pub fn ending(self) -> &'static str {
        match self {
            Self::Glb => "glb",
            Self::Vrm => "vrm",
            Self::Vrma => "vrma",
            Self::Gltf => "gltf",
            Self::Bvh => "bvh",
        }
    }

    /// Whether a file has exactly one motion. Such a format moves no joint but by turning it, the root aside.
    pub fn holds_one_motion(self) -> bool {
        matches!(self, Self::Bvh | Self::Vrma)
    }
}

pub(crate) fn ends_in(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}

/// The endings by which a file in a folder is taken for a motion.
pub const MOTION_ENDINGS: [&str; 7] = ["bvh", "fbx", "glb", "gltf", "vrma", "muscle", "anim"];

/// The motion files in a folder and below it, in order of name. Hidden ones and links to folders are passed over.
pub fn motions_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let shows =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(shows) {
        let path = entry.map_err(|error| Cause::Read(error.into())).blame(folder)?.into_path();
        if MOTION_ENDINGS.iter().any(|ending| ends_in(&path, ending)) && path.is_file() {
            files.push(path);
        }
    }
    Ok(files)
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
