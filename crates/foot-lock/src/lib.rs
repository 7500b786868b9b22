//! Holds a foot still on the ground while its animation says that it is planted.
//!
//! Keep one [`FootLock`] for each foot. Each tick, give it the animated toe and whether it is in contact, and hand
//! the target that it returns to a leg solver. Switches are inertialized, so the target's position and velocity are
//! continuous. It allocates nothing.
//!
//! The method is Daniel Holden's, from "Inverse Kinematics and Foot Locking".
//!
//! ```
#![doc = include_str!("../examples/hold.rs")]
//! ```

pub mod kernels;
mod lock;
mod relief;
mod settings;

pub use anim_math::Vec3;
pub use ik_solvers::{Ground, Surface};
pub use lock::{FootLock, LockInput, LockOutput};
pub use settings::LockSettings;

// The crates whose types show here.
pub use anim_math;
pub use ik_solvers;
