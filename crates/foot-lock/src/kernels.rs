//! A foot's three states and the switches between them, written once over lanes.
#![allow(missing_docs, missing_debug_implementations)]

use anim_math::lanes::{self, Lane, V3};

use crate::LockSettings;

/// A step shorter than this tells nothing of velocity.
const SHORTEST_STEP_S: f32 = 1e-5;

/// A landing that begins late, as after a hitch, still takes this share of the usual time. The lock takes over from it.
const SHORTEST_LANDING: f32 = 0.3;

/// How many numbers [`Lock::each_number`] visits.
pub const LOCK_NUMBERS: usize = 24;

/// What is known of one foot in a tick.
pub struct Input<L: Lane> {
    pub toe: V3<L>,
    pub contact: L::Mask,
    pub next_contact_s: L,
    pub has_ground: L::Mask,
    /// The toe's height when planted, where there is ground.
    pub planted_y: L,
    pub ground_velocity: V3<L>,
    /// As [`usable_step_s`] gives it.
    pub dt_s: L,
}

/// A step that is neither negative nor huge.
#[inline(always)]
pub fn usable_step_s(dt_s: f32) -> f32 {
    if dt_s > 0.0 { dt_s.min(1e3) } else { 0.0 }
}

/// A foot is free, landing or locked. Its output is that state's goal plus the decaying offset of the last switch.
#[derive(Clone, Copy, Debug)]
pub struct Lock<L: Lane> {
    /// The last output.
    pub position: V3<L>,
    pub velocity: V3<L>,
    pub input: V3<L>,
    pub input_velocity: V3<L>,
    pub offset: V3<L>,
    pub offset_velocity: V3<L>,
    pub since_switch_s: L,
    pub anchor: V3<L>,
    /// How far braking has left a landing foot from where it would be.
    pub braked: V3<L>,
    /// The time to contact at which the landing began, and at the last tick.
    pub landing_from_s: L,
    pub landing_left_s: L,
    pub is_landing: L::Mask,
    pub is_locked: L::Mask,
    pub is_fresh: L::Mask,
}

impl<L: Lane> Lock<L> {
    #[inline(always)]
    pub fn new(lanes: L) -> Self {
        let (zero, origin) = (lanes.constant(0.0), V3::zero(lanes));
        let never = zero.below(zero);
        Self {
            position: origin,
            velocity: origin,
            input: origin,
            input_velocity: origin,
            offset: origin,
            offset_velocity: origin,
            since_switch_s: zero,
            anchor: origin,
            braked: origin,
            landing_from_s: zero,
            landing_left_s: zero,
            is_landing: never,
            is_locked: never,
            is_fresh: !never,
        }
    }

    #[inline(always)]
    pub fn shift(&mut self, shift: V3<L>) {
        self.position = self.position + shift;
        self.input = self.input + shift;
        self.anchor = self.anchor + shift;
    }

