//! Skills and their life cycle.

use std::any::Any;
use std::marker::PhantomData;

use crate::{Call, Context, DofId, Fade, SkillId};

/// Any code that writes DOFs. A closure that takes a [`Context`] is one.
pub trait Skill: Any + Send + Sync {
    /// Runs once a tick while it is active. It need not say which DOFs it writes.
    fn update(&mut self, context: &mut Context);

    /// Is told of each call that changes its state, when that takes effect.
    fn notify(&mut self, _call: Call) {}

    /// A copy with all its state, for [`Character::try_clone`](crate::Character::try_clone). By default there is none.
    fn boxed_clone(&self) -> Option<Box<dyn Skill>> {
        None
    }
}

impl<F: FnMut(&mut Context) + Send + Sync + 'static> Skill for F {
    fn update(&mut self, context: &mut Context) {
        self(context);
    }
}

/// Where a skill is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// It has no effect.
    Idle,
    /// It is updated in each tick.
    Active,
    /// It holds its last values.
    Suspended,
    /// It has stopped, and its last values still show.
    FadingOut,
}

/// A skill whose type is known, so that it can be reached and changed. It is a place in the order of adding, so it
/// serves every character that was built alike.
#[derive(Debug)]
pub struct Handle<S>(pub(crate) SkillId, pub(crate) PhantomData<fn() -> S>);

impl<S> Clone for Handle<S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S> Copy for Handle<S> {}

impl<S> From<Handle<S>> for SkillId {
    fn from(handle: Handle<S>) -> Self {
        handle.0
    }
}

/// How a skill is blended. A plain layer heeds only the mask and the locks.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SkillSettings {
    /// What trigger tracks call it.
    pub name: String,
    /// How it comes in.
    pub fade_in: Fade,
    /// How it goes out.
    pub fade_out: Fade,
    /// Instead of fading, stop the skills beneath it in its layer and let the difference decay over the fade-in's
    /// period. That keeps velocity continuous too.
    pub inertialize: bool,
    /// The only DOFs that it may change, each with a strength from 0 to 1.
    pub mask: Option<Vec<(DofId, f32)>>,
    /// It stays above every skill of lower priority in its layer, however new.
    pub priority: i32,
    /// Of the DOFs that it writes, those that no later skill or layer may change while it shows.
    pub locks: Vec<DofId>,
    /// Go on updating it while it fades out, so that a loop doesn't freeze as it goes.
    pub plays_on: bool,
}

impl Default for SkillSettings {
    fn default() -> Self {
        Self::fading(Fade::eased(0.2), Fade::eased(0.2))
    }
}

impl SkillSettings {
    /// With these fades, and nothing else special.
    pub fn fading(fade_in: Fade, fade_out: Fade) -> Self {
        Self {
            name: String::new(),
            fade_in,
            fade_out,
            inertialize: false,
            mask: None,
            priority: 0,
            locks: Vec::new(),
            plays_on: false,
        }
    }

    pub(crate) fn strength(&self, dof: DofId) -> f32 {
        let listed = |mask: &Vec<(DofId, f32)>| {
            mask.iter().find(|(masked, _)| *masked == dof).map_or(0.0, |(_, strength)| strength.clamp(0.0, 1.0))
        };
        self.mask.as_ref().map_or(1.0, listed)
    }
}
