//! A file's unit, up axis and facing.

use anim_math::{HUMAN_LEG_M, Transform, Vec3, rotation};
use anim_scene::{Motion, SourceKind};
use anim_scene::{Note, NoteCode};
use motion_mend::{Belief, UpSettings};
use muscle_space::{Bone, BoneMap};

use crate::direction::Direction;
use crate::evidence::proportion;
use crate::probe::Probe;
use crate::shape::Shape;
use crate::{DetectError, Overrides};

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
    /// Whether up is what the file or its rest pose says, and the motion has not overturned that.
    pub is_up_presumed: bool,
}

impl Axes {
    /// From the file's space to metres, +Y up and facing +Z.
    pub fn to_model(&self) -> Transform {
        let (up, facing) = (self.up.vector(), self.facing.vector());
        let rotation = rotation::from_x_and_y(up.cross(&facing), up).inverse();
        Transform { translation: Vec3::zeros(), rotation, scale: Vec3::repeat(self.metres_per_unit) }
    }
}

/// A `performer`'s motion may overturn even the way that a modelled character stands.
pub(crate) fn find(
    probe: &Probe,
    bones: &BoneMap,
    overrides: &Overrides,
    performer: Option<SourceKind>,
    notes: &mut Vec<Note>,
) -> Result<Axes, DetectError> {
    let rest = Shape { bones, positions: &probe.rest };
    let rest_up = rest.is_stance().then(|| Direction::nearest(rest.at(Bone::Head) - rest.middle(Bone::LeftFoot)));
    let presumed = probe.scene.up.map(Direction::nearest).or(rest_up).unwrap_or(Direction::PlusY);
    // A file whose own rest pose stands along another axis than it states has contradicted itself.
    let is_stated = probe.is_modelled || probe.scene.up.is_some() && rest_up.is_none_or(|up| up == presumed);
    let mut settings = UpSettings::default();
    settings.presumed = presumed.vector();
    settings.belief = match performer {
        _ if !is_stated => Belief::Suggested,
        Some(SourceKind::Authored) => Belief::Authored,
        _ => Belief::Stated,
    };
    let up = match (overrides.up, probe.motion.filter(|_| performer.is_some() || !probe.is_modelled)) {
        (Some(given), _) => given,
        (None, Some(motion)) => up_in_motion(probe, bones, motion, &settings, notes),
        (None, None) => presumed,
    };

    let usual_facing = Direction::nearest(rotation::arc(Vec3::y(), up.vector()) * Vec3::z());
    let rest_facing = (rest_up == Some(up)).then(|| Direction::nearest(rest.left().cross(&up.vector())));
    let leg_length = probe.mean(|positions| Shape { bones, positions }.leg_length());
    let axes = Axes {
        up,
        is_up_presumed: up == presumed,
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

fn up_in_motion(
    probe: &Probe,
    bones: &BoneMap,
    motion: &Motion,
    settings: &UpSettings,
    notes: &mut Vec<Note>,
) -> Direction {
    let presumed = Direction::nearest(settings.presumed);
    let found = motion_mend::find_up(probe.skeleton, bones, motion, settings);
    let up = Direction::nearest(found.axis);
    if let Some(rival) = found.rival.map(Direction::nearest) {
        notes.push(Note::new(
            NoteCode::UpUnsure,
            format!("the motion doesn't show whether {up} or {rival} is up, and {up} is taken"),
        ));
    } else if up != presumed {
        notes.push(Note::new(
            NoteCode::UpFound,
            format!("the motion stands along {up} and not {presumed}, so {up} is taken for up"),
        ));
    }
    up
}

/// A usual unit that makes the legs human, or else the one that makes them exactly so.
fn guess_unit(leg_length: f32) -> f32 {
    [1.0, 0.01, 0.0254, 0.1, 0.001]
        .into_iter()
        .find(|unit| proportion::HUMAN_LEGS_M.contains(&(leg_length * unit)))
        .unwrap_or(HUMAN_LEG_M / leg_length)
}
