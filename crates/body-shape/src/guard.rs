//! The run time's cheap way of keeping the arms out of the body: no memory, no search, and no allocation.
//!
//! Elbow, wrist and palm are spheres. Each collider is rounded off, so that a sphere slides round it without a jolt, and
//! the whole arm swings about its shoulder by what brings the spheres out.

use anim_math::lanes::{Lane, Q, V3};
use anim_math::{Side, Vec3};
use muscle_space::kernels::Bones;
use muscle_space::{Bone, Rig};

use crate::hull::{self, COARSE_AXIS_COUNT};
use crate::{Shape, Solid};

/// Each swing is worked out as if the colliders were flat, so a deep arm takes a few.
const ROUNDS: usize = 3;
const MOST_SWING: f32 = 0.5;
/// At human size, the push sets in over this depth, and each collider reaches so far into the next that no seam opens.
const EASING_M: f32 = 0.015;
const OVERLAP_M: f32 = 0.05;

/// What keeps one rig's hands and forearms out of its trunk and thighs as it plays.
#[derive(Clone, Debug, PartialEq)]
pub struct ArmGuard {
    arms: [[Probe; 3]; 2],
    /// The bones that each arm carries.
    carried: [Vec<Bone>; 2],
    easing_m: f32,
}

/// A sphere on the arm, as a point among colliders that are grown by its radius.
#[derive(Clone, Debug, PartialEq)]
struct Probe {
    bone: Bone,
    offset: Vec3,
    obstacles: Vec<Obstacle>,
}

#[derive(Clone, Debug, PartialEq)]
struct Obstacle {
    bone: Bone,
    centre: Vec3,
    /// Each axis over the collider's extent that way and the opposite way. The surface is where the largest product is 1.
    slabs: [(Vec3, [f32; 2]); COARSE_AXIS_COUNT],
    /// Its mean radius about its own upright axis.
    radius_m: f32,
    /// Nothing further than this from its centre is near it.
    bound_m: f32,
}

impl Obstacle {
    fn new(solid: &Solid, margin_m: f32, overlap_m: f32) -> Self {
        let (centre, hull) = (solid.centre(), &solid.hull);
        let slabs = std::array::from_fn(|index| {
            let axis = hull::axis(index);
            let (middle, growth) = (axis.dot(&centre), margin_m + overlap_m * axis.y.abs());
            (
                axis,
                [hull.high[index] - middle, middle - hull.low[index]].map(|extent| (extent.max(0.0) + growth).recip()),
            )
        });
        let size = solid.size_m();
        let (radius_m, bound_m) = ((size.x + size.z) / 4.0 + margin_m, size.norm() / 2.0 + 2.0 * margin_m + overlap_m);
        Self { bone: solid.bone(), centre, slabs, radius_m, bound_m }
    }

    /// How deep `point` is, and the way out through the side.
    #[inline(always)]
    fn depth<L: Lane>(&self, bones: &Bones<L>, point: V3<L>) -> Option<(L, V3<L>)> {
        let (lanes, turn) = (point.x, bones.turns[self.bone]);
        let local = turn.inverse().rotate(point - bones.positions[self.bone]) - V3::constant(lanes, self.centre);
        if !L::any(local.dot(local).under(self.bound_m * self.bound_m)) {
            return None;
        }
        // The 16th root of a sum of 16th powers is a maximum without corners.
        let mut sum = lanes.constant(0.0);
        for &(axis, [ahead, behind]) in &self.slabs {
            let along = local.x * axis.x + local.y * axis.y + local.z * axis.z;
            let mut power = (along * ahead).greater(along * -behind).lesser(lanes.constant(4.0));
            for _ in 0..4 {
                power = power * power;
            }
            sum = sum + power;
        }
        let depth = (-sum.sqrt().sqrt().sqrt().sqrt() + 1.0) * self.radius_m;
        Some((depth, turn.rotate(local.with_y(lanes.constant(0.0)).normalize_or_zero())))
    }
}

