//! The files that a take names.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fmt::Display;
use std::path::PathBuf;

use animator::{Clip, ClipPlayer};
use controller::{PackedGraph, Skill};
use locomotion::Moves;
use rig_detect::Detected;

use crate::error::Blame;
use crate::jobs::graph::graph_for;
use crate::report::Report;
use crate::stages::recipe::Recipe;
use crate::take::trigger::{ClipName, Plays, Trigger};
use crate::{Cause, Error, Source};

/// Reads each file once.
pub(super) struct Library<'a> {
    pub take: &'a Source,
    character: &'a Detected,
    pub report: &'a mut Report,
    files: BTreeMap<&'a str, Source>,
    clips: BTreeMap<ClipName<'a>, Clip>,
    sets: BTreeMap<&'a str, Moves>,
    pub graphs: Vec<PackedGraph>,
    /// The files that those name.
    libraries: Vec<PathBuf>,
}

impl<'a> Library<'a> {
    pub(super) fn new(take: &'a Source, character: &'a Detected, report: &'a mut Report) -> Self {
        let (files, clips, sets, graphs, libraries) = Default::default();
        Self { take, character, report, files, clips, sets, graphs, libraries }
    }

    /// The files that were read.
    pub(super) fn into_paths(self) -> Vec<PathBuf> {
        self.files.into_values().map(|source| source.file.path).chain(self.libraries).collect()
    }

    fn read(&mut self, file: &'a str) -> Result<&mut Source, Error> {
        Ok(match self.files.entry(file) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(self.take.beside(&saved_text::path(file))?),
        })
    }

    /// What `parse` makes of the file that is named on `line`.
    pub(super) fn parsed<T, E: Display>(
        &mut self,
        file: &'a str,
        line: usize,
        parse: fn(&[u8]) -> Result<T, E>,
    ) -> Result<T, Error> {
        let take = self.take;
        let source = self.read(file).map_err(|error| at_line(take, line, error))?;
        parse(&source.file.bytes).map_err(|error| at_line(take, line, format!("{}: {error}", source.path().display())))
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

    pub(super) fn skill(&mut self, trigger: &'a Trigger) -> Result<Skill, Error> {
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

pub(super) fn at_line(take: &Source, line: usize, cause: impl ToString) -> Error {
    Error::new(take.path(), Cause::Take { line, cause: cause.to_string() })
}
