//! Skills and their life cycle.

use std::any::Any;
use std::marker::PhantomData;

use crate::column::Mix;
use crate::{Context, DofId, Fade};

/// Any code that writes DOFs. A closure that takes a [`Context`] is one.
pub trait Skill: Any + Send + Sync {
    /// Runs once a tick while it is active. It need not say which DOFs it writes.
    fn update(&mut self, context: &mut Context);

    /// Is told of each call that changes its state, when that takes effect.
    fn notify(&mut self, _call: Call) {}
}

impl<F: FnMut(&mut Context) + Send + Sync + 'static> Skill for F {
    fn update(&mut self, context: &mut Context) {
        self(context);
    }
}

/// A change in a skill's life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
pub enum Call {
    /// Start it, or start it again.
    Activate,
    /// Hold its last values, and stop its clock and its fade.
    Suspend,
    /// Go on from a suspension.
    Resume,
    /// Fade it out.
    Stop,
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

/// A skill of any type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SkillId(pub(crate) usize);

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
}

impl Default for SkillSettings {
    fn default() -> Self {
        Self::fading(Fade::eased(0.2), Fade::eased(0.2))
    }
}

impl SkillSettings {
    /// With these fades, and nothing else special.
    pub fn fading(fade_in: Fade, fade_out: Fade) -> Self {
        Self { name: String::new(), fade_in, fade_out, inertialize: false, mask: None, priority: 0, locks: Vec::new() }
    }

    pub(crate) fn strength(&self, dof: DofId) -> f32 {
        let listed = |mask: &Vec<(DofId, f32)>| {
            mask.iter().find(|(masked, _)| *masked == dof).map_or(0.0, |(_, strength)| strength.clamp(0.0, 1.0))
        };
        self.mask.as_ref().map_or(1.0, listed)
    }
}

/// A skill in its character.
pub(crate) struct Seat {
    pub skill: Box<dyn Skill>,
    pub settings: SkillSettings,
    pub layer: usize,
    pub state: State,
    pub is_exempt: bool,
    pub active_s: f64,
    pub stopped_s: f64,
    pub written_since: u64,
    /// Its own weight in the last tick.
    pub weight: f32,
}

impl Seat {
    pub(crate) fn is_fading_in(&self) -> bool {
        self.state != State::FadingOut && !self.is_exempt && !self.settings.fade_in.is_done(self.active_s)
    }

    /// Any call but an activation, which its layer makes.
    pub(crate) fn receive(&mut self, call: Call) {
        self.state = match (call, self.state) {
            (Call::Suspend, State::Active) => State::Suspended,
            (Call::Resume, State::Suspended) => State::Active,
            (Call::Stop, State::Active | State::Suspended) => State::FadingOut,
            _ => return,
        };
        self.skill.notify(call);
    }

    pub(crate) fn mix(&self, skill: usize, fade_out: f32, dt_s: f64) -> Mix {
        let fade = &self.settings.fade_in;
        let decays = self.settings.inertialize && !self.is_exempt && !fade.is_done(self.active_s);
        Mix {
            skill,
            written_since: self.written_since,
            fade_in: if self.is_exempt { 1.0 } else { fade.weight(self.active_s) },
            fade_out,
            inertia: decays.then_some((self.active_s as f32, fade.duration_s)),
            dt_s: dt_s as f32,
        }
    }
}
