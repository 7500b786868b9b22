//! The stages for motion from cameras, suits and generators, and what each says when it acts.

use contact_detect::ContactSettings;
use motion_mend::{Levelled, Steadied, Travelled, When};

use super::capture::Rigged;
use crate::document::Document;
use crate::formats::points::PointTakes;
use crate::notes::Notes;
use crate::report::Report;
use crate::{Cause, Source};

/// When each stage acts. By default each measures first, and leaves a clean capture or a keyed clip as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mending {
    /// Filters noise, and bridges spikes, lost frames and swapped sides.
    pub steady: When,
    /// Takes out a camera's tilt and a suit's drift in height.
    pub level: When,
    /// Recovers travel and height for a root that never moves.
    pub travel: When,
    /// Lifts feet that drag between their contacts. They are only measured in an array or in markers.
    pub lift: When,
}

impl Mending {
    pub(crate) fn lifts_steps(&self, is_needed: impl FnOnce() -> bool) -> bool {
        self.lift == When::Always || self.lift == When::Needed && is_needed()
    }
}

/// Points are steadied before they become rotations, where a short bone would magnify their noise.
///
/// It returns `finding` with the noise that there was.
pub(crate) fn steady_points(
    source: &Source,
    document: &mut Document,
    take: usize,
    finding: &ContactSettings,
    report: &mut Report,
) -> ContactSettings {
    let (name, mut finding) = (document.name_of(take).to_owned(), *finding);
    if let Some(points) = document.origin_mut::<PointTakes>() {
        let mut done = points.takes[take].steady(source.mending.steady);
        // Reading has told of the gaps.
        (done.lost_frames, finding.noise_m) = (0, done.noise_m.unwrap_or(finding.noise_m));
        note_steadying(&name, done, &mut report.about(source.path()));
    }
    finding
}

fn note_steadying(name: &str, Steadied { noise_m, lost_frames, spikes, swaps, .. }: Steadied, notes: &mut Notes) {
    let counted = [(lost_frames, "lost frames"), (spikes, "spikes"), (swaps, "swaps of left and right")];
    let mut found: Vec<String> =
        noise_m.map(|noise_m| format!("{:.1} mm of noise", 1000.0 * noise_m)).into_iter().collect();
    found.extend(counted.into_iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{what} ({count})")));
    if !found.is_empty() {
        notes.add("steadied", format!("{name:?} is rid of {}; --steady off keeps it as it is", found.join(", ")));
    }
}

impl Rigged {
    pub(super) fn steadied(self, when: When, notes: &mut Notes) -> Result<Self, Cause> {
        let Some((motion, done)) = motion_mend::steady(&self.rig, &self.motion, when)? else { return Ok(self) };
        note_steadying(&motion.name, done, notes);
        Ok(Self { motion, is_mended: true, noise_m: done.noise_m.unwrap_or(0.0), ..self })
    }

    /// A root that never moves hides the floor, so its travel comes first, and is found again once the world is level.
    pub(super) fn levelled_and_travelling(self, level: When, travel: When, notes: &mut Notes) -> Result<Self, Cause> {
        let Some((moving, _)) = motion_mend::recover_travel(&self.rig, &self.motion, travel)? else {
            return self.levelled(level, notes);
        };
        Self { motion: moving, ..self }.levelled(level, notes)?.travelling(notes)
    }

    fn levelled(self, when: When, notes: &mut Notes) -> Result<Self, Cause> {
        let levelled = motion_mend::level(&self.rig, &self.motion, when, self.is_estimate)?;
        let Some((motion, Levelled { drift_m, tilt, .. })) = levelled else { return Ok(self) };
        let drifts = drift_m.map(|drift_m| format!("drifts in height by {:.0} cm", 100.0 * drift_m));
        let faults: Vec<String> =
            drifts.into_iter().chain(tilt.map(|tilt| format!("is tilted by {:.0}°", tilt.to_degrees()))).collect();
        let text = format!(
            "the world of {:?} {}, and is set right; --level off keeps that",
            motion.name,
            faults.join(" and ")
        );
        notes.add("world-levelled", text);
        Ok(Self { motion, is_mended: true, ..self })
    }

    fn travelling(self, notes: &mut Notes) -> Result<Self, Cause> {
        let travelled = motion_mend::recover_travel(&self.rig, &self.motion, When::Always)?;
        let Some((motion, Travelled { way_m, rise_m, .. })) = travelled else { return Ok(self) };
        let text = format!(
            "the root of {:?} is moved by its planted feet, {way_m:.1} m along and {:.0} cm up and down; --travel off keeps it as it is",
            motion.name,
            100.0 * rise_m
        );
        notes.add("travel-recovered", text);
        Ok(Self { motion, is_mended: true, ..self })
    }
}
