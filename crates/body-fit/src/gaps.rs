//! The distances that the fit both measures and closes.

use std::cell::OnceCell;
use std::ops::RangeInclusive;

use anim_math::{Side, Vec3};
use body_shape::Solid;
use body_shape::surface::{Patch, Point, Posed};
use clip_format::BodyPart;
use muscle_space::Bone;

/// At human size, what is within this of being the nearest shares its place. Else the solve would hop between them.
pub(crate) const BLUR_M: f32 = 0.02;

/// Whether a patch is one on which `part` rests.
pub(crate) fn bears(patch: &Patch, part: BodyPart) -> bool {
    let is_at_joint = |upper: Bone, lower: Bone, side| {
        patch.bone == upper.on(side) && patch.along > 0.5 || patch.bone == lower.on(side) && patch.along < 0.5
    };
    match part {
        BodyPart::Hand(side) => patch.bone == Bone::LeftHand.on(side),
        BodyPart::Knee(side) => is_at_joint(Bone::LeftUpperLeg, Bone::LeftLowerLeg, side),
        BodyPart::Elbow(side) => is_at_joint(Bone::LeftUpperArm, Bone::LeftLowerArm, side),
        BodyPart::Seat => {
            patch.bone <= Bone::Spine || patch.bone.on(Side::Left) == Bone::LeftUpperLeg && patch.along < 0.5
        }
        _ => true,
    }
}

pub(crate) fn is_of_shoe(patch: &Patch, side: Side) -> bool {
    Bone::leg(side)[2..].contains(&patch.bone)
}

/// How much a point counts that is `behind_m` further off than the nearest.
pub(crate) fn share(behind_m: f32, size: f32) -> f32 {
    (1.0 - behind_m / (BLUR_M * size)).max(0.0)
}

/// A point, and its height.
pub(crate) type Height<'a> = (&'a Point, f32);

/// The underside of a pose. Each patch is looked at once at most, and only if it may be low enough to matter.
pub(crate) struct Underside<'a> {
    posed: &'a Posed<'a>,
    lowest: Vec<OnceCell<Vec<Height<'a>>>>,
}

impl<'a> Underside<'a> {
    pub(crate) fn new(posed: &'a Posed<'a>) -> Self {
        Self { posed, lowest: vec![OnceCell::new(); posed.patches().len()] }
    }

    /// A patch's lowest point and those that are almost as low, in their order. None if it is surely above `limit_m`.
    pub(crate) fn of_patch(&self, index: usize, limit_m: f32) -> &[Height<'a>] {
        let patch = &self.posed.patches()[index];
        let (centre, radius_m) = self.posed.bounds(patch);
        if centre.y - radius_m > limit_m {
            return &[];
        }
        self.lowest[index].get_or_init(|| {
            let mut heights: Vec<Height> = patch.points.iter().map(|point| (point, self.posed.height(point))).collect();
            let lowest_m = heights.iter().map(|&(_, height_m)| height_m).fold(f32::MAX, f32::min);
            heights.retain(|&(_, height_m)| share(height_m - lowest_m, self.posed.shape.size()) > 0.0);
            heights.sort_by(|a, b| a.1.total_cmp(&b.1));
            heights
        })
    }

    /// The height of the lowest of the patches that are `wanted`.
    pub(crate) fn lowest_m(&self, wanted: impl Fn(&Patch) -> bool) -> Option<f32> {
        let patches = self.posed.patches().iter().enumerate().filter(|(_, patch)| wanted(patch));
        patches.fold(None, |lowest_m: Option<f32>, (index, _)| {
            let own = self.of_patch(index, lowest_m.unwrap_or(f32::MAX)).first();
            own.map(|&(_, height_m)| height_m).into_iter().chain(lowest_m).reduce(f32::min)
        })
    }

    /// How deep the real skin of a patch is under `floor_m`, or zero.
    pub(crate) fn depth_under(&self, index: usize, floor_m: f32) -> f32 {
        /// The outermost points miss the rest by this share of a patch's radius at most.
        const MISSED: f32 = 0.08;
        let patch = &self.posed.patches()[index];
        let reach_m = floor_m + MISSED * self.posed.bounds(patch).1;
        if self.of_patch(index, floor_m).first().is_none_or(|&(_, height)| height > reach_m) {
            return 0.0;
        }
        patch.fine_points.iter().map(|point| floor_m - self.posed.height(point)).fold(0.0, f32::max)
    }
}

/// A point of a forearm or a hand, against a collider.
#[derive(Clone, Copy)]
pub(crate) struct Approach<'a> {
    pub patch: &'a Patch,
    pub solid: &'a Solid,
    pub point: Vec3,
    /// Negative inside.
    pub distance_m: f32,
    /// The squares of those of one patch add up to 1.
    pub share: f32,
}

