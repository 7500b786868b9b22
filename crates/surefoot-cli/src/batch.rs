//! Many inputs at once: in parallel, with a progress bar, and past the ones that fail.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use serde::Serialize;
use surefoot::View;
use surefoot::anim_scene::reading::note;
use surefoot::report::Report;
use surefoot::{Inputs, Listed, Names, Output, Source};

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
    Listed(Listed),
}

impl Input {
    fn path(&self) -> PathBuf {
        match self {
            Self::File(path) => path.clone(),
            Self::Listed(listed) => listed.path(),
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
    /// Those of them that are only there as earlier results, by their real paths.
    skipped: HashSet<PathBuf>,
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
        let left_out: Vec<PathBuf> =
            others.iter().chain([&output]).filter_map(|path| path.canonicalize().ok()).collect();
        let (mut motions, mut in_the_way) = (Vec::new(), Vec::new());
        for path in given {
            if path.is_dir() {
                let found = folders::motions_in(path, sought, &left_out)?.into_iter();
                let (earlier, own): (Vec<_>, Vec<_>) =
                    found.partition(|file| folders::is_earlier_result(file, output, ending));
                ensure!(
                    !own.is_empty(),
                    "{}: its motions would be overwritten by their results; choose another folder for those",
                    path.display()
                );
                motions.extend(own.into_iter().map(Input::File));
                in_the_way.extend(earlier);
            } else if Listed::is_manifest(path) {
                motions.extend(Listed::all_in(&open(path)?)?.into_iter().map(Input::Listed));
            } else {
                motions.push(Input::File(path.clone()));
            }
        }
        let mut summary = Summary::default();
        if let Some(first) = in_the_way.first() {
            let text = format!(
                "{}: it and {} more lie where the results go, and are taken for earlier ones; name a file to have it read",
                first.display(),
                in_the_way.len() - 1
            );
            summary.report.notes.push(note("results-skipped", text));
        }
        // One that can't be told to be ours may be someone's work, and is kept safe as an input is.
        in_the_way.retain(|path| !std::fs::read(path).is_ok_and(|bytes| surefoot::is_own_result(&bytes)));
        let paths: Vec<PathBuf> = motions.iter().map(Input::path).collect();
        let read = paths.iter().chain(given).chain(&in_the_way).map(PathBuf::as_path);
        let inputs = Inputs::new(read.chain(others.iter().copied()));
        let skipped = in_the_way.iter().filter_map(|path| path.canonicalize().ok()).collect();
        Ok(Self { motions, open: Box::new(open), inputs, skipped, names: Names::default(), summary })
    }

    /// Does `work` on each motion in parallel, and hands the results to `take` in the order of the motions.
    pub(crate) fn each<T: Send>(
        &mut self,
        work: impl Fn(&Source) -> Result<T> + Sync,
        mut take: impl FnMut(&mut Self, T) -> Result<()>,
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
            let opened = some.par_iter().map(|input| match input {
                Input::File(path) => (self.open)(path),
                Input::Listed(listed) => Ok(listed.open()?),
            });
            let results: Vec<Result<T>> = opened.map(|source| work(&source?)).inspect(|_| bar.inc(1)).collect();
            for (input, result) in some.iter().zip(results) {
                if let Err(error) = result.and_then(|done| take(self, done)) {
                    self.summary
                        .failures
                        .push(Failure { file: input.path().display().to_string(), error: error.to_string() });
                }
            }
        }
        bar.finish_and_clear();
    }

    pub(crate) fn write(&mut self, path: PathBuf, output: Output) -> Result<()> {
        // An earlier result that is the same to the byte needs no writing, whoever's it is.
        let is_there = self.skipped.contains(&path.canonicalize().unwrap_or_default())
            && std::fs::read(&path).is_ok_and(|old| old == output.bytes);
        if !is_there {
            saving::bytes(&path, &output.bytes, &self.inputs)?;
        }
        self.summary.report.absorb(output.report);
        self.summary.written.push(path);
        Ok(())
    }

    /// Writes a page, if there is anything to show.
    pub(crate) fn write_page(&mut self, path: &Path, views: &[View]) -> Result<()> {
        if !views.is_empty() {
            let errors = Vec::from_iter(self.summary.failures.iter().map(|failure| failure.error.clone()));
            saving::bytes(path, viewer::page_with_failures(views, &errors).as_bytes(), &self.inputs)?;
            self.summary.written.push(path.to_owned());
        }
        Ok(())
    }

    /// Writes a result of one motion into `folder`, under that motion's name.
    pub(crate) fn write_into(&mut self, folder: &Path, ending: &str, output: Output) -> Result<()> {
        let name = self.names.file_name(output.report.clips.first().map_or("", |clip| &clip.name), ending);
        self.write(folder.join(name), output)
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
        let printed =
            print::outcome(&summary, &summary.report.notes, common, |summary| print::report(&summary.report, &written));
        summary.failures.iter().for_each(|failure| print::aside("failed", &failure.error));
        match summary.failures.len() {
            0 => printed,
            count => bail!("{count} of {} files failed", motions.len()),
        }
    }
}
