//! One animated character, with named skills and typed parameters.
//!
//! Takes, C, Bevy, three.js and Python all drive a character through this, so they behave alike. A game in Rust can use
//! it too, or the [`Animator`] under it.

mod description;
mod options;
mod skills;

pub use animator::Animator;
pub use description::{Assets, Description, Plays, SkillDescription};
pub use options::SkillOptions;
pub use skills::{Command, Controller, ControllerError, Parameter, Skill, SkillId, Steer};

// The crates whose types show here.
pub use animator;
pub use locomotion;
