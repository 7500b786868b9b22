//! From bare points to a skeleton with rotations. It needs no up axis and no unit.

mod joints;
mod limbs;
mod trunk;

use anim_math::{Quat, Side, Transform, Vec3, filter};
use anim_scene::{Joint, Motion, Skeleton};
use joints::Joints;
use muscle_space::{Bone, Limb, PerBone};

use crate::markers::Marker;
use crate::{Markers, MendError};

/// So many frames of all the takes show their bones' lengths.
const MOST_MEASURED: usize = 2000;
/// A thigh or a shin whose length varies by more than this share in most frames is no bone.
const MOST_CHANGE: f32 = 0.25;

/// For each bone that has one, its turn from the T-pose in every frame.
type Turns = PerBone<Vec<Quat>>;

/// A skeleton in the T-pose with the proportions of some points, in their own unit. Its joints are named as bones.
#[derive(Clone, Debug)]
pub struct Build {
    skeleton: Skeleton,
    bones: Vec<Bone>,
}

impl Build {
    /// Each bone's offset is its median over the takes, and is the same on both sides.
    pub fn of(takes: &[Markers]) -> Result<Self, MendError> {
        let mut offsets = PerBone::<Vec<Vec3>>::default();
        let (mut frames, stride) = (0, takes.iter().map(Markers::frame_count).sum::<usize>() / MOST_MEASURED + 1);
        for take in takes.iter().take(MOST_MEASURED) {
            let joints = Joints::of(take)?;
            let turns = turns(&joints);
            for (bone, parent) in joints.bones().filter_map(|bone| Some((bone, joints.parent(bone)?))) {
                let offset =
                    |frame: usize| turns[parent][frame].inverse() * (joints[bone][frame] - joints[parent][frame]);
                let as_left =
                    |offset: Vec3| Vec3::new(offset.x * bone.side().map_or(0.0, Side::sign), offset.y, offset.z);
                offsets[bone.on(Side::Left)].extend((0..take.frame_count()).step_by(stride).map(offset).map(as_left));
            }
            frames += take.frame_count();
        }
        let usual = |bone: Bone| {
            let left = Vec3::from_fn(|axis, _| {
                filter::median(offsets[bone.on(Side::Left)].iter().map(|offset| offset[axis])).unwrap_or(0.0)
            });
            Vec3::new(left.x * bone.side().map_or(0.0, Side::sign), left.y, left.z)
        };
        for bone in [Bone::LeftLowerLeg, Bone::LeftFoot] {
            let change =
                filter::median(offsets[bone].iter().map(|offset| (offset - usual(bone)).norm())).unwrap_or(f32::MAX);
            if frames == 0 || !usual(bone).norm().is_normal() || change >= MOST_CHANGE * usual(bone).norm() {
                return Err(MendError::NotHuman(
                    "a thigh or a shin has no steady length; they may be rotations, or in another order".into(),
                ));
            }
        }

        let has_offset = |&bone: &Bone| bone == Bone::Hips || !offsets[bone.on(Side::Left)].is_empty();
        let bones: Vec<Bone> = Bone::ALL.into_iter().filter(has_offset).collect();
        let standing = -Bone::leg(Side::Left).into_iter().map(|bone| usual(bone).y).sum::<f32>();
        let joint = |&bone: &Bone| {
            let parent = std::iter::successors(bone.parent(), |bone| bone.parent())
                .find_map(|above| bones.binary_search(&above).ok());
            Joint::new(
                bone.name(),
                parent,
                Transform::from_translation(parent.map_or(Vec3::y() * standing, |_| usual(bone))),
            )
        };
        Ok(Self { skeleton: Skeleton::new(bones.iter().map(joint).collect())?, bones })
    }

    /// It faces +Z with +Y up, whichever way the points do.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// The motion of the skeleton whose limbs point as those of `take` do, in that one's own world.
    pub fn motion(&self, name: &str, take: &Markers) -> Result<Motion, MendError> {
        let joints = Joints::of(take)?;
        let turns = turns(&joints);
        Ok(Motion::record(name, take.rate, take.frame_count(), &self.skeleton, |frame, pose| {
            pose[0].translation = joints[Bone::Hips][frame];
            // A bone that only other takes have turns with the one above it.
            let turn = |joint: usize| {
                let mut up = [joint].into_iter().chain(self.skeleton.ancestors(joint));
                up.find_map(|joint| turns[self.bones[joint]].get(frame).copied()).unwrap_or_default()
            };
            for (joint, own) in pose.iter_mut().enumerate() {
                own.rotation = self.skeleton.parent(joint).map_or(Quat::identity(), turn).inverse() * turn(joint);
            }
        })?)
    }

    /// The points of `take`, frame after frame, each carried by its bone from where `before` has that to where `after`
    /// has it. A point of no known bone goes with the nearest joint.
    pub fn carry(&self, take: &Markers, before: &Motion, after: &Motion) -> Vec<Vec3> {
        let world = |motion: &Motion, frame| self.skeleton.world_pose(&motion.local_pose(&self.skeleton, frame));
        let first = world(before, 0);
        let carrier = |(kind, track): (&Option<Marker>, &Vec<Vec3>)| {
            let distance = |joint: &usize| (first[*joint].translation - track[0]).norm();
            let nearest = || (0..first.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
            kind.and_then(|kind| self.bones.binary_search(&kind.bone()).ok()).unwrap_or_else(nearest)
        };
        let carriers: Vec<usize> = take.kinds.iter().zip(&take.tracks).map(carrier).collect();
        // The point that stands for each joint, if there is one.
        let anchor_of = |&bone: &Bone| take.kinds.iter().position(|kind| *kind == Some(Marker::Joint(bone)));
        let anchors: Vec<Option<usize>> = self.bones.iter().map(anchor_of).collect();
        let mut shifts = vec![Vec3::zeros(); self.bones.len()];
        let mut points = Vec::new();
        for frame in 0..take.frame_count() {
            let (from, to) = (world(before, frame), world(after, frame));
            let carried = |joint: usize, point: Vec3| to[joint].point(from[joint].inverse_point(point));
            // A point is a little off the skeleton's joint. It goes with the bone above, which so keeps its length.
            for (joint, anchor) in anchors.iter().enumerate() {
                let Some(parent) = self.skeleton.parent(joint) else { continue };
                let point = anchor.map_or(from[joint].translation, |anchor| take.tracks[anchor][frame]);
                let off = point - from[joint].translation;
                let turned = |joint: usize| to[joint].rotation * (from[joint].rotation.inverse() * off);
                shifts[joint] = shifts[parent] + turned(parent) - turned(joint);
            }
            let tracks = carriers.iter().zip(&take.tracks);
            points.extend(tracks.map(|(&joint, track)| carried(joint, track[frame]) + shifts[joint]));
        }
        points
    }
}

fn turns(joints: &Joints) -> Box<Turns> {
    let mut turns = Box::<Turns>::default();
    trunk::turn(joints, &mut turns);
    Limb::ALL.into_iter().for_each(|limb| limbs::turn(joints, limb, &mut turns));
    turns
}
