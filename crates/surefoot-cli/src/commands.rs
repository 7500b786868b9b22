//! Each command: read the inputs, call the job, write the result, and print the report.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::CommandFactory;
use surefoot::{Character, ClipFormat, File, Format, Gathered, Inputs, JobOptions, Output, Source};

use crate::arguments::{self as typed, About, Arguments, Command, Common};
use crate::batch::{Batch, Failure, Input};
use crate::folders::Sought;
use crate::values::Place;
use crate::{print, saving};

pub(crate) fn run(command: Command) -> Result<()> {
    match command {
        Command::Demo { output } => demo(&output),
        Command::Retarget(call) => retarget(&call),
        Command::Bake(call) => bake(&call),
        Command::Moves(call) => moves(&call),
        Command::Clean(call) => clean(&call),
        Command::Contacts(call) => contacts(call),
        Command::Rig(call) => rig(call),
        Command::Perform(call) => perform(call),
        Command::Live(call) => crate::live::run(&call),
        Command::View(call) => view(&call),
        Command::Convert(call) => convert(call),
        Command::Inspect { file, common } => {
            let inspection = surefoot::inspect(&open(&file, None, &common)?)?;
            print::outcome(&inspection, &inspection.report.notes, &common, print::inspection)
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "surefoot", &mut script);
            print::emit(&String::from_utf8(script)?)
        }
    }
}

pub(crate) fn open(path: &Path, rig: Option<&PathBuf>, common: &Common) -> Result<Source> {
    let mut source = Source::new(File::read(path)?);
    source.rig = rig.map(File::read).transpose()?;
    source.allow_outside_files = common.allow_outside_files;
    Ok(source)
}

fn open_motion(path: &Path, about: &About, options: &JobOptions, common: &Common) -> Result<Source> {
    let mut source = open(path, about.source_rig.as_ref(), common)?;
    source.contacts = about.contacts.as_ref().map(File::read).transpose()?;
    source.options.clone_from(options);
    Ok(source)
}

/// Each rig file and each figure is for the character in its place.
fn open_characters(
    typed::Character { to, target_rig, target_figure }: &typed::Character,
    common: &Common,
) -> Result<Vec<Source>> {
    if [target_rig.len(), target_figure.len()].into_iter().any(|count| count > 0 && count != to.len()) {
        typed::refuse("--target-rig and --target-figure are given once for each --to, or not at all");
    }
    let open = |(index, path): (usize, &PathBuf)| {
        Ok(open(path, target_rig.get(index), common)?.with(|own| own.source_figure = target_figure.get(index).cloned()))
    };
    to.iter().enumerate().map(open).collect()
}

fn open_character(character: &typed::Character, common: &Common) -> Result<Source> {
    if character.to.len() > 1 {
        typed::refuse("only `retarget --together` takes more than one --to");
    }
    Ok(open_characters(character, common)?.remove(0))
}

fn refuse_format<T>() -> T {
    typed::refuse("--format is for a folder, and differs from the output's ending")
}

fn inputs_of(source: &Source) -> Inputs {
    let files = [&source.file].into_iter().chain(&source.rig).chain(&source.contacts);
    Inputs::new(files.map(|file| file.path.as_path()))
}

fn finish(path: &Path, output: &Output, source: &Source, common: &Common) -> Result<()> {
    saving::bytes(path, &output.bytes, &inputs_of(source))?;
    print::job(&output.report, &output.report, &[path], common)
}

fn demo(folder: &Path) -> Result<()> {
    let mut demo = surefoot::demo()?;
    let page = File { path: "demo.html".into(), bytes: viewer::page(&demo.views, &[]).into() };
    demo.files.push((page, "a page that shows it all"));
    let list: String =
        demo.files.iter().map(|(file, purpose)| format!("{:<18} {purpose}\n", file.path.display())).collect();
    demo.files.push((File { path: "files.txt".into(), bytes: list.into() }, ""));
    // Its files have everyday names, so in a folder that is not its own they may be someone's work.
    if !folder.join("demo.html").exists()
        && let Some(taken) = demo.files.iter().map(|(file, _)| folder.join(&file.path)).find(|path| path.exists())
    {
        bail!("{}: is not the demo's, and would be overwritten; choose another folder with -o", taken.display());
    }
    for (file, _) in &demo.files {
        saving::bytes(&folder.join(&file.path), &file.bytes, &Inputs::default())?;
    }
    print::lines(&print::demo(&demo, folder))
}

