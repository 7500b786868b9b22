//! Reads skeletons, skins and animations from glTF, GLB, VRM and VRMA, and appends animations to them.
//!
//! A [`Gltf`] keeps the file's whole JSON and all its bytes, so meshes, materials, earlier animations and extensions
//! that it knows nothing of are written back untouched.
//!
//! ```
//! use anim_math::{FrameRate, Transform};
//! use anim_scene::{Joint, Motion, Scene, Skeleton};
//! use gltf_io::{Gltf, ReadSettings};
//!
//! let scene = Scene::new(Skeleton::new(vec![Joint::new("hips", None, Transform::default())])?);
//! let rise = |frame: usize, pose: &mut [Transform]| pose[0].translation.y = frame as f32;
//! let mut file = Gltf::from_scene(&scene, Transform::default())?;
//! file.append(&Motion::record("rise", FrameRate::THIRTY, 31, &scene.skeleton, rise)?, &Default::default())?;
//!
//! let again = Gltf::read(&file.to_glb()?, &ReadSettings::default())?;
//! assert_eq!(again.motion(0)?.duration_s(), 1.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod accessor;
mod animation;
mod append;
mod bind_pose;
mod buffers;
mod constraints;
mod container;
mod create;
mod links;
mod materials;
mod mesh;
#[cfg(feature = "meshopt")]
mod meshopt;
mod morphs;
mod nodes;
mod others;
mod remove;
mod schema;
mod vrm;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anim_math::Transform;
pub use anim_scene::Morphs;
use anim_scene::Note;
use anim_scene::{Scene, SceneError, Skeleton};
pub use append::AppendSettings;
pub use others::OtherChannels;
use serde_json::Value;
pub use vrm::GAZES;

// The crates whose types show here.
pub use anim_math;
pub use anim_scene;
pub use serde_json;

/// Where a file's outside buffers and images may come from.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadSettings {
    /// The file's folder. Without it, only embedded data is read.
    pub folder: Option<PathBuf>,
    /// Follow paths that leave that folder. URLs are never followed.
    pub allow_outside_files: bool,
}

