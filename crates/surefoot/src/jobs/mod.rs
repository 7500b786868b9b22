//! One function for each job of the command.

pub(crate) mod bake;
pub(crate) mod clean;
pub(crate) mod contacts;
pub(crate) mod convert;
pub(crate) mod demo;
pub(crate) mod graph;
pub(crate) mod inspect;
pub(crate) mod moves;
pub(crate) mod perform;
pub(crate) mod points;
pub(crate) mod read;
pub(crate) mod retarget;
pub(crate) mod rig;
pub(crate) mod together;
pub(crate) mod view;
