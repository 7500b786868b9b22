//! One moment of a clip, and its place in a row of numbers.

use anim_math::lanes::Q;
use anim_math::{Rigid, Vec3, rotation};
use muscle_space::{Muscle, MusclePose, MuscleSet, SHIFTING_BONES};

/// How the feet stand.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Grounding {
    /// From 0 to 1, for the left toes, right toes, left heel and right heel. Over one half is planted.
    pub contacts: [f32; 4],
    /// How far above the floor each foot's support is, in leg lengths: a stair, a rung or a box.
    pub supports: [f32; 2],
}

impl Grounding {
    /// With left and right exchanged.
    #[must_use]
    pub fn mirrored(self) -> Self {
        Self {
            contacts: [1, 0, 3, 2].map(|point| self.contacts[point]),
            supports: [self.supports[1], self.supports[0]],
        }
    }
}

/// One moment of a clip.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// The pose.
    pub pose: MusclePose,
    /// How its feet stand, if the clip knows.
    pub grounding: Option<Grounding>,
}

impl Frame {
    /// A frame that knows nothing of its feet.
    pub fn new(pose: MusclePose) -> Self {
        Self { pose, grounding: None }
    }
}

/// What a column of the table holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Column {
    Muscle(Muscle),
    /// One axis of a position, or of a translation.
    Position,
    /// One component of a rotation: 0 for x, up to 3 for w.
    Rotation(usize),
    Contact,
    Support,
}

/// Which parts the frames of a clip have. Columns are in the order of these fields, with the body after the muscles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Layout {
    pub muscles: MuscleSet,
    pub pelvis: bool,
    pub goals: bool,
    pub shifts: bool,
    pub grounding: bool,
}

impl Layout {
    pub(crate) const MOST_COLUMNS: usize = Muscle::COUNT + 6 * 7 + 3 * SHIFTING_BONES.len() + 6;

    pub(crate) fn of(frame: &Frame) -> Self {
        let pose = &frame.pose;
        Self {
            muscles: pose.muscles(),
            pelvis: pose.pelvis.is_some(),
            goals: pose.goals.is_some(),
            shifts: pose.shifts.is_some(),
            grounding: frame.grounding.is_some(),
        }
    }

    pub(crate) fn columns(&self) -> Vec<Column> {
        let mut columns: Vec<Column> = self.muscles.iter().map(Column::Muscle).collect();
        for _ in 0..1 + usize::from(self.pelvis) + 4 * usize::from(self.goals) {
            columns.extend([Column::Position; 3].into_iter().chain((0..4).map(Column::Rotation)));
        }
        columns.extend(vec![Column::Position; usize::from(self.shifts) * 3 * SHIFTING_BONES.len()]);
        if self.grounding {
            columns.extend([Column::Contact; 4].into_iter().chain([Column::Support; 2]));
        }
        columns
    }

    /// Appends the frame's values.
    pub(crate) fn flatten(frame: &Frame, row: &mut Vec<f32>) {
        let pose = &frame.pose;
        row.extend(pose.muscles().iter().filter_map(|muscle| pose.get(muscle)));
        for place in [&pose.body].into_iter().chain(&pose.pelvis).chain(pose.goals.iter().flatten()) {
            row.extend(place.position.iter().chain(&place.rotation.coords));
        }
        row.extend(pose.shifts.iter().flatten().flatten());
        row.extend(frame.grounding.iter().flat_map(|grounding| grounding.contacts.iter().chain(&grounding.supports)));
    }

    /// Fills all of the frame but its proportions.
    #[inline]
    pub(crate) fn unflatten(&self, mut row: &[f32], frame: &mut Frame) {
        fn take<const N: usize>(row: &mut &[f32]) -> [f32; N] {
            let (values, rest) = row.split_first_chunk().unwrap_or((&[0.0; N], &[]));
            let values = *values;
            *row = rest;
            values
        }
        fn place(row: &mut &[f32]) -> Rigid {
            let position = take::<3>(row).into();
            let stored = Q::from(rotation::from_xyzw_unchecked(take(row)));
            // Normalising what is already of unit length would change its last bits.
            Rigid {
                position,
                rotation: if (stored.dot(stored) - 1.0).abs() < 4e-6 { stored } else { stored.normalize() }.into(),
            }
        }
        let (pose, row) = (&mut frame.pose, &mut row);
        if pose.muscles() != self.muscles {
            pose.clear_muscles();
        }
        self.muscles.iter().for_each(|muscle| pose.set(muscle, take::<1>(row)[0]));
        pose.body = place(row);
        pose.pelvis = self.pelvis.then(|| place(row));
        pose.goals = self.goals.then(|| std::array::from_fn(|_| place(row)));
        pose.shifts = self.shifts.then(|| std::array::from_fn(|_| Vec3::from(take::<3>(row))));
        frame.grounding = self
            .grounding
            .then(|| Grounding { contacts: take(row).map(|weight| weight.clamp(0.0, 1.0)), supports: take(row) });
    }
}
