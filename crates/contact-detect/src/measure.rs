//! How well feet keep their footing.

use anim_math::{Side, Vec3, filter, horizontal};

use crate::{Feet, Footholds, Part};

/// Slide and sink, at the clip's own size.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Footing {
    /// How many times toes are planted.
    pub stances: usize,
    /// The mean speed of planted toes along the ground, taken over thirtieths of a second.
    pub slide_m_s: f32,
    /// The greatest such speed.
    pub worst_slide_m_s: f32,
    /// The frame of the greatest speed.
    pub worst_frame: usize,
    /// The deepest that the toes go under their ground.
    pub sink_m: f32,
}

/// Measures the toes against `footholds`. On a treadmill, slide is measured against the belt.
pub fn measure(feet: &Feet, footholds: &Footholds) -> Footing {
    let (rate, belt) = (feet.rate(), footholds.treadmill(feet));
    let step = rate.whole_frames(1.0 / 30.0);
    let (mut footing, mut speeds) = (Footing::default(), Vec::new());
    for side in Side::BOTH {
        let toes = feet.track(side, Part::Toes);
        for run in filter::runs(&footholds.planted[side.index()]) {
            footing.stances += 1;
            for frame in run.start + step..run.end.min(toes.len()) {
                let velocity = horizontal(toes[frame] - toes[frame - step]) / rate.time_s(step) as f32;
                let speed = (velocity - belt.as_ref().map_or(Vec3::zeros(), |belt| belt[frame])).norm();
                if speed > footing.worst_slide_m_s {
                    (footing.worst_slide_m_s, footing.worst_frame) = (speed, frame);
                }
                speeds.push(speed);
            }
        }
        let depths = toes.iter().zip(&footholds.ground_m[side.index()]).map(|(toe, ground)| ground - toe.y);
        footing.sink_m = depths.fold(footing.sink_m, f32::max);
    }
    Footing { slide_m_s: filter::mean(speeds).unwrap_or(0.0), ..footing }
}
