//! Inverse kinematics on plain points: two-bone, aim, a whole leg, and look-at.
//!
//! A solver changes a pose as little as it can and never replaces it, so there are no pole vectors. All points share
//! one space with +Y up, and results are *turns* in that space: a joint's new world rotation is its turn times its old
//! one. Nothing allocates, and finite input gives finite output.
//!
//! The leg solver is Daniel Holden's, from "Inverse Kinematics and Foot Locking".
//!
//! ```
#![doc = include_str!("../examples/step_up.rs")]
//! ```

mod aim;
mod ground;
pub mod kernels;
mod leg;
mod settings;
mod two_bone;

pub use aim::{Aim, GazeJoint, aim, look_at};
pub use anim_math::{Quat, Vec3};
pub use ground::{Ground, Surface};
pub use leg::{Leg, LegSolution, solve_leg};
pub use settings::Clearance;
pub use settings::LegSettings;
pub use settings::{Extension, ReachSettings};
pub use two_bone::{Reach, TwoBone, TwoBoneSolution, solve_two_bone};

// The crates whose types show here.
pub use anim_math;
