//! Repairs the feet of a whole motion on its own rig, and keeps the shoes above the floor.
//!
//! Only the hips' translation and the legs change. [`PointMotion`] does the same for bare joint positions.
//!
//! ```
//! use foot_clean::anim_math::{FrameRate, Transform};
//! use foot_clean::anim_scene::Motion;
//! use foot_clean::contact_detect::{Footholds, detect};
//! use foot_clean::muscle_space::Rig;
//! use foot_clean::{CleanSettings, clean, feet_of};
//!
//! let rig = Rig::standard();
//! let drift = |frame: usize, pose: &mut [Transform]| pose[0].translation.z = 0.003 * frame as f32;
//! let sliding = Motion::record("drift", FrameRate::THIRTY, 30, rig.skeleton(), drift)?;
//!
//! let feet = feet_of(&rig, &sliding)?;
//! let footholds = Footholds::new(&feet, &detect(&feet, &Default::default()));
//! let cleaned = clean(&rig, &sliding, &footholds, &CleanSettings::default())?;
//! assert!(cleaned.before.slide_m_s > 0.08 && cleaned.after.slide_m_s < 0.001);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod apply;
mod calming;
mod clearing;
mod legs;
mod lifting;
mod plan;
mod points;
mod targets;

use std::borrow::Cow;

use anim_math::{Rigid, Side};
use anim_scene::{Motion, Profile, Repair, SceneError};
use contact_detect::{ContactError, Feet, Foot, Footholds, Footing, measure};
use muscle_space::Rig;
use muscle_space::kernels::each_frame_of_legs;
use pbd_cleanup::TracksError;
pub use points::{LegJoints, PointMotion};

// The crates whose types show here.
pub use anim_math;
pub use anim_scene;
pub use contact_detect;
pub use muscle_space;
pub use pbd_cleanup;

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
    /// For a loop, the motion in model space that takes its first frame to its last. Without it the two ends are
    /// solved apart. [`Rig::cycle_of`] finds it.
    pub cycle: Option<Rigid>,
    /// The motion's source. An estimate's knees are smoothed, and steps are lifted where that is always wanted.
    pub profile: Profile,
}

/// A repaired motion, with its footing before and after.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cleaned {
    /// On the same skeleton, with the same frames.
    pub motion: Motion,
    /// That of what was given, against the footholds.
    pub before: Footing,
    /// That of the result, against the same ones.
    pub after: Footing,
    /// The furthest that the hips were moved.
    pub hips_moved_m: f32,
    /// The furthest that the target of a toe lies from where the toe was.
    pub toes_moved_m: f32,
}

/// Why a motion can't be cleaned.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum CleanError {
    #[error("the footholds cover {found} frames, and the motion has {expected}")]
    Footholds { found: usize, expected: usize },
    #[error("expected one frame or more of {joints} joints, found {found} positions")]
    Count { joints: usize, found: usize },
    #[error("expected each parent to come before its children, found joint {joint} under {parent}")]
    ParentOrder { joint: usize, parent: usize },
    #[error("expected finite positions, found one that is not at frame {frame}, joint {joint}")]
    NotFinite { frame: usize, joint: usize },
    #[error("expected two legs that mostly point down, and found none; check the up axis, or name the legs' joints")]
    NoLegs,
    #[error("expected legs among the {joints} joints, found joint {joint}")]
    NoSuchJoint { joints: usize, joint: usize },
    #[error(transparent)]
    Contacts(#[from] ContactError),
    #[error(transparent)]
    Tracks(#[from] TracksError),
    #[error(transparent)]
    Scene(#[from] SceneError),
}

/// The toes and heels of a motion in model space, lowered to the sole so that planted ones lie on the ground.
pub fn feet_of(rig: &Rig, motion: &Motion) -> Result<Feet, CleanError> {
    motion.check_skeleton(rig.skeleton())?;
    let mut feet = <[Foot; 2]>::default();
    each_frame_of_legs(rig, motion, |_, posture| {
        Side::BOTH.into_iter().for_each(|side| feet[side.index()].push(rig.contact_points(posture, side)));
    });
    on_floor(rig, feet, motion)
}

fn on_floor(rig: &Rig, feet: [Foot; 2], motion: &Motion) -> Result<Feet, CleanError> {
    Ok(Feet::new(feet, motion.rate(), rig.leg_length_m())?.on_floor(rig.rest_floor_m()))
}

/// Plants the toes on `footholds`. A motion with no contacts, or one frame, comes back unchanged.
///
/// It takes a motion or a reference to one. One that it may keep is not copied.
pub fn clean<'a>(
    rig: &Rig,
    motion: impl Into<Cow<'a, Motion>>,
    footholds: &Footholds,
    settings: &CleanSettings,
) -> Result<Cleaned, CleanError> {
    let motion = motion.into();
    let expected = motion.frame_count();
    let mut lengths = footholds.planted.iter().map(Vec::len).chain(footholds.ground_m.iter().map(Vec::len));
    if let Some(found) = lengths.find(|&length| length != expected) {
        return Err(CleanError::Footholds { found, expected });
    }
    motion.check_skeleton(rig.skeleton())?;
    let (mut body, feet) = legs::Legwork::new(rig, &motion);
    let feet = on_floor(rig, feet, &motion)?;
    let before = measure(&feet, footholds);
    if expected < 2 || before.stances == 0 {
        return Ok(Cleaned {
            motion: motion.into_owned(),
            before,
            after: before,
            hips_moved_m: 0.0,
            toes_moved_m: 0.0,
        });
    }
    body.add_travel(footholds.treadmill(&feet));
    drop(feet);

    let plan = plan::Plan::new(body, footholds, settings)?;
    let allowed_jitter = settings.profile.allows(Repair::SmoothKnees).then(|| calming::knee_jitter(rig, &motion));
    let mut motion = apply::to_motion(rig, motion.into_owned(), &plan)?;
    let [hips_moved_m, toes_moved_m] = plan.furthest_moves_m();
    drop(plan);
    if let Some(allowed) = allowed_jitter {
        motion = calming::calmed(rig, allowed, motion)?;
    }
    let after = measure(&feet_of(rig, &motion)?, footholds);
    Ok(Cleaned { motion, before, after, hips_moved_m, toes_moved_m })
}
