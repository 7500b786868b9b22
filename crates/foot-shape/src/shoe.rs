//! A shoe, and the rules that keep all of it above the floor.
//!
//! Foot and toes turn about the pivot by the least that clears, and what remains is lifted. Lifting alone would make a
//! character with big boots hover and crouch.

use anim_math::{Quat, Side, Vec3, curve, lanes, normalize_or, rotation};
use muscle_space::{Bone, Rig};

const MOST_FOOT_TURN: f32 = 0.6;
const MOST_TOES_TURN: f32 = 1.2;
/// Turning hardly helps a point that is nearer than this to the pivot's plumb line, so such points count for less.
const SHORTEST_LEVER_M: f32 = 0.06;
/// How far ahead of its ankle a long human foot has its pivot.
const USUAL_INSTEP_M: f32 = 0.16;

/// One foot, in the axes of the T-pose. Its *pivot* is the point that a planted foot holds still.
#[derive(Clone, Copy, Debug)]
pub struct Shoe {
    /// Whether the pivot is a joint. Otherwise it is a point near the tip, which moves with the foot.
    pub has_toes: bool,
    /// How high the pivot is when the foot stands flat.
    pub pivot_height_m: f32,
    pub(crate) ankle_to_pivot: Vec3,
    pub(crate) pivot_to_tip_m: f32,
    /// The corners that move with the foot, from the pivot. The first two are the heel.
    pub(crate) foot_corners: [Vec3; 4],
    /// The corners that move with the toes, from the pivot. The last two are the top of the tip.
    pub(crate) toe_corners: [Vec3; 6],
    /// The share of its length by which it is longer than a usual foot.
    pub excess_length: f32,
    shortest_lever_m: f32,
}

impl Shoe {
    /// A foot of which only the joints are known. It has no thickness, so it never needs clearing.
    pub const BARE: Self = {
        const AT_PIVOT: Vec3 = Vec3::new(0.0, 0.0, 0.0);
        Self {
            has_toes: true,
            pivot_height_m: 0.0,
            ankle_to_pivot: AT_PIVOT,
            pivot_to_tip_m: 0.0,
            foot_corners: [AT_PIVOT; 4],
            toe_corners: [AT_PIVOT; 6],
            excess_length: 0.0,
            shortest_lever_m: SHORTEST_LEVER_M,
        }
    };

    /// A rig's left shoe and its right.
    pub fn pair(rig: &Rig) -> [Self; 2] {
        Side::BOTH.map(|side| {
            let sole = rig.sole(side);
            let ([a, b, c, d], cap) = (sole.toe_corners, Vec3::y() * sole.toe_cap_m);
            Self {
                has_toes: rig.has(Bone::LeftToes.on(side)),
                pivot_height_m: rig.toe_height_m(side),
                ankle_to_pivot: sole.toe,
                pivot_to_tip_m: sole.tip().z - sole.toe.z,
                foot_corners: sole.foot_corners.map(|corner| corner - sole.toe),
                toe_corners: [a, b, c, d, c + cap, d + cap].map(|corner| corner - sole.toe),
                excess_length: (1.0 - USUAL_INSTEP_M * rig.size() / sole.toe.z.max(1e-4)).max(0.0),
                shortest_lever_m: SHORTEST_LEVER_M * rig.size(),
            }
        })
    }

    /// Whether any part of it can be under the floor while its pivot is not.
    pub fn has_corners(&self) -> bool {
        self.foot_corners.iter().chain(&self.toe_corners).any(|corner| *corner != Vec3::zeros())
    }

    /// A long foot lifts its heel further than its leg expects, and would fold the knee by `folded_m`. This rotation
    /// vector lays it flatter, so that foot and knee share the difference.
    pub fn unfolding_turn(&self, foot: Quat, pivot_to_ankle: Vec3, folded_m: f32) -> Vec3 {
        let heel_height_m = self.pivot_height_m - depth_m(self.heel(), foot);
        self.raising(pivot_to_ankle, -0.5 * folded_m.min(heel_height_m).max(0.0))
    }

