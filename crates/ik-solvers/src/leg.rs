use anim_math::{Quat, Vec3};

use crate::kernels::{self, LegLanes, Underfoot};
use crate::settings::LegSettings;
use crate::{Reach, Surface, TwoBone};

/// A posed leg.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Leg {
    /// The hip joint.
    pub hip: Vec3,
    /// The knee joint.
    pub knee: Vec3,
    /// The ankle joint.
    pub ankle: Vec3,
    /// The toe joint or, on a rig without one, a point that moves with the foot.
    pub toe: Vec3,
    /// The tip of the toes.
    pub toe_end: Vec3,
    /// The character's left in the T-pose, as the knee carries it.
    pub hinge: Vec3,
}

/// A solved leg.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LegSolution {
    /// Where its joints now are.
    pub leg: Leg,
    /// The turns of hip, knee, ankle and toe, each with those above it included.
    pub turns: [Quat; 4],
    /// The factor on the lengths of thigh and shin.
    pub length_factor: f32,
    /// Whether the toe is on its target, as raised to the ground.
    pub reach: Reach,
}

impl LegSolution {
    /// The new local rotations of hip, knee, ankle and toe, from the pelvis's world rotation and their old world ones.
    pub fn local_rotations(&self, pelvis: Quat, world: [Quat; 4]) -> [Quat; 4] {
        let mut parent = pelvis;
        [0, 1, 2, 3].map(|joint| {
            let now = self.turns[joint] * world[joint];
            std::mem::replace(&mut parent, now).inverse() * now
        })
    }
}

/// Brings the toe to `toe_target`, keeping the foot's bearing. `ground` is the surface under that target. Without
/// it, no joint is held above anything.
pub fn solve_leg(leg: &Leg, toe_target: Vec3, ground: Option<Surface>, settings: &LegSettings) -> LegSolution {
    let [hip, knee, ankle, toe, toe_end, hinge] =
        [leg.hip, leg.knee, leg.ankle, leg.toe, leg.toe_end, leg.hinge].map(Into::into);
    let ground = ground.map_or(Underfoot::none(0.0), |ground| Underfoot {
        height: ground.height_m,
        normal: ground.normal.into(),
        clearance: settings.clearance.map(|least| [least.ankle_m, least.toe_m, least.toe_end_m]),
    });
    let lanes = LegLanes { hip, knee, ankle, toe, toe_end, hinge };
    let solved = kernels::leg(&lanes, None, toe_target.into(), &ground, settings);
    let LegLanes { hip, knee, ankle, toe, toe_end, hinge } = solved.leg;
    let [hip, knee, ankle, toe, toe_end, hinge] = [hip, knee, ankle, toe, toe_end, hinge].map(Vec3::from);
    LegSolution {
        leg: Leg { hip, knee, ankle, toe, toe_end, hinge },
        turns: solved.turns.map(Quat::from),
        length_factor: solved.stretch,
        reach: Reach::of(&TwoBone { root: hip, middle: knee, end: ankle, hinge }, toe, solved.target.into()),
    }
}
