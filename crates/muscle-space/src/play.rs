//! Muscles to a posture.

use crate::fingers::Merged;
use crate::{Muscle, MuscleSet};
use anim_math::lanes::{Lane, Q, V3};
use anim_math::{Rigid, Vec3};

use crate::kernels::{self, Bones};
use crate::{Bone, Limb, MusclePose, Posture, Rig};

/// How a played pose is put in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Placement {
    /// By the midpoint of the hip joints, scaled by leg length. It holds on any build. A pose without a pelvis, such
    /// as Unity's, is placed by its centre of mass.
    #[default]
    Pelvis,
    /// By the centre of mass and the trunk's mean turn, as Unity does. It overshoots on short legs.
    CentreOfMass,
}

impl Rig {
    /// Plays `pose` on this rig. It allocates nothing.
    pub fn play(&self, pose: &MusclePose, placement: Placement, posture: &mut Posture) {
        self.play_in_lanes(|_| pose, placement, &mut posture.bones);
    }

    /// Each lane's `pose` has the same muscles and parts.
    pub(crate) fn play_in_lanes<'a, L: Lane>(
        &self,
        pose: impl Fn(usize) -> &'a MusclePose,
        placement: Placement,
        bones: &mut Bones<L>,
    ) {
        let (build, lanes, known) = (&self.build, bones.twists[Bone::Hips], pose(0).muscles());
        let has_pelvis = pose(0).pelvis.is_some() && placement == Placement::Pelvis;
        let pelvis = |lane| pose(lane).pelvis.filter(|_| has_pelvis).unwrap_or_default();
        bones.turns[Bone::Hips] = Q::gather(lanes, |lane| pelvis(lane).rotation);
        bones.positions[Bone::Hips] = V3::zero(lanes);
        for &bone in &build.turned {
            let (own, rest) = (&build.bones[bone], self.rest_angles[bone]);
            let parent = bones.turns[own.parent];
            // A bone of which the pose says nothing rests, even on the axes that have no muscle.
            if !own.drives.iter().flatten().any(|&(muscle, _)| known.contains(muscle)) {
                bones.turns[bone] = parent * Q::constant(lanes, self.rest_turns[bone]);
                bones.twists[bone] = lanes.constant(rest[0]);
                continue;
            }
            let angles = [0, 1, 2].map(|axis| match own.drives[axis] {
                Some((muscle, gains)) if known.contains(muscle) => kernels::angle(
                    lanes.gather(|lane| pose(lane).get(muscle).unwrap_or(0.0)),
                    gains.map(|gain| lanes.constant(gain)),
                ),
                Some(_) => lanes.constant(rest[axis]),
                None => lanes.constant(0.0),
            });
            (bones.turns[bone], bones.twists[bone]) = (kernels::turn(own, parent, angles), angles[0]);
        }
        let offset_of = |bone| match pose(0).translations {
            Some(_) => V3::gather(lanes, |lane| build.offset(bone, pose(lane).translations.as_ref())),
            None => V3::constant(lanes, build.bones[bone].offset),
        };
        if has_pelvis {
            let position = V3::gather(lanes, |lane| pelvis(lane).position);
            let hip_width = lanes.gather(|lane| pose(lane).proportions.hip_width);
            return kernels::place_by_pelvis(build, bones, position, hip_width, offset_of);
        }
        kernels::place_joints(build, bones, offset_of);
        let turn = Q::gather(lanes, |lane| pose(lane).body.rotation) * kernels::body_rotation(build, bones).inverse();
        let to = V3::gather(lanes, |lane| pose(lane).body.position * build.scale);
        kernels::move_rigidly(build, bones, kernels::centre_of_mass(build, bones), to, turn);
    }

    /// How many of this rig's metres one leg length of the source's travel becomes.
    pub fn travel_unit_m(&self, pose: &MusclePose, placement: Placement) -> f32 {
        match (placement, pose.pelvis) {
            (Placement::Pelvis, Some(_)) => self.build.leg_length,
            _ => self.build.scale / pose.proportions.mass_height,
        }
    }

    /// Where the pose's goal wants this rig's ankle or wrist, and with what turn. `posture` is the pose as played.
    pub fn goal(&self, pose: &MusclePose, placement: Placement, posture: &Posture, limb: Limb) -> Option<Rigid> {
        let goal = pose.goals?[limb as usize];
        let Rigid { position, rotation } = pose.body * goal;
        let position = if limb.is_leg() {
            let sole = position * pose.proportions.mass_height * self.travel_unit_m(pose, placement);
            sole - rotation * Vec3::x() * self.build.ankle_heights[limb.side().index()]
        } else {
            self.centre_of_mass(posture) + pose.body.rotation * goal.position * self.build.scale
        };
        Some(Rigid { position, rotation: rotation * self.build.bones[limb.bones()[2]].frame.inverse() })
    }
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
