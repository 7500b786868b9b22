//! One DOF, with what each skill last wrote to it.

use std::any::Any;

use anim_math::lanes::{self, V3};

use crate::Value;

/// How one skill's values are laid over a DOF in this tick.
#[derive(Clone, Copy)]
pub(crate) struct Mix {
    pub skill: usize,
    /// What it wrote before this tick no longer counts.
    pub written_since: u64,
    pub fade_in: f32,
    pub fade_out: f32,
    /// The time since an inertialized start, and the period of its decay.
    pub inertia: Option<(f32, f32)>,
    pub dt_s: f32,
}

/// What a layer needs of a DOF, whatever its type.
pub(crate) trait AnyColumn: Any + Send + Sync {
    fn cloned(&self) -> Box<dyn AnyColumn>;
    fn add_skill(&mut self);
    fn begin_tick(&mut self);
    /// Remembers the value, for a layer that shows only in part.
    fn hold(&mut self);
    fn return_to_held(&mut self, share: f32);
    fn mix(&mut self, mix: &Mix, mask: f32, locks: bool);
    /// Whether the skill had any part in it at its last turn.
    fn shows(&self, skill: usize) -> bool;
    /// Whether nothing beneath the skill shows through, once it has faded in.
    fn is_covered_by(&self, skill: usize) -> bool;
    /// Starts a skill afresh. It fades in from what `over` last showed, and otherwise from whatever is beneath it.
    fn restart(&mut self, skill: usize, over: Option<usize>);
    fn forget(&mut self, skill: usize);
}

/// A value, and what it was a moment before.
#[derive(Clone)]
struct Moving<T> {
    now: T,
    before: T,
    step_s: f32,
}

impl<T: Value> Moving<T> {
    fn advance(&mut self, value: &T, dt_s: f32) {
        if dt_s > 0.0 {
            self.before.clone_from(&self.now);
            self.step_s = dt_s;
        }
        self.now.clone_from(value);
    }

    fn rest_at(&mut self, value: &T) {
        self.now.clone_from(value);
        self.step_s = 0.0;
    }

    fn add_travel(&self, value: &mut T, seconds: f32) {
        if self.step_s > 0.0 {
            value.add_momentum(&self.before, &self.now, seconds / self.step_s);
        }
    }
}

#[derive(Clone)]
struct Slot<T> {
    written: T,
    /// What an additive write is a change from.
    reference: T,
    is_additive: bool,
    written_at: Option<u64>,
    /// The DOF just after this skill's turn, and whether the skill had a part in it.
    shown: Moving<T>,
    shows: bool,
    covers: bool,
    lock: f32,
    /// What showed when the skill was activated, and how far it was locked.
    start: Moving<T>,
    starts_from: Option<f32>,
    /// An inertialized skill's first value and first step.
    onset: Moving<T>,
    has_begun: bool,
}

#[derive(Clone)]
pub(crate) struct Column<T> {
    base: T,
    pub value: T,
    held: T,
    /// Whether the value may differ from the base.
    has_changed: bool,
    /// How far the skills so far in this tick have locked it.
    lock: f32,
    slots: Vec<Slot<T>>,
}

impl<T: Value> Column<T> {
    pub(crate) fn new(base: T, skills: usize) -> Self {
        let mut column =
            Self { value: base.clone(), held: base.clone(), base, has_changed: false, lock: 0.0, slots: Vec::new() };
        (0..skills).for_each(|_| column.add_skill());
        column
    }

    pub(crate) fn set_base(&mut self, base: T) {
        self.base = base;
        self.has_changed = true;
    }

    /// The DOF as `skill` sees it: with its own write of this tick, if it has made one.
    pub(crate) fn seen_by(&self, skill: usize, tick: u64) -> &T {
        let slot = &self.slots[skill];
        if slot.written_at == Some(tick) && !slot.is_additive { &slot.written } else { &self.value }
    }

    #[inline]
    pub(crate) fn write(&mut self, skill: usize, tick: u64, value: T, reference: Option<T>) {
        let slot = &mut self.slots[skill];
        slot.written = value;
        slot.written_at = Some(tick);
        slot.is_additive = reference.is_some();
        if let Some(reference) = reference {
            slot.reference = reference;
        }
    }
}

impl<T: Value> AnyColumn for Column<T> {
    fn cloned(&self) -> Box<dyn AnyColumn> {
        Box::new(self.clone())
    }

    fn add_skill(&mut self) {
        let (value, still) =
            (|| self.base.clone(), Moving { now: self.base.clone(), before: self.base.clone(), step_s: 0.0 });
        let (shown, start, onset) = (still.clone(), still.clone(), still);
        let (is_additive, written_at, shows, covers, lock, starts_from, has_begun) = Default::default();
        let (written, reference) = (value(), value());
        self.slots.push(Slot {
            written,
            reference,
            is_additive,
            written_at,
            shown,
            shows,
            covers,
            lock,
            start,
            starts_from,
            onset,
            has_begun,
        });
    }

