use std::sync::Arc;

use anim_math::{FrameRate, Transform, Vec3, rotation};
use anim_scene::Motion;
use clip_format::MuscleClip;
use contact_detect::{Contact, Contacts, Footholds};
use retarget::PlaySettings;

use crate::document::{Content, Document};
use crate::error::Blame;
use crate::notes::Notes;
use crate::report::{ClipReport, FeetReport, Report};
use crate::stages::capture::Capture;
use crate::stages::clip::{BakedClip, Original, Recipe};
use crate::stages::mending::steady_points;
use crate::stages::played::Job;
use crate::stages::rigging::{find_performer, find_rig};
use crate::view::{Act, Figure, Staging, View};
use crate::{Cause, Edits, Error, Format, Retargeted, Source, Target, samples, stages};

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
        let finding =
            animation.map(|take| steady_points(source, &mut document, take, &Default::default(), &mut report));
        let motion = animation.map(|index| source.take_motion(&mut document, index, &mut report)).transpose()?;
        let detected = match &motion {
            Some(motion) => find_performer(source, &document.scene, motion, None, &mut report),
            None => find_rig(source, &document.scene, None, &mut report),
        };
        let motion = motion.map_or_else(|| at_rest(source), Ok)?;
        let rig = detected.as_ref().ok().map(|detected| &detected.rig);
        let figure = figure.get_or_insert_with(|| Figure::new(source.path(), &document.scene, rig)).clone();
        views.push(match detected {
            Ok(detected) => {
                let capture =
                    stages::capture(source, &document, detected, motion, &finding.unwrap_or_default(), &mut report)?;
                humanoid(figure, capture, &mut report.about(source.path())).blame(source.path())?
            }
            Err(error) if matches!(*error.cause, Cause::Detect(rig_detect::DetectError::NotHumanoid { .. })) => {
                report.about(source.path()).add("not-humanoid", error.cause);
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
    let staging = Staging { loss_times_s: Vec::new(), result, before: None, source: None };
    View { report, notes: Vec::new(), contacts, staging }
}

fn other(figure: Arc<Figure>, Document { scene, .. }: &Document, motion: Motion) -> View {
    let rotation = rotation::arc(scene.up.unwrap_or(Vec3::y()), Vec3::y());
    let to_stage =
        Transform { rotation, scale: Vec3::repeat(scene.metres_per_unit.unwrap_or(1.0)), ..Transform::default() };
    alone(ClipReport::of_motion(&motion), Act { figure, motion, to_stage, traces: None }, Contacts::default())
}

fn humanoid(figure: Arc<Figure>, capture: Capture, notes: &mut Notes) -> Result<View, Cause> {
    let BakedClip { clip, mut report, .. } = stages::clip(&capture, &Recipe::default(), &Default::default(), notes)?;
    let Capture { rig, motion, skipped_s, .. } = capture;
    // The timeline shows the contacts frame by frame, as the clip holds them.
    let (contacts, feet) = (retarget::contacts_of(&clip).unwrap_or_default(), foot_clean::feet_of(&rig, &motion)?);
    let footing = contact_detect::measure(&feet, &Footholds::new(&feet, &contacts));
    report.feet = Some(FeetReport::new(footing, footing, rig.size()));
    let mut view = alone(report, Act::new(figure, &rig, motion, &contacts, true)?, contacts);
    view.staging.loss_times_s = loss_times_s(&view.report, &clip, Some(skipped_s));
    Ok(view)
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
        let (mut report, mut source_figure) = (Report::default(), None);
        let settings = source.wishes.settings(&self.settings);
        let shown = self.recipe().each_clip(source, &mut report, |baked, original, notes| {
            let (animation, plain) = self.play(&baked, &settings, notes)?;
            let mut view =
                self.view(self.job(&baked.clip, &settings), animation.report.clone(), animation.motion.clone(), plain)?;
            if let Some(Original { scene, capture }) = original {
                let figure = source_figure.get_or_insert_with(|| Figure::new(source.path(), scene, Some(&capture.rig)));
                let edits = settings.edits;
                view.staging.source = Some(as_edited(figure.clone(), capture, &baked, edits)?);
                let start_s = edits.start_s.unwrap_or(0.0).max(capture.skipped_s);
                view.staging.loss_times_s =
                    loss_times_s(&view.report, &baked.clip, (!edits.find_loop).then_some(start_s));
            }
            Ok((animation, view))
        })?;
        let (animations, mut views): (_, Vec<View>) = shown.into_iter().unzip();
        views.iter_mut().for_each(|view| view.notes = [&self.notes[..], &report.notes].concat());
        Ok((Retargeted { animations, notes: report.notes }, views))
    }

    fn view(
        &self,
        job @ Job { clip, .. }: Job,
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
        let before = plain.map(|plain| act(job.with_root_placed(plain)?.0)).transpose()?;
        let mut view = alone(report, act(motion)?, contacts);
        view.staging.before = before;
        Ok(view)
    }
}

/// The source in step with its result. One that was edited is shown as its own rig plays the edited clip.
fn as_edited(figure: Arc<Figure>, capture: &Capture, baked: &BakedClip, edits: Edits) -> Result<Act, Cause> {
    let mut playing = PlaySettings::default();
    playing.goals.weights = [0.0; 4];
    let motion = if edits == Edits::default() {
        capture.motion.clone()
    } else {
        retarget::play(&baked.clip, &capture.rig, &playing)?
    };
    Act::new(figure, &capture.rig, motion, &retarget::contacts_of(&baked.clip).unwrap_or_default(), true)
}
