//! Removes foot slide from a whole clip, by moving three particles in each frame: the pelvis and the two toes.
//!
//! [`solve_directly`] treats the constraints as one banded least-squares problem, in time and memory linear in the
//! clip and with the same result at any frame rate. [`sweep`] is Daniel Holden's published relaxation, from "Inverse
//! Kinematics and Foot Locking". Afterwards, move the pelvis and give the toes to a leg solver.
//!
//! ```
#![doc = include_str!("../examples/plant.rs")]
//! ```

mod direct;
mod sweeps;
mod system;
mod tracks;

pub use anim_math::{FrameRate, Rigid, Vec3};
pub use direct::{DirectSettings, solve_directly};
pub use sweeps::{SweepSettings, sweep};
pub use tracks::{BodyTracks, LegReach, LegTracks, Solution, TracksError};

// The crates whose types show here.
pub use anim_math;