    fn begin_tick(&mut self) {
        if std::mem::take(&mut self.has_changed) {
            self.value.clone_from(&self.base);
        }
        self.lock = 0.0;
    }

    fn hold(&mut self) {
        self.held.clone_from(&self.value);
    }

    fn return_to_held(&mut self, share: f32) {
        self.value.blend(&self.held, share);
    }

    fn mix(&mut self, mix: &Mix, mask: f32, locks: bool) {
        let slot = &mut self.slots[mix.skill];
        if slot.written_at.is_none() && slot.starts_from.is_none() {
            slot.shows = false;
            slot.covers = false;
            return;
        }
        let has_written = slot.written_at.is_some_and(|tick| tick >= mix.written_since) && mask > 0.0;
        let showed = std::mem::replace(&mut slot.shows, has_written || slot.starts_from.is_some());
        let strength = if has_written { mask * (1.0 - self.lock) } else { 0.0 };
        slot.covers = strength >= 1.0 && !slot.is_additive;
        if !slot.shows {
            return;
        }

        if mix.inertia.is_none() && mix.fade_in >= 1.0 && mix.fade_out <= 0.0 {
            slot.lay_over(&mut self.value, strength);
        } else {
            let beneath = self.value.clone();
            slot.lay_over(&mut self.value, strength);
            slot.fade(&mut self.value, &beneath, mix);
        }
        self.has_changed = true;
        if showed {
            slot.shown.advance(&self.value, mix.dt_s)
        } else {
            slot.shown.rest_at(&self.value)
        }

        let earlier_lock = slot.starts_from.unwrap_or(0.0);
        slot.lock = (earlier_lock + (f32::from(locks) - earlier_lock) * mix.fade_in) * (1.0 - mix.fade_out);
        self.lock = self.lock.max(slot.lock);
        slot.starts_from = slot.starts_from.filter(|_| mix.fade_in < 1.0);
    }

    fn shows(&self, skill: usize) -> bool {
        self.slots[skill].shows
    }

    fn is_covered_by(&self, skill: usize) -> bool {
        self.slots[skill].covers
    }

    fn restart(&mut self, skill: usize, over: Option<usize>) {
        let start = over.map(|over| self.slots[over].shown.clone());
        let slot = &mut self.slots[skill];
        slot.starts_from = start.is_some().then_some(slot.lock);
        slot.written_at = None;
        slot.has_begun = false;
        if let Some(start) = start {
            slot.shown = start.clone();
            slot.start = start;
            slot.shows = true;
        }
    }

    fn forget(&mut self, skill: usize) {
        let slot = &mut self.slots[skill];
        slot.shows = false;
        slot.covers = false;
        slot.lock = 0.0;
        slot.starts_from = None;
    }
}

impl<T: Value> Slot<T> {
    #[inline]
    fn lay_over(&self, value: &mut T, strength: f32) {
        if self.is_additive {
            value.add_change(&self.reference, &self.written, strength);
        } else if strength > 0.0 {
            value.blend(&self.written, strength);
        }
    }

    #[inline(never)]
    fn fade(&mut self, value: &mut T, beneath: &T, mix: &Mix) {
        if let Some((elapsed_s, period_s)) = mix.inertia {
            self.inertialize(value, beneath, elapsed_s, period_s, mix.dt_s);
        } else if mix.fade_in < 1.0 {
            value.blend(if self.starts_from.is_some() { &self.start.now } else { beneath }, 1.0 - mix.fade_in);
        }
        if mix.fade_out > 0.0 {
            value.blend(beneath, mix.fade_out);
        }
    }

    /// Adds what is left of the difference, in position and velocity, between what showed and this skill's start.
    fn inertialize(&mut self, value: &mut T, beneath: &T, elapsed_s: f32, period_s: f32, dt_s: f32) {
        if !std::mem::replace(&mut self.has_begun, true) {
            self.onset.rest_at(value);
            self.onset.before.clone_from(value);
            if self.starts_from.is_none() {
                self.start.rest_at(beneath);
            }
        } else if self.onset.step_s == 0.0 {
            self.onset.advance(value, dt_s);
        }
        let left = lanes::decay(V3::new(1.0, 0.0, 0.0), V3::new(0.0, 1.0, 0.0), elapsed_s, period_s).0;
        value.add_change(&self.onset.before, &self.start.now, left.x);
        self.start.add_travel(value, left.y);
        self.onset.add_travel(value, -left.y);
    }
}
