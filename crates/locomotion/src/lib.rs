//! Makes any humanoid playable: give it a desired velocity, and it walks, runs, turns, starts and stops.
//!
//! It is motion matching (Büttner and Clavet, 2015; Holden, Kanoun, Perepichka and Popa, 2020) on muscle clips, so one set
//! of [`Moves`] steers any character and a crowd shares it. `surefoot moves` makes a set from captures.
//!
//! ```no_run
//! use locomotion::animator::{Animator, Rig, Surface, Vec3};
//! use locomotion::{Moves, Steering};
//!
//! let moves = Moves::from_bytes(&std::fs::read("mannequin.moves")?)?;
//! let mut animator = Animator::new(Rig::standard());
//! let steering = animator.add_skill(animator.base_layer(), "move", Steering::new(&moves), Default::default());
//! animator.play("move")?;
//!
//! animator.skill_mut(steering).ok_or("it was removed")?.velocity = Vec3::new(0.0, 0.0, 1.2);
//! animator.update(1.0 / 60.0, &Surface::level(0.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod coverage;
mod features;
mod file;
mod footage;
mod moves;
mod path;
mod steering;
mod warp;

pub use coverage::{Coverage, Gait};
pub use features::Weights;
pub use footage::Footage;
pub use moves::Moves;
pub use steering::{Steering, SteeringSettings};

// The crates whose types show here.
pub use anim_math;
pub use animator;
pub use clip_edit;
pub use clip_format;
pub use motion_match;
pub use muscle_space;

/// Why a clip can't join a set, or a set can't be made or loaded.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum MovesError {
    #[error("it lasts under {} s, which is too short to be matched", footage::SHORTEST_S)]
    TooShort,
    #[error("it has under {} s on end of standing, walking or running on level ground", footage::SHORTEST_S)]
    NotOnFoot,
    #[error("a set needs at least one clip that can be used")]
    Empty,
    #[error("a set holds at most {} hours of motion", Moves::LONGEST_S / 3600.0)]
    TooLong,
    #[error("it does not begin as a set of moves does; `surefoot moves` makes one")]
    NotASet,
    #[error("the set has format version {found}, which is newer than this release's {supported}; update Surefoot")]
    NewerVersion { found: u32, supported: u32 },
    #[error("the set has {found} bytes of its {expected}; it was cut off, so copy it again")]
    CutOff { found: u64, expected: u64 },
    #[error("the set is damaged, so copy or make it again: {0}")]
    Damaged(String),
    #[error(transparent)]
    Animator(#[from] animator::AnimatorError),
    #[error(transparent)]
    Edit(#[from] clip_edit::EditError),
    #[error(transparent)]
    Match(#[from] motion_match::MatchError),
}
