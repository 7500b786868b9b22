//! Removes foot slide from a whole clip, by moving three particles in each frame: the pelvis and the two toes.
//!
//! [`solve_directly`] treats the constraints as one banded least-squares problem, in time and memory linear in the
//! clip and with the same result at any frame rate. [`sweep`] is Daniel Holden's published relaxation, from "Inverse
//! Kinematics and Foot Locking". Afterwards, move the pelvis and give the toes to a leg solver.
//!
//! ```
#![doc = include_str!("../examples/plant.rs")]
//! ```

mod banded;
mod clip;
mod direct;
mod sweeps;
mod system;

pub use anim_math::{Rigid, Vec3};
pub use clip::{CleanupError, Clip, LegReach, LegTracks, Solution};
pub use direct::{Weights, solve_directly};
pub use sweeps::{SweepSettings, sweep};
