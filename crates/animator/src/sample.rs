//! A pose in the parts that are blended apart, relative to its root.

use std::ops::Range;

use anim_math::{Rigid, Vec3};
use clip_format::Frame;
use muscle_space::{Muscle, MusclePose, Proportions, SHIFTING_BONES};
use skill_layers::{Value, impl_value};

/// The muscles of spine, head, both legs, both arms and both hands.
pub(crate) const GROUPS: [Range<usize>; 8] = [0..9, 9..21, 21..29, 29..37, 37..46, 46..55, 55..75, 75..95];

/// A contact further off than this is of no interest to the lock.
pub(crate) const FAR_CONTACT_S: f32 = 0.3;

pub(crate) fn group_of(muscle: Muscle) -> (usize, usize) {
    let group = GROUPS.partition_point(|group| group.end <= muscle.index());
    (group, muscle.index() - GROUPS[group].start)
}

/// One group's muscles. One that is absent has no weight in a blend.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Muscles {
    pub values: [f32; 20],
    pub present: u32,
}

impl Muscles {
    pub(crate) fn set(&mut self, slot: usize, value: f32) {
        (self.values[slot], self.present) = (value, self.present | 1 << slot);
    }
}

impl Value for Muscles {
    fn blend(&mut self, other: &Self, weight: f32) {
        for (slot, (own, other_value)) in self.values.iter_mut().zip(other.values).enumerate() {
            let weight = if self.present >> slot & 1 == 1 { weight } else { 1.0 };
            *own += (other_value - *own) * weight * (other.present >> slot & 1) as f32;
        }
        self.present |= other.present;
    }

    fn add_change(&mut self, from: &Self, to: &Self, factor: f32) {
        for (slot, own) in self.values.iter_mut().enumerate() {
            *own += (to.values[slot] - from.values[slot]) * factor * ((from.present & to.present) >> slot & 1) as f32;
        }
    }
}

/// Lengths are in the source's legs. The velocities are the root's, in its own heading.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Body {
    pub body: Rigid,
    pub pelvis: Rigid,
    pub hip_width: f32,
    pub scale: f32,
    pub velocity: Vec3,
    pub turn_rate: f32,
    pub shifts: [Vec3; SHIFTING_BONES.len()],
}
impl_value!(Body { body, pelvis, hip_width, scale, velocity, turn_rate, shifts });

/// What a clip says of a limb's end. The contacts mean nothing for a hand.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct End {
    pub goal: Rigid,
    /// Zero in a clip without goals, whose goal is then only a stand-in.
    pub goal_weight: f32,
    pub toes: f32,
    pub heel: f32,
    pub support: f32,
    pub next_contact_s: f32,
}
impl_value!(End { goal, goal_weight, toes, heel, support, next_contact_s });

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sample {
    pub muscles: [Muscles; GROUPS.len()],
    pub body: Body,
    pub ends: [End; 4],
}
impl_value!(Sample { muscles, body, ends });

impl Sample {
    pub(crate) fn new(Frame { pose, grounding, .. }: &Frame) -> Self {
        let Proportions { hip_width, scale } = pose.proportions;
        let body = Body {
            body: pose.body,
            pelvis: pose.pelvis.unwrap_or_default(),
            hip_width,
            scale,
            shifts: pose.shifts.unwrap_or_default(),
            ..Body::default()
        };
        let mut sample = Self { body, ..Self::default() };
        for (muscle, value) in pose.muscles().iter().filter_map(|muscle| Some((muscle, pose.get(muscle)?))) {
            let (group, slot) = group_of(muscle);
            sample.muscles[group].set(slot, value);
        }
        for (end, &goal) in sample.ends.iter_mut().zip(pose.goals.iter().flatten()) {
            (end.goal, end.goal_weight) = (goal, 1.0);
        }
        let feet = grounding.unwrap_or_default();
        for (side, end) in sample.ends[..2].iter_mut().enumerate() {
            (end.toes, end.heel, end.support) = (feet.contacts[side], feet.contacts[2 + side], feet.supports[side]);
            end.next_contact_s = FAR_CONTACT_S;
        }
        sample
    }

    pub(crate) fn write(&self, pose: &mut MusclePose) {
        for (range, group) in GROUPS.into_iter().zip(&self.muscles) {
            range.filter_map(Muscle::from_index).zip(group.values).for_each(|(muscle, value)| pose.set(muscle, value));
        }
        let Body { body, pelvis, hip_width, scale, shifts, .. } = self.body;
        (pose.body, pose.pelvis, pose.proportions) =
            (body, Some(pelvis), Proportions { hip_width, scale: scale.max(1e-3) });
        (pose.goals, pose.shifts) =
            (Some(self.ends.map(|end| end.goal)), (shifts != [Vec3::zeros(); _]).then_some(shifts));
    }

    /// The whole turns that bring each twist nearest to that of `reference`. Adding them changes no pose.
    pub(crate) fn turns_to(&self, reference: &Self) -> Turns {
        let mut turns = Turns::default();
        for (muscle, turn) in Muscle::all().filter_map(|muscle| Some((muscle, muscle.whole_turn()?))) {
            let (group, slot) = group_of(muscle);
            turns.0[group].set(
                slot,
                turn * ((reference.muscles[group].values[slot] - self.muscles[group].values[slot]) / turn).round(),
            );
        }
        turns
    }
}

/// Chosen when a blend starts and then kept, so that the blend takes the short way and never switches.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Turns([Muscles; GROUPS.len()]);

impl Turns {
    pub(crate) fn add_to(&self, sample: &mut Sample) {
        for (group, turns) in sample.muscles.iter_mut().zip(&self.0) {
            group.values.iter_mut().zip(turns.values).for_each(|(value, turn)| *value += turn);
        }
    }
}
