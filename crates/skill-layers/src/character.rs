use crate::calls::Calls;
use std::any::Any;
use std::marker::PhantomData;

use crate::dof::Dofs;
use crate::layer::{Layer, Stage};
use crate::seat::Seat;
use crate::{Call, Dof, DofId, Fade, Handle, LayerId, LayerSettings, Skill, SkillId, SkillSettings, State, Value};

/// A character can't be cloned, since one of its skills can't.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CloneError {
    /// That skill's name.
    pub skill: String,
}

impl std::fmt::Display for CloneError {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "the skill {:?} gives no copy of itself, so its state can't be saved", self.skill)
    }
}

impl std::error::Error for CloneError {}

/// DOFs, and the layers of skills that write them. The default has none.
#[derive(Default)]
pub struct Character {
    dofs: Dofs,
    layers: Vec<Layer>,
    seats: Vec<Seat>,
    calls: Calls,
    tick: u64,
    skills_added: usize,
}

impl Character {
    /// Adds a DOF, with the value that each tick starts from.
    pub fn add_dof<T: Value>(&mut self, base: T) -> Dof<T> {
        self.dofs.add(base)
    }

    /// Removes a DOF. Blends on the others carry on.
    pub fn remove_dof(&mut self, dof: DofId) {
        self.dofs.remove(dof);
    }

    /// Changes the value that each tick starts from.
    pub fn set_base<T: Value>(&mut self, dof: Dof<T>, base: T) {
        if let Some(column) = self.dofs.column_mut(dof) {
            column.set_base(base);
        }
    }

    /// The value at the end of the last tick. `None` if the DOF was removed.
    pub fn get<T: Value>(&self, dof: Dof<T>) -> Option<&T> {
        Some(&self.dofs.column(dof)?.value)
    }

    /// Adds a layer over the others.
    pub fn add_layer(&mut self, settings: LayerSettings) -> LayerId {
        self.layers.push(Layer { settings, order: Vec::new(), weight: 1.0, wanted_weight: 1.0 });
        LayerId(self.layers.len() - 1)
    }

    /// Sets how much of a layer shows over what lies beneath, from 0 to 1. It eases there in about a fifth of a second.
    pub fn set_layer_weight(&mut self, LayerId(layer): LayerId, weight: f32) {
        if let Some(layer) = self.layers.get_mut(layer).filter(|_| weight.is_finite()) {
            layer.wanted_weight = weight.clamp(0.0, 1.0);
        }
    }

    /// Adds an idle skill.
    ///
    /// # Panics
    /// If the layer is another character's, and this one has fewer.
    pub fn add_skill<S: Skill>(&mut self, LayerId(layer): LayerId, skill: S, settings: SkillSettings) -> Handle<S> {
        assert!(layer < self.layers.len(), "the layer is another character's");
        let vacant = self.seats.iter().position(|seat| seat.is_vacant);
        let id = SkillId { serial: self.skills_added, seat: vacant.unwrap_or(self.seats.len()) };
        let seat = Seat::new(id, layer, Box::new(skill), settings);
        if vacant.is_some() {
            self.seats[id.seat] = seat;
        } else {
            self.seats.push(seat);
            self.dofs.add_skill();
        }
        self.skills_added += 1;
        self.make_room();
        Handle(id, PhantomData)
    }

    /// Sizes every list for the most that a tick can put in it.
    fn make_room(&mut self) {
        let count = self.seats.len();
        self.layers.iter_mut().for_each(|layer| layer.order.reserve(count));
        self.calls.activations.reserve(count);
        self.calls.ran.reserve(2 * count);
        self.calls.deferred.reserve(4 * count);
    }

    /// Takes a skill out at once, and says whether it was there. Its handle then opens nothing. To have it fade, stop
    /// it first, and wait until it is idle.
    pub fn remove_skill(&mut self, skill: impl Into<SkillId>) -> bool {
        let skill = skill.into();
        let Some(seat) = self.seat_mut(skill) else { return false };
        seat.vacate();
        self.layers.iter_mut().for_each(|layer| layer.order.retain(|&other| other != skill.seat));
        self.calls.activations.retain(|&other| other != skill.seat);
        self.dofs.each().for_each(|(_, column)| column.forget(skill.seat));
        true
    }

