//! The distances that the fit both measures and closes.

use std::cell::OnceCell;
use std::ops::RangeInclusive;

use anim_math::{Side, Vec3};
use body_shape::Solid;
use body_shape::surface::{Patch, Point, Posed};
use clip_format::BodyPart;
use muscle_space::Bone;

/// Whether a patch is one on which `part` rests.
fn bears(patch: &Patch, part: BodyPart) -> bool {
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

/// So many of a patch's lowest points keep it from rocking.
const LOWEST_COUNT: usize = 3;

/// A point, and its height.
pub(crate) type Height<'a> = (&'a Point, f32);

/// The underside of a pose. Each patch is looked at once at most, and only if it may be low enough to matter.
pub(crate) struct Underside<'a> {
    posed: &'a Posed<'a>,
    lowest: Vec<OnceCell<[Height<'a>; LOWEST_COUNT]>>,
}

impl<'a> Underside<'a> {
    pub(crate) fn new(posed: &'a Posed<'a>) -> Self {
        Self { posed, lowest: vec![OnceCell::new(); posed.patches().len()] }
    }

    /// A patch's lowest points in their order, or none if it is surely above `limit_m`.
    pub(crate) fn of_patch(&self, index: usize, limit_m: f32) -> &[Height<'a>] {
        let patch = &self.posed.patches()[index];
        let (centre, radius_m) = self.posed.bounds(patch);
        if centre.y - radius_m > limit_m {
            return &[];
        }
        self.lowest[index].get_or_init(|| {
            let mut lowest = [(&patch.points[0], f32::MAX); LOWEST_COUNT];
            for point in &patch.points {
                let mut height = (point, self.posed.height(point));
                for kept in &mut lowest {
                    if height.1 < kept.1 {
                        std::mem::swap(kept, &mut height);
                    }
                }
            }
            lowest
        })
    }

    /// The lowest point of the patches that are `wanted`.
    pub(crate) fn lowest(&self, wanted: impl Fn(&Patch) -> bool) -> Option<Height<'a>> {
        let patches = self.posed.patches().iter().enumerate().filter(|(_, patch)| wanted(patch));
        patches.fold(None, |lowest, (index, _)| {
            let to_beat_m = lowest.map_or(f32::MAX, |(_, height)| height);
            self.of_patch(index, to_beat_m).first().copied().filter(|&(_, height)| height < to_beat_m).or(lowest)
        })
    }

    pub(crate) fn lowest_of(&self, part: BodyPart) -> Option<Height<'a>> {
        self.lowest(|patch| bears(patch, part))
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

/// A point of a forearm or a hand, against a solid.
#[derive(Clone, Copy)]
pub(crate) struct Approach<'a> {
    pub patch: &'a Patch,
    pub solid: &'a Solid,
    pub point: Vec3,
    /// Negative inside.
    pub distance_m: f32,
}

/// Calls `visit` with the deepest point of each patch of `movers` in each `wanted` solid, if nearer than `limit_m`.
fn each_approach<'a>(
    posed: &Posed<'a>,
    movers: RangeInclusive<Bone>,
    wanted: impl Fn(Bone) -> bool,
    limit_m: f32,
    mut visit: impl FnMut(Approach<'a>),
) {
    let mut points = Vec::new();
    for patch in posed.patches().iter().filter(|patch| movers.contains(&patch.bone)) {
        let (centre, radius_m) = posed.bounds(patch);
        points.clear();
        for solid in posed.shape.solids().filter(|solid| wanted(solid.bone())) {
            let Some(face) = posed.face_within(solid, centre, radius_m + limit_m) else { continue };
            if points.is_empty() {
                points.extend(patch.points.iter().map(|point| posed.point(point)));
            }
            // No point is nearer to the solid than to this one face, which spares most of them a closer look.
            let at_least_m = |point: &Vec3| face.distance_m + face.normal.dot(&(point - centre));
            let likeliest =
                points.iter().map(|point| (at_least_m(point), point)).reduce(|a, b| if b.0 < a.0 { b } else { a });
            let mut nearest: Option<Approach> = None;
            for &point in likeliest
                .filter(|&(least_m, _)| least_m < limit_m)
                .iter()
                .flat_map(|&(_, first)| [first].into_iter().chain(&points))
            {
                let to_beat_m = nearest.map_or(limit_m, |nearest| nearest.distance_m);
                let distance_m = (at_least_m(&point) < to_beat_m).then(|| posed.distance(solid, point));
                if let Some(distance_m) = distance_m.filter(|&distance_m| distance_m < to_beat_m) {
                    nearest = Some(Approach { patch, solid, point, distance_m });
                }
            }
            nearest.into_iter().for_each(&mut visit);
        }
    }
}

/// Each place where a forearm or a hand is nearer than `limit_m` to a solid that is not of its own arm.
pub(crate) fn each_intrusion<'a>(posed: &Posed<'a>, limit_m: f32, mut visit: impl FnMut(Approach<'a>)) {
    for side in Side::BOTH {
        let [_, upper_arm, forearm, hand] = Bone::arm(side);
        let is_other = |bone| !(upper_arm..=hand).contains(&bone);
        each_approach(posed, forearm..=hand, is_other, limit_m, &mut visit);
    }
}

/// Whether the solid of `bone` is some of `part`.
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

/// Where a hand is nearest to `part`, or deepest in it. `None` if the part has no solid.
pub(crate) fn nearest_to<'a>(posed: &Posed<'a>, hand: Side, part: BodyPart) -> Option<Approach<'a>> {
    let mut nearest: Option<Approach> = None;
    let keep = |approach: Approach<'a>| {
        nearest = nearest.filter(|nearest| nearest.distance_m < approach.distance_m).or(Some(approach));
    };
    let hand = Bone::LeftHand.on(hand);
    each_approach(posed, hand..=hand, |bone| is_of(part, bone), f32::MAX, keep);
    nearest
}
