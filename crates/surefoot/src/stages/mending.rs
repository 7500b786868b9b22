//! The stages for motion from cameras, suits and generators, and what each says when it acts.

use anim_scene::NoteCode;
use anim_scene::{Profile, Repair, SourceKind};
use contact_detect::ContactSettings;
use motion_mend::{Levelled, Steadied, Travelled, When};

use super::rigged::Rigged;
use crate::document::Document;
use crate::formats::points::PointTakes;
use crate::notes::Notes;
use crate::report::Report;
use crate::{Cause, Source};

/// Points are denoised before they become rotations, where a short bone would magnify their noise.
///
/// It returns how contacts are to be found, given the noise that there was.
pub(crate) fn steady_points(
    source: &Source,
    document: &mut Document,
    take: usize,
    report: &mut Report,
) -> ContactSettings {
    let name = document.name_of(take).to_owned();
    let mut finding = ContactSettings::default();
    finding.method = source.options.contact_method;
    if let Some(points) = document.origin_mut::<PointTakes>() {
        let profile =
            Profile::new(source.options.source_kind.unwrap_or(SourceKind::Estimated), source.options.mending());
        let mut done = points.takes[take].steady(profile.when(Repair::Denoise));
        // Reading has told of the gaps.
        done.lost_frames = 0;
        finding.noise_m = done.noise_m.unwrap_or(finding.noise_m);
        note_steadying(&name, done, &mut report.about(source.path()).of_clip(&name));
    }
    finding
}

fn note_steadying(name: &str, Steadied { noise_m, lost_frames, spikes, swaps, .. }: Steadied, notes: &mut Notes) {
    let counted = [(lost_frames, "lost frames"), (spikes, "spikes"), (swaps, "swaps of left and right")];
    let mut found: Vec<String> =
        noise_m.map(|noise_m| format!("{:.1} mm of noise", 1000.0 * noise_m)).into_iter().collect();
    found.extend(counted.into_iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{what} ({count})")));
    if !found.is_empty() {
        notes.add(NoteCode::Steadied, format!("{name:?} is rid of {}", found.join(", ")));
    }
}

impl Rigged {
    pub(super) fn steadied(self, notes: &mut Notes) -> Result<Self, Cause> {
        let steadied = motion_mend::steady(&self.rig, &self.motion, self.profile.when(Repair::Denoise))?;
        let Some((motion, done)) = steadied else { return Ok(self) };
        note_steadying(&motion.name, done, notes);
        let mut mended = self.mended(motion);
        mended.noise_m = done.noise_m.unwrap_or(0.0);
        Ok(mended)
    }

    /// A root that never moves hides the floor, so its travel comes first, and is found again once the world is level.
    pub(super) fn levelled_and_travelling(self, notes: &mut Notes) -> Result<Self, Cause> {
        match motion_mend::recover_travel(&self.rig, &self.motion, self.profile.when(Repair::Travel))? {
            Some((moving, _)) => self.mended(moving).levelled(notes)?.travelling(notes),
            None => self.levelled(notes),
        }
    }

    fn levelled(self, notes: &mut Notes) -> Result<Self, Cause> {
        let levelled = motion_mend::level(&self.rig, &self.motion, self.profile)?;
        let Some((motion, Levelled { drift_m, tilt, .. })) = levelled else { return Ok(self) };
        let drifts = drift_m.map(|drift_m| format!("drifts in height by {:.0} cm", 100.0 * drift_m));
        let faults: Vec<String> =
            drifts.into_iter().chain(tilt.map(|tilt| format!("is tilted by {:.0}°", tilt.to_degrees()))).collect();
        let text = format!("the world of {:?} {}, and is set right", motion.name, faults.join(" and "));
        notes.add(NoteCode::WorldLevelled, text);
        Ok(self.mended(motion))
    }

    fn travelling(self, notes: &mut Notes) -> Result<Self, Cause> {
        let travelled = motion_mend::recover_travel(&self.rig, &self.motion, When::Always)?;
        let Some((motion, Travelled { way_m, rise_m, .. })) = travelled else { return Ok(self) };
        let text = format!(
            "the root of {:?} is moved by its planted feet, {way_m:.1} m along and {:.0} cm up and down",
            motion.name,
            100.0 * rise_m
        );
        notes.add(NoteCode::TravelRecovered, text);
        Ok(self.mended(motion))
    }
}
