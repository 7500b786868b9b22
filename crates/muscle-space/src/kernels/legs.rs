//! Reading the hips and legs of a motion alone, at a fraction of the cost of the whole body.

use anim_math::Transform;
use anim_scene::Motion;

use crate::{Posture, Rig};

pub struct LegReader<'a> {
    rig: &'a Rig,
    motion: &'a Motion,
    world: Vec<Transform>,
    posture: Posture,
}

impl<'a> LegReader<'a> {
    pub fn new(rig: &'a Rig, motion: &'a Motion) -> Self {
        Self { rig, motion, world: rig.description.stance.clone(), posture: Posture::default() }
    }

    /// The hips and legs, and in model space their joints, the loose ones, and all above those. The rest holds nothing of use.
    pub fn read(&mut self, frame: usize) -> (&Posture, &[Transform]) {
        let Self { rig, motion, world, posture } = self;
        let rest = rig.skeleton.rest_pose();
        for &(joint, bone) in &rig.leg_joints {
            let local = motion.tracks().get(joint).map_or(rest[joint], |track| track.at(frame, &rest[joint]));
            world[joint] = rig.skeleton.parent(joint).map_or(rig.description.to_model, |parent| world[parent]) * local;
            if let Some(bone) = bone {
                rig.read_bone(bone, joint, &world[joint], posture);
            }
        }
        (posture, world)
    }

    pub fn each_frame(mut self, mut visit: impl FnMut(usize, &Posture)) {
        (0..self.motion.frame_count()).for_each(|frame| visit(frame, self.read(frame).0));
    }
}
