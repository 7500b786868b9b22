//! A humanoid description laid over a skeleton.

use anim_math::{HUMAN_LEG_M, Quat, Rigid, Side, Transform, Vec3, rotation};
use anim_scene::{Motion, Skeleton};

use crate::fingers::{self, Merged};
use crate::kernels::{self, Build};
use crate::mounts::{self, Driven};
use crate::riders::{self, JointLanes, Riders};
use crate::{Bone, BoneMap, Limb, Muscle, MuscleSet, PerBone, Posture, Proportions, RigDescription, RigError, Sole};

/// A skeleton with its human bones, its T-pose and its muscle frames.
///
/// Its space is the *model space*: metres, +Y up, facing +Z in the T-pose and standing on y = 0.
#[derive(Clone, Debug)]
pub struct Rig {
    pub(crate) skeleton: Skeleton,
    pub(crate) description: RigDescription,
    pub(crate) stance_world: Vec<Transform>,
    pub(crate) stance: Posture,
    pub(crate) build: Build,
    pub(crate) driven: Vec<Driven>,
    pub(crate) riders: Vec<Riders>,
    pub(crate) joint_lanes: Vec<JointLanes>,
    pub(crate) loose_joints: Vec<(usize, Bone)>,
    /// The joints from the root down to the toes and to the loose ones, each with its bone if it is one.
    pub(crate) leg_joints: Vec<(usize, Option<Bone>)>,
    /// What each axis plays as when a pose lacks its muscle.
    pub(crate) rest_angles: PerBone<[f32; 3]>,
    /// What those angles add to the parent's turn.
    pub(crate) rest_turns: PerBone<Quat>,
    pub(crate) merged_fingers: Vec<Merged>,
    soles: [Sole; 2],
    rest_floor_m: Option<f32>,
}

impl Rig {
    /// Checks `description` and works out the muscle frames.
    pub fn new(skeleton: Skeleton, description: RigDescription) -> Result<Self, RigError> {
        description.check(&skeleton)?;
        let mut stance_world = description.stance.clone();
        skeleton.local_to_world(description.to_model, &mut stance_world);
        let mut stance = Posture::default();
        for (bone, joint) in description.bones.mapped() {
            stance.place(bone, stance_world[joint].translation, Quat::identity());
        }
        let mut build = Build::new(&description.bones, &stance, &description.settings);
        if let Some(soles) = description.soles {
            build.ankle_heights = soles.map(|sole| -sole.heel().y);
        }
        if !(build.scale > 1e-6 && build.scale < 1e6 && stance_world.iter().all(Transform::is_finite)) {
            return Err(RigError::BadStance);
        }
        let segments = Limb::ALL.into_iter().flat_map(|limb| limb.bones().into_iter().take(2));
        let lengths = segments.map(|bone| (bone, bone.next().map_or(0.0, |next| build.bones[next].offset.norm())));
        if let Some((bone, _)) =
            lengths.chain([(Bone::Hips, build.hip_width)]).find(|(_, length)| *length < 1e-3 * build.scale)
        {
            return Err(RigError::NoLength(bone));
        }
        let soles = description.soles.unwrap_or_else(|| {
            Side::BOTH.map(|side| {
                let toes = Bone::LeftToes.on(side);
                let toe = description.bones[toes].map(|_| build.bones[toes].offset);
                Sole::line(build.ankle_heights[side.index()], toe, build.leg_length)
            })
        });
        let driven = mounts::driven_joints(&skeleton, &description, &stance_world);
        let riders = riders::of(&skeleton, &driven, &stance_world, &stance);
        let loose_joints = mounts::loose_joints(&skeleton, &description.bones, &driven);
        let mut rig = Self {
            leg_joints: mounts::leg_joints(&skeleton, &description.bones, &loose_joints),
            loose_joints,
            merged_fingers: fingers::merged(&description.bones),
            joint_lanes: riders::in_lanes(&riders, &build),
            riders,
            skeleton,
            description,
            stance_world,
            stance,
            build,
            driven,
            rest_angles: PerBone::default(),
            rest_turns: PerBone::default(),
            soles,
            rest_floor_m: None,
        };

        let mut rest = rig.stance.clone();
        if rig.description.rest_is_natural {
            rig.read_pose(&mut rig.skeleton.rest_pose().to_vec(), &mut rest);
            rig.rest_floor_m = Side::BOTH
                .into_iter()
                .flat_map(|side| rig.contact_points(&rest, side))
                .map(|point| point.y)
                .reduce(f32::min);
        }
        rig.rest_angles = rig.angles_of(&rest);
        rig.rest_turns = PerBone::from_fn(|bone| {
            kernels::turn(&rig.build.bones[bone], Quat::identity().into(), rig.rest_angles[bone]).into()
        });
        Ok(rig)
    }

    /// The skeleton that it is laid over.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// What it was made from.
    pub fn description(&self) -> &RigDescription {
        &self.description
    }

    /// Which joint is which bone.
    pub fn bones(&self) -> &BoneMap {
        &self.description.bones
    }

    /// Each joint that does not hang from the bone that carries it, with that bone: a follower, or a limb under a
    /// control. Whoever moves a bone in a local pose must move these too.
    pub fn loose_joints(&self) -> &[(usize, Bone)] {
        &self.loose_joints
    }

    /// The highest joint that moves with the hips. It is their own, unless one above them carries some of the skin.
    pub fn top_joint(&self) -> usize {
        let hips = self.bones()[Bone::Hips].unwrap_or(0);
        let follows = |&above: &usize| self.description.followers.iter().any(|follower| follower.joint == above);
        self.skeleton.ancestors(hips).filter(follows).last().unwrap_or(hips)
    }

