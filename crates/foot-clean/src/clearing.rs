//! A shoe's way of clearing the floor, followed smoothly through a clip.

use anim_math::{Rigid, Side, Vec3, filter, rotation};
use contact_detect::Footholds;
use foot_shape::Cleared;

use crate::legs::{Legwork, Targets};

const SMOOTHING_S: f32 = 0.03;

/// What one shoe needs in each frame.
pub(crate) struct Clearing {
    pub turns: Vec<Cleared>,
    /// How far above its usual least height the pivot must be.
    pub lifts_m: Vec<f32>,
}

impl Clearing {
    pub(crate) fn none(frames: usize) -> Self {
        Self { turns: vec![Cleared::default(); frames], lifts_m: vec![0.0; frames] }
    }

    /// `targets` is a first solve, which knew nothing of the shoes.
    pub(crate) fn new(
        side: Side,
        body: &Legwork,
        targets: &Targets,
        footholds: &Footholds,
        cycle: Option<Rigid>,
    ) -> Self {
        let (leg, shoe) = (&body.legs[side.index()], &body.shoes[side.index()]);
        let (pivots, ground) = (&targets.toes[side.index()], &footholds.ground_m[side.index()]);
        // The shape of a raised support is unknown, and a heel may rightly hang below a rung, so only the floor is cleared.
        let floor_m = floor_m(footholds);
        let floor = |frame: usize| floor_m.min(ground[frame]);
        let room_m = |frame: usize| pivots[frame].y - floor(frame);
        let smoothed = |seconds: f32, vector_at: &dyn Fn(usize) -> Vec3| {
            let vectors: Vec<Vec3> = (0..pivots.len()).map(vector_at).collect();
            let mut smooth = filter::gaussian(&vectors, body.rate.frames(seconds));
            if let (Some(cycle), &[first, .., last]) = (cycle, &smooth[..]) {
                filter::close_gap(&mut smooth, last - cycle.rotation * first, body.rate.whole_frames(4.0 * seconds));
            }
            smooth
        };

        let unfolding = smoothed(2.0 * SMOOTHING_S, &|frame| {
            let pivot = pivots[frame] - (targets.pelvis[frame] - body.pelvis[frame]);
            let to_ankle = leg.ankle[frame] - leg.toe[frame];
            let folded_m = (leg.ankle[frame] - leg.hip[frame]).norm() - (pivot + to_ankle - leg.hip[frame]).norm();
            shoe.unfolding_turn(leg.foot_turn[frame], to_ankle, folded_m)
        });
        let foot_turns =
            smoothed(SMOOTHING_S, &|frame| shoe.heel_turn(leg.foot_turn[frame], unfolding[frame], room_m(frame)));
        let toes_turns = if shoe.has_toes {
            smoothed(SMOOTHING_S, &|frame| shoe.toes_turn(leg.toes_turn[frame], room_m(frame)))
        } else {
            foot_turns.clone()
        };
        let cleared = |(foot, toes)| Cleared { foot: rotation::from_vector(foot), toes: rotation::from_vector(toes) };
        let turns: Vec<Cleared> = foot_turns.into_iter().zip(toes_turns).map(cleared).collect();

        let lifts = smoothed(SMOOTHING_S, &|frame| {
            let Cleared { foot, toes } = turns[frame];
            let overhang_m = shoe.overhang_m(foot * leg.foot_turn[frame], toes * leg.toes_turn[frame]);
            Vec3::y() * (overhang_m - (ground[frame] - floor(frame))).max(0.0)
        });
        Self { turns, lifts_m: lifts.iter().map(|lift| lift.y).collect() }
    }
}

/// The lowest ground that a foot stands on. Any that is lower is a pit, into which it falls.
fn floor_m(footholds: &Footholds) -> f32 {
    let frames = footholds.ground_m.iter().flatten().zip(footholds.planted.iter().flatten());
    frames.filter(|(_, is_planted)| **is_planted).map(|(&ground, _)| ground).fold(f32::MAX, f32::min)
}
