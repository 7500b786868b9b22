//! A hand with fewer than five chains, in which one stands for several fingers.

use anim_math::Side;

use crate::{Bone, BoneMap, Muscle, MusclePose, MuscleSet, Rig};

/// A muscle that curls one of a rig's fingers, and the same muscle of each neighbour that the rig lacks.
#[derive(Clone, Debug)]
pub(crate) struct Merged {
    own: Muscle,
    lacking: Vec<Muscle>,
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

impl Rig {
    /// Whether one of its finger chains stands for several fingers.
    #[inline]
    pub fn has_merged_fingers(&self) -> bool {
        !self.merged_fingers.is_empty()
    }

    /// Curls each such chain by the mean of the fingers that it stands for. `values` are in the muscles' order.
    pub fn merge_fingers(&self, values: &mut [f32], known: MuscleSet) {
        for Merged { own, lacking } in self.merged_fingers.iter().filter(|merged| known.contains(merged.own)) {
            let all = lacking.iter().chain([own]).filter(|&&muscle| known.contains(muscle));
            let (sum, count) = all.fold((0.0, 0.0), |(sum, count), muscle| (sum + values[muscle.index()], count + 1.0));
            values[own.index()] = sum / count;
        }
    }

    /// [`merge_fingers`](Self::merge_fingers) for a pose that is to be played on it.
    pub fn merge_fingers_of(&self, pose: &mut MusclePose) {
        if self.has_merged_fingers() {
            let mut values =
                std::array::from_fn(|index| Muscle::from_index(index).and_then(|own| pose.get(own)).unwrap_or(0.0));
            self.merge_fingers(&mut values, pose.muscles());
            pose.set_all(&values, pose.muscles());
        }
    }

    /// Curls each finger that it lacks as the chain that stands for it does, in a pose that was taken from it.
    pub fn split_fingers_of(&self, pose: &mut MusclePose) {
        for Merged { own, lacking } in &self.merged_fingers {
            if let Some(value) = pose.get(*own) {
                lacking.iter().for_each(|&muscle| pose.set(muscle, value));
            }
        }
    }
}
