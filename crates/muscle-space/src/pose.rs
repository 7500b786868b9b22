//! A pose that knows nothing of the skeleton that it came from.

use anim_math::{Floor, Quat, Rigid, Vec3};

use crate::bone::TRANSLATING_BONES;
use crate::kernels::{self, mirror};
use crate::{Muscle, MuscleSet};

/// The source's build, in lengths of its own leg. The pelvis placement needs no more than this.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Proportions {
    /// The distance between the hip joints.
    pub hip_width: f32,
    /// The height of the centre of mass in the T-pose.
    pub mass_height: f32,
}

impl Default for Proportions {
    fn default() -> Self {
        Self { hip_width: 0.22, mass_height: 1.2 }
    }
}

/// Muscles, the body's place, and optionally the pelvis and four goals. It applies to any rig.
///
/// A pose knows which muscles it has. One that it lacks plays as the rig's own rest pose, never as zero.
#[derive(Clone, Debug, PartialEq)]
pub struct MusclePose {
    values: [f32; Muscle::COUNT],
    known: MuscleSet,
    /// The centre of mass, divided by its height in the T-pose, and the body's mean turn.
    pub body: Rigid,
    /// The midpoint of the hip joints in leg lengths, with its height taken from the standing ankle, and the hips' turn.
    pub pelvis: Option<Rigid>,
    /// The build of the body that `pelvis` was measured on.
    pub proportions: Proportions,
    /// Soles and wrists relative to `body` and in its units, in the order of [`Limb::ALL`](crate::Limb::ALL).
    pub goals: Option<[Rigid; 4]>,
    /// How far each of [`TRANSLATING_BONES`] is from its place, in the units of `body` and the axes of its parent's turn.
    pub translations: Option<[Vec3; TRANSLATING_BONES.len()]>,
}

impl Default for MusclePose {
    /// Upright at the origin, with no muscles.
    fn default() -> Self {
        Self {
            values: [0.0; Muscle::COUNT],
            known: MuscleSet::default(),
            body: Rigid { position: Vec3::y(), rotation: Quat::identity() },
            pelvis: None,
            proportions: Proportions::default(),
            goals: None,
            translations: None,
        }
    }
}

impl MusclePose {
    /// The value of a muscle, if the pose has it.
    #[inline]
    pub fn get(&self, muscle: Muscle) -> Option<f32> {
        self.known.contains(muscle).then(|| self.values[muscle.index()])
    }

    /// Gives the pose a muscle.
    #[inline]
    pub fn set(&mut self, muscle: Muscle, value: f32) {
        self.known.insert(muscle);
        self.values[muscle.index()] = value;
    }

    /// Replaces every muscle. The values of those that are not `known` must be zero.
    #[inline]
    pub fn set_all(&mut self, values: &[f32; Muscle::COUNT], known: MuscleSet) {
        self.values = *values;
        self.known = known;
    }

    /// The muscles that it has.
    pub fn muscles(&self) -> MuscleSet {
        self.known
    }

    /// Takes every muscle away.
    pub fn clear_muscles(&mut self) {
        (self.values, self.known) = ([0.0; Muscle::COUNT], MuscleSet::default());
    }

    /// Moves each twist by whole turns to lie nearest to that of `reference`, so that the two blend the short way.
    pub fn unwrap_twists(&mut self, reference: &Self) {
        for muscle in self.known.iter() {
            if let (Some(turn), Some(near)) = (muscle.whole_turn(), reference.get(muscle)) {
                let value = &mut self.values[muscle.index()];
                *value += turn * kernels::whole_turns_to(*value, near, turn);
            }
        }
    }

    /// Moves the whole body by `motion`, whose position is in the source's leg lengths. It may turn only about Y.
    pub fn carry(&mut self, motion: Rigid) {
        self.body = Rigid { position: motion.position / self.proportions.mass_height, ..motion } * self.body;
        self.pelvis = self.pelvis.map(|pelvis| motion * pelvis);
    }

    /// Lowers or raises the body so that `floor`, which is in the source's leg lengths, becomes y = 0 under it.
    pub fn stand_on(&mut self, floor: &Floor) {
        let height = floor.height_under(self.body.position * self.proportions.mass_height);
        self.carry(Rigid { position: Vec3::y() * -height, ..Rigid::default() });
    }

    /// The pose with left and right exchanged. Mirroring twice gives the same bits back.
    #[must_use]
    pub fn mirrored(&self) -> Self {
        let mut values = [0.0; Muscle::COUNT];
        Self {
            known: mirror::muscles(&self.values, self.known, &mut values),
            values,
            body: mirror::place(self.body),
            pelvis: self.pelvis.map(mirror::place),
            proportions: self.proportions,
            goals: self.goals.map(mirror::goals),
            translations: self.translations.map(mirror::translations),
        }
    }
}
