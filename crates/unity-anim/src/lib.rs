//! Unity's humanoid `.anim` clips, to and from muscle clips.
//!
//! The muscle values and their conversion agree with clips that Unity wrote. That Unity accepts what [`write()`]
//! gives is unconfirmed.
//!
//! ```
//! use anim_math::FrameRate;
//! use clip_format::{ClipBuilder, ClipInfo, Frame};
//! use muscle_space::Rig;
//!
//! let (rig, mut builder) = (Rig::standard(), ClipBuilder::new(ClipInfo::new("stand", FrameRate::THIRTY)));
//! builder.push(&Frame::new(rig.extract(rig.stance())));
//! let text = unity_anim::write(&builder.finish()?);
//!
//! assert_eq!(unity_anim::read(text.as_bytes())?.muscles(), rig.muscles());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod attributes;
mod curve;
mod document;
mod read;
mod settings;
mod write;

pub use read::read;
pub use write::write;

// The crates whose types show here.
pub use clip_edit;
pub use clip_format;

/// Why a file can't be read as a humanoid clip.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum UnityError {
    #[error("it has no AnimationClip; save the clip as an asset of its own, with text serialization")]
    NoClip,
    #[error("line {line}: {cause}")]
    Syntax { line: usize, cause: String },
    #[error(
        "it is a generic clip, with no muscle curves; import its model in Unity as Humanoid, and duplicate the clip"
    )]
    NotHumanoid,
    #[error("it has no m_SampleRate after its curves; it was probably cut off, so copy it again")]
    CutOff,
    #[error(
        "{frames} frames of {curves} curves are too many for a file of its size; check m_SampleRate and m_StopTime"
    )]
    TooLong { frames: f64, curves: usize },
    #[error(transparent)]
    Clip(#[from] clip_format::ClipError),
    #[error(transparent)]
    Settings(#[from] clip_edit::EditError),
}

/// Whether `bytes` begin as a Unity text asset does.
pub fn recognizes(bytes: &[u8]) -> bool {
    let start = saved_text::decode(&bytes[..bytes.len().min(512)]);
    ["%YAML", "--- !u!", "AnimationClip:"].iter().any(|sign| start.trim_start().starts_with(sign))
}
