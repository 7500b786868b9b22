//! The stages before the bake.

use anim_scene::Motion;
use clip_format::Touch;
use contact_detect::{ContactSettings, Contacts};
use muscle_space::Rig;
use rig_detect::{Detected, StanceSource};

use super::rigging::find_performer;
use super::{footing, mending};
use crate::document::Document;
use crate::error::Blame;
use crate::labels::LabelFile;
use crate::notes::Notes;
use crate::report::Report;
use crate::{Error, Source, When};

/// A motion on its rig.
pub(super) struct Rigged {
    pub rig: Rig,
    pub motion: Motion,
    pub skipped_s: f64,
    /// Whether its file is of a kind that cameras and generators write.
    pub is_estimate: bool,
    /// Whether its rig's T-stance owes anything to the motion, and whether that has been changed since.
    pub stance_follows_motion: bool,
    pub is_mended: bool,
    /// The noise that was filtered out of it, at human size.
    pub noise_m: f32,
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
    /// Whether feet that drag are to be lifted.
    pub lifts_steps: bool,
    /// Whether planting may smooth the legs.
    pub calms_knees: bool,
}

impl Rigged {
    pub(super) fn without_calibration(
        document: &Document,
        detected: Detected,
        mut motion: Motion,
        notes: &mut Notes,
    ) -> Self {
        let Detected { rig, calibration_frames, stance_source, is_modelled, .. } = detected;
        let is_estimate = document.is_estimate();
        let skipped = if is_estimate { 0 } else { calibration_frames };
        if skipped > 0 {
            notes.add("calibration-frame", "the first frame is a calibration pose, so it is left out of the motion");
            motion.drop_leading_frames(skipped);
        }
        let stance_follows_motion =
            !is_modelled && !matches!(stance_source, StanceSource::Given | StanceSource::CalibrationFrame);
        Self {
            rig,
            skipped_s: motion.rate().time_s(skipped),
            motion,
            is_estimate,
            stance_follows_motion,
            is_mended: false,
            noise_m: 0.0,
        }
    }

    /// How a foot lies flat is taken from the motion, so noise and tilt would otherwise stay in the rig.
    pub(super) fn with_rig_found_again(self, source: &Source, document: &Document) -> Self {
        if !(self.is_mended && self.stance_follows_motion) {
            return self;
        }
        let found = find_performer(source, &document.scene, &self.motion, None, &mut Report::default());
        // Only the stance may change: the motion was mended along these axes.
        let same_axes = found
            .ok()
            .filter(|found| found.rig.description().to_model.rotation == self.rig.description().to_model.rotation);
        Self { rig: same_axes.map_or(self.rig, |found| found.rig), ..self }
    }

    /// The user's labels, or else those that are found.
    pub(super) fn with_contacts(
        self,
        source: &Source,
        finding: &ContactSettings,
        notes: &mut Notes,
    ) -> Result<Capture, Error> {
        let Self { rig, motion, skipped_s, is_estimate, noise_m, .. } = self;
        let mut finding = *finding;
        finding.noise_m = finding.noise_m.max(noise_m);
        let (contacts, touches) = match source.labels(skipped_s + motion.duration_s())? {
            Some(LabelFile { contacts, touches }) => {
                let in_motion = |touch: Touch| touch.within(skipped_s as f32, f32::MAX);
                (
                    contacts.delayed(-skipped_s),
                    touches.map(|touches| touches.into_iter().filter_map(in_motion).collect()),
                )
            }
            None => (retarget::find_contacts(&rig, &motion, &finding).blame(source.path())?, None),
        };
        let lifts_steps =
            source.mending.lifts_steps(|| is_estimate && footing::drags_its_feet(&rig, &motion, &contacts, notes));
        let calms_knees = is_estimate && source.mending.steady != When::Never;
        Ok(Capture {
            rig,
            motion,
            skipped_s,
            contacts,
            touches,
            keeps_heights: source.keep_heights,
            lifts_steps,
            calms_knees,
        })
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
        let finding = mending::steady_points(source, document, animation, finding, report);
        let motion = source.take_motion(document, animation, report)?;
        let detected = find_performer(source, &document.scene, &motion, character, report)?;
        super::capture(source, document, detected, motion, &finding, report)
    }
}
