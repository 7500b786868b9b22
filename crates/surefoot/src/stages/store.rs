//! A finished clip as the bytes of its file.

use clip_edit::RootParts;

use super::clip::{BakedClip, note_lost_sections};
use super::recipe::Made;
use crate::notes::Notes;
use crate::report::{ClipReport, Report, Storage};
use crate::{Cause, ClipFormat, Output, RootMotion};

pub(crate) fn store(made: Made, format: ClipFormat, notes: &mut Notes) -> Result<Output, Cause> {
    let Made { baked, options, source, .. } = made;
    let BakedClip { clip, rig, report, .. } = baked.directed(options, None)?;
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
        // A second compression would add to the error of the first.
        ClipFormat::Graph if clip_format::MuscleClip::recognizes(&source.file.bytes) => exact.to_bytes(),
        ClipFormat::Muscle | ClipFormat::Graph => {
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