    /// Replaces all that the next tick needs, number by number. A new lock's numbers are all zero.
    #[inline(always)]
    pub fn each_number(&mut self, mut replace: impl FnMut(usize, L) -> L) {
        let (zero, mut index) = (self.since_switch_s.constant(0.0), 0);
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
            L::select(self.is_landing, zero + 1.0, zero),
            L::select(self.is_locked, zero + 1.0, zero),
            L::select(self.is_fresh, zero, zero + 1.0),
        );
        visit!(landing, locked, begun, self.since_switch_s, self.landing_from_s, self.landing_left_s);
        visit_vectors!(self.input, self.input_velocity, self.offset, self.offset_velocity, self.anchor, self.braked);
        self.is_landing = landing.over(0.5);
        self.is_locked = locked.over(0.5);
        self.is_fresh = begun.under(0.5);
        debug_assert_eq!(index, LOCK_NUMBERS);
    }

    /// Starts afresh where the animated toe has moved too far since the last tick. A held foot that a hitch or a short
    /// teleport has left out of reach would otherwise trail behind its leg.
    #[inline(always)]
    pub fn forget_teleports(&mut self, moved: V3<L>, settings: &LockSettings) {
        let is_over = |distance_m: f32| moved.dot(moved).over(distance_m.powi(2));
        let is_held = self.is_locked | self.is_landing;
        let teleports = is_over(settings.teleport_distance_m) | (is_held & is_over(settings.unlock_distance_m));
        if L::any(teleports) {
            self.each_number(
                #[inline(always)]
                |_, number| L::select(teleports, number.constant(0.0), number),
            );
        }
    }

    #[inline(always)]
    pub fn advance(&mut self, tick: &Input<L>, settings: &LockSettings) {
        let (dt, zero) = (tick.dt_s, V3::zero(tick.dt_s));
        let measured = (tick.toe - self.input) * (dt.constant(1.0) / dt.at_least(SHORTEST_STEP_S));
        self.input_velocity = V3::select(dt.over(SHORTEST_STEP_S) & !self.is_fresh, measured, self.input_velocity);
        self.input = tick.toe;
        self.since_switch_s = self.since_switch_s + dt;
        self.anchor = self.anchor + tick.ground_velocity * dt;

        let (offset, offset_velocity) =
            lanes::decay(self.offset, self.offset_velocity, self.since_switch_s, settings.blend_s);
        self.position = V3::select(self.is_locked, self.anchor, tick.toe) + offset;
        self.velocity = V3::select(self.is_locked, tick.ground_velocity, self.input_velocity) + offset_velocity;
        let planted_y = L::select(tick.has_ground, tick.planted_y, tick.toe.y);
        let lands = self.land(tick, planted_y, settings);
        if settings.stay_above_ground {
            let sinks = tick.has_ground
                & self.position.y.below(planted_y)
                & (!self.is_locked | (planted_y - self.anchor.y).abs().under(1e-4));
            self.position.y = L::select(sinks, planted_y, self.position.y);
            self.velocity.y = L::select(sinks, tick.ground_velocity.y, self.velocity.y);
        }

        // A foot that has landed stays where it is, even far from its animation.
        let stray_m = (self.position - tick.toe).length();
        let locks = !self.is_locked & tick.contact & (self.is_landing | stray_m.under(settings.lock_distance_m));
        let lets_go = self.is_locked & (!tick.contact | stray_m.over(settings.unlock_distance_m));
        let switches = locks | lets_go | (self.is_landing & !lands);
        self.anchor =
            V3::select(locks, V3::select(self.is_landing, self.position, tick.toe).with_y(planted_y), self.anchor);
        self.position = V3::select(self.is_fresh & locks, self.anchor, self.position);
        self.velocity = V3::select(self.is_fresh & locks, tick.ground_velocity, self.velocity);
        self.is_locked = (self.is_locked | locks) & !lets_go;
        self.is_landing = lands;
        self.is_fresh = dt.below(dt);

        let goal = V3::select(self.is_locked, self.anchor, tick.toe);
        let goal_velocity = V3::select(self.is_locked, tick.ground_velocity, self.input_velocity);
        self.offset = V3::select(switches, self.position - goal, self.offset);
        self.offset_velocity = V3::select(switches, self.velocity - goal_velocity, self.offset_velocity);
        self.since_switch_s = L::select(switches, zero.x, self.since_switch_s);
        self.braked = V3::select(lands, self.braked, zero);
    }

    /// Brakes a free foot towards the ground's own velocity and height as its contact nears. Returns whether it goes
    /// on landing after this tick.
    #[inline(always)]
    fn land(&mut self, tick: &Input<L>, planted_y: L, settings: &LockSettings) -> L::Mask {
        let dt = tick.dt_s;
        let lands = !self.is_locked & !tick.contact & tick.next_contact_s.under(settings.landing_s);
        // A landing keeps its own clock, so that it stays smooth whatever a blend does to the clip's estimate.
        let planned = tick.next_contact_s.within(SHORTEST_LANDING * settings.landing_s, settings.landing_s);
        let before = L::select(self.is_landing, self.landing_left_s, planned);
        self.landing_left_s = L::select(self.is_landing, (before - dt).at_least(0.0), before);
        self.landing_from_s = L::select(self.is_landing, self.landing_from_s, before);

        let per_second = dt.constant(1.0) / self.landing_from_s.at_least(SHORTEST_STEP_S);
        let (was, is) = (-before * per_second + 1.0, -self.landing_left_s * per_second + 1.0);
        let (brake, mean_brake) = (lanes::smoothstep(0.0, 1.0, is), lanes::smoothstep(0.0, 1.0, (was + is) * 0.5));
        let relative = self.velocity - tick.ground_velocity;
        self.braked = V3::select(self.is_landing, self.braked - relative * (mean_brake * dt), self.braked);

        let position = (self.position + self.braked).with_y(self.position.y.mix(planted_y, brake));
        let mut velocity = self.velocity - relative * brake;
        velocity.y = velocity.y + (planted_y - self.position.y) * is * (-is + 1.0) * per_second * 6.0;
        self.position = V3::select(self.is_landing, position, self.position);
        self.velocity = V3::select(self.is_landing, velocity, self.velocity);
        lands
    }
}
