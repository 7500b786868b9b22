//! The one model of a foot, under the offline clean-up, bare points and the run time.
//!
//! A [`Shoe`] says where a foot's pivot and corners are, and how it must turn to clear the floor. A [`ShodLeg`] is a
//! posed leg in that shoe, which can be stood on a target.

mod clearing;
mod leg;
mod shoe;

pub use leg::{Cleared, GroundLanes, LegPose, MovedLeg, ShodLeg};
pub use shoe::Shoe;