/// Why a file can't be read or written as glTF.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum GltfError {
    #[error(
        "byte {at}: {part} needs {needed} bytes, and {found} are left; the file was probably cut off, so copy it again"
    )]
    CutOff { at: usize, part: &'static str, needed: usize, found: usize },
    #[error("the glTF's JSON is damaged: {0}")]
    Json(String),
    #[error("this is glTF version {0}, and only version 2 is read; export it again")]
    Version(String),
    #[error("{place}: {cause}")]
    Invalid { place: String, cause: String },
    #[error("{place}: {uri:?} is outside the file's folder, so it is not followed unless that is allowed")]
    OutsideFolder { place: String, uri: String },
    #[error("{place}: can't read {uri:?}, which must lie beside the file: {cause}")]
    Resource { place: String, uri: String, cause: String },
    #[error("the result is over 4 GB, which a GLB can't hold")]
    TooLarge,
    #[error(transparent)]
    Scene(#[from] SceneError),
}

impl GltfError {
    fn invalid(list: &str, index: usize, cause: impl ToString) -> Self {
        Self::Invalid { place: format!("{list}[{index}]"), cause: cause.to_string() }
    }
}

type Decoded = Result<Vec<u8>, String>;

/// A whole glTF file in memory, with its buffers joined into one.
#[derive(Clone, Debug)]
pub struct Gltf {
    json: Value,
    bytes: Vec<u8>,
    /// In the bind pose, where a skin gives one.
    skeleton: Skeleton,
    /// Each joint as its node is saved, which is what it shows wherever an animation has no channel.
    saved_pose: Vec<Transform>,
    node_of_joint: Vec<usize>,
    joint_of_node: Vec<usize>,
    animation_of_name: HashMap<String, usize>,
    /// The accessors of animations that are gone.
    released: HashSet<usize>,
    /// The bytes of each compressed view, once it has been read.
    decoded_views: Vec<OnceLock<Option<Decoded>>>,
    notes: Vec<Note>,
}

impl Gltf {
    /// Whether `bytes` begin as a GLB or as JSON does.
    pub fn recognizes(bytes: &[u8]) -> bool {
        bytes.starts_with(container::MAGIC)
            || saved_text::decode(&bytes[..bytes.len().min(256)]).trim_start().starts_with('{')
    }

    /// Reads a binary or a text file.
    pub fn read(bytes: &[u8], settings: &ReadSettings) -> Result<Self, GltfError> {
        Self::parse(bytes, &|relative| settings.open(relative))
    }

    /// [`read`](Self::read) with no disk. `linked` gives the buffer or image at a path relative to the file's folder.
    pub fn read_with(bytes: &[u8], linked: impl Fn(&Path) -> Option<Vec<u8>>) -> Result<Self, GltfError> {
        let missing = || links::Failure::Unreadable("it is not among the files that were given".into());
        Self::parse(bytes, &|relative| linked(relative).ok_or_else(missing))
    }

    fn parse(bytes: &[u8], open: links::Open) -> Result<Self, GltfError> {
        let (mut json, binary_chunk) = container::split(bytes)?;
        let mut notes = Vec::new();
        let bytes = buffers::gather(&mut json, binary_chunk, open, &mut notes)?;
        Self::of_parts(json, bytes, notes)
    }

    fn of_parts(json: Value, bytes: Vec<u8>, notes: Vec<Note>) -> Result<Self, GltfError> {
        let (skeleton, node_of_joint, joint_of_node) = nodes::skeleton(&json)?;
        let decoded_views = vec![OnceLock::new(); schema::list(&json, "bufferViews").len()];
        let (animation_of_name, released) = Default::default();
        let mut file = Self {
            json,
            bytes,
            saved_pose: skeleton.rest_pose().to_vec(),
            skeleton,
            node_of_joint,
            joint_of_node,
            animation_of_name,
            released,
            decoded_views,
            notes,
        };
        file.skeleton = bind_pose::skeleton(&file).unwrap_or(file.skeleton);
        file.index_animations();
        Ok(file)
    }

    /// The file with a new node of this name in the place of a root joint, which then hangs from it. Joints get new
    /// indices. `None` if there is no such root.
    pub fn with_node_above(&self, root: usize, name: &str) -> Option<Self> {
        self.skeleton.joints().get(root).filter(|joint| joint.parent.is_none())?;
        let (mut json, old) = (self.json.clone(), self.node_of_joint[root]);
        let new = schema::push(&mut json, "nodes", serde_json::json!({"name": name, "children": [old]}));
        let scenes = json.get_mut("scenes").and_then(Value::as_array_mut).into_iter().flatten();
        let listed = scenes.filter_map(|scene| scene.get_mut("nodes")?.as_array_mut()).flatten();
        listed.filter(|node| **node == old).for_each(|node| *node = new.into());
        Self::of_parts(json, self.bytes.clone(), self.notes.clone()).ok()
    }

    /// The file's nodes as a skeleton, to which its motions refer. A skinned one rests in its bind pose.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// The skeleton, meshes and bone hints. Motions are read one at a time with [`motion`](Self::motion).
    pub fn scene(&self) -> Scene {
        let mut scene = Scene::new(self.skeleton.clone());
        scene.notes = self.notes.clone();
        scene.meshes = mesh::read_all(self, &mut scene.notes);
        scene.bone_hints = vrm::bone_hints(self);
        scene.hidden_roots = nodes::hidden_roots(self);
        scene.metres_per_unit = Some(1.0);
        scene.up = Some(anim_math::Vec3::y());
        scene
    }

    /// Whether each joint is one of a skin's.
    pub fn skin_joints(&self) -> Vec<bool> {
        let mut flags = vec![false; self.node_of_joint.len()];
        let nodes = schema::list(&self.json, "skins").iter().flat_map(|skin| schema::list(skin, "joints"));
        nodes.filter_map(|node| self.joint_of(schema::index(node)?)).for_each(|joint| flags[joint] = true);
        flags
    }

    /// The name of each animation. One without a name has an empty one.
    pub fn animation_names(&self) -> Vec<&str> {
        schema::list(&self.json, "animations")
            .iter()
            .map(|animation| animation["name"].as_str().unwrap_or(""))
            .collect()
    }

    /// The first animation with this name, which is not empty.
    pub fn find_animation(&self, name: &str) -> Option<usize> {
        self.animation_of_name.get(name).copied().filter(|_| !name.is_empty())
    }

    fn index_animations(&mut self) {
        self.animation_of_name = self
            .animation_names()
            .into_iter()
            .enumerate()
            .rev()
            .map(|(index, name)| (name.to_owned(), index))
            .collect();
    }

    fn joint_of(&self, node: usize) -> Option<usize> {
        self.joint_of_node.get(node).copied()
    }
}