    /// Whether it has `bone`.
    pub fn has(&self, bone: Bone) -> bool {
        self.description.bones[bone].is_some()
    }

    /// The muscles of the bones that it has.
    pub fn muscles(&self) -> MuscleSet {
        Muscle::all().filter(|muscle| self.has(muscle.bone())).collect()
    }

    /// The angles that a muscle's −1 and 1 stand for on this rig.
    pub fn range(&self, muscle: Muscle) -> crate::MuscleRange {
        self.description.settings.range(muscle)
    }

    /// The T-pose.
    pub fn stance(&self) -> &Posture {
        &self.stance
    }

    /// The height of the centre of mass in the T-pose.
    pub fn mass_height_m(&self) -> f32 {
        self.build.scale
    }

    /// From hip to ankle in the T-pose, as the mean of both legs.
    pub fn leg_length_m(&self) -> f32 {
        self.build.leg_length
    }

    /// The factor on every length that is stated for a person with 0.85 m legs.
    pub fn size(&self) -> f32 {
        self.build.leg_length / HUMAN_LEG_M
    }

    /// Its build in leg lengths.
    pub fn proportions(&self) -> Proportions {
        Proportions {
            hip_width: self.build.hip_width / self.build.leg_length,
            mass_height: self.build.scale / self.build.leg_length,
        }
    }

    /// The floor that a natural rest pose stands on, or that its file states. Motion that was made for it shares that.
    pub fn rest_floor_m(&self) -> Option<f32> {
        self.rest_floor_m.or(self.description.floor_m)
    }

    /// The motion that takes the first frame to the last, if the two hold the same pose and so make a loop.
    pub fn cycle_of(&self, motion: &Motion) -> Option<Rigid> {
        const SAME_PLACE_M: f32 = 0.004;
        let [first, last] = [0, motion.frame_count() - 1].map(|frame| {
            let mut posture = Posture::default();
            self.read_pose(&mut motion.local_pose(&self.skeleton, frame), &mut posture);
            posture
        });
        let turn =
            rotation::about(Vec3::y(), rotation::heading(last.turn(Bone::Hips) * first.turn(Bone::Hips).inverse()));
        let cycle = Rigid {
            position: anim_math::horizontal(last.position(Bone::Hips) - turn * first.position(Bone::Hips)),
            rotation: turn,
        };
        let meets =
            |(bone, _)| (cycle.point(first.position(bone)) - last.position(bone)).norm() < SAME_PLACE_M * self.size();
        (motion.frame_count() > 2 && self.bones().mapped().all(meets)).then_some(cycle)
    }

    /// The underside of a foot.
    pub fn sole(&self, side: Side) -> &Sole {
        &self.soles[side.index()]
    }

    /// How high the toe point is when the foot stands on the floor.
    pub fn toe_height_m(&self, side: Side) -> f32 {
        self.build.ankle_heights[side.index()] + self.sole(side).toe.y
    }

    /// Where a point of [`sole`](Self::sole) that moves with the foot is in `posture`.
    fn foot_point(&self, posture: &Posture, side: Side, point: Vec3) -> Vec3 {
        let foot = Bone::LeftFoot.on(side);
        posture.position(foot) + posture.turn(foot) * point
    }

    /// Where the toe joint, or its stand-in, is in `posture`.
    pub fn toe_point(&self, posture: &Posture, side: Side) -> Vec3 {
        let toes = Bone::LeftToes.on(side);
        if self.has(toes) { posture.position(toes) } else { self.foot_point(posture, side, self.sole(side).toe) }
    }

    /// The toe point and the heel as contacts are judged: both lie on the ground when the foot stands flat on it.
    pub fn contact_points(&self, posture: &Posture, side: Side) -> [Vec3; 2] {
        let toe = self.toe_point(posture, side) - Vec3::y() * self.toe_height_m(side);
        [toe, self.foot_point(posture, side, self.sole(side).heel())]
    }

    /// The centre of mass of `posture`, from average segment masses.
    pub fn centre_of_mass(&self, posture: &Posture) -> Vec3 {
        kernels::centre_of_mass(&self.build, &posture.bones).into()
    }

    /// Calls `visit` with each frame of a motion of the rig's skeleton: its index, its posture, and its joints in
    /// model space.
    pub fn each_frame(&self, motion: &Motion, visit: impl FnMut(usize, &Posture, &[Transform])) {
        kernels::frames::Reader::of_body(self, motion).each_frame(visit);
    }

    /// Gives `bone` the turn `turn`, and carries everything that hangs from it along.
    pub fn turn_bone(&self, posture: &mut Posture, bone: Bone, turn: Quat) {
        self.move_bone(posture, bone, posture.position(bone), turn);
    }

    /// Puts `bone` somewhere, and carries everything that hangs from it along.
    pub fn move_bone(&self, posture: &mut Posture, bone: Bone, position: Vec3, turn: Quat) {
        let (pivot, change) = (posture.position(bone), turn * posture.turn(bone).inverse());
        let mut is_carried = PerBone::<bool>::default();
        is_carried[bone] = true;
        posture.place(bone, position, turn);
        for &other in &self.build.placed {
            if is_carried[self.build.bones[other].anchor] {
                is_carried[other] = true;
                posture.place(
                    other,
                    position + change * (posture.position(other) - pivot),
                    change * posture.turn(other),
                );
            }
        }
    }

    /// Its lengths and axes, as the kernels take them.
    pub fn build(&self) -> &Build {
        &self.build
    }
}
