use clip_format::MuscleClip;
use retarget::Cycle;

use crate::Cause;
use crate::notes::Notes;

/// A loop whose ends are further apart than this, on a plain adult, looks bent once they are brought together.
const WIDE_SEAM_M: f32 = 0.15;

/// What is done to a motion before it is played or stored, in the order of these fields.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Edits {
    /// Leave out what comes before this time, counted from the file's first frame.
    pub start_s: Option<f64>,
    /// Leave out what comes after this time.
    pub end_s: Option<f64>,
    /// Keep only the best whole cycle, and close its seam.
    pub find_loop: bool,
    /// Exchange left and right.
    pub mirror: bool,
    /// Start at the origin, facing +Z.
    pub from_origin: bool,
}

impl Edits {
    /// The clip begins `skipped_s` after its file does. The result comes with that time for itself.
    pub(crate) fn apply(
        &self,
        mut clip: MuscleClip,
        mut skipped_s: f64,
        notes: &mut Notes,
    ) -> Result<(MuscleClip, f64), Cause> {
        if self.start_s.is_some() || self.end_s.is_some() {
            let (rate, duration_s) = (clip.info().rate, skipped_s + clip.duration_s());
            let (start_s, end_s) = (self.start_s.unwrap_or(0.0), self.end_s.unwrap_or(duration_s));
            if !(start_s <= end_s && start_s < duration_s + rate.time_s(1) / 2.0) {
                return Err(Cause::Span { start_s, duration_s });
            }
            let frame =
                |time_s: f64| (((time_s - skipped_s) * rate.hertz()).round() as usize).min(clip.frame_count() - 1);
            let frames = frame(start_s)..=frame(end_s);
            skipped_s += rate.time_s(*frames.start());
            clip = retarget::trimmed(&clip, frames)?;
        }
        if self.find_loop && !clip.info().looping {
            let cycle = Cycle::of(&clip)?;
            note_poor_loop(&clip, &cycle, notes);
            skipped_s += clip.info().rate.time_s(*cycle.frames.start());
            clip = retarget::closed(&retarget::trimmed(&clip, cycle.frames)?)?;
        }
        if self.mirror {
            clip = retarget::mirrored(&clip)?;
        }
        if self.from_origin {
            clip = retarget::from_origin(&clip)?;
        }
        Ok((clip, skipped_s))
    }
}

fn note_poor_loop(clip: &MuscleClip, cycle: &Cycle, notes: &mut Notes) {
    if cycle.seam_m > WIDE_SEAM_M || !cycle.is_straight() {
        let [start_s, end_s] = [cycle.frames.start(), cycle.frames.end()].map(|&frame| clip.info().rate.time_s(frame));
        let text = format!(
            "the best loop of {:?}, from {start_s:.2} s to {end_s:.2} s, has a seam of {:.0} cm and turns by {:.0}°; choose \
             a part that repeats with --start and --end, or leave --loop out",
            clip.info().name,
            100.0 * cycle.seam_m,
            cycle.turn.abs().to_degrees()
        );
        notes.add("poor-loop", text);
    }
}
