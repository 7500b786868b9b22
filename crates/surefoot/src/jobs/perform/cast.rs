//! The files that a take names, as skills of an animator.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use animator::skill_layers::SkillId;
use animator::{Animator, Bound, Clip, ClipPlayer, Ending, Fade, Handle, SkillSettings};
use locomotion::{Moves, Steering};
use rig_detect::Detected;

use crate::error::Blame;
use crate::notes::Notes;
use crate::report::Report;
use crate::stages::clip::Recipe;
use crate::take::{ClipName, Take, Trigger};
use crate::{Cause, Error, Source};

/// An animator with one layer for each track, and one skill for each trigger.
pub(super) struct Cast {
    pub animator: Animator,
    /// In the order of the triggers.
    pub skills: Vec<SkillId>,
    pub steerings: Vec<Handle<Bound<Steering>>>,
    /// The files that were read.
    pub paths: Vec<PathBuf>,
}

/// Reads each file once.
struct Library<'a> {
    take: &'a Source,
    character: &'a Detected,
    report: &'a mut Report,
    clips: BTreeMap<ClipName<'a>, Clip>,
    paths: Vec<PathBuf>,
}

impl Cast {
    pub(super) fn new(take: &Take, source: &Source, character: &Detected, report: &mut Report) -> Result<Self, Error> {
        let mut library = Library { take: source, character, report, clips: BTreeMap::new(), paths: Vec::new() };
        let (mut animator, mut skills, mut steerings) = (Animator::new(character.rig.clone()), Vec::new(), Vec::new());
        for (index, track) in take.tracks.iter().enumerate() {
            let layer = if index == 0 { animator.base_layer() } else { animator.add_layer() };
            for trigger in &track.triggers {
                let at_fault = |error: Error| {
                    Error::new(source.path(), Cause::Take { line: trigger.line, cause: error.to_string() })
                };
                let mut settings =
                    SkillSettings::fading(Fade::eased(trigger.fade_in_s), Fade::eased(trigger.fade_out_s));
                (settings.mask, settings.inertialize) = (Some(animator.dofs().mask(track.mask)), trigger.inertialize);
                settings.plays_on = trigger.plays_on;
                let mut duration_s = f64::INFINITY;
                skills.push(if trigger.is_steered {
                    let steering = Steering::new(&library.moves(&trigger.clip).map_err(at_fault)?);
                    let handle = animator.add_skill(layer, &trigger.clip, steering, settings);
                    steerings.push(handle);
                    handle.into()
                } else {
                    let player = library.player(trigger, index == 0).map_err(at_fault)?;
                    duration_s = player.clip().duration_s();
                    animator.add_skill(layer, &trigger.clip, player, settings).into()
                });
                note_if_idle(trigger, duration_s, take, &mut library.report.about(source.path()));
            }
        }
        Ok(Self { animator, skills, steerings, paths: library.paths })
    }
}

impl<'a> Library<'a> {
    fn open(&mut self, file: &str) -> Result<Source, Error> {
        let source = self.take.beside(Path::new(&file.replace('\\', "/")))?;
        self.paths.push(source.path().to_owned());
        Ok(source)
    }

    fn moves(&mut self, file: &str) -> Result<Moves, Error> {
        let source = self.open(file)?;
        Moves::from_bytes(&source.file.bytes).blame(source.path())
    }

    fn clip(&mut self, name: ClipName<'a>) -> Result<Clip, Error> {
        if let Some(known) = self.clips.get(&name) {
            return Ok(known.clone());
        }
        let mut source = self.open(name.file)?;
        source.animation = name.animation.map(str::to_owned);
        let baked = Recipe { character: Some(self.character), ..Recipe::default() }.only_clip(&source, self.report)?;
        Ok(self.clips.entry(name).or_insert(Clip::new(baked.clip).blame(source.path())?).clone())
    }

    fn player(&mut self, trigger: &'a Trigger, is_on_first_track: bool) -> Result<ClipPlayer, Error> {
        let clip = self.clip(trigger.clip_name())?;
        let reference = self.clip(trigger.reference_name().unwrap_or(trigger.clip_name()))?;
        let mut player = ClipPlayer::once(&clip).added_from(&reference, trigger.reference_s);
        // Under the first track there is only the rest pose, so a clip there holds its last one.
        player.ending = match (trigger.looping, is_on_first_track || trigger.until_s.is_some()) {
            (true, _) => Ending::Loop,
            (false, true) => Ending::Hold,
            (false, false) => Ending::Stop,
        };
        (player.speed, player.mirror, player.additive, player.start_s) =
            (trigger.speed, trigger.mirror, trigger.additive, trigger.start_s);
        Ok(player)
    }
}

/// A trigger that shows nothing, or only a held pose, is most likely a slip.
fn note_if_idle(trigger: &Trigger, duration_s: f64, take: &Take, notes: &mut Notes) {
    let Trigger { line, clip: name, at_s, start_s, .. } = trigger;
    if *at_s > take.duration_s {
        let text =
            format!("line {line}: {name:?} is triggered at {at_s} s, after the take ends at {} s", take.duration_s);
        notes.add("trigger-idle", text);
    } else if *start_s > duration_s {
        notes.add("trigger-idle", format!("line {line}: {name:?} starts {start_s} s into a clip of {duration_s:.2} s"));
    }
}
