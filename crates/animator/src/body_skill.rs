use skill_layers::{Call, Context, Skill};

use crate::BodyDofs;
use crate::Event;

/// A skill that moves a humanoid. A closure that takes a [`Context`] and the [`BodyDofs`] is one.
pub trait BodySkill: Send + Sync + 'static {
    /// Runs once a tick while it is active.
    fn update(&mut self, context: &mut Context, body: &BodyDofs);

    /// Is told of each call that changes its state.
    fn notify(&mut self, _call: Call) {}

    /// Hands over what its last update passed, and forgets it. It counts until the skill is stopped or covered.
    fn take_events(&mut self, _take: &mut dyn FnMut(Event)) {}

    /// A copy with all its state, for [`Animator::try_clone`](crate::Animator::try_clone). By default there is none.
    fn try_clone(&self) -> Option<Self>
    where
        Self: Sized,
    {
        None
    }
}

/// Lets an animator be cloned with a skill that is `Clone`, such as a closure.
#[derive(Clone, Debug)]
pub struct Cloneable<S>(pub S);

impl<S: BodySkill + Clone> BodySkill for Cloneable<S> {
    fn update(&mut self, context: &mut Context, body: &BodyDofs) {
        self.0.update(context, body);
    }

    fn notify(&mut self, call: Call) {
        self.0.notify(call);
    }

    fn take_events(&mut self, take: &mut dyn FnMut(Event)) {
        self.0.take_events(take);
    }

    fn try_clone(&self) -> Option<Self> {
        Some(self.clone())
    }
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

    fn boxed_clone(&self) -> Option<Box<dyn Skill>> {
        Some(Box::new(Self(self.0.try_clone()?, self.1)))
    }
}
