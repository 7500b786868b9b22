//! What a user says of a rig, in place of what would be found.

use anim_math::{Quat, Vec3};
use anim_scene::{JointKind, Skeleton};
use muscle_space::{Bone, Muscle, MuscleRange};

use crate::{DetectError, Direction};

/// Any part of a rig, from one bone to all of it. Joints are named as by [`joint_label`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Overrides {
    /// The joint of a bone, or `None` to leave an optional bone out.
    pub bones: Vec<(Bone, Option<String>)>,
    /// The file's up axis.
    pub up: Option<Direction>,
    /// The axis that counts as forward in the file.
    pub facing: Option<Direction>,
    /// The length of the file's unit.
    pub metres_per_unit: Option<f32>,
    /// The T-stance, as each joint that differs from its rest.
    pub stance: Vec<JointStance>,
    /// The twist shares of upper leg, lower leg, upper arm and lower arm.
    pub twist_shares: [Option<f32>; 4],
    /// Every twist joint.
    pub twist_joints: Option<Vec<NamedTwistJoint>>,
    /// Muscle ranges.
    pub ranges: Vec<(Muscle, MuscleRange)>,
}

/// One joint in the T-stance. A part that is `None` is as at rest.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointStance {
    /// Its name.
    pub joint: String,
    /// In its parent's space.
    pub rotation: Option<Quat>,
    /// In its parent's space.
    pub translation: Option<Vec3>,
}

impl JointStance {
    /// The joint of this name, so turned and so placed.
    pub fn new(joint: impl Into<String>, rotation: Option<Quat>, translation: Option<Vec3>) -> Self {
        Self { joint: joint.into(), rotation, translation }
    }
}

/// A [`TwistJoint`](muscle_space::TwistJoint) that is known by its name.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "they are those of a twist joint")]
pub struct NamedTwistJoint {
    pub joint: String,
    pub bone: Bone,
    pub fraction: f32,
}

/// A joint's name. The second joint of the same name is "name#2", and so on.
pub fn joint_label(skeleton: &Skeleton, joint: usize) -> String {
    let name = skeleton.name(joint);
    match namesakes(skeleton, name).position(|other| other == joint) {
        Some(earlier @ 1..) => format!("{name}#{}", earlier + 1),
        _ => name.to_owned(),
    }
}

fn namesakes<'a>(skeleton: &'a Skeleton, name: &'a str) -> impl Iterator<Item = usize> + 'a {
    let joints = skeleton.joints().iter().enumerate();
    joints.filter(move |(_, joint)| joint.name == name && joint.kind != JointKind::Holder).map(|(index, _)| index)
}

/// The joint with this label. `role` says what named it, for the error.
pub(crate) fn find_joint(skeleton: &Skeleton, label: &str, role: impl ToString) -> Result<usize, DetectError> {
    let in_another_case = || {
        let mut alike =
            (0..skeleton.joints().len()).filter(|&joint| skeleton.name(joint).eq_ignore_ascii_case(label.trim()));
        alike.next().filter(|_| alike.next().is_none())
    };
    let numbered = || {
        let (name, number) = label.rsplit_once('#')?;
        namesakes(skeleton, name).nth(number.parse::<usize>().ok()?.checked_sub(1)?)
    };
    namesakes(skeleton, label)
        .next()
        .or_else(numbered)
        .or_else(|| skeleton.find(label))
        .or_else(in_another_case)
        .ok_or_else(|| {
            let comparable = |name: &str| {
                name.rsplit(':').next().unwrap_or(name).chars().take(100).collect::<String>().to_lowercase()
            };
            let names = skeleton.joints().iter().map(|joint| &joint.name);
            let nearest = names.min_by_key(|name| strsim::damerau_levenshtein(&comparable(name), &comparable(label)));
            DetectError::UnknownJoint {
                role: role.to_string(),
                name: label.to_owned(),
                nearest: nearest.cloned().unwrap_or_default(),
            }
        })
}
