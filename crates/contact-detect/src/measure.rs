//! How well feet keep their footing.

use anim_math::{FrameRate, Side, Vec3, filter, horizontal};

use crate::{Feet, Footholds, Part};

/// A toe within this of its usual lowest is on the floor, to the eye.
const LOW_M: f32 = 0.04;
/// How high SMPL's toe joint is when it stands.
const TOE_JOINT_M: f32 = 0.01;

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
    /// The [`skating_ratio`] at human size, for toe joints that stand 1 cm above their ground.
    pub skating_ratio: f32,
}

/// The share of frames in which a toe is under 5 cm high in two frames running, and moves faster than 0.5 m/s both
/// between them and over five frames (Karunratanakul and others, 2023). The toes are in metres, over a floor at y = 0.
pub fn skating_ratio(toes: [&[Vec3]; 2], rate: FrameRate) -> f32 {
    const SKATING_HEIGHT_M: f32 = 0.05;
    const SKATING_M_S: f32 = 0.5;
    const WINDOW: usize = 5;
    let steps = toes[0].len().min(toes[1].len()).saturating_sub(1);
    let skates = |toe: &[Vec3], step: usize| {
        let speed = |step: usize| horizontal(toe[step + 1] - toe[step]).norm() * rate.hertz() as f32;
        let around = step.saturating_sub(WINDOW / 2)..(step + WINDOW / 2 + 1).min(steps);
        toe[step].y.max(toe[step + 1].y) < SKATING_HEIGHT_M
            && speed(step) > SKATING_M_S
            && around.map(speed).sum::<f32>() > SKATING_M_S * WINDOW as f32
    };
    filter::mean((0..steps).map(|step| toes.iter().any(|toe| skates(toe, step)).into())).unwrap_or(0.0)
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
                    footing.worst_slide_m_s = speed;
                    footing.worst_frame = frame;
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
    let above_ground = Side::BOTH.map(|side| {
        let toes = feet.track(side, Part::Toes).iter().zip(&footholds.ground_m[side.index()]);
        toes.map(|(toe, &ground)| (toe - Vec3::y() * ground) / feet.size() + Vec3::y() * TOE_JOINT_M)
            .collect::<Vec<_>>()
    });
    Footing {
        skating_ratio: skating_ratio([&above_ground[0], &above_ground[1]], rate),
        slide_m_s: filter::mean(speeds).unwrap_or(0.0),
        slower_toe_m_s: filter::median(slower).unwrap_or(0.0),
        planted_share: filter::mean(frames().map(|frame| is_planted(frame).into())).unwrap_or(0.0),
        low_share: filter::mean(lower().map(|height| (height < low_m).into())).unwrap_or(0.0),
        ..footing
    }
}
