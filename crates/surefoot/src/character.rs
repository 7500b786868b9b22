//! A character, opened once.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anim_scene::Note;
use body_shape::Shape;
use muscle_space::Rig;
use rig_detect::Detected;

use crate::document::Document;
use crate::error::Blame;
use crate::export::{Animation, Export};
use crate::report::Report;
use crate::stages::body::shape_of;
use crate::stages::rigging::{open_character, open_character_with_root};
use crate::view::Figure;
use crate::{Error, Format, Output, Source};

/// A character's file, its rig and its shape. It takes motions from any number of threads.
pub struct Character {
    pub(crate) path: PathBuf,
    pub(crate) document: Document,
    pub(crate) detected: Detected,
    notes: Vec<Note>,
    /// With what was odd about its skin. It takes time, so it is made when it is first needed.
    shape: OnceLock<(Shape, Vec<Note>)>,
    figure: OnceLock<Arc<Figure>>,
}

impl Character {
    /// Reads it, and finds its rig.
    pub fn open(source: &Source) -> Result<Self, Error> {
        Self::opened_by(open_character, source)
    }

    /// [`open`](Self::open) for clips that [want a root joint](Source::wants_root_joint). Where the hips have no joint
    /// above them, one is added.
    pub fn open_with_root(source: &Source) -> Result<Self, Error> {
        Self::opened_by(open_character_with_root, source)
    }

    /// Opens it in the way that `motions` need.
    pub fn open_for<'a>(source: &Source, motions: impl IntoIterator<Item = &'a Source>) -> Result<Self, Error> {
        if motions.into_iter().any(Source::wants_root_joint) {
            Self::open_with_root(source)
        } else {
            Self::open(source)
        }
    }

    fn opened_by(
        open: impl FnOnce(&Source, &mut Report) -> Result<(Document, Detected), Error>,
        source: &Source,
    ) -> Result<Self, Error> {
        let mut report = Report::default();
        let (document, detected) = open(source, &mut report)?;
        let path = source.path().to_owned();
        Ok(Self { path, document, detected, notes: report.notes, shape: OnceLock::new(), figure: OnceLock::new() })
    }

    /// Its rig, which the run time plays on.
    pub fn rig(&self) -> &Rig {
        &self.detected.rig
    }

    /// Its colliders and its surface.
    pub fn shape(&self) -> &Shape {
        let make = || {
            let mut report = Report::default();
            let shape = shape_of(&self.detected, &self.document.scene.meshes, &mut report.about(&self.path));
            (shape, report.notes)
        };
        &self.shape.get_or_init(make).0
    }

    /// What was odd about it, as far as it has been used.
    pub fn notes(&self) -> Vec<Note> {
        self.notes.iter().chain(self.shape.get().into_iter().flat_map(|(_, notes)| notes)).cloned().collect()
    }

    /// Refuses a format that it can't be written in, before any work is spent.
    pub fn check(&self, format: Format) -> Result<(), Error> {
        self.export(format).check().blame(&self.path)
    }

    /// Its file with `animations`. In a glTF each takes the place of any that has its name.
    pub fn write(&self, animations: Vec<Animation>, format: Format) -> Result<Output, Error> {
        self.export(format).write(animations, Report { notes: self.notes(), ..Report::default() }, &self.path)
    }

    pub(crate) fn export(&self, format: Format) -> Export<'_> {
        Export::new(&self.document, self.rig(), format)
    }

    /// It as views show it.
    pub(crate) fn figure(&self) -> Arc<Figure> {
        self.figure.get_or_init(|| Figure::with_shape(&self.path, &self.document.scene, &self.detected).into()).clone()
    }
}

impl std::fmt::Debug for Character {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Character").field("path", &self.path).finish_non_exhaustive()
    }
}
