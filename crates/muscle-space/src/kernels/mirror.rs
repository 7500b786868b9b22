//! How each part of a pose looks in a mirror. Whole poses and the run time's samples both go by these.

use std::sync::LazyLock;

use anim_math::{Rigid, Vec3, rotation};

use crate::{Muscle, MuscleSet, TRANSLATING_BONES};

/// Each muscle's twin, and the factor on its value there.
static TWINS: LazyLock<[(Muscle, f32); Muscle::COUNT]> = LazyLock::new(|| {
    let mut twins = Muscle::all().map(Muscle::mirrored);
    std::array::from_fn(|_| twins.next().expect("there are as many muscles"))
});

fn point(point: Vec3) -> Vec3 {
    Vec3::new(-point.x, point.y, point.z)
}

pub fn place(place: Rigid) -> Rigid {
    Rigid { position: point(place.position), rotation: rotation::mirror(place.rotation) }
}

/// Goals in the order of [`Limb::ALL`](crate::Limb::ALL).
pub fn goals([left_foot, right_foot, left_hand, right_hand]: [Rigid; 4]) -> [Rigid; 4] {
    [right_foot, left_foot, right_hand, left_hand].map(|goal| {
        // The two sides' frames differ from mirror images by a half turn about Y.
        let Rigid { position, rotation: q } = place(goal);
        Rigid { position, rotation: rotation::from_xyzw_unchecked([-q.k, q.w, q.i, -q.j]) }
    })
}

pub fn translations(translations: [Vec3; TRANSLATING_BONES.len()]) -> [Vec3; TRANSLATING_BONES.len()] {
    let [spine, chest, upper_chest, neck, head, left_leg, right_leg, left_shoulder, right_shoulder] = translations;
    [spine, chest, upper_chest, neck, head, right_leg, left_leg, right_shoulder, left_shoulder].map(point)
}

/// Writes each of the `known` muscles to its twin in `mirrored`, and returns those twins.
pub fn muscles(values: &[f32], known: MuscleSet, mirrored: &mut [f32]) -> MuscleSet {
    let write_twin = |muscle: Muscle| {
        let (twin, factor) = TWINS[muscle.index()];
        mirrored[twin.index()] = factor * values[muscle.index()];
        twin
    };
    known.iter().map(write_twin).collect()
}
