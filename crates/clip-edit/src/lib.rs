//! Changes muscle clips without their source, and reads their root motion and contacts.
//!
//! Both the offline jobs and the run time stand on it.

mod copies;
mod cycle;
mod grounding;
mod keyed_root;
mod mirror;
mod pelvis;
mod root_motion;
mod seam;
mod times;

pub use copies::{directed, from_origin, in_place, resampled, retimed, shifted, trimmed};
pub use cycle::Cycle;
pub use grounding::{Survey, contacts_of, follow_feet, with_contacts};
pub use keyed_root::{root_joint, root_tracks};
pub use mirror::mirrored;
pub use pelvis::with_pelvis;
pub use root_motion::{RootParts, RootTrack, headings, root_of, squared_up};
pub use seam::{climb_of, closed, looped, rotated};
pub use times::frame_times;

// The crates whose types show here.
pub use anim_math;
pub use anim_scene;
pub use clip_format;
pub use contact_detect;
pub use muscle_space;

/// Why a clip can't be changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum EditError {
    #[error("the motion has fewer than three frames, so no loop can be made of it")]
    NoCycle,
    #[error("the character has no joint above its hips to carry the root motion")]
    NoRootJoint,
    #[error(transparent)]
    Contacts(#[from] contact_detect::ContactError),
    #[error(transparent)]
    Clip(#[from] clip_format::ClipError),
    #[error(transparent)]
    Scene(#[from] anim_scene::SceneError),
}
