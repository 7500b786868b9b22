//! Every threshold and score by which a rig is found, grouped by the evidence that it weighs.
//!
//! Scores are rough log-likelihoods, so they add, and a difference of 1 is mild evidence. A *reward* is added to a
//! score, and a *cost* is taken off it.

pub(crate) mod bearing;
pub(crate) mod footing;
pub(crate) mod movement;
pub(crate) mod naming;
pub(crate) mod proportion;
