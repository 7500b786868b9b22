//! Members of a crowd as [`Group`]s. Each samples and blends its own clips, and for all else they share lanes.

use anim_math::lanes::{self, Lane, MOST_LANES, V3};
use anim_math::{Mat4, Side};
use fearless_simd::{Level, Simd, dispatch};
use foot_lock::Ground;
use foot_shape::{LegPose, Shoe};
use muscle_space::kernels::{self, Bones, Build};
use muscle_space::{Bone, Rig};

use super::{CrowdSettings, Locks, Member};
use crate::feet::{FootInput, Footwork};
use crate::mix;
use crate::sample::Sample;
use crate::tick::Group;
use crate::walker::Walker;
use crate::world::Tick;

/// What all of a crowd's members have in common.
#[derive(Clone)]
pub(super) struct Shared {
    pub rig: std::sync::Arc<Rig>,
    pub shoes: [Shoe; 2],
    pub guard: Option<std::sync::Arc<body_shape::ArmGuard>>,
    /// What shows where no clip has a say.
    pub rest: Sample,
}

/// Neighbouring members, which one thread takes through a tick. The first is in the first lane of its locks.
pub(super) struct Batch<'a> {
    pub members: &'a mut [Member],
    pub locks: &'a mut [Locks],
    pub matrices: &'a mut [Mat4],
}

impl Batch<'_> {
    pub(super) fn run(self, shared: &Shared, settings: CrowdSettings, level: Level, ground: &dyn Ground) {
        let CrowdSettings { moves_itself, lock, stretch, .. } = settings;
        let tick = Tick {
            rig: &shared.rig,
            direction: &shared.rig.description().settings.direction,
            shoes: &shared.shoes,
            guard: shared.guard.as_deref(),
            ground,
            level_m: ground.level_height_m(),
            dt_s: 0.0,
            moves_itself,
            lock,
            stretch,
        };
        dispatch!(level, simd => self.run_in(simd, lanes::widest(simd), &tick, &shared.rest));
    }

    #[inline(always)]
    fn run_in<L: Lane>(self, simd: impl Simd, lanes: L, tick: &Tick, rest: &Sample) {
        let (mut bones, mut samples, mut scratch) = (Bones::new(lanes), [*rest; MOST_LANES], [*rest; MOST_LANES]);
        let Some(Member { walker, .. }) = self.members.first() else { return };
        let mut feet = [walker.foot(Side::Left, 1.0, 0.0); MOST_LANES];
        let joints = tick.rig.skeleton().joints().len();
        let groups = self.members.chunks_mut(L::WIDTH).zip(self.matrices.chunks_mut(L::WIDTH * joints));
        for (first, (members, matrices)) in (0..).step_by(L::WIDTH).zip(groups) {
            if members[0].is_skipped {
                continue;
            }
            Tick { dt_s: members[0].waited_s, ..*tick }.run(&mut Members {
                simd,
                members,
                locks: &mut self.locks[first / MOST_LANES],
                first_lock: first % MOST_LANES,
                rest,
                samples: &mut samples,
                scratch: &mut scratch,
                feet: &mut feet,
                bones: &mut bones,
            });
            lanes.in_own_frame(
                #[inline(always)]
                || write_matrices(tick.rig, &bones, matrices),
            );
        }
    }
}

/// As many members as there are lanes, or the last few.
struct Members<'a, S, L> {
    simd: S,
    members: &'a mut [Member],
    locks: &'a mut Locks,
    first_lock: usize,
    rest: &'a Sample,
    samples: &'a mut [Sample; MOST_LANES],
    scratch: &'a mut [Sample; MOST_LANES],
    feet: &'a mut [FootInput; MOST_LANES],
    bones: &'a mut Bones<L>,
}

impl<S: Simd, L: Lane> Group for Members<'_, S, L> {
    type Lane = L;

    #[inline(always)]
    fn len(&self) -> usize {
        self.members.len()
    }

    #[inline(always)]
    fn walker(&mut self, index: usize) -> (&mut Walker, &Sample) {
        (&mut self.members[index].walker, &self.samples[index])
    }

    fn sample(&mut self, index: usize) -> &mut Sample {
        &mut self.samples[index]
    }

    #[inline(always)]
    fn bones(&mut self) -> (&[Sample], &mut Bones<L>) {
        (self.samples, self.bones)
    }

    #[inline(always)]
    fn blend(&mut self, dt_s: f64) {
        let lanes = (self.simd, self.bones.twists[Bone::Hips]);
        mix::advance(lanes, self.members, dt_s, false, || self.rest.muscles, [self.samples, self.scratch]);
        for (member, sample) in self.members.iter().zip(&mut *self.samples) {
            if !member.mix.has_played() {
                *sample = *self.rest;
            }
            sample.muscles.fill_from(&self.rest.muscles);
        }
    }

    #[inline(always)]
    fn turn_bones(&mut self, build: &Build) {
        let (samples, lanes) = (&*self.samples, self.bones.twists[Bone::Hips]);
        kernels::turn_bones(
            build,
            self.bones,
            #[inline(always)]
            |bone| {
                let mut angles = [lanes.constant(0.0); 3];
                for (angle, drive) in angles.iter_mut().zip(&build.bones[bone].drives) {
                    if let &Some((muscle, [below, above])) = drive {
                        let value = lanes.gather(|lane| samples[lane].muscles.values[muscle.index()]);
                        *angle = kernels::angle(value, [lanes.constant(below), lanes.constant(above)]);
                    }
                }
                angles
            },
        );
    }

    /// A member has no skills, and so nothing to reach for.
    #[inline(always)]
    fn reach(&mut self, _: &Rig) {}

    #[inline(always)]
    fn plant(&mut self, work: &Footwork) {
        for (side, memory) in Side::BOTH.into_iter().zip(&mut *self.locks) {
            for (foot, member) in self.feet.iter_mut().zip(&*self.members) {
                *foot = member.walker.foot(side, 1.0, work.dt_s);
            }
            let mut pose = LegPose::of(self.bones, side);
            let shoe = &work.shoes[side.index()];
            let hold = work.plant(|lane| &self.feet[lane], |_| shoe, memory, self.first_lock, &mut pose);
            for (lane, member) in self.members.iter_mut().enumerate() {
                member.walker.note_hold(side, hold.held.lane(lane), hold.stray.lane(lane));
            }
            for (joint, bone) in Bone::leg(side).into_iter().enumerate() {
                (self.bones.positions[bone], self.bones.turns[bone]) = (pose.positions[joint], pose.turns[joint]);
            }
        }
    }

    fn release_locks(&mut self) {
        *self.locks = Locks::default();
    }
}

#[inline(always)]
fn write_matrices<L: Lane>(rig: &Rig, bones: &Bones<L>, matrices: &mut [Mat4]) {
    let joints = rig.skeleton().joints().len();
    kernels::each_joint(
        rig,
        bones,
        #[inline(always)]
        |joint, position, rotation, scale| {
            lanes::write_matrices(position, rotation, V3::constant(position.x, scale), &mut matrices[joint..], joints);
        },
    );
}
