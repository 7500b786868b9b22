//! A motion on its rig, without its calibration frames.

use anim_math::Transform;
use anim_scene::NoteCode;
use anim_scene::{Motion, Profile, Repair, Skeleton};
use muscle_space::Rig;
use rig_detect::{Detected, StanceSource};

use super::rigging::find_performer;
use crate::document::{Document, FileFacts};
use crate::notes::Notes;
use crate::report::Report;
use crate::{Error, Source};

/// A motion on its rig.
pub(crate) struct Rigged {
    pub rig: Rig,
    pub motion: Motion,
    pub skipped_s: f64,
    pub profile: Profile,
    facts: FileFacts,
    /// Whether its rig's T-pose owes anything to the motion, and whether that has been changed since.
    stance_follows_motion: bool,
    is_mended: bool,
    /// The noise that was filtered out of it, at human size.
    pub noise_m: f32,
}

impl Rigged {
    /// One animation of a file, without its calibration frames. `character` is the one that it is for, if there is one.
    pub(crate) fn of(
        source: &Source,
        document: &mut Document,
        motion: Motion,
        character: Option<&Detected>,
        report: &mut Report,
    ) -> Result<Self, Error> {
        let facts = FileFacts::of(source, document, &motion, character);
        let detected = find_performer(source, &document.scene, &motion, &facts, character, report)?;
        let mut notes = report.about(source.path()).of_clip(&motion.name);
        Ok(Self::new(source, facts, detected, motion, &mut notes))
    }

    pub(crate) fn new(
        source: &Source,
        facts: FileFacts,
        detected: Detected,
        mut motion: Motion,
        notes: &mut Notes,
    ) -> Self {
        let Detected { rig, calibration_frames, stance_source, is_modelled, .. } = detected;
        let profile = Profile::new(facts.kind, source.options.mending());
        let posed = if profile.allows(Repair::Calibration) { calibration_frames } else { 0 };
        let skipped = posed.min(1);
        if posed > 0 {
            let mut text = "the first frame is a calibration pose, so it is left out of the motion".to_owned();
            if posed > 1 {
                text += &format!(", and the {} that blend from it take the pose in which they end", posed - 1);
                motion = without_blend(rig.skeleton(), &motion, posed).unwrap_or(motion);
            }
            notes.add(NoteCode::CalibrationFrame, text);
            motion.drop_leading_frames(skipped);
        }
        let is_stance_fixed = matches!(stance_source, StanceSource::Given | StanceSource::CalibrationFrame);
        Self {
            rig,
            skipped_s: motion.rate().time_s(skipped),
            motion,
            profile,
            facts,
            stance_follows_motion: !is_modelled && !is_stance_fixed,
            is_mended: false,
            noise_m: 0.0,
        }
    }

    /// The same with its motion repaired.
    pub(super) fn mended(self, motion: Motion) -> Self {
        Self { motion, is_mended: true, ..self }
    }

    /// How a foot lies flat is taken from the motion, so noise and tilt would otherwise stay in the rig.
    pub(super) fn with_rig_found_again(self, source: &Source, document: &Document) -> Self {
        if !(self.is_mended && self.stance_follows_motion) {
            return self;
        }
        let found = find_performer(source, &document.scene, &self.motion, &self.facts, None, &mut Report::default());
        // Only the T-pose may change: the motion was repaired along these axes.
        let same_axes = found
            .ok()
            .filter(|found| found.rig.description().to_model.rotation == self.rig.description().to_model.rotation);
        Self { rig: same_axes.map_or(self.rig, |found| found.rig), ..self }
    }
}

/// The frames before `first_sound` in its pose and at its speed. They stay, so that the capture keeps its timing.
fn without_blend(skeleton: &Skeleton, motion: &Motion, first_sound: usize) -> Option<Motion> {
    let [sound, next] = [0, 1].map(|later| motion.local_pose(skeleton, first_sound + later));
    let write = |frame: usize, pose: &mut [Transform]| {
        motion.write_local_pose(skeleton, frame.max(first_sound), pose);
        let early = first_sound.saturating_sub(frame) as f32;
        for (joint, (sound, next)) in pose.iter_mut().zip(sound.iter().zip(&next)) {
            joint.translation -= (next.translation - sound.translation) * early;
        }
    };
    Motion::record(&motion.name, motion.rate(), motion.frame_count(), skeleton, write).ok()
}
