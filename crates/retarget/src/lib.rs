//! Puts one humanoid's motion on another, through a muscle clip.
//!
//! [`bake`] turns a motion into a clip with goals and contacts, and says what muscle space could not hold. [`play`]
//! turns a clip into a motion of any rig, with no need of the source. The design is that of Unity's Mecanim.
//!
//! Playing doesn't plant the feet: for that, hand its result and its [`footholds`] to `clean` of the crate
//! `foot-clean`. The feature `muscle-file` lets a clip be saved and loaded.
//!
//! ```
#![doc = include_str!("../examples/onto_a_giant.rs")]
//! ```

mod bake;
mod bare;
mod faults;
mod grounding;
mod joints;
mod loss;
mod play;

pub use bake::{BakeSettings, Baked, bake};
pub use bare::on_bare_bones;
pub use clip_format::MuscleClip;
pub use grounding::{find_contacts, footholds};
pub use joints::{joint_tracks, shares_joint};
pub use loss::{Amount, Loss, LossKind};
pub use muscle_space::{Placement, Rig};
pub use play::PlaySettings;

// The crates whose types show here.
pub use anim_math;
pub use anim_scene;
pub use clip_edit;
pub use clip_format;
pub use contact_detect;
pub use muscle_space;

/// Plays the whole clip on `rig`. A joint that the source had too also gets what muscle space dropped of it.
pub fn play(clip: &MuscleClip, rig: &Rig, settings: &PlaySettings) -> Result<anim_scene::Motion, RetargetError> {
    let played = play::play_muscles(clip, rig, settings)?;
    let Some(shared) = joints::SharedJoints::of(clip, rig) else { return Ok(played) };
    let (skeleton, (rate, mut times)) = (rig.skeleton(), clip_edit::frame_times(clip, settings.rate));
    Ok(anim_scene::Motion::record(&played.name, rate, times.len(), skeleton, |frame, pose| {
        played.write_local_pose(skeleton, frame, pose);
        shared.add_to(pose, times.next().unwrap_or_default());
    })?)
}

/// Why a motion can't be baked or played.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum RetargetError {
    #[error(transparent)]
    Contacts(#[from] contact_detect::ContactError),
    #[error(transparent)]
    Clip(#[from] clip_format::ClipError),
    #[error(transparent)]
    Scene(#[from] anim_scene::SceneError),
}
