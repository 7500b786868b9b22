use anim_scene::{Motion, Note, NoteCode};
use clip_format::{Channel, Event, JointPart, MuscleClip, Track};
use gltf_io::Morphs;

use crate::export::Animation;
use crate::notes::{Notes, listed};
use crate::report::{ClipReport, Concern, EventReport, FeetReport, LossReport, Report};
use crate::stages::clip::BakedClip;
use crate::stages::played::{Job, Played};
use crate::stages::recipe::{Made, Purpose, Recipe};
use crate::{Cause, Character, Error, Format, JobOptions, Output, Source, stages};

/// What one source became on a [`Character`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Retargeted {
    /// One for each of its animations.
    pub animations: Vec<Animation>,
    /// What was odd about it.
    pub notes: Vec<Note>,
}

/// Earlier states of a finished animation, as [`Played`] has them.
pub(crate) struct Drafts {
    pub plain: Option<Motion>,
    pub in_world: Option<Motion>,
}

impl Character {
    /// Puts each animation of `source` on it, ready to be [written](Self::write) in `format`.
    pub fn retarget(&self, source: &Source, format: Format) -> Result<Retargeted, Error> {
        let mut report = Report::default();
        let play = |made: Made, notes: &mut Notes| Ok(play(self.job(&made, format), &made.baked.report, notes)?.0);
        let animations = self.recipe().each_clip(source, &mut report, play)?;
        Ok(Retargeted { animations, notes: report.notes })
    }

    pub(crate) fn recipe(&self) -> Recipe<'_> {
        Recipe { character: Some(&self.detected), purpose: Purpose::Retarget, ..Recipe::default() }
    }

    pub(crate) fn job<'a>(&'a self, made: &'a Made, format: Format) -> Job<'a> {
        self.job_of(&made.baked, made.source, made.options, format)
    }

    pub(crate) fn job_of<'a>(
        &'a self,
        baked: &'a BakedClip,
        source: &'a Source,
        options: &'a JobOptions,
        format: Format,
    ) -> Job<'a> {
        Job {
            clip: &baked.clip,
            rig: self.rig(),
            character: self,
            source,
            options,
            // These formats hold no translation of a limb's joints.
            stretch: if format.holds_one_motion() { 0.0 } else { options.stretch.0 / 100.0 },
            start_s: baked.start_s,
            keeps_plain: false,
        }
    }
}

/// `baking` is the report of the job's clip.
pub(super) fn play(job: Job, baking: &ClipReport, notes: &mut Notes) -> Result<(Animation, Drafts), Cause> {
    finish(job, stages::play(job, notes)?, baking, notes)
}

pub(super) fn finish(
    job: Job,
    played: Played,
    baking: &ClipReport,
    notes: &mut Notes,
) -> Result<(Animation, Drafts), Cause> {
    let info = job.clip.info();
    let pace = pace(played.motion.duration_s(), job.clip);
    let steps = info.events.iter().filter_map(|event| Some((event.footstep()?, f64::from(event.time_s) * pace)));
    let mut animation = Animation::new(played.motion).with_footsteps(steps);
    animation.morphs = morphs(job);
    animation.reduce = job.options.reduce;
    animation.is_bare = job.options.no_mesh;
    let is_shared = retarget::shares_joint(job.rig);
    let is_lost = |loss: &&LossReport| !(loss.is_in_tracks && is_shared(&loss.joint));
    let losses: Vec<LossReport> = baking.losses.iter().filter(is_lost).cloned().collect();
    // A stored clip has no losses, so its tracks tell.
    let sockets = job.clip.tracks().iter().filter(|track| baking.losses.is_empty() && track.values().len() > 1);
    let sockets = sockets.filter(|track| matches!(track.channel, Channel::Joint(_, JointPart::LocalTurn)));
    if let Some(names) = listed(sockets.filter_map(|track| track.channel.name()).filter(|name| !is_shared(name))) {
        notes.add(
            NoteCode::ChannelsDropped,
            format!("the character lacks these joints that {:?} keys: {names}", info.name),
        );
    }
    let of_losses = losses.iter().filter_map(|loss| Concern::of_loss(loss, info.rate.time_s(loss.frame) - job.start_s));
    let concerns =
        Concern::ranked(played.concerns.into_iter().chain(of_losses).chain(baking.concerns.clone()).collect());
    let event = |event: &Event| EventReport {
        name: event.name.clone(),
        time_s: (f64::from(event.time_s) * pace * 1e4).round() / 1e4,
    };
    animation.report = ClipReport {
        source_kind: baking.source_kind,
        losses,
        concerns,
        events: info.events.iter().filter(|event| event.footstep().is_none()).map(event).collect(),
        feet: Some(FeetReport::new(played.footing_before, played.footing, job.rig.size())),
        body: played.body,
        looping: info.looping,
        speed_m_s: played.speed_m_s,
        seat_height_m: played.seat_height_m,
        ..animation.report
    };
    Ok((animation, Drafts { plain: played.plain, in_world: played.in_world }))
}

fn morphs(Job { clip, options, .. }: Job) -> Morphs {
    let (_, times_s) = clip_edit::frame_times(clip, options.fps);
    let morph = |track: &Track| {
        let Channel::Morph(name) = &track.channel else { return None };
        Some((name.clone(), times_s.clone().map(|time_s| track.at(clip, time_s).x).collect()))
    };
    clip.tracks().iter().filter_map(morph).collect()
}

/// By what factor a clip's times are stretched in a result of `duration_s`. A loop at another rate must end on its seam.
pub(super) fn pace(duration_s: f64, clip: &MuscleClip) -> f64 {
    if clip.info().looping { duration_s / clip.duration_s().max(1e-9) } else { 1.0 }
}

/// Puts every animation of `motions` on `character`, and stops at the first file that fails. A manifest stands for
/// the clips that it lists. [`Character`] does the same one source at a time.
pub fn retarget(motions: &[Source], character: &Source, format: Format) -> Result<Output, Error> {
    let character = Character::open_for(character, motions)?;
    character.check(format)?;
    let mut report = Report::default();
    let mut animations = Vec::new();
    for source in motions {
        let played = character.retarget(source, format)?;
        report.notes.extend(played.notes);
        animations.extend(played.animations);
        if format.holds_one_motion() && animations.len() > 1 {
            return Err(Error::new(source.path(), Cause::SeveralMotions));
        }
    }
    let mut output = character.write(animations, format)?;
    output.report.absorb(report);
    Ok(output)
}
