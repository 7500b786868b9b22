use contact_detect::Footholds;
use foot_clean::CleanMethod;

use crate::error::Blame;
use crate::export::{Animation, Export};
use crate::notes::Notes;
use crate::report::{FeetReport, Report};
use crate::stages::capture::Capture;
use crate::stages::{footing, own_copy};
use crate::{Cause, Error, Format, Output, Source};

/// Repairs the feet of a motion on its own skeleton, keeping its floor's height and its net travel.
///
/// A glTF result keeps its old animations, and gets each repaired one with "_clean" after its name.
pub fn clean(source: &Source, format: Format) -> Result<Output, Error> {
    let mut report = Report::default();
    let mut document =
        source.open_skeletal("a muscle clip, whose feet `surefoot retarget` mends on each character", &mut report)?;
    let (mut animations, mut rig) = (Vec::new(), None);
    for animation in source.animations_for(&document, format)? {
        let capture = Capture::of(source, &mut document, animation, None, &mut report)?;
        let mut notes = report.about(source.path()).of_clip(&capture.motion.name);
        let mut mended = mend(&capture, source.options.clean_method, &mut notes).blame(source.path())?;
        own_copy::carry_over(&document, (animation, capture.skipped_s), format, &mut mended, &mut notes)
            .blame(source.path())?;
        mended.is_bare = source.options.no_mesh;
        if format == Format::Vrma {
            mended.motion =
                own_copy::on_vrm_floor(&document, &capture.rig, mended.motion, &capture.contacts, &mut notes)
                    .blame(source.path())?;
        }
        animations.push(mended);
        rig.get_or_insert(capture.rig);
    }
    let rig = rig.ok_or(Cause::NoMotion).blame(source.path())?;
    Export { is_new_motion: false, ..Export::new(&document, &rig, format) }.write(animations, report, source.path())
}

pub(super) fn mend(capture: &Capture, method: CleanMethod, notes: &mut Notes) -> Result<Animation, Cause> {
    let Capture { rig, motion, contacts, profile, .. } = capture;
    let feet = capture.feet()?;
    let mut settings = foot_clean::CleanSettings::default();
    settings.method = method;
    settings.cycle = rig.cycle_of(motion);
    settings.profile = *profile;
    let cleaned = foot_clean::clean(rig, motion, &Footholds::new(&feet, contacts), &settings)?;
    footing::note_levelling(&motion.name, contact_detect::survey(&feet, contacts).levelled_m, rig.size(), notes);
    footing::note_far_moves(&motion.name, &cleaned, rig.size(), notes);
    footing::note_few_contacts(&motion.name, &cleaned.after, rig.size(), notes);

    let steps = contacts.footsteps().into_iter().map(|step| (step.side, step.time_s));
    let mut animation = Animation::new(cleaned.motion).with_footsteps(steps);
    animation.report.name += "_clean";
    animation.report.source_kind = Some(profile.kind.name());
    animation.report.looping = settings.cycle.is_some();
    animation.report.feet = Some(FeetReport::new(cleaned.before, cleaned.after, rig.size()));
    Ok(animation)
}
