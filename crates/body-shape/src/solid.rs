//! The colliders that a hand must stay out of.

use anim_math::lanes::{self, Lane};
use anim_math::{Side, Vec3};
use fearless_simd::{Level, dispatch};
use muscle_space::{Bone, PerBone, Rig};

use crate::carriers;
use crate::hull::{self, Face, Hull, PerFace};
use crate::skin::Skin;

/// How many times as deep a face counts if it is at an end, and if it looks straight away from the wanted side.
const AT_AN_END: f32 = 5.0;
const FACING_AWAY: f32 = 5.0;
/// Edges are rounded over this share of a collider's thickness.
const ROUNDING: f32 = 0.08;

/// A convex collider around what one bone carries. Its points are relative to that bone's joint, in the T-pose.
#[derive(Clone, Debug, PartialEq)]
pub struct Solid {
    bone: Bone,
    pub(crate) hull: Hull,
    is_stock: bool,
    /// How many times as deep each face counts, for being at an end.
    detours: PerFace,
}

pub(crate) fn of(rig: &Rig, skin: &Skin) -> Vec<Solid> {
    let mut hulls = Box::new(PerBone::from_fn(|_| Hull::EMPTY));
    // Fingers curl, so only their first segments add to the palm.
    let is_curling = |bone: Bone| bone.is_finger() && bone.parent().is_some_and(Bone::is_finger);
    for vertex in skin.vertices.iter().filter(|vertex| !is_curling(vertex.bone)) {
        let bone = carriers::in_body(vertex.bone);
        hulls[bone].add(vertex.position - rig.stance().position(bone));
    }
    let has_solid = |&bone: &Bone| {
        !matches!(bone.on(Side::Left), Bone::LeftFoot | Bone::LeftToes) && hulls[bone].size().min() > 0.0
    };
    let solid = |bone| Solid {
        bone,
        hull: hulls[bone].clone(),
        is_stock: skin.is_stock[bone],
        detours: detours(ends(rig, bone)),
    };
    Bone::ALL.into_iter().filter(has_solid).map(solid).collect()
}

fn detours(ends: [Vec3; 2]) -> PerFace {
    let [first, second] = ends.map(hull::facing);
    std::array::from_fn(|face| 1.0 + (AT_AN_END - 1.0) * first[face].max(second[face]).max(0.0).powi(2))
}

/// The ways in which other colliders join a bone's.
fn ends(rig: &Rig, bone: Bone) -> [Vec3; 2] {
    let (up, open) = (Vec3::y(), Vec3::zeros());
    let outward = Vec3::x() * bone.side().map_or(0.0, Side::sign);
    match bone.on(Side::Left) {
        Bone::Head => [-up, open],
        Bone::Spine | Bone::Chest | Bone::UpperChest if rig.bones().next_after(bone) >= Some(Bone::Neck) => [-up, open],
        Bone::LeftShoulder => [-up, -outward],
        Bone::LeftUpperArm | Bone::LeftLowerArm => [-outward, outward],
        Bone::LeftHand => [-outward, open],
        _ => [-up, up],
    }
}

impl Solid {
    /// The bone that carries it.
    #[inline]
    pub fn bone(&self) -> Bone {
        self.bone
    }

    /// Whether it comes from stock proportions, and not from a mesh.
    pub fn is_stock(&self) -> bool {
        self.is_stock
    }

    /// Its width, height and depth.
    pub fn size_m(&self) -> Vec3 {
        self.hull.size()
    }

    /// The middle of its box.
    pub fn centre(&self) -> Vec3 {
        self.hull.centre()
    }

    /// From `point` to the plane of the nearest face. It is negative inside.
    pub fn distance_m(&self, point: Vec3) -> f32 {
        self.hull.distance(point)
    }

    pub(crate) fn scale(&mut self, factor: f32) {
        self.hull.scale(factor);
    }

    /// The face by which `point` should leave, or the nearest one if it is outside.
    ///
    /// A face that looks the way of `side` is preferred, and one at an end is avoided, since the next collider lies there.
    pub(crate) fn way_out(&self, point: Vec3, side: Vec3) -> Face {
        dispatch!(Level::new(), simd => self.way_out_in(lanes::widest(simd), point, side))
    }

    #[inline(always)]
    fn way_out_in(&self, lanes: impl Lane, point: Vec3, side: Vec3) -> Face {
        let distances = self.hull.distances(point);
        let (nearest_m, blur_m) = (hull::greatest(lanes, &distances), ROUNDING * self.hull.size().min());
        // Near the surface the nearest face is the way, and deeper in the wanted side counts more and more.
        let depth = (-nearest_m / blur_m.max(1e-6)).clamp(0.0, 1.0);
        let mut scores = hull::facing(side);
        for (score, (distance, detour)) in scores.iter_mut().zip(distances.iter().zip(&self.detours)) {
            let cost = detour * (1.0 + (FACING_AWAY - 1.0) * (1.0 - *score) / 2.0);
            *score = distance * (1.0 + (cost - 1.0) * depth);
        }
        let face = Face::blended(lanes, &distances, &scores, blur_m);
        Face { distance_m: nearest_m + (face.distance_m - nearest_m) * depth, ..face }
    }
}
