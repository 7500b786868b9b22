//! A skill in its character.

use crate::calls::Calls;
use crate::column::Mix;
use crate::{Call, Context, Fade, Skill, SkillId, SkillSettings, State};

pub(crate) struct Seat {
    pub id: SkillId,
    pub skill: Box<dyn Skill>,
    pub settings: SkillSettings,
    pub is_vacant: bool,
    pub layer: usize,
    pub state: State,
    /// The fades as they were when each began, so that new settings make no jump in one that runs.
    pub fade_in: Fade,
    pub fade_out: Fade,
    pub is_exempt: bool,
    pub active_s: f64,
    pub stopped_s: f64,
    pub written_since: u64,
    /// Its own weight in the last tick.
    pub weight: f32,
}

/// What sits in the seat of a removed skill.
struct Nobody;

impl Skill for Nobody {
    fn update(&mut self, _: &mut Context) {}

    fn boxed_clone(&self) -> Option<Box<dyn Skill>> {
        Some(Box::new(Self))
    }
}

impl Seat {
    pub(crate) fn new(id: SkillId, layer: usize, skill: Box<dyn Skill>, settings: SkillSettings) -> Self {
        Self {
            id,
            skill,
            is_vacant: false,
            layer,
            state: State::Idle,
            fade_in: settings.fade_in.clone(),
            fade_out: settings.fade_out.clone(),
            settings,
            is_exempt: false,
            active_s: 0.0,
            stopped_s: 0.0,
            written_since: 0,
            weight: 0.0,
        }
    }

    pub(crate) fn vacate(&mut self) {
        *self = Self { is_vacant: true, ..Self::new(self.id, self.layer, Box::new(Nobody), SkillSettings::default()) };
    }

    pub(crate) fn holds(&self, skill: SkillId) -> bool {
        self.id == skill && !self.is_vacant
    }

    pub(crate) fn try_clone(&self) -> Option<Self> {
        let (fade_in, fade_out) = (self.fade_in.clone(), self.fade_out.clone());
        Some(Self { skill: self.skill.boxed_clone()?, settings: self.settings.clone(), fade_in, fade_out, ..*self })
    }

    pub(crate) fn is_fading_in(&self) -> bool {
        self.state != State::FadingOut && !self.is_exempt && !self.fade_in.is_done(self.active_s)
    }

    pub(crate) fn runs(&self) -> bool {
        self.state == State::Active || self.state == State::FadingOut && self.settings.plays_on
    }

    pub(crate) fn activate(&mut self, is_exempt: bool) {
        self.state = State::Active;
        self.is_exempt = is_exempt;
        self.active_s = 0.0;
        self.stopped_s = 0.0;
        self.fade_in = self.settings.fade_in.clone();
        self.skill.notify(Call::Activate);
    }

    /// Any call but an activation, which its layer makes.
    pub(crate) fn receive(&mut self, call: Call) {
        self.state = match (call, self.state) {
            (Call::Suspend, State::Active) => State::Suspended,
            (Call::Resume, State::Suspended) => State::Active,
            (Call::Stop, State::Active | State::Suspended) => State::FadingOut,
            _ => return,
        };
        self.fade_out = self.settings.fade_out.clone();
        self.skill.notify(call);
    }

    pub(crate) fn mix(&self, fade_out: f32, dt_s: f64) -> Mix {
        let decays = self.settings.inertialize && !self.is_exempt && !self.fade_in.is_done(self.active_s);
        Mix {
            skill: self.id.seat,
            written_since: self.written_since,
            fade_in: if self.is_exempt { 1.0 } else { self.fade_in.weight(self.active_s) },
            fade_out,
            inertia: decays.then_some((self.active_s as f32, self.fade_in.duration_s)),
            dt_s: dt_s as f32,
        }
    }
}

impl Calls {
    pub(crate) fn deliver(&mut self, seats: &mut [Seat]) {
        for (id, call) in self.deferred.drain(..) {
            let skill = id.seat;
            let Some(seat) = seats.get_mut(skill).filter(|seat| seat.holds(id)) else { continue };
            if matches!(call, Call::Activate | Call::Stop) {
                self.activations.retain(|&other| other != skill);
            }
            if call == Call::Activate { self.activations.push(skill) } else { seat.receive(call) }
        }
    }
}
