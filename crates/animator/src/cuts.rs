//! What steering needs of a mix: cuts from any frame to any other that don't show, and warps of its root motion.
#![allow(missing_docs)]

use anim_math::{Vec3, lanes, rotation};
use muscle_space::Muscle;
use skill_layers::Value;

use crate::Clip;
use crate::sample::Sample;
use crate::span::Span;

/// The muscles, and then the pelvis's place and turn, the root's velocity, and its rate of turn.
const NUMBERS: usize = (Muscle::COUNT + 10).next_multiple_of(16);
const PELVIS: usize = Muscle::COUNT;
const PELVIS_TURN: usize = PELVIS + 3;
const VELOCITY: usize = PELVIS_TURN + 3;
const TURN_RATE: usize = VELOCITY + 3;
/// Velocities are taken over this long.
pub(crate) const MOMENT_S: f64 = 1.0 / 30.0;

/// A critically damped spring, as the factors that take it through one step.
#[derive(Clone, Copy, Debug)]
pub struct Spring {
    rate: f32,
    dt_s: f32,
    kept: f32,
}

impl Spring {
    #[inline]
    pub fn new(half_life_s: f32, dt_s: f32) -> Self {
        let rate = 2.0 * std::f32::consts::LN_2 / half_life_s.max(1e-3);
        Self { rate, dt_s, kept: lanes::exp_negative(rate * dt_s) }
    }

    /// What is left of a gap to its goal, and of the gap's rate of change.
    #[inline(always)]
    pub fn step(&self, gap: f32, change: f32) -> (f32, f32) {
        // It would otherwise end among the tiniest numbers, on which arithmetic is slow, and stay there.
        if gap.abs() + change.abs() < 1e-12 {
            return (0.0, 0.0);
        }
        let push = (change + gap * self.rate) * self.dt_s;
        ((gap + push) * self.kept, (change - push * self.rate) * self.kept)
    }

    /// The gap's integral over the step.
    #[inline]
    pub fn summed(&self, gap: f32, change: f32) -> f32 {
        let (gap_after, change_after) = self.step(gap, change);
        (change - change_after + 2.0 * self.rate * (gap - gap_after)) / (self.rate * self.rate)
    }
}

/// What is added to a mix's root motion, in leg lengths and in the root's own heading.
#[derive(Clone, Copy, Debug, Default)]
pub struct Warp {
    /// By what share of itself the stride grows.
    pub lengthening: f32,
    pub velocity: Vec3,
    pub turn_rate: f32,
}

#[derive(Clone, Debug)]
pub struct Cuts {
    pub warp: Warp,
    pub half_life_s: f32,
    /// The root's velocity and rate of turn in the last tick, before the warp.
    pub played: (Vec3, f32),
    /// How far what shows is from what the clip has, and how fast that changes.
    gaps: [f32; NUMBERS],
    changes: [f32; NUMBERS],
}

impl Default for Cuts {
    fn default() -> Self {
        Self { warp: Warp::default(), half_life_s: 0.1, played: Default::default(), gaps: [0.0; _], changes: [0.0; _] }
    }
}

impl Cuts {
    pub(crate) fn clear(&mut self) {
        *self = Self { half_life_s: self.half_life_s, ..Self::default() };
    }

    /// Takes up the gap of a cut. Each side has its poses half a moment before the cut, and half a moment after.
    pub(crate) fn add(&mut self, old: [Sample; 2], [new_before, new_after]: [Sample; 2]) {
        let before = difference(&old[0], new_before);
        let after = difference(&old[1], new_after);
        for n in 0..NUMBERS {
            // Twists that are half a turn apart may be joined one way before, and the other way after.
            let change = Some(after[n] - before[n]).filter(|change| change.abs() < 1.0 && n < VELOCITY);
            self.gaps[n] += before[n] + change.unwrap_or(0.0) / 2.0;
            self.changes[n] += change.unwrap_or(0.0) / MOMENT_S as f32;
        }
    }

    /// Lets the gaps of earlier cuts close by one tick, and adds them and the warp to `sample`.
    #[inline(always)]
    pub(crate) fn apply(&mut self, dt_s: f32, sample: &mut Sample) {
        let spring = Spring::new(self.half_life_s, dt_s);
        for (gap, change) in self.gaps.iter_mut().zip(&mut self.changes) {
            let (next_gap, next_change) = spring.step(*gap, *change);
            // Numbers that have all but vanished are slow to work with.
            let shows = next_gap.abs() + next_change.abs() > 1e-9;
            (*gap, *change) = if shows { (next_gap, next_change) } else { (0.0, 0.0) };
        }
        sample.muscles.values.iter_mut().zip(&self.gaps[..PELVIS]).for_each(|(value, gap)| *value += gap);
        let (body, vector) = (&mut sample.body, |at: usize| Vec3::from_column_slice(&self.gaps[at..at + 3]));
        body.pelvis.position += vector(PELVIS);
        body.pelvis.rotation = rotation::from_vector(vector(PELVIS_TURN)) * body.pelvis.rotation;
        self.played = (body.velocity + vector(VELOCITY), body.turn_rate + self.gaps[TURN_RATE]);
        body.velocity = self.played.0 * (1.0 + self.warp.lengthening) + self.warp.velocity;
        body.turn_rate = self.played.1 + self.warp.turn_rate;
        body.lengthening = self.warp.lengthening;
    }
}

/// What has to be added to `new` to give `old`.
fn difference(old: &Sample, mut new: Sample) -> [f32; NUMBERS] {
    new.muscles.turns_to(&old.muscles).add_to(&mut new.muscles);
    let mut gaps: [f32; NUMBERS] = std::array::from_fn(|n| old.muscles.values[n] - new.muscles.values[n]);
    let (old, new) = (old.body, new.body);
    let turn = rotation::to_vector(old.pelvis.rotation * new.pelvis.rotation.inverse());
    let vectors = [old.pelvis.position - new.pelvis.position, turn, old.velocity - new.velocity];
    gaps[PELVIS..].fill(0.0);
    gaps[PELVIS..TURN_RATE].iter_mut().zip(vectors.iter().flatten()).for_each(|(gap, value)| *gap = *value);
    gaps[TURN_RATE] = old.turn_rate - new.turn_rate;
    gaps
}

impl Clip {
    /// Averages `sample` with the pose half a frame later. That halves the corner which each frame makes in a joint's
    /// path, and which a faster rate sharpens.
    #[inline(always)]
    pub(crate) fn round_off(&self, span: &Span, sample: &mut Sample) {
        let to_s = span.to_s + self.muscle_clip().info().rate.time_s(1) / 2.0;
        let later = self.played(&Span { from_s: to_s, to_s, speed: 0.0, ..*span }, 1.0, false);
        sample.muscles.blend(&later.muscles, 0.5);
        sample.body.pelvis = sample.body.pelvis.blend(&later.body.pelvis, 0.5);
    }
}
