use anim_math::FrameRate;

use crate::notes::Notes;
use crate::report::{ClipReport, Report, Storage};
use crate::stages::clip::{BakedClip, note_lost_sections};
use crate::stages::recipe::{Made, Recipe};
use crate::{Cause, ClipFormat, Edits, Error, Output, RootMotion, Source};

/// What goes into a muscle clip.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BakeSettings {
    /// How far compression may move any joint or goal, at human size. Zero keeps every value exactly.
    pub tolerance_mm: f32,
    /// Keep the hand and foot goals.
    pub goals: bool,
    /// Keep the translation of spine, neck, shoulder and hip joints.
    pub translation: bool,
    /// What is done to the motion first.
    pub edits: Edits,
    /// The clip's frame rate, if not the source's.
    pub rate: Option<FrameRate>,
    /// Mark the clip as a loop.
    pub looping: bool,
}

impl Default for BakeSettings {
    fn default() -> Self {
        Self { tolerance_mm: 1.0, goals: true, translation: false, edits: Edits::default(), rate: None, looping: false }
    }
}

/// Bakes one motion into a muscle clip. A clip has no skeleton, so one that is baked again is checked on a plain adult.
pub fn bake(source: &Source, format: ClipFormat, settings: &BakeSettings) -> Result<Output, Error> {
    let mut report = Report::default();
    let stored = |made: Made, notes: &mut Notes| store(made, format, settings, notes);
    let mut output = settings.recipe(format).only_clip(source, &mut report, stored)?;
    output.report.absorb(report);
    Ok(output)
}

/// [`bake`] for each animation of a source, or for each clip of a manifest. The notes go with the first.
pub fn bake_each(source: &Source, format: ClipFormat, settings: &BakeSettings) -> Result<Vec<Output>, Error> {
    let mut report = Report::default();
    let stored = |made: Made, notes: &mut Notes| store(made, format, settings, notes);
    let mut outputs = settings.recipe(format).each_clip(source, &mut report, stored)?;
    if let Some(first) = outputs.first_mut() {
        first.report.absorb(report);
    }
    Ok(outputs)
}

impl BakeSettings {
    fn recipe(&self, format: ClipFormat) -> Recipe<'static> {
        let mut baking = retarget::BakeSettings::default();
        (baking.goals, baking.translation) = (self.goals, self.translation && format == ClipFormat::Muscle);
        Recipe { baking, edits: self.edits, stores_touches: format == ClipFormat::Muscle, ..Recipe::default() }
    }
}

fn store(made: Made, format: ClipFormat, settings: &BakeSettings, notes: &mut Notes) -> Result<Output, Cause> {
    let Made { baked: BakedClip { clip, rig, report, .. }, wishes, .. } = made;
    let mut info = clip.info().clone();
    info.looping |= settings.looping;
    if let Some(parts) = wishes.root_parts {
        let kept = &mut info.in_pose;
        // Height is no root motion unless a job asks for it, so a clip need not say that it keeps that.
        (kept.travel, kept.heading) = (!parts.travel, !parts.heading);
    }
    let (sections, mut exact) = (clip.unknown_section_count(), clip.with_info(info)?);
    if wishes.root_motion == Some(RootMotion::InPlace) {
        exact = retarget::in_place(&exact, wishes.root_parts.unwrap_or_default())?;
    }
    if let Some(rate) = settings.rate {
        exact = retarget::resampled(&exact, rate)?;
    }
    note_lost_sections(sections, &exact, notes);
    let mut report = ClipReport { losses: report.losses, ..ClipReport::of_clip(&exact) };
    let bytes = match format {
        ClipFormat::Unity => unity_anim::write(&exact).into_bytes(),
        ClipFormat::Muscle => {
            let clip = exact.compressed(&rig, settings.tolerance_mm / 1000.0);
            let bytes = clip.to_bytes();
            report.storage = Some(Storage {
                error_mm: Some(1000.0 * clip.distance_m(&exact, &rig)),
                ..Storage::new(&clip, bytes.len())
            });
            bytes
        }
    };
    Ok(Output {
        bytes,
        motions: Vec::new(),
        skeleton: None,
        report: Report { clips: vec![report], ..Report::default() },
    })
}
