//! The command's jobs. Each releases the interpreter while it works, and gives its report as JSON.

use std::borrow::Cow;
use std::path::PathBuf;

use pyo3::prelude::*;
use surefoot::{Character, ClipFormat, Format, Output, Source};

use crate::scenes::{FlatMotion, FlatSkeleton, Input};
use crate::{failure, refusal, report};

type Bytes = Cow<'static, [u8]>;

/// The file, the report, and the skeleton with the motions that were written.
type Written = (Bytes, String, FlatSkeleton, Vec<FlatMotion>);

fn written(output: Output, onto: &Source) -> PyResult<Written> {
    let mut scene = surefoot::read_scene(onto).map_err(failure)?;
    scene.skeleton = output.skeleton.unwrap_or(scene.skeleton);
    let motions = output.motions.iter().map(|motion| FlatMotion::of(&scene.skeleton, motion)).collect();
    Ok((output.bytes.into(), report(&output.report, &output.report.notes), FlatSkeleton::of(&scene), motions))
}

fn stored(output: Result<Output, surefoot::Error>) -> PyResult<(Bytes, String)> {
    let output = output.map_err(failure)?;
    Ok((output.bytes.into(), report(&output.report, &output.report.notes)))
}

fn with_format(word: &str) -> serde_json::Map<String, serde_json::Value> {
    [("format".into(), word.into())].into_iter().collect()
}

fn format(word: &str) -> PyResult<Format> {
    Format::take_from(&mut with_format(word)).map_err(refusal)
}

fn all_opened(inputs: Vec<Input>) -> PyResult<Vec<Source>> {
    inputs.into_iter().map(Input::open).collect()
}

#[pyfunction]
pub(crate) fn retarget(py: Python, motions: Vec<Input>, character: Input, ending: &str) -> PyResult<Written> {
    py.detach(|| {
        let character = character.open()?;
        written(surefoot::retarget(&all_opened(motions)?, &character, format(ending)?).map_err(failure)?, &character)
    })
}

/// A result for each figure, or one that holds them all.
#[pyfunction]
pub(crate) fn together(
    py: Python,
    motions: Vec<Input>,
    cast: Vec<Input>,
    ending: &str,
    is_one_file: bool,
) -> PyResult<Vec<Written>> {
    py.detach(|| {
        let (motions, sources) = (all_opened(motions)?, all_opened(cast)?);
        let characters = sources.iter().map(Character::open).collect::<Result<Vec<_>, _>>().map_err(failure)?;
        let scene =
            surefoot::together(&motions, &Vec::from_iter(&characters), format(ending)?, false).map_err(failure)?;
        let outputs = if is_one_file { scene.into_one_file().map(|one| vec![one]) } else { scene.into_files() };
        outputs
            .map_err(failure)?
            .into_iter()
            .zip(sources.iter().cycle())
            .map(|(output, onto)| written(output, onto))
            .collect()
    })
}

#[pyfunction]
pub(crate) fn bake(py: Python, motion: Input, ending: &str) -> PyResult<(Bytes, String)> {
    let format = ClipFormat::take_from(&mut with_format(ending)).map_err(refusal)?;
    py.detach(|| stored(surefoot::bake(&motion.open()?, format)))
}

#[pyfunction]
pub(crate) fn moves(py: Python, motions: Vec<Input>) -> PyResult<(Bytes, String)> {
    py.detach(|| stored(surefoot::moves(&all_opened(motions)?)))
}

/// The files that a manifest lists. Any other file lists none.
#[pyfunction]
pub(crate) fn listed_paths(path: PathBuf) -> Vec<PathBuf> {
    let manifest = surefoot::is_manifest(&path).then(|| surefoot::File::read(path).ok()).flatten();
    manifest.map(|file| Source::new(file).listed_paths()).unwrap_or_default()
}

#[pyfunction]
pub(crate) fn clean(py: Python, motion: Input, ending: &str) -> PyResult<Written> {
    py.detach(|| {
        let source = motion.open()?;
        written(surefoot::clean(&source, format(ending)?).map_err(failure)?, &source)
    })
}

#[pyfunction]
pub(crate) fn convert(py: Python, file: Input, ending: &str) -> PyResult<Written> {
    py.detach(|| {
        let source = file.open()?;
        written(surefoot::convert(&source, format(ending)?).map_err(failure)?, &source)
    })
}

/// It also gives the files that the take named.
#[pyfunction]
pub(crate) fn perform(py: Python, take: Input, character: Input, ending: &str) -> PyResult<(Written, Vec<PathBuf>)> {
    py.detach(|| {
        let source = character.open()?;
        let character = Character::open(&source).map_err(failure)?;
        let performance = surefoot::perform(&take.open()?, &character, format(ending)?, false).map_err(failure)?;
        Ok((written(performance.output, &source)?, performance.clips))
    })
}

/// The labels, the plot and the report.
#[pyfunction]
pub(crate) fn contacts(py: Python, motion: Input) -> PyResult<(String, String, String)> {
    let labels = py.detach(|| surefoot::contacts(&motion.open()?).map_err(failure))?;
    Ok((labels.csv, labels.svg, report(&labels.report, &labels.report.notes)))
}

/// The report and the rig file.
#[pyfunction]
pub(crate) fn rig(py: Python, file: Input) -> PyResult<(String, String)> {
    let rig = py.detach(|| surefoot::rig(&file.open()?).map_err(failure))?;
    Ok((report(&rig, &rig.notes), rig.rig_file))
}

#[pyfunction]
pub(crate) fn inspect(py: Python, file: Input) -> PyResult<String> {
    let inspection = py.detach(|| surefoot::inspect(&file.open()?).map_err(failure))?;
    Ok(report(&inspection, &inspection.report.notes))
}

#[pyfunction]
pub(crate) fn view(py: Python, files: Vec<Input>, character: Option<Input>) -> PyResult<String> {
    py.detach(|| {
        let sources = all_opened(files)?;
        let open = |character: Input| Character::open_for(&character.open()?, &sources).map_err(failure);
        let character = character.map(open).transpose()?;
        let mut views = Vec::new();
        for source in &sources {
            let shown = match &character {
                Some(character) => character.retarget_with_views(source, Format::Glb).map(|(_, views)| views),
                None => surefoot::view(source),
            };
            views.extend(shown.map_err(failure)?);
        }
        Ok(viewer::page(&views, &[]))
    })
}

#[pyfunction]
pub(crate) fn demo(py: Python) -> PyResult<Vec<(PathBuf, Bytes)>> {
    py.detach(|| {
        let demo = surefoot::demo().map_err(failure)?;
        let page = ("demo.html".into(), viewer::page(&demo.views, &[]).into_bytes().into());
        Ok(demo.files.into_iter().map(|(file, _)| (file.path, file.bytes.into())).chain([page]).collect())
    })
}

#[pyfunction]
pub(crate) fn write_whole(py: Python, path: PathBuf, bytes: &[u8], inputs: Vec<PathBuf>) -> PyResult<()> {
    py.detach(|| {
        surefoot::write_whole(&path, bytes, &surefoot::Inputs::new(inputs.iter().map(PathBuf::as_path)))
            .map_err(failure)
    })
}
