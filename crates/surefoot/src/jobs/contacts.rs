use contact_detect::{ContactSettings, Footholds};
use retarget::PlaySettings;

use crate::document::Content;
use crate::error::Blame;
use crate::report::{ClipReport, FeetReport, Report};
use crate::stages::capture::Capture;
use crate::stages::clip::BakedClip;
use crate::{Error, Source, labels, plot};

/// The contacts of a motion.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Labels {
    /// A label file, which other jobs take back as [`Source::contacts`].
    pub csv: String,
    /// A plot of toe speed and height, with the contacts shaded.
    pub svg: String,
    /// Notes, and how the feet keep those contacts.
    pub report: Report,
}

/// Finds when toes and heels are planted. A muscle clip gives the contacts that it holds, and a source with labels
/// gives those, so that corrections can be plotted.
pub fn contacts(source: &Source, settings: &ContactSettings) -> Result<Labels, Error> {
    let mut report = Report::default();
    let Capture { rig, motion, skipped_s, contacts, keeps_heights } = match source.open(&mut report)? {
        Content::Skeletal(mut document) => {
            let animation = source.only_animation(&document)?;
            Capture::of(source, &mut document, animation, None, settings, &mut report)?
        }
        Content::Clip(clip) => {
            let BakedClip { clip, rig, .. } = BakedClip::of_stored(source, *clip, None)?;
            let motion = retarget::play(&clip, &rig, &PlaySettings::default()).blame(source.path())?;
            Capture {
                rig,
                motion,
                skipped_s: 0.0,
                contacts: retarget::contacts_of(&clip).unwrap_or_default(),
                keeps_heights: source.keep_heights,
            }
        }
    };
    let feet = foot_clean::feet_of(&rig, &motion).blame(source.path())?.keeping_heights(keeps_heights);
    let footing = contact_detect::measure(&feet, &Footholds::new(&feet, &contacts));
    crate::stages::footing::note_few_contacts(&motion.name, &footing, rig.size(), &mut report.about(source.path()));
    report.clips.push(ClipReport {
        feet: Some(FeetReport::new(footing, footing, rig.size())),
        ..ClipReport::of_motion(&motion)
    });

    let in_file = contacts.delayed(skipped_s);
    Ok(Labels { csv: labels::write(&in_file), svg: plot::svg(&motion.name, &feet, &in_file, skipped_s), report })
}
