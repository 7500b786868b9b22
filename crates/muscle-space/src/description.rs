//! What must be known of a skeleton to make it a rig.

use anim_math::{Side, Transform, Vec3};
use anim_scene::Skeleton;

use crate::{Bone, BoneMap, Limb, Muscle, MuscleRange};

/// The input of [`Rig::new`](crate::Rig::new).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RigDescription {
    /// Which joint is which bone.
    pub bones: BoneMap,
    /// From the file's units and axes to metres, +Y up and facing +Z.
    pub to_model: Transform,
    /// The local pose that is the T-pose, standing on y = 0 once through `to_model`.
    pub stance: Vec<Transform>,
    /// Whether the rest pose is one that a body can hold. If so, muscles that a pose lacks play as it, and if not,
    /// as the T-pose.
    pub rest_is_natural: bool,
    /// The height of the floor that its motions were made on, if that is known and no natural rest pose shows it.
    pub floor_m: Option<f32>,
    /// The left and right soles. Without them, each is a line under the ankle and the toes.
    pub soles: Option<[Sole; 2]>,
    /// Helper joints that spread a limb's twist.
    pub twist_joints: Vec<TwistJoint>,
    /// Joints that ride on others from which they don't hang. A leader comes before those that follow it.
    pub followers: Vec<Follower>,
    /// How the rig plays a pose.
    pub settings: RigSettings,
}

impl RigDescription {
    /// Describes a skeleton that is in metres and rests in the T-pose.
    pub fn new(skeleton: &Skeleton, bones: BoneMap) -> Self {
        Self {
            bones,
            to_model: Transform::default(),
            stance: skeleton.rest_pose().to_vec(),
            rest_is_natural: true,
            floor_m: None,
            soles: None,
            twist_joints: Vec::new(),
            followers: Vec::new(),
            settings: RigSettings::default(),
        }
    }
}

/// The underside of a foot. Points are relative to the ankle, in the T-pose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sole {
    /// The point that a planted foot holds still: the toe joint, or a stand-in for it.
    pub toe: Vec3,
    /// The corners that move with the foot: the two at the heel, then the two in front.
    pub foot_corners: [Vec3; 4],
    /// The corners that move with the toes, in the same order.
    pub toe_corners: [Vec3; 4],
    /// How thick the shoe's tip is, which matters when the toes point down.
    pub toe_cap_m: f32,
}

impl Sole {
    /// A sole of no width for a foot without a mesh. `toe` is relative to the ankle.
    pub fn line(ankle_height_m: f32, toe: Option<Vec3>, leg_length_m: f32) -> Self {
        let size = leg_length_m / anim_math::HUMAN_LEG_M;
        let toe = toe.unwrap_or(Vec3::new(0.0, (0.02 * size - ankle_height_m).min(0.0), 0.13 * size));
        let [heel, ball, tip] = [-0.2 * toe.z, toe.z, 1.3 * toe.z].map(|z| Vec3::new(toe.x, -ankle_height_m, z));
        Self { toe, foot_corners: [heel, heel, ball, ball], toe_corners: [ball, ball, tip, tip], toe_cap_m: 0.0 }
    }

    /// The middle of the heel's back edge.
    pub fn heel(&self) -> Vec3 {
        (self.foot_corners[0] + self.foot_corners[1]) / 2.0
    }

    /// The middle of the toes' front edge.
    pub fn tip(&self) -> Vec3 {
        (self.toe_corners[2] + self.toe_corners[3]) / 2.0
    }
}

/// A joint that turns about a limb bone's length, to spread its twist over the skin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TwistJoint {
    /// Its index in the skeleton.
    pub joint: usize,
    /// The upper or lower limb bone that it hangs from.
    pub bone: Bone,
    /// How much of the bone's twist it shows, from 0 to 1.
    pub fraction: f32,
}

/// A joint that moves as if it hung from another, such as one of a second skeleton for clothes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Follower {
    /// Its index in the skeleton. It is no bone.
    pub joint: usize,
    /// The index of the joint that carries it.
    pub leader: usize,
}

/// How much of each segment's twist is passed on to the next joint. At 0 the bone shows all of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TwistShares {
    /// From the thigh to the knee.
    pub upper_leg: f32,
    /// From the shin to the ankle.
    pub lower_leg: f32,
    /// From the upper arm to the elbow.
    pub upper_arm: f32,
    /// From the forearm to the wrist.
    pub lower_arm: f32,
}

impl TwistShares {
    /// The same share for all four.
    pub const fn all(share: f32) -> Self {
        Self { upper_leg: share, lower_leg: share, upper_arm: share, lower_arm: share }
    }

    /// The shares of a limb's upper and lower bone.
    pub fn of(&self, limb: Limb) -> [f32; 2] {
        if limb.is_leg() { [self.upper_leg, self.lower_leg] } else { [self.upper_arm, self.lower_arm] }
    }
}

/// How a rig plays a pose.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RigSettings {
    /// Ranges that replace the default ones, to keep a cartoon's arms out of its belly or to exaggerate a stride.
    pub ranges: Vec<(Muscle, MuscleRange)>,
    /// One half each by default.
    pub twist_shares: TwistShares,
    /// What is changed in every motion that is put on it. Whoever plays a clip applies this, before the feet.
    pub direction: crate::ArtDirection,
}

