//! The muscle clip: a humanoid motion that needs no skeleton, and its `.muscle` file.
//!
//! A clip is immutable and can be shared between threads. Sampling it needs no cursor, allocates nothing, and costs
//! the same at any time.
//!
//! ```
//! use anim_math::FrameRate;
//! use clip_format::{ClipBuilder, ClipInfo, Frame, MuscleClip};
//! use muscle_space::Rig;
//!
//! let rig = Rig::standard();
//! let mut builder = ClipBuilder::new(ClipInfo::new("stand", FrameRate::THIRTY));
//! for _ in 0..31 {
//!     builder.push(&Frame::new(rig.extract(rig.stance())));
//! }
//! let bytes = builder.finish()?.compressed(&rig, 0.001).to_bytes();
//!
//! let (clip, mut frame) = (MuscleClip::from_bytes(&bytes)?, Frame::default());
//! clip.sample(0.5, &mut frame);
//! assert!((frame.pose.body.position.y - 1.0).abs() < 1e-3);
//! # Ok::<(), clip_format::ClipError>(())
//! ```

mod builder;
mod clip;
mod codec;
mod compress;
mod container;
mod frame;
mod list;
mod row;
mod table;

pub use builder::ClipBuilder;
pub use clip::{ClipInfo, Event, MuscleClip};
pub use frame::{Frame, Grounding};
#[doc(hidden)]
pub use row::Row;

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
