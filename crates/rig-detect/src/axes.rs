//! A file's unit, up axis and facing.

use std::fmt;

use anim_math::{HUMAN_LEG_M, Transform, Vec3, filter, normalize_or, rotation};
use muscle_space::{Bone, BoneMap};

use crate::evidence::proportion;
use crate::probe::Probe;
use crate::shape::Shape;
use crate::{DetectError, Overrides};

/// One of the six directions along a file's axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Direction {
    PlusX,
    PlusY,
    PlusZ,
    MinusX,
    MinusY,
    MinusZ,
}

impl Direction {
    const ALL: [Self; 6] = [Self::PlusX, Self::PlusY, Self::PlusZ, Self::MinusX, Self::MinusY, Self::MinusZ];

    /// From "+Y", "y" or "-Z".
    pub fn from_name(name: &str) -> Option<Self> {
        let name = name.trim().replace('−', "-").to_uppercase();
        Self::ALL
            .into_iter()
            .find(|direction| direction.to_string().trim_start_matches('+') == name.trim_start_matches('+'))
    }

    /// As a unit vector.
    pub fn vector(self) -> Vec3 {
        Vec3::ith(self as usize % 3, if (self as usize) < 3 { 1.0 } else { -1.0 })
    }

    pub(crate) fn nearest(vector: Vec3) -> Self {
        let axis = vector.iamax();
        Self::ALL[if vector[axis] < 0.0 { axis + 3 } else { axis }]
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(["+X", "+Y", "+Z", "-X", "-Y", "-Z"][*self as usize])
    }
}

/// A file's unit and axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Axes {
    /// Away from the floor.
    pub up: Direction,
    /// The way that the skeleton faces at rest.
    pub facing: Direction,
    /// Stated by the format, or else guessed from the length of the legs.
    pub metres_per_unit: f32,
}

impl Axes {
    /// From the file's space to metres, +Y up and facing +Z.
    pub fn to_model(&self) -> Transform {
        let (up, facing) = (self.up.vector(), self.facing.vector());
        let rotation = rotation::from_x_and_y(up.cross(&facing), up).inverse();
        Transform { translation: Vec3::zeros(), rotation, scale: Vec3::repeat(self.metres_per_unit) }
    }
}

pub(crate) fn find(probe: &Probe, bones: &BoneMap, overrides: &Overrides) -> Result<Axes, DetectError> {
    let rest = Shape { bones, positions: &probe.rest };
    let rest_up = rest.is_stance().then(|| Direction::nearest(rest.at(Bone::Head) - rest.middle(Bone::LeftFoot)));
    let presumed = probe.scene.up.map(Direction::nearest).or(rest_up).unwrap_or(Direction::PlusY);
    let up = overrides.up.unwrap_or_else(|| up_in_motion(probe, bones, presumed));

    let usual_facing = Direction::nearest(rotation::arc(Vec3::y(), up.vector()) * Vec3::z());
    let rest_facing = (rest_up == Some(up)).then(|| Direction::nearest(rest.left().cross(&up.vector())));
    let leg_length = probe.mean(|positions| Shape { bones, positions }.leg_length());
    let axes = Axes {
        up,
        facing: overrides.facing.or(rest_facing).unwrap_or(usual_facing),
        metres_per_unit: overrides
            .metres_per_unit
            .or(probe.scene.metres_per_unit)
            .unwrap_or_else(|| guess_unit(leg_length)),
    };
    let is_sound = axes.up.vector().dot(&axes.facing.vector()) == 0.0
        && axes.metres_per_unit.is_normal()
        && axes.metres_per_unit > 0.0;
    if is_sound { Ok(axes) } else { Err(DetectError::BadAxes) }
}

/// `presumed`, unless the motion plainly stands along Y or Z instead.
fn up_in_motion(probe: &Probe, bones: &BoneMap, presumed: Direction) -> Direction {
    if probe.is_modelled || probe.motion.is_none() {
        return presumed;
    }
    let shapes = || probe.moving.iter().map(|positions| Shape { bones, positions });
    let stands_along = |up: Vec3| {
        let upright = shapes()
            .map(|shape| normalize_or(shape.at(Bone::Head) - shape.middle(Bone::LeftFoot), Vec3::zeros()).dot(&up));
        filter::mean(upright).unwrap_or(0.0)
    };
    // Someone who lies along an axis seems to stand on it, but their feet are not at its zero.
    let feet_off_zero = |up: Vec3| {
        filter::median(shapes().map(|shape| shape.middle(Bone::LeftFoot).dot(&up).abs() / shape.leg_length()))
            .unwrap_or(0.0)
    };
    let lies_on = |up: Vec3| {
        shapes().all(|shape| (-0.1..0.5).contains(&(shape.middle(Bone::LeftUpperLeg).dot(&up) / shape.leg_length())))
    };
    let is_up = |candidate: &Direction| {
        let (up, presumed) = (candidate.vector(), presumed.vector());
        stands_along(up) > 0.75
            && (!lies_on(presumed)
                || feet_off_zero(up) < 0.25 && feet_off_zero(up) < 2.0 * feet_off_zero(presumed) + 0.15)
    };
    [Direction::PlusY, Direction::PlusZ].into_iter().find(is_up).unwrap_or(presumed)
}

/// A usual unit that makes the legs human, or else the one that makes them exactly so.
fn guess_unit(leg_length: f32) -> f32 {
    [1.0, 0.01, 0.0254, 0.1, 0.001]
        .into_iter()
        .find(|unit| proportion::HUMAN_LEGS_M.contains(&(leg_length * unit)))
        .unwrap_or(HUMAN_LEG_M / leg_length)
}
