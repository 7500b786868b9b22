use anim_math::{Side, Vec3, rotation};
use muscle_space::{ArtDirection, Bone, DirectionError, Muscle, MuscleRange};
use saved_text::toml::{Document, Entry, TomlError};

use super::{RigFileError, TWIST_KEYS, VERSION};
use crate::{Direction, JointStance, NamedTwistJoint, Overrides};

/// Reads a whole rig file, or one with a few lines. Keys, bones and muscles may be in any letter case.
pub fn read(bytes: &[u8]) -> Result<Overrides, RigFileError> {
    let text = saved_text::decode(bytes);
    parse(&text).map_err(|TomlError { line, cause }| RigFileError { line, cause })
}

fn parse(text: &str) -> Result<Overrides, TomlError> {
    let document = Document::parse(text)?;
    let root = document.root();
    if let Some(version) =
        root.get("version").filter(|version| version.number().is_ok_and(|number| number > VERSION.into()))
    {
        return Err(version.error("this rig file is of a newer version than this release reads; update Surefoot"));
    }
    let [version, axes, bones, twist, twist_joints, ranges, solids, art, stance] =
        root.fields(["version", "axes", "bones", "twist", "twist_joints", "ranges", "solids", "direction", "stance"])?;
    version.map(|version| version.number()).transpose()?;
    let number = |entry: Option<Entry>| entry.map(|entry| entry.number().map(|number| number as f32)).transpose();

    let mut overrides = Overrides::default();
    if let Some(axes) = axes {
        let [up, facing, unit] = axes.fields(["up", "facing", "metres_per_unit"])?;
        overrides.up = up.map(direction).transpose()?;
        overrides.facing = facing.map(direction).transpose()?;
        overrides.metres_per_unit = number(unit)?;
    }
    for entry in entries(bones)? {
        overrides
            .bones
            .push((bone(&entry, entry.key())?, Some(entry.text()?.to_owned()).filter(|joint| !joint.is_empty())));
    }
    for (share, entry) in overrides
        .twist_shares
        .iter_mut()
        .zip(twist.map(|twist| twist.fields(TWIST_KEYS)).transpose()?.into_iter().flatten())
    {
        *share = number(entry)?;
    }
    overrides.twist_joints =
        twist_joints.map(|table| table.entries()?.iter().map(twist_joint).collect()).transpose()?;
    for entry in entries(ranges)? {
        let unknown = || entry.unknown("muscle", entry.key(), Muscle::all().map(Muscle::name));
        let [min_deg, max_deg] = entry.numbers()?;
        overrides.ranges.push((Muscle::from_name(entry.key()).ok_or_else(unknown)?, MuscleRange { min_deg, max_deg }));
    }
    for entry in entries(solids)? {
        overrides.solid_scales.push(solid_scale(&entry)?);
    }
    for entry in entries(art)? {
        overrides.direction.add(entry.key(), entry.number()? as f32).map_err(|error| match error {
            DirectionError::Unknown => entry.unknown("direction", entry.key(), ArtDirection::names()),
            other => entry.error(format!("{}: {other}", entry.key())),
        })?;
    }
    for entry in entries(stance)? {
        let [turn, translation] = entry.fields(["rotation", "translation"])?;
        let turn = turn.map(|turn| {
            rotation::try_from_xyzw(turn.numbers()?).ok_or_else(|| turn.error("a rotation can't be all zeros"))
        });
        let translation = translation.map(|translation| translation.numbers::<3>().map(Vec3::from));
        overrides.stance.push(JointStance::new(entry.key(), turn.transpose()?, translation.transpose()?));
    }
    Ok(overrides)
}

fn entries(table: Option<Entry>) -> Result<Vec<Entry>, TomlError> {
    table.map_or(Ok(Vec::new()), |table| table.entries())
}

fn direction(entry: Entry) -> Result<Direction, TomlError> {
    Direction::from_name(entry.text()?).ok_or_else(|| entry.error("an axis is one of +X, +Y, +Z, -X, -Y and -Z"))
}

fn bone(entry: &Entry, name: &str) -> Result<Bone, TomlError> {
    Bone::from_name(name.trim()).ok_or_else(|| entry.unknown("bone", name, Bone::ALL.map(Bone::name)))
}

fn solid_scale(entry: &Entry) -> Result<(Bone, f32), TomlError> {
    const LARGEST: f64 = 5.0;
    let (bone, factor) = (bone(entry, entry.key())?, entry.number()?);
    if bone > Bone::RightHand || matches!(bone.on(Side::Left), Bone::LeftFoot | Bone::LeftToes) {
        return Err(entry.error(format!("{bone} has no solid of its own; `surefoot rig` lists those that there are")));
    }
    if !(0.0..=LARGEST).contains(&factor) {
        return Err(entry.error(format!("a solid's scale is a factor from 0, which drops it, to {LARGEST}")));
    }
    Ok((bone, factor as f32))
}

fn twist_joint(entry: &Entry) -> Result<NamedTwistJoint, TomlError> {
    let [Some(name), Some(fraction)] = entry.fields(["bone", "fraction"])? else {
        return Err(entry.error("a twist joint needs a bone and a fraction"));
    };
    Ok(NamedTwistJoint {
        joint: entry.key().to_owned(),
        bone: bone(&name, name.text()?)?,
        fraction: fraction.number()? as f32,
    })
}
