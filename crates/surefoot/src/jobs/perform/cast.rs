//! The files that a take names, as skills of a controller.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::PathBuf;

use anim_scene::NoteCode;
use animator::skill_layers::{self, Sequencer, TriggerTrack};
use animator::{Clip, ClipPlayer};
use controller::{Command, Controller, PackedGraph, Skill, Steer, Value};
use locomotion::Moves;
use rig_detect::Detected;

use crate::error::Blame;
use crate::jobs::graph::graph_for;
use crate::notes::Notes;
use crate::report::Report;
use crate::stages::recipe::Recipe;
use crate::take::{ClipName, Plays, Setting, Take, Trigger};
use crate::{Cause, Character, Error, Source};

/// What a cue asks for.
#[derive(Clone, Copy)]
pub(super) enum Order {
    /// Of the skill that the cue names.
    Skill(Command),
    /// Of the parameter that it names.
    Set(Value),
    Steer(Steer),
}

/// A controller with one skill for each trigger, and when each is called.
pub(super) struct Cast {
    pub controller: Controller,
    pub sequencer: Sequencer<Order>,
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
    graphs: Vec<PackedGraph>,
    /// The files that those name.
    libraries: Vec<PathBuf>,
}

impl Cast {
    pub(super) fn new(take: &Take, source: &Source, character: &Character, report: &mut Report) -> Result<Self, Error> {
        let (files, clips, sets, graphs, libraries) = Default::default();
        let mut library =
            Library { take: source, character: &character.detected, report, files, clips, sets, graphs, libraries };
        let mut controller = Controller::new(character.rig().clone());
        if take.triggers.iter().any(|trigger| trigger.plays == Plays::Graph) {
            controller.shape = Some(character.shape().clone().into());
        }
        let mut cues = Vec::new();
        for trigger in &take.triggers {
            let at_fault = |cause: String| Error::new(source.path(), Cause::Take { line: trigger.line, cause });
            let skill = library.skill(trigger).map_err(|error| at_fault(error.to_string()))?;
            let duration_s = if let Skill::Clip(player) = &skill { player.clip().duration_s() } else { f64::INFINITY };
            note_if_idle(trigger, duration_s, take, &mut library.report.about(source.path()));

            // One clip may be triggered many times, and each is a skill of its own.
            let name = format!("{} ({})", trigger.clip, cues.len());
            controller.add(&name, skill, &trigger.options).map_err(|error| at_fault(error.to_string()))?;
            cues.push(skill_layers::Trigger::new(trigger.at_s, &name, Order::Skill(Command::Play)));
            cues.extend(
                trigger.until_s.map(|until_s| skill_layers::Trigger::new(until_s, &name, Order::Skill(Command::Stop))),
            );
        }
        for Setting { line, at_s, name, value } in &take.sets {
            let checks = Vec::from_iter(library.graphs.iter().map(|own| own.graph().parameters.taking(name, *value)));
            if let Some(Err(error)) = checks.iter().find(|check| check.is_ok()).or(checks.first()) {
                return Err(Error::new(source.path(), Cause::Take { line: *line, cause: error.to_string() }));
            }
            if *at_s > take.duration_s {
                let text =
                    format!("line {line}: {name:?} is set at {at_s} s, after the take ends at {} s", take.duration_s);
                library.report.about(source.path()).add(NoteCode::TriggerIdle, text);
            }
            cues.push(skill_layers::Trigger::new(*at_s, name, Order::Set(*value)));
        }
        // A steer is for every skill that takes one, so it names none.
        cues.extend(take.steers.iter().map(|&(at_s, steer)| skill_layers::Trigger::new(at_s, "", Order::Steer(steer))));
        let paths = library.files.into_values().map(|source| source.file.path).chain(library.libraries).collect();
        Ok(Self { controller, sequencer: Sequencer::new(&[TriggerTrack { triggers: cues }]), paths })
    }
}

impl<'a> Library<'a> {
    fn read(&mut self, file: &'a str) -> Result<&mut Source, Error> {
        Ok(match self.files.entry(file) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(self.take.beside(&saved_text::path(file))?),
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

    fn graph(&mut self, file: &'a str) -> Result<PackedGraph, Error> {
        let character = self.character;
        let loaded = graph_for(self.read(file)?, Some(character))?;
        self.report.notes.extend(loaded.report.notes);
        self.libraries.extend(loaded.paths);
        self.graphs.push(loaded.graph.clone());
        Ok(loaded.graph)
    }

    fn clip(&mut self, name: ClipName<'a>) -> Result<Clip, Error> {
        if let Some(known) = self.clips.get(&name) {
            return Ok(known.clone());
        }
        self.read(name.file)?.options.animation = name.animation.map(str::to_owned);
        let recipe = Recipe { character: Some(self.character), ..Recipe::default() };
        let clip = recipe.only_clip(&self.files[name.file], self.report, |made, _| Ok(Clip::new(made.baked.clip)?))?;
        Ok(self.clips.entry(name).or_insert(clip).clone())
    }

    fn skill(&mut self, trigger: &'a Trigger) -> Result<Skill, Error> {
        match trigger.plays {
            Plays::Moves => return self.moves(&trigger.clip).map(Skill::Moves),
            Plays::Graph => return self.graph(&trigger.clip).map(Skill::Graph),
            Plays::Clip => {}
        }
        let clip = self.clip(trigger.clip_name())?;
        let reference = self.clip(trigger.reference_name().unwrap_or(trigger.clip_name()))?;
        Ok(Skill::Clip(ClipPlayer::once(&clip).added_from(&reference, trigger.reference_s)))
    }
}

/// A trigger that shows nothing, or only a held pose, is most likely a slip.
fn note_if_idle(trigger: &Trigger, duration_s: f64, take: &Take, notes: &mut Notes) {
    let Trigger { line, clip: name, at_s, .. } = trigger;
    let start_s = trigger.options.start;
    if *at_s > take.duration_s {
        let text =
            format!("line {line}: {name:?} is triggered at {at_s} s, after the take ends at {} s", take.duration_s);
        notes.add(NoteCode::TriggerIdle, text);
    } else if start_s > duration_s {
        notes.add(
            NoteCode::TriggerIdle,
            format!("line {line}: {name:?} starts {start_s} s into a clip of {duration_s:.2} s"),
        );
    }
}
