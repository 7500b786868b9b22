//! A shape in a pose.
#![allow(missing_docs, reason = "their names say it all")]

use anim_math::nalgebra::Matrix3;
use anim_math::{Rigid, Transform, Vec3};
use muscle_space::{Bone, Rig};

use crate::hull::Face;
use crate::patches::{Anchor, BODY_BONES, Patch, Point};
use crate::{Shape, Solid};

/// Each joint in model space.
pub(crate) fn stance_of_joints(rig: &Rig) -> Vec<Transform> {
    let mut joints = rig.description().stance.clone();
    rig.skeleton().local_to_world(rig.description().to_model, &mut joints);
    joints
}

/// Where each anchor of a shape is, and how it has turned since the T-pose.
#[derive(Clone, Debug)]
pub struct Posed<'a> {
    pub shape: &'a Shape,
    places: Vec<Rigid>,
    /// The same turns, in the form that moves many points quickest.
    turns: Vec<Matrix3<f32>>,
}

impl<'a> Posed<'a> {
    /// `joints` are those of the rig's skeleton, in model space.
    pub fn new(shape: &'a Shape, joints: &[Transform]) -> Self {
        let place = |anchor: &Anchor| {
            let joint = &joints[anchor.joint];
            Rigid { position: joint.translation, rotation: joint.rotation * anchor.from_stance }
        };
        Self::at(shape, shape.anchors.iter().map(place).collect())
    }

    fn at(shape: &'a Shape, places: Vec<Rigid>) -> Self {
        let turns = places.iter().map(|place| place.rotation.to_rotation_matrix().into_inner()).collect();
        Self { shape, places, turns }
    }

    /// The pose after each bone, with all that rides on it, has made its own move in the world.
    pub fn moved(&self, moves: &[Rigid; BODY_BONES]) -> Self {
        let anchors = self.shape.anchors.iter().zip(&self.places);
        Self::at(self.shape, anchors.map(|(anchor, place)| moves[anchor.bone as usize] * *place).collect())
    }

    #[inline]
    pub fn bone(&self, bone: Bone) -> Rigid {
        self.places[bone as usize]
    }

    pub fn patches(&self) -> &'a [Patch] {
        &self.shape.patches
    }

    #[inline]
    fn place(&self, anchor: usize, offset: Vec3) -> Vec3 {
        self.places[anchor].position + self.turns[anchor] * offset
    }

    /// Each bone that moves `point`, with where it would put it and its weight.
    #[inline]
    pub fn pulls(&self, point: &Point) -> impl Iterator<Item = (Bone, Vec3, f32)> {
        let pulls = point.pulls().iter();
        pulls.map(|pull| (self.shape.anchors[pull.anchor].bone, self.place(pull.anchor, pull.offset), pull.weight))
    }

    #[inline(always)]
    pub fn point(&self, point: &Point) -> Vec3 {
        point.pulls().iter().fold(Vec3::zeros(), |sum, pull| sum + self.place(pull.anchor, pull.offset) * pull.weight)
    }

    #[inline]
    pub fn height(&self, point: &Point) -> f32 {
        let mut height = 0.0;
        for pull in point.pulls() {
            let (turn, offset) = (&self.turns[pull.anchor], pull.offset);
            let rise = turn.m21 * offset.x + turn.m22 * offset.y + turn.m23 * offset.z;
            height += (self.places[pull.anchor].position.y + rise) * pull.weight;
        }
        height
    }

    /// The centre and the radius of a sphere that holds all of a patch.
    #[inline]
    pub fn bounds(&self, patch: &Patch) -> (Vec3, f32) {
        (self.place(patch.bone as usize, patch.centre), patch.radius_m)
    }

    #[inline]
    fn in_solid(&self, solid: &Solid, point: Vec3) -> Vec3 {
        let anchor = solid.bone() as usize;
        self.turns[anchor].tr_mul(&(point - self.places[anchor].position))
    }

    /// From a point in the world to a collider. It is negative inside.
    #[inline]
    pub fn distance(&self, solid: &Solid, point: Vec3) -> f32 {
        solid.hull.distance(self.in_solid(solid, point))
    }

    /// It is quick, and only errs by saying yes.
    #[inline]
    pub fn may_be_within(&self, solid: &Solid, point: Vec3, limit_m: f32) -> bool {
        solid.hull.box_distance(self.in_solid(solid, point)) < limit_m
    }

    /// The face of a collider that is nearest to a point, all in the world, if it is nearer than `limit_m`.
    #[inline(always)]
    pub fn face_within(&self, solid: &Solid, point: Vec3, limit_m: f32) -> Option<Face> {
        let point = self.in_solid(solid, point);
        let face = (solid.hull.box_distance(point) < limit_m).then(|| solid.hull.face_within(point, limit_m))??;
        Some(Face { normal: self.turns[solid.bone() as usize] * face.normal, ..face })
    }

    /// The face by which a point should leave a collider, all in the world. One that looks the way of `side` is preferred.
    pub fn way_out(&self, solid: &Solid, point: Vec3, side: Vec3) -> Face {
        let turn = &self.turns[solid.bone() as usize];
        let face = solid.way_out(self.in_solid(solid, point), turn.tr_mul(&side));
        Face { normal: turn * face.normal, ..face }
    }

    /// How far along a ray in the world a collider ends. `None` if the ray misses it.
    pub fn exit_along(&self, solid: &Solid, origin: Vec3, direction: Vec3) -> Option<f32> {
        solid.hull.exit_along(self.in_solid(solid, origin), self.turns[solid.bone() as usize].tr_mul(&direction))
    }
}
