//! The path that a desired velocity asks for: springs from how the character goes to how it is wanted to.

use anim_math::{Quat, Vec3, rotation};
use animator::cuts::Spring;

/// A velocity that is drawn to a goal.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pace {
    pub goal: Vec3,
    pub velocity: Vec3,
    acceleration: Vec3,
}

impl Pace {
    pub(crate) fn advance(&mut self, spring: &Spring) {
        for axis in [0, 2] {
            let (gap, change) = spring.step(self.velocity[axis] - self.goal[axis], self.acceleration[axis]);
            (self.velocity[axis], self.acceleration[axis]) = (self.goal[axis] + gap, change);
        }
    }

    /// How far it goes in the spring's step, which takes `span_s`.
    pub(crate) fn step(&self, spring: &Spring, span_s: f32) -> Vec3 {
        self.goal * span_s
            + (self.velocity - self.goal).zip_map(&self.acceleration, |gap, change| spring.summed(gap, change))
    }
}

/// A heading that is drawn to a goal.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Facing {
    pub goal: f32,
    pub heading: f32,
    turn_rate: f32,
}

impl Facing {
    pub(crate) fn at(heading: f32) -> Self {
        Self { goal: heading, heading, turn_rate: 0.0 }
    }

    #[must_use]
    pub(crate) fn advanced(self, spring: &Spring) -> Self {
        let (gap, turn_rate) = spring.step(rotation::wrap(self.heading - self.goal), self.turn_rate);
        Self { heading: self.goal + gap, turn_rate, ..self }
    }
}

/// The rotation that takes a vector of the world into a character's own heading.
pub(crate) fn undoing(heading: f32) -> Quat {
    rotation::about(Vec3::y(), -heading)
}

/// The heading of a level direction.
pub(crate) fn bearing(direction: Vec3) -> f32 {
    rotation::signed_angle(Vec3::z(), direction, Vec3::y())
}
