//! Keeps the whole shoe above the ground, and not only its joints.
//!
//! Foot and toes turn about the toe joint by the least that clears, and what remains is lifted. Lifting alone would
//! make a character with big boots hover and crouch.

use anim_math::{Quat, Side, Vec3, filter, rotation};
use contact_detect::Footholds;
use muscle_space::{Bone, Rig};

use crate::legs::Body;
use crate::targets::Targets;

const SMOOTHING_S: f32 = 0.03;
const MOST_FOOT_TURN: f32 = 0.6;
const MOST_TOES_TURN: f32 = 1.2;

/// What one shoe needs in each frame.
pub(crate) struct Clearing {
    pub foot_turns: Vec<Quat>,
    pub toes_turns: Vec<Quat>,
    /// How far above its usual least height the toe joint must be.
    pub lifts: Vec<f32>,
}

impl Clearing {
    pub(crate) fn none(frames: usize) -> Self {
        Self {
            foot_turns: vec![Quat::identity(); frames],
            toes_turns: vec![Quat::identity(); frames],
            lifts: vec![0.0; frames],
        }
    }

    pub(crate) fn new(rig: &Rig, side: Side, body: &Body, targets: &Targets, footholds: &Footholds) -> Self {
        let (leg, sole, toe_height) = (&body.legs[side.index()], rig.sole(side), rig.toe_height_m(side));
        let ground = &footholds.ground_m[side.index()];
        let floor = footholds.ground_m.iter().flatten().copied().fold(f32::MAX, f32::min);
        let frames = || 0..ground.len();
        let [foot_corners, toe_corners] =
            [sole.foot_corners, sole.toe_corners].map(|corners| corners.map(|corner| corner - sole.toe));
        // The shape of a raised support is unknown, and a heel may rightly hang below a rung.
        let is_raised = |frame: usize| ground[frame] > floor + 1e-3 * rig.size();
        let room = |frame: usize| targets.toes[side.index()][frame].y - floor;
        let shortest_lever = 0.06 * rig.size();
        let smoothed = |turns: Vec<Vec3>| -> Vec<Quat> {
            filter::gaussian(&turns, body.rate.frames(SMOOTHING_S)).into_iter().map(rotation::from_vector).collect()
        };

        let foot_turn = |frame| {
            let corners = foot_corners.map(|corner| leg.foot_turn[frame] * corner);
            least_turn(&corners[..2], room(frame), shortest_lever, MOST_FOOT_TURN)
        };
        let foot_turns = smoothed(frames().map(foot_turn).collect());
        let toes_turn = |frame| {
            let corners = toe_corners.map(|corner| leg.toes_turn[frame] * corner);
            least_turn(&corners, room(frame), shortest_lever / 3.0, MOST_TOES_TURN)
        };
        let toes_turns = if rig.has(Bone::LeftToes.on(side)) {
            smoothed(frames().map(toes_turn).collect())
        } else {
            foot_turns.clone()
        };

        let lift = |frame: usize| {
            let foot = foot_corners.map(|corner| foot_turns[frame] * leg.foot_turn[frame] * corner);
            let toes = toe_corners.map(|corner| toes_turns[frame] * leg.toes_turn[frame] * corner);
            let depth = foot.iter().chain(&toes).map(|corner| -corner.y).fold(toe_height, f32::max);
            if is_raised(frame) { 0.0 } else { depth - toe_height }
        };
        let lifts = filter::gaussian(&frames().map(lift).collect::<Vec<_>>(), body.rate.frames(SMOOTHING_S));
        Self { foot_turns, toes_turns, lifts }
    }
}

/// The smallest rotation vector, up to `most`, that leaves no corner more than `room` under the pivot.
///
/// Turning hardly helps a corner that is nearer to the pivot's plumb line than `shortest_lever`, so such corners count
/// for less.
fn least_turn(corners: &[Vec3], room: f32, shortest_lever: f32, most: f32) -> Vec3 {
    let mut turn = Vec3::zeros();
    for _ in 0..6 {
        for corner in corners {
            let corner = if turn == Vec3::zeros() { *corner } else { rotation::from_vector(turn) * corner };
            let (depth, lever) = (-corner.y - room, corner.cross(&Vec3::y()));
            if depth > 0.0 {
                turn = (turn + lever * depth / (lever.norm_squared() + shortest_lever.powi(2))).cap_magnitude(most);
            }
        }
    }
    turn
}
