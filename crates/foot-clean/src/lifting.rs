//! Generated feet often glide from one stance to the next. Lifted a little, they step.

use anim_math::{HUMAN_LEG_M, Vec3, curve, filter, horizontal};

use crate::legs::Legwork;

/// At human size, a toe that moves is at least this far above where it stands. Any lower reads as skating.
const CLEARANCE_M: f32 = 0.05;
/// It begins to rise at the first speed, and is clear at the second.
const SPEEDS_M_S: [f32; 2] = [0.25, 0.5];
const SMOOTHING_S: f32 = 0.03;

/// How far above the ground one foot's toes must be in each frame, if they go along `toes`.
pub(crate) fn lifts_m(body: &Legwork, toes: &[Vec3], planted: &[bool]) -> Vec<f32> {
    let size = body.leg_length_m / HUMAN_LEG_M;
    let needed = |frame: usize| {
        let neighbours = [frame.saturating_sub(1), (frame + 1).min(toes.len() - 1)];
        let step_m =
            neighbours.map(|other| horizontal(toes[other] - toes[frame]).norm()).into_iter().fold(0.0, f32::max);
        CLEARANCE_M * size * curve::smoothstep(SPEEDS_M_S[0], SPEEDS_M_S[1], step_m * body.rate.hertz() as f32 / size)
    };
    let needed: Vec<f32> = (0..toes.len()).map(needed).collect();
    let smooth = filter::gaussian(&needed, body.rate.frames(SMOOTHING_S));
    smooth.into_iter().zip(planted).map(|(lift_m, &is_planted)| if is_planted { 0.0 } else { lift_m }).collect()
}
