//! The constraints as one least-squares problem.

use crate::system::{System, Wide3};
use crate::{BodyTracks, LegReach, LegTracks, Solution};

const PELVIS: usize = 0;

/// The weight on each residual. Derivatives are per second, and no weight depends on the character's size.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DirectSettings {
    /// On the velocity of every offset.
    pub velocity: f32,
    /// On the acceleration of the pelvis's offset.
    pub pelvis_acceleration: f32,
    /// On the acceleration of a toe's offset.
    pub toe_acceleration: f32,
    /// On the pelvis's offset along the ground.
    pub pelvis_across: f32,
    /// On the pelvis's offset up and down.
    pub pelvis_up: f32,
    /// On the pelvis's offset along the ground at the first and the last frame, which keeps the clip's net travel.
    pub ends: f32,
    /// On a toe's offset.
    pub toe: f32,
    /// On a toe's offset minus the pelvis's.
    pub leg: f32,
    /// On a change of a planted leg's span, which is a crouch.
    pub span: f32,
    /// On a planted toe's velocity along the ground.
    pub slide: f32,
    /// On a toe's height where it is planted, or would sink.
    pub height: f32,
    /// On a span beyond both the input's and 98.5% of the leg.
    pub overreach: f32,
    /// How many times the last three are linearised and the problem solved.
    pub rounds: usize,
}

impl Default for DirectSettings {
    fn default() -> Self {
        Self {
            velocity: 1.0,
            pelvis_acceleration: 0.1,
            toe_acceleration: 0.03,
            pelvis_across: 2.5,
            pelvis_up: 3.0,
            ends: 30.0,
            toe: 0.3,
            leg: 2.0,
            span: 10.0,
            slide: 100.0,
            height: 200.0,
            overreach: 150.0,
            rounds: 4,
        }
    }
}

/// Finds the smallest and smoothest change that plants the toes. A clip with no contacts, or one frame, is unchanged.
pub fn solve_directly(clip: &BodyTracks, weights: &DirectSettings) -> Solution {
    let mut solution = clip.unchanged();
    if !clip.has_work() {
        return solution;
    }
    let mut system = System::new(clip);
    let mut offsets = vec![[Wide3::zeros(); 3]; clip.pelvis.len()];
    for round in 0..weights.rounds {
        ask_for_little_change(&mut system, clip.rate.hertz(), weights);
        let ends = if clip.cycle.is_some() { &[][..] } else { &[0, offsets.len() - 1] };
        for (&frame, along) in ends.iter().flat_map(|frame| [(frame, Wide3::x()), (frame, Wide3::z())]) {
            system.ask(weights.ends * (clip.rate.hertz() as f32).sqrt(), [(frame, PELVIS, 1.0)], along, 0.0);
        }
        for (toe, leg) in (1..).zip(&clip.legs) {
            ask_for_footing(&mut system, leg, toe, clip.rate.hertz(), weights, (round > 0).then_some(&offsets));
            leg.reach.iter().for_each(|reach| ask_for_reach(&mut system, leg, reach, toe, weights, &offsets));
        }
        system.solve(&mut offsets);
    }
    for (frame, offsets) in offsets.iter().enumerate() {
        solution.pelvis[frame] += offsets[PELVIS].cast();
        for side in 0..2 {
            let toe = &mut solution.toes[side][frame];
            *toe += offsets[1 + side].cast();
            toe.y = toe.y.max(clip.legs[side].min_height_m[frame]);
        }
    }
    solution
}

fn ask_for_little_change(system: &mut System, hertz: f64, weights: &DirectSettings) {
    for frame in system.starts(0) {
        for particle in 0..3 {
            let (stay, acceleration) = match particle {
                PELVIS => {
                    ([weights.pelvis_across, weights.pelvis_up, weights.pelvis_across], weights.pelvis_acceleration)
                }
                _ => ([weights.toe; 3], weights.toe_acceleration),
            };
            system.ask_for_none(stay, [(frame, particle, 1.0)]);
            if particle != PELVIS {
                system.ask_for_none([weights.leg; 3], [(frame, particle, 1.0), (frame, PELVIS, -1.0)]);
            }
            if system.starts(1).contains(&frame) {
                system.ask_for_none([weights.velocity; 3], [(frame, particle, -hertz), (frame + 1, particle, hertz)]);
            }
            if system.starts(2).contains(&frame) {
                let parts = [(0, 1.0), (1, -2.0), (2, 1.0)]
                    .map(|(step, factor)| (frame + step, particle, factor * hertz * hertz));
                system.ask_for_none([acceleration; 3], parts);
            }
        }
    }
}

/// `offsets` is the last round's, which shows where a swinging toe would sink.
fn ask_for_footing(
    system: &mut System,
    leg: &LegTracks,
    toe: usize,
    hertz: f64,
    weights: &DirectSettings,
    offsets: Option<&Vec<[Wide3; 3]>>,
) {
    for frame in system.starts(0) {
        let lift = f64::from(leg.min_height_m[frame] - leg.toe[frame].y);
        if leg.planted[frame] || offsets.is_some_and(|offsets| offsets[frame][toe].y < lift) {
            system.ask(weights.height, [(frame, toe, 1.0)], Wide3::y(), lift);
        }
        if leg.planted[frame] && leg.planted.get(frame + 1) == Some(&true) {
            let step = (leg.toe[frame + 1] - leg.toe[frame]).cast::<f64>();
            for along in [Wide3::x(), Wide3::z()] {
                system.ask(
                    weights.slide,
                    [(frame, toe, -hertz), (frame + 1, toe, hertz)],
                    along,
                    -step.dot(&along) * hertz,
                );
            }
        }
    }
}

fn ask_for_reach(
    system: &mut System,
    leg: &LegTracks,
    reach: &LegReach,
    toe: usize,
    weights: &DirectSettings,
    offsets: &[[Wide3; 3]],
) {
    for frame in system.starts(0) {
        let before = (reach.ankle[frame] - reach.hip[frame]).cast::<f64>();
        let now = before + offsets[frame][toe] - offsets[frame][PELVIS];
        let Some(along) = now.try_normalize(1e-12) else { continue };
        let (span, parts) = (f64::from(reach.span_m[frame]), [(frame, toe, 1.0), (frame, PELVIS, -1.0)]);
        let longest = span.max(0.985 * f64::from(reach.length_m));
        if leg.planted[frame] {
            system.ask(weights.span, parts, along, span - before.dot(&along));
        }
        if now.norm() > longest * (1.0 + 1e-6) {
            system.ask(weights.overreach, parts, along, longest - before.dot(&along));
        }
    }
}