    /// The rotation vector nearest to `turn` that leaves the heel no more than `room_m` under the pivot.
    pub fn heel_turn(&self, foot: Quat, mut turn: Vec3, room_m: f32) -> Vec3 {
        const ROUNDS: usize = 4;
        for _ in 0..ROUNDS {
            let before = turn;
            for corner in self.heel() {
                let corner = rotation::from_vector(turn) * foot * corner;
                turn = (turn + self.raising(corner, (-corner.y - room_m).max(0.0))).cap_magnitude(MOST_FOOT_TURN);
            }
            if turn == before {
                break;
            }
        }
        turn
    }

    /// The least rotation vector towards lying flat that leaves the toes no more than `room_m` under the pivot.
    pub fn toes_turn(&self, toes: Quat, room_m: f32) -> Vec3 {
        const HALVINGS: usize = 8;
        if depth_m(&self.toe_corners, toes) <= room_m {
            return Vec3::zeros();
        }
        // Toes that lie on their back, as in kneeling, are left so.
        let up = toes * Vec3::y();
        let whole = rotation::to_vector(rotation::arc(up, Vec3::y())).cap_magnitude(MOST_TOES_TURN)
            * curve::smoothstep(-0.8, -0.4, up.y);
        let (axis, angle) = (normalize_or(whole, Vec3::x()), whole.norm());
        // As the toes turn about a level axis, the way down in their own axes goes round in this plane.
        let (down, aside) = (toes.inverse() * -Vec3::y(), toes.inverse() * axis.cross(&Vec3::y()));
        let (mut sinks, mut clears) = (0.0, 1.0);
        for _ in 0..HALVINGS {
            let share = (sinks + clears) / 2.0;
            let (sine, cosine) = lanes::sin_cos(angle * share);
            if self.toe_corners.iter().any(|corner| corner.dot(&(down * cosine + aside * sine)) > room_m) {
                sinks = share;
            } else {
                clears = share;
            }
        }
        whole * clears
    }

    /// How much higher than in a flat stance the pivot must be, for a foot and toes that are so turned.
    pub fn overhang_m(&self, foot: Quat, toes: Quat) -> f32 {
        depth_m(&self.foot_corners, foot).max(depth_m(&self.toe_corners, toes)) - self.pivot_height_m
    }

    /// How far it reaches from its pivot along a level `direction`, when it stands flat.
    pub fn reach_m(&self, direction: Vec3) -> f32 {
        self.foot_corners.iter().chain(&self.toe_corners[..4]).map(|corner| corner.dot(&direction)).fold(0.0, f32::max)
    }

    fn heel(&self) -> &[Vec3] {
        &self.foot_corners[..2]
    }

    /// The rotation vector that raises `point` by `rise_m`, to first order.
    fn raising(&self, point: Vec3, rise_m: f32) -> Vec3 {
        let lever = point.cross(&Vec3::y());
        lever * rise_m / (lever.norm_squared() + self.shortest_lever_m.powi(2))
    }
}

/// How far under the pivot the lowest of `corners` is.
fn depth_m(corners: &[Vec3], turn: Quat) -> f32 {
    let down = turn.inverse() * -Vec3::y();
    corners.iter().map(|corner| corner.dot(&down)).fold(f32::MIN, f32::max)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heel_that_digs_in_is_turned_clear_and_a_bare_foot_never_is() {
        let ([shoe, _], heel_down) = (Shoe::pair(&Rig::standard()), rotation::about(Vec3::x(), -0.3));
        let turn = rotation::from_vector(shoe.heel_turn(heel_down, Vec3::zeros(), shoe.pivot_height_m));
        assert!(shoe.overhang_m(heel_down, Quat::identity()) > 0.04);
        assert!(shoe.overhang_m(turn * heel_down, Quat::identity()) < 0.002);
        assert_eq!(Shoe::BARE.heel_turn(heel_down, Vec3::zeros(), 0.0), Vec3::zeros());
    }
}
