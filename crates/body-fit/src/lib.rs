//! Fits a played motion to its character's body: on the floor, touching itself, and out of itself.
//!
//! The clip says what touches, and the [`Shape`] says where the surface is. One least-squares solve over time then
//! finds small, smooth offsets from the played poses. The terms follow ReConForM (Cheynel and others, 2025), and
//! placing a hand in the frame of the part that it touches follows MIRRORED-Anims.
//!
//! ```
#![doc = include_str!("../examples/off_the_floor.rs")]
//! ```

mod anchors;
mod encounter;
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
mod placing;
mod pops;
mod reaching;
mod scene;
mod script;
mod seat;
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
pub use encounter::{Encounter, Meeting};
pub use feet::follow_feet;
pub use finish::Turned;
use job::{Freedom, Job};
pub use labels::find_touches;
pub use measure::{Excess, Faults, Kept, deepest_inside};
use muscle_space::Rig;
pub use pins::{Pin, unpinned_footholds};
pub use scene::{Actor, SceneFaults};
pub use seat::{Seated, Sitting};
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
    /// Where hands and feet are wanted. Take a pinned foot [out of the footholds](unpinned_footholds).
    pub pins: &'a [Pin],
    /// For a motion that was [seated](Sitting::seat), how far it was raised. What its hands hold goes along.
    pub seat_rises_m: &'a [f32],
}

impl<'a> Played<'a> {
    /// For a motion that is no loop.
    pub fn new(clip: &'a MuscleClip, rig: &'a Rig, motion: &'a Motion, footholds: &'a Footholds) -> Self {
        Self { clip, rig, motion, footholds, unplanted: None, cycle: None, pins: &[], seat_rises_m: &[] }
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
    #[error("the members of a scene must be those of its encounter, and have the same frames")]
    Cast,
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
    Ok(fit_all(vec![Job::new(played, shape)?], &[])?.remove(0))
}

/// Solves jobs of the same samples as one. `shared` is what each sample needs for the sake of the others.
fn fit_all(mut jobs: Vec<Job>, shared: &[Freedom]) -> Result<Vec<Fitted>, FitError> {
    let (mut results, mut all_needs) = (Vec::new(), Vec::new());
    for job in &mut jobs {
        let (planted, mut needs) = measure::scan(job, job.played.motion);
        let before = job.played.unplanted.map_or_else(|| planted.clone(), |unplanted| measure::scan(job, unplanted).0);
        // Where the body is solved for the sake of a partner, a pin or a seat, its feet are best as they were planted.
        let Played { pins, seat_rises_m, .. } = job.played;
        job.played.unplanted.take_if(|_| job.company.is_some() || !pins.is_empty() || !seat_rises_m.is_empty());
        needs.iter_mut().zip(shared).for_each(|(own, &shared)| *own = shared.max(*own));
        job.freedoms = spans::freedoms(job, &needs);
        results.push(Fitted { motion: None, before, after: planted, turned: None });
        all_needs.push(needs);
    }
    let is_needed = |job: &Job| job.freedoms.iter().any(|&freedom| freedom > Freedom::None);
    if !jobs.iter().any(is_needed) {
        return Ok(results);
    }
    for ((job, offsets), result) in jobs.iter().zip(solve::over_clip(&jobs, &all_needs)).zip(&mut results) {
        let (motion, turned) = finish::to_motion(job, &offsets)?;
        let (after, _) = measure::scan(job, &motion);
        let is_for_itself = job.company.is_none() && job.played.pins.is_empty() && !job.played.clip.is_keyed();
        if is_needed(job) && !(is_for_itself && after.is_worse_than(&result.after, job.shape.size())) {
            *result = Fitted { motion: Some(motion), after, turned, before: std::mem::take(&mut result.before) };
        }
    }
    Ok(results)
}
