use std::sync::Arc;

use anim_math::{FrameRate, Transform, Vec3, rotation};
use anim_scene::Motion;
use clip_format::MuscleClip;
use contact_detect::{Contact, Contacts, Footholds};
use retarget::PlaySettings;

use super::retarget::place_root;
use crate::baking::{BakedClip, Original};
use crate::document::{Content, Document};
use crate::error::Blame;
use crate::report::{ClipReport, FeetReport, Report};
use crate::source::Capture;
use crate::view::{Act, Figure, View};
use crate::{Cause, Edits, Error, Format, Retargeted, Source, Target, samples};

/// A view of each animation of a file as it is, or of its rest pose if it has none. A muscle clip is put on the
/// built-in mannequin.
pub fn view(source: &Source) -> Result<Vec<View>, Error> {
    let mut report = Report::default();
    let Content::Skeletal(mut document) = source.open(&mut report)? else {
        let mannequin = Target::open(&Source::new(samples::stout_mannequin()), Format::Glb, &Default::default())?;
        return Ok(mannequin.retarget_with_views(source)?.1);
    };
    let mut animations: Vec<_> = source.any_animations_for(&document, Format::Glb)?.into_iter().map(Some).collect();
    animations.extend(animations.is_empty().then_some(None));
    let (mut views, mut figure) = (Vec::new(), None);
    for animation in animations {
        let capture = match animation {
            Some(animation) => source.capture(&mut document, animation, &mut report),
            None => source.detect(&document, &mut report).and_then(|detected| {
                Ok(Capture {
                    rig: detected.rig,
                    motion: at_rest(source)?,
                    skipped_s: 0.0,
                    contacts: Some(Contacts::default()),
                })
            }),
        };
        let rig = capture.as_ref().ok().map(|capture| &capture.rig);
        let figure = figure.get_or_insert_with(|| Figure::new(source.path(), &document.scene, rig)).clone();
        views.push(match capture {
            Ok(capture) => humanoid(figure, capture).blame(source.path())?,
            Err(error) if matches!(*error.cause, Cause::Detect(rig_detect::DetectError::NotHumanoid { .. })) => {
                report.note(source.path(), error.cause);
                let motion = document.scene.motions.pop().map_or_else(|| at_rest(source), Ok)?;
                other(figure, &document, motion)
            }
            Err(error) => return Err(error),
        });
    }
    views.iter_mut().for_each(|view| view.notes.clone_from(&report.notes));
    Ok(views)
}

fn at_rest(source: &Source) -> Result<Motion, Error> {
    Motion::new(source.file.stem(), FrameRate::THIRTY, 1, Vec::new()).blame(source.path())
}

fn alone(report: ClipReport, result: Act, contacts: Contacts) -> View {
    View { report, loss_times_s: Vec::new(), notes: Vec::new(), result, before: None, source: None, contacts }
}

fn other(figure: Arc<Figure>, Document { scene, .. }: &Document, motion: Motion) -> View {
    let rotation = rotation::arc(scene.up.unwrap_or(Vec3::y()), Vec3::y());
    let to_stage =
        Transform { rotation, scale: Vec3::repeat(scene.metres_per_unit.unwrap_or(1.0)), ..Transform::default() };
    alone(ClipReport::of_motion(&motion), Act { figure, motion, to_stage, traces: None }, Contacts::default())
}

fn humanoid(figure: Arc<Figure>, Capture { rig, motion, skipped_s, contacts }: Capture) -> Result<View, Cause> {
    let mut baking = retarget::BakeSettings::default();
    baking.contacts = contacts;
    let baked = retarget::bake(&rig, &motion, &baking)?;
    let (contacts, feet) =
        (retarget::contacts_of(&baked.clip).unwrap_or_default(), foot_clean::feet_of(&rig, &motion)?);
    let footing = contact_detect::measure(&feet, &Footholds::new(&feet, &contacts));
    let mut report = ClipReport::of_clip(&baked.clip)
        .with_losses(baked.losses, (skipped_s * motion.rate().hertz()).round() as usize);
    report.feet = Some(FeetReport::new(footing, footing, rig.size()));
    let loss_times_s = loss_times_s(&report, &baked.clip, Some(skipped_s));
    Ok(View { loss_times_s, ..alone(report, Act::new(figure, &rig, motion, &contacts, true)?, contacts) })
}

