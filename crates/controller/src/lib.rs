//! One animated character: a state graph that a designer edits, or named skills that code plays.
//!
//! Takes, C, Bevy, three.js and Python all drive a character through this, so they behave alike. A game in Rust can use
//! it too, or the [`Animator`] under it.

mod graph;
mod options;
mod skills;
mod steer;

pub use animator::Animator;
pub use graph::{Asset, GraphText, PackError, PackedGraph, Plays};
pub use options::SkillOptions;
pub use skills::{Command, Controller, ControllerError, Parameter, Skill, SkillId};
pub use state_graph::{GraphError, Machine, Value};
pub use steer::Steer;

// The crates whose types show here.
pub use animator;
pub use locomotion;
pub use state_graph;
