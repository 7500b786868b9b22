use clip_format::Touch;
use contact_detect::Footholds;
use retarget::PlaySettings;

use crate::document::Content;
use crate::error::Blame;
use crate::labels::LabelFile;
use crate::report::{ClipReport, FeetReport, Report};
use crate::stages::capture::Capture;
use crate::stages::clip::BakedClip;
use crate::{Error, Source, labels, plot, stages};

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
pub fn contacts(source: &Source) -> Result<Labels, Error> {
    let with_touches = source.options.touches;
    let mut report = Report::default();
    let (capture, clip) = match source.open(&mut report)? {
        Content::Skeletal(mut document) => {
            let animation = source.only_animation(&document)?;
            let capture = Capture::of(source, &mut document, animation, None, &mut report)?;
            let mut notes = report.about(source.path());
            let baked = with_touches
                .then(|| BakedClip::of_capture(&capture, &Default::default(), &mut notes)?.with_touches(true));
            (capture, baked.transpose().blame(source.path())?.map(|baked| baked.clip))
        }
        Content::Clip(clip) => {
            let stored = BakedClip::of_stored(source, *clip, None)?.with_touches(with_touches);
            let BakedClip { clip, rig, .. } = stored.blame(source.path())?;
            let motion = retarget::play(&clip, &rig, &PlaySettings::default()).blame(source.path())?;
            let capture = Capture {
                rig,
                motion,
                skipped_s: 0.0,
                contacts: clip_edit::contacts_of(&clip).unwrap_or_default(),
                touches: None,
                keeps_heights: source.options.keep_heights,
                profile: clip.info().profile,
            };
            (capture, with_touches.then_some(clip))
        }
    };
    let feet = capture.feet().blame(source.path())?;
    let Capture { rig, motion, skipped_s, contacts, profile, .. } = capture;
    let footing = contact_detect::measure(&feet, &Footholds::new(&feet, &contacts));
    stages::footing::note_few_contacts(&motion.name, &footing, rig.size(), &mut report.about(source.path()));
    report.clips.push(ClipReport {
        source_kind: Some(profile.kind.name()),
        feet: Some(FeetReport::new(footing, footing, rig.size())),
        ..ClipReport::of_motion(&motion)
    });

    let later = |touch: &Touch| touch.within(-skipped_s as f32, f32::MAX);
    let touches = clip.map(|clip| clip.info().touches.iter().flatten().filter_map(later).collect());
    let contacts = contacts.delayed(skipped_s);
    let svg = plot::svg(&motion.name, &feet, &contacts, skipped_s);
    let csv = labels::write(&LabelFile { pins: Vec::new(), contacts: Some(contacts), touches });
    Ok(Labels { csv, svg, report })
}
