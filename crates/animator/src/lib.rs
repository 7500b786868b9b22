//! The run time that a game links: muscle clips, blended on layers, on any humanoid, with locked feet.
//!
//! Each tick blends the layers in muscle space, plays the result on the rig, reaches for goals, and locks the feet on
//! the blended contacts. After set-up it allocates nothing, and the same calls give the same poses. A [`Crowd`] does
//! the same for many characters at once, in SIMD lanes.
//!
//! ```
//! use animator::{Animator, Clip, ClipPlayer, Rig, Surface};
//! # let rig = Rig::standard();
//! # let mut builder = clip_format::ClipBuilder::new(clip_format::ClipInfo::new("walk", anim_math::FrameRate::THIRTY));
//! # builder.push(&clip_format::Frame::new(rig.extract(rig.stance())));
//! # let bytes = builder.finish()?.to_bytes();
//!
//! let walk = Clip::from_bytes(&bytes)?;
//! let mut animator = Animator::new(Rig::standard());
//! animator.add_skill(animator.base_layer(), "walk", ClipPlayer::looping(&walk), Default::default());
//! animator.play("walk")?;
//!
//! animator.update(1.0 / 60.0, &Surface::level(0.0));
//! let mut joints = animator.rig().skeleton().rest_pose().to_vec();
//! animator.write_local_pose(&mut joints);
//! # assert_eq!((joints.len(), animator.root_motion().position.y), (22, 0.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod aiming;
mod animator;
mod blend_space;
mod body_skill;
mod clip;
mod crowd;
pub mod cuts;
mod dofs;
mod events;
mod feet;
mod gaits;
mod grounding;
mod handling;
mod landings;
mod mask;
mod mix;
mod muscles;
mod player;
mod playing;
mod profile;
mod root;
mod sample;
mod settings;
mod solo;
mod span;
mod stated_root;
mod stepping;
mod terrain;
mod tick;
mod walker;
mod warp;
mod world;

pub use aiming::{LookAt, ReachFor};
pub use anim_math::{Mat4, Quat, Rigid, Side, Transform, Vec3};
pub use animator::Animator;
pub use blend_space::BlendSpace;
pub use body_shape::{ArmGuard, Shape};
pub use body_skill::{BodySkill, Bound, Cloneable};
pub use clip::Clip;
pub use crowd::{Crowd, CrowdSettings, Member, MemberId};
pub use dofs::{BodyDofs, WholePose};
pub use events::Event;
pub use foot_lock::{Ground, LockSettings, Surface};
pub use gaits::Gaits;
pub use grounding::Clearance;
pub use handling::{Aim, Grip, Handling};
pub use mask::Mask;
pub use mix::{ClipMix, MixTrack};
pub use muscle_space::{ArtDirection, Bone, Limb, Muscle, Rig};
pub use player::{ClipPlayer, Ending};
pub use profile::Profile;
pub use settings::AnimatorSettings;
pub use skill_layers::{Call, Context, Fade, Handle, LayerId, SkillSettings};
pub use terrain::MOST_GROUND_QUERIES;
pub use warp::RootWarp;

// The crates whose types show here.
pub use anim_math;
pub use body_shape;
pub use clip_edit;
pub use clip_format;
pub use foot_lock;
pub use ik_solvers;
pub use muscle_space;
pub use skill_layers;

/// Why an animator can't do as asked.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum AnimatorError {
    #[error("the animator has no skill called {0:?}")]
    NoSuchSkill(String),
    #[error("a blend space needs at least one clip, and a finite point of its own for each")]
    BlendSpace,
    #[error("{:?} and {:?} have the same speed or point, so a blend can't choose; a clip without footsteps is a stand", .0[0], .0[1])]
    SamePoint([String; 2]),
    #[error("{0}; wrap it in `Cloneable`, or give it a `try_clone`")]
    Clone(#[from] skill_layers::CloneError),
    #[error(transparent)]
    Clip(#[from] clip_format::ClipError),
    #[error(transparent)]
    Edit(#[from] clip_edit::EditError),
}
