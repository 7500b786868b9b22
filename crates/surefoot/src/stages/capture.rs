//! The stages before the bake.

use super::rigged::Rigged;
use anim_scene::{Motion, Profile, Repair};
use clip_format::Touch;
use contact_detect::{ContactSettings, Contacts, Feet, Heights};
use muscle_space::Rig;
use rig_detect::Detected;

use super::{footing, mending};
use crate::document::Document;
use crate::error::Blame;
use crate::notes::Notes;
use crate::progress::Stage;
use crate::report::Report;
use crate::{Cause, Error, Source, SourceKind, When};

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
    /// Whether steps are lifted is settled in it.
    pub profile: Profile,
}

impl Rigged {
    /// The user's labels, or else those that are found.
    pub(super) fn with_contacts(
        self,
        source: &Source,
        finding: &ContactSettings,
        notes: &mut Notes,
    ) -> Result<Capture, Error> {
        let Self { rig, motion, skipped_s, mut profile, noise_m, .. } = self;
        let mut finding = *finding;
        finding.noise_m = finding.noise_m.max(noise_m);
        finding.is_keyed = profile.kind == SourceKind::Authored;
        let (contacts, touches) =
            source.labels(skipped_s + motion.duration_s())?.map(|own| (own.contacts, own.touches)).unwrap_or_default();
        let in_motion = |touch: Touch| touch.within(skipped_s as f32, f32::MAX);
        let touches = touches.map(|touches| touches.into_iter().filter_map(in_motion).collect());
        let contacts = match contacts {
            Some(given) => given.delayed(-skipped_s),
            None => retarget::find_contacts(&rig, &motion, &finding).blame(source.path())?,
        };
        if profile.when(Repair::Lift) == When::Needed {
            profile.mending.lift = Some(footing::drags_its_feet(&rig, &motion, &contacts, notes)).into();
        }
        Ok(Capture { rig, motion, skipped_s, contacts, touches, keeps_heights: source.options.keep_heights, profile })
    }
}

impl Capture {
    /// Takes one animation of a file through the stages. `character` is the one that it is for, if there is one.
    pub(crate) fn of(
        source: &Source,
        document: &mut Document,
        animation: usize,
        character: Option<&Detected>,
        report: &mut Report,
    ) -> Result<Self, Error> {
        source.begin(Stage::Prepare, document.name_of(animation)).blame(source.path())?;
        let finding = mending::steady_points(source, document, animation, report);
        let motion = source.take_motion(document, animation, report)?;
        let rigged = Rigged::of(source, document, motion, character, report)?;
        super::capture(source, document, rigged, &finding, report)
    }

    /// Its feet, for a job that repairs or measures them on their own skeleton.
    pub(crate) fn feet(&self) -> Result<Feet, Cause> {
        let heights = if self.keeps_heights { Heights::Exact } else { Heights::Rough };
        Ok(foot_clean::feet_of(&self.rig, &self.motion)?.with_heights(heights))
    }
}
