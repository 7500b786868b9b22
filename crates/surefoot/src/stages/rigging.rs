//! Finding the rig of an input.

use anim_scene::{Motion, Scene};
use rig_detect::{DetectError, Detected, Overrides};

use crate::document::Document;
use crate::error::Blame;
use crate::report::Report;
use crate::{Error, Source};

/// The rig of `scene`, as `motion` shows it and as the source's rig file corrects it.
pub(crate) fn find_rig(
    source: &Source,
    scene: &Scene,
    motion: Option<&Motion>,
    report: &mut Report,
) -> Result<Detected, Error> {
    let overrides = match &source.rig {
        Some(file) => rig_detect::rig_file::read(&file.bytes).blame(&file.path)?,
        None => Overrides::default(),
    };
    let detected = rig_detect::detect_with(scene, motion, &overrides).map_err(|error| match (&error, &source.rig) {
        (DetectError::NotHumanoid { .. }, _) | (_, None) => Error::new(source.path(), error),
        (_, Some(file)) => Error::new(&file.path, error),
    })?;
    detected.notes.iter().for_each(|note| report.note(source.path(), note));
    Ok(detected)
}

/// A file as a character, or as a skeleton whose rig is asked for.
pub(crate) fn open_character(source: &Source, report: &mut Report) -> Result<(Document, Detected), Error> {
    let mut document = source.open_skeletal("a muscle clip", report)?;
    let mut motion = None;
    if !document.animation_names().is_empty() {
        // A character can take a new motion even if one of its own can't be read.
        match document.take_motion(source.chosen_animations(&document)?[0]) {
            Ok(first) => motion = Some(first),
            Err(cause) => report.note(source.path(), cause),
        }
    }
    let detected = find_rig(source, &document.scene, motion.as_ref(), report)?;
    Ok((document, detected))
}
