//! Where a character is in the world, and how its feet stand.

use std::f64::consts::TAU;

use anim_math::nalgebra::Vector3;
use anim_math::{Quat, Rigid, Side, Vec3, horizontal, lanes, rotation};
use foot_lock::Surface;

use crate::Event;
use crate::feet::FootInput;
use crate::sample::{FAR_CONTACT_S, FootState, Sample};
use crate::terrain::{Gait, Probe, Terrain, Walk};
use crate::world::Tick;

/// The locks work about a nearby origin, since single precision far from zero steps by enough to be slide.
const REBASE_M: f64 = 32.0;
/// How quickly a character that moves itself rises and falls with the ground, per second.
const CLIMB_RATE: f32 = 12.0;
/// How quickly its velocity follows the moves that a game makes, which may come in jerks, per second.
const VELOCITY_RATE: f32 = 15.0;
/// The most that the direction in which strides are stretched changes in a second.
const STRIDE_RATE: f32 = 30.0;
/// A foot must have been this free of the ground before it can make another footstep.
const LIFTED: f32 = 0.2;
/// With the ground further than this under its root, at human size, a character is airborne. One that moves itself
/// lags behind a descent, and so has more room.
const REACH_M: f32 = 0.3;
const OWN_REACH_M: f32 = 0.6;
/// It has landed once it is within this share of that.
const LANDED: f32 = 0.25;
/// A game that lifts the root this fast from level ground makes it jump, in metres a second at human size.
const LEAP_M_S: f32 = 0.8;
/// A root that is put further than this from where it was, at human size, has teleported.
const TELEPORT_M: f32 = 1.5;

#[derive(Clone, Copy, Debug, Default)]
struct Foot {
    state: FootState,
    is_up: bool,
    has_stepped: bool,
    /// Where the lock left its pivot in the last tick, and how far that is from where it was given.
    held: Vec3,
    stray: Vec3,
}

/// How the ground under the root moves.
#[derive(Clone, Copy, Debug, Default)]
struct Platform {
    velocity: Vec3,
    /// About +Y, in radians a second.
    spin: f32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Walker {
    position: Vector3<f64>,
    heading: f64,
    facing: Quat,
    /// Where the last tick left the root, before the game had its say.
    ticked: Option<Vector3<f64>>,
    /// The origin of the locks' space, and what the last tick added to points in that space by moving it.
    origin: Vector3<f64>,
    origin_shift: Vec3,
    step: Vec3,
    turn: f32,
    /// Over the ground, and only while steps are planned.
    velocity: Vec3,
    /// How much longer than the clips' its stride is, as a share of that, and the way that it goes in its own heading.
    lengthening: f32,
    stride_direction: Vec3,
    platform: Platform,
    /// The ground's height under the root in the locks' space, in a tick whose steps are to be planned.
    rough_ground_m: Option<f32>,
    /// The ground under the root, eased: how it is tilted, and how far above the root it is.
    slope: Vec3,
    ground_m: f32,
    /// How fast the root rises, while the game has it on its way up from the ground or down to it.
    leap_m_s: Option<f32>,
    is_airborne: bool,
    was_airborne: bool,
    feet: [Foot; 2],
    /// Where each foot was at its last footstep, in the world.
    pub footprints: [Vec3; 2],
    terrain: Terrain,
}

impl Walker {
    #[inline]
    pub(crate) fn place(&self) -> Rigid {
        Rigid { position: self.position.cast(), rotation: self.facing }
    }

    /// The same in the locks' space.
    #[inline]
    fn local_place(&self) -> Rigid {
        Rigid { position: (self.position - self.origin).cast(), rotation: self.facing }
    }

    pub(crate) fn heading(&self) -> f32 {
        rotation::wrap(self.heading as f32)
    }

    pub(crate) fn is_airborne(&self) -> bool {
        self.is_airborne
    }

    pub(crate) fn set_place(&mut self, position: Vec3, heading: f32) {
        if anim_math::is_finite(&position) && heading.is_finite() {
            self.position = position.cast();
            self.face(heading.into());
        }
    }

    /// Forgets its way there, so that nothing is eased.
    pub(crate) fn teleport(&mut self, position: Vec3, heading: f32) {
        self.set_place(position, heading);
        self.ticked = None;
    }

    pub(crate) fn strays(&self) -> [Vec3; 2] {
        self.feet.each_ref().map(|foot| foot.stray)
    }

    pub(crate) fn ground_normal(&self) -> Vec3 {
        Vec3::y() + self.slope
    }

