//! The humanoid muscle space: a pose as 95 numbers that fit any rig, after Unity's Mecanim.
//!
//! A [`Rig`] lays the human bones over a skeleton. It reads a skeleton's pose into a [`Posture`], which is where each
//! bone is and how it has turned since the T-stance, and from that extracts a [`MusclePose`]. Any other rig can play
//! that pose and write it to its own skeleton.
//!
//! ```
//! use muscle_space::{Bone, Muscle, Placement, Posture, Rig};
//!
//! let rig = Rig::standard();
//! let mut pose = rig.extract(rig.stance());
//! pose.set(Muscle::from_name("Left Arm Down-Up").unwrap(), -0.8);
//!
//! let mut posture = Posture::default();
//! rig.play(&pose, Placement::Pelvis, &mut posture);
//! assert!(posture.position(Bone::LeftHand).y < 1.0);
//!
//! let mut joints = rig.skeleton().rest_pose().to_vec();
//! rig.write_pose(&posture, &mut joints);
//! ```

mod across;
mod binding;
mod bone;
mod build;
mod description;
mod extract;
#[doc(hidden)]
pub mod kernels;
mod muscle;
mod play;
mod pose;
mod posture;
mod riders;
mod rig;
mod standard;

pub use bone::{Bone, BoneMap, Limb, PerBone};
pub use description::{RigDescription, RigError, RigSettings, Sole, TwistJoint, TwistShares};
pub use muscle::{Axis, Muscle, MuscleSet, Range};
pub use play::Placement;
pub use pose::{MusclePose, Proportions, SHIFTING_BONES};
pub use posture::Posture;
pub use rig::Rig;
