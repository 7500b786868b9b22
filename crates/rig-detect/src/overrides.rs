//! What a user says of a rig, in place of what would be found.

use std::collections::BTreeSet;

use anim_math::{Quat, Transform, Vec3, rotation};
use anim_scene::{JointKind, Skeleton};
use muscle_space::{Bone, Muscle, MuscleRange, Rig};

use crate::evidence::{movement, proportion};
use crate::{DetectError, Direction};

/// Any part of a rig, from one bone to all of it. Joints are named as by [`joint_label`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Overrides {
    /// The joint of a bone, or `None` to leave an optional bone out.
    pub bones: Vec<(Bone, Option<String>)>,
    /// Any joint of the character that is meant, or one that it hangs from, in a file that has several.
    pub figure: Option<String>,
    /// The file's up axis.
    pub up: Option<Direction>,
    /// The axis that counts as forward in the file.
    pub facing: Option<Direction>,
    /// The length of the file's unit.
    pub metres_per_unit: Option<f32>,
    /// The T-pose, as each joint that differs from its rest.
    pub stance: Vec<JointStance>,
    /// The twist shares of upper leg, lower leg, upper arm and lower arm.
    pub twist_shares: [Option<f32>; 4],
    /// Every twist joint.
    pub twist_joints: Option<Vec<NamedTwistJoint>>,
    /// Muscle ranges.
    pub ranges: Vec<(Muscle, MuscleRange)>,
    /// The factor on the size of a bone's solid, which the hands are kept out of. Zero drops it.
    pub solid_scales: Vec<(Bone, f32)>,
    /// What is changed in every motion that is put on it.
    pub direction: muscle_space::ArtDirection,
}

impl Overrides {
    /// The bones and the T-pose of `rig`, for a copy of its skeleton that has lost its rest pose, as an
    /// animation-only file has. `None` unless `skeleton` has each of its bones by name, with the same offsets
    /// and in another pose.
    pub fn of_twin(rig: &Rig, skeleton: &Skeleton) -> Option<Self> {
        let (own, mut overrides) = (rig.skeleton(), Self::default());
        let mut is_posed = false;
        for joint in posed_joints(rig) {
            let (label, bone) = (joint_label(own, joint), rig.bones().bone_of(joint));
            let twin = skeleton.find(own.name(joint)).filter(|&twin| joint_label(skeleton, twin) == label)?;
            let [offset, other] = [own.rest_pose()[joint], skeleton.rest_pose()[twin]].map(|rest| rest.translation);
            // The hips travel, and so does whatever is loose.
            let is_fixed = bone != Some(Bone::Hips) && rig.loose_joints().iter().all(|&(loose, _)| loose != joint);
            if is_fixed && (offset - other).norm() > proportion::SAME_OFFSET * offset.norm() + 1e-6 {
                return None;
            }
            let [turn, other] = [own.rest_pose()[joint], skeleton.rest_pose()[twin]].map(|rest| rest.rotation);
            is_posed |= rotation::angle_between(turn, other) > movement::LEAST_TURN;
            let stance = rig.description().stance[joint];
            overrides.stance.push(JointStance::new(&label, Some(stance.rotation), Some(stance.translation)));
            overrides.bones.extend(bone.map(|bone| (bone, Some(label))));
        }
        is_posed.then_some(overrides)
    }

    /// The local pose that `stance` stands for, if it lists any joint.
    pub(crate) fn given_stance(&self, skeleton: &Skeleton) -> Result<Option<Vec<Transform>>, DetectError> {
        let mut local = skeleton.rest_pose().to_vec();
        for JointStance { joint: label, rotation, translation } in &self.stance {
            let joint = &mut local[find_joint(skeleton, label, "the stance")?];
            joint.rotation = rotation.unwrap_or(joint.rotation);
            joint.translation = translation.unwrap_or(joint.translation);
        }
        Ok((!self.stance.is_empty()).then_some(local))
    }
}

/// The bones' joints and those between them. Together they fix a pose of the body, whatever a file rests in.
pub(crate) fn posed_joints(rig: &Rig) -> BTreeSet<usize> {
    let (skeleton, hips) = (rig.skeleton(), rig.bones()[Bone::Hips].unwrap_or(0));
    let with_links =
        |(_, joint)| skeleton.ancestors(joint).filter(|&link| skeleton.is_within(link, hips)).chain([joint]);
    rig.bones().mapped().flat_map(with_links).collect()
}

/// One joint in the T-pose. A part that is `None` is as at rest.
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

/// A joint's name. The second joint of the same name is "name#2", and so on. A name that can't stand alone, such as an
/// empty one, has its number too.
pub fn joint_label(skeleton: &Skeleton, joint: usize) -> String {
    let name = skeleton.name(joint);
    let Some(earlier) = namesakes(skeleton, name).position(|other| other == joint) else { return name.to_owned() };
    if earlier == 0 && !name.is_empty() {
        return name.to_owned();
    }
    // Another joint may really be called so.
    let mut labels = (1..).map(|digits| format!("{name}#{:0digits$}", earlier + 1));
    labels.find(|label| namesakes(skeleton, label).next().is_none()).unwrap_or_default()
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
