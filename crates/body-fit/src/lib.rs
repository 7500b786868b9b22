//! Fits a played motion to its character's body: on the floor, touching itself, and out of itself.
//!
//! The clip says what touches, and the [`Shape`] says where the surface is. One least-squares solve over time then
//! finds small, smooth offsets from the played poses. The terms follow ReConForM (Cheynel and others, 2025), and
//! placing a hand in the frame of the part that it touches follows MIRRORED-Anims.
//!
//! ```
#![doc = include_str!("../examples/off_the_floor.rs")]
//! ```

mod feet;
mod figure;
mod finish;
mod gaps;
mod grid;
mod grips;
mod hinges;
mod job;
mod labels;
mod measure;
mod moment;
mod performer;
mod pins;
mod pops;
mod script;
mod skin;
mod skin_tracks;
mod solve;
mod spans;
mod system;
mod terms;
mod track;

use anim_math::Rigid;
use anim_scene::{Motion, SceneError};
pub use body_shape::Shape;
use clip_format::MuscleClip;
use contact_detect::Footholds;
pub use feet::follow_feet;
pub use finish::Turned;
use job::Job;
pub use labels::find_touches;
pub use measure::{Excess, Faults, Kept, deepest_inside};
use muscle_space::Rig;
pub use skin_tracks::with_skin;

// The crates whose types show here.
pub use anim_math;
pub use anim_scene;
pub use body_shape;
pub use clip_format;
pub use contact_detect;
pub use muscle_space;

/// A clip as it was played on a character, with its floor at y = 0 and its feet planted.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Played<'a> {
    /// What was played. Its touches are found if it has none.
    pub clip: &'a MuscleClip,
    /// The character's.
    pub rig: &'a Rig,
    /// All of the clip, at any rate.
    pub motion: &'a Motion,
    /// The same before its feet were planted. A body that crawls or lies is fitted from this one, with its feet in
    /// the same solve, because planting them alone strains its legs.
    pub unplanted: Option<&'a Motion>,
    /// Where its feet were planted.
    pub footholds: &'a Footholds,
    /// For a loop, the motion in model space that takes its first frame to its last.
    pub cycle: Option<Rigid>,
}

impl<'a> Played<'a> {
    /// For a motion that is no loop.
    pub fn new(clip: &'a MuscleClip, rig: &'a Rig, motion: &'a Motion, footholds: &'a Footholds) -> Self {
        Self { clip, rig, motion, footholds, unplanted: None, cycle: None }
    }

    /// The time in the clip of a frame of the motion.
    fn time_s(&self, frame: usize) -> f64 {
        self.clip.duration_s() * frame as f64 / (self.motion.frame_count() - 1).max(1) as f64
    }
}

/// What the fit made of a motion.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fitted {
    /// On the same skeleton, with the same frames. It is `None` if there was nothing to better.
    pub motion: Option<Motion>,
    /// Those of what was given, before its feet were planted if that is known.
    pub before: Faults,
    /// Those of the result.
    pub after: Faults,
    /// The limb that was turned furthest.
    pub turned: Option<Turned>,
}

/// Why a motion can't be fitted.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum FitError {
    #[error("the footholds cover {found} frames, and the motion has {expected}")]
    Footholds { found: usize, expected: usize },
    #[error("the motion has {found} frames before its feet were planted, and {expected} after")]
    Unplanted { found: usize, expected: usize },
    #[error("the shape was made for a skeleton of {found} joints, and the rig's has {expected}")]
    Shape { found: usize, expected: usize },
    #[error(transparent)]
    Scene(#[from] SceneError),
}

/// Keeps `shape` above the floor and out of itself, and brings together what the clip has touching.
///
/// Where they conflict, the floor comes first, then the supports, then staying outside, then the touches, and last the
/// pose. Frames that are not near a fault stay exactly as they are.
///
/// Of a clip that [is keyed](with_skin), only what is worse than in its source is a fault. Its first and last frames
/// are each solved alone, so that it still joins the clips that it joined.
pub fn fit(played: &Played, shape: &Shape) -> Result<Fitted, FitError> {
    let mut job = Job::new(played, shape)?;
    let (planted, needs) = measure::scan(&job, played.motion);
    let before = played.unplanted.map_or_else(|| planted.clone(), |unplanted| measure::scan(&job, unplanted).0);
    let unchanged = |before: Faults| Fitted { motion: None, after: planted.clone(), before, turned: None };
    let Some(freedoms) = spans::freedoms(&job, &needs) else { return Ok(unchanged(before)) };
    job.freedoms = freedoms;

    let offsets = solve::over_clip(&job, &needs);
    let (motion, turned) = finish::to_motion(&job, &offsets)?;
    let (after, _) = measure::scan(&job, &motion);
    if !played.clip.is_keyed() && after.is_worse_than(&planted, shape.size()) {
        return Ok(unchanged(before));
    }
    Ok(Fitted { motion: Some(motion), before, after, turned })
}
