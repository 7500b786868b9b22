//! Each command: read the inputs, call the job, write the result, and print the report.

use std::path::{Path, PathBuf};

use anyhow::Result;
use surefoot::{BakeSettings, File, Output, RetargetSettings, Source};

use crate::arguments::{self as typed, About, Command, Common, RootPart};
use crate::print;

pub(crate) fn run(command: Command) -> Result<()> {
    match command {
        Command::Demo { output } => demo(&output),
        Command::Retarget(call) => retarget(call),
        Command::Bake(call) => bake(call),
        Command::Clean(call) => clean(call),
        Command::Contacts(call) => contacts(call),
        Command::Rig(call) => rig(call),
        Command::Perform(call) => perform(call),
        Command::Inspect { file, common } => {
            let inspection = surefoot::inspect(&open(&file, None, &common)?)?;
            print::outcome(&inspection, &inspection.report.notes, common.json, print::inspection)
        }
    }
}

fn open(path: &Path, rig: Option<&PathBuf>, common: &Common) -> Result<Source> {
    let mut source = Source::new(File::read(path)?);
    (source.rig, source.allow_outside_folder) = (rig.map(File::read).transpose()?, common.allow_outside_files);
    Ok(source)
}

fn open_motion(path: &Path, about: &About, common: &Common) -> Result<Source> {
    let mut source = open(path, about.source_rig.as_ref(), common)?;
    (source.contacts, source.animation) =
        (about.contacts.as_ref().map(File::read).transpose()?, about.animation.clone());
    Ok(source)
}

fn write<'a>(path: &Path, bytes: &[u8], sources: impl IntoIterator<Item = &'a Source>) -> Result<()> {
    let files =
        sources.into_iter().flat_map(|source| [&source.file].into_iter().chain(&source.rig).chain(&source.contacts));
    Ok(surefoot::write_whole(path, bytes, &files.map(|file| file.path.as_path()).collect::<Vec<_>>())?)
}

fn finish<'a>(
    path: &Path,
    output: &Output,
    sources: impl IntoIterator<Item = &'a Source>,
    common: &Common,
) -> Result<()> {
    write(path, &output.bytes, sources)?;
    print::outcome(&output.report, &output.report.notes, common.json, |report| print::report(report, &[path]))
}

fn demo(folder: &Path) -> Result<()> {
    let demo = surefoot::demo()?;
    for (file, _) in &demo.files {
        write(&folder.join(&file.path), &file.bytes, [])?;
    }
    print::lines(&print::demo(&demo, folder))
}

fn retarget(call: typed::Retarget) -> Result<()> {
    let motions: Vec<Source> =
        call.motions.iter().map(|path| open_motion(path, &call.about, &call.common)).collect::<Result<_>>()?;
    let character = open(&call.onto.to, call.onto.target_rig.as_ref(), &call.common)?;
    let mut settings = RetargetSettings::default();
    settings.feet = match call.feet {
        typed::Feet::Clean => surefoot::Feet::Clean,
        typed::Feet::Lock => surefoot::Feet::Lock,
        typed::Feet::Goals => surefoot::Feet::Goals,
        typed::Feet::Off => surefoot::Feet::Off,
    };
    settings.placement = match call.placement {
        typed::Placement::Pelvis => surefoot::Placement::Pelvis,
        typed::Placement::CentreOfMass => surefoot::Placement::CentreOfMass,
    };
    settings.root_motion = match call.root_motion {
        typed::RootMotion::Hips => surefoot::RootMotion::Hips,
        typed::RootMotion::Root => surefoot::RootMotion::Root,
        typed::RootMotion::InPlace => surefoot::RootMotion::InPlace,
    };
    let parts = &mut settings.root_parts;
    [parts.height, parts.travel, parts.heading] =
        [RootPart::Height, RootPart::Travel, RootPart::Heading].map(|part| call.root_parts.contains(&part));
    settings.hand_goals = call.hands == typed::Hands::Goals;
    settings.stretch = call.stretch / 100.0;
    settings.translation = call.translation;
    settings.mirror = call.mirror;
    settings.look_at = call.look_at;
    settings.rate = call.fps;
    let output = surefoot::retarget(&motions, &character, call.onto.output.format, &settings)?;
    finish(&call.onto.output.path, &output, motions.iter().chain([&character]), &call.common)
}

fn perform(typed::Perform { take, onto, common }: typed::Perform) -> Result<()> {
    let character = open(&onto.to, onto.target_rig.as_ref(), &common)?;
    let performance = surefoot::perform(&File::read(&take)?, &character, onto.output.format)?;
    let (path, report) = (&onto.output.path, &performance.output.report);
    let inputs: Vec<&Path> =
        performance.clips.iter().chain([&take, &onto.to]).chain(&onto.target_rig).map(PathBuf::as_path).collect();
    surefoot::write_whole(path, &performance.output.bytes, &inputs)?;
    print::outcome(report, &report.notes, common.json, |report| print::report(report, &[path]))
}

fn bake(call: typed::Bake) -> Result<()> {
    let source = open_motion(&call.motion, &call.about, &call.common)?;
    let mut settings = BakeSettings::default();
    if call.output.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("anim")) {
        settings.format = surefoot::ClipFormat::Unity;
    }
    settings.tolerance_mm = call.tolerance_mm;
    settings.goals = !call.no_goals;
    settings.translation = call.translation;
    settings.mirror = call.mirror;
    settings.looping = call.looping;
    finish(&call.output, &surefoot::bake(&source, &settings)?, [&source], &call.common)
}

fn clean(call: typed::Clean) -> Result<()> {
    let source = open_motion(&call.motion, &call.about, &call.common)?;
    let method = match call.method {
        typed::CleanMethod::Direct => surefoot::CleanMethod::Direct,
        typed::CleanMethod::Pbd => surefoot::CleanMethod::Sweeps,
        typed::CleanMethod::Lock => surefoot::CleanMethod::Lock,
    };
    finish(&call.output.path, &surefoot::clean(&source, call.output.format, method)?, [&source], &call.common)
}

fn contacts(call: typed::Contacts) -> Result<()> {
    let source = open_motion(&call.motion, &call.about, &call.common)?;
    let method = match call.method {
        typed::ContactMethod::Adaptive => surefoot::ContactMethod::Adaptive,
        typed::ContactMethod::Published => surefoot::ContactMethod::Published(surefoot::Thresholds::default()),
    };
    let labels = surefoot::contacts(&source, method)?;
    let plot = call.plot.map(|path| path.unwrap_or_else(|| call.output.with_extension("svg")));
    anyhow::ensure!(
        plot.as_ref() != Some(&call.output),
        "{}: the labels and the plot can't share one file",
        call.output.display()
    );
    write(&call.output, labels.csv.as_bytes(), [&source])?;
    plot.iter().try_for_each(|path| write(path, labels.svg.as_bytes(), [&source]))?;
    let written: Vec<&Path> = [&call.output].into_iter().chain(&plot).map(PathBuf::as_path).collect();
    print::outcome(&labels.report, &labels.report.notes, call.common.json, |report| print::report(report, &written))
}

fn rig(call: typed::Rig) -> Result<()> {
    let mut source = open(&call.file, call.source_rig.as_ref(), &call.common)?;
    source.animation = call.animation;
    let rig = surefoot::rig(&source)?;
    call.output.iter().try_for_each(|path| write(path, rig.rig_file.as_bytes(), [&source]))?;
    print::outcome(&rig, &rig.notes, call.common.json, |rig| print::rig(rig, call.output.as_deref()))
}
