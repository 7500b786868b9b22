//! The arithmetic of character animation: transforms, arcs, swing and twist, inertialization, filters and curves.
//!
//! Space is right-handed with +Y up, and a character faces +Z. Units are metres, seconds and radians. Finite input
//! never gives NaN, and trigonometry is computed in portable code, so results are the same on every processor.
//!
//! ```
#![doc = include_str!("../examples/turn.rs")]
//! ```
//!
//! The types are nalgebra's. The features `glam` and `mint` add `From` conversions to those libraries.

pub mod banded;
pub mod curve;
pub mod euler;
pub mod filter;
mod floor;
mod inertial;
pub mod lanes;
mod rate;
pub mod rest;
pub mod rotation;
mod side;
mod transform;

pub use floor::Floor;
pub use inertial::Inertializer;
pub use nalgebra;
pub use rate::FrameRate;
pub use side::Side;
pub use transform::{Rigid, Transform};

/// A point or a direction.
pub type Vec3 = nalgebra::Vector3<f32>;

/// A rotation.
pub type Quat = nalgebra::UnitQuaternion<f32>;

/// An affine transform as a renderer takes it, column by column.
pub type Mat4 = nalgebra::Matrix4<f32>;

/// The hip-to-ankle length of the person for whom lengths are stated. They scale with a character's own legs.
pub const HUMAN_LEG_M: f32 = 0.85;

/// `vector` at unit length, or `fallback` where it is too short to have a direction.
#[inline]
pub fn normalize_or(vector: Vec3, fallback: Vec3) -> Vec3 {
    lanes::V3::from(vector).normalize_or(fallback.into()).into()
}

/// `vector` without its vertical part.
#[inline]
pub fn horizontal(vector: Vec3) -> Vec3 {
    Vec3::new(vector.x, 0.0, vector.z)
}

/// Whether no component is NaN or infinite.
#[inline]
pub fn is_finite(vector: &Vec3) -> bool {
    vector.iter().all(|component| component.is_finite())
}

/// A tick's length, or zero if that is negative or not finite.
#[inline]
pub fn usable_step_s(dt_s: f64) -> f64 {
    if dt_s > 0.0 && dt_s.is_finite() { dt_s } else { 0.0 }
}
