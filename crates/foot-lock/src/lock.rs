use anim_math::{Vec3, horizontal};
use ik_solvers::{Ground, Surface};

use crate::LockSettings;
use crate::kernels::{Input, Lock, usable_step_s};
use crate::relief::{LEAD_S, Relief};

/// What the animation says of one toe in this tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LockInput {
    /// Where it is in the world.
    pub toe: Vec3,
    /// Whether it is planted.
    pub planted: bool,
    /// How long until it is next planted, where the clip knows.
    pub next_contact_s: Option<f32>,
    /// The height of the flat floor that the animation was made for, usually the character's own. With it, the foot
    /// follows the rise and fall of the real ground between contacts.
    pub animated_floor_m: Option<f32>,
}

impl LockInput {
    /// An input that knows nothing of what comes next.
    pub fn new(toe: Vec3, planted: bool) -> Self {
        Self { toe, planted, next_contact_s: None, animated_floor_m: None }
    }
}

/// Where the toe should be.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LockOutput {
    /// The leg solver's target.
    pub toe: Vec3,
    /// How fast it moves.
    pub velocity: Vec3,
    /// Whether it is held.
    pub is_locked: bool,
    /// The ground under it, with a steady normal, for the leg solver.
    pub ground: Option<Surface>,
}

/// The state of one foot. The default has seen no input yet.
#[derive(Clone, Copy, Debug)]
pub struct FootLock {
    lock: Lock<f32>,
    relief: Relief,
    /// The animated toe in the last tick, and how the ground moved then.
    last_toe: Vec3,
    ground_velocity: Vec3,
}

impl Default for FootLock {
    fn default() -> Self {
        let (relief, last_toe, ground_velocity) = Default::default();
        Self { lock: Lock::new(0.0), relief, last_toe, ground_velocity }
    }
}

impl FootLock {
    /// Advances by `dt_s`, which may be zero or huge.
    pub fn update(
        &mut self,
        dt_s: f64,
        input: &LockInput,
        ground: &(impl Ground + ?Sized),
        settings: &LockSettings,
    ) -> LockOutput {
        let (dt_s, mut toe, moved) = (usable_step_s(dt_s as f32), input.toe, input.toe - self.last_toe);
        self.lock.forget_teleports(moved.into(), settings);
        let Lock { is_fresh, is_locked, input_velocity, .. } = self.lock;
        let carried = self.toe() + if is_locked { self.ground_velocity * dt_s } else { moved };
        let expected = if is_fresh { toe } else { carried };
        let found = ground.under(expected);
        let surface = found.unwrap_or(Surface::level(input.animated_floor_m.unwrap_or(toe.y)));
        self.last_toe = toe;
        self.ground_velocity = surface.velocity;

        // Looking ahead lifts the foot before it meets a step, and makes up for the smoothing's lag.
        let looks_ahead = input.animated_floor_m.is_some() && !input.planted && !is_fresh;
        let ahead = looks_ahead.then(|| ground.under(expected + horizontal(input_velocity.into()) * LEAD_S)).flatten();
        let height_m = ahead.map_or(surface.height_m, |ahead| ahead.height_m.max(surface.height_m));
        self.relief.follow(height_m, surface.normal, dt_s, is_fresh);
        toe.y += input.animated_floor_m.map_or(0.0, |floor_m| self.relief.height - floor_m);

        let input = Input {
            toe: toe.into(),
            contact: input.planted,
            next_contact_s: input.next_contact_s.unwrap_or(f32::MAX),
            has_ground: found.is_some(),
            planted_y: surface.height_m + settings.toe_height_m,
            ground_velocity: surface.velocity.into(),
            dt_s,
        };
        self.lock.advance(&input, settings);
        LockOutput {
            toe: self.toe(),
            velocity: self.lock.velocity.into(),
            is_locked: self.lock.is_locked,
            ground: found.map(|found| Surface { normal: self.relief.normal, ..found }),
        }
    }

    /// The last output.
    pub fn toe(&self) -> Vec3 {
        self.lock.position.into()
    }

    /// Forgets everything, as after a teleport.
    pub fn reset(&mut self) {
        *self = Self::default();
    }

    /// Moves everything that it remembers by `shift`, for a game that has moved its world's origin.
    pub fn shift_origin(&mut self, shift: Vec3) {
        self.lock.shift(shift.into());
        self.last_toe += shift;
        self.relief.height += shift.y;
    }
}
