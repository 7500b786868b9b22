//! Reads and writes BVH motion capture, as people and exporters really save it.
//!
//! ```
//! let text = "HIERARCHY ROOT Hips { OFFSET 0 0 0 CHANNELS 1 Yposition }\nMOTION\nFrames: 2\nFrame Time: 0.5\n1\n2\n";
//! let (scene, layout) = bvh_io::read(text.as_bytes())?;
//! assert_eq!(scene.motions[0].duration_s(), 0.5);
//! let written = bvh_io::write(&scene.skeleton, &scene.motions[0], &layout)?;
//! assert!(written.contains("ROOT Hips"));
//! # Ok::<(), bvh_io::BvhError>(())
//! ```

mod channel;
mod cursor;
mod gaps;
mod hierarchy;
mod numbers;
mod rows;
mod tracks;
mod write;

use anim_scene::{Scene, SceneError};
pub use channel::Layout;
pub use write::write;

// The crates whose types show here.
pub use anim_scene;

/// Why a file can't be read or written as BVH.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum BvhError {
    #[error("line {line}: expected {expected}, found {found:?}")]
    Unexpected { line: usize, expected: &'static str, found: String },
    #[error("line {line}: the file ends where {expected} should follow; it was probably cut off, so copy it again")]
    CutOff { line: usize, expected: &'static str },
    #[error("line {line}: expected {expected} channel values, found {found}; the row is damaged or cut off")]
    ChannelCount { line: usize, expected: usize, found: usize },
    #[error("line {line}: a frame time of {seconds} s is no frame rate; 30 frames a second is 0.0333333")]
    FrameTime { line: usize, seconds: f64 },
    #[error("line {line}: {source}")]
    Scene { line: usize, source: SceneError },
    #[error(transparent)]
    Write(SceneError),
}

/// Whether `bytes` begin as a BVH file does.
pub fn recognizes(bytes: &[u8]) -> bool {
    let start = saved_text::decode(&bytes[..bytes.len().min(4096)]);
    let mut cursor = cursor::Cursor::new(&start);
    cursor.accept("HIERARCHY") || cursor.accept("ROOT")
}

/// Reads a file into a scene, with the channel order that [`write()`] needs to save it the same way.
///
/// The scene has one unnamed motion, or none if the file has only a skeleton. Position channels replace a joint's
/// offset, unless all of them stay near zero beside it: then they are added to it. A joint with no offset rests
/// where its position channels hold it.
pub fn read(bytes: &[u8]) -> Result<(Scene, Layout), BvhError> {
    let text = saved_text::decode(bytes);
    let mut cursor = cursor::Cursor::new(&text);
    let (skeleton, layout) = hierarchy::parse(&mut cursor)?;
    let mut scene = Scene::new(skeleton);
    if !cursor.is_at_end() {
        scene.motions.extend(rows::parse(cursor, &scene.skeleton, &layout, &mut scene.notes)?);
    }
    if let Some(motion) = scene.motions.first() {
        scene.skeleton = tracks::with_held_offsets(&scene.skeleton, motion).unwrap_or(scene.skeleton);
    }
    Ok((scene, layout))
}