fn retarget(call: &typed::Retarget) -> Result<()> {
    let typed::Retarget { character, about, common, .. } = call;
    let format = call.output.format(call.format, Format::Glb).unwrap_or_else(refuse_format);
    let others: Vec<&Path> =
        character.to.iter().chain(&character.target_rig).map(PathBuf::as_path).chain(about.files()).collect();
    let open = |path: &Path| open_motion(path, about, &call.options.0, common);
    let mut batch =
        Batch::new(&call.motions, Sought::Motions, &others, call.output.path(), Some(format.ending()), open)?;
    batch.replaces_any = call.replace;
    if call.together {
        return together(call, batch, format);
    }
    let source = open_character(character, common)?;
    let wants_root = |input: &Input| match input {
        Input::Listed(part) => part.wants_root_joint(),
        Input::File(_) => call.options.0.root_motion == surefoot::RootMotion::Root,
    };
    let target = if batch.motions.iter().any(wants_root) {
        Character::open_with_root(&source)
    } else {
        Character::open(&source)
    }?;
    target.check(format)?;
    let work = |source: &Source| {
        Ok(if call.report.is_some() {
            target.retarget_with_views(source, format)?
        } else {
            (target.retarget(source, format)?, Vec::new())
        })
    };
    let mut views = Vec::new();

    match &call.output {
        Place::Folder(folder) => batch.each(work, |batch, source, (played, shown)| {
            views.extend(shown);
            batch.summary.report.notes.extend(played.notes);
            let outputs = played.animations.into_iter().map(|animation| target.write(vec![animation], format));
            batch.write_each(folder, format.ending(), source, outputs);
            Ok(())
        }),
        Place::File(path, _) => {
            let mut animations = Vec::new();
            batch.each(work, |batch, _, (played, shown)| {
                views.extend(shown);
                batch.summary.report.notes.extend(played.notes);
                animations.extend(played.animations);
                Ok(())
            });
            if format.holds_one_motion() && animations.len() > 1 {
                let names: Vec<String> =
                    animations.iter().map(|animation| format!("{:?}", animation.report.name)).take(12).collect();
                bail!(
                    "{}: the format holds one motion, and there are {}; give a folder and --format {}, or choose with --animation among {}",
                    path.display(),
                    animations.len(),
                    format.ending(),
                    names.join(", ")
                );
            }
            if !animations.is_empty() {
                batch.write(path.clone(), target.write(animations, format)?)?;
            }
        }
    }
    call.report.iter().try_for_each(|page| batch.write_page(page, &views))?;
    batch.finish(common)
}

fn together(call: &typed::Retarget, mut batch: Batch, format: Format) -> Result<()> {
    let motions = batch.sources()?;
    let open = |source: &Source| Character::open_for(source, &motions);
    let characters = open_characters(&call.character, &call.common)?.iter().map(open).collect::<Result<Vec<_>, _>>()?;
    characters.iter().try_for_each(|character| character.check(format))?;
    let mut scene = surefoot::together(&motions, &Vec::from_iter(&characters), format, call.report.is_some())?;
    let views = std::mem::take(&mut scene.views);
    match &call.output {
        Place::File(path, _) => batch.write(path.clone(), scene.into_one_file()?)?,
        Place::Folder(folder) => {
            let sources = Vec::from_iter(scene.members.iter().map(|(source, ..)| source.clone()));
            for (source, output) in sources.iter().zip(scene.into_files()?) {
                batch.write_each(folder, format.ending(), source, [Ok(output)].into_iter());
            }
        }
    }
    call.report.iter().try_for_each(|page| batch.write_page(page, &views))?;
    batch.finish(&call.common)
}

fn view(call: &typed::View) -> Result<()> {
    let page = match &call.output {
        Some(page) => page.clone(),
        None => tempfile::Builder::new().prefix("surefoot-").tempdir()?.keep().join("view.html"),
    };
    let open = |path: &Path| open_motion(path, &call.about, &call.options.0, &call.common);
    let (mut batch, mut views) = (
        Batch::new(&call.files, Sought::CharactersToo, &call.about.files().collect::<Vec<_>>(), &page, None, open)?,
        Vec::new(),
    );
    batch.each(
        |source| Ok(surefoot::view(source)?),
        |_, _, shown| {
            views.extend(shown);
            Ok(())
        },
    );
    batch.write_page(&page, &views)?;
    if call.output.is_none() && !views.is_empty() && opener::open_browser(&page).is_err() {
        print::aside("note", "no browser could be started, so open the page yourself");
    }
    batch.finish(&call.common)
}

