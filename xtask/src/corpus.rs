//! The main job over a folder of real files, by our own figures.

use std::path::Path;
use std::time::Instant;

use anim_math::filter;
use anyhow::{Result, ensure};
use surefoot::report::ClipReport;
use surefoot::{File, Format, Source};

const COLUMNS: [&str; 6] = ["slide before", "slide cm/s", "sink before", "sink cm", "lost mm", "time ms"];
/// The most that any pair may have in a column, at human size.
const LIMITS: [(&str, f32); 3] = [("slide cm/s", 1.0), ("sink cm", 1.5), ("lost mm", 60.0)];

pub(crate) fn run(folder: &Path) -> Result<()> {
    let (mut motions, mut characters) = (Vec::new(), Vec::new());
    for path in crate::files_under(folder)?.into_iter().filter(|path| is_readable(path)) {
        let source = Source::new(File::read(path)?);
        match surefoot::inspect(&source).map(|found| (found.skeleton, found.report.clips.len())) {
            Err(error) => println!("skipped {error}"),
            Ok((Some(facts), _)) if facts.refusal.is_some() => {
                println!("skipped {}: {}", name(&source), facts.refusal.unwrap_or_default())
            }
            Ok((Some(facts), animations)) if facts.meshes > 0 || animations == 0 => characters.push(source),
            Ok(_) => motions.push(source),
        }
    }
    ensure!(!motions.is_empty(), "{} holds no humanoid motion", folder.display());
    if characters.is_empty() {
        characters.push(Source::new(surefoot::samples::stout_mannequin()));
    }

    println!("\n{:<50}{}", "at human size", COLUMNS.map(|title| format!("{title:>13}")).concat());
    let (mut rows, mut failures) = (Vec::new(), 0);
    for (motion, character) in
        motions.iter().flat_map(|motion| characters.iter().map(move |character| (motion, character)))
    {
        let start = Instant::now();
        match surefoot::retarget(std::slice::from_ref(motion), character, Format::Glb) {
            Ok(output) => {
                let milliseconds = start.elapsed().as_secs_f32() * 1000.0;
                for row in output.report.clips.iter().filter_map(|clip| figures(clip, milliseconds)) {
                    print_row(&format!("{} on {}", name(motion), name(character)), row);
                    rows.push(row);
                }
            }
            Err(error) => {
                println!("failed: {error}");
                failures += 1;
            }
        }
    }
    for (title, fraction) in [("median", 0.5), ("worst", 1.0)] {
        print_row(
            title,
            std::array::from_fn(|column| {
                filter::percentile(rows.iter().map(|row| row[column]), fraction).unwrap_or(0.0)
            }),
        );
    }
    ensure!(failures == 0, "{failures} pairs failed");
    ensure!(rows.iter().any(|row| row[0] > 0.0), "no planted toe slid before the clean-up, so nothing was measured");
    for (column, title) in COLUMNS.into_iter().enumerate() {
        let Some((_, limit)) = LIMITS.iter().find(|(limited, _)| *limited == title) else { continue };
        let over = rows.len() - rows.iter().filter(|row| row[column] <= *limit).count();
        ensure!(over == 0, "{over} pairs are over the limit of {limit} for {title}");
    }
    Ok(())
}

fn figures(clip: &ClipReport, milliseconds: f32) -> Option<[f32; COLUMNS.len()]> {
    let feet = clip.feet.as_ref()?;
    let displaced = clip.losses.iter().find(|loss| loss.kind == "displaced").map_or(0.0, |loss| loss.size);
    Some([
        feet.before.slide_cm_s,
        feet.after.slide_cm_s,
        feet.before.sink_cm,
        feet.after.sink_cm,
        displaced,
        milliseconds,
    ])
}

fn print_row(title: &str, figures: [f32; COLUMNS.len()]) {
    println!("{title:<50}{}", figures.map(|figure| format!("{figure:>13.2}")).concat());
}

fn name(source: &Source) -> String {
    source.file.path.file_name().unwrap_or_default().to_string_lossy().escape_debug().to_string()
}

pub(crate) fn is_readable(path: &Path) -> bool {
    path.extension()
        .is_some_and(|own| surefoot::motion_endings().chain(["vrm"]).any(|ending| own.eq_ignore_ascii_case(ending)))
}
