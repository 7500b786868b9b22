//! Puts any humanoid motion on any humanoid character, with the feet planted.
//!
//! Each job of the `surefoot` command is one function here, from bytes to bytes. They only join the crates below,
//! each of which can be used alone.
//!
//! ```
//! use surefoot::{Format, RetargetSettings, Source, samples};
//!
//! let (walk, character) = (Source::new(samples::walk()), Source::new(samples::stout_mannequin()));
//! let output = surefoot::retarget(&[walk], &character, Format::Glb, &RetargetSettings::default())?;
//!
//! let feet = output.report.clips[0].feet.as_ref().unwrap();
//! assert!(feet.after.slide_cm_s < 0.2);
//! # Ok::<(), surefoot::Error>(())
//! ```

mod document;
mod error;
mod files;
mod jobs;
mod labels;
mod plot;
pub mod report;
pub mod samples;
mod source;
mod take;

pub use anim_math::{FrameRate, Vec3};
pub use contact_detect::{Method as ContactMethod, Thresholds};
pub use error::{Cause, Error};
pub use files::{File, Format, write_whole};
pub use foot_clean::CleanMethod;
pub use jobs::bake::{BakeSettings, ClipFormat, bake};
pub use jobs::clean::clean;
pub use jobs::contacts::{Labels, contacts};
pub use jobs::demo::{Demo, demo};
pub use jobs::inspect::inspect;
pub use jobs::perform::{Performance, perform};
pub use jobs::retarget::{Feet, RetargetSettings, RootMotion, retarget};
pub use jobs::rig::rig;
pub use muscle_space::Placement;
pub use retarget::RootParts;
pub use source::Source;

/// A finished file, and what there is to say of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// The whole file.
    pub bytes: Vec<u8>,
    /// Notes, losses and figures.
    pub report: report::Report,
}
