use anim_math::Vec3;
use ik_solvers::{Ground, Surface};

use crate::LockSettings;
use crate::kernels::{Input, Lock};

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
pub struct FootLock(Lock<f32>);

impl Default for FootLock {
    fn default() -> Self {
        Self(Lock::new(0.0))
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
        let input = Input {
            toe: input.toe.into(),
            contact: input.planted,
            next_contact_s: input.next_contact_s.unwrap_or(f32::MAX),
            animated_floor: input.animated_floor_m,
            toe_height: settings.toe_height_m,
        };
        let ground = self.0.update(&input, &|_, point| ground.under(point), dt_s as f32, settings);
        LockOutput {
            toe: self.toe(),
            velocity: self.0.state.velocity.into(),
            is_locked: self.0.state.is_locked,
            ground: ground.exists.then(|| Surface {
                height_m: ground.height,
                normal: ground.normal.into(),
                velocity: ground.velocity.into(),
            }),
        }
    }

    /// The last output.
    pub fn toe(&self) -> Vec3 {
        self.0.state.position.into()
    }

    /// Forgets everything, as after a teleport.
    pub fn reset(&mut self) {
        *self = Self::default();
    }

    /// Moves everything that it remembers by `shift`, for a game that has moved its world's origin.
    pub fn shift_origin(&mut self, shift: Vec3) {
        self.0.shift(shift.into());
    }
}
