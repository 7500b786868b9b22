use foot_clean::{CleanMethod, CleanSettings, FootTracks};

use crate::document::Content;
use crate::error::Blame;
use crate::report::{ClipReport, FeetReport, Report};
use crate::source::Capture;
use crate::{Cause, ContactMethod, Error, Format, Output, Source};

/// Mends the feet of a motion on its own skeleton, keeping its floor's height and its net travel.
///
/// A glTF result keeps its old animations, and gets each mended one with "_clean" after its name.
pub fn clean(source: &Source, format: Format, method: CleanMethod) -> Result<Output, Error> {
    let mut report = Report::default();
    let Content::Skeletal(mut document) = source.open(&mut report)? else {
        let found = "a muscle clip, whose feet `surefoot retarget` mends on each character";
        return Err(Error::new(source.path(), Cause::WrongKind { found, wanted: "a motion with its own skeleton" }));
    };
    let takes_one = format == Format::Bvh || source.contacts.is_some();
    let animations =
        if takes_one { vec![source.only_animation(&document)?] } else { source.chosen_animations(&document)? };
    let (mut motions, mut to_model) = (Vec::new(), anim_math::Transform::default());
    for animation in animations {
        let capture = source.capture(&mut document, animation, &mut report)?;
        let mut cleaned = mend(&capture, method).blame(source.path())?;
        cleaned.motion.name += "_clean";
        let feet = FeetReport::new(cleaned.before, cleaned.after, capture.rig.size());
        report.clips.push(ClipReport { feet: Some(feet), ..ClipReport::of_motion(&cleaned.motion) });
        motions.push(cleaned.motion);
        to_model = capture.rig.description().to_model;
    }
    Ok(Output { bytes: document.encode(&motions, format, to_model).blame(source.path())?, report })
}

fn mend(Capture { rig, motion, contacts, .. }: &Capture, method: CleanMethod) -> Result<foot_clean::Cleaned, Cause> {
    let tracks = FootTracks::new(rig, motion);
    let feet = tracks.feet()?;
    let contacts = contacts.clone().unwrap_or_else(|| contact_detect::detect(&feet, ContactMethod::Adaptive));
    let mut settings = CleanSettings::default();
    (settings.method, settings.cycle) = (method, rig.cycle_of(motion));
    Ok(foot_clean::clean(rig, motion, &tracks.footholds(&contacts)?, &settings)?)
}
