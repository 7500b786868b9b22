//! Two hands that hold one thing: they keep a steady distance while they move.

use anim_math::{Vec3, curve, filter};
use body_shape::Shape;
use clip_format::{BodyPart, Rest, Touch};
use muscle_space::Bone;

use crate::Played;
use crate::grid::Grid;
use crate::performer::{Performance, Performer};
use crate::skin::hand_width_m;

/// A grip shows within this time before and after a moment.
const REACH_S: f32 = 0.25;
/// For a person 1.75 m tall, each of these is sure at its first value and out of the question at its second.
const APART_M: [f32; 2] = [0.4, 0.5];
const CHANGE_M: [f32; 2] = [0.025, 0.045];
/// Hands that are this low are crawling.
const HEIGHT_M: [f32; 2] = [0.4, 0.25];
/// How far both hands go about the body. Hands that hang or rest are steady too.
const WAY_M: [f32; 2] = [0.4, 0.25];

/// In a swing that goes so far, the wrists roll over each other, and the palms' distance is not steady.
const SWING_M: [f32; 2] = [1.0, 0.7];
const SWUNG_APART_M: [f32; 2] = [0.2, 0.26];
/// A capture's skeleton is not its actor's, so hands that held a club fist on fist may be this far apart.
const FIST_ON_FIST_M: [f32; 2] = [0.16, 0.2];

/// How surely the hands grip through a clip, from 0 to 1.
pub(crate) struct Grips {
    sureness: Vec<f32>,
    samples: Grid,
}

impl Grips {
    pub(crate) fn find(played: &Played, performer: &Performer, samples: Grid) -> Self {
        let steps = samples.count - 1;
        let hands = |sample: usize| {
            let source = performer.at(played.time_s(samples.frame(sample)));
            let [left, right] = source.figure.palms.map(|palm| palm - source.figure.at(Bone::Hips));
            let height_m = source.figure.palms[0].y.min(source.figure.palms[1].y);
            ((right - left).norm(), (left + right) / 2.0, height_m)
        };
        let (distances_m, middles, heights_m): (Vec<f32>, Vec<Vec3>, Vec<f32>) = (0..=steps).map(hands).collect();
        let reach = (REACH_S / samples.step_s).round().max(1.0) as usize;
        let within = |[sure, out]: [f32; 2], value: f32| curve::smoothstep(0.0, 1.0, (value - out) / (sure - out));
        let judge = |sample: usize| {
            let near = sample.saturating_sub(reach)..=(sample + reach).min(steps);
            let least_m = distances_m[near.clone()].iter().copied().fold(f32::MAX, f32::min);
            let most_m = distances_m[near.clone()].iter().copied().fold(0.0, f32::max);
            let way_m = middles[near].windows(2).map(|pair| (pair[1] - pair[0]).norm()).sum();
            let steady = within(APART_M, most_m) * within(CHANGE_M, most_m - least_m);
            let steady = steady.max(within(SWUNG_APART_M, most_m) * within(SWING_M, way_m));
            let steady = steady * within(HEIGHT_M, heights_m[sample]);
            (steady, steady * within(WAY_M, way_m))
        };
        let (steady, mut sureness): (Vec<f32>, Vec<f32>) = (0..=steps).map(judge).unzip();
        // Hands that have shown a grip keep it for as long as they are steady, as before a golfer's swing.
        for (sample, known) in (1..=steps).map(|at| (at, at - 1)).chain((0..steps).rev().map(|at| (at, at + 1))) {
            sureness[sample] = sureness[sample].max(sureness[known].min(steady[sample]));
        }
        Self { sureness: filter::gaussian(&sureness, reach as f32 / 3.0), samples }
    }

    /// Of two fists on a club, one is beside the other's wrist, and doesn't hold that.
    pub(crate) fn explains(&self, touch: &Touch, played: &Played, performer: &Performer) -> bool {
        let middle_s = (touch.start_s + touch.end_s) / 2.0;
        let is_on_forearm = matches!(touch.on, Rest::Part(BodyPart::Forearm(_)));
        let frame = played.motion.rate().frames(middle_s).round() as usize;
        is_on_forearm && self.at(frame) * closeness(&performer.at(middle_s.into())) > 0.5
    }

    pub(crate) fn at(&self, frame: usize) -> f32 {
        curve::catmull_rom(&self.sureness, self.samples.place(frame)).unwrap_or(0.0).clamp(0.0, 1.0)
    }
}

/// How surely two hands that grip touch each other. A source with a skin shows that itself.
pub(crate) fn closeness(source: &Performance) -> f32 {
    let apart_m = (source.figure.palms[1] - source.figure.palms[0]).norm();
    if source.arms().is_some() { 0.0 } else { 1.0 - curve::smoothstep(FIST_ON_FIST_M[0], FIST_ON_FIST_M[1], apart_m) }
}

/// The way from the left palm to the right one, for a `shape` that holds what the source does.
pub(crate) fn between_palms(source: &Performance, shape: &Shape) -> Vec3 {
    let [left, right] = source.figure.palms;
    let (between, wider_m) = match source.arms() {
        Some(arms) => (arms.between_palms, hand_width_m(shape) - arms.hand_width_m),
        None => (right - left, closeness(source) * (hand_width_m(shape) - (right - left).norm()).min(0.0)),
    };
    between * (1.0 + wider_m / between.norm().max(0.03)).max(0.3) * shape.size()
}
