//! An input, opened as a motion or as a character.

use std::path::Path;

use anim_scene::{Motion, Scene};
use clip_format::MuscleClip;
use contact_detect::Contacts;
use muscle_space::Rig;
use rig_detect::{DetectError, Detected, Overrides};

use crate::document::{Content, Document};
use crate::error::Blame;
use crate::report::{ClipReport, Report};
use crate::{Cause, Edits, Error, File, Format, labels};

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
    pub allow_outside_folder: bool,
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

/// One animation of a source, as an exact clip with the user's edits.
pub(crate) struct Take {
    pub clip: MuscleClip,
    /// The rig that it was baked on. A stored clip has none of its own, and is judged on another.
    pub rig: Rig,
    pub report: ClipReport,
}

/// What a take was baked from.
pub(crate) struct Original<'a> {
    pub document: &'a Document,
    pub capture: &'a Capture,
}

impl Source {
    /// A file of which nothing more is said.
    pub fn new(file: File) -> Self {
        Self { file, rig: None, contacts: None, animation: None, allow_outside_folder: false, scene: None }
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
            None => Content::parse(&self.file, self.allow_outside_folder).blame(self.path())?,
        };
        match &content {
            Content::Skeletal(document) => {
                document.scene.warnings.iter().for_each(|warning| report.note(self.path(), warning))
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

    /// The file as a character, or as a skeleton whose rig is asked for.
    pub(crate) fn open_rigged(&self, report: &mut Report) -> Result<(Document, Detected), Error> {
        let Content::Skeletal(mut document) = self.open(report)? else {
            return Err(Error::new(
                self.path(),
                Cause::WrongKind { found: "a muscle clip", wanted: "a file with a skeleton" },
            ));
        };
        if !document.animation_names().is_empty() {
            let first = self.chosen_animations(&document)?[0];
            // A character can take a new motion even if one of its own can't be read.
            if let Err(cause) = document.choose(first) {
                report.note(self.path(), cause);
            }
        }
        let detected = self.detect(&document, report)?;
        Ok((*document, detected))
    }

    pub(crate) fn detect(&self, document: &Document, report: &mut Report) -> Result<Detected, Error> {
        let overrides = match &self.rig {
            Some(file) => rig_detect::rig_file::read(&file.bytes).blame(&file.path)?,
            None => Overrides::default(),
        };
        let detected = rig_detect::detect(&document.scene, &overrides).map_err(|error| match (&error, &self.rig) {
            (DetectError::NotHumanoid { .. }, _) => Error::new(self.path(), Cause::NotHumanoid(error)),
            (_, Some(file)) => Error::new(&file.path, error),
            (_, None) => Error::new(self.path(), error),
        })?;
        detected.warnings.iter().for_each(|warning| report.note(self.path(), warning));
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

    pub(crate) fn capture(
        &self,
        document: &mut Document,
        animation: usize,
        report: &mut Report,
    ) -> Result<Capture, Error> {
        document.choose(animation).blame(self.path())?;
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

    /// A stored clip with the user's labels, or with contacts found on `rig` if it has none.
    pub(crate) fn grounded(&self, clip: MuscleClip, rig: &Rig) -> Result<MuscleClip, Error> {
        match self.labels(clip.duration_s())? {
            None if clip.frame(0).grounding.is_some() => Ok(clip),
            labels => retarget::with_contacts(&clip, rig, labels.as_ref()).blame(self.path()),
        }
    }

    /// Hands over each chosen animation. A stored clip is judged on `fallback`, or else on a plain adult.
    pub(crate) fn each_take(
        &self,
        fallback: Option<&Rig>,
        settings: &retarget::BakeSettings,
        edits: &Edits,
        report: &mut Report,
        mut visit: impl FnMut(Take, Option<&Original>) -> Result<(), Cause>,
    ) -> Result<(), Error> {
        let mut document = match self.open(report)? {
            Content::Skeletal(document) => document,
            Content::Clip(clip) => {
                let rig = fallback.cloned().unwrap_or_else(Rig::standard);
                let clip = edits.apply(self.grounded(*clip, &rig)?, 0.0).blame(self.path())?;
                return visit(Take { report: ClipReport::of_clip(&clip), clip, rig }, None).blame(self.path());
            }
        };
        for animation in self.animations_for(&document, Format::Glb)? {
            let (capture, mut settings) = (self.capture(&mut document, animation, report)?, settings.clone());
            settings.contacts = capture.contacts.clone();
            let baked = retarget::bake(&capture.rig, &capture.motion, &settings).blame(self.path())?;
            let clip = edits.apply(baked.clip, capture.skipped_s).blame(self.path())?;
            let skipped_frames = (capture.skipped_s * capture.motion.rate().hertz()).round() as usize;
            let take = Take {
                report: ClipReport::of_clip(&clip).with_losses(baked.losses, skipped_frames),
                clip,
                rig: capture.rig.clone(),
            };
            visit(take, Some(&Original { document: &document, capture: &capture })).blame(self.path())?;
        }
        Ok(())
    }

    /// [`each_take`](Self::each_take) where only one fits.
    pub(crate) fn only_take(
        &self,
        fallback: Option<&Rig>,
        settings: &retarget::BakeSettings,
        edits: &Edits,
        report: &mut Report,
    ) -> Result<Take, Error> {
        let mut only = None;
        self.each_take(fallback, settings, edits, report, |take, original| {
            let names = original.map(|original| original.document.animation_names()).unwrap_or_default();
            only = Some(take);
            if names.len() > 1 && self.animation.is_none() {
                Err(Cause::SeveralAnimations { names: names.to_vec() })
            } else {
                Ok(())
            }
        })?;
        only.ok_or(Cause::NoMotion).blame(self.path())
    }
}
