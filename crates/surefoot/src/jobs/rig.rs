use rig_detect::joint_label;

use crate::report::{BoneReport, RigReport, SolidReport};
use crate::{Character, Error, Source};

/// Finds the rig of a skeleton.
pub fn rig(source: &Source) -> Result<RigReport, Error> {
    let character = Character::open(source)?;
    let shape = character.shape();
    let detected = &character.detected;
    let rig = &detected.rig;
    let describe = |(bone, joint): (muscle_space::Bone, usize)| BoneReport {
        bone: bone.name(),
        parent: rig.bones().parent_of(bone).map(|parent| parent.name()),
        joint: joint_label(rig.skeleton(), joint),
        certainty: detected.certainty[bone].map_or("", |certainty| certainty.name()),
    };
    Ok(RigReport {
        bones: rig.bones().mapped().map(describe).collect(),
        up: detected.axes.up.to_string(),
        facing: detected.axes.facing.to_string(),
        metres_per_unit: detected.axes.metres_per_unit,
        leg_length_m: rig.leg_length_m(),
        stance_made_from: detected.stance_source.description(),
        stance_steps: detected.steps.clone(),
        twist_joints: rig
            .description()
            .twist_joints
            .iter()
            .map(|twist| joint_label(rig.skeleton(), twist.joint))
            .collect(),
        calibration_frames: detected.calibration_frames,
        solids: shape.solids().map(SolidReport::new).collect(),
        notes: character.notes(),
        rig_file: rig_detect::rig_file::write(detected),
    })
}
