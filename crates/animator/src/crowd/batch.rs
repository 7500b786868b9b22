//! One tick of some members. Each samples and blends its own clips, and from there on they share lanes.

use anim_math::lanes::{self, Lane, MOST_LANES, Q, V3};
use anim_math::{Mat4, Side};
use fearless_simd::{Level, dispatch};
use foot_lock::Ground;
use muscle_space::kernels::{self, Bones};
use muscle_space::{Bone, Posture, Rig};

use super::{CrowdSettings, Locks, Member};
use crate::feet::{Footwork, LegPose, Shoe};
use crate::sample::Sample;

pub(super) struct Tick<'a> {
    rig: &'a Rig,
    rest: &'a Sample,
    shoes: [Shoe; 2],
    settings: CrowdSettings,
    instructions: Level,
    dt_s: f64,
}

impl<'a> Tick<'a> {
    pub(super) fn new(rig: &'a Rig, rest: &'a Sample, settings: CrowdSettings, instructions: Level, dt_s: f64) -> Self {
        Self {
            rig,
            rest,
            shoes: Shoe::pair(rig),
            settings,
            instructions,
            dt_s: if dt_s > 0.0 && dt_s.is_finite() { dt_s } else { 0.0 },
        }
    }

    pub(super) fn run(&self, members: &mut [Member], locks: &mut [Locks], matrices: &mut [Mat4], ground: &dyn Ground) {
        dispatch!(self.instructions, simd => self.run_in(lanes::widest(simd), members, locks, matrices, ground));
    }

    #[inline(always)]
    fn run_in<L: Lane>(
        &self,
        like: L,
        members: &mut [Member],
        locks: &mut [Locks],
        matrices: &mut [Mat4],
        ground: &dyn Ground,
    ) {
        let (mut bones, mut samples, mut scratch) = (Bones::new(like), [*self.rest; MOST_LANES], *self.rest);
        let joints = self.rig.skeleton().joints().len();
        for (index, (group, matrices)) in
            members.chunks_mut(L::WIDTH).zip(matrices.chunks_mut(L::WIDTH * joints)).enumerate()
        {
            for (member, sample) in group.iter_mut().zip(&mut samples) {
                if !member.mix.advance(self.dt_s, false, || self.rest.muscles, [sample, &mut scratch]) {
                    *sample = *self.rest;
                }
                sample.muscles.fill_from(&self.rest.muscles);
                member.walker.advance(
                    sample,
                    self.dt_s as f32,
                    self.rig.leg_length_m(),
                    self.settings.moves_itself.then_some(ground),
                );
            }
            let (locks, first) = (&mut locks[index * L::WIDTH / MOST_LANES], index * L::WIDTH % MOST_LANES);
            like.apart(
                #[inline(always)]
                || self.pose(&samples, &mut bones),
            );
            like.apart(
                #[inline(always)]
                || self.plant(group, locks, first, ground, &mut bones),
            );
            like.apart(
                #[inline(always)]
                || self.write_matrices(&bones, matrices),
            );
            self.leave_footprints(group, &bones);
        }
    }

    #[inline(always)]
    fn pose<L: Lane>(&self, samples: &[Sample; MOST_LANES], bones: &mut Bones<L>) {
        let (build, like) = (self.rig.build(), bones.twists[Bone::Hips]);
        bones.turns[Bone::Hips] = Q::gather(like, |lane| samples[lane].body.pelvis.rotation);
        kernels::turn_bones(
            build,
            bones,
            #[inline(always)]
            |bone| {
                let mut angles = [like.constant(0.0); 3];
                for (angle, drive) in angles.iter_mut().zip(&build.bones[bone].drives) {
                    if let &Some((muscle, [below, above])) = drive {
                        let value = like.gather(|lane| samples[lane].muscles.values[muscle.index()]);
                        *angle = kernels::angle(value, [like.constant(below), like.constant(above)]);
                    }
                }
                angles
            },
        );
        let pelvis = V3::gather(like, |lane| samples[lane].body.pelvis.position);
        let any_translations = samples[..L::WIDTH].iter().any(|sample| sample.translations.is_some());
        kernels::place_by_pelvis(
            build,
            bones,
            pelvis,
            like.gather(|lane| samples[lane].body.hip_width),
            #[inline(always)]
            |bone| {
                if any_translations {
                    V3::gather(like, |lane| build.offset(bone, samples[lane].translations.as_ref()))
                } else {
                    V3::constant(like, build.bones[bone].offset)
                }
            },
        );
    }

    #[inline(always)]
    fn plant<L: Lane>(
        &self,
        group: &[Member],
        locks: &mut Locks,
        first: usize,
        ground: &dyn Ground,
        bones: &mut Bones<L>,
    ) {
        let Some(lock) = self.settings.lock else {
            *locks = Locks::default();
            return;
        };
        let work =
            Footwork::new(&self.shoes, ground, lock.scaled(self.rig.size()), self.settings.stretch, self.dt_s as f32);
        for (side, memory) in Side::BOTH.into_iter().zip(locks) {
            let mut feet = [group[0].walker.foot(side, 1.0); MOST_LANES];
            feet.iter_mut().zip(group).for_each(|(foot, member)| *foot = member.walker.foot(side, 1.0));
            let leg @ [thigh, shin, foot, toes] = Bone::leg(side);
            let (at, turns) = (&mut bones.positions, &mut bones.turns);
            let mut pose = LegPose {
                positions: [at[thigh], at[shin], at[foot], at[toes]],
                turns: [turns[thigh], turns[shin], turns[foot], turns[toes]],
            };
            work.plant(&feet[..group.len()], memory, first, &mut pose);
            for (joint, bone) in leg.into_iter().enumerate() {
                (at[bone], turns[bone]) = (pose.positions[joint], pose.turns[joint]);
            }
        }
    }

    #[inline(always)]
    fn write_matrices<L: Lane>(&self, bones: &Bones<L>, matrices: &mut [Mat4]) {
        let joints = self.rig.skeleton().joints().len();
        kernels::each_joint(
            self.rig,
            bones,
            #[inline(always)]
            |joint, position, rotation, scale| {
                lanes::write_matrices(
                    position,
                    rotation,
                    V3::constant(position.x, scale),
                    &mut matrices[joint..],
                    joints,
                );
            },
        );
    }

    #[inline(always)]
    fn leave_footprints<L: Lane>(&self, group: &mut [Member], bones: &Bones<L>) {
        for (lane, member) in group.iter_mut().enumerate() {
            for side in member.walker.footsteps() {
                let mut posture = Posture::default();
                for bone in Bone::leg(side) {
                    posture.place(bone, bones.positions[bone].lane(lane), bones.turns[bone].lane(lane));
                }
                member.footprints[side.index()] = member.place().point(self.rig.toe_point(&posture, side));
            }
        }
    }
}
