//! Skills that aim the body at things in the world.

use anim_math::{Quat, Vec3};
use muscle_space::Limb;
use skill_layers::Context;

use crate::{BodyDofs, BodySkill, Handling};

/// The skill that shares a gaze over spine, chest, neck, head and eyes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LookAt {
    /// In the world.
    pub target: Vec3,
    /// How much of the way it turns, from 0 to 1.
    pub weight: f32,
}

impl LookAt {
    /// At full weight.
    pub fn new(target: Vec3) -> Self {
        Self { target, weight: 1.0 }
    }
}

impl BodySkill for LookAt {
    fn update(&mut self, context: &mut Context, body: &BodyDofs) {
        body.look_at(context, self.target, self.weight);
    }

    fn try_clone(&self) -> Option<Self> {
        Some(*self)
    }
}

/// The skill that brings a wrist or an ankle somewhere. A foot that reaches is not locked.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ReachFor {
    /// Which one.
    pub limb: Limb,
    /// In the world.
    pub target: Vec3,
    /// The hand's or foot's turn from the T-pose, in the world. Without one it keeps the turn that it has.
    pub turn: Option<Quat>,
    /// How much of the way it goes, from 0 to 1.
    pub weight: f32,
}

impl ReachFor {
    /// At full weight, and with no turn.
    pub fn new(limb: Limb, target: Vec3) -> Self {
        Self { limb, target, turn: None, weight: 1.0 }
    }
}

impl BodySkill for ReachFor {
    fn update(&mut self, context: &mut Context, body: &BodyDofs) {
        body.reach_for(context, self.limb, self.target, self.turn, self.weight);
    }

    fn try_clone(&self) -> Option<Self> {
        Some(*self)
    }
}

impl BodySkill for Handling {
    fn update(&mut self, context: &mut Context, body: &BodyDofs) {
        body.handle(context, *self);
    }

    fn try_clone(&self) -> Option<Self> {
        Some(*self)
    }
}
