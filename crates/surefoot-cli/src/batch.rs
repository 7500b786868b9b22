//! Many inputs at once: in parallel, with a progress bar, and past the ones that fail.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use serde::Serialize;
use surefoot::View;
use surefoot::anim_scene::{Note, NoteCode};
use surefoot::report::Report;
use surefoot::{Cause, Inputs, Names, Output, Source};

use crate::arguments::Common;
use crate::folders::{self, Sought};
use crate::{print, saving};

/// What became of a batch.
#[derive(Default, Serialize)]
pub(crate) struct Summary {
    #[serde(flatten)]
    pub report: Report,
    pub written: Vec<PathBuf>,
    pub failures: Vec<Failure>,
}

#[derive(Serialize)]
pub(crate) struct Failure {
    pub file: String,
    pub error: String,
}

/// One motion of a batch.
#[derive(Clone)]
pub(crate) enum Input {
    File(PathBuf),
    /// Some of a manifest's clips.
    Listed(Box<Source>),
}

impl Input {
    fn path(&self) -> &Path {
        match self {
            Self::File(path) => path,
            Self::Listed(part) => &part.file.path,
        }
    }
}

/// Reads a file, and adds what the options say of it.
type Opener<'a> = Box<dyn Fn(&Path) -> Result<Source> + Sync + 'a>;

pub(crate) struct Batch<'a> {
    pub motions: Vec<Input>,
    open: Opener<'a>,
    /// Every file that is read, and so must not be written.
    inputs: Inputs,
    /// Those of them that are only there as earlier results.
    skipped: Inputs,
    /// Whether a result in a folder may replace a file that came from another source.
    pub replaces_any: bool,
    names: Names,
    pub summary: Summary,
}

impl<'a> Batch<'a> {
    /// Each folder among `given` stands for the motions in and below it, but for `others` and earlier results, and
    /// each manifest for the clips that it lists.
    /// `ending` is that of the files in `output`, if that is a folder.
    pub(crate) fn new(
        given: &[PathBuf],
        sought: Sought,
        others: &[&Path],
        output: &Path,
        ending: Option<&str>,
        open: impl Fn(&Path) -> Result<Source> + Sync + 'a,
    ) -> Result<Self> {
        let left_out = Inputs::new(others.iter().copied());
        let (mut motions, mut listed, mut in_the_way) = (Vec::new(), Vec::new(), Vec::new());
        for path in given {
            if path.is_dir() {
                let mut found = folders::motions_in(path, sought, output, &left_out)?;
                // An output that is one of the folder's own motions is refused, as it would be if that were named.
                if let Some(index) = found.iter().position(|file| folders::is_same(file, output)) {
                    ensure!(folders::is_own_result(output), "{}: {}", output.display(), Cause::OverwritesInput);
                    found.remove(index);
                }
                let (earlier, own): (Vec<_>, Vec<_>) =
                    found.into_iter().partition(|file| folders::is_earlier_result(file, output, ending));
                ensure!(
                    !own.is_empty(),
                    "{}: its motions would be overwritten by their results; choose another folder for those",
                    path.display()
                );
                motions.extend(own.into_iter().map(Input::File));
                in_the_way.extend(earlier);
            } else if surefoot::is_manifest(path) {
                let manifest = open(path)?;
                motions.extend(manifest.parts()?.into_iter().map(|part| Input::Listed(part.into())));
                listed.extend(manifest.listed_paths());
            } else {
                motions.push(Input::File(path.clone()));
            }
        }
        let mut summary = Summary::default();
        if let Some(first) = in_the_way.first() {
            let text = format!(
                "it and {} more lie where the results go, and are taken for earlier ones; name a file to have it read",
                in_the_way.len() - 1
            );
            let mut note = Note::new(NoteCode::ResultsSkipped, text);
            note.file = Some(first.clone());
            summary.report.notes.push(note);
        }
        // One that can't be told to be ours may be someone's work, and is kept safe as an input is.
        in_the_way.retain(|path| !folders::is_own_result(path));
        let read = listed.iter().chain(&in_the_way).map(PathBuf::as_path).chain(motions.iter().map(Input::path));
        let inputs = Inputs::new(read.chain(others.iter().copied()));
        let skipped = Inputs::new(in_the_way.iter().map(PathBuf::as_path));
        let names = Names::default();
        Ok(Self { motions, open: Box::new(open), inputs, skipped, replaces_any: false, names, summary })
    }

    /// The sum of what `measure` gives for each motion that can be read.
    pub(crate) fn sum(&self, measure: impl Fn(&Source) -> f64 + Sync) -> f64 {
        self.motions.par_iter().filter_map(|input| Some(measure(&self.source_of(input).ok()?))).sum()
    }

