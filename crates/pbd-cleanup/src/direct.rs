//! The constraints as one least-squares problem.

use crate::system::{System, Wide3};
use crate::{BodyTracks, LegReach, LegTracks, Solution};

const PELVIS: usize = 0;
/// The system takes 1.5 kB a frame, so a longer clip than this is solved a window at a time. Each looks this far into
/// the next, which then starts from what it found.
const WINDOW_FRAMES: usize = 16_384;
const LOOK_AHEAD_FRAMES: usize = 4096;
/// The weight that holds a window's first two frames, which give its place and its velocity. It is counted as one on an
/// acceleration is, so that it outweighs those at any rate.
const HOLD: f32 = 100.0;

type Offsets = [Wide3; 3];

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
    let frames = clip.pelvis.len();
    let mut window = 0..if clip.cycle.is_some() { frames } else { frames.min(WINDOW_FRAMES) };
    let mut offsets = Vec::new();
    while !window.is_empty() {
        let ends @ [_, is_last] = [window.start == 0, window.end == frames];
        offsets.resize(window.len(), [Wide3::zeros(); 3]);
        solve_window(&clip.part(window.clone()), ends, weights, &mut offsets);
        let next = if is_last { frames } else { window.end - LOOK_AHEAD_FRAMES };
        for (frame, offsets) in (window.start..).zip(offsets.drain(..next - window.start)) {
            solution.pelvis[frame] += offsets[PELVIS].cast();
            for side in 0..2 {
                let toe = &mut solution.toes[side][frame];
                *toe += offsets[1 + side].cast();
                toe.y = toe.y.max(clip.legs[side].min_height_m[frame]);
            }
        }
        window = next..frames.min(next + WINDOW_FRAMES);
    }
    solution
}

/// `ends` says whether the window has the clip's first frame, and its last. Without the first, it goes on from `offsets`.
fn solve_window(clip: &BodyTracks, ends: [bool; 2], weights: &DirectSettings, offsets: &mut [Offsets]) {
    let (mut system, hertz) = (System::new(clip), clip.rate.hertz());
    let held = offsets[..if ends[0] { 0 } else { 2 }].to_vec();
    let ends = [0, offsets.len() - 1].into_iter().zip(ends).filter(|&(_, is_end)| is_end && clip.cycle.is_none());
    for round in 0..weights.rounds {
        // All that a frame asks is added while its rows are in the cache.
        for frame in system.starts(0) {
            ask_for_little_change(&mut system, frame, hertz, weights);
            for (toe, leg) in (1..).zip(&clip.legs) {
                let last_round = (round > 0).then_some(&offsets[frame]);
                ask_for_footing(&mut system, frame, (leg, toe), hertz, weights, last_round);
                if let Some(reach) = &leg.reach {
                    ask_for_reach(&mut system, frame, (leg, toe), reach, weights, &offsets[frame]);
                }
            }
        }
        for (frame, along) in ends.clone().flat_map(|(frame, _)| [(frame, Wide3::x()), (frame, Wide3::z())]) {
            system.ask(weights.ends * (hertz as f32).sqrt(), [(frame, PELVIS, 1.0)], along, 0.0);
        }
        for (frame, particles) in held.iter().enumerate() {
            for (particle, axis) in (0..3).flat_map(|particle| (0..3).map(move |axis| (particle, axis))) {
                let (weight, along) = (HOLD * (hertz * hertz) as f32, Wide3::ith(axis, 1.0));
                system.ask(weight, [(frame, particle, 1.0)], along, particles[particle][axis]);
            }
        }
        system.solve(offsets);
    }
}

fn ask_for_little_change(system: &mut System, frame: usize, hertz: f64, weights: &DirectSettings) {
    for particle in 0..3 {
        let (stay, acceleration) = match particle {
            PELVIS => ([weights.pelvis_across, weights.pelvis_up, weights.pelvis_across], weights.pelvis_acceleration),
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
            let parts =
                [(0, 1.0), (1, -2.0), (2, 1.0)].map(|(step, factor)| (frame + step, particle, factor * hertz * hertz));
            system.ask_for_none([acceleration; 3], parts);
        }
    }
}

/// `offsets` is the last round's, which shows where a swinging toe would sink.
fn ask_for_footing(
    system: &mut System,
    frame: usize,
    (leg, toe): (&LegTracks, usize),
    hertz: f64,
    weights: &DirectSettings,
    offsets: Option<&Offsets>,
) {
    let lift = f64::from(leg.min_height_m[frame] - leg.toe[frame].y);
    if leg.planted[frame] || offsets.is_some_and(|offsets| offsets[toe].y < lift) {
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

fn ask_for_reach(
    system: &mut System,
    frame: usize,
    (leg, toe): (&LegTracks, usize),
    reach: &LegReach,
    weights: &DirectSettings,
    offsets: &Offsets,
) {
    let before = (reach.ankle[frame] - reach.hip[frame]).cast::<f64>();
    let now = before + offsets[toe] - offsets[PELVIS];
    let Some(along) = now.try_normalize(1e-12) else { return };
    let (span, parts) = (f64::from(reach.span_m[frame]), [(frame, toe, 1.0), (frame, PELVIS, -1.0)]);
    let longest = span.max(0.985 * f64::from(reach.length_m));
    if leg.planted[frame] {
        system.ask(weights.span, parts, along, span - before.dot(&along));
    }
    if now.norm() > longest * (1.0 + 1e-6) {
        system.ask(weights.overreach, parts, along, longest - before.dot(&along));
    }
}
