//! Writes a character and its takes as binary FBX, or adds takes to a character's own file.
//!
//! ```
//! use fbx_write::anim_math::{FrameRate, Transform, Vec3};
//! use fbx_write::anim_scene::{Joint, Motion, Scene, Skeleton};
//!
//! let skeleton = Skeleton::new(vec![Joint::new("Hips", None, Transform::default())])?;
//! let rise = Motion::record("rise", FrameRate::THIRTY, 31, &skeleton, |frame, pose| {
//!     pose[0].translation = Vec3::y() * frame as f32 / 30.0;
//! })?;
//! let bytes = fbx_write::write(&Scene::new(skeleton), &[(&rise).into()], &fbx_write::Layout::default())?;
//! assert!(bytes.starts_with(b"Kaydara FBX Binary"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod ascii;
mod binary;
mod curves;
mod document;
mod layout;
mod mark;
mod materials;
mod meshes;
mod models;
mod nodes;
mod record;
mod reduced;
mod takes;

use std::sync::Arc;

use anim_scene::{Scene, SceneError, Skeleton};
use document::Document;
pub use layout::{Layout, Model};
pub use mark::{mark, set_mark, wrote};
pub use materials::image_ending;
use nodes::Nodes;
pub use reduced::fit_curves;
pub use takes::Take;

// The crates whose types show here.
pub use anim_math;
pub use anim_scene;

/// The property in which a take has its own frame rate. FBX has one rate for a file, and keys may lie between frames.
pub const RATE_PROPERTY: &str = "SurefootFrameRate";

/// Why a file can't be written.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum WriteError {
    #[error("the FBX would pass 4 GB; write a file for each take")]
    TooLarge,
    #[error("takes can't be added to this FBX, since it is older than version 7 or oddly made")]
    NotExtensible,
    #[error(transparent)]
    Scene(#[from] SceneError),
}

/// A new file of version 7.4, with the scene's skeleton, bind pose and meshes.
pub fn write(scene: &Scene, takes: &[Take], layout: &Layout) -> Result<Vec<u8>, WriteError> {
    scene.meshes.iter().chain(&scene.hidden_meshes).try_for_each(|mesh| mesh.check(&scene.skeleton))?;
    takes.iter().try_for_each(|take| take.motion.check_skeleton(&scene.skeleton))?;
    let (nodes, mut document) = (Nodes::new(&scene.skeleton, layout), Document::new(layout));
    let models = document.add_scene(scene, &nodes);
    document.write(&nodes, &models, takes)
}

/// An FBX file, and what a reader has found in it.
#[derive(Clone, Debug, Default)]
pub struct Original {
    /// The whole file, binary or ASCII.
    pub bytes: Arc<[u8]>,
    /// Its axes, its unit and its nodes' frames.
    pub layout: Layout,
    /// The images that lie outside it, each by the path that it states.
    pub images: Vec<(String, Arc<[u8]>)>,
}

impl Original {
    /// The file in binary, with every record that it has, its images inside it, and `takes` after those of its own that
    /// it `keeps`. `skeleton` is its own, but for any joint that has been put above another.
    pub fn with_takes(
        &self,
        skeleton: &Skeleton,
        takes: &[Take],
        keeps: impl Fn(&str) -> bool,
    ) -> Result<Vec<u8>, WriteError> {
        takes.iter().try_for_each(|take| take.motion.check_skeleton(skeleton))?;
        let mut document = Document::read(&self.bytes).ok_or(WriteError::NotExtensible)?;
        let nodes = Nodes::new(skeleton, &self.layout);
        let models = document.find_nodes(&nodes).ok_or(WriteError::NotExtensible)?;
        document.embed(&self.images);
        document.drop_takes(|name| !keeps(name));
        document.write(&nodes, &models, takes)
    }
}
