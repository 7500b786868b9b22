//! The muscle clip: a humanoid motion that needs no skeleton, and its `.muscle` file.
//!
//! A clip is immutable and can be shared between threads. Sampling it needs no cursor, allocates nothing, and costs
//! the same at any time. The default feature `muscle-file` adds the bytes, and brings serde and bincode.
//!
//! ```
#![doc = include_str!("../examples/save_and_sample.rs")]
//! ```

mod builder;
mod clip;
#[cfg(feature = "muscle-file")]
mod codec;
mod compress;
#[cfg(feature = "muscle-file")]
mod container;
mod curve;
#[cfg(feature = "muscle-file")]
pub mod envelope;
mod event;
mod frame;
mod keyed;
#[cfg(feature = "muscle-file")]
mod list;
mod packed;
mod row;
#[cfg(feature = "muscle-file")]
mod sections;
mod table;
mod touch;
mod tracks;
mod unpacked;

pub use builder::ClipBuilder;
pub use clip::{ClipInfo, InPose, MuscleClip};
pub use event::Event;
pub use frame::Frame;
pub use row::{Grounding, Row};
pub use touch::{BodyPart, Rest, Touch};
pub use tracks::{Channel, JointPart, Track, Value};
#[doc(hidden)]
pub use unpacked::Unpacked;

// The crates whose types show here.
pub use anim_math;
pub use muscle_space;

/// Why a clip can't be built or loaded.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum ClipError {
    #[error("it does not begin as a muscle clip does")]
    NotAClip,
    #[error("the clip has format version {found}, which is newer than this release's {supported}; update Surefoot")]
    NewerVersion { found: u32, supported: u32 },
    #[error("the clip has {found} bytes of its {expected}; it was cut off, so copy it again")]
    CutOff { found: u64, expected: u64 },
    #[error("the clip's checksum does not match its bytes; it is damaged, so copy or bake it again")]
    Checksum,
    #[error("the clip is damaged: {0}")]
    Damaged(String),
    #[error("a clip has from 1 to {} frames, not {count}", anim_scene::Motion::MAX_FRAMES)]
    FrameCount { count: usize },
    #[error("frame {frame} has other muscles or parts than the first")]
    UnevenFrames { frame: usize },
    #[error("the curve {name:?} has {found} values, in a clip of {frames} frames")]
    CurveLength { name: String, found: usize, frames: usize },
    #[error("frame {frame} has a value that is not finite, or is beyond ten million")]
    Value { frame: usize },
    #[error("the clip's {0} is out of range")]
    Info(&'static str),
}
