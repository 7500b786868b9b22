//! The stages before the bake.

use anim_scene::Motion;
use contact_detect::{ContactSettings, Contacts};
use muscle_space::Rig;
use rig_detect::Detected;

use super::rigging::find_rig;
use crate::document::Document;
use crate::error::Blame;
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
}

impl Rigged {
    pub(super) fn without_calibration(
        source: &Source,
        Detected { rig, calibration_frames, .. }: Detected,
        mut motion: Motion,
        report: &mut Report,
    ) -> Self {
        if calibration_frames > 0 {
            report.note(source.path(), "the first frame is a calibration pose, so it is left out of the motion");
            motion.drop_leading_frames(calibration_frames);
        }
        Self { rig, skipped_s: motion.rate().time_s(calibration_frames), motion }
    }

    /// The user's labels, or else those that are found.
    pub(super) fn with_contacts(self, source: &Source, finding: &ContactSettings) -> Result<Capture, Error> {
        let Self { rig, motion, skipped_s } = self;
        let contacts = match source.labels(skipped_s + motion.duration_s())? {
            Some(labels) => labels.delayed(-skipped_s),
            None => retarget::find_contacts(&rig, &motion, finding).blame(source.path())?,
        };
        Ok(Capture { rig, motion, skipped_s, contacts })
    }
}

impl Capture {
    /// Takes one animation of a file through the stages.
    pub(crate) fn of(
        source: &Source,
        document: &mut Document,
        animation: usize,
        finding: &ContactSettings,
        report: &mut Report,
    ) -> Result<Self, Error> {
        let motion = document.take_motion(animation).blame(source.path())?;
        let detected = find_rig(source, &document.scene, Some(&motion), report)?;
        super::capture(source, detected, motion, finding, report)
    }
}
