use skill_layers::{Call, Context, Skill};

use crate::BodyDofs;
use crate::Event;

/// A skill that moves a humanoid. A closure that takes a [`Context`] and the [`BodyDofs`] is one.
pub trait BodySkill: Send + Sync + 'static {
    /// Runs once a tick while it is active.
    fn update(&mut self, context: &mut Context, body: &BodyDofs);

    /// Is told of each call that changes its state.
    fn notify(&mut self, _call: Call) {}

    /// Hands over what its last update passed, and forgets it. It counts if the skill has half its weight or more.
    fn take_events(&mut self, _take: &mut dyn FnMut(Event)) {}
}

impl<F: FnMut(&mut Context, &BodyDofs) + Send + Sync + 'static> BodySkill for F {
    fn update(&mut self, context: &mut Context, body: &BodyDofs) {
        self(context, body);
    }
}

/// A [`BodySkill`] in its animator.
#[derive(Debug)]
pub struct Bound<S>(pub(crate) S, pub(crate) BodyDofs);

impl<S: BodySkill> Skill for Bound<S> {
    fn update(&mut self, context: &mut Context) {
        self.0.update(context, &self.1);
    }

    fn notify(&mut self, call: Call) {
        self.0.notify(call);
    }
}
