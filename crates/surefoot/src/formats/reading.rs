//! The formats that are read, and how one is told from another.

use clip_format::MuscleClip;

use super::{bvh, gltf, points};
use crate::document::{Content, Document};
use crate::{Cause, Source};

/// One format that is read.
pub(crate) struct Reader {
    /// What `inspect` calls it.
    pub name: &'static str,
    /// The endings by which a file in a folder is taken for a motion.
    endings: &'static [&'static str],
    recognizes: fn(&[u8]) -> bool,
    pub read: fn(&Source) -> Result<Content, Cause>,
}

/// The first that recognises a file reads it.
const READERS: &[Reader] = &[
    Reader {
        name: "muscle clip",
        endings: &["muscle"],
        recognizes: MuscleClip::recognizes,
        read: |source| Ok(MuscleClip::from_bytes(&source.file.bytes)?.into()),
    },
    Reader {
        name: "Unity humanoid clip",
        endings: &["anim"],
        recognizes: unity_anim::recognizes,
        read: |source| Ok(unity_anim::read(&source.file.bytes)?.into()),
    },
    Reader {
        name: "points or SMPL poses",
        endings: &["npy", "npz", "trc"],
        recognizes: point_io::recognizes,
        read: points::read,
    },
    Reader { name: "BVH", endings: &["bvh"], recognizes: bvh_io::recognizes, read: bvh::read },
    #[cfg(feature = "fbx")]
    Reader { name: "FBX", endings: &["fbx"], recognizes: fbx_io::Fbx::recognizes, read: super::fbx::read },
    Reader { name: "glTF", endings: &["glb", "gltf", "vrma"], recognizes: gltf_io::Gltf::recognizes, read: gltf::read },
];

/// A scene in no file is what a BVH holds: one skeleton and one motion.
const OF_A_SCENE: Reader = Reader {
    name: "BVH",
    endings: &[],
    recognizes: |_| false,
    read: |source| Ok(Document::of_scene(source.scene.clone().ok_or(Cause::NoMotion)?).into()),
};

/// The endings of the motion files that are read, without their dots.
pub fn motion_endings() -> impl Iterator<Item = &'static str> {
    READERS.iter().flat_map(|reader| reader.endings).copied()
}

impl Reader {
    pub(crate) fn recognizing(bytes: &[u8]) -> Option<&'static Self> {
        READERS.iter().find(|reader| (reader.recognizes)(bytes))
    }

    pub(crate) fn of(source: &Source) -> Result<&'static Self, Cause> {
        if source.scene.is_some() {
            return Ok(&OF_A_SCENE);
        }
        let bytes = &source.file.bytes;
        Self::recognizing(bytes).ok_or_else(|| Cause::WrongKind {
            found: describe(bytes),
            wanted: "a BVH, FBX, glTF, VRM, .npy, .npz, .trc, .muscle or .anim file",
        })
    }
}

/// What a file that we don't read seems to be.
fn describe(bytes: &[u8]) -> &'static str {
    const WITHOUT_FBX: &str =
        if cfg!(feature = "fbx") { "FBX that is damaged at its start" } else { "FBX, which this build doesn't read" };
    let start = saved_text::decode(&bytes[..bytes.len().min(256)]).trim_start().to_ascii_lowercase();
    let signs = [
        ("version https://git-lfs", "a Git LFS pointer (`git lfs pull` fetches the real file)"),
        ("<", "a web page or XML (a download may have failed)"),
        ("pk\x03\x04", "a ZIP archive"),
        ("kaydara fbx", WITHOUT_FBX),
        ("; fbx", WITHOUT_FBX),
        ("blender", "a Blender project"),
    ];
    match signs.into_iter().find(|(sign, _)| start.starts_with(sign)) {
        Some((_, kind)) => kind,
        None if locomotion::Moves::recognizes(bytes) => "a set of moves (a take plays one as `locomotion`)",
        None if controller::PackedGraph::recognizes(bytes) => "a packed graph (a take plays one as `graph`)",
        None if start.is_empty() => "empty",
        None => "of an unknown format, or damaged at its start",
    }
}
