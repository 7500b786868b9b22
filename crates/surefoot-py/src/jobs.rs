//! The command's jobs. Each releases the interpreter while it works, and gives its report as JSON.

use std::borrow::Cow;
use std::path::PathBuf;

use pyo3::prelude::*;
use surefoot::{
    BakeSettings, CleanMethod, ContactMethod, ConvertSettings, Edits, Format, Output, RetargetSettings, Source, Target,
    words,
};

use crate::arrays::frame_rate;
use crate::scenes::{Content, FlatMotion, FlatSkeleton, Input};
use crate::{failure, json, refusal};

type Bytes = Cow<'static, [u8]>;

/// The file, the report, and the skeleton with the motions that were written.
type Written = (Bytes, String, FlatSkeleton, Vec<FlatMotion>);

fn written(output: Output, onto: &Source) -> PyResult<Written> {
    let mut scene = surefoot::read_scene(onto).map_err(failure)?;
    scene.skeleton = output.skeleton.unwrap_or(scene.skeleton);
    let motions = output.motions.iter().map(|motion| FlatMotion::of(&scene.skeleton, motion)).collect();
    Ok((output.bytes.into(), json(&output.report)?, FlatSkeleton::of(&scene), motions))
}

fn choice<T: Copy>(option: &str, word: &str, choices: &[(&str, T)]) -> PyResult<T> {
    words::choice(option, word, choices).map_err(refusal)
}

fn format(word: &str) -> PyResult<Format> {
    choice("format", word, &words::formats())
}

/// Python's `Edits`.
#[derive(FromPyObject)]
pub(crate) struct Edited {
    start: Option<f64>,
    end: Option<f64>,
    find_loop: bool,
    mirror: bool,
    from_origin: bool,
}

