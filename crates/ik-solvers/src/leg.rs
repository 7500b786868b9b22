use anim_math::{Quat, Vec3};

use crate::kernels::{self, LegLanes, Underfoot};
use crate::{Extension, Reach, ReachSettings, Surface, TwoBone};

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
    /// The character's left in the T-stance, as the knee carries it.
    pub hinge: Vec3,
}

/// How high each joint is when the foot stands flat. None goes lower.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clearance {
    /// Above the ground, straight up.
    pub ankle_m: f32,
    /// The same for the toe joint.
    pub toe_m: f32,
    /// The same for the tip of the toes.
    pub toe_end_m: f32,
}

/// The leg solver's switches.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LegSettings {
    /// How the leg meets a far target.
    pub reach: ReachSettings,
    /// The joints' least heights above the ground. `None` turns the height clamp off.
    pub clearance: Option<Clearance>,
    /// Turn the foot so that the toe points at its target. Otherwise the foot follows the shin.
    pub aim_foot: bool,
    /// Turn the toes so that their end stays above the ground.
    pub aim_toes: bool,
    /// Tilt the foot to the ground's normal.
    pub tilt_foot: bool,
    /// How far the foot may pivot about its toe, in radians, to make up for a leg that falls short.
    pub heel_rise: f32,
}

impl Default for LegSettings {
    /// For a person with 0.85 m legs.
    fn default() -> Self {
        Self {
            reach: ReachSettings { extension: Extension::Gradual, ..ReachSettings::default() },
            clearance: Some(Clearance { ankle_m: 0.08, toe_m: 0.02, toe_end_m: 0.02 }),
            aim_foot: true,
            aim_toes: true,
            tilt_foot: true,
            heel_rise: 0.2,
        }
    }
}

impl LegSettings {
    /// The method as published: the leg never lengthens, and the foot neither tilts nor rises.
    pub fn published() -> Self {
        let reach = ReachSettings { extension: Extension::Published, ..ReachSettings::default() };
        Self { reach, tilt_foot: false, heel_rise: 0.0, ..Self::default() }
    }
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
