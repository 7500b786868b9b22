//! The files that a take names, as skills of an animator.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};

use animator::skill_layers::SkillId;
use animator::{Animator, Bound, Clip, ClipPlayer, Ending, Fade, Handle, SkillSettings};
use locomotion::{Moves, Steering};
use rig_detect::Detected;

use crate::error::Blame;
use crate::notes::Notes;
use crate::report::Report;
use crate::stages::recipe::Recipe;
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
    files: BTreeMap<&'a str, Source>,
    clips: BTreeMap<ClipName<'a>, Clip>,
    sets: BTreeMap<&'a str, Moves>,
}

impl Cast {
    pub(super) fn new(take: &Take, source: &Source, character: &Detected, report: &mut Report) -> Result<Self, Error> {
        let (files, clips, sets) = Default::default();
        let mut library = Library { take: source, character, report, files, clips, sets };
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
        let paths = library.files.into_values().map(|source| source.file.path).collect();
        Ok(Self { animator, skills, steerings, paths })
    }
}

impl<'a> Library<'a> {
    fn read(&mut self, file: &'a str) -> Result<&mut Source, Error> {
        Ok(match self.files.entry(file) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(self.take.beside(Path::new(&file.replace('\\', "/")))?),
        })
    }

    fn moves(&mut self, file: &'a str) -> Result<Moves, Error> {
        if let Some(known) = self.sets.get(file) {
            return Ok(known.clone());
        }
        let source = self.read(file)?;
        let moves = Moves::from_bytes(&source.file.bytes).blame(source.path())?;
        Ok(self.sets.entry(file).or_insert(moves).clone())
    }

    fn clip(&mut self, name: ClipName<'a>) -> Result<Clip, Error> {
        if let Some(known) = self.clips.get(&name) {
            return Ok(known.clone());
        }
        self.read(name.file)?.animation = name.animation.map(str::to_owned);
        let recipe = Recipe { character: Some(self.character), ..Recipe::default() };
        let clip = recipe.only_clip(&self.files[name.file], self.report, |made, _| Ok(Clip::new(made.baked.clip)?))?;
        Ok(self.clips.entry(name).or_insert(clip).clone())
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
