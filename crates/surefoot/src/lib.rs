//! Puts any humanoid motion on any humanoid character, with the feet planted.
//!
//! Each job of the `surefoot` command is one function here, from bytes to bytes. They only join the crates below,
//! each of which can be used alone. A job takes its inputs as [`Source`]s, each with its own [`JobOptions`], and then the
//! format of its result. With sources made by [`Source::in_memory`], it touches no disk. The default features `fbx` and
//! `meshopt` compile C and C++.
//!
//! ```
//! use surefoot::{Format, Source, samples};
//!
//! let walk = Source::new(samples::walk()).with(|options| options.mirror = true);
//! let output = surefoot::retarget(&[walk], &Source::new(samples::stout_mannequin()), Format::Glb)?;
//!
//! let feet = output.report.clips[0].feet.as_ref().unwrap();
//! assert!(feet.after.slide_cm_s < 0.2);
//! # Ok::<(), surefoot::Error>(())
//! ```

mod character;
mod choosing;
mod disk;
mod document;
mod error;
mod export;
mod file;
mod format;
mod formats;
mod jobs;
mod labels;
mod manifest;
mod names;
mod notes;
mod opening;
pub mod options;
mod plot;
mod progress;
pub mod report;
pub mod samples;
mod source;
mod stages;
mod take;
mod view;

pub use anim_math::{FrameRate, Vec3};
pub use anim_scene::{Note, NoteCode, Remedy, SourceKind, Spelling, When};
pub use character::Character;
pub use clip_edit::RootParts;
pub use contact_detect::ContactMethod;
pub use disk::{Inputs, is_own_result, write_result_of, write_whole};
pub use error::{Cause, Error};
pub use export::Animation;
pub use file::File;
pub use foot_clean::CleanMethod;
pub use format::{ClipFormat, Format};
pub use formats::reading::motion_endings;
pub use jobs::bake::{bake, bake_each};
pub use jobs::clean::clean;
pub use jobs::contacts::{Labels, contacts};
pub use jobs::convert::convert;
pub use jobs::demo::{Demo, demo};
pub use jobs::graph::{LoadedGraph, graph, steered};
pub use jobs::inspect::inspect;
pub use jobs::moves::{Gathered, moves};
pub use jobs::perform::{Performance, perform};
pub use jobs::points::{PlantedPoints, plant_points};
pub use jobs::read::{read_clip, read_scene};
pub use jobs::retarget::{Retargeted, retarget};
pub use jobs::rig::rig;
pub use jobs::together::{Together, together};
pub use jobs::view::view;
pub use manifest::is_manifest;
pub use muscle_space::Placement;
pub use names::Names;
pub use options::{
    BodyMethod, Factor, FeetMethod, HandsMethod, JobOptions, Metres, Millimetres, Percent, RootMotion, Seconds,
};
pub use progress::{Progress, Stage, Watcher};
pub use rig_detect::Direction;
pub use source::Source;
pub use view::View;

// The crates whose types show here.
pub use anim_math;
pub use anim_scene;
pub use animator;
pub use body_fit;
pub use body_shape;
pub use bvh_io;
pub use clip_edit;
pub use clip_format;
pub use contact_detect;
pub use controller;
#[cfg(feature = "fbx")]
pub use fbx_io;
pub use fbx_write;
pub use foot_clean;
pub use gltf_io;
pub use locomotion;
pub use motion_mend;
pub use muscle_space;
pub use point_io;
pub use puppetry;
pub use retarget::{self};
pub use rig_detect;
pub use unity_anim;

/// A take that is performed on as it plays.
pub mod live {
    pub use crate::disk::journal::{discard, free_name};
    pub use crate::jobs::perform::live::Live;
    pub use crate::jobs::perform::status::Status;
}

/// The inside of a [`View`].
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
