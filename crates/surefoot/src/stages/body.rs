//! A character's shape, and notes on what the body's fit gave up.

use anim_scene::Mesh;
use anim_scene::NoteCode;
use body_fit::Turned;
use body_shape::{Shape, SkinFault};
use rig_detect::Detected;

use crate::notes::Notes;
use crate::report::{BodyReport, PIN, TouchReport};

/// A touch with a wider gap than this, for a person 1.75 m tall, no longer reads as one.
pub(crate) const GIVEN_UP_CM: f32 = 3.0;
/// A limb that is turned further shows another pose than its source's.
const TURNED_FAR_DEG: f32 = 45.0;
/// A note names no more touches. The report has them all.
const MOST_NAMED: usize = 12;

/// The shape that a character's meshes give it, as its rig file corrects it.
pub(crate) fn shape_of(detected: &Detected, meshes: &[Mesh], notes: &mut Notes) -> Shape {
    let mut shape = Shape::of(&detected.rig, meshes);
    detected.solid_scales.iter().for_each(|&(bone, factor)| shape.scale_solid(bone, factor));
    if let Some(fault) = shape.fault() {
        let what = if matches!(fault, SkinFault::Lacks(_)) { "those are" } else { "its body is" };
        let text = format!("{fault}, so {what} given stock proportions, which a rig file scales");
        notes.add(NoteCode::StockSolids, text);
    }
    shape
}

pub(super) fn note_losses(name: &str, report: &BodyReport, turned: Option<Turned>, start_s: f64, notes: &mut Notes) {
    let given_up = |TouchReport { part, on, start_s, end_s, after, .. }: &TouchReport| {
        let gap_cm = after.gap_cm.filter(|&gap_cm| gap_cm > GIVEN_UP_CM)?;
        Some(format!("{part} on {on} from {start_s:.2} s to {end_s:.2} s, by {gap_cm:.0} cm"))
    };
    for (code, are_pins) in [(NoteCode::TouchGivenUp, false), (NoteCode::OutOfReach, true)] {
        let touches = || report.touches.iter().filter(|touch| (touch.on == PIN) == are_pins);
        let mut missed: Vec<String> = touches().filter_map(given_up).collect();
        if missed.len() > MOST_NAMED {
            let more = missed.drain(MOST_NAMED..).count();
            missed.push(format!("and {more} more, which the JSON lists"));
        }
        if let Some(first) = touches().find(|touch| given_up(touch).is_some()) {
            notes.add_at(first.start_s, code, format!("in {name:?} this body misses {}", missed.join("; ")));
        }
    }
    if let Some(Turned { bone, angle, time_s, .. }) = turned.filter(|turned| turned.angle.to_degrees() > TURNED_FAR_DEG)
    {
        let text = format!(
            "fitting {name:?} to this body turned {bone} by up to {:.0}°, at {:.2} s",
            angle.to_degrees(),
            start_s + f64::from(time_s)
        );
        notes.add_at(start_s + f64::from(time_s), NoteCode::LimbTurnedFar, text);
    }
}
