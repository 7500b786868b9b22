//! A source's animations as exact clips, which is where `bake`, `retarget` and `perform` all start.

use anim_scene::Scene;
use clip_format::MuscleClip;
use muscle_space::Rig;
use retarget::BakeSettings;

use super::capture::Capture;
use crate::document::Content;
use crate::error::Blame;
use crate::report::{ClipReport, Report};
use crate::{Cause, Edits, Error, Format, Source};

/// How clips are made.
#[derive(Default)]
pub(crate) struct Recipe<'a> {
    /// The character that they are for, if there is one yet.
    pub character: Option<&'a Rig>,
    pub baking: BakeSettings,
    pub edits: Edits,
}

/// One animation of a source, as an exact clip.
pub(crate) struct BakedClip {
    pub clip: MuscleClip,
    /// The rig that it was baked on. A stored clip has none of its own, and is judged on another.
    pub rig: Rig,
    pub report: ClipReport,
}

/// What a clip was baked from.
pub(crate) struct Original<'a> {
    pub scene: &'a Scene,
    pub capture: &'a Capture,
}

impl BakedClip {
    pub(super) fn of_capture(capture: &Capture, baking: &BakeSettings) -> Result<Self, Cause> {
        let mut baking = baking.clone();
        baking.contacts = Some(capture.contacts.clone());
        let baked = retarget::bake(&capture.rig, &capture.motion, &baking)?;
        let skipped_frames = (capture.skipped_s * capture.motion.rate().hertz()).round() as usize;
        let report = ClipReport::of_clip(&baked.clip).with_losses(baked.losses, skipped_frames);
        Ok(Self { clip: baked.clip, rig: capture.rig.clone(), report })
    }

    /// A stored clip with the user's labels, or with contacts found on it if it has none. It is judged on `character`,
    /// or else on a plain adult.
    pub(crate) fn of_stored(source: &Source, clip: MuscleClip, character: Option<&Rig>) -> Result<Self, Error> {
        let rig = character.cloned().unwrap_or_else(Rig::standard);
        let clip = match source.labels(clip.duration_s())? {
            None if clip.frame(0).grounding.is_some() => clip,
            labels => retarget::with_contacts(&clip, &rig, labels.as_ref()).blame(source.path())?,
        };
        Ok(Self { report: ClipReport::of_clip(&clip), clip, rig })
    }

    /// The clip begins `skipped_s` after its file does.
    pub(super) fn edited(self, edits: &Edits, skipped_s: f64) -> Result<Self, Cause> {
        let clip = edits.apply(self.clip, skipped_s)?;
        Ok(Self {
            report: ClipReport { losses: self.report.losses, ..ClipReport::of_clip(&clip) },
            clip,
            rig: self.rig,
        })
    }
}

impl Recipe<'_> {
    /// Takes each chosen animation of `source` through the stages, and gives what `finish` makes of its clip.
    pub(crate) fn each_clip<T>(
        &self,
        source: &Source,
        report: &mut Report,
        finish: impl FnMut(BakedClip, Option<Original>) -> Result<T, Cause>,
    ) -> Result<Vec<T>, Error> {
        self.clips(source, false, report, finish)
    }

    /// The clip of a source that must have only one chosen animation.
    pub(crate) fn only_clip(&self, source: &Source, report: &mut Report) -> Result<BakedClip, Error> {
        self.clips(source, true, report, |baked, _| Ok(baked))?.pop().ok_or(Cause::NoMotion).blame(source.path())
    }

    fn clips<T>(
        &self,
        source: &Source,
        only_one: bool,
        report: &mut Report,
        mut finish: impl FnMut(BakedClip, Option<Original>) -> Result<T, Cause>,
    ) -> Result<Vec<T>, Error> {
        let mut document = match source.open(report)? {
            Content::Skeletal(document) => document,
            Content::Clip(clip) => {
                let edited = BakedClip::of_stored(source, *clip, self.character)?.edited(&self.edits, 0.0);
                return Ok(vec![edited.and_then(|baked| finish(baked, None)).blame(source.path())?]);
            }
        };
        let animations = if only_one {
            vec![source.only_animation(&document)?]
        } else {
            source.animations_for(&document, Format::Glb)?
        };
        let finished = |animation| {
            let capture = Capture::of(source, &mut document, animation, &Default::default(), report)?;
            let original = Original { scene: &document.scene, capture: &capture };
            super::clip(&capture, self).and_then(|baked| finish(baked, Some(original))).blame(source.path())
        };
        animations.into_iter().map(finished).collect()
    }
}
