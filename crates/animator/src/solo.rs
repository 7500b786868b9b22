//! One animator as a [`Group`]. With no other character to share its lanes, it fills them with its own bones and legs.

use anim_math::lanes::{self, Q, V3};
use anim_math::{Side, Vec3, curve, rotation};
use fearless_simd::Simd;
use foot_shape::LegPose;
use muscle_space::GoalSettings;
use muscle_space::kernels::{self, Bones, Build};
use muscle_space::{Bone, Limb, Placement, Posture, Rig};
use skill_layers::{Character, CloneError};

use crate::dofs::Attractor;
use crate::feet::{Footwork, LockMemory};
use crate::sample::Sample;
use crate::stepping::Stepping;
use crate::tick::Group;
use crate::walker::Walker;
use crate::{AnimatorSettings, BodyDofs};

/// All of an animator that a tick changes.
pub(crate) struct State {
    pub character: Character,
    pub sample: Sample,
    pub walker: Walker,
    pub posture: Posture,
    /// How far each foot is taken from its lock, by a skill that reaches or a body that lies on a slope.
    reaching: [f32; 2],
    /// The left foot's lock in lane 0, and the right one's in lane 1.
    pub locks: LockMemory<4>,
    stepping: Stepping,
    /// That of its rig.
    size: f32,
}

impl State {
    pub(crate) fn new(character: Character, sample: Sample, size: f32) -> Self {
        let (walker, posture, reaching, locks, stepping) = Default::default();
        Self { character, sample, walker, posture, reaching, locks, stepping, size }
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

    fn sample(&mut self, _: usize) -> &mut Sample {
        &mut self.state.sample
    }

    #[inline(always)]
    fn bones(&mut self) -> (&[Sample], &mut Bones<f32>) {
        (std::slice::from_ref(&self.state.sample), &mut self.state.posture.bones)
    }

    #[inline(always)]
    fn blend(&mut self, dt_s: f64) {
        let State { character, sample, walker, stepping, size, .. } = self.state;
        character.set_base(self.dofs.root, walker.place());
        let wants_goals = self.settings.goals.weights.iter().any(|&weight| weight > 0.0);
        if wants_goals != sample.goals.0.is_some() {
            self.dofs.want_goals(character, wants_goals);
        }
        character.update(dt_s);
        self.dofs.read(character, sample);
        if self.settings.takes_steps && self.settings.lock.is_some() && sample.body.lying < 0.5 {
            stepping.advance(walker.strays(), walker.heading(), *size, dt_s as f32, sample);
        } else {
            *stepping = Stepping::default();
        }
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
        *reaching = [lie_along_ground(rig, walker, sample.body.lying, posture); 2];
        let handling = character.get(self.dofs.handling).copied().unwrap_or_default();
        let aimed = handling.turn_spine(rig, walker.place(), sample.body.pelvis.rotation, posture);
        if let Some(gaze) = target(self.dofs.gaze) {
            let mut weights = self.settings.gaze.scaled(gaze.weight);
            weights.spine *= 1.0 - aimed;
            weights.chest *= 1.0 - aimed;
            muscle_space::look_at(rig, posture, walker.place().inverse().point(gaze.place.position), &weights);
        }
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
        handling.take_hold(rig, goals.stretch, posture);
    }

    #[inline(always)]
    fn plant(&mut self, work: &Footwork) {
        const LEGS: [[Bone; 4]; 2] = [Bone::leg(Side::Left), Bone::leg(Side::Right)];
        let State { walker, posture, reaching: [left, right], locks, stepping, size, .. } = self.state;
        let mut feet =
            [walker.foot(Side::Left, 1.0 - *left, work.dt_s), walker.foot(Side::Right, 1.0 - *right, work.dt_s)];
        for (side, foot) in feet.iter_mut().enumerate() {
            foot.shift.y += stepping.lift_m(side) * *size;
        }
        let (lanes, mut work) = (lanes::four(self.simd), *work);
        work.lock.blend_s = stepping.catch_up_s(work.lock.blend_s);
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

/// Tilts a body that is down to the slope under its root. It returns how far that takes the feet from their locks.
fn lie_along_ground(rig: &Rig, walker: &Walker, lying: f32, posture: &mut Posture) -> f32 {
    /// On a slope of this angle, the feet go wholly with the body.
    const STEEP: f32 = 0.1;
    if lying <= 0.0 {
        return 0.0;
    }
    let tilt =
        rotation::to_vector(rotation::arc(Vec3::y(), walker.place().rotation.inverse() * walker.ground_normal()));
    let (turn, hips) = (rotation::from_vector(tilt * lying.min(1.0)), posture.position(Bone::Hips));
    // It lies on the ground under its root, and no longer stands on that under its feet.
    let lift = Vec3::y() * walker.lift_m();
    let ground = lift.lerp(&(Vec3::y() * walker.ground_m()), lying.min(1.0));
    rig.move_bone(posture, Bone::Hips, ground + turn * (hips - lift), turn * posture.turn(Bone::Hips));
    lying.min(1.0) * curve::smoothstep(0.0, STEEP, tilt.norm())
}
