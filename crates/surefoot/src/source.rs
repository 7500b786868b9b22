//! An input, opened as a motion or as a character.

use std::path::Path;

use anim_scene::{Motion, Scene};

use contact_detect::Contacts;
use muscle_space::Rig;
use rig_detect::{DetectError, Detected, Overrides};

use crate::document::{Content, Document};
use crate::error::Blame;
use crate::report::Report;
use crate::{Cause, Error, File, Format, labels};

/// A motion or a character, with what the user says of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Source {
    /// The file itself.
    pub file: File,
    /// A rig file that corrects or replaces the rig that would be found.
    pub rig: Option<File>,
    /// A label file that replaces the contacts that would be found.
    pub contacts: Option<File>,
    /// The one animation to take. Without it, a job takes them all, or asks if it can't.
    pub animation: Option<String>,
    /// Follow a glTF's links to files outside its own folder.
    pub allow_outside_files: bool,
    /// It stands in for the file's bytes.
    pub(crate) scene: Option<Scene>,
}

/// One motion of a source, less its calibration frames, on its rig.
pub(crate) struct Capture {
    pub rig: Rig,
    pub motion: Motion,
    /// How much later than the file's first frame the motion begins.
    pub skipped_s: f64,
    /// The user's labels, in the motion's own time.
    pub contacts: Option<Contacts>,
}

impl Source {
    /// A file of which nothing more is said.
    pub fn new(file: File) -> Self {
        Self { file, rig: None, contacts: None, animation: None, allow_outside_files: false, scene: None }
    }

    /// A scene that is in no file. Only its first motion is taken, and messages call it by that one's name.
    pub fn of_scene(scene: Scene) -> Self {
        let path = scene.motions.first().map_or("skeleton", |motion| &motion.name).into();
        Self { scene: Some(scene), ..Self::new(File { path, bytes: Vec::new() }) }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.file.path
    }

    pub(crate) fn open(&self, report: &mut Report) -> Result<Content, Error> {
        let content = match &self.scene {
            Some(scene) => Content::Skeletal(Document::of_scene(scene.clone()).into()),
            None => Content::parse(&self.file, self.allow_outside_files).blame(self.path())?,
        };
        match &content {
            Content::Skeletal(document) => {
                document.scene.notes.iter().for_each(|warning| report.note(self.path(), warning))
            }
            Content::Clip(clip) => {
                if self.rig.is_some() || self.animation.as_ref().is_some_and(|name| *name != clip.info().name) {
                    report.note(
                        self.path(),
                        "a clip has no skeleton and one animation, so a rig file or an animation's name has no effect",
                    );
                }
                if let Some(name) = clip.curve_names().next() {
                    let count = clip.curve_names().count();
                    report.note(
                        self.path(),
                        format!("curves that are not muscles move no bone: {name:?}, and {} more", count - 1),
                    );
                }
            }
        }
        Ok(content)
    }

    /// The file, which must have a skeleton. `clip` says what a muscle clip would be, and what to do with one.
    pub(crate) fn open_skeletal(&self, clip: &'static str, report: &mut Report) -> Result<Document, Error> {
        match self.open(report)? {
            Content::Skeletal(document) => Ok(*document),
            Content::Clip(_) => {
                Err(Error::new(self.path(), Cause::WrongKind { found: clip, wanted: "a file with a skeleton" }))
            }
        }
    }

    /// The file as a character, or as a skeleton whose rig is asked for.
    pub(crate) fn open_rigged(&self, report: &mut Report) -> Result<(Document, Detected), Error> {
        let mut document = self.open_skeletal("a muscle clip", report)?;
        if !document.animation_names().is_empty() {
            let first = self.chosen_animations(&document)?[0];
            // A character can take a new motion even if one of its own can't be read.
            match document.take_motion(first) {
                Ok(motion) => document.scene.motions.push(motion),
                Err(cause) => report.note(self.path(), cause),
            }
        }
        let detected = self.detect(&document, report)?;
        Ok((document, detected))
    }

    pub(crate) fn detect(&self, document: &Document, report: &mut Report) -> Result<Detected, Error> {
        let overrides = match &self.rig {
            Some(file) => rig_detect::rig_file::read(&file.bytes).blame(&file.path)?,
            None => Overrides::default(),
        };
        let detected = rig_detect::detect(&document.scene, &overrides).map_err(|error| match (&error, &self.rig) {
            (DetectError::NotHumanoid { .. }, _) | (_, None) => Error::new(self.path(), error),
            (_, Some(file)) => Error::new(&file.path, error),
        })?;
        detected.notes.iter().for_each(|warning| report.note(self.path(), warning));
        Ok(detected)
    }

    /// The indices of the animations to take: at least one.
    pub(crate) fn chosen_animations(&self, document: &Document) -> Result<Vec<usize>, Error> {
        let names = document.animation_names();
        let chosen = match &self.animation {
            _ if names.is_empty() => Err(Cause::NoMotion),
            None => Ok((0..names.len()).collect()),
            Some(wanted) => {
                let alike = || names.iter().position(|name| name.eq_ignore_ascii_case(wanted));
                let found = names.iter().position(|name| name == wanted).or_else(alike);
                found
                    .map(|index| vec![index])
                    .ok_or_else(|| Cause::NoSuchAnimation { wanted: wanted.clone(), names: names.to_vec() })
            }
        };
        chosen.blame(self.path())
    }

    pub(crate) fn only_animation(&self, document: &Document) -> Result<usize, Error> {
        match self.chosen_animations(document)?[..] {
            [index] => Ok(index),
            _ => Err(Error::new(self.path(), Cause::SeveralAnimations { names: document.animation_names().to_vec() })),
        }
    }

    /// The animations to write in `format`.
    pub(crate) fn animations_for(&self, document: &Document, format: Format) -> Result<Vec<usize>, Error> {
        if format.holds_one_motion() || self.contacts.is_some() {
            Ok(vec![self.only_animation(document)?])
        } else {
            self.chosen_animations(document)
        }
    }

    /// [`animations_for`](Self::animations_for) a job that also takes a skeleton with none.
    pub(crate) fn any_animations_for(&self, document: &Document, format: Format) -> Result<Vec<usize>, Error> {
        if document.animation_names().is_empty() && self.animation.is_none() {
            return Ok(Vec::new());
        }
        self.animations_for(document, format)
    }

    /// If no rig is found, the motion is left in the document's scene.
    pub(crate) fn capture(
        &self,
        document: &mut Document,
        animation: usize,
        report: &mut Report,
    ) -> Result<Capture, Error> {
        document.scene.motions = vec![document.take_motion(animation).blame(self.path())?];
        let detected = self.detect(document, report)?;
        let mut motion = document.scene.motions.pop().ok_or(Cause::NoMotion).blame(self.path())?;
        let skipped_s = motion.rate().time_s(detected.calibration_frames);
        let contacts = self.labels(motion.duration_s())?.map(|contacts| contacts.delayed(-skipped_s));
        if detected.calibration_frames > 0 {
            report.note(self.path(), "the first frame is a calibration pose, so it is left out of the motion");
            motion.drop_leading_frames(detected.calibration_frames);
        }
        Ok(Capture { rig: detected.rig, motion, skipped_s, contacts })
    }

    pub(crate) fn labels(&self, duration_s: f64) -> Result<Option<Contacts>, Error> {
        self.contacts.as_ref().map(|file| labels::read(&file.bytes, duration_s).blame(&file.path)).transpose()
    }
}