    /// Every motion, read now.
    pub(crate) fn sources(&self) -> Result<Vec<Source>> {
        self.motions.iter().map(|input| self.source_of(input)).collect()
    }

    fn source_of(&self, input: &Input) -> Result<Source> {
        match input {
            Input::File(path) => (self.open)(path),
            Input::Listed(part) => Ok(Source::clone(part)),
        }
    }

    /// Does `work` on each motion in parallel, and hands each result to `take` with its source's path, in their order.
    pub(crate) fn each<T: Send>(
        &mut self,
        work: impl Fn(&Source) -> Result<T> + Sync,
        mut take: impl FnMut(&mut Self, &Path, T) -> Result<()>,
    ) {
        let motions = self.motions.clone();
        // It draws only on a terminal.
        let bar = if motions.len() > 1 { ProgressBar::new(motions.len() as u64) } else { ProgressBar::hidden() };
        bar.set_style(
            ProgressStyle::with_template("{bar:40} {pos}/{len} files, {eta} left")
                .unwrap_or_else(|_| ProgressStyle::default_bar()),
        );
        bar.tick();
        // A few at a time, so that a whole corpus need not fit in memory.
        for some in motions.chunks(8 * rayon::current_num_threads()) {
            let opened = some.par_iter().map(|input| self.source_of(input));
            let results: Vec<Result<T>> = opened.map(|source| work(&source?)).inspect(|_| bar.inc(1)).collect();
            for (input, result) in some.iter().zip(results) {
                if let Err(error) = result.and_then(|done| take(self, input.path(), done)) {
                    self.fail(input.path(), &error);
                }
            }
        }
        bar.finish_and_clear();
    }

    pub(crate) fn write(&mut self, path: PathBuf, output: Output) -> Result<()> {
        saving::bytes(&path, &output.bytes, &self.inputs)?;
        self.summary.report.absorb(output.report);
        self.summary.written.push(path);
        Ok(())
    }

    /// Writes a page, if there is anything to show.
    pub(crate) fn write_page(&mut self, path: &Path, views: &[View]) -> Result<()> {
        if !views.is_empty() {
            let errors = Vec::from_iter(self.summary.failures.iter().map(|failure| failure.error.clone()));
            saving::bytes(path, viewer::page(views, &errors).as_bytes(), &self.inputs)?;
            self.summary.written.push(path.to_owned());
        }
        Ok(())
    }

    /// Writes a result of one motion of `source` into `folder`, under that motion's name.
    fn write_into(&mut self, folder: &Path, ending: &str, source: &Path, output: Output) -> Result<()> {
        let name = self.names.file_name(output.report.clips.first().map_or("", |clip| &clip.name), ending);
        let path = folder.join(name);
        // An earlier result that is the same to the byte needs no writing, whoever's it is.
        let is_there = self.skipped.contains(&path) && std::fs::read(&path).is_ok_and(|old| old == output.bytes);
        if !is_there {
            let write = || surefoot::write_result_of(source, &path, output.bytes, &self.inputs, self.replaces_any);
            saving::uninterrupted(&path, write)?;
        }
        self.summary.report.absorb(output.report);
        self.summary.written.push(path);
        Ok(())
    }

    /// [`write_into`](Self::write_into) for each of `outputs`. One that fails stops no other.
    pub(crate) fn write_each(
        &mut self,
        folder: &Path,
        ending: &str,
        source: &Path,
        outputs: impl Iterator<Item = Result<Output, surefoot::Error>>,
    ) {
        for output in outputs {
            if let Err(error) =
                output.map_err(Into::into).and_then(|output| self.write_into(folder, ending, source, output))
            {
                self.fail(source, &error);
            }
        }
    }

    fn fail(&mut self, source: &Path, error: &anyhow::Error) {
        self.summary.failures.push(Failure { file: source.display().to_string(), error: error.to_string() });
    }

    /// Prints the summary, and fails if any motion did.
    pub(crate) fn finish(self, common: &Common) -> Result<()> {
        let Self { summary, motions, .. } = self;
        if let ([failure], [_]) = (&summary.failures[..], &motions[..])
            && summary.written.is_empty()
        {
            bail!("{}", failure.error);
        }
        let written: Vec<&Path> = summary.written.iter().map(PathBuf::as_path).collect();
        let printed = print::job(&summary, &summary.report, &written, common);
        summary.failures.iter().for_each(|failure| print::aside("failed", &failure.error));
        let failed_clips = summary.report.notes.iter().filter(|note| note.code == NoteCode::ClipFailed).count();
        let failed_files = summary.failures.len();
        ensure!(failed_files == 0, "{failed_files} of {} files failed", motions.len());
        ensure!(failed_clips == 0, "{failed_clips} of {} clips failed", failed_clips + summary.report.clips.len());
        printed
    }
}