    /// A copy that gives the same values for the same calls. Every skill must give a [copy](Skill::boxed_clone).
    pub fn try_clone(&self) -> Result<Self, CloneError> {
        let copy = |seat: &Seat| seat.try_clone().ok_or_else(|| CloneError { skill: seat.settings.name.clone() });
        let seats = self.seats.iter().map(copy).collect::<Result<_, _>>()?;
        let mut clone =
            Self { dofs: self.dofs.clone(), layers: self.layers.clone(), seats, calls: self.calls.clone(), ..*self };
        clone.make_room();
        Ok(clone)
    }

    fn seat(&self, skill: SkillId) -> Option<&Seat> {
        self.seats.get(skill.seat).filter(|seat| seat.holds(skill))
    }

    fn seat_mut(&mut self, skill: SkillId) -> Option<&mut Seat> {
        self.seats.get_mut(skill.seat).filter(|seat| seat.holds(skill))
    }

    /// The skill with this name. Of several, the one that was added last.
    pub fn find(&self, name: &str) -> Option<SkillId> {
        self.seats.iter().filter(|seat| !seat.is_vacant && seat.settings.name == name).map(|seat| seat.id).max()
    }

    /// A skill, to read. `None` if it was removed, or the [`Handle`] is of a character that was built in another order.
    pub fn skill<S: Skill>(&self, Handle(skill, _): Handle<S>) -> Option<&S> {
        (&*self.seat(skill)?.skill as &dyn Any).downcast_ref()
    }

    /// A skill, to change. `None` as for [`skill`](Self::skill).
    pub fn skill_mut<S: Skill>(&mut self, Handle(skill, _): Handle<S>) -> Option<&mut S> {
        (&mut *self.seat_mut(skill)?.skill as &mut dyn Any).downcast_mut()
    }

    /// A skill's settings, to change. A fade that has begun runs to its end as it was.
    pub fn settings_mut(&mut self, skill: impl Into<SkillId>) -> Option<&mut SkillSettings> {
        self.seat_mut(skill.into()).map(|seat| &mut seat.settings)
    }

    /// Gives every skill that is now on a layer these fades. A fade that has begun runs to its end as it was.
    pub fn set_fades(&mut self, LayerId(layer): LayerId, fade_in: Fade, fade_out: Fade) {
        for seat in self.seats.iter_mut().filter(|seat| seat.layer == layer) {
            seat.settings.fade_in = fade_in.clone();
            seat.settings.fade_out = fade_out.clone();
        }
    }

    /// Where a skill is in its life. A queued activation doesn't show until the next update.
    pub fn state(&self, skill: impl Into<SkillId>) -> State {
        self.seat(skill.into()).map_or(State::Idle, |seat| seat.state)
    }

    /// A skill's own weight in the last tick, by its fades alone.
    pub fn weight(&self, skill: impl Into<SkillId>) -> f32 {
        self.seat(skill.into()).map_or(0.0, |seat| seat.weight)
    }

    /// Calls a skill. An activation waits for the next update, and a stop before then cancels it.
    pub fn call(&mut self, skill: impl Into<SkillId>, call: Call) {
        self.calls.defer(skill.into(), call);
        self.calls.deliver(&mut self.seats);
    }

    /// Runs one tick. Calls since the last one count from its start, so a fade has already run for `dt_s`.
    pub fn update(&mut self, dt_s: f64) {
        self.calls.ran.clear();
        // An inertialized skill first runs for no time, to show where it starts from.
        if self.calls.activations.iter().any(|&skill| self.seats[skill].settings.inertialize) {
            self.step(0.0);
        }
        self.step(anim_math::usable_step_s(dt_s));
        self.calls.ran.sort_unstable();
        self.calls.ran.dedup();
    }

    /// The skills that ran in the last update, in the order that they were added.
    pub fn updated_skills(&self) -> &[SkillId] {
        &self.calls.ran
    }

    fn step(&mut self, dt_s: f64) {
        self.tick += 1;
        self.dofs.each().for_each(|(_, column)| column.begin_tick());
        let mut stage = Stage { dofs: &mut self.dofs, seats: &mut self.seats, calls: &mut self.calls, tick: self.tick };
        for (index, layer) in self.layers.iter_mut().enumerate() {
            while let Some(place) = stage.calls.activations.iter().position(|&skill| stage.seats[skill].layer == index)
            {
                layer.activate(stage.calls.activations.remove(place), &mut stage);
            }
            layer.update(dt_s, &mut stage);
        }
    }
}

impl std::fmt::Debug for Character {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Character")
            .field("layers", &self.layers.len())
            .field("skills", &self.seats.len())
            .finish_non_exhaustive()
    }
}
