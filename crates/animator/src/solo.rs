//! One animator as a [`Group`]. With no other character to share its lanes, it fills them with its own bones and legs.

use anim_math::lanes::{self, Q, V3};
use anim_math::{Side, rotation};
use fearless_simd::Simd;
use foot_shape::LegPose;
use muscle_space::GoalSettings;
use muscle_space::kernels::{self, Bones, Build};
use muscle_space::{Bone, Limb, Placement, Posture, Rig};
use skill_layers::{Character, CloneError};

use crate::dofs::Attractor;
use crate::feet::{Footwork, LockMemory};
use crate::muscles::Muscles;
use crate::sample::Sample;
use crate::tick::Group;
use crate::walker::Walker;
use crate::{AnimatorSettings, BodyDofs};

/// All of an animator that a tick changes.
pub(crate) struct State {
    pub character: Character,
    pub sample: Sample,
    pub walker: Walker,
    pub posture: Posture,
    /// How far each foot is taken over by a skill that reaches.
    reaching: [f32; 2],
    /// The left foot's lock in lane 0, and the right one's in lane 1.
    locks: LockMemory<4>,
}

impl State {
    pub(crate) fn new(character: Character, sample: Sample) -> Self {
        let (walker, posture, reaching, locks) = Default::default();
        Self { character, sample, walker, posture, reaching, locks }
    }

    pub(crate) fn try_clone(&self) -> Result<Self, CloneError> {
        let (walker, posture, locks) = (self.walker.clone(), self.posture.clone(), self.locks.clone());
        Ok(Self { character: self.character.try_clone()?, walker, posture, locks, ..*self })
    }
}

pub(crate) struct Solo<'a, S> {
    pub simd: S,
    pub state: &'a mut State,
    pub dofs: &'a BodyDofs,
    pub settings: &'a AnimatorSettings,
}

impl<S: Simd> Group for Solo<'_, S> {
    type Lane = f32;

    #[inline(always)]
    fn len(&self) -> usize {
        1
    }

    #[inline(always)]
    fn walker(&mut self, _: usize) -> (&mut Walker, &Sample) {
        (&mut self.state.walker, &self.state.sample)
    }

    fn muscles(&mut self, _: usize) -> &mut Muscles {
        &mut self.state.sample.muscles
    }

    #[inline(always)]
    fn bones(&mut self) -> (&[Sample], &mut Bones<f32>) {
        (std::slice::from_ref(&self.state.sample), &mut self.state.posture.bones)
    }

    #[inline(always)]
    fn blend(&mut self, dt_s: f64) {
        let State { character, sample, walker, .. } = self.state;
        character.set_base(self.dofs.root, walker.place());
        let wants_goals = self.settings.goals.weights.iter().any(|&weight| weight > 0.0);
        if wants_goals != sample.goals.0.is_some() {
            self.dofs.want_goals(character, wants_goals);
        }
        character.update(dt_s);
        self.dofs.read(character, sample);
    }

    #[inline(always)]
    fn turn_bones(&mut self, build: &Build) {
        let State { sample, posture, .. } = self.state;
        kernels::turn_bones_across(lanes::widest(self.simd), build, &sample.muscles.values, &mut posture.bones);
    }

    // Its scalar roots would stall among the AVX instructions of the other stages.
    #[inline(never)]
    fn reach(&mut self, rig: &Rig) {
        let State { character, sample, walker, posture, reaching, .. } = self.state;
        let mut goals = self.settings.goals;
        let target = |dof| character.get(dof).filter(|target: &&Attractor| target.weight > 0.0);
        if let Some(given) = &sample.goals.0 {
            goals.weights.iter_mut().zip(given.ends).for_each(|(weight, end)| *weight *= end.weight);
            muscle_space::reach_goals(rig, &sample.placing(), Placement::Pelvis, &goals, posture);
        }
        if let Some(gaze) = target(self.dofs.gaze) {
            let point = walker.place().inverse().point(gaze.place.position);
            muscle_space::look_at(rig, posture, point, &self.settings.gaze.scaled(gaze.weight));
        }
        *reaching = [0.0; 2];
        for limb in Limb::ALL {
            let Some(target) = target(self.dofs.reaches[limb as usize]) else { continue };
            let (mut goal, [.., end]) = (walker.place().inverse() * target.place, limb.bones());
            let turn_share = (target.turn_weight / target.weight).clamp(0.0, 1.0);
            goal.rotation = rotation::nlerp(posture.turn(end), goal.rotation, turn_share);
            if limb.is_leg() {
                reaching[limb.side().index()] = target.weight.min(1.0);
            }
            let _ = muscle_space::reach(rig, posture, limb, goal, &GoalSettings::uniform(target.weight, goals.stretch));
        }
    }

    #[inline(always)]
    fn plant(&mut self, work: &Footwork) {
        const LEGS: [[Bone; 4]; 2] = [Bone::leg(Side::Left), Bone::leg(Side::Right)];
        let State { walker, posture, reaching: [left, right], locks, .. } = self.state;
        let feet = [walker.foot(Side::Left, 1.0 - *left, work.dt_s), walker.foot(Side::Right, 1.0 - *right, work.dt_s)];
        let lanes = lanes::four(self.simd);
        let mut legs = LegPose { positions: [V3::zero(lanes); 4], turns: [Q::identity(lanes); 4] };
        for (joint, (position, turn)) in legs.positions.iter_mut().zip(&mut legs.turns).enumerate() {
            *position = V3::gather(lanes, |lane| posture.position(LEGS[lane % 2][joint]));
            *turn = Q::gather(lanes, |lane| posture.turn(LEGS[lane % 2][joint]));
        }
        let hold = work.plant(|lane| &feet[lane % 2], |lane| &work.shoes[lane % 2], locks, 0, &mut legs);
        for (lane, bones) in LEGS.into_iter().enumerate() {
            walker.note_hold(Side::BOTH[lane], hold.held.lane(lane), hold.stray.lane(lane));
            for (joint, bone) in bones.into_iter().enumerate() {
                posture.place(bone, legs.positions[joint].lane(lane), legs.turns[joint].lane(lane));
            }
        }
    }

    fn release_locks(&mut self) {
        self.state.locks = LockMemory::default();
    }
}
