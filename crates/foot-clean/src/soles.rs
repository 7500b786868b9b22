//! Keeps the whole shoe above the ground, and not only its joints.
//!
//! Foot and toes turn about the toe joint by the least that clears, and what remains is lifted. Lifting alone would
//! make a character with big boots hover and crouch.

use anim_math::{Quat, Rigid, Side, Vec3, curve, filter, rotation};
use contact_detect::Footholds;
use muscle_space::{Bone, Rig};

use crate::legs::{Body, LegTrack};
use crate::targets::Targets;

const SMOOTHING_S: f32 = 0.03;
const MOST_FOOT_TURN: f32 = 0.6;
const MOST_TOES_TURN: f32 = 1.2;
/// Turning hardly helps a point that is nearer than this to the pivot's plumb line, so such points count for less.
const SHORTEST_LEVER_M: f32 = 0.06;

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

    /// `targets` is a first solve, which knew nothing of the shoes.
    pub(crate) fn new(
        rig: &Rig,
        side: Side,
        body: &Body,
        targets: &Targets,
        footholds: &Footholds,
        cycle: Option<Rigid>,
    ) -> Self {
        let (leg, toes, ground) =
            (&body.legs[side.index()], &targets.toes[side.index()], &footholds.ground_m[side.index()]);
        let (shoe, frames) = (Shoe::new(rig, side), || 0..toes.len());
        // The shape of a raised support is unknown, and a heel may rightly hang below a rung, so only the floor is cleared.
        let floor = footholds.ground_m.iter().flatten().copied().fold(f32::MAX, f32::min);
        let room = |frame: usize| toes[frame].y - floor;
        let smoothed = |vectors: Vec<Vec3>, seconds: f32| {
            let mut smooth = filter::gaussian(&vectors, body.rate.frames(seconds));
            if let (Some(cycle), &[first, .., last]) = (cycle, &smooth[..]) {
                filter::close_gap(&mut smooth, last - cycle.rotation * first, body.rate.whole_frames(4.0 * seconds));
            }
            smooth
        };
        let rotations =
            |turns: Vec<Vec3>| smoothed(turns, SMOOTHING_S).into_iter().map(rotation::from_vector).collect::<Vec<_>>();

        let unfolding =
            |frame: usize| shoe.unfolding_turn(leg, frame, toes[frame] - (targets.pelvis[frame] - body.pelvis[frame]));
        let unfolding = smoothed(frames().map(unfolding).collect(), 2.0 * SMOOTHING_S);
        let foot_turns = rotations(
            frames().map(|frame| shoe.heel_turn(leg.foot_turn[frame], unfolding[frame], room(frame))).collect(),
        );
        let toes_turns = if rig.has(Bone::LeftToes.on(side)) {
            rotations(frames().map(|frame| shoe.toes_turn(leg.toes_turn[frame], room(frame))).collect())
        } else {
            foot_turns.clone()
        };

        let lift = |frame: usize| {
            let foot = depth(&shoe.foot, foot_turns[frame] * leg.foot_turn[frame]);
            let toes = depth(&shoe.toes, toes_turns[frame] * leg.toes_turn[frame]);
            Vec3::y() * (foot.max(toes) - shoe.toe_height - (ground[frame] - floor)).max(0.0)
        };
        let lifts = smoothed(frames().map(lift).collect(), SMOOTHING_S).iter().map(|lift| lift.y).collect();
        Self { foot_turns, toes_turns, lifts }
    }
}

/// How far under the toe joint the lowest of `corners` is.
fn depth(corners: &[Vec3], turn: Quat) -> f32 {
    let down = turn.inverse() * -Vec3::y();
    corners.iter().map(|corner| corner.dot(&down)).fold(f32::MIN, f32::max)
}

/// Corners relative to the toe joint. The first two of the foot's are its heel.
struct Shoe {
    foot: [Vec3; 4],
    toes: [Vec3; 6],
    toe_height: f32,
    shortest_lever: f32,
}

impl Shoe {
    fn new(rig: &Rig, side: Side) -> Self {
        let sole = rig.sole(side);
        let ([a, b, c, d], cap) = (sole.toe_corners, Vec3::y() * sole.toe_cap_m);
        Self {
            foot: sole.foot_corners.map(|corner| corner - sole.toe),
            toes: [a, b, c, d, c + cap, d + cap].map(|corner| corner - sole.toe),
            toe_height: rig.toe_height_m(side),
            shortest_lever: SHORTEST_LEVER_M * rig.size(),
        }
    }

    /// The rotation vector that raises `point` by `rise`, to first order.
    fn raising(&self, point: Vec3, rise: f32) -> Vec3 {
        let lever = point.cross(&Vec3::y());
        lever * rise / (lever.norm_squared() + self.shortest_lever.powi(2))
    }

    /// A long foot lifts its heel further than its leg expects, and would fold the knee. This lays it flatter, so that
    /// foot and knee share the difference. `toe` is its target, less the pelvis's shift.
    fn unfolding_turn(&self, leg: &LegTrack, frame: usize, toe: Vec3) -> Vec3 {
        let to_ankle = leg.ankle[frame] - leg.toe[frame];
        let folded = (leg.ankle[frame] - leg.hip[frame]).norm() - (toe + to_ankle - leg.hip[frame]).norm();
        let heel_height = self.toe_height - depth(&self.foot[..2], leg.foot_turn[frame]);
        self.raising(to_ankle, -0.5 * folded.min(heel_height).max(0.0))
    }

    /// The rotation vector nearest to `turn` that leaves the heel no more than `room` under the toe joint.
    fn heel_turn(&self, foot: Quat, mut turn: Vec3, room: f32) -> Vec3 {
        for _ in 0..4 {
            for corner in &self.foot[..2] {
                let corner = rotation::from_vector(turn) * foot * corner;
                turn = (turn + self.raising(corner, (-corner.y - room).max(0.0))).cap_magnitude(MOST_FOOT_TURN);
            }
        }
        turn
    }

    /// The least turn towards lying flat that leaves the toes no more than `room` under their joint.
    fn toes_turn(&self, toes: Quat, room: f32) -> Vec3 {
        if depth(&self.toes, toes) <= room {
            return Vec3::zeros();
        }
        // Toes that lie on their back, as in kneeling, are left so.
        let up = toes * Vec3::y();
        let whole = rotation::to_vector(rotation::arc(up, Vec3::y())).cap_magnitude(MOST_TOES_TURN)
            * curve::smoothstep(-0.8, -0.4, up.y);
        let (mut sinks, mut clears) = (0.0, 1.0);
        for _ in 0..8 {
            let share = (sinks + clears) / 2.0;
            *(if depth(&self.toes, rotation::from_vector(whole * share) * toes) > room {
                &mut sinks
            } else {
                &mut clears
            }) = share;
        }
        whole * clears
    }
}