impl From<Edited> for Edits {
    fn from(Edited { start, end, find_loop, mirror, from_origin }: Edited) -> Self {
        let mut edits = Self::default();
        (edits.start_s, edits.end_s, edits.find_loop, edits.mirror, edits.from_origin) =
            (start, end, find_loop, mirror, from_origin);
        edits
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Retargeting {
    feet: String,
    body: Option<String>,
    hands: String,
    placement: String,
    root_motion: String,
    root_parts: Vec<String>,
    stretch: f32,
    translation: bool,
    look_at: Option<[f32; 3]>,
    fps: Option<f64>,
    reduce_mm: Option<f32>,
    edits: Edited,
}

impl Retargeting {
    fn settings(self) -> PyResult<RetargetSettings> {
        let mut settings = RetargetSettings::default();
        settings.feet = choice("feet", &self.feet, words::FEET)?;
        settings.body = self.body.map(|word| choice("body", &word, words::BODY)).transpose()?;
        settings.hand_goals = choice("hands", &self.hands, words::HAND_GOALS)?;
        settings.placement = choice("placement", &self.placement, words::PLACEMENT)?;
        settings.root_motion = choice("root_motion", &self.root_motion, words::ROOT_MOTION)?;
        settings.root_parts = words::root_parts("each of root_parts", &self.root_parts).map_err(refusal)?;
        (settings.stretch, settings.translation, settings.look_at) =
            (self.stretch, self.translation, self.look_at.map(Into::into));
        (settings.rate, settings.reduce_mm, settings.edits) =
            (self.fps.map(frame_rate).transpose()?, self.reduce_mm, self.edits.into());
        Ok(settings)
    }
}

#[pyfunction]
pub(crate) fn retarget(
    py: Python,
    motions: Vec<Input>,
    character: Input,
    ending: &str,
    options: Retargeting,
) -> PyResult<Written> {
    py.detach(|| {
        let (motions, character) =
            (motions.into_iter().map(Input::open).collect::<PyResult<Vec<_>>>()?, character.open()?);
        written(
            surefoot::retarget(&motions, &character, format(ending)?, &options.settings()?).map_err(failure)?,
            &character,
        )
    })
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Baking {
    tolerance_mm: f32,
    goals: bool,
    translation: bool,
    fps: Option<f64>,
    edits: Edited,
}

#[pyfunction]
pub(crate) fn bake(py: Python, motion: Input, ending: &str, options: Baking) -> PyResult<(Bytes, String)> {
    py.detach(|| {
        let mut settings = BakeSettings::default();
        let format = choice("format", ending, &words::clip_formats())?;
        (settings.tolerance_mm, settings.goals, settings.translation) =
            (options.tolerance_mm, options.goals, options.translation);
        (settings.rate, settings.edits) = (options.fps.map(frame_rate).transpose()?, options.edits.into());
        let output = surefoot::bake(&motion.open()?, format, &settings).map_err(failure)?;
        Ok((output.bytes.into(), json(&output.report)?))
    })
}

#[pyfunction]
pub(crate) fn moves(py: Python, motions: Vec<Input>) -> PyResult<(Bytes, String)> {
    py.detach(|| {
        let motions = motions.into_iter().map(Input::open).collect::<PyResult<Vec<_>>>()?;
        let output = surefoot::moves(&motions).map_err(failure)?;
        Ok((output.bytes.into(), json(&output.report)?))
    })
}

/// The files that a manifest lists. Any other file lists none.
#[pyfunction]
pub(crate) fn listed_paths(path: PathBuf) -> Vec<PathBuf> {
    let manifest = surefoot::is_manifest(&path).then(|| surefoot::File::read(path).ok()).flatten();
    manifest.map(|file| Source::new(file).listed_paths()).unwrap_or_default()
}

#[pyfunction]
pub(crate) fn clean(py: Python, motion: Input, ending: &str, method: &str) -> PyResult<Written> {
    py.detach(|| {
        let mut settings = surefoot::CleanSettings::default();
        settings.method = choice(
            "method",
            method,
            &[("direct", CleanMethod::Direct), ("pbd", CleanMethod::Sweeps), ("lock", CleanMethod::Lock)],
        )?;
        let source = motion.open()?;
        written(surefoot::clean(&source, format(ending)?, &settings).map_err(failure)?, &source)
    })
}

#[pyfunction]
pub(crate) fn convert(
    py: Python,
    file: Input,
    ending: &str,
    fps: Option<f64>,
    reduce_mm: Option<f32>,
) -> PyResult<Written> {
    py.detach(|| {
        let (source, mut settings) = (file.open()?, ConvertSettings::default());
        (settings.rate, settings.reduce_mm) = (fps.map(frame_rate).transpose()?, reduce_mm);
        written(surefoot::convert(&source, format(ending)?, &settings).map_err(failure)?, &source)
    })
}

/// It also gives the files that the take named.
#[pyfunction]
pub(crate) fn perform(
    py: Python,
    take: Content,
    character: Input,
    ending: &str,
    reduce_mm: Option<f32>,
) -> PyResult<(Written, Vec<PathBuf>)> {
    py.detach(|| {
        let (character, mut settings) = (character.open()?, surefoot::PerformSettings::default());
        settings.reduce_mm = reduce_mm;
        let performance =
            surefoot::perform(&take.open()?.file, &character, format(ending)?, &settings).map_err(failure)?;
        Ok((written(performance.output, &character)?, performance.clips))
    })
}

/// The labels, the plot and the report.
#[pyfunction]
pub(crate) fn contacts(py: Python, motion: Input, method: &str, touches: bool) -> PyResult<(String, String, String)> {
    py.detach(|| {
        let mut settings = surefoot::ContactSettings::default();
        settings.method = choice(
            "method",
            method,
            &[("adaptive", ContactMethod::Adaptive), ("published", ContactMethod::Published(Default::default()))],
        )?;
        let label = if touches { surefoot::contacts_and_touches } else { surefoot::contacts };
        let labels = label(&motion.open()?, &settings).map_err(failure)?;
        Ok((labels.csv, labels.svg, json(&labels.report)?))
    })
}

/// The report and the rig file.
#[pyfunction]
pub(crate) fn rig(py: Python, file: Input) -> PyResult<(String, String)> {
    let report = py.detach(|| surefoot::rig(&file.open()?).map_err(failure))?;
    Ok((json(&report)?, report.rig_file))
}

#[pyfunction]
pub(crate) fn inspect(py: Python, file: Input) -> PyResult<String> {
    py.detach(|| json(&surefoot::inspect(&file.open()?).map_err(failure)?))
}

#[pyfunction]
pub(crate) fn view(py: Python, files: Vec<Input>, character: Option<Input>) -> PyResult<String> {
    py.detach(|| {
        let open =
            |character: Input| Target::open(&character.open()?, Format::Glb, &Default::default()).map_err(failure);
        let (target, mut views) = (character.map(open).transpose()?, Vec::new());
        for file in files {
            let source = file.open()?;
            let shown = target.as_ref().map_or_else(
                || surefoot::view(&source),
                |target| target.retarget_with_views(&source).map(|(_, views)| views),
            );
            views.extend(shown.map_err(failure)?);
        }
        Ok(viewer::page(&views))
    })
}

#[pyfunction]
pub(crate) fn demo(py: Python) -> PyResult<Vec<(PathBuf, Bytes)>> {
    py.detach(|| {
        let demo = surefoot::demo().map_err(failure)?;
        let page = ("demo.html".into(), viewer::page(&demo.views).into_bytes().into());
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
