//! One layer's turn in a tick.

use crate::calls::Calls;
use crate::dof::Dofs;
use crate::seat::Seat;
use crate::{Call, Context, State};

/// A layer's weight follows what is wanted over about this long, so that a fader's steps don't show.
const WEIGHT_LAG_S: f32 = 0.06;

/// A layer of a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LayerId(pub(crate) usize);

/// What kind of layer it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LayerSettings {
    /// Whether it blends. A plain layer runs its skills at full weight, in the order that they were added.
    pub blends: bool,
    /// Whether the first skill to start while it is idle plays at full weight at once.
    pub exempts_first: bool,
    /// Whether a skill that a later one wholly covers is stopped.
    pub retires_covered: bool,
}

impl Default for LayerSettings {
    /// A blending layer.
    fn default() -> Self {
        Self { blends: true, exempts_first: true, retires_covered: false }
    }
}

impl LayerSettings {
    /// A layer that doesn't blend.
    pub fn plain() -> Self {
        Self { blends: false, ..Self::default() }
    }

    /// A blending layer whose every skill fades in, as one that lies over another must.
    pub fn overlay() -> Self {
        Self { exempts_first: false, ..Self::default() }
    }
}

#[derive(Clone)]
pub(crate) struct Layer {
    pub settings: LayerSettings,
    /// The skills that show, lowest first.
    pub order: Vec<usize>,
    /// How much of it shows, and what that is on its way to.
    pub weight: f32,
    pub wanted_weight: f32,
}

/// The rest of the character.
pub(crate) struct Stage<'a> {
    pub dofs: &'a mut Dofs,
    pub seats: &'a mut [Seat],
    pub calls: &'a mut Calls,
    pub tick: u64,
}

impl Layer {
    pub(crate) fn activate(&mut self, skill: usize, Stage { dofs, seats, .. }: &mut Stage) {
        let (priority, blends) = (seats[skill].settings.priority, self.settings.blends);
        let is_exempt = !blends || self.settings.exempts_first && self.order.is_empty();
        let is_beneath = |&other: &usize| {
            if blends { seats[other].settings.priority <= priority } else { seats[other].id <= seats[skill].id }
        };
        let beneath = self.order.iter().take_while(|other| is_beneath(other)).count();
        let inertializes = seats[skill].settings.inertialize && !is_exempt;
        for (id, column) in dofs.each() {
            // Starting from what shows hides the removal of its own earlier self.
            let needs_start =
                !is_exempt && (column.shows(skill) || inertializes && seats[skill].settings.strength(id) > 0.0);
            let over = self.order[..beneath].iter().copied().rfind(|&other| column.shows(other));
            column.restart(skill, over.filter(|_| needs_start));
        }
        if inertializes {
            self.order[..beneath]
                .iter()
                .filter(|&&other| other != skill)
                .for_each(|&other| seats[other].receive(Call::Stop));
        }
        let was_showing = self.order.contains(&skill);
        self.order.retain(|&other| other != skill);
        self.order.insert((beneath - usize::from(was_showing)).min(self.order.len()), skill);
        seats[skill].activate(is_exempt);
    }

    pub(crate) fn update(&mut self, dt_s: f64, stage: &mut Stage) {
        if self.weight == 1.0 && self.wanted_weight == 1.0 {
            return self.run_skills(dt_s, stage);
        }
        let left = (self.weight - self.wanted_weight) * anim_math::lanes::exp_negative(dt_s as f32 / WEIGHT_LAG_S);
        self.weight = self.wanted_weight + if left.abs() < 1e-4 { 0.0 } else { left };
        stage.dofs.each().for_each(|(_, column)| column.hold());
        self.run_skills(dt_s, stage);
        stage.dofs.each().for_each(|(_, column)| column.return_to_held(1.0 - self.weight));
    }

    fn run_skills(&mut self, dt_s: f64, stage: &mut Stage) {
        let mut place = 0;
        while let Some(&skill) = self.order.get(place) {
            let was_stopped = stage.seats[skill].state == State::FadingOut;
            if stage.seats[skill].runs() {
                run(skill, dt_s, stage);
            }
            let Some(fade_out) = self.fade_out(place, if was_stopped { dt_s } else { 0.0 }, stage.seats) else {
                (stage.seats[skill].state, stage.seats[skill].weight) = (State::Idle, 0.0);
                stage.dofs.each().for_each(|(_, column)| column.forget(skill));
                self.order.remove(place);
                continue;
            };
            let seat = &mut stage.seats[skill];
            let mix = seat.mix(if self.settings.blends { fade_out } else { 0.0 }, dt_s);
            seat.weight = mix.fade_in * (1.0 - mix.fade_out);
            for (id, column) in stage.dofs.each() {
                column.mix(&mix, seat.settings.strength(id), seat.settings.locks.contains(&id));
            }
            place += 1;
        }
        if self.settings.retires_covered {
            self.retire_covered(stage);
        }
    }

    /// Advances a stopped skill's fade, and gives the weight of what lies beneath it. `None` once it is gone.
    fn fade_out(&self, place: usize, dt_s: f64, seats: &mut [Seat]) -> Option<f32> {
        let is_held = self.order[place + 1..].iter().any(|&above| seats[above].is_fading_in());
        let seat = &mut seats[self.order[place]];
        if seat.state != State::FadingOut || is_held && seat.stopped_s == 0.0 {
            return Some(0.0);
        }
        seat.stopped_s += dt_s;
        // A skill that stops itself on a plain layer still has its say in that tick.
        let is_gone = if self.settings.blends { seat.fade_out.is_done(seat.stopped_s) } else { seat.stopped_s > 0.0 };
        (!is_gone).then(|| seat.fade_out.weight(seat.stopped_s))
    }

    fn retire_covered(&self, Stage { dofs, seats, .. }: &mut Stage) {
        for (place, &skill) in self.order.iter().enumerate() {
            let is_solid = |other: usize| seats[other].state != State::FadingOut && !seats[other].is_fading_in();
            let above = || self.order[place + 1..].iter().copied().filter(|&other| is_solid(other));
            if above().next().is_some()
                && dofs
                    .each()
                    .all(|(_, column)| !column.shows(skill) || above().any(|other| column.is_covered_by(other)))
            {
                seats[skill].receive(Call::Stop);
            }
        }
    }
}

fn run(skill: usize, dt_s: f64, Stage { dofs, seats, calls, tick }: &mut Stage) {
    let seat = &mut seats[skill];
    calls.ran.push(seat.id);
    seat.active_s += dt_s;
    seat.skill.update(&mut Context { dofs, calls, skill: seat.id, tick: *tick, dt_s, active_s: seat.active_s });
    calls.deliver(seats);
    // A skill that has just stopped or suspended itself keeps what it wrote in the tick before, too.
    if seats[skill].state == State::Active {
        seats[skill].written_since = *tick;
    }
}
