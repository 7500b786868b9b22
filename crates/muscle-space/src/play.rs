//! Muscles to a posture.

use anim_math::lanes::{Q, V3};
use anim_math::{Rigid, Vec3};

use crate::{Bone, Limb, MusclePose, Posture, Rig, kernels};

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
        for &bone in &build.turned {
            let (own, rest) = (&build.bones[bone], self.rest_angles[bone]);
            let given = own
                .drives
                .map(|drive| drive.and_then(|(muscle, gains)| Some(kernels::angle(pose.get(muscle)?, gains))));
            let parent = bones.turns[own.parent];
            // A bone of which the pose says nothing rests, even on the axes that have no muscle.
            (bones.turns[bone], bones.twists[bone]) = if given == [None; 3] {
                (parent * self.rest_turns[bone].into(), rest[0])
            } else {
                let angles = [0, 1, 2]
                    .map(|axis| given[axis].unwrap_or(if own.drives[axis].is_some() { rest[axis] } else { 0.0 }));
                (kernels::turn(own, parent, angles), angles[0])
            };
        }
        let offset_of = |bone| build.offset(bone, pose.translations.as_ref()).into();
        if let Some(pelvis) = pelvis {
            return kernels::place_by_pelvis(
                build,
                bones,
                pelvis.position.into(),
                pose.proportions.hip_width,
                offset_of,
            );
        }
        kernels::place_joints(build, bones, offset_of);
        let turn = Q::from(pose.body.rotation) * kernels::body_rotation(build, bones).inverse();
        let (from, to) = (kernels::centre_of_mass(build, bones), pose.body.position * build.scale);
        kernels::move_rigidly(build, bones, from, to.into(), turn);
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
