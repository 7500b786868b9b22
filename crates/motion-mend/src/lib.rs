//! Repairs motion from cameras, suits and generators. Each stage measures first, and can be called alone.
//!
//! | Stage | What it repairs |
//! |---|---|
//! | [`source_kind`] | Nothing: it tells keyed work, which is left alone, from a capture |
//! | [`Markers`], [`Build`] | Bare points become a skeleton with rotations |
//! | [`find_up`] | Which way is up, whatever the rest pose or the file says |
//! | [`steady`], [`Markers::steady`] | Noise, spikes, lost frames, and sides that swap |
//! | [`level`] | A tilted camera, or a suit that drifts in height |
//! | [`recover_travel`] | A root that never moves |
//!
//! ```
//! use motion_mend::anim_math::{FrameRate, Transform, Vec3, rotation};
//! use motion_mend::anim_scene::Motion;
//! use motion_mend::muscle_space::Rig;
//! use motion_mend::{UpSettings, find_up};
//!
//! let rig = Rig::standard();
//! let world = Transform { rotation: rotation::arc(Vec3::y(), Vec3::x()), ..Transform::default() };
//! let stand = |_, pose: &mut [Transform]| pose[0] = world * rig.skeleton().rest_pose()[0];
//! let motion = Motion::record("on its side", FrameRate::THIRTY, 30, rig.skeleton(), stand)?;
//! assert_eq!(find_up(rig.skeleton(), rig.bones(), &motion, &UpSettings::default()).axis, Vec3::x());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod carry;
mod fit;
mod kind;
mod level;
mod markers;
mod steady;
mod travel;
mod upright;

use anim_scene::Motion;
pub use anim_scene::When;
pub use fit::Build;
pub use kind::source_kind;
pub use level::{Levelled, level};
pub use markers::{Markers, bone_of_marker};
pub use steady::{Steadied, steady};
pub use travel::{Travelled, recover_travel};
pub use upright::{Belief, Up, UpSettings, find_up};

// The crates whose types show here.
pub use anim_math;
pub use anim_scene;
pub use contact_detect;
pub use muscle_space;

/// What a stage made of a motion, and what it did to it. It is `None` if the stage left the motion alone.
pub type Mended<Done> = Result<Option<(Motion, Done)>, MendError>;

/// Why a motion can't be repaired.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum MendError {
    #[error("expected one frame or more of {names} points, found {found} positions")]
    Count { names: usize, found: usize },
    #[error("no point is known for {}; it is not among the names, or is lost in every frame", .0.join(", "))]
    Missing(Vec<&'static str>),
    #[error("its points make no human: {0}")]
    NotHuman(String),
    #[error(transparent)]
    Contacts(#[from] contact_detect::ContactError),
    #[error(transparent)]
    Scene(#[from] anim_scene::SceneError),
}
