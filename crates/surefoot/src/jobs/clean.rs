use foot_clean::{CleanMethod, CleanSettings, FootTracks};

use crate::document::Content;
use crate::error::Blame;
use crate::export::{Animation, Export};
use crate::report::{FeetReport, Report};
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
    let (mut animations, mut rig) = (Vec::new(), None);
    for animation in source.animations_for(&document, format)? {
        let capture = source.capture(&mut document, animation, &mut report)?;
        animations.push(mend(&capture, method).blame(source.path())?);
        rig.get_or_insert(capture.rig);
    }
    let rig = rig.ok_or(Cause::NoMotion).blame(source.path())?;
    Export::new(&document, &rig, format).write(animations, report).blame(source.path())
}

fn mend(Capture { rig, motion, contacts, .. }: &Capture, method: CleanMethod) -> Result<Animation, Cause> {
    let tracks = FootTracks::new(rig, motion);
    let feet = tracks.feet()?;
    let contacts = contacts.clone().unwrap_or_else(|| contact_detect::detect(&feet, ContactMethod::Adaptive));
    let mut settings = CleanSettings::default();
    (settings.method, settings.cycle) = (method, rig.cycle_of(motion));
    let cleaned = foot_clean::clean(rig, motion, &tracks.footholds(&contacts)?, &settings)?;

    let steps = contacts.footsteps().into_iter().map(|step| (step.side, step.time_s));
    let mut animation = Animation::new(cleaned.motion).with_footsteps(steps);
    animation.report.name += "_clean";
    animation.report.looping = settings.cycle.is_some();
    animation.report.feet = Some(FeetReport::new(cleaned.before, cleaned.after, rig.size()));
    Ok(animation)
}
