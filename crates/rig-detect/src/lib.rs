//! Makes a [`Rig`] of an unknown skeleton: its human bones, units, axes, T-pose and soles.
//!
//! Bones come from the caller's [`Overrides`], then from a map that the file carries, and then from names, topology
//! and geometry together. Names alone mislead, so it works with wrong ones and with none.
//!
//! ```
//! use anim_scene::Scene;
//! use muscle_space::{Bone, Rig};
//! use rig_detect::{Overrides, detect};
//!
//! let scene = Scene::new(Rig::standard().skeleton().clone());
//! let found = detect(&scene, &Overrides::default())?;
//! assert_eq!(found.rig.bones()[Bone::LeftHand], scene.skeleton.find("LeftHand"));
//! # Ok::<(), rig_detect::DetectError>(())
//! ```
//!
//! The feature `rig-file` reads and writes what was found as TOML that a person can correct.

mod axes;
mod bones;
mod describe;
mod direction;
mod evidence;
mod layout;
mod names;
mod overrides;
mod probe;
#[cfg(feature = "rig-file")]
pub mod rig_file;
mod shape;
mod soles;
mod stance;
mod stance_source;
mod twist;

use anim_scene::Note;
use anim_scene::{Motion, Scene, SourceKind};
pub use axes::Axes;
pub use bones::Certainty;
pub use direction::Direction;
use muscle_space::{Bone, PerBone, Rig, RigError};
pub use overrides::{JointStance, NamedTwistJoint, Overrides, joint_label};
pub use stance_source::StanceSource;

// The crates whose types show here.
pub use anim_math;
pub use anim_scene;
pub use muscle_space;

/// A rig, and how it was come by.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Detected {
    /// The rig.
    pub rig: Rig,
    /// How sure each of its bones is.
    pub certainty: PerBone<Option<Certainty>>,
    /// The file's units and axes.
    pub axes: Axes,
    /// What the T-pose was made from.
    pub stance_source: StanceSource,
    /// What was done to reach the T-pose, in plain words.
    pub steps: Vec<String>,
    /// How many frames at the start of the scene's first motion are for calibration, and no part of the motion.
    pub calibration_frames: usize,
    /// Whether a skin or a bone map vouches for the rest pose.
    pub is_modelled: bool,
    /// Those of the [`Overrides`], for whoever makes the body's shape.
    pub solid_scales: Vec<(Bone, f32)>,
    /// What [`Overrides::figure`] would call each of the file's characters, in the file's order.
    pub figures: Vec<String>,
    /// What a user should know before trusting the rig.
    pub notes: Vec<Note>,
}

/// Why a skeleton makes no rig.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum DetectError {
    #[error("the skeleton is not a humanoid: {reason}{}", list_missing(missing))]
    NotHumanoid { reason: String, missing: Vec<Bone> },
    #[error("{role} names the joint {name:?}, which the skeleton lacks; did you mean {nearest:?}?")]
    UnknownJoint { role: String, name: String, nearest: String },
    #[error("{wanted:?} is part of no humanoid; the figures are {names:?}")]
    NoSuchFigure { wanted: String, names: Vec<String> },
    #[error("the up axis and the facing must be square to each other, and the unit must be a positive length")]
    BadAxes,
    #[error("the bones make no humanoid: {0}")]
    Rig(#[from] RigError),
}

fn list_missing(bones: &[Bone]) -> String {
    let names: Vec<&str> = bones.iter().map(|bone| bone.name()).collect();
    if names.is_empty() { String::new() } else { format!(" (missing: {})", names.join(", ")) }
}

/// Finds the rig of a scene.
///
/// A skinned character is judged by its rest pose, which its maker modelled. A bare skeleton's rest pose may be
/// anything, so it is checked against the scene's first motion.
pub fn detect(scene: &Scene, overrides: &Overrides) -> Result<Detected, DetectError> {
    detect_with(scene, scene.motions.first(), overrides)
}

/// [`detect`] with `motion` in place of the scene's own first one.
pub fn detect_with(scene: &Scene, motion: Option<&Motion>, overrides: &Overrides) -> Result<Detected, DetectError> {
    describe::detect(scene, motion, overrides, None)
}

/// The rig of the character that performs `motion`, in a file of this `kind`. Unlike a character's, it is the character that
/// the motion moves, and up is where the motion stands if the stated axis is impossible.
pub fn detect_performer(
    scene: &Scene,
    motion: &Motion,
    kind: SourceKind,
    overrides: &Overrides,
) -> Result<Detected, DetectError> {
    describe::detect(scene, Some(motion), overrides, Some(kind))
}
