use std::path::Path;

use locomotion::{Footage, Moves};

use crate::error::Blame;
use crate::report::{MovesReport, Report};
use crate::stages::clip::Recipe;
use crate::{Cause, Error, Output, Source, manifest};

/// A shorter part that is left out is not worth a note.
const WORTH_A_NOTE_S: f64 = 0.25;

/// What a set of moves takes from some motions. Each can be [gathered](Self::of) on a thread of its own.
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct Gathered {
    footage: Vec<Footage>,
    report: Report,
    /// Why the first motion that was skipped can't be used.
    first_refusal: Option<String>,
}

impl Gathered {
    /// Takes each animation of a source. What can't be used is skipped, with a note.
    pub fn of(source: &Source) -> Self {
        let (mut gathered, mut recipe) = (Self::default(), Recipe::default());
        recipe.baking.goals = false;
        let cut = recipe
            .each_clip(source, &mut gathered.report, |baked, _, _| Ok((Footage::of(&baked.clip), baked.report.name)));
        for (footage, name) in cut.unwrap_or_else(|error| {
            gathered.skip(&error.path, &error.cause);
            Vec::new()
        }) {
            match footage {
                Ok(footage) => gathered.keep(source.path(), &name, footage),
                Err(cause) => gathered.skip(source.path(), &format!("{name:?}: {cause}")),
            }
        }
        gathered
    }

    fn keep(&mut self, path: &Path, name: &str, footage: Footage) {
        if footage.left_out_s() > WORTH_A_NOTE_S {
            let text = format!(
                "{:.1} s of {name:?} are not on foot on level ground, and are left out of the set",
                footage.left_out_s()
            );
            self.report.about(path).add("clip-cut", text);
        }
        self.footage.push(footage);
    }

    /// Notes a file that is left out of the set.
    pub fn skip(&mut self, path: &Path, cause: &dyn std::fmt::Display) {
        self.report.about(path).add("clip-skipped", format!("is left out of the set: {cause}"));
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
    let mut gathered = Gathered::default();
    manifest::unfolded(motions)?.iter().for_each(|source| gathered.absorb(Gathered::of(source)));
    gathered.finish(Path::new("the set"))
}
