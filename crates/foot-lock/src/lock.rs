use anim_math::lanes::V3;
use anim_math::{Vec3, horizontal};
use ik_solvers::{Ground, Surface};

use crate::LockSettings;
use crate::kernels::{self, Relief, State, Tick};

/// What the animation says of one toe in this tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LockInput {
    /// Where it is in the world.
    pub toe: Vec3,
    /// Whether it is planted.
    pub contact: bool,
    /// How long until it is next planted, where the clip knows.
    pub next_contact_s: Option<f32>,
    /// The height of the flat floor that the animation was made for, usually the character's own. With it, the foot
    /// follows the rise and fall of the real ground between contacts.
    pub animated_floor_m: Option<f32>,
}

impl LockInput {
    /// An input that knows nothing of what comes next.
    pub fn new(toe: Vec3, contact: bool) -> Self {
        Self { toe, contact, next_contact_s: None, animated_floor_m: None }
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
    state: State<f32>,
    relief: Relief<f32>,
    last_toe: Vec3,
}

impl Default for FootLock {
    fn default() -> Self {
        Self { state: State::new(0.0), relief: Relief::new(0.0), last_toe: Vec3::zeros() }
    }
}

impl FootLock {
    /// Advances by `dt_s`, which may be zero or huge.
    pub fn update(
        &mut self,
        input: &LockInput,
        ground: &(impl Ground + ?Sized),
        dt_s: f32,
        settings: &LockSettings,
    ) -> LockOutput {
        let dt_s = if dt_s > 0.0 { dt_s.min(1e3) } else { 0.0 };
        let step = input.toe - std::mem::replace(&mut self.last_toe, input.toe);
        if step.norm() > settings.teleport_distance_m {
            self.reset();
        }
        let is_fresh = self.state.is_fresh;
        let held = self.state.is_locked && !is_fresh;
        let expected = match (is_fresh, held) {
            (true, _) => input.toe,
            (_, true) => self.toe() + Vec3::from(self.state.ground_velocity) * dt_s,
            _ => self.toe() + step,
        };
        let surface = ground.under(expected);

        let mut toe = input.toe;
        let level = surface.or(input.animated_floor_m.map(Surface::level)).unwrap_or(Surface::level(toe.y));
        // Looking ahead lifts the foot before it meets a step, and makes up for the smoothing's lag.
        let lead_s =
            if input.contact || is_fresh || input.animated_floor_m.is_none() { 0.0 } else { kernels::RELIEF_LEAD_S };
        let ahead =
            (lead_s > 0.0).then(|| ground.under(expected + horizontal(self.state.input_velocity.into()) * lead_s));
        let height_m = ahead.flatten().map_or(level.height_m, |ahead| ahead.height_m.max(level.height_m));
        self.relief.follow(height_m, level.normal.into(), dt_s, is_fresh);
        if let Some(floor_m) = input.animated_floor_m {
            toe.y += self.relief.height - floor_m;
        }

        let tick = Tick {
            toe: toe.into(),
            contact: input.contact,
            next_contact_s: input.next_contact_s.unwrap_or(f32::MAX),
            has_ground: surface.is_some(),
            ground_height: level.height_m,
            ground_velocity: level.velocity.into(),
            dt_s,
        };
        self.state.advance(&tick, settings);
        LockOutput {
            toe: self.toe(),
            velocity: self.state.velocity.into(),
            is_locked: self.state.is_locked,
            ground: surface.map(|surface| Surface { normal: self.relief.normal.into(), ..surface }),
        }
    }

    /// The last output.
    pub fn toe(&self) -> Vec3 {
        self.state.position.into()
    }

    /// Forgets everything, as after a teleport.
    pub fn reset(&mut self) {
        self.state = State::new(0.0);
    }

    /// Moves everything that it remembers by `shift`, for a game that has moved its world's origin.
    pub fn shift_origin(&mut self, shift: Vec3) {
        self.last_toe += shift;
        self.relief.height += shift.y;
        self.state.shift(V3::from(shift));
    }
}
