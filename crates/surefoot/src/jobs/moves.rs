use std::collections::HashMap;
use std::path::Path;

use anim_scene::NoteCode;
use locomotion::{Footage, Moves, MovesError};

use crate::error::Blame;
use crate::manifest::{self, Cut};
use crate::report::{MovesReport, Report};
use crate::stages::recipe::{Purpose, Recipe};
use crate::{Cause, Error, Output, Source};

/// A shorter part that is left out is not worth a note.
const WORTH_A_NOTE_S: f64 = 0.25;

/// What a set of moves takes from some motions. Each can be [gathered](Self::of) on a thread of its own.
#[derive(Clone, Debug, Default)]
pub struct Gathered {
    footage: Vec<Footage>,
    report: Report,
    /// Why the first motion that was skipped can't be used.
    first_refusal: Option<String>,
}

impl Gathered {
    /// Takes each animation of a source. What can't be used is skipped, with a note.
    pub fn of(source: &Source) -> Self {
        let mut gathered = Self::default();
        let recipe = Recipe { purpose: Purpose::Moves, ..Recipe::default() };
        let cut = recipe.each_clip(source, &mut gathered.report, |made, _| {
            Ok((Footage::of(&made.baked.clip), made.source.path().to_owned(), made.baked.report.name))
        });
        for (footage, path, name) in cut.unwrap_or_else(|error| {
            gathered.skip(&error.path, &error.cause);
            Vec::new()
        }) {
            match footage {
                Ok(footage) => gathered.keep(&path, &name, footage),
                Err(cause) => gathered.skip(&path, &format!("{name:?}: {cause}")),
            }
        }
        gathered
    }

    /// How long a source's clips last, which only takes reading it. What can't be read counts for nothing.
    pub fn duration_s(source: &Source) -> f64 {
        let mut of_files = HashMap::new();
        let of_cut = |cut: &Cut| {
            let read = || Some(super::inspect::durations_s(&*cut.open(source).ok()?));
            let clips: &Vec<(String, f64)> = of_files.entry(cut.reading.clone()).or_insert_with(read).as_ref()?;
            let wanted = cut.options.animation.as_ref();
            let chosen = clips.iter().filter(|(name, _)| wanted.is_none_or(|wanted| wanted.eq_ignore_ascii_case(name)));
            let kept_s = |&(_, whole_s): &(String, f64)| {
                whole_s.min(cut.options.end.map_or(whole_s, |end| end.0))
                    - cut.options.start.map_or(0.0, |start| start.0)
            };
            Some(chosen.map(kept_s).sum::<f64>().max(0.0))
        };
        manifest::cuts_of(source).unwrap_or_default().iter().filter_map(of_cut).sum()
    }

    /// Refuses motions that last longer than a set may, before the work of gathering them.
    pub fn check_duration(duration_s: f64, path: &Path) -> Result<(), Error> {
        if duration_s > Moves::LONGEST_S { Err(MovesError::TooLong).blame(path) } else { Ok(()) }
    }

    fn keep(&mut self, path: &Path, name: &str, footage: Footage) {
        if footage.left_out_s() > WORTH_A_NOTE_S {
            let text = format!(
                "{:.1} s of {name:?} are not on foot on level ground, and are left out of the set",
                footage.left_out_s()
            );
            self.report.about(path).add(NoteCode::ClipCut, text);
        }
        self.footage.push(footage);
    }

    /// Notes a file that is left out of the set.
    pub fn skip(&mut self, path: &Path, cause: &dyn std::fmt::Display) {
        self.report.about(path).add(NoteCode::ClipSkipped, format!("is left out of the set: {cause}"));
        self.first_refusal.get_or_insert_with(|| format!("{}: {cause}", path.display()));
    }

    /// Adds what was gathered from more motions.
    pub fn absorb(&mut self, other: Self) {
        self.footage.extend(other.footage);
        self.report.absorb(other.report);
        self.first_refusal = self.first_refusal.take().or(other.first_refusal);
    }

    /// The `.moves` file, which errors call by `path`.
    pub fn finish(self, path: &Path) -> Result<Output, Error> {
        let Self { footage, mut report, first_refusal } = self;
        if footage.is_empty() {
            return Err(Error::new(path, Cause::NoMoves(first_refusal.unwrap_or("none was given".into()))));
        }
        let moves = Moves::new(footage).blame(path)?;
        report.moves = Some(MovesReport::of(&moves));
        Ok(Output { bytes: moves.to_bytes(), motions: Vec::new(), skeleton: None, report })
    }
}

/// Makes a `.moves` file, which [steers](locomotion) any character, and reports what it covers and lacks.
pub fn moves(motions: &[Source]) -> Result<Output, Error> {
    let (mut gathered, path) = (Gathered::default(), Path::new("the set"));
    Gathered::check_duration(motions.iter().map(Gathered::duration_s).sum(), path)?;
    for source in motions {
        source.parts()?.iter().for_each(|part| gathered.absorb(Gathered::of(part)));
    }
    gathered.finish(path)
}