    pub(crate) fn ground_m(&self) -> f32 {
        self.ground_m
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
        let stepped = self.feet.each_ref().map(|foot| foot.has_stepped);
        Side::BOTH.into_iter().filter(move |side| stepped[side.index()])
    }

    /// Those footsteps as events, after any change between the ground and the air.
    pub(crate) fn events(&self) -> impl Iterator<Item = Event> + '_ {
        let change = if self.is_airborne { Event::Airborne } else { Event::Landed };
        let steps = self.footsteps().map(|side| Event::Footstep { side, position: self.footprints[side.index()] });
        (self.is_airborne != self.was_airborne).then_some(change).into_iter().chain(steps)
    }

    /// Takes in one tick's sample, and moves by its root motion if the character moves itself.
    #[inline(always)]
    pub(crate) fn advance(&mut self, sample: &Sample, tick: &Tick, dt_s: f32) {
        let (leg_length_m, size) = (tick.rig.leg_length_m(), tick.rig.size());
        let is_near =
            |before: &Vector3<f64>| (self.position - before).norm_squared() < f64::from(TELEPORT_M * size).powi(2);
        let before = self.ticked.filter(is_near);
        if before.is_none() {
            self.terrain.forget();
        }
        self.origin_shift = Vec3::zeros();
        if (self.position - self.origin).norm_squared() > REBASE_M * REBASE_M {
            self.origin_shift = (self.origin - self.position).cast();
            self.origin = self.position;
            self.carry_plans(&Rigid { position: self.origin_shift, ..Rigid::default() });
        }

        let stride = 1.0 - self.terrain.shortening;
        self.step = sample.body.velocity * (dt_s * leg_length_m * stride);
        self.turn = sample.body.turn_rate * dt_s;
        self.lengthening = (1.0 + sample.body.lengthening) * stride - 1.0;
        if self.lengthening != 0.0 {
            // It has no direction at a stand, and fades in with the speed. A game's velocity may jump, and feet must not.
            let velocity = sample.body.velocity;
            let direction = velocity / velocity.norm().max(0.3 * (1.0 + sample.body.lengthening)).max(1e-3);
            let most = if before.is_some() { STRIDE_RATE * dt_s } else { f32::MAX };
            self.stride_direction += (direction - self.stride_direction).cap_magnitude(most);
        }
        if tick.moves_itself {
            self.position += (self.facing * self.step).cast();
            self.face(self.heading + f64::from(self.turn));
        }

        self.was_airborne = self.is_airborne;
        self.rough_ground_m = None;
        // A clip that climbs brings its own supports, of which the game's ground knows nothing.
        let climbs = sample.feet.iter().any(|foot| foot.support.abs() > 0.01);
        match tick.level_m {
            Some(level_m) => self.meet_floor(level_m, climbs, before, tick, dt_s),
            None => self.meet_ground(climbs, before, tick, dt_s),
        }
        self.ticked = Some(self.position);

        for (foot, mut state) in self.feet.iter_mut().zip(sample.feet) {
            // A fade can bring a contact that neither clip predicts, but its weight is seen rising.
            let rise = state.toes - foot.state.toes;
            if rise > 0.0 && dt_s > 0.0 {
                state.next_contact_s = state.next_contact_s.min((0.5 - state.toes) * dt_s / rise);
            }
            state.support = if state.support.abs() > 0.01 { state.support * leg_length_m } else { 0.0 };
            let is_up = state.toes.max(state.heel) <= if foot.is_up { 0.5 } else { LIFTED };
            (foot.state, foot.is_up, foot.has_stepped) = (state, is_up, foot.is_up && !is_up && !self.is_airborne);
        }
    }

    /// On one level floor nothing is planned, and a character that moves itself never leaves it.
    #[inline(always)]
    fn meet_floor(&mut self, level_m: f32, climbs: bool, before: Option<Vector3<f64>>, tick: &Tick, dt_s: f32) {
        let floor_m = (f64::from(level_m) - self.origin.y) as f32;
        self.is_airborne = !tick.moves_itself && self.is_out_of_reach(floor_m, tick);
        self.platform = Platform::default();
        self.slope = Vec3::zeros();
        self.ground_m = 0.0;
        if self.is_airborne {
            return self.let_go(before, dt_s);
        }
        if tick.moves_itself && self.position.y != f64::from(level_m) {
            self.climb_to(floor_m, before.is_none(), dt_s);
        }
        let root_m = (self.position.y - self.origin.y) as f32;
        self.terrain.stand_level(if climbs { root_m } else { floor_m }, root_m);
    }

