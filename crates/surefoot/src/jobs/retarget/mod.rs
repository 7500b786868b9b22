mod finish;
mod settings;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anim_scene::Motion;
pub(crate) use finish::place_root;
use finish::{belt_speed_m_s, plant};
use muscle_space::Bone;
use retarget::RetargetError;
use rig_detect::Detected;
pub use settings::{FeetMethod, RetargetSettings, RootMotion};

use crate::baking::{BakedClip, Original};
use crate::document::Document;
use crate::error::Blame;
use crate::export::{Animation, Export};
use crate::report::{ClipReport, Report};
use crate::view::Figure;
use crate::{Cause, Error, Format, Output, Source};

/// A character that is ready to take motions, from any number of threads.
pub struct Target {
    pub(crate) path: PathBuf,
    /// The character as views show it, once one has.
    pub(crate) figure: OnceLock<Arc<Figure>>,
    pub(crate) document: Document,
    pub(crate) detected: Detected,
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

impl Target {
    /// Finds the character's rig.
    pub fn open(character: &Source, format: Format, settings: &RetargetSettings) -> Result<Self, Error> {
        let (mut report, mut settings) = (Report::default(), settings.clone());
        let (document, detected) = character.open_rigged(&mut report)?;
        Export::new(&document, &detected.rig, format).check().blame(character.path())?;
        if settings.root_motion == RootMotion::Root {
            let root_joint = detected.rig.bones()[Bone::Hips].and_then(|hips| document.scene.skeleton.parent(hips));
            root_joint.ok_or(RetargetError::NoRootJoint).blame(character.path())?;
        }
        if format.holds_one_motion() {
            settings.stretch = 0.0;
        }
        Ok(Self {
            path: character.path().to_owned(),
            figure: OnceLock::new(),
            document,
            detected,
            notes: report.notes,
            format,
            settings,
        })
    }

    /// Puts each animation of `source` on the character.
    pub fn retarget(&self, source: &Source) -> Result<Retargeted, Error> {
        let (mut report, mut animations) = (Report::default(), Vec::new());
        self.each_clip(source, &mut report, |baked, _| {
            animations.push(self.play(&baked)?.0);
            Ok(())
        })?;
        Ok(Retargeted { animations, notes: report.notes })
    }

    /// The character's file with `animations`. In a glTF each takes the place of any that has its name.
    pub fn write(&self, animations: Vec<Animation>) -> Result<Output, Error> {
        let export = Export {
            reduce_mm: self.settings.reduce_mm,
            ..Export::new(&self.document, &self.detected.rig, self.format)
        };
        export.write(animations, Report { notes: self.notes.clone(), ..Report::default() }).blame(&self.path)
    }

    pub(crate) fn each_clip(
        &self,
        source: &Source,
        report: &mut Report,
        visit: impl FnMut(BakedClip, Option<&Original>) -> Result<(), Cause>,
    ) -> Result<(), Error> {
        let mut baking = retarget::BakeSettings::default();
        (baking.translation, baking.goals) = (self.settings.translation, self.settings.needs_goals());
        source.each_clip(Some(&self.detected.rig), &baking, &self.settings.edits, report, visit)
    }

    /// The finished animation, and its motion before anything was done for the feet.
    pub(crate) fn play(
        &self,
        BakedClip { clip, report: baking, .. }: &BakedClip,
    ) -> Result<(Animation, Option<Motion>), Cause> {
        let (rig, settings) = (&self.detected.rig, &self.settings);
        if settings.needs_goals() && clip.frame(0).pose.goals.is_none() {
            return Err(Cause::WrongKind { found: "a clip without goals", wanted: "one with them" });
        }
        let (motion, plain, feet) = plant(clip, rig, settings)?;
        let belt_m_s = if settings.root_motion == RootMotion::InPlace {
            belt_speed_m_s(clip, rig, settings, &motion)?
        } else {
            None
        };
        let (motion, speed_m_s) = place_root(motion, rig, clip.info().looping, settings)?;
        let speed_m_s = belt_m_s.or(speed_m_s);
        let pace = motion.duration_s() / clip.duration_s().max(1e-9);
        let steps =
            clip.info().events.iter().filter_map(|event| Some((event.footstep()?, f64::from(event.time_s) * pace)));
        let mut animation = Animation::new(motion).with_footsteps(steps);
        animation.report = ClipReport {
            losses: baking.losses.clone(),
            feet: Some(feet),
            looping: clip.info().looping,
            speed_m_s,
            ..animation.report
        };
        Ok((animation, plain))
    }
}

/// Puts every animation of `motions` on `character`, and stops at the first that fails. [`Target`] does the same one
/// source at a time.
pub fn retarget(
    motions: &[Source],
    character: &Source,
    format: Format,
    settings: &RetargetSettings,
) -> Result<Output, Error> {
    let (target, mut report, mut animations) =
        (Target::open(character, format, settings)?, Report::default(), Vec::new());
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
