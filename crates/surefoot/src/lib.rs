//! Puts any humanoid motion on any humanoid character, with the feet planted.
//!
//! Each job of the `surefoot` command is one function here, from bytes to bytes. They only join the crates below,
//! each of which can be used alone. A job takes its inputs as [`Source`]s, then the format of its result, and then its
//! settings. With sources made by [`Source::in_memory`], it touches no disk. The default features `fbx` and `meshopt` compile C and C++.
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

mod choosing;
mod disk;
mod document;
mod error;
mod export;
mod file;
mod formats;
mod jobs;
mod labels;
mod manifest;
mod names;
mod notes;
mod plot;
pub mod report;
pub mod samples;
mod source;
mod stages;
mod take;
mod view;
#[doc(hidden)]
pub mod words;

pub use anim_math::{FrameRate, Vec3};
pub use anim_scene::{Mending, SourceKind, When};
pub use contact_detect::{ContactMethod, ContactSettings, Thresholds};
pub use disk::{Inputs, is_own_result, write_result_of, write_whole};
pub use error::{Cause, Error};
pub use export::Animation;
pub use file::File;
pub use foot_clean::CleanMethod;
pub use formats::reading::motion_endings;
pub use formats::writing::{ClipFormat, Format};
pub use jobs::bake::{BakeSettings, bake, bake_each};
pub use jobs::clean::{CleanSettings, clean};
pub use jobs::contacts::{Labels, contacts, contacts_and_touches};
pub use jobs::convert::{ConvertSettings, convert};
pub use jobs::demo::{Demo, demo};
pub use jobs::inspect::inspect;
pub use jobs::moves::{Gathered, moves};
pub use jobs::perform::{PerformSettings, Performance, perform, perform_take};
pub use jobs::points::{PlantedPoints, plant_points};
pub use jobs::read::{read_clip, read_scene};
pub use jobs::retarget::{Retargeted, Target, retarget};
pub use jobs::rig::rig;
pub use jobs::view::view;
pub use manifest::is_manifest;
pub use muscle_space::Placement;
#[doc(hidden)]
pub use names::Names;
pub use retarget::RootParts;
pub use rig_detect::Direction;
pub use source::Source;
pub use stages::edits::Edits;
pub use stages::settings::{BodyMethod, FeetMethod, RetargetSettings, RootMotion};
pub use view::View;

// The crates whose types show here.
pub use anim_math;
pub use anim_scene;
pub use animator;
pub use body_fit;
pub use body_shape;
pub use bvh_io;
pub use clip_format;
pub use contact_detect;
#[cfg(feature = "fbx")]
pub use fbx_io;
pub use fbx_write;
pub use foot_clean;
pub use gltf_io;
pub use locomotion;
pub use motion_mend;
pub use muscle_space;
pub use point_io;
pub use retarget::{self};
pub use rig_detect;
pub use unity_anim;

/// The inside of a [`View`]. Plumbing between Surefoot's crates, with no promise of stability.
#[doc(hidden)]
pub mod stage {
    pub use crate::view::{Act, Figure, Footprint, Staging, Traces};
}

/// A finished file, and what there is to say of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// The whole file.
    pub bytes: Vec<u8>,
    /// The motions that were put in it. A muscle clip has none.
    pub motions: Vec<anim_scene::Motion>,
    /// The skeleton of those motions. It is the one that was given, unless a root joint had to be added.
    pub skeleton: Option<anim_scene::Skeleton>,
    /// Notes, losses and figures.
    pub report: report::Report,
}
