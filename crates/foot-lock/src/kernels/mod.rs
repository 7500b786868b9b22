//! The lock, written once over lanes. Plumbing between Surefoot's crates, with no promise of stability.
#![allow(missing_docs, missing_debug_implementations)]

mod relief;
mod state;

use anim_math::Vec3;
use anim_math::lanes::{Lane, MOST_LANES, V3};
use ik_solvers::Surface;
use relief::Relief;
use state::{State, Tick};

use crate::LockSettings;

/// How many numbers [`Lock::each_number`] visits.
pub const LOCK_NUMBERS: usize = 41;

/// A [`LockInput`](crate::LockInput) in each lane.
pub struct Input<L: Lane> {
    pub toe: V3<L>,
    pub contact: L::Mask,
    pub next_contact_s: L,
    pub animated_floor: Option<L>,
    /// It stands in for that of the settings.
    pub toe_height: L,
}

/// A [`Surface`] in each lane. Where there is none, it is level and still.
pub struct Surfaces<L: Lane> {
    pub exists: L::Mask,
    pub height: L,
    pub normal: V3<L>,
    pub velocity: V3<L>,
}

impl<L: Lane> Surfaces<L> {
    /// Asks about each lane whose bit is set in `wanted`.
    #[inline(always)]
    fn under(points: V3<L>, wanted: u32, ground: &impl Fn(usize, Vec3) -> Option<Surface>) -> Self {
        let mut found = [None; MOST_LANES];
        for (lane, surface) in found[..L::WIDTH].iter_mut().enumerate() {
            if wanted >> lane & 1 == 1 {
                *surface = ground(lane, points.lane(lane));
            }
        }
        let (lanes, surface) = (points.x, |lane: usize| found[lane].unwrap_or(Surface::level(0.0)));
        Self {
            exists: lanes.gather_mask(|lane| found[lane].is_some()),
            height: lanes.gather(|lane| surface(lane).height_m),
            normal: V3::gather(lanes, |lane| surface(lane).normal),
            velocity: V3::gather(lanes, |lane| surface(lane).velocity),
        }
    }
}

/// A [`FootLock`](crate::FootLock) in each lane.
#[derive(Clone, Copy)]
pub struct Lock<L: Lane> {
    pub(crate) state: State<L>,
    relief: Relief<L>,
    last_toe: V3<L>,
}

impl std::fmt::Debug for Lock<f32> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.state.fmt(out)
    }
}

impl<L: Lane> Lock<L> {
    #[inline(always)]
    pub fn new(lanes: L) -> Self {
        let (zero, origin) = (lanes.constant(0.0), V3::zero(lanes));
        Self { state: State::new(lanes), relief: Relief { height: zero, rise: zero, normal: origin }, last_toe: origin }
    }

    /// The last output.
    #[inline(always)]
    pub fn toe(&self) -> V3<L> {
        self.state.position
    }

    #[inline(always)]
    pub fn shift(&mut self, shift: V3<L>) {
        self.last_toe = self.last_toe + shift;
        self.relief.height = self.relief.height + shift.y;
        self.state.shift(shift);
    }

    /// Replaces all that it remembers, number by number. A new lock's numbers are all zero.
    #[inline(always)]
    pub fn each_number(&mut self, mut replace: impl FnMut(usize, L) -> L) {
        let (state, relief, zero) = (&mut self.state, &mut self.relief, self.last_toe.x.constant(0.0));
        let mut index = 0;
        macro_rules! visit {
            ($($number:expr),*) => {$(
                $number = replace(index, $number);
                index += 1;
            )*};
        }
        macro_rules! visit_vectors {
            ($($vector:expr),*) => { $(visit!($vector.x, $vector.y, $vector.z);)* };
        }
        let (mut landing, mut locked, mut begun) = (
            L::select(state.is_landing, zero + 1.0, zero),
            L::select(state.is_locked, zero + 1.0, zero),
            L::select(state.is_fresh, zero, zero + 1.0),
        );
        visit!(
            landing,
            locked,
            begun,
            state.since_switch_s,
            state.landing_from_s,
            state.landing_left_s,
            relief.height,
            relief.rise
        );
        visit_vectors!(state.position, state.velocity, state.input, state.input_velocity, state.ground_velocity);
        visit_vectors!(state.offset, state.offset_velocity, state.anchor, state.braked, relief.normal, self.last_toe);
        (state.is_landing, state.is_locked, state.is_fresh) = (landing.over(0.5), locked.over(0.5), begun.under(0.5));
        debug_assert_eq!(index, LOCK_NUMBERS);
    }

    /// Advances by `dt_s`, and returns the ground under the toe with a steady normal. `ground` takes a lane and a point.
    #[inline(always)]
    pub fn update(
        &mut self,
        input: &Input<L>,
        ground: &impl Fn(usize, Vec3) -> Option<Surface>,
        dt_s: f32,
        settings: &LockSettings,
    ) -> Surfaces<L> {
        let (mut toe, zero) = (input.toe, input.toe.x.constant(0.0));
        let (dt_s, step) = (zero.constant(if dt_s > 0.0 { dt_s.min(1e3) } else { 0.0 }), toe - self.last_toe);
        let teleports = step.dot(step).over(settings.teleport_distance_m.powi(2));
        if L::any(teleports) {
            self.each_number(
                #[inline(always)]
                |_, number| L::select(teleports, zero, number),
            );
        }
        self.last_toe = toe;
        let is_fresh = self.state.is_fresh;
        let carried = self.toe() + V3::select(self.state.is_locked, self.state.ground_velocity * dt_s, step);
        let expected = V3::select(is_fresh, toe, carried);
        let surface = Surfaces::under(expected, u32::MAX, ground);

        let level = L::select(surface.exists, surface.height, input.animated_floor.unwrap_or(toe.y));
        // Looking ahead lifts the foot before it meets a step, and makes up for the smoothing's lag.
        let (mut height, swings) = (level, L::bits(!input.contact & !is_fresh));
        if input.animated_floor.is_some() && swings != 0 {
            let ahead = Surfaces::under(
                expected + self.state.input_velocity.with_y(zero).scaled(relief::LEAD_S),
                swings,
                ground,
            );
            height = L::select(ahead.exists, ahead.height.greater(level), level);
        }
        self.relief.follow(height, surface.normal, dt_s, is_fresh);
        if let Some(floor) = input.animated_floor {
            toe.y = toe.y + (self.relief.height - floor);
        }

        let tick = Tick {
            toe,
            contact: input.contact,
            next_contact_s: input.next_contact_s,
            has_ground: surface.exists,
            planted_y: level + input.toe_height,
            ground_velocity: surface.velocity,
            dt_s,
        };
        zero.in_own_frame(
            #[inline(always)]
            || self.state.advance(&tick, settings),
        );
        Surfaces { normal: self.relief.normal, ..surface }
    }
}
