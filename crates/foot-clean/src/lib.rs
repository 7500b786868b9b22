//! Mends the feet of a whole motion on its own rig, and keeps the shoes above the floor.
//!
//! Only the hips' translation and the legs change. [`PointMotion`] does the same for bare joint positions.
//!
//! ```
//! use anim_math::{FrameRate, Transform};
//! use anim_scene::Motion;
//! use contact_detect::Method;
//! use foot_clean::{CleanSettings, FootTracks, clean};
//! use muscle_space::Rig;
//!
//! let rig = Rig::standard();
//! let drift = |frame: usize, pose: &mut [Transform]| pose[0].translation.z = 0.003 * frame as f32;
//! let sliding = Motion::record("drift", FrameRate::THIRTY, 30, rig.skeleton(), drift)?;
//!
//! let tracks = FootTracks::new(&rig, &sliding);
//! let footholds = tracks.footholds(&contact_detect::detect(&tracks.feet()?, Method::Adaptive))?;
//! let cleaned = clean(&rig, &sliding, &footholds, &CleanSettings::default())?;
//! assert!(cleaned.before.slide_m_s > 0.08 && cleaned.after.slide_m_s < 0.001);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod apply;
mod legs;
mod points;
mod soles;
mod targets;
mod tracks;

use anim_math::Rigid;
use anim_scene::{Motion, SceneError};
use contact_detect::{ContactError, Footholds, Footing};
use muscle_space::Rig;
use pbd_cleanup::CleanupError;
pub use points::{LegJoints, PointMotion, PointsError};
pub use tracks::FootTracks;

/// How the toes' new tracks are found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum CleanMethod {
    /// One least-squares solve over the clip. It is the best and the fastest.
    #[default]
    Direct,
    /// The published 25,000 sweeps.
    Sweeps,
    /// The run-time lock, looking ahead to each contact: what a game would show. The pelvis stays as it is.
    Lock,
}

/// How to clean.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CleanSettings {
    /// The solver.
    pub method: CleanMethod,
    /// The share by which a leg at full reach may lengthen.
    pub stretch: f32,
    /// For a loop, the motion in model space that takes its first frame to its last.
    pub cycle: Option<Rigid>,
}

/// A mended motion, with its footing before and after.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Cleaned {
    pub motion: Motion,
    pub before: Footing,
    pub after: Footing,
}

/// Why a motion can't be cleaned.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum CleanError {
    #[error("the footholds cover {found} frames, and the motion has {expected}")]
    Footholds { found: usize, expected: usize },
    #[error(transparent)]
    Contacts(#[from] ContactError),
    #[error(transparent)]
    Cleanup(#[from] CleanupError),
    #[error(transparent)]
    Scene(#[from] SceneError),
}

/// Plants the toes on `footholds`. A motion with no contacts, or one frame, comes back unchanged.
pub fn clean(
    rig: &Rig,
    motion: &Motion,
    footholds: &Footholds,
    settings: &CleanSettings,
) -> Result<Cleaned, CleanError> {
    let expected = motion.frame_count();
    let mut lengths = footholds.planted.iter().map(Vec::len).chain(footholds.ground_m.iter().map(Vec::len));
    if let Some(found) = lengths.find(|&length| length != expected) {
        return Err(CleanError::Footholds { found, expected });
    }
    let tracks = FootTracks::new(rig, motion);
    let before = tracks.measure(footholds)?;
    if expected < 2 || before.stances == 0 {
        return Ok(Cleaned { motion: motion.clone(), before, after: before });
    }

    let body = legs::Body::new(rig, motion, footholds.treadmill(&tracks.feet()?));
    // The shoes can only be cleared once the toes' heights are known, and clearing them moves the heels.
    let first_method = if settings.method == CleanMethod::Sweeps { CleanMethod::Direct } else { settings.method };
    let untouched = soles::Clearing::none(expected);
    let first =
        targets::solve(rig, &body, footholds, [&untouched; 2], &CleanSettings { method: first_method, ..*settings })?;
    let clearings =
        anim_math::Side::BOTH.map(|side| soles::Clearing::new(rig, side, &body, &first, footholds, settings.cycle));
    let targets = targets::solve(rig, &body, footholds, clearings.each_ref(), settings)?;

    let motion = apply::to_motion(rig, motion, &body, &targets, &clearings, settings)?;
    let after = FootTracks::new(rig, &motion).measure(footholds)?;
    Ok(Cleaned { motion, before, after })
}
