//! The lock and the leg solve, for one foot in each lane: both feet of an animator, or one side of a crowd.

use anim_math::lanes::{Lane, Q, V3};
use anim_math::{Rigid, Side, Vec3};
use foot_lock::kernels::{Input, LOCK_NUMBERS, Lock};
use foot_lock::{Ground, LockSettings, Surface};
use ik_solvers::LegSettings;
use ik_solvers::kernels::{self, LegLanes, Underfoot};
use muscle_space::{Bone, Rig};

/// Where the ground is taken to be over a void, so that it holds nothing up.
const VOID_DEPTH_M: f32 = 1e4;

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

/// Thigh, shin, foot and toes, in model space.
pub(crate) struct LegPose<L> {
    pub positions: [V3<L>; 4],
    pub turns: [Q<L>; 4],
}

/// What the solve needs of a sole.
#[derive(Clone, Copy)]
pub(crate) struct Shoe {
    has_toes: bool,
    toe: Vec3,
    toe_length: f32,
    toe_height: f32,
    ankle_height: f32,
}

impl Shoe {
    pub(crate) fn pair(rig: &Rig) -> [Self; 2] {
        Side::BOTH.map(|side| {
            let sole = rig.sole(side);
            Self {
                has_toes: rig.has(Bone::LeftToes.on(side)),
                toe: sole.toe,
                toe_length: sole.tip().z - sole.toe.z,
                toe_height: rig.toe_height_m(side),
                ankle_height: -sole.heel().y,
            }
        })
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
        let (like, [hip, knee, ankle, toes], turns) = (pose.turns[0].w, pose.positions, pose.turns);
        let foot = |lane: usize| &feet[lane.min(feet.len() - 1)];
        let shoe = |lane: usize| &self.shoes[foot(lane).side.index()];
        let (has_toes, toe_height) =
            (like.gather_mask(|lane| shoe(lane).has_toes), like.gather(|lane| shoe(lane).toe_height));
        let toe = V3::select(has_toes, toes, ankle + turns[2].rotate(V3::gather(like, |lane| shoe(lane).toe)));
        let (position, facing) =
            (V3::gather(like, |lane| foot(lane).place.position), Q::gather(like, |lane| foot(lane).place.rotation));

        let mut lock = Lock::new(like);
        like.apart(
            #[inline(always)]
            || {
                lock.each_number(
                    #[inline(always)]
                    |number, _| like.load(&memory.0[number][first..]),
                )
            },
        );
        lock.shift(V3::gather(like, |lane| foot(lane).origin_shift));
        let input = Input {
            toe: position + facing.rotate(toe),
            contact: like.gather(|lane| foot(lane).contact).over(0.5),
            next_contact_s: like.gather(|lane| foot(lane).next_contact_s),
            animated_floor: Some(position.y + like.gather(|lane| foot(lane).support_m)),
            toe_height,
        };
        let under = |lane: usize, point| self.under(feet.get(lane)?, point);
        let surface = like.apart(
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

        let to_end = Q::select(has_toes, turns[3], turns[2]).rotate(V3::constant(like, Vec3::z()))
            * like.gather(|lane| shoe(lane).toe_length);
        let leg = LegLanes {
            hip,
            knee,
            ankle,
            toe,
            toe_end: toe + to_end,
            hinge: turns[0].rotate(V3::constant(like, Vec3::x())),
        };
        let (undo, level) = (facing.inverse(), Underfoot::none(like));
        let ground = Underfoot {
            height: L::select(surface.exists, surface.height - position.y, like.constant(-VOID_DEPTH_M)),
            normal: V3::select(surface.exists, undo.rotate(surface.normal), level.normal),
            clearance: Some([like.gather(|lane| shoe(lane).ankle_height), toe_height, toe_height]),
        };
        let target = undo.rotate(lock.toe() - position);
        let mut solved = like.apart(
            #[inline(always)]
            || kernels::leg(&leg, None, target, &ground, &self.leg),
        );

        let (strength, moved) =
            (like.gather(|lane| foot(lane).strength), [hip, solved.leg.knee, solved.leg.ankle, solved.leg.toe]);
        for (joint, turn) in solved.turns.iter_mut().enumerate() {
            if L::any(strength.under(1.0)) {
                *turn = Q::identity(like).nlerp(*turn, strength);
            }
            pose.positions[joint] = pose.positions[joint].mix(moved[joint], strength);
            pose.turns[joint] = *turn * turns[joint];
        }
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
