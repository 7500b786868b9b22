use crate::report::Concern;
use anim_scene::NoteCode;
use clip_edit::Cycle;
use clip_format::MuscleClip;

use crate::notes::Notes;
use crate::{Cause, JobOptions};

/// Trims, loops, mirrors and centres a clip, in that order.
///
/// The clip begins `skipped_s` after its file does. The result comes with that time for itself.
pub(crate) fn apply(
    mut clip: MuscleClip,
    mut skipped_s: f64,
    options: &JobOptions,
    concerns: &mut Vec<Concern>,
    notes: &mut Notes,
) -> Result<(MuscleClip, f64), Cause> {
    if options.start.is_some() || options.end.is_some() {
        let rate = clip.info().rate;
        let duration_s = skipped_s + clip.duration_s();
        let start_s = options.start.map_or(0.0, |start| start.0);
        let end_s = options.end.map_or(duration_s, |end| end.0);
        if !(start_s <= end_s && start_s < duration_s + rate.time_s(1) / 2.0) {
            return Err(Cause::Span { start_s, duration_s });
        }
        let frame = |time_s: f64| (((time_s - skipped_s) * rate.hertz()).round() as usize).min(clip.frame_count() - 1);
        let frames = frame(start_s)..=frame(end_s);
        skipped_s += rate.time_s(*frames.start());
        clip = clip_edit::trimmed(&clip, frames)?;
    }
    if options.find_loop && !clip.info().looping {
        let cycle = Cycle::of(&clip)?;
        note_poor_loop(&clip, &cycle, skipped_s, notes);
        concerns.push(Concern::of_seam(cycle.seam_m));
        skipped_s += clip.info().rate.time_s(*cycle.frames.start());
        clip = clip_edit::closed(&clip_edit::trimmed(&clip, cycle.frames)?)?;
    }
    if options.mirror {
        clip = clip_edit::mirrored(&clip)?;
    }
    if options.from_origin {
        clip = clip_edit::from_origin(&clip)?;
    }
    Ok((clip, skipped_s))
}

/// The clip at its speed, and with its hold. It keeps its rate.
pub(crate) fn paced(clip: MuscleClip, options: &JobOptions) -> Result<MuscleClip, Cause> {
    if !is_paced(options) {
        return Ok(clip);
    }
    let rate = clip.info().rate;
    let steps = |seconds: f64| ((seconds * rate.hertz()).round() as usize).min(anim_scene::Motion::MAX_FRAMES);
    // The last frame stays the last, so that a loop still closes.
    let moving = steps(clip.duration_s() / options.speed.0).max(clip.frame_count().min(2) - 1);
    let speed = if moving == 0 { 1.0 } else { clip.duration_s() / rate.time_s(moving) };
    Ok(clip_edit::retimed(&clip, speed, 0.0, rate, moving + steps(options.hold.0) + 1)?)
}

fn is_paced(options: &JobOptions) -> bool {
    options.speed.0 != 1.0 || options.hold.0 > 0.0
}

pub(crate) fn has_any(options: &JobOptions) -> bool {
    options.start.or(options.end).is_some()
        || options.find_loop
        || options.mirror
        || options.from_origin
        || is_paced(options)
}

fn note_poor_loop(clip: &MuscleClip, cycle: &Cycle, skipped_s: f64, notes: &mut Notes) {
    if Concern::of_seam(cycle.seam_m).severity > 1.0 || !cycle.is_straight() {
        let [start_s, end_s] = [cycle.frames.start(), cycle.frames.end()].map(|&frame| clip.info().rate.time_s(frame));
        let text = format!(
            "the best loop of {:?}, from {start_s:.2} s to {end_s:.2} s, has a seam of {:.0} cm and turns by {:.0}°",
            clip.info().name,
            100.0 * cycle.seam_m,
            cycle.turn.abs().to_degrees()
        );
        notes.add_at(skipped_s + start_s, NoteCode::PoorLoop, text);
    }
}