/// Calls `visit` with the deepest point of each patch of `movers` in each `wanted` solid, if nearer than `limit_m`.
/// So it does with those that are almost as deep. The patches are of the first body, and the colliders of the second.
pub(crate) fn each_approach<'a>(
    [own, posed]: [&Posed<'a>; 2],
    movers: RangeInclusive<Bone>,
    wanted: impl Fn(Bone) -> bool,
    limit_m: f32,
    mut visit: impl FnMut(Approach<'a>),
) {
    let blur_m = BLUR_M * posed.shape.size();
    let (mut points, mut least_m, mut near) = (Vec::new(), Vec::new(), Vec::new());
    let patches = own.patches().iter().filter(|patch| movers.contains(&patch.bone));
    let patches = Vec::from_iter(patches.map(|patch| (patch, own.bounds(patch))));
    // Most colliders are far from all of them.
    let middle = patches.iter().map(|(_, (centre, _))| centre).sum::<Vec3>() / patches.len().max(1) as f32;
    let reach_m = patches.iter().map(|(_, (centre, radius_m))| (centre - middle).norm() + radius_m).fold(0.0, f32::max);
    let is_near = |solid: &&Solid| wanted(solid.bone()) && posed.may_be_within(solid, middle, reach_m + limit_m);
    let solids = Vec::from_iter(posed.shape.solids().filter(is_near));
    for (patch, (centre, radius_m)) in patches {
        points.clear();
        for &solid in &solids {
            let Some(face) = posed.face_within(solid, centre, radius_m + limit_m) else { continue };
            if points.is_empty() {
                points.extend(patch.points.iter().map(|point| own.point(point)));
            }
            // No point is nearer to the collider than to this one face, which spares most of them a closer look.
            least_m.clear();
            least_m.extend(points.iter().map(|point| face.distance_m + face.normal.dot(&(point - centre))));
            let likeliest = least_m.iter().copied().zip(0..).reduce(|a, b| if b.0 < a.0 { b } else { a });
            let Some((_, likeliest)) = likeliest.filter(|&(least_m, _)| least_m < limit_m) else { continue };
            let likeliest_m = posed.distance(solid, points[likeliest]);
            let mut distance_m = likeliest_m.min(limit_m);
            near.clear();
            for (index, (&point, &least_m)) in points.iter().zip(&least_m).enumerate() {
                if least_m < distance_m + blur_m {
                    let own_m = if index == likeliest { likeliest_m } else { posed.distance(solid, point) };
                    near.push((point, own_m));
                    distance_m = distance_m.min(own_m);
                }
            }
            let share_of = |own_m: f32| share(own_m - distance_m, posed.shape.size());
            let total = near.iter().map(|&(_, own_m)| share_of(own_m).powi(2)).sum::<f32>().sqrt();
            for &(point, own_m) in near.iter().filter(|&&(_, own_m)| own_m < limit_m.min(distance_m + blur_m)) {
                visit(Approach { patch, solid, point, distance_m: own_m, share: share_of(own_m) / total });
            }
        }
    }
}

/// Each place where a forearm or a hand is nearer than `limit_m` to a collider that is not of its own arm.
pub(crate) fn each_intrusion<'a>(posed: &Posed<'a>, limit_m: f32, mut visit: impl FnMut(Approach<'a>)) {
    for side in Side::BOTH {
        let [_, upper_arm, forearm, hand] = Bone::arm(side);
        let is_other = |bone| !(upper_arm..=hand).contains(&bone);
        each_approach([posed; 2], forearm..=hand, is_other, limit_m, &mut visit);
    }
}

/// The trunk and the head.
pub(crate) fn is_core(bone: Bone) -> bool {
    bone <= Bone::Head || bone.on(Side::Left) == Bone::LeftShoulder
}

/// Each place where an arm of the first body is nearer than `limit_m` to a collider of the second.
pub(crate) fn each_arm_in_other<'a>(bodies: [&Posed<'a>; 2], limit_m: f32, mut visit: impl FnMut(Approach<'a>)) {
    for [_, upper_arm, forearm, hand] in Side::BOTH.map(Bone::arm) {
        each_approach(bodies, upper_arm..=upper_arm, is_core, limit_m, &mut visit);
        each_approach(bodies, forearm..=hand, |_| true, limit_m, &mut visit);
    }
}

/// The same for its trunk and its head, against those of the second.
pub(crate) fn each_core_in_other<'a>(bodies: [&Posed<'a>; 2], limit_m: f32, visit: impl FnMut(Approach<'a>)) {
    each_approach(bodies, Bone::Hips..=Bone::Head, is_core, limit_m, visit);
}

/// The same for its trunk and its head, against the second's hands. A head may fit between the points of a giant's hand.
pub(crate) fn each_core_in_hand<'a>(bodies: [&Posed<'a>; 2], limit_m: f32, visit: impl FnMut(Approach<'a>)) {
    each_approach(bodies, Bone::Hips..=Bone::Head, |bone| bone.on(Side::Left) == Bone::LeftHand, limit_m, visit);
}

/// Whether the collider of `bone` is some of `part`.
pub(crate) fn is_of(part: BodyPart, bone: Bone) -> bool {
    let left = bone.on(Side::Left);
    match part {
        BodyPart::Head => bone == Bone::Head,
        BodyPart::Chest | BodyPart::Hip(_) => bone <= Bone::UpperChest || left == Bone::LeftShoulder,
        _ if bone.side() != part.side() => false,
        BodyPart::Thigh(_) => left == Bone::LeftUpperLeg,
        BodyPart::Knee(_) => matches!(left, Bone::LeftUpperLeg | Bone::LeftLowerLeg),
        BodyPart::UpperArm(_) => left == Bone::LeftUpperArm,
        BodyPart::Forearm(_) => left == Bone::LeftLowerArm,
        _ => left == Bone::LeftHand,
    }
}

/// Where each patch of a hand is nearest to each collider of `part`, or deepest in it.
pub(crate) fn approaches<'a>(bodies: [&Posed<'a>; 2], hand: Side, part: BodyPart) -> Vec<Approach<'a>> {
    let (hand, mut all) = (Bone::LeftHand.on(hand), Vec::new());
    each_approach(bodies, hand..=hand, |bone| is_of(part, bone), f32::MAX, |approach| all.push(approach));
    all
}
