//! A source's animations as exact clips, which is where `bake`, `retarget` and `perform` all start.

use clip_format::MuscleClip;
use muscle_space::Rig;

use crate::document::{Content, Document};
use crate::error::Blame;
use crate::report::{ClipReport, Report};
use crate::source::Capture;
use crate::{Cause, Edits, Error, Format, Source};

/// One animation of a source, as an exact clip with the user's edits.
pub(crate) struct BakedClip {
    pub clip: MuscleClip,
    /// The rig that it was baked on. A stored clip has none of its own, and is judged on another.
    pub rig: Rig,
    pub report: ClipReport,
}

/// What a clip was baked from.
pub(crate) struct Original<'a> {
    pub document: &'a Document,
    pub capture: &'a Capture,
}

impl Source {
    /// A stored clip with the user's labels, or with contacts found on `rig` if it has none.
    pub(crate) fn grounded(&self, clip: MuscleClip, rig: &Rig) -> Result<MuscleClip, Error> {
        match self.labels(clip.duration_s())? {
            None if clip.frame(0).grounding.is_some() => Ok(clip),
            labels => retarget::with_contacts(&clip, rig, labels.as_ref()).blame(self.path()),
        }
    }

    /// Hands over each chosen animation. A stored clip is judged on `fallback`, or else on a plain adult.
    pub(crate) fn each_clip(
        &self,
        fallback: Option<&Rig>,
        settings: &retarget::BakeSettings,
        edits: &Edits,
        report: &mut Report,
        mut visit: impl FnMut(BakedClip, Option<&Original>) -> Result<(), Cause>,
    ) -> Result<(), Error> {
        let mut document = match self.open(report)? {
            Content::Skeletal(document) => document,
            Content::Clip(clip) => {
                let rig = fallback.cloned().unwrap_or_else(Rig::standard);
                let clip = edits.apply(self.grounded(*clip, &rig)?, 0.0).blame(self.path())?;
                return visit(BakedClip { report: ClipReport::of_clip(&clip), clip, rig }, None).blame(self.path());
            }
        };
        for animation in self.animations_for(&document, Format::Glb)? {
            let (capture, mut settings) = (self.capture(&mut document, animation, report)?, settings.clone());
            settings.contacts = capture.contacts.clone();
            let baked = retarget::bake(&capture.rig, &capture.motion, &settings).blame(self.path())?;
            let clip = edits.apply(baked.clip, capture.skipped_s).blame(self.path())?;
            let skipped_frames = (capture.skipped_s * capture.motion.rate().hertz()).round() as usize;
            let baked = BakedClip {
                report: ClipReport::of_clip(&clip).with_losses(baked.losses, skipped_frames),
                clip,
                rig: capture.rig.clone(),
            };
            visit(baked, Some(&Original { document: &document, capture: &capture })).blame(self.path())?;
        }
        Ok(())
    }

    /// [`each_clip`](Self::each_clip) where only one fits.
    pub(crate) fn only_clip(
        &self,
        fallback: Option<&Rig>,
        settings: &retarget::BakeSettings,
        edits: &Edits,
        report: &mut Report,
    ) -> Result<BakedClip, Error> {
        let mut only = None;
        self.each_clip(fallback, settings, edits, report, |baked, original| {
            let names = original.map(|original| original.document.animation_names()).unwrap_or_default();
            only = Some(baked);
            if names.len() > 1 && self.animation.is_none() {
                Err(Cause::SeveralAnimations { names: names.to_vec() })
            } else {
                Ok(())
            }
        })?;
        only.ok_or(Cause::NoMotion).blame(self.path())
    }
}