impl RigSettings {
    pub(crate) fn range(&self, muscle: Muscle) -> MuscleRange {
        self.ranges.iter().rfind(|(other, _)| *other == muscle).map_or(muscle.default_range(), |&(_, range)| range)
    }
}

impl Default for RigSettings {
    fn default() -> Self {
        Self { ranges: Vec::new(), twist_shares: TwistShares::all(0.5), direction: Default::default() }
    }
}

/// Why a description makes no rig.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum RigError {
    #[error("no joint is given for {}", .0.iter().map(|bone| bone.name()).collect::<Vec<_>>().join(", "))]
    MissingBones(Vec<Bone>),
    #[error("{bone} is given joint {joint}, which the skeleton lacks")]
    NoSuchJoint { bone: Bone, joint: usize },
    #[error("joint {joint:?} is given as both {first} and {second}")]
    SharedJoint { joint: String, first: Bone, second: Bone },
    #[error("{parent} ({parent_joint:?}) hangs from {bone} ({joint:?}), and it must be the other way round")]
    Inverted { bone: Bone, joint: String, parent: Bone, parent_joint: String },
    #[error("{0} has no length")]
    NoLength(Bone),
    #[error("the T-pose is not finite, has another joint count than the skeleton, or does not stand above y = 0")]
    BadStance,
    #[error("the range of {0:?} must run from zero or less to zero or more")]
    BadRange(Muscle),
    #[error(
        "twist shares and fractions lie between 0 and 1, and a twist joint is an unmapped joint under its limb bone"
    )]
    BadTwist,
    #[error("a follower and its leader are joints of the skeleton, and the follower is no bone")]
    BadFollower,
    #[error("the {} sole is not finite", .0.name().to_lowercase())]
    BadSole(Side),
}

impl RigDescription {
    /// Checks what can be checked without posing the skeleton.
    pub fn check(&self, skeleton: &Skeleton) -> Result<(), RigError> {
        self.check_bones(skeleton)?;
        if self.stance.len() != skeleton.joints().len()
            || !self.stance.iter().chain([&self.to_model]).all(Transform::is_finite)
        {
            return Err(RigError::BadStance);
        }
        let is_range =
            |range: &MuscleRange| (-360.0..=0.0).contains(&range.min_deg) && (0.0..=360.0).contains(&range.max_deg);
        if let Some((muscle, _)) = self.settings.ranges.iter().find(|(_, range)| !is_range(range)) {
            return Err(RigError::BadRange(*muscle));
        }
        for (side, sole) in Side::BOTH.into_iter().zip(self.soles.iter().flatten()) {
            if !sole
                .foot_corners
                .iter()
                .chain(&sole.toe_corners)
                .chain([&sole.toe, &Vec3::repeat(sole.toe_cap_m)])
                .all(anim_math::is_finite)
            {
                return Err(RigError::BadSole(side));
            }
        }
        let can_follow = |&Follower { joint, leader }: &Follower| {
            joint.max(leader) < self.stance.len() && self.bones.bone_of(joint).is_none()
        };
        if !self.followers.iter().all(can_follow) {
            return Err(RigError::BadFollower);
        }
        let hangs_from_its_bone = |twist: &TwistJoint| {
            Limb::ALL.iter().any(|limb| limb.bones()[..2].contains(&twist.bone))
                && twist.joint < self.stance.len()
                && self.bones.bone_of(twist.joint).is_none()
                && self.bones[twist.bone].is_some_and(|joint| skeleton.is_within(twist.joint, joint))
        };
        let shares = Limb::ALL.into_iter().flat_map(|limb| self.settings.twist_shares.of(limb));
        let mut fractions = shares.chain(self.twist_joints.iter().map(|twist| twist.fraction));
        let is_sound =
            fractions.all(|share| (0.0..=1.0).contains(&share)) && self.twist_joints.iter().all(hangs_from_its_bone);
        if is_sound { Ok(()) } else { Err(RigError::BadTwist) }
    }

    fn check_bones(&self, skeleton: &Skeleton) -> Result<(), RigError> {
        let bones = &self.bones;
        let is_needed = |bone: Bone| bone.is_required() || bone.is_finger() && bones.next_after(bone).is_some();
        let missing: Vec<Bone> =
            Bone::ALL.into_iter().filter(|&bone| bones[bone].is_none() && is_needed(bone)).collect();
        if !missing.is_empty() {
            return Err(RigError::MissingBones(missing));
        }
        let name = |joint| skeleton.name(joint).to_owned();
        for (bone, joint) in bones.mapped() {
            if joint >= skeleton.joints().len() {
                return Err(RigError::NoSuchJoint { bone, joint });
            }
            if let Some(first) = bones.bone_of(joint).filter(|&first| first != bone) {
                return Err(RigError::SharedJoint { joint: name(joint), first, second: bone });
            }
            if let Some(parent) = bones.parent_of(bone)
                && let Some(parent_joint) = bones[parent].filter(|&above| skeleton.is_within(above, joint))
            {
                return Err(RigError::Inverted { bone, joint: name(joint), parent, parent_joint: name(parent_joint) });
            }
        }
        Ok(())
    }
}