fn bake(call: &typed::Bake) -> Result<()> {
    let others = Vec::from_iter(call.about.files());
    let format = call.output.format(call.format, ClipFormat::Muscle).unwrap_or_else(refuse_format);
    let open = |path: &Path| open_motion(path, &call.about, &call.options.0, &call.common);
    if format == ClipFormat::Graph {
        let [graph] = &call.motions[..] else {
            typed::refuse("a .graph file is made from one graph, which names its clips")
        };
        let source = open(graph)?;
        return finish(call.output.path(), &surefoot::bake(&source, format)?, &source, &call.common);
    }
    let mut batch =
        Batch::new(&call.motions, Sought::Motions, &others, call.output.path(), Some(format.ending()), open)?;
    batch.replaces_any = call.replace;
    match &call.output {
        Place::Folder(folder) => batch.each(
            |source| Ok(surefoot::bake_each(source, format)?),
            |batch, source, outputs| {
                batch.write_each(folder, format.ending(), source, outputs.into_iter().map(Ok));
                Ok(())
            },
        ),
        Place::File(..) if batch.motions.len() > 1 || call.motions[0].is_dir() => {
            typed::refuse("a clip file holds one motion, so for several the output must be a folder")
        }
        Place::File(file, _) => batch
            .each(|source| Ok(surefoot::bake(source, format)?), |batch, _, output| batch.write(file.clone(), output)),
    }
    batch.finish(&call.common)
}

fn moves(call: &typed::Moves) -> Result<()> {
    let open = |path: &Path| open_motion(path, &call.about, &call.options.0, &call.common);
    let mut batch =
        Batch::new(&call.motions, Sought::Motions, &call.about.files().collect::<Vec<_>>(), &call.output, None, open)?;
    Gathered::check_duration(batch.sum(Gathered::duration_s), &call.output)?;
    let mut gathered = Gathered::default();
    batch.each(
        |source| Ok(Gathered::of(source)),
        |_, _, more| {
            gathered.absorb(more);
            Ok(())
        },
    );
    // One file that can't be read spoils no set.
    for Failure { file, error } in std::mem::take(&mut batch.summary.failures) {
        gathered.skip(file.as_ref(), &error.trim_start_matches(&format!("{file}: ")));
    }
    batch.write(call.output.clone(), gathered.finish(&call.output)?)?;
    batch.finish(&call.common)
}

fn perform(typed::Perform { take, character, output, report: page, options, common }: typed::Perform) -> Result<()> {
    let target = Character::open(&open_character(&character, &common)?)?;
    let source = open(&take, None, &common)?.with(|own| *own = options.0);
    let performance = surefoot::perform(&source, &target, output.format, page.is_some())?;
    let report = &performance.output.report;
    let read = performance.clips.iter().chain([&take]).chain(&character.to).chain(&character.target_rig);
    let inputs = Inputs::new(read.map(PathBuf::as_path));
    saving::bytes(&output.path, &performance.output.bytes, &inputs)?;
    if let Some(page) = &page {
        saving::bytes(page, viewer::page(performance.view.as_slice(), &[]).as_bytes(), &inputs)?;
    }
    let written: Vec<&Path> = [&output.path].into_iter().chain(&page).map(PathBuf::as_path).collect();
    print::job(report, report, &written, &common)
}

fn convert(call: typed::Convert) -> Result<()> {
    let source = open(&call.file, call.source_rig.as_ref(), &call.common)?.with(|own| *own = call.options.0);
    finish(&call.output.path, &surefoot::convert(&source, call.output.format)?, &source, &call.common)
}

fn clean(call: &typed::Clean) -> Result<()> {
    let source = open_motion(&call.motion, &call.about, &call.options.0, &call.common)?;
    finish(&call.output.path, &surefoot::clean(&source, call.output.format)?, &source, &call.common)
}

fn contacts(call: typed::Contacts) -> Result<()> {
    let source = open_motion(&call.motion, &call.about, &call.options.0, &call.common)?;
    let labels = surefoot::contacts(&source)?;
    let plot = call.plot.map(|path| path.unwrap_or_else(|| call.output.with_extension("svg")));
    anyhow::ensure!(
        plot.as_ref() != Some(&call.output),
        "{}: the labels and the plot can't share one file",
        call.output.display()
    );
    saving::bytes(&call.output, labels.csv.as_bytes(), &inputs_of(&source))?;
    plot.iter().try_for_each(|path| saving::bytes(path, labels.svg.as_bytes(), &inputs_of(&source)))?;
    let written: Vec<&Path> = [&call.output].into_iter().chain(&plot).map(PathBuf::as_path).collect();
    print::job(&labels.report, &labels.report, &written, &call.common)
}

fn rig(call: typed::Rig) -> Result<()> {
    let source = open(&call.file, call.source_rig.as_ref(), &call.common)?.with(|own| *own = call.options.0);
    let rig = surefoot::rig(&source)?;
    call.output.iter().try_for_each(|path| saving::bytes(path, rig.rig_file.as_bytes(), &inputs_of(&source)))?;
    print::outcome(&rig, &rig.notes, &call.common, |rig| print::rig(rig, call.output.as_deref()))
}
