//! The stages before the bake.

use anim_scene::Motion;
use clip_format::Touch;
use contact_detect::{ContactSettings, Contacts};
use muscle_space::Rig;
use rig_detect::Detected;

use super::rigging::find_performer;
use crate::document::Document;
use crate::error::Blame;
use crate::labels::LabelFile;
use crate::report::Report;
use crate::{Error, Source};

/// A motion on its rig.
pub(super) struct Rigged {
    rig: Rig,
    motion: Motion,
    skipped_s: f64,
}

/// A motion on its rig, with the contacts that every job goes by.
pub(crate) struct Capture {
    pub rig: Rig,
    pub motion: Motion,
    /// How much later than the file's first frame the motion begins.
    pub skipped_s: f64,
    /// In the motion's own time.
    pub contacts: Contacts,
    /// Those that the user gave, in the same time.
    pub touches: Option<Vec<Touch>>,
    /// Whether no floor is to be made level.
    pub keeps_heights: bool,
}

impl Rigged {
    pub(super) fn without_calibration(
        source: &Source,
        Detected { rig, calibration_frames, .. }: Detected,
        mut motion: Motion,
        report: &mut Report,
    ) -> Self {
        if calibration_frames > 0 {
            let text = "the first frame is a calibration pose, so it is left out of the motion";
            report.about(source.path()).add("calibration-frame", text);
            motion.drop_leading_frames(calibration_frames);
        }
        Self { rig, skipped_s: motion.rate().time_s(calibration_frames), motion }
    }

    /// The user's labels, or else those that are found.
    pub(super) fn with_contacts(self, source: &Source, finding: &ContactSettings) -> Result<Capture, Error> {
        let Self { rig, motion, skipped_s } = self;
        let (contacts, touches) = match source.labels(skipped_s + motion.duration_s())? {
            Some(LabelFile { contacts, touches }) => {
                let in_motion = |touch: Touch| touch.within(skipped_s as f32, f32::MAX);
                (
                    contacts.delayed(-skipped_s),
                    touches.map(|touches| touches.into_iter().filter_map(in_motion).collect()),
                )
            }
            None => (retarget::find_contacts(&rig, &motion, finding).blame(source.path())?, None),
        };
        Ok(Capture { rig, motion, skipped_s, contacts, touches, keeps_heights: source.keep_heights })
    }
}

impl Capture {
    /// Takes one animation of a file through the stages. `character` is the one that it is for, if there is one.
    pub(crate) fn of(
        source: &Source,
        document: &mut Document,
        animation: usize,
        character: Option<&Detected>,
        finding: &ContactSettings,
        report: &mut Report,
    ) -> Result<Self, Error> {
        let motion = source.take_motion(document, animation, report)?;
        let detected = find_performer(source, &document.scene, &motion, character, report)?;
        super::capture(source, detected, motion, finding, report)
    }
}