/// `start_s` is the time in the file at which the clip starts, if that is known.
fn loss_times_s(report: &ClipReport, clip: &MuscleClip, start_s: Option<f64>) -> Vec<Option<f64>> {
    let time_s = |frame: usize| {
        Some(clip.info().rate.time_s(frame) - start_s?)
            .filter(|time_s| (-1e-6..=clip.duration_s() + 1e-6).contains(time_s))
    };
    report.losses.iter().map(|loss| time_s(loss.frame)).collect()
}

impl Target {
    /// [`retarget`](Self::retarget), with a view of each animation beside its source.
    pub fn retarget_with_views(&self, source: &Source) -> Result<(Retargeted, Vec<View>), Error> {
        let (mut report, mut animations, mut views, mut source_figure) =
            (Report::default(), Vec::new(), Vec::<View>::new(), None);
        self.each_clip(source, &mut report, |baked, original| {
            let (animation, plain) = self.play(&baked)?;
            let mut view = self.view(&baked.clip, animation.report.clone(), animation.motion.clone(), plain)?;
            if let Some(original @ Original { document, capture }) = original {
                let figure = source_figure
                    .get_or_insert_with(|| Figure::new(source.path(), &document.scene, Some(&capture.rig)));
                let edits = self.settings.edits;
                view.source = Some(as_edited(figure.clone(), original, &baked, edits)?);
                let start_s = edits.start_s.unwrap_or(0.0).max(capture.skipped_s);
                view.loss_times_s = loss_times_s(&view.report, &baked.clip, (!edits.find_loop).then_some(start_s));
            }
            animations.push(animation);
            views.push(view);
            Ok(())
        })?;
        views.iter_mut().for_each(|view| view.notes = [&self.notes[..], &report.notes].concat());
        Ok((Retargeted { animations, notes: report.notes }, views))
    }

    fn view(
        &self,
        clip: &MuscleClip,
        report: ClipReport,
        motion: Motion,
        plain: Option<Motion>,
    ) -> Result<View, Cause> {
        // A loop at another rate is a little longer or shorter than its clip.
        let (rig, pace) = (&self.detected.rig, motion.duration_s() / clip.duration_s().max(1e-9));
        let paced =
            |contact: &Contact| Contact { start_s: contact.start_s * pace, end_s: contact.end_s * pace, ..*contact };
        let contacts =
            Contacts::new(retarget::contacts_of(clip).unwrap_or_default().intervals().iter().map(paced).collect())?;
        let figure = self.figure.get_or_init(|| Figure::new(&self.path, &self.document.scene, Some(rig)));
        let act = |motion| Act::new(figure.clone(), rig, motion, &contacts, false);
        let before =
            plain.map(|plain| act(place_root(plain, rig, clip.info().looping, &self.settings)?.0)).transpose()?;
        let result = act(motion)?;
        Ok(View { before, ..alone(report, result, contacts) })
    }
}

/// The source in step with its result. One that was edited is shown as its own rig plays the edited clip.
fn as_edited(
    figure: Arc<Figure>,
    Original { capture, .. }: &Original,
    baked: &BakedClip,
    edits: Edits,
) -> Result<Act, Cause> {
    let mut playing = PlaySettings::default();
    playing.goals.weights = [0.0; 4];
    let motion = if edits == Edits::default() {
        capture.motion.clone()
    } else {
        retarget::play(&baked.clip, &capture.rig, &playing)?
    };
    Act::new(figure, &capture.rig, motion, &retarget::contacts_of(&baked.clip).unwrap_or_default(), true)
}
