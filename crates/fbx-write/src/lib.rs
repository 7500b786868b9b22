//! Writes a skeleton and its takes as binary FBX 7.4, with no mesh. Engines match it to a model by its joints.
//!
//! ```
//! use fbx_write::anim_math::{FrameRate, Transform, Vec3};
//! use fbx_write::anim_scene::{Joint, Motion, Skeleton};
//!
//! let skeleton = Skeleton::new(vec![Joint::new("Hips", None, Transform::default())])?;
//! let rise = Motion::record("rise", FrameRate::THIRTY, 31, &skeleton, |frame, pose| {
//!     pose[0].translation = Vec3::y() * frame as f32 / 30.0;
//! })?;
//! let bytes = fbx_write::write(&skeleton, [&rise], &fbx_write::Layout::default())?;
//! assert!(bytes.starts_with(b"Kaydara FBX Binary"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod curves;
mod document;
mod layout;
mod nodes;
mod record;

use anim_scene::{Motion, SceneError, Skeleton};
pub use layout::Layout;
pub use layout::Model;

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
    #[error("the FBX would pass 4 GB, which is all that version 7.4 holds; write a file for each take")]
    TooLarge,
    #[error(transparent)]
    Scene(#[from] SceneError),
}

/// The file of `skeleton`, with a take for each motion. Every take keys every joint, so none keeps another's pose.
pub fn write<'a>(
    skeleton: &Skeleton,
    motions: impl IntoIterator<Item = &'a Motion>,
    layout: &Layout,
) -> Result<Vec<u8>, WriteError> {
    let motions = Vec::from_iter(motions);
    motions.iter().try_for_each(|motion| motion.check_skeleton(skeleton))?;
    record::file(&document::records(&nodes::of(skeleton, &motions, layout), &motions, layout))
}

/// Whether `bytes` begin as a file from [`write()`] does.
pub fn wrote(bytes: &[u8]) -> bool {
    let creator = document::CREATOR.as_bytes();
    bytes.get(..marked_start(0).len()).is_some_and(|start| start.windows(creator.len()).any(|text| text == creator))
}

/// The first bytes of a file that carries `mark`. They can take the place of those of any file that this crate wrote.
pub fn marked_start(mark: u32) -> Vec<u8> {
    record::start(&[document::header(mark)]).unwrap_or_default()
}
