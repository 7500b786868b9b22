//! Files in memory, and the formats that are written.

use std::io::Read;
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

/// A format that a muscle clip can be written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClipFormat {
    /// Our own `.muscle`.
    #[default]
    Muscle,
    /// Unity's humanoid `.anim`. It is not compressed, and holds no pelvis, contacts or translations.
    Unity,
}

impl ClipFormat {
    /// The format that a file's ending asks for, in any letter case.
    pub fn of(path: &Path) -> Option<Self> {
        [Self::Muscle, Self::Unity].into_iter().find(|format| ends_in(path, format.ending()))
    }

    /// Its files' ending, without the dot.
    pub fn ending(self) -> &'static str {
        match self {
            Self::Muscle => "muscle",
            Self::Unity => "anim",
        }
    }
}

fn ends_in(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}
