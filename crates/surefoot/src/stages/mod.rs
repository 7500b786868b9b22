//! The offline job, as three lists of stages. Each stage takes a value and gives the next.
//!
//! ```text
//! Motion ── capture ──▶ Capture ── clip ──▶ BakedClip ── play ──▶ Played ──▶ a file
//! ```
//!
//! `contacts` and `clean` stop at the capture, and `bake` and `perform` at the clip.

pub(crate) mod body;
pub(crate) mod capture;
pub(crate) mod clip;
pub(crate) mod edits;
pub(crate) mod footing;
pub(crate) mod mending;
pub(crate) mod own_copy;
pub(crate) mod played;
pub(crate) mod rigging;
pub(crate) mod settings;

use anim_scene::Motion;
use capture::{Capture, Rigged};
use clip::{BakedClip, Recipe};
use contact_detect::ContactSettings;
use played::Played;
use rig_detect::Detected;

use crate::document::Document;
use crate::error::Blame;
use crate::formats::points::PointTakes;
use crate::manifest::Wishes;
use crate::notes::Notes;
use crate::report::Report;
use crate::{Cause, Error, Mending, Source, When};

/// From a motion as its file has it to one that is ready to be baked.
pub(crate) fn capture(
    source: &Source,
    document: &Document,
    detected: Detected,
    motion: Motion,
    finding: &ContactSettings,
    report: &mut Report,
) -> Result<Capture, Error> {
    let (Mending { steady, level, travel, .. }, path) = (source.mending, source.path());
    let has_points = document.origin::<PointTakes>().is_some();
    let mut notes = report.about(path);
    let rigged = Rigged::without_calibration(document, detected, motion, &mut notes);
    let rigged = rigged.steadied(if has_points { When::Never } else { steady }, &mut notes).blame(path)?;
    let level = if source.keep_heights { When::Never } else { level };
    let rigged = rigged.levelled_and_travelling(level, travel, &mut notes).blame(path)?;
    // A stage that mends the motion goes here, so that the rig and the contacts are found on what it gives.
    rigged.with_rig_found_again(source, document).with_contacts(source, finding, &mut notes)
}

/// From a capture to an exact clip with the user's edits.
pub(crate) fn clip(capture: &Capture, recipe: &Recipe, wishes: &Wishes, notes: &mut Notes) -> Result<BakedClip, Cause> {
    let baked = BakedClip::of_capture(capture, &recipe.baking, notes)?;
    let baked = baked.with_touches(recipe.stores_touches)?;
    baked.edited(recipe.edits, wishes, notes)?.with_own_losses(capture, &recipe.baking)
}

/// From a clip to the finished motion of a character.
pub(crate) fn play(job: played::Job, notes: &mut Notes) -> Result<Played, Cause> {
    let played = job.play()?;
    let played = job.plant_feet(played, notes)?;
    let played = job.fit_body(played, notes)?;
    // A stage that changes the poses goes here, while they are still in the world.
    job.place_root(played)
}