    #[inline(never)]
    fn meet_ground(&mut self, climbs: bool, before: Option<Vector3<f64>>, tick: &Tick, dt_s: f32) {
        let (probe, root) = (Probe { ground: tick.ground, origin: self.origin.cast() }, self.local_place().position);
        // A character that is set down anywhere finds the ground, however far below that is.
        let finds_any = tick.moves_itself && before.is_none();
        let surface = probe.under(root).filter(|surface| finds_any || !self.is_out_of_reach(surface.height_m, tick));
        self.is_airborne = surface.is_none();
        let kept = if before.is_some() { lanes::exp_negative(CLIMB_RATE * dt_s) } else { 0.0 };
        let slope = surface.map_or(Vec3::zeros(), |surface| surface.normal - Vec3::y());
        self.slope = slope.lerp(&self.slope, kept);
        self.ground_m += (surface.map_or(0.0, |surface| surface.height_m - root.y) - self.ground_m) * (1.0 - kept);
        let Some(Surface { height_m, normal, velocity }) = surface else {
            self.platform = Platform::default();
            return self.let_go(before, dt_s);
        };

        // The very middle of a turntable is still, but the feet beside it are not.
        let moves = [velocity, self.terrain.feet[0].velocity, self.terrain.feet[1].velocity] != [Vec3::zeros(); 3];
        let spin = if moves { probe.spin(Vec3::new(root.x, height_m, root.z), velocity) } else { 0.0 };
        self.platform = Platform { velocity, spin };
        let mut ridden = Vec3::zeros();
        if moves && before.is_some() {
            ridden = self.platform.step(velocity, dt_s);
            let rotation = rotation::about(Vec3::y(), spin * dt_s);
            self.terrain.carry(&Rigid { position: root + ridden - rotation * root, rotation });
            if tick.moves_itself {
                self.position += ridden.cast();
                self.face(self.heading + f64::from(spin * dt_s));
            }
        }
        if tick.moves_itself {
            // Only a step is eased. A root that lagged on a slope too would be far under it in a dash.
            self.position.y -= f64::from((self.facing * self.step).dot(&normal) / normal.y.max(0.5));
            self.climb_to(height_m, before.is_none(), dt_s);
        }
        if dt_s > 0.0 {
            let moved = before.map_or(self.facing * self.step, |before| (self.position - before).cast() - ridden);
            let kept = if before.is_some() { lanes::exp_negative(VELOCITY_RATE * dt_s) } else { 0.0 };
            self.velocity = (horizontal(moved) / dt_s).lerp(&self.velocity, kept);
        }
        let risen_m = before.map_or(0.0, |before| (self.position.y - before.y) as f32) - ridden.y;
        if climbs || tick.lock.is_none() {
            self.let_go(before, dt_s);
        } else if !tick.moves_itself && self.leaps(height_m, risen_m, tick.rig.size(), dt_s) {
            self.terrain.stand_level(height_m, root.y);
        } else {
            self.rough_ground_m = Some(height_m);
        }
    }

    /// Whether the body goes with a root that jumps or falls, and not with the ground under its feet. A root that climbs
    /// stairs is above the ground too, but then the feet are on other treads.
    fn leaps(&mut self, ground_m: f32, risen_m: f32, size: f32, dt_s: f32) -> bool {
        let is_above = self.local_place().position.y - ground_m > 0.005 * size;
        let is_level = self.terrain.feet.iter().all(|foot| (foot.height_m - ground_m).abs() < 0.02 * size);
        let rise_m_s = if dt_s > 0.0 { risen_m / dt_s } else { return self.leap_m_s.is_some() };
        let takes_off = is_level && rise_m_s > LEAP_M_S * size.sqrt();
        let falls_on = self.was_airborne || self.leap_m_s.is_some_and(|before_m_s| rise_m_s < before_m_s || !is_above);
        self.leap_m_s = (is_above && (takes_off || falls_on)).then_some(rise_m_s);
        self.leap_m_s.is_some() || falls_on
    }

    #[inline]
    fn is_out_of_reach(&self, ground_m: f32, tick: &Tick) -> bool {
        let reach_m = if tick.moves_itself { OWN_REACH_M } else { REACH_M } * tick.rig.size();
        (self.position.y - self.origin.y) as f32 - ground_m > reach_m * if self.is_airborne { LANDED } else { 1.0 }
    }

    fn climb_to(&mut self, ground_m: f32, at_once: bool, dt_s: f32) {
        let lag = if at_once { 0.0 } else { lanes::exp_negative(CLIMB_RATE * dt_s) };
        self.position.y += (self.origin.y + f64::from(ground_m) - self.position.y) * f64::from(1.0 - lag);
    }

