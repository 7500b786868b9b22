//! The offline job, as lists of stages. Each stage takes a value and gives the next.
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
mod facts;
pub(crate) mod footing;
pub(crate) mod mending;
pub(crate) mod own_copy;
pub(crate) mod played;
pub(crate) mod recipe;
pub(crate) mod rigged;
pub(crate) mod rigging;
pub(crate) mod store;
mod tracks;

use capture::Capture;
use contact_detect::ContactSettings;
use played::Played;
use rigged::Rigged;

use crate::document::Document;
use crate::error::Blame;
use crate::formats::points::PointTakes;
use crate::notes::Notes;
use crate::progress::Stage;
use crate::report::Report;
use crate::{Cause, Error, Source};

/// From a motion as its file has it to one that is ready to be baked.
pub(crate) fn capture(
    source: &Source,
    document: &Document,
    mut rigged: Rigged,
    finding: &ContactSettings,
    report: &mut Report,
) -> Result<Capture, Error> {
    let mut notes = report.about(source.path()).of_clip(&rigged.motion.name);
    // Points were denoised before they became rotations.
    if document.origin::<PointTakes>().is_none() {
        rigged = rigged.steadied(&mut notes).blame(source.path())?;
    }
    let rigged = rigged.levelled_and_travelling(&mut notes).blame(source.path())?;
    // A stage that repairs the motion goes here, so that the rig and the contacts are found on what it gives.
    rigged.with_rig_found_again(source, document).with_contacts(source, finding, &mut notes)
}

/// From a clip to the finished motion of a character.
pub(crate) fn play(job: played::Job, notes: &mut Notes) -> Result<Played, Cause> {
    job.source.begin(Stage::Play, &job.clip.info().name)?;
    let played = job.play()?;
    let played = job.plant_feet(played, notes)?;
    let played = job.furnish(played, notes)?;
    job.source.begin(Stage::Fit, &job.clip.info().name)?;
    let played = job.fit_body(played, notes)?;
    // A stage that changes the poses goes here, while they are still in the world.
    job.place_root(played)
}
