//! Where a character is in the world, and how its feet stand.

use std::f64::consts::TAU;

use anim_math::nalgebra::Vector3;
use anim_math::{Quat, Rigid, Side, Vec3, lanes, rotation};
use foot_lock::Ground;

use crate::Event;
use crate::feet::FootInput;
use crate::sample::{FootState, Sample};

/// The locks work about a nearby origin, since single precision far from zero steps by enough to be slide.
const REBASE_M: f64 = 32.0;
/// How quickly a character that moves itself rises and falls with the ground, per second.
const CLIMB_RATE: f32 = 12.0;
/// A foot must have been this free of the ground before it can make another footstep.
const LIFTED: f32 = 0.2;

#[derive(Clone, Copy, Debug, Default)]
struct Foot {
    state: FootState,
    is_up: bool,
    has_stepped: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Walker {
    position: Vector3<f64>,
    heading: f64,
    facing: Quat,
    /// The origin of the locks' space, and what the last tick added to points in that space by moving it.
    origin: Vector3<f64>,
    origin_shift: Vec3,
    has_stood: bool,
    step: Vec3,
    turn: f32,
    feet: [Foot; 2],
    /// Where each foot was at its last footstep, in the world.
    pub footprints: [Vec3; 2],
}

impl Walker {
    #[inline]
    pub(crate) fn place(&self) -> Rigid {
        Rigid { position: self.position.cast(), rotation: self.facing }
    }

    pub(crate) fn set_place(&mut self, position: Vec3, heading: f32) {
        if anim_math::is_finite(&position) && heading.is_finite() {
            self.position = position.cast();
            self.face(heading.into());
        }
    }

    #[inline]
    fn face(&mut self, heading: f64) {
        self.heading = if heading.abs() < TAU { heading } else { heading % TAU };
        let (sine, cosine) = lanes::sin_cos(self.heading as f32 * 0.5);
        self.facing = rotation::from_xyzw_unchecked([0.0, sine, 0.0, cosine]);
    }

    pub(crate) fn root_motion(&self) -> Rigid {
        Rigid { position: self.step, rotation: rotation::about(Vec3::y(), self.turn) }
    }

    /// The feet that came down in the last tick.
    pub(crate) fn footsteps(&self) -> impl Iterator<Item = Side> + use<> {
        let feet = self.feet;
        Side::BOTH.into_iter().filter(move |side| feet[side.index()].has_stepped)
    }

    /// Those footsteps as events.
    pub(crate) fn events(&self) -> impl Iterator<Item = Event> + '_ {
        self.footsteps().map(|side| Event::Footstep { side, position: self.footprints[side.index()] })
    }

    /// Takes in one tick's sample. Given the ground, it also moves by the root motion.
    #[inline(always)]
    pub(crate) fn advance(&mut self, sample: &Sample, dt_s: f32, leg_length_m: f32, ground: Option<&dyn Ground>) {
        (self.step, self.turn) = (sample.body.velocity * dt_s * leg_length_m, sample.body.turn_rate * dt_s);
        if let Some(ground) = ground {
            self.position += (self.facing * self.step).cast();
            self.face(self.heading + f64::from(self.turn));
            if let Some(surface) = ground.under(self.position.cast()) {
                let lag = if self.has_stood { lanes::exp_negative(CLIMB_RATE * dt_s) } else { 0.0 };
                self.position.y += (f64::from(surface.height_m) - self.position.y) * f64::from(1.0 - lag);
            }
        }
        (self.has_stood, self.origin_shift) = (true, Vec3::zeros());
        if (self.position - self.origin).norm_squared() > REBASE_M * REBASE_M {
            (self.origin_shift, self.origin) = ((self.origin - self.position).cast(), self.position);
        }

        for (foot, mut state) in self.feet.iter_mut().zip(sample.feet) {
            // A fade can bring a contact that neither clip foretells, but its weight is seen rising.
            let rise = state.toes - foot.state.toes;
            if rise > 0.0 && dt_s > 0.0 {
                state.next_contact_s = state.next_contact_s.min((0.5 - state.toes) * dt_s / rise);
            }
            state.support = if state.support > 0.01 { state.support * leg_length_m } else { 0.0 };
            let is_up = state.toes.max(state.heel) <= if foot.is_up { 0.5 } else { LIFTED };
            *foot = Foot { state, is_up, has_stepped: foot.is_up && !is_up };
        }
    }

    /// What the lock needs to hold one foot by `strength`, from 0 to 1.
    #[inline(always)]
    pub(crate) fn foot(&self, side: Side, strength: f32) -> FootInput {
        let FootState { toes, support, next_contact_s, .. } = self.feet[side.index()].state;
        FootInput {
            side,
            place: Rigid { position: (self.position - self.origin).cast(), rotation: self.facing },
            origin: self.origin.cast(),
            origin_shift: self.origin_shift,
            contact: toes,
            next_contact_s,
            support_m: support,
            strength,
        }
    }
}
