//! Skills that aim the body at things in the world.

use anim_math::{Quat, Vec3};
use muscle_space::Limb;
use skill_layers::Context;

use crate::{BodyDofs, BodySkill};

/// The skill that shares a gaze over spine, chest, neck, head and eyes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LookAt {
    /// In the world.
    pub target: Vec3,
}

impl BodySkill for LookAt {
    fn update(&mut self, context: &mut Context, body: &BodyDofs) {
        body.look_at(context, self.target, 1.0);
    }
}

/// The skill that brings a wrist or an ankle somewhere. A foot that reaches is not locked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ReachFor {
    /// Which one.
    pub limb: Limb,
    /// In the world.
    pub target: Vec3,
    /// The hand's or foot's turn from the T-stance, in the world. Without one it keeps the turn that it has.
    pub turn: Option<Quat>,
}

impl BodySkill for ReachFor {
    fn update(&mut self, context: &mut Context, body: &BodyDofs) {
        body.reach_for(context, self.limb, self.target, self.turn, 1.0);
    }
}
