//! The lock and the leg solve, for one foot in each lane: both feet of an animator, or one side of a crowd.

use anim_math::lanes::{Lane, V3, Yaw};
use anim_math::{Rigid, Vec3};
use foot_lock::LockSettings;
use foot_lock::kernels::{Input, LOCK_NUMBERS, Lock, usable_step_s};
use foot_shape::{GroundLanes, LegPose, ShodLeg, Shoe};
use ik_solvers::LegSettings;

/// A pivot that is higher than this over its floor, at human size, has height to spare.
const HIGH_FOOT_M: f32 = 0.15;

/// What is known of one foot in this tick.
#[derive(Clone, Copy)]
pub(crate) struct FootInput {
    /// The character, in the locks' space.
    pub place: Rigid,
    /// What the last move of that space added to the points in it.
    pub origin_shift: Vec3,
    /// How far above the root the body is played, and how far this foot is.
    pub lift_m: f32,
    pub floor_m: f32,
    /// Of the ground under it.
    pub normal: Vec3,
    pub velocity: Vec3,
    /// What its plan adds to its place.
    pub shift: Vec3,
    /// By what share of itself its distance from the root grows, along this direction in the character's own space.
    pub lengthening: f32,
    pub stride_direction: Vec3,
    pub contact: f32,
    pub next_contact_s: f32,
    /// How far above the floor a clip that climbs has its support.
    pub support_m: f32,
    pub strength: f32,
}

/// Where each lane's lock has left its pivot, and how far that is from where it was given.
pub(crate) struct Hold<L> {
    pub held: V3<L>,
    pub stray: V3<L>,
}

/// `N` locks between ticks, in a form that any instruction set can load. They start out new.
#[derive(Clone, Debug)]
pub(crate) struct LockMemory<const N: usize>([[f32; N]; LOCK_NUMBERS]);

impl<const N: usize> Default for LockMemory<N> {
    fn default() -> Self {
        Self([[0.0; N]; LOCK_NUMBERS])
    }
}

impl<const N: usize> LockMemory<N> {
    /// Puts `lock` in one lane, and returns what was there.
    pub(crate) fn replace(&mut self, lane: usize, LockMemory(lock): LockMemory<1>) -> LockMemory<1> {
        LockMemory(std::array::from_fn(|number| [std::mem::replace(&mut self.0[number][lane], lock[number][0])]))
    }
}

/// What all feet share in a tick.
#[derive(Clone, Copy)]
pub(crate) struct Footwork<'a> {
    pub shoes: &'a [Shoe; 2],
    pub lock: LockSettings,
    leg: LegSettings,
    high_foot_m: f32,
    pub dt_s: f32,
}

impl<'a> Footwork<'a> {
    /// `lock` is at human size.
    #[inline(always)]
    pub(crate) fn new(shoes: &'a [Shoe; 2], lock: LockSettings, size: f32, stretch: f32, dt_s: f32) -> Self {
        let mut leg = LegSettings::default();
        leg.reach.stretch = stretch;
        let mut lock = lock.scaled(size);
        // A long foot is a long lever, and would slap the floor and jerk off it in the usual times.
        let excess = shoes[0].excess_length.max(shoes[1].excess_length);
        lock.landing_s *= 1.0 + 4.0 * excess;
        lock.blend_s *= 1.0 + 0.5 * excess;
        Self { shoes, lock, leg, high_foot_m: HIGH_FOOT_M * size, dt_s }
    }

    /// Plants each lane's `foot` in its `shoe`. Their locks begin at the lane `first` of `memory`.
    #[inline(always)]
    pub(crate) fn plant<'f, L: Lane, const N: usize>(
        &self,
        foot: impl Fn(usize) -> &'f FootInput,
        shoe: impl Fn(usize) -> &'f Shoe + Copy,
        memory: &mut LockMemory<N>,
        first: usize,
        pose: &mut LegPose<L>,
    ) -> Hold<L> {
        let lanes = pose.turns[0].w;
        let leg = ShodLeg::new(pose, shoe);
        let facing = Yaw::gather(lanes, |lane| foot(lane).place.rotation);
        // The lock works over a level floor at zero, whatever the ground.
        let position = V3::gather(lanes, |lane| foot(lane).place.position).with_y(lanes.constant(0.0));
        let mut pivot = leg.pivot().with_y(leg.pivot().y - lanes.gather(|lane| foot(lane).lift_m));
        let lengthening = lanes.gather(|lane| foot(lane).lengthening);
        if L::any(lengthening.abs().over(0.0)) {
            let direction = V3::gather(lanes, |lane| foot(lane).stride_direction);
            pivot = pivot + direction * (direction.dot(pivot) * lengthening);
        }

        let mut lock = Lock::new(lanes);
        lanes.in_own_frame(
            #[inline(always)]
            || {
                lock.each_number(
                    #[inline(always)]
                    |number, _| lanes.load(&memory.0[number][first..]),
                )
            },
        );
        lock.shift(V3::gather(lanes, |lane| foot(lane).origin_shift));
        let support = lanes.gather(|lane| foot(lane).support_m);
        let input = Input {
            toe: position + facing.rotate(pivot) + V3::gather(lanes, |lane| foot(lane).shift),
            contact: lanes.gather(|lane| foot(lane).contact).over(0.5),
            next_contact_s: lanes.gather(|lane| foot(lane).next_contact_s),
            has_ground: lanes.constant(1.0).over(0.0),
            planted_y: support + leg.pivot_height(),
            ground_velocity: V3::gather(lanes, |lane| foot(lane).velocity),
            dt_s: lanes.constant(usable_step_s(self.dt_s)),
        };
        lanes.in_own_frame(
            #[inline(always)]
            || {
                lock.forget_teleports(input.toe - lock.input, &self.lock);
                lock.advance(&input, &self.lock);
            },
        );
        lock.each_number(
            #[inline(always)]
            |number, value| {
                value.store(&mut memory.0[number][first..]);
                value
            },
        );

        let (to_model, floor) = (facing.inverse(), lanes.gather(|lane| foot(lane).floor_m));
        let target = to_model.rotate(lock.position - position);
        // A foot that is high already need not rise with the ground too, which would fold its leg shut.
        let rise = (floor - lanes.gather(|lane| foot(lane).lift_m)).at_least(0.0);
        let spare = (target.y - support - self.high_foot_m).at_least(0.0);
        let height = target.y + floor - rise * spare / (rise + spare).at_least(1e-6);
        let normal = to_model.rotate(V3::gather(lanes, |lane| foot(lane).normal));
        let ground = GroundLanes { height: support + floor, normal };
        let moved = leg.stand_on(pose, shoe, target.with_y(height), &ground, &self.leg);
        pose.follow(&moved, lanes.gather(|lane| foot(lane).strength));
        Hold { held: lock.position, stray: lock.position - input.toe }
    }
}
