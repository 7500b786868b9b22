//! How well feet keep their footing.

use anim_math::{Side, Vec3, filter, horizontal};

use crate::{Feet, Footholds, Part};

/// A toe within this of its usual lowest is on the floor, to the eye.
const LOW_M: f32 = 0.04;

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
    /// The median speed along the ground of whichever toe is slower. It needs no contacts, so missing one can't hide a
    /// slide. It is near zero in a walk, and high in a run, which is mostly flight.
    pub slower_toe_m_s: f32,
    /// The share of frames in which a toe is planted.
    pub planted_share: f32,
    /// The share of frames in which a toe is as low as toes usually get, planted or not.
    pub low_share: f32,
}

/// Measures the toes against `footholds`. On a treadmill, slide is measured against the belt.
pub fn measure(feet: &Feet, footholds: &Footholds) -> Footing {
    let (rate, belt) = (feet.rate(), footholds.treadmill(feet));
    let step = rate.whole_frames(1.0 / 30.0);
    let (mut footing, mut speeds) = (Footing::default(), Vec::new());
    let speed = |side: Side, frame: usize| {
        let toes = feet.track(side, Part::Toes);
        let velocity = horizontal(toes[frame] - toes[frame - step]) / rate.time_s(step) as f32;
        (velocity - belt.as_ref().map_or(Vec3::zeros(), |belt| belt[frame])).norm()
    };
    for side in Side::BOTH {
        let toes = feet.track(side, Part::Toes);
        for run in filter::runs(&footholds.planted[side.index()]) {
            footing.stances += 1;
            for frame in run.start + step..run.end.min(toes.len()) {
                let speed = speed(side, frame);
                if speed > footing.worst_slide_m_s {
                    (footing.worst_slide_m_s, footing.worst_frame) = (speed, frame);
                }
                speeds.push(speed);
            }
        }
        let depths = toes.iter().zip(&footholds.ground_m[side.index()]).map(|(toe, ground)| ground - toe.y);
        footing.sink_m = depths.fold(footing.sink_m, f32::max);
    }
    let frames = || 0..feet.frame_count();
    let slower = frames().skip(step).map(|frame| speed(Side::Left, frame).min(speed(Side::Right, frame)));
    let [left, right] = Side::BOTH.map(|side| feet.track(side, Part::Toes));
    let lower = || left.iter().zip(right).map(|(left, right)| left.y.min(right.y));
    let ground_m = filter::median(footholds.ground_m.iter().flatten().copied()).unwrap_or(0.0);
    // Toes that never come near the ground are in the air, however level they keep.
    let lowest_m = filter::percentile(lower(), 0.1).unwrap_or(0.0).min(ground_m + 2.0 * LOW_M * feet.size());
    let low_m = lowest_m + LOW_M * feet.size();
    let is_planted = |frame: usize| footholds.planted.iter().any(|planted| planted.get(frame) == Some(&true));
    Footing {
        slide_m_s: filter::mean(speeds).unwrap_or(0.0),
        slower_toe_m_s: filter::median(slower).unwrap_or(0.0),
        planted_share: filter::mean(frames().map(|frame| is_planted(frame).into())).unwrap_or(0.0),
        low_share: filter::mean(lower().map(|height| (height < low_m).into())).unwrap_or(0.0),
        ..footing
    }
}
