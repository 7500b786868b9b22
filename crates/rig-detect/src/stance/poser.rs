//! A pose that is edited in model space.

use anim_math::{Quat, Transform, Vec3, rotation};
use anim_scene::Skeleton;
use muscle_space::{Bone, BoneMap};

use crate::shape::Shape;

/// A correction smaller than this is not worth telling of.
const NOTABLE_DEG: f32 = 3.0;

#[derive(Clone)]
pub(crate) struct Poser<'a> {
    pub skeleton: &'a Skeleton,
    pub bones: &'a BoneMap,
    pub to_model: Transform,
    pub local: Vec<Transform>,
    pub world: Vec<Transform>,
    pub steps: Vec<String>,
    positions: Vec<Vec3>,
}

impl<'a> Poser<'a> {
    pub(crate) fn new(skeleton: &'a Skeleton, bones: &'a BoneMap, to_model: Transform, local: Vec<Transform>) -> Self {
        let mut poser =
            Self { skeleton, bones, to_model, local, world: Vec::new(), steps: Vec::new(), positions: Vec::new() };
        poser.refresh();
        poser
    }

    pub(crate) fn with_pose(&self, local: Vec<Transform>) -> Self {
        Self::new(self.skeleton, self.bones, self.to_model, local)
    }

    pub(crate) fn refresh(&mut self) {
        self.world.clone_from(&self.local);
        self.skeleton.local_to_world(self.to_model, &mut self.world);
        self.positions = self.world.iter().map(|joint| joint.translation).collect();
    }

    pub(crate) fn shape(&self) -> Shape<'_> {
        Shape { bones: self.bones, positions: &self.positions }
    }

    pub(crate) fn at(&self, bone: Bone) -> Vec3 {
        self.shape().at(bone)
    }

    pub(crate) fn rotation(&self, bone: Bone) -> Quat {
        self.bones[bone].map_or(Quat::identity(), |joint| self.world[joint].rotation)
    }

    /// The factor on lengths that are stated for a person.
    pub(crate) fn size(&self) -> f32 {
        self.shape().leg_length() / anim_math::HUMAN_LEG_M
    }

    fn parent_of(&self, joint: usize) -> Transform {
        self.skeleton.parent(joint).map_or(self.to_model, |parent| self.world[parent])
    }

    /// Does nothing for a bone that the rig lacks, or for a turn too small to be more than rounding.
    pub(crate) fn set_rotation(&mut self, bone: Bone, world: Quat) {
        if let Some(joint) = self.bones[bone].filter(|_| rotation::angle_between(world, self.rotation(bone)) > 1e-5) {
            self.local[joint].rotation = rotation::renormalize(self.parent_of(joint).child_rotation(world));
            self.refresh();
        }
    }

    pub(crate) fn turn(&mut self, bone: Bone, turn: Quat) {
        self.set_rotation(bone, turn * self.rotation(bone));
    }

    /// Turns `bone` by the shortest arc that puts the joint `towards` in `direction`, and returns that arc.
    pub(crate) fn aim(&mut self, bone: Bone, towards: usize, direction: Vec3) -> Quat {
        let arc = rotation::arc(self.positions[towards] - self.at(bone), direction);
        self.turn(bone, arc);
        arc
    }

    pub(crate) fn shift_body(&mut self, shift: Vec3) {
        if let Some(hips) = self.bones[Bone::Hips] {
            self.local[hips].translation = self.parent_of(hips).inverse_point(self.positions[hips] + shift);
            self.refresh();
        }
    }

    /// Tells of a turn by `angle`, if it is large enough to matter.
    pub(crate) fn note(&mut self, angle: f32, what: impl FnOnce() -> String) {
        if angle.abs().to_degrees() >= NOTABLE_DEG {
            self.steps.push(format!("{} by {:.0}°", what(), angle.abs().to_degrees()));
        }
    }
}
