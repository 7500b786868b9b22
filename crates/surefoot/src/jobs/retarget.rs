use anim_math::{FrameRate, Vec3};
use anim_scene::Motion;
use clip_format::MuscleClip;
use foot_clean::{CleanMethod, CleanSettings, FootTracks};
use muscle_space::{Placement, Rig};
use retarget::{GazeWeights, PlaySettings, RootParts, RootTrack};

use crate::document::Content;
use crate::error::Blame;
use crate::report::{ClipReport, FeetReport, Report};
use crate::{Cause, Error, Format, Output, Source};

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
    /// The share by which a limb at full reach may lengthen. A BVH result gets none.
    pub stretch: f32,
    /// Keep the translation of spine, neck, shoulder and hip joints.
    pub translation: bool,
    /// Exchange left and right.
    pub mirror: bool,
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
            mirror: false,
            look_at: None,
            rate: None,
            root_motion: RootMotion::default(),
            root_parts: RootParts::default(),
        }
    }
}

/// Puts every animation of `motions` on `character`. A glTF result is the character's own file with them appended.
pub fn retarget(
    motions: &[Source],
    character: &Source,
    format: Format,
    settings: &RetargetSettings,
) -> Result<Output, Error> {
    let mut report = Report::default();
    let (document, detected) = character.open_rigged(&mut report)?;
    let settings =
        RetargetSettings { stretch: if format == Format::Bvh { 0.0 } else { settings.stretch }, ..settings.clone() };
    let mut results = Vec::new();
    for source in motions {
        if format == Format::Bvh && !results.is_empty() {
            return Err(Error::new(source.path(), Cause::SeveralMotions));
        }
        for (clip, baked) in clips(source, &detected.rig, format, &settings, &mut report)? {
            let (motion, feet) = play(&clip, &detected.rig, &settings).blame(source.path())?;
            let mut motion = place_root(motion, &detected.rig, &settings).blame(character.path())?;
            let mut names =
                [motion.name.clone()].into_iter().chain((2..).map(|number| format!("{}_{number}", clip.info().name)));
            motion.name =
                names.find(|name| results.iter().all(|earlier: &Motion| earlier.name != *name)).unwrap_or_default();
            report.clips.push(ClipReport { losses: baked.losses, feet: Some(feet), ..ClipReport::of_motion(&motion) });
            results.push(motion);
        }
    }
    let bytes = document.encode(&results, format, detected.rig.description().to_model).blame(character.path())?;
    Ok(Output { bytes, report })
}

fn clips(
    source: &Source,
    target: &Rig,
    format: Format,
    settings: &RetargetSettings,
    report: &mut Report,
) -> Result<Vec<(MuscleClip, ClipReport)>, Error> {
    let mut document = match source.open(report)? {
        Content::Skeletal(document) => document,
        Content::Clip(clip)
            if clip.frame(0).pose.goals.is_none() && (settings.hand_goals || settings.feet == Feet::Goals) =>
        {
            return Err(Error::new(
                source.path(),
                Cause::WrongKind { found: "a clip without goals", wanted: "one with them" },
            ));
        }
        Content::Clip(clip) => {
            let clip_report = ClipReport::of_clip(&clip);
            return Ok(vec![(source.grounded(*clip, target)?, clip_report)]);
        }
    };
    let takes_one = format == Format::Bvh || source.contacts.is_some();
    let animations =
        if takes_one { vec![source.only_animation(&document)?] } else { source.chosen_animations(&document)? };
    let mut baking = retarget::BakeSettings::default();
    (baking.translation, baking.goals) = (settings.translation, settings.hand_goals || settings.feet == Feet::Goals);
    animations
        .into_iter()
        .map(|animation| source.bake(&source.capture(&mut document, animation, report)?, baking.clone()))
        .collect()
}

/// To, and then the feet.
pub(crate) fn play(clip: &MuscleClip, rig: &Rig, settings: &RetargetSettings) -> Result<(Motion, FeetReport), Cause> {
    let mirrored = settings.mirror.then(|| retarget::mirrored(clip)).transpose()?;
    let clip = mirrored.as_ref().unwrap_or(clip);
    let hands = f32::from(settings.hand_goals);
    let mut playing = PlaySettings::default();
    (playing.placement, playing.rate, playing.stand_on_floor) =
        (settings.placement, settings.rate, settings.feet != Feet::Off);
    (playing.goals.weights, playing.goals.stretch) = ([0.0, 0.0, hands, hands], settings.stretch);
    playing.gaze = settings.look_at.map(|target| (target, GazeWeights::default()));

    let footholds = retarget::footholds(clip, rig, &playing);
    let measure = |motion: &Motion| FootTracks::new(rig, motion).measure(&footholds);
    let plain = retarget::play(clip, rig, &playing)?;
    let (before, after, motion) = match settings.feet {
        Feet::Off => (measure(&plain)?, measure(&plain)?, plain),
        Feet::Goals => {
            playing.goals.weights = [1.0, 1.0, hands, hands];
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
    Ok((motion, FeetReport::new(before, after, rig.size())))
}

fn place_root(motion: Motion, rig: &Rig, settings: &RetargetSettings) -> Result<Motion, retarget::RetargetError> {
    let track = || RootTrack::new(rig, &motion, settings.root_parts);
    match settings.root_motion {
        RootMotion::Hips => Ok(motion),
        RootMotion::Root => track().moved_to_root_joint(rig, &motion),
        RootMotion::InPlace => track().removed_from(rig, &motion),
    }
}
