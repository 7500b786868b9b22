//! The order of a tick, for an animator and for a crowd alike.
//!
//! A stage is written once, over lanes. A [`Group`] only says where its characters' data lie.

use crate::world::Tick;
use anim_math::Side;
use anim_math::lanes::{Lane, MOST_LANES, Q, V3};
use foot_shape::{LegPose, ShodLeg};
use muscle_space::kernels::{self, Bones, Build};
use muscle_space::{Bone, Rig};

use crate::feet::Footwork;
use crate::sample::Sample;
use crate::walker::Walker;

/// Characters that go through a tick together, one in each lane: an animator alone, or some members of a crowd.
pub(crate) trait Group {
    type Lane: Lane;

    /// How many characters it has. Lanes past them hold nothing of use.
    fn len(&self) -> usize;
    /// One character's place in the world, and what it is to show.
    fn walker(&mut self, index: usize) -> (&mut Walker, &Sample);
    /// One character's pose, as it was blended.
    fn sample(&mut self, index: usize) -> &mut Sample;
    /// A sample for each lane, and the bones that they pose.
    fn bones(&mut self) -> (&[Sample], &mut Bones<Self::Lane>);

    /// Moves the clips on, and blends each character's into its sample.
    fn blend(&mut self, dt_s: f64);
    /// Turns every bone below the hips by the samples' muscles.
    fn turn_bones(&mut self, build: &Build);
    /// Follows goals, a gaze and reaches, which only skills can give.
    fn reach(&mut self, rig: &Rig);
    /// Hands every leg to `work`, with its lock.
    fn plant(&mut self, work: &Footwork);
    /// Forgets where the feet were held.
    fn release_locks(&mut self);
}

impl Tick<'_> {
    /// The stages, in their order.
    #[inline(always)]
    pub(crate) fn run<G: Group>(&self, group: &mut G) {
        let dt_s = anim_math::usable_step_s(self.dt_s);
        let lanes = group.bones().1.twists[Bone::Hips];
        group.blend(dt_s);
        if self.rig.has_merged_fingers() {
            (0..group.len()).for_each(|index| group.sample(index).muscles.merge_fingers(self.rig));
        }
        if !self.direction.is_empty() {
            (0..group.len()).for_each(|index| group.sample(index).direct(self.direction));
        }
        self.walk(group, dt_s as f32);
        lanes.in_own_frame(
            #[inline(always)]
            || pose(self.rig, group),
        );
        self.plan_steps(group, dt_s as f32);
        self.guard_arms(group.bones().1);
        group.reach(self.rig);
        lanes.in_own_frame(
            #[inline(always)]
            || self.plant(group, dt_s as f32),
        );
        self.leave_footprints(group);
    }

    /// Keeps the arms out of the body. It comes before any reach, which says exactly where a hand is wanted.
    #[inline(always)]
    fn guard_arms<L: Lane>(&self, bones: &mut Bones<L>) {
        if let Some(guard) = self.guard {
            bones.twists[Bone::Hips].in_own_frame(
                #[inline(always)]
                || guard.apply_in_lanes(bones),
            );
        }
    }

    /// Moves each root, and notes which feet have come down.
    #[inline(always)]
    fn walk(&self, group: &mut impl Group, dt_s: f32) {
        for index in 0..group.len() {
            let (walker, sample) = group.walker(index);
            walker.advance(sample, self, dt_s);
        }
    }

    /// Plans each step over rough ground, and sets the body at the height that follows from them.
    #[inline(always)]
    fn plan_steps<G: Group>(&self, group: &mut G, dt_s: f32) {
        let mut lifts_m = [0.0; MOST_LANES];
        if self.level_m.is_none() && self.lock.is_some() {
            let bones = group.bones().1;
            let pivots = [self.pivot(bones, Side::Left), self.pivot(bones, Side::Right)];
            for index in 0..group.len() {
                group.walker(index).0.plan_steps([pivots[0].lane(index), pivots[1].lane(index)], self, dt_s);
            }
        }
        for (index, lift_m) in lifts_m[..group.len()].iter_mut().enumerate() {
            *lift_m = group.walker(index).0.lift_m();
        }
        let bones = group.bones().1;
        let lift = bones.twists[Bone::Hips].load(&lifts_m);
        if G::Lane::any(lift.abs().over(0.0)) {
            for bone in Bone::ALL {
                bones.positions[bone].y = bones.positions[bone].y + lift;
            }
        }
    }

    /// Locks the feet on their contacts, and bends the legs to them.
    #[inline(always)]
    fn plant(&self, group: &mut impl Group, dt_s: f32) {
        let Some(lock) = self.lock else { return group.release_locks() };
        group.plant(&Footwork::new(self.shoes, lock, self.rig.size(), self.stretch, dt_s));
    }

    /// Notes where each foot that came down has ended up.
    #[inline(always)]
    fn leave_footprints(&self, group: &mut impl Group) {
        for index in 0..group.len() {
            for side in group.walker(index).0.footsteps() {
                let pivot = self.pivot(group.bones().1, side).lane(index);
                let walker = group.walker(index).0;
                walker.footprints[side.index()] = walker.place().point(pivot);
            }
        }
    }

    #[inline(always)]
    fn pivot<L: Lane>(&self, bones: &Bones<L>, side: Side) -> V3<L> {
        ShodLeg::new(&LegPose::of(bones, side), |_| &self.shoes[side.index()]).pivot()
    }
}

/// Turns the samples' muscles into bones, and places those by the pelvis.
#[inline(always)]
pub(crate) fn pose<G: Group>(rig: &Rig, group: &mut G) {
    let (build, (samples, bones)) = (rig.build(), group.bones());
    let lanes = bones.twists[Bone::Hips];
    bones.turns[Bone::Hips] = Q::gather(lanes, |lane| samples[lane].body.pelvis.rotation);
    group.turn_bones(build);

    let (samples, bones) = group.bones();
    let translates = samples[..G::Lane::WIDTH].iter().any(|sample| sample.translations.0.is_some());
    kernels::place_by_pelvis(
        build,
        bones,
        V3::gather(lanes, |lane| samples[lane].body.pelvis.position),
        lanes.gather(|lane| samples[lane].body.hip_width),
        #[inline(always)]
        |bone| {
            if translates {
                V3::gather(lanes, |lane| build.offset(bone, samples[lane].translations.0.as_ref()))
            } else {
                V3::constant(lanes, build.bones[bone].offset)
            }
        },
    );
}
