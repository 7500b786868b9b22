use crate::Vec3;
use crate::lanes::{self, V3};

/// The difference between an old motion and a new one, decaying to nothing on a cubic.
///
/// Adding it to the new motion keeps both position and velocity continuous across the switch.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Inertializer {
    /// Old minus new position, at the switch.
    pub offset: Vec3,
    /// Old minus new velocity, at the switch.
    pub velocity: Vec3,
}

impl Inertializer {
    /// What is left of the offset and of its velocity, `elapsed_s` into a blend of `blend_s`.
    pub fn at(&self, elapsed_s: f32, blend_s: f32) -> (Vec3, Vec3) {
        let (offset, velocity) = lanes::decay(V3::from(self.offset), self.velocity.into(), elapsed_s, blend_s);
        (offset.into(), velocity.into())
    }
}