impl ArmGuard {
    /// `shape` is that of `rig`.
    pub fn new(rig: &Rig, shape: &Shape) -> Self {
        let solid_of = |bone| shape.solids().find(|solid| solid.bone() == bone);
        let is_in_the_way =
            |solid: &&Solid| solid.bone() <= Bone::UpperChest || solid.bone().on(Side::Left) == Bone::LeftUpperLeg;
        let probe = |bone: Bone, at_centre: bool, sized_as: Bone| {
            let size = solid_of(sized_as).map_or(Vec3::zeros(), Solid::size_m);
            let radius_m = ((size.y + size.z) / 4.0).max(EASING_M * shape.size());
            let grown = |solid| Obstacle::new(solid, radius_m, OVERLAP_M * shape.size());
            let offset = solid_of(bone).filter(|_| at_centre).map_or(Vec3::zeros(), |solid| solid.centre() * 1.5);
            Probe { bone, offset, obstacles: shape.solids().filter(is_in_the_way).map(grown).collect() }
        };
        let arms = Side::BOTH.map(|side| {
            let [_, _, forearm, hand] = Bone::arm(side);
            [probe(forearm, false, forearm), probe(hand, false, hand), probe(hand, true, hand)]
        });
        let carried = Side::BOTH.map(|side| {
            let bones = Bone::arm(side).into_iter().skip(1).chain(Bone::fingers(side).into_iter().flatten());
            bones.filter(|&bone| rig.has(bone)).collect()
        });
        Self { arms, carried, easing_m: EASING_M * shape.size() }
    }

    /// Swings each arm of a posture of its rig out of the body. It allocates nothing.
    pub fn apply(&self, posture: &mut muscle_space::Posture) {
        self.apply_in_lanes(&mut posture.bones);
    }

    /// The same for one character in each lane.
    #[inline(always)]
    pub fn apply_in_lanes<L: Lane>(&self, bones: &mut Bones<L>) {
        for (side, (probes, carried)) in Side::BOTH.into_iter().zip(self.arms.iter().zip(&self.carried)) {
            let shoulder = bones.positions[Bone::LeftUpperArm.on(side)];
            let mut swing = None;
            for _ in 0..ROUNDS {
                let so_far = swing.unwrap_or(Q::identity(shoulder.x));
                let Some(more) = self.swing(probes, bones, shoulder, so_far) else { break };
                swing = Some(more * so_far);
            }
            let Some(swing) = swing else { continue };
            for &bone in carried {
                bones.positions[bone] = shoulder + swing.rotate(bones.positions[bone] - shoulder);
                bones.turns[bone] = swing * bones.turns[bone];
            }
        }
    }

    /// What to add to the swing `so_far`. `None` if every lane's arm is clear.
    #[inline(always)]
    fn swing<L: Lane>(&self, probes: &[Probe; 3], bones: &Bones<L>, shoulder: V3<L>, so_far: Q<L>) -> Option<Q<L>> {
        let lanes = shoulder.x;
        let (mut sum, mut total) = (V3::zero(lanes), lanes.constant(0.0));
        for probe in probes {
            let unswung =
                bones.positions[probe.bone] + bones.turns[probe.bone].rotate(V3::constant(lanes, probe.offset));
            let lever = so_far.rotate(unswung - shoulder);
            for obstacle in &probe.obstacles {
                let Some((depth, out)) = obstacle.depth(bones, shoulder + lever) else { continue };
                // It rises from zero with no kink, and then as the depth does.
                let entered = (depth + self.easing_m).at_least(0.0);
                let push = entered * entered / (entered + self.easing_m);
                // Overlapping colliders ask for the same swing, so theirs is a mean in which the deepest counts most.
                sum = sum + lever.cross(out) * (push * push / lever.dot(lever).at_least(1e-6));
                total = total + push;
            }
        }
        if !L::any(total.over(0.0)) {
            return None;
        }
        let angle = sum.length() / total.at_least(1e-9);
        let bounded = angle / (angle * angle * MOST_SWING.powi(-2) + 1.0).sqrt();
        Some(Q::about(sum.normalize_or_zero(), bounded))
    }
}
