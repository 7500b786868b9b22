use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anim_scene::Motion;
use body_shape::Shape;
use clip_format::MuscleClip;
use rig_detect::Detected;

use crate::document::Document;
use crate::error::Blame;
use crate::export::{Animation, Export};
use crate::notes::Notes;
use crate::report::{ClipReport, FeetReport, Report};
use crate::stages::clip::BakedClip;
use crate::stages::played::Job;
use crate::stages::recipe::Recipe;
use crate::stages::rigging::{open_character, open_character_with_root};
use crate::view::Figure;
use crate::{Cause, Error, Format, Output, RetargetSettings, RootMotion, Source, stages};

/// A character that is ready to take motions, from any number of threads.
pub struct Target {
    pub(crate) path: PathBuf,
    /// The character as views show it, once one has.
    pub(crate) figure: OnceLock<Arc<Figure>>,
    pub(crate) document: Document,
    pub(crate) detected: Detected,
    /// Only if its body is to be fitted.
    shape: Option<Shape>,
    pub(crate) notes: Vec<String>,
    format: Format,
    pub(crate) settings: RetargetSettings,
}

/// What one source became on a [`Target`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Retargeted {
    /// One for each of its animations.
    pub animations: Vec<Animation>,
    /// What was odd about it.
    pub notes: Vec<String>,
}

/// Earlier states of a finished animation, as [`Played`](stages::played::Played) has them.
pub(crate) struct Drafts {
    pub plain: Option<Motion>,
    pub in_world: Option<Motion>,
}

impl Target {
    /// Finds the character's rig.
    pub fn open(character: &Source, format: Format, settings: &RetargetSettings) -> Result<Self, Error> {
        let (mut report, mut settings) = (Report::default(), settings.clone());
        let needs_root = settings.root_joint || settings.root_motion == RootMotion::Root;
        let open = if needs_root { open_character_with_root } else { open_character };
        let (document, detected) = open(character, &mut report)?;
        Export::new(&document, &detected.rig, format).check().blame(character.path())?;
        if format.holds_one_motion() {
            settings.stretch = 0.0;
        }
        let mut notes = report.about(character.path());
        let shape = settings.fits_body().then(|| stages::body::shape_of(&detected, &document.scene.meshes, &mut notes));
        Ok(Self {
            shape,
            path: character.path().to_owned(),
            figure: OnceLock::new(),
            document,
            detected,
            notes: report.notes,
            format,
            settings,
        })
    }

    /// The character's rig, which the run time plays on.
    pub fn rig(&self) -> &muscle_space::Rig {
        &self.detected.rig
    }

    /// What was odd about the character.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Puts each animation of `source` on the character.
    pub fn retarget(&self, source: &Source) -> Result<Retargeted, Error> {
        let mut report = Report::default();
        let animations = self.recipe().each_clip(source, &mut report, |made, notes| {
            Ok(self.play(&made.baked, &made.wishes.settings(&self.settings), false, notes)?.0)
        })?;
        Ok(Retargeted { animations, notes: report.notes })
    }

    /// The character's file with `animations`. In a glTF each takes the place of any that has its name.
    pub fn write(&self, animations: Vec<Animation>) -> Result<Output, Error> {
        let export = Export {
            reduce_mm: self.settings.reduce_mm,
            ..Export::new(&self.document, &self.detected.rig, self.format)
        };
        export.write(animations, Report { notes: self.notes.clone(), ..Report::default() }, &self.path)
    }

    pub(crate) fn recipe(&self) -> Recipe<'_> {
        let mut baking = retarget::BakeSettings::default();
        (baking.translation, baking.goals) = (self.settings.translation, self.settings.needs_goals());
        Recipe {
            character: Some(&self.detected),
            baking,
            edits: self.settings.edits,
            stores_touches: self.shape.is_some(),
            keeps_original: false,
        }
    }

    pub(crate) fn job<'a>(&'a self, clip: &'a MuscleClip, settings: &'a RetargetSettings) -> Job<'a> {
        Job { clip, rig: &self.detected.rig, shape: self.shape.as_ref(), settings, start_s: 0.0, keeps_plain: false }
    }

    pub(crate) fn play(
        &self,
        BakedClip { clip, report: baking, start_s, .. }: &BakedClip,
        settings: &RetargetSettings,
        keeps_plain: bool,
        notes: &mut Notes,
    ) -> Result<(Animation, Drafts), Cause> {
        let played = stages::play(Job { start_s: *start_s, keeps_plain, ..self.job(clip, settings) }, notes)?;
        let pace = pace(played.motion.duration_s(), clip);
        let steps =
            clip.info().events.iter().filter_map(|event| Some((event.footstep()?, f64::from(event.time_s) * pace)));
        let mut animation = Animation::new(played.motion).with_footsteps(steps);
        animation.report = ClipReport {
            source_kind: baking.source_kind,
            losses: baking.losses.clone(),
            feet: Some(FeetReport::new(played.footing_before, played.footing, self.detected.rig.size())),
            body: played.body,
            looping: clip.info().looping,
            speed_m_s: played.speed_m_s,
            ..animation.report
        };
        Ok((animation, Drafts { plain: played.plain, in_world: played.in_world }))
    }
}

/// By what factor a clip's times are stretched in a result of `duration_s`. A loop at another rate must end on its seam.
pub(super) fn pace(duration_s: f64, clip: &MuscleClip) -> f64 {
    if clip.info().looping { duration_s / clip.duration_s().max(1e-9) } else { 1.0 }
}

/// Puts every animation of `motions` on `character`, and stops at the first file that fails. A manifest stands for
/// the clips that it lists. [`Target`] does the same one source at a time.
pub fn retarget(
    motions: &[Source],
    character: &Source,
    format: Format,
    settings: &RetargetSettings,
) -> Result<Output, Error> {
    let mut settings = settings.clone();
    settings.root_joint |= motions.iter().any(Source::wants_root_joint);
    let (target, mut report, mut animations) =
        (Target::open(character, format, &settings)?, Report::default(), Vec::new());
    for source in motions {
        let played = target.retarget(source)?;
        report.notes.extend(played.notes);
        animations.extend(played.animations);
        if format.holds_one_motion() && animations.len() > 1 {
            return Err(Error::new(source.path(), Cause::SeveralMotions));
        }
    }
    let mut output = target.write(animations)?;
    output.report.absorb(report);
    Ok(output)
}

impl std::fmt::Debug for Target {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Target").field("path", &self.path).field("settings", &self.settings).finish_non_exhaustive()
    }
}
