//! A few frames of a motion at once, one in each lane. Each gives what the rig's own method gives for one frame.

use std::borrow::Cow;

use anim_math::Transform;
pub use anim_math::lanes::FEW;
use anim_math::lanes::{Few, Lane, Q, V3};
use anim_scene::Motion;

use super::Bones;
use crate::extract::Extraction;
use crate::mounts::{Driven, Kind};
use crate::{Bone, Muscle, MusclePose, Placement, Posture, Rig};

/// Reads a motion a few frames at a time.
pub struct Reader<'a> {
    rig: &'a Rig,
    motion: &'a Motion,
    /// Those that are read, each after its parent, with its bone if it is one.
    joints: Cow<'a, [(usize, Option<Bone>)]>,
    worlds: [Vec<Transform>; FEW],
    pub postures: [Posture; FEW],
}

impl<'a> Reader<'a> {
    pub fn of_body(rig: &'a Rig, motion: &'a Motion) -> Self {
        let joints = (0..rig.skeleton.joints().len()).map(|joint| (joint, rig.bones().bone_of(joint)));
        Self { joints: joints.collect(), ..Self::of_legs(rig, motion) }
    }

    /// For the hips and legs alone, at a fraction of the cost. The other bones hold nothing of use.
    pub fn of_legs(rig: &'a Rig, motion: &'a Motion) -> Self {
        let worlds = std::array::from_fn(|_| rig.description.stance.clone());
        Self { rig, motion, joints: rig.leg_joints[..].into(), worlds, postures: Default::default() }
    }

    /// Fills the postures from the frame `first` on. Past its end, the motion holds still.
    pub fn read(&mut self, first: usize) {
        let (rest, tracks) = (self.rig.skeleton.rest_pose(), self.motion.tracks());
        // A joint waits for its parent, but not for itself in another frame.
        for &(joint, bone) in &*self.joints {
            for (frame, (world, posture)) in (first..).zip(self.worlds.iter_mut().zip(&mut self.postures)) {
                let local = tracks.get(joint).map_or(rest[joint], |track| track.at(frame, &rest[joint]));
                self.rig.read_joint((joint, bone), local, world, posture);
            }
        }
    }

    /// Hands over each frame's index, its posture, and its joints in model space.
    pub fn each_frame(mut self, mut visit: impl FnMut(usize, &Posture, &[Transform])) {
        for frame in 0..self.motion.frame_count() {
            if frame.is_multiple_of(FEW) {
                self.read(frame);
            }
            visit(frame, &self.postures[frame % FEW], &self.worlds[frame % FEW]);
        }
    }
}

/// A rig that writes the same local poses for poses like this one, at less cost if they have no muscles in the fingers.
pub fn without_resting_fingers(mut rig: Rig, pose: &MusclePose) -> Rig {
    let is_posed = |bone: Bone| Muscle::of(bone).into_iter().flatten().any(|muscle| pose.get(muscle).is_some());
    let rides_on_its_hand = |Driven { mount, carrier, kind, .. }: &Driven| {
        let anchor = rig.bones()[rig.build.bones[mount.bone].anchor];
        *kind == Kind::Bone && carrier.is_some_and(|carrier| Some(carrier.joint) == anchor) && !is_posed(mount.bone)
    };
    let (fingers, others): (Vec<Driven>, _) =
        rig.driven.iter().cloned().partition(|driven| driven.mount.bone.is_finger());
    if fingers.iter().all(rides_on_its_hand) {
        let (mut posture, mut local) = (Posture::default(), rig.description.stance.clone());
        rig.play(pose, Placement::Pelvis, &mut posture);
        rig.write_local_pose(&posture, &mut local);
        fingers.iter().for_each(|driven| rig.description.stance[driven.mount.joint] = local[driven.mount.joint]);
        rig.driven = others;
        rig.build.turned.retain(|bone| !bone.is_finger());
        rig.build.placed.retain(|bone| !bone.is_finger());
    }
    rig
}

/// [`Rig::extract`], or [`Rig::extract_with_translations`].
pub fn extract(rig: &Rig, postures: &[Posture; FEW], with_translations: bool) -> [MusclePose; FEW] {
    Extraction::run(rig, &side_by_side(rig, postures), with_translations).into_poses()
}

/// [`Rig::play`], for poses that have the same muscles and parts.
pub fn play(rig: &Rig, poses: [&MusclePose; FEW], placement: Placement, postures: &mut [Posture; FEW]) {
    let mut bones = Bones::new(Few::default());
    rig.play_in_lanes(|lane| poses[lane], placement, &mut bones);
    for bone in used_bones(rig) {
        let (position, turn, twist) = (bones.positions[bone], bones.turns[bone], bones.twists[bone]);
        for (lane, posture) in postures.iter_mut().enumerate() {
            posture.place(bone, position.lane(lane), turn.lane(lane));
            posture.bones.twists[bone] = twist.lane(lane);
        }
    }
}

/// [`Rig::write_local_pose`].
pub fn write_local_poses(rig: &Rig, postures: &[Posture; FEW], poses: &mut [Vec<Transform>; FEW]) {
    rig.write_local_poses(&side_by_side(rig, postures), poses);
}

fn side_by_side(rig: &Rig, postures: &[Posture; FEW]) -> Bones<Few> {
    let (lanes, mut bones) = (Few::default(), Bones::new(Few::default()));
    for bone in used_bones(rig) {
        bones.positions[bone] = V3::gather(lanes, |lane| postures[lane].position(bone));
        bones.turns[bone] = Q::gather(lanes, |lane| postures[lane].turn(bone));
        bones.twists[bone] = lanes.gather(|lane| postures[lane].bones.twists[bone]);
    }
    bones
}

fn used_bones(rig: &Rig) -> impl Iterator<Item = Bone> {
    [Bone::Hips].into_iter().chain(rig.build.turned.iter().copied())
}
