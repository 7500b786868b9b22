use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anim_math::{FrameRate, Side, Vec3};
use anim_scene::Motion;
use clip_format::MuscleClip;
use foot_clean::{CleanMethod, CleanSettings, FootTracks};
use muscle_space::{Bone, Placement, Rig};
use retarget::{GazeWeights, PlaySettings, RetargetError, RootParts, RootTrack};
use rig_detect::Detected;

use crate::document::Document;
use crate::error::Blame;
use crate::export::{Animation, Export};
use crate::report::{ClipReport, FeetReport, Report};
use crate::source::{Original, Take};
use crate::view::Figure;
use crate::{Cause, Edits, Error, Format, Output, Source};

/// What is done for the feet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Feet {
    /// Plant them by a solve over the whole clip.
    #[default]
    Clean,
    /// Plant them with the run-time lock.
    Lock,
    /// Bring them to the source's own places, scaled, as Unity's foot IK does.
    Goals,
    /// Nothing: the body isn't even put on the floor.
    Off,
}

/// Where the body's travel goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum RootMotion {
    /// It stays on the hips.
    #[default]
    Hips,
    /// It goes on the joint above the hips.
    Root,
    /// It is taken out.
    InPlace,
}

/// How motions are put on a character.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RetargetSettings {
    /// What is done for the feet.
    pub feet: Feet,
    /// Bring the hands to the source's own places, scaled.
    pub hand_goals: bool,
    /// How the body is put in the world.
    pub placement: Placement,
    /// The share by which a limb at full reach may lengthen. A BVH or VRMA result gets none.
    pub stretch: f32,
    /// Keep the translation of spine, neck, shoulder and hip joints.
    pub translation: bool,
    /// What is done to each motion first.
    pub edits: Edits,
    /// Thin a glTF result's keys, so that nothing strays by more than this at human size.
    pub reduce_mm: Option<f32>,
    /// A point to look at, in metres with +Y up.
    pub look_at: Option<Vec3>,
    /// The result's frame rate, if not the source's.
    pub rate: Option<FrameRate>,
    /// Where the root motion goes.
    pub root_motion: RootMotion,
    /// What counts as root motion. The rest is baked into the pose.
    pub root_parts: RootParts,
}

impl Default for RetargetSettings {
    fn default() -> Self {
        Self {
            feet: Feet::default(),
            hand_goals: false,
            placement: Placement::default(),
            stretch: 0.05,
            translation: false,
            edits: Edits::default(),
            reduce_mm: None,
            look_at: None,
            rate: None,
            root_motion: RootMotion::default(),
            root_parts: RootParts::default(),
        }
    }
}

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
        self.each_take(source, &mut report, |take, _| {
            animations.push(self.play(&take)?.0);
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

    pub(crate) fn each_take(
        &self,
        source: &Source,
        report: &mut Report,
        visit: impl FnMut(Take, Option<&Original>) -> Result<(), Cause>,
    ) -> Result<(), Error> {
        let mut baking = retarget::BakeSettings::default();
        (baking.translation, baking.goals) = (self.settings.translation, self.settings.needs_goals());
        source.each_take(Some(&self.detected.rig), &baking, &self.settings.edits, report, visit)
    }

    /// The finished animation, and its motion before anything was done for the feet.
    pub(crate) fn play(&self, Take { clip, report: baked, .. }: &Take) -> Result<(Animation, Option<Motion>), Cause> {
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
        let steps = clip.info().events.iter().filter_map(|event| {
            let side = retarget::FOOTSTEPS.iter().position(|name| *name == event.name)?;
            Some((Side::BOTH[side], f64::from(event.time_s) * pace))
        });
        let mut animation = Animation::new(motion).with_footsteps(steps);
        animation.report = ClipReport {
            losses: baked.losses.clone(),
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

impl RetargetSettings {
    fn needs_goals(&self) -> bool {
        self.hand_goals || self.feet == Feet::Goals
    }

    pub(crate) fn playing(&self) -> PlaySettings {
        let (mut playing, hands) = (PlaySettings::default(), f32::from(self.hand_goals));
        (playing.placement, playing.rate, playing.stand_on_floor) = (self.placement, self.rate, self.feet != Feet::Off);
        (playing.goals.weights, playing.goals.stretch) = ([0.0, 0.0, hands, hands], self.stretch);
        playing.gaze = self.look_at.map(|target| (target, GazeWeights::default()));
        playing
    }
}

/// Plays the clip and cares for the feet. The second motion is the one before that care, if there was any.
fn plant(
    clip: &MuscleClip,
    rig: &Rig,
    settings: &RetargetSettings,
) -> Result<(Motion, Option<Motion>, FeetReport), Cause> {
    let mut playing = settings.playing();
    let footholds = retarget::footholds(clip, rig, &playing);
    let measure = |motion: &Motion| FootTracks::new(rig, motion).measure(&footholds);
    let plain = retarget::play(clip, rig, &playing)?;
    let (before, after, motion) = match settings.feet {
        Feet::Off => {
            let footing = measure(&plain)?;
            return Ok((plain, None, FeetReport::new(footing, footing, rig.size())));
        }
        Feet::Goals => {
            playing.goals.weights[..2].fill(1.0);
            let reached = retarget::play(clip, rig, &playing)?;
            (measure(&plain)?, measure(&reached)?, reached)
        }
        Feet::Clean | Feet::Lock => {
            let mut cleaning = CleanSettings::default();
            cleaning.method = if settings.feet == Feet::Lock { CleanMethod::Lock } else { CleanMethod::Direct };
            cleaning.stretch = settings.stretch;
            cleaning.cycle = clip.info().looping.then(|| RootTrack::new(rig, &plain, RootParts::default()).cycle());
            let cleaned = foot_clean::clean(rig, &plain, &footholds, &cleaning)?;
            (cleaned.before, cleaned.after, cleaned.motion)
        }
    };
    Ok((motion, Some(plain), FeetReport::new(before, after, rig.size())))
}

/// How fast the ground moves under a motion that was in place already.
fn belt_speed_m_s(
    clip: &MuscleClip,
    rig: &Rig,
    settings: &RetargetSettings,
    motion: &Motion,
) -> Result<Option<f32>, Cause> {
    let belt = retarget::footholds(clip, rig, &settings.playing()).treadmill(&FootTracks::new(rig, motion).feet()?);
    Ok(belt.and_then(|belt| anim_math::filter::mean(belt.iter().map(|velocity| velocity.norm()))))
}

/// The motion with its root motion where it is wanted, and the speed of what was taken out.
pub(crate) fn place_root(
    mut motion: Motion,
    rig: &Rig,
    looping: bool,
    settings: &RetargetSettings,
) -> Result<(Motion, Option<f32>), RetargetError> {
    if settings.edits.from_origin {
        // The clip starts over the origin, but the character's own centre of mass lies a little elsewhere.
        motion = RootTrack::start_of(rig, &motion).removed_from(rig, &motion)?;
    }
    let track = || RootTrack::new(rig, &motion, settings.root_parts);
    Ok(match settings.root_motion {
        RootMotion::Hips => (motion, None),
        RootMotion::Root => (track().moved_to_root_joint(rig, &motion)?, None),
        RootMotion::InPlace => {
            let track = if looping && settings.root_parts.heading { track().evened() } else { track() };
            (track.removed_from(rig, &motion)?, Some(track.speed_m_s(motion.rate())))
        }
    })
}
