//! The lock and the leg solve, for one foot in each lane: both feet of an animator, or one side of a crowd.

use anim_math::lanes::{Lane, Q, V3};
use anim_math::{Rigid, Side, Vec3};
use foot_lock::kernels::{Input, LOCK_NUMBERS, Lock};
use foot_lock::{Ground, LockSettings, Surface};
use foot_shape::{GroundLanes, LegPose, ShodLeg, Shoe};
use ik_solvers::LegSettings;

/// What is known of one foot in this tick.
#[derive(Clone, Copy)]
pub(crate) struct FootInput {
    pub side: Side,
    /// The character, in the locks' space.
    pub place: Rigid,
    /// Where that space is in the world, and what its last move added to the points in it.
    pub origin: Vec3,
    pub origin_shift: Vec3,
    pub contact: f32,
    pub next_contact_s: f32,
    /// A clip that climbs brings its own supports, of which the game's ground knows nothing. Zero is none.
    pub support_m: f32,
    pub strength: f32,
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
pub(crate) struct Footwork<'a> {
    ground: &'a dyn Ground,
    shoes: &'a [Shoe; 2],
    lock: LockSettings,
    leg: LegSettings,
    dt_s: f32,
}

impl<'a> Footwork<'a> {
    #[inline(always)]
    pub(crate) fn new(
        shoes: &'a [Shoe; 2],
        ground: &'a dyn Ground,
        lock: LockSettings,
        stretch: f32,
        dt_s: f32,
    ) -> Self {
        let mut leg = LegSettings::default();
        leg.reach.stretch = stretch;
        Self { ground, shoes, lock, leg, dt_s }
    }

    /// Plants `feet`, whose locks begin at the lane `first` of `memory`. Lanes past the last foot hold nothing of use.
    #[inline(always)]
    pub(crate) fn plant<L: Lane, const N: usize>(
        &self,
        feet: &[FootInput],
        memory: &mut LockMemory<N>,
        first: usize,
        pose: &mut LegPose<L>,
    ) {
        let lanes = pose.turns[0].w;
        let foot = |lane: usize| &feet[lane.min(feet.len() - 1)];
        let leg = ShodLeg::new(pose, |lane| &self.shoes[foot(lane).side.index()]);
        let (position, facing) =
            (V3::gather(lanes, |lane| foot(lane).place.position), Q::gather(lanes, |lane| foot(lane).place.rotation));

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
        let input = Input {
            toe: position + facing.rotate(leg.pivot()),
            contact: lanes.gather(|lane| foot(lane).contact).over(0.5),
            next_contact_s: lanes.gather(|lane| foot(lane).next_contact_s),
            animated_floor: Some(position.y + lanes.gather(|lane| foot(lane).support_m)),
            toe_height: leg.pivot_height(),
        };
        let under = |lane: usize, point| self.under(feet.get(lane)?, point);
        let surface = lanes.in_own_frame(
            #[inline(always)]
            || lock.update(&input, &under, self.dt_s, &self.lock),
        );
        lock.each_number(
            #[inline(always)]
            |number, value| {
                value.store(&mut memory.0[number][first..]);
                value
            },
        );

        let to_model = facing.inverse();
        let ground = GroundLanes {
            exists: surface.exists,
            height: surface.height - position.y,
            normal: to_model.rotate(surface.normal),
        };
        let moved = leg.stand_on(to_model.rotate(lock.toe() - position), &ground, &self.leg);
        pose.follow(&moved, lanes.gather(|lane| foot(lane).strength));
    }

    #[inline(always)]
    fn under(&self, foot: &FootInput, point: Vec3) -> Option<Surface> {
        if foot.support_m > 0.0 {
            return Some(Surface::level(foot.place.position.y + foot.support_m));
        }
        let surface = self.ground.under(point + foot.origin)?;
        Some(Surface { height_m: surface.height_m - foot.origin.y, ..surface })
    }
}
