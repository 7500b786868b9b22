//! One moment of a clip, and its place in a row of numbers.

use muscle_space::{Muscle, MusclePose, MuscleSet, TRANSLATING_BONES};

use crate::row::{self, Grounding, Row};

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
    pub translations: bool,
    pub grounding: bool,
}

impl Layout {
    pub(crate) fn of(frame: &Frame) -> Self {
        let pose = &frame.pose;
        Self {
            muscles: pose.muscles(),
            pelvis: pose.pelvis.is_some(),
            goals: pose.goals.is_some(),
            translations: pose.translations.is_some(),
            grounding: frame.grounding.is_some(),
        }
    }

    pub(crate) fn columns(&self) -> Vec<Column> {
        let mut columns: Vec<Column> = self.muscles.iter().map(Column::Muscle).collect();
        for _ in 0..1 + usize::from(self.pelvis) + 4 * usize::from(self.goals) {
            columns.extend([Column::Position; 3].into_iter().chain((0..4).map(Column::Rotation)));
        }
        columns.extend(vec![Column::Position; usize::from(self.translations) * 3 * TRANSLATING_BONES.len()]);
        if self.grounding {
            columns.extend([Column::Contact; 4].into_iter().chain([Column::Support; 2]));
        }
        columns
    }

    /// Where each column goes in a [`Row`].
    pub(crate) fn slots(&self) -> Vec<u8> {
        let parts = [
            (true, row::BODY),
            (self.pelvis, row::PELVIS),
            (self.goals, row::GOALS),
            (self.translations, row::TRANSLATIONS),
            (self.grounding, row::GROUNDING),
        ];
        let others = parts.into_iter().filter(|(is_there, _)| *is_there).flat_map(|(_, slots)| slots);
        self.muscles.iter().map(Muscle::index).chain(others).map(|slot| slot as u8).collect()
    }

    /// Appends the frame's values.
    pub(crate) fn flatten(frame: &Frame, row: &mut Vec<f32>) {
        let pose = &frame.pose;
        row.extend(pose.muscles().iter().filter_map(|muscle| pose.get(muscle)));
        for place in [&pose.body].into_iter().chain(&pose.pelvis).chain(pose.goals.iter().flatten()) {
            row.extend(place.position.iter().chain(&place.rotation.coords));
        }
        row.extend(pose.translations.iter().flatten().flatten());
        row.extend(frame.grounding.iter().flat_map(|grounding| grounding.contacts.iter().chain(&grounding.supports)));
    }

    /// Fills all of the frame but its proportions.
    #[inline]
    pub(crate) fn unflatten(&self, row: &Row, frame: &mut Frame) {
        let pose = &mut frame.pose;
        pose.set_all(row.muscles(), self.muscles);
        pose.body = row.body();
        pose.pelvis = self.pelvis.then(|| row.pelvis());
        pose.goals = self.goals.then(|| row.goals());
        pose.translations = self.translations.then(|| row.translations());
        frame.grounding = self.grounding.then(|| row.grounding());
    }
}
