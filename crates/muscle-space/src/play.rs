//! Muscles to a posture.

use anim_math::lanes::{Q, V3};
use anim_math::{Rigid, Vec3};

use crate::{Bone, Limb, MusclePose, Posture, Rig, SHIFTING_BONES, kernels};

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
        let (build, bones) = (&self.build, &mut posture.bones);
        let pelvis = pose.pelvis.filter(|_| placement == Placement::Pelvis);
        bones.turns[Bone::Hips] = pelvis.unwrap_or_default().rotation.into();
        bones.positions[Bone::Hips] = V3::default();
        kernels::turn_bones(build, bones, |bone| {
            let (drives, rest) = (&build.bones[bone].drives, self.rest_angles[bone]);
            let given =
                drives.map(|drive| drive.and_then(|(muscle, gains)| Some(kernels::angle(pose.get(muscle)?, gains))));
            // A bone of which the pose says nothing rests, even on the axes that have no muscle.
            let rests = |axis: usize| drives[axis].is_some() || given == [None; 3];
            [0, 1, 2].map(|axis| given[axis].unwrap_or(if rests(axis) { rest[axis] } else { 0.0 }))
        });
        if pelvis.is_some() {
            bones.turns[Bone::Hips] = kernels::steady_hips(build, bones.turns[Bone::Hips], pose.proportions.hip_width);
        }
        kernels::place_joints(build, bones, |bone| {
            let shift = pose
                .shifts
                .as_ref()
                .and_then(|shifts| Some(shifts[SHIFTING_BONES.iter().position(|&other| other == bone)?]));
            (build.bones[bone].offset + shift.unwrap_or_default() * build.scale).into()
        });
        let (from, to, turn) = match pelvis {
            Some(pelvis) => {
                let to = pelvis.position * build.leg_length + Vec3::y() * build.ankle_height();
                (kernels::hip_midpoint(bones), to, Q::identity(0.0))
            }
            None => {
                let turn = Q::from(pose.body.rotation) * kernels::body_rotation(build, bones).inverse();
                (kernels::centre_of_mass(build, bones), pose.body.position * build.scale, turn)
            }
        };
        kernels::move_rigidly(build, bones, from, to.into(), turn);
    }

    /// How many of this rig's metres one leg length of the source's travel becomes.
    pub fn travel_unit_m(&self, pose: &MusclePose, placement: Placement) -> f32 {
        match (placement, pose.pelvis) {
            (Placement::Pelvis, Some(_)) => self.build.leg_length,
            _ => self.build.scale / pose.proportions.scale,
        }
    }

    /// Where the pose's goal wants this rig's ankle or wrist, and with what turn. `posture` is the pose as played.
    pub fn goal(&self, pose: &MusclePose, placement: Placement, posture: &Posture, limb: Limb) -> Option<Rigid> {
        let goal = pose.goals?[limb as usize];
        let Rigid { position, rotation } = pose.body * goal;
        let position = if limb.is_leg() {
            let sole = position * pose.proportions.scale * self.travel_unit_m(pose, placement);
            sole - rotation * Vec3::x() * self.build.ankle_heights[limb.side().index()]
        } else {
            self.centre_of_mass(posture) + pose.body.rotation * goal.position * self.build.scale
        };
        Some(Rigid { position, rotation: rotation * self.build.bones[limb.bones()[2]].frame.inverse() })
    }
}
