use crate::error::Blame;
use crate::report::{ClipReport, Report, Storage};
use crate::{Error, Output, Source};

/// A format that a muscle clip can be written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClipFormat {
    /// Our own `.muscle`.
    #[default]
    Muscle,
    /// Unity's humanoid `.anim`. It is not compressed, and holds no pelvis, contacts or translations.
    Unity,
}

/// What goes into a muscle clip.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BakeSettings {
    /// The file to make.
    pub format: ClipFormat,
    /// How far compression may move any joint or goal, at human size. Zero keeps every value exactly.
    pub tolerance_mm: f32,
    /// Keep the hand and foot goals.
    pub goals: bool,
    /// Keep the translation of spine, neck, shoulder and hip joints.
    pub translation: bool,
    /// Exchange left and right.
    pub mirror: bool,
    /// Mark the clip as a loop.
    pub looping: bool,
}

impl Default for BakeSettings {
    fn default() -> Self {
        Self {
            format: ClipFormat::default(),
            tolerance_mm: 1.0,
            goals: true,
            translation: false,
            mirror: false,
            looping: false,
        }
    }
}

/// Bakes one motion into a muscle clip. A clip has no skeleton, so one that is baked again is checked on a plain adult.
pub fn bake(source: &Source, settings: &BakeSettings) -> Result<Output, Error> {
    let mut report = Report::default();
    let mut baking = retarget::BakeSettings::default();
    (baking.goals, baking.translation) =
        (settings.goals, settings.translation && settings.format == ClipFormat::Muscle);
    let (rig, mut exact, clip_report) = source.only_clip(None, baking, &mut report)?;
    if settings.mirror {
        exact = retarget::mirrored(&exact).blame(source.path())?;
    }
    let mut info = exact.info().clone();
    info.looping |= settings.looping;
    let exact = exact.with_info(info).blame(source.path())?;

    if settings.format == ClipFormat::Unity {
        report.clips.push(clip_report);
        return Ok(Output { bytes: unity_anim::write(&exact).into_bytes(), report });
    }
    let clip = exact.compressed(&rig, settings.tolerance_mm / 1000.0);
    let bytes = clip.to_bytes();
    let storage =
        Storage { error_mm: Some(1000.0 * clip.distance_m(&exact, &rig)), ..Storage::new(&clip, bytes.len()) };
    report.clips.push(ClipReport { storage: Some(storage), ..clip_report });
    Ok(Output { bytes, report })
}
