//! The humanoid muscle space: a pose as 95 numbers that fit any rig, after Unity's Mecanim.
//!
//! A [`Rig`] lays the human bones over a skeleton. It reads a skeleton's pose into a [`Posture`], which is where each
//! bone is and how it has turned since the T-pose, and from that extracts a [`MusclePose`]. Any other rig can play
//! that pose and write it to its own skeleton.
//!
//! ```
#![doc = include_str!("../examples/lower_an_arm.rs")]
//! ```

mod across;
mod binding;
mod bone;
mod build;
mod description;
mod direction;
mod extract;
mod fingers;
mod gaze;
mod goals;
pub mod kernels;
mod model_pose;
mod mounts;
mod muscle;
mod play;
mod pose;
mod posture;
mod riders;
mod rig;
mod standard;
mod trunk;

pub use bone::TRANSLATING_BONES;
pub use bone::{Bone, BoneMap, Limb, PerBone};
pub use description::{Follower, RigDescription, RigError, RigSettings, Sole, TwistJoint, TwistShares};
pub use direction::{ArtDirection, DirectionError};
pub use gaze::{GazeWeights, look_at};
pub use goals::{GoalSettings, reach, reach_goals};
pub use muscle::{Axis, Muscle, MuscleRange, MuscleSet};
pub use play::Placement;
pub use pose::{MusclePose, Proportions};
pub use posture::Posture;
pub use rig::Rig;
pub use trunk::TrunkAxes;

// The crates whose types show here.
pub use anim_math;
pub use anim_scene;
pub use ik_solvers;
