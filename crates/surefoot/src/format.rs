//! The formats that are written.

use std::path::Path;

use serde_json::{Map, Value};

use crate::options::{OptionError, chosen};

/// A format that a skeleton and its motion can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Binary glTF.
    Glb,
    /// Binary glTF, of a character that is a VRM already.
    Vrm,
    /// A VRM animation: one motion on the human bones, with its expressions.
    Vrma,
    /// Text glTF, with its data embedded.
    Gltf,
    /// BVH.
    Bvh,
    /// Binary FBX.
    Fbx,
}

impl Format {
    /// Every one.
    pub const ALL: &[Self] = &[Self::Glb, Self::Vrm, Self::Vrma, Self::Gltf, Self::Bvh, Self::Fbx];

    /// Its files' ending, without the dot.
    pub fn ending(self) -> &'static str {
        ["glb", "vrm", "vrma", "gltf", "bvh", "fbx"][self as usize]
    }

    /// The format that a file's ending asks for, in any letter case.
    pub fn of(path: &Path) -> Option<Self> {
        Self::ALL.iter().copied().find(|format| ends_in(path, format.ending()))
    }

    /// Whether a file has exactly one motion. Such a format moves no joint but by turning it, the root aside.
    pub fn holds_one_motion(self) -> bool {
        matches!(self, Self::Vrma | Self::Bvh)
    }

    /// Whether a glTF that is written so stays its own file, with all that it held.
    pub(crate) fn keeps_a_gltf(self) -> bool {
        matches!(self, Self::Glb | Self::Vrm | Self::Gltf)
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
    /// Our own `.graph`: a state graph with all the clips that it names.
    Graph,
}

impl ClipFormat {
    /// The format that a file's ending asks for, in any letter case.
    pub fn of(path: &Path) -> Option<Self> {
        [Self::Muscle, Self::Unity, Self::Graph].into_iter().find(|format| ends_in(path, format.ending()))
    }

    /// Its files' ending, without the dot.
    pub fn ending(self) -> &'static str {
        match self {
            Self::Muscle => "muscle",
            Self::Unity => "anim",
            Self::Graph => "graph",
        }
    }
}

pub(crate) fn ends_in(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}

/// Takes the word of a format out of a front end's options, where that stands as "format".
fn format_among<F: Copy>(
    options: &mut Map<String, Value>,
    all: &[F],
    ending: fn(F) -> &'static str,
) -> Result<F, OptionError> {
    let Some(found) = options.remove("format").filter(|word| !word.is_null()) else { return Ok(all[0]) };
    let format = chosen(&found, all.iter().map(|&format| (ending(format), format)));
    format.map_err(|expected| OptionError::Wrong { name: "format".into(), expected, found })
}

impl Format {
    /// Takes "format" out of options as JSON. Without it, this is a GLB.
    pub fn take_from(options: &mut Map<String, Value>) -> Result<Self, OptionError> {
        format_among(options, Self::ALL, Self::ending)
    }
}

impl ClipFormat {
    /// Takes "format" out of options as JSON. Without it, this is a `.muscle`.
    pub fn take_from(options: &mut Map<String, Value>) -> Result<Self, OptionError> {
        format_among(options, &[Self::Muscle, Self::Unity, Self::Graph], Self::ending)
    }
}