    fn let_go(&mut self, before: Option<Vector3<f64>>, dt_s: f32) {
        let risen_m = before.map_or(0.0, |before| (self.position.y - before.y) as f32);
        self.terrain.let_go(self.local_place().position.y, risen_m, dt_s);
    }

    fn carry_plans(&mut self, motion: &Rigid) {
        self.terrain.carry(motion);
        self.feet.iter_mut().for_each(|foot| foot.held = motion.point(foot.held));
    }

    /// Plans the steps on rough ground, from where the clips have each pivot relative to the root.
    #[inline(never)]
    pub(crate) fn plan_steps(&mut self, pivots: [Vec3; 2], tick: &Tick, dt_s: f32) {
        let Some(ground_m) = self.rough_ground_m else { return };
        let (place, stride_m) = (self.local_place(), tick.rig.leg_length_m() * (1.0 + self.lengthening));
        // A game may move the root otherwise than the clips would.
        let led = !tick.moves_itself && dt_s > 0.0;
        let excess = if led { self.velocity - self.facing * self.step / dt_s } else { Vec3::zeros() };
        let feet = [0, 1].map(|side| {
            let (Foot { state, stray, held, .. }, underfoot) = (self.feet[side], self.terrain.feet[side]);
            let stretched = self.stride_direction * (self.stride_direction.dot(&pivots[side]) * self.lengthening);
            let (pivot, landing_s) = (place.point(pivots[side] + stretched), state.landing_s());
            let is_held = state.toes > 0.5 && self.terrain.is_running();
            let carried = held + self.platform.step(underfoot.velocity, dt_s);
            Gait {
                is_down: state.is_down(),
                animated: place.point(pivots[side]),
                pivot,
                stray: if is_held { carried - pivot - underfoot.shift } else { stray },
                way: self.facing * state.way * stride_m + excess * landing_s,
                landing_s,
            }
        });
        let walk =
            Walk { place, velocity: self.velocity, ground_m, feet, shoes: tick.shoes, size: tick.rig.size(), dt_s };
        self.terrain.plan(&walk, &Probe { ground: tick.ground, origin: self.origin.cast() });
    }

    /// How far above the root the body is played.
    #[inline]
    pub(crate) fn lift_m(&self) -> f32 {
        self.terrain.pelvis_m() - (self.position.y - self.origin.y) as f32
    }

    /// Remembers where the lock has left a foot, and how far that is from where it was given.
    #[inline]
    pub(crate) fn note_hold(&mut self, side: Side, held: Vec3, stray: Vec3) {
        (self.feet[side.index()].held, self.feet[side.index()].stray) = (held, stray);
    }

    /// What the lock needs to hold one foot by `strength`, from 0 to 1.
    #[inline(always)]
    pub(crate) fn foot(&self, side: Side, strength: f32, dt_s: f32) -> FootInput {
        let (Foot { state, held, .. }, underfoot) = (&self.feet[side.index()], &self.terrain.feet[side.index()]);
        let (place, mut velocity) = (self.local_place(), horizontal(underfoot.velocity));
        if self.platform.spin != 0.0 && dt_s > 0.0 {
            // The ground was asked beside the pivot, where a turntable moves otherwise.
            let at_pivot = self.platform.velocity + Vec3::y().cross(&(held - place.position)) * self.platform.spin;
            let ridden = Vec3::y().cross(&self.platform.step(self.platform.velocity, dt_s)) * self.platform.spin;
            velocity = horizontal(self.platform.step(at_pivot + ridden, dt_s)) / dt_s;
        }
        FootInput {
            place,
            origin_shift: horizontal(self.origin_shift),
            lift_m: self.lift_m(),
            floor_m: underfoot.height_m - place.position.y,
            normal: underfoot.normal,
            velocity,
            shift: underfoot.shift,
            lengthening: self.lengthening,
            stride_direction: self.stride_direction,
            contact: if self.is_airborne { 0.0 } else { state.toes },
            next_contact_s: if self.is_airborne { FAR_CONTACT_S } else { state.next_contact_s },
            support_m: state.support,
            strength,
        }
    }
}

impl Platform {
    /// How far a spot with this `velocity` goes. On a turntable it is the chord, since the tangent would spiral out.
    fn step(&self, velocity: Vec3, dt_s: f32) -> Vec3 {
        let turn = self.spin * dt_s;
        (velocity * (1.0 - turn * turn / 6.0) + Vec3::y().cross(&velocity) * (turn / 2.0)) * dt_s
    }
}
