//! The published position-based relaxation.

use anim_math::{Vec3, normalize_or};

use crate::{BodyTracks, Solution};

/// The published constants. They were chosen for 60 Hz, and the result depends on the frame rate.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SweepSettings {
    /// How many times the clip is swept.
    pub sweeps: usize,
    /// The share of a contact's error that one sweep removes.
    pub hard: f32,
    /// The share of any other error that one sweep removes.
    pub soft: f32,
}

impl Default for SweepSettings {
    fn default() -> Self {
        Self { sweeps: 25_000, hard: 0.9, soft: 0.05 }
    }
}

/// Relaxes the clip towards its constraints. A clip with no contacts, or one frame, is unchanged.
pub fn sweep(clip: &BodyTracks, settings: &SweepSettings) -> Solution {
    let mut solution = clip.unchanged();
    if !clip.has_work() {
        return solution;
    }
    let SweepSettings { sweeps, hard, soft } = *settings;
    let Solution { pelvis, toes } = &mut solution;
    let last = pelvis.len() - 1;
    let spans = clip
        .legs
        .map(|leg| leg.toe.iter().zip(clip.pelvis).map(|(toe, pelvis)| (toe - pelvis).norm()).collect::<Vec<_>>());
    for _ in 0..sweeps {
        for frame in 0..=last {
            if frame > 0 {
                let goals = follow(pelvis, clip.pelvis, frame);
                pull(pelvis, frame, goals, soft);
            }
            for ((leg, toe), spans) in clip.legs.iter().zip(&mut *toes).zip(&spans) {
                if let Some(before) = frame.checked_sub(1) {
                    let heights = [leg.min_height_m[before], leg.min_height_m[frame]];
                    if leg.planted[before] && leg.planted[frame] {
                        let middle = (toe[before] + toe[frame]) / 2.0;
                        pull(toe, frame, heights.map(|height| Vec3::new(middle.x, height, middle.z)), hard);
                    } else {
                        let goals = follow(toe, leg.toe, frame);
                        pull(
                            toe,
                            frame,
                            [0, 1].map(|n| Vec3::new(goals[n].x, goals[n].y.max(heights[n]), goals[n].z)),
                            soft,
                        );
                    }
                }
                let to_toe = toe[frame] - pelvis[frame];
                let excess = to_toe - normalize_or(to_toe, -Vec3::y()) * spans[frame];
                pelvis[frame] += excess * soft;
                toe[frame] -= excess * soft;
            }
        }
        if let Some(cycle) = clip.cycle {
            for track in toes.iter_mut().chain([&mut *pelvis]) {
                track[0] = (track[0] + cycle.inverse().point(track[last])) / 2.0;
                track[last] = cycle.point(track[0]);
            }
        } else {
            // Nothing else ties the clip to its place, and its net travel would shrink.
            for frame in [0, last] {
                (pelvis[frame].x, pelvis[frame].z) = (clip.pelvis[frame].x, clip.pelvis[frame].z);
            }
        }
    }
    solution
}

/// Where each of two neighbouring particles would be, going by the other and the source's step.
fn follow(track: &[Vec3], source: &[Vec3], frame: usize) -> [Vec3; 2] {
    let step = source[frame] - source[frame - 1];
    [track[frame] - step, track[frame - 1] + step]
}

fn pull(track: &mut [Vec3], frame: usize, goals: [Vec3; 2], share: f32) {
    for (particle, goal) in track[frame - 1..=frame].iter_mut().zip(goals) {
        *particle += (goal - *particle) * share;
    }
}
