//! A hand with fewer than five chains, in which one stands for several fingers.

use anim_math::Side;

use crate::{Bone, BoneMap, Muscle};

/// A muscle that curls one of a rig's fingers, and the same muscle of each neighbour that the rig lacks.
#[derive(Clone, Debug)]
pub(crate) struct Merged {
    pub own: Muscle,
    pub lacking: Vec<Muscle>,
}

pub(crate) fn merged(bones: &BoneMap) -> Vec<Merged> {
    let curl = |bone: Bone| Muscle::of(bone)[2];
    let mut merged = Vec::new();
    for [_thumb, fingers @ ..] in Side::BOTH.map(Bone::fingers) {
        let (own, lacking): (Vec<usize>, Vec<usize>) = (0..4).partition(|&finger| bones[fingers[finger][0]].is_some());
        let nearest = |finger: usize| own.iter().copied().min_by_key(|&other| other.abs_diff(finger));
        for (finger, segment) in own.iter().flat_map(|&finger| (0..3).map(move |segment| (finger, segment))) {
            let stood_for = lacking.iter().filter(|&&other| nearest(other) == Some(finger));
            let lacking: Vec<Muscle> = stood_for.filter_map(|&other| curl(fingers[other][segment])).collect();
            merged.extend(
                curl(fingers[finger][segment]).filter(|_| !lacking.is_empty()).map(|own| Merged { own, lacking }),
            );
        }
    }
    merged
}
