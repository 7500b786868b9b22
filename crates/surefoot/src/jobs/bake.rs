use clip_edit::RootParts;

use crate::notes::Notes;
use crate::report::{ClipReport, Report, Storage};
use crate::stages::clip::{BakedClip, note_lost_sections};
use crate::stages::recipe::{Made, Purpose, Recipe};
use crate::{Cause, ClipFormat, Error, Output, RootMotion, Source};

/// Bakes one motion into a muscle clip. A clip has no skeleton, so one that is baked again is checked on a plain adult.
pub fn bake(source: &Source, format: ClipFormat) -> Result<Output, Error> {
    let mut report = Report::default();
    let mut output = recipe(format).only_clip(source, &mut report, |made, notes| store(made, format, notes))?;
    output.report.absorb(report);
    Ok(output)
}

/// [`bake`] for each animation of a source, or for each clip of a manifest. The notes go with the first.
pub fn bake_each(source: &Source, format: ClipFormat) -> Result<Vec<Output>, Error> {
    let mut report = Report::default();
    let mut outputs = recipe(format).each_clip(source, &mut report, |made, notes| store(made, format, notes))?;
    if let Some(first) = outputs.first_mut() {
        first.report.absorb(report);
    }
    Ok(outputs)
}

fn recipe(format: ClipFormat) -> Recipe<'static> {
    Recipe { purpose: Purpose::Store(format), ..Recipe::default() }
}

fn store(made: Made, format: ClipFormat, notes: &mut Notes) -> Result<Output, Cause> {
    let Made { baked: BakedClip { clip, rig, report, .. }, options, .. } = made;
    let RootParts { travel, heading, .. } = options.root_parts;
    let mut info = clip.info().clone();
    info.looping |= options.looping;
    // Height is no root motion unless a job asks for it, so a clip need not say that it keeps that.
    info.in_pose.travel |= !travel;
    info.in_pose.heading |= !heading;
    let sections = clip.unknown_section_count();
    let mut exact = clip.with_info(info)?;
    if options.root_motion == RootMotion::InPlace {
        exact = clip_edit::in_place(&exact, options.root_parts)?;
    }
    if let Some(rate) = options.fps {
        exact = clip_edit::resampled(&exact, rate)?;
    }
    note_lost_sections(sections, &exact, notes);
    let losses = report.losses.into_iter().filter(|loss| !loss.is_in_tracks).collect();
    let mut report = ClipReport { losses, ..ClipReport::of_clip(&exact) };
    let bytes = match format {
        ClipFormat::Unity => unity_anim::write(&exact).into_bytes(),
        ClipFormat::Muscle => {
            let clip = exact.compressed(&rig, options.tolerance_mm.0 / 1000.0);
            let bytes = clip.to_bytes();
            report.storage = Some(Storage {
                error_mm: Some(1000.0 * clip.distance_m(&exact, &rig)),
                ..Storage::new(&clip, bytes.len())
            });
            bytes
        }
    };
    Ok(Output {
        bytes,
        motions: Vec::new(),
        skeleton: None,
        report: Report { clips: vec![report], ..Report::default() },
    })
}
