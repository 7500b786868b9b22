use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use anim_math::{FrameRate, Transform, Vec3, rotation};
use anim_scene::Motion;
use anim_scene::NoteCode;
use clip_format::{MuscleClip, Touch};
use contact_detect::{Contact, Contacts, Footholds};
use retarget::PlaySettings;

use super::retarget::{Drafts, pace, play};
use crate::document::FileFacts;
use crate::document::{Content, Document};
use crate::error::Blame;
use crate::notes::Notes;
use crate::report::{ClipReport, FeetReport, Report};
use crate::stages::capture::Capture;
use crate::stages::clip::BakedClip;
use crate::stages::edits;
use crate::stages::mending::steady_points;
use crate::stages::played::Job;
use crate::stages::recipe::{Made, Original, Recipe};
use crate::stages::rigged::Rigged;
use crate::stages::rigging::{find_performer, find_rig};
use crate::view::{Act, Figure, Floor, View};
use crate::{Animation, Cause, Character, Error, Format, JobOptions, Retargeted, Source, samples, stages};

/// A view of each animation of a file as it is, or of its rest pose if it has none. A muscle clip is put on the
/// built-in mannequin.
pub fn view(source: &Source) -> Result<Vec<View>, Error> {
    let mut report = Report::default();
    let Content::Skeletal(mut document) = source.open(&mut report)? else {
        let mannequin = Character::open(&Source::new(samples::stout_mannequin()))?;
        return Ok(mannequin.retarget_with_views(source, Format::Glb)?.1);
    };
    let mut animations: Vec<_> = source.any_animations_for(&document, Format::Glb)?.into_iter().map(Some).collect();
    animations.extend(animations.is_empty().then_some(None));
    let (mut views, mut figure) = (Vec::new(), None);
    for animation in animations {
        let finding = animation.map(|take| steady_points(source, &mut document, take, &mut report));
        let motion = animation.map(|index| source.take_motion(&mut document, index, &mut report)).transpose()?;
        let motion = motion.map_or_else(|| at_rest(source), Ok)?;
        let facts = FileFacts::of(source, &mut document, &motion, None);
        let detected = match animation {
            Some(_) => find_performer(source, &document.scene, &motion, &facts, None, &mut report),
            None => find_rig(source, &document.scene, None, &mut report),
        };
        let new_figure = || match &detected {
            Ok(detected) => Arc::new(Figure::with_shape(source.path(), &document.scene, detected)),
            Err(_) => Arc::new(Figure::new(source.path(), &document.scene, None)),
        };
        let figure = figure.get_or_insert_with(new_figure).clone();
        views.push(match detected {
            Ok(detected) => {
                let rigged = Rigged::new(source, facts, detected, motion, &mut report.about(source.path()));
                let capture = stages::capture(source, &document, rigged, &finding.unwrap_or_default(), &mut report)?;
                humanoid(source.path(), figure, capture, &mut report.about(source.path())).blame(source.path())?
            }
            Err(error) if matches!(*error.cause, Cause::Detect(rig_detect::DetectError::NotHumanoid { .. })) => {
                report.about(source.path()).add(NoteCode::NotHumanoid, error.cause);
                other(source.path(), figure, &document, motion)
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

fn other(path: &Path, figure: Arc<Figure>, Document { scene, .. }: &Document, motion: Motion) -> View {
    let rotation = rotation::arc(scene.up.unwrap_or(Vec3::y()), Vec3::y());
    let to_stage =
        Transform { rotation, scale: Vec3::repeat(scene.metres_per_unit.unwrap_or(1.0)), ..Transform::default() };
    View::alone(
        path,
        ClipReport::of_motion(&motion),
        Act { figure, motion, to_stage, traces: None },
        Contacts::default(),
    )
}

fn humanoid(path: &Path, figure: Arc<Figure>, capture: Capture, notes: &mut Notes) -> Result<View, Cause> {
    let BakedClip { clip, mut report, .. } = BakedClip::of_capture(&capture, &Default::default(), notes)?;
    let Capture { rig, motion, skipped_s, .. } = capture;
    // The timeline shows the contacts frame by frame, as the clip holds them.
    let (contacts, feet) = (clip_edit::contacts_of(&clip).unwrap_or_default(), foot_clean::feet_of(&rig, &motion)?);
    let footing = contact_detect::measure(&feet, &Footholds::new(&feet, &contacts));
    report.feet = Some(FeetReport::new(footing, footing, rig.size()));
    let mut view = View::alone(path, report, Act::new(figure, &rig, motion, &contacts, Floor::Unknown)?, contacts);
    view.staging.loss_times_s = Some(loss_times_s(&view.report, &clip, skipped_s));
    view.staging.start_s = skipped_s;
    view.staging.touches = touches_of(&clip);
    Ok(view)
}

/// The clip begins `start_s` after its file does.
fn loss_times_s(report: &ClipReport, clip: &MuscleClip, start_s: f64) -> Vec<f64> {
    let time_s = |frame: usize| (clip.info().rate.time_s(frame) - start_s) * pace(report.duration_s, clip);
    report.losses.iter().map(|loss| time_s(loss.frame)).collect()
}

fn touches_of(clip: &MuscleClip) -> Vec<Touch> {
    clip.info().touches.clone().unwrap_or_else(|| body_fit::find_touches(clip))
}

impl Character {
    /// [`retarget`](Self::retarget), with a view of each animation beside its source.
    pub fn retarget_with_views(&self, source: &Source, format: Format) -> Result<(Retargeted, Vec<View>), Error> {
        let (mut report, mut source_figures) = (Report::default(), HashMap::new());
        let recipe = Recipe { keeps_original: true, ..self.recipe() };
        let shown = recipe.each_clip(source, &mut report, |made, notes| {
            let Made { baked, options, .. } = &made;
            let path = made.source.path();
            let job = Job { keeps_plain: true, ..self.job(&made, format) };
            let (animation, drafts) = play(job, &baked.report, notes)?;
            let mut view = self.view(path, job, animation.clone(), drafts)?;
            if let Some(Original { scene, capture }) = made.original {
                let new_figure = || Arc::new(Figure::new(path, scene, Some(&capture.rig)));
                let figure = source_figures.entry(path.to_owned()).or_insert_with(new_figure);
                view.staging.source = Some(as_edited(figure.clone(), capture, baked, options)?);
                view.staging.loss_times_s = Some(loss_times_s(&view.report, &baked.clip, baked.start_s));
            }
            Ok((animation, view))
        })?;
        let (animations, mut views): (_, Vec<View>) = shown.into_iter().unzip();
        views.iter_mut().for_each(|view| view.notes = [self.notes(), report.notes.clone()].concat());
        Ok((Retargeted { animations, notes: report.notes }, views))
    }

    pub(super) fn view(&self, path: &Path, job: Job, animation: Animation, drafts: Drafts) -> Result<View, Cause> {
        let (Job { clip, rig, .. }, Animation { motion, report, .. }) = (job, animation);
        let pace = pace(report.duration_s, clip);
        let paced =
            |contact: &Contact| Contact { start_s: contact.start_s * pace, end_s: contact.end_s * pace, ..*contact };
        let contacts =
            Contacts::new(clip_edit::contacts_of(clip).unwrap_or_default().intervals().iter().map(paced).collect())?;
        let figure = self.figure();
        let staged = |motion| Act::new(figure.clone(), rig, motion, &contacts, Floor::AtZero);
        let act = |motion, in_world: Option<Motion>| match in_world {
            Some(in_world) => Ok(staged(motion)?.sliding_as(staged(in_world)?)),
            None => staged(motion),
        };
        let before = drafts.plain.map(|plain| {
            let placed = job.with_root_placed(plain)?;
            act(placed.motion, placed.in_world)
        });
        let mut view = View::alone(path, report, act(motion, drafts.in_world)?, contacts);
        view.staging.start_s = job.start_s;
        view.staging.before = before.transpose()?;
        view.staging.touches = touches_of(clip);
        Ok(view)
    }
}

/// The source in step with its result. One that was edited is shown as its own rig plays the edited clip.
fn as_edited(figure: Arc<Figure>, capture: &Capture, baked: &BakedClip, options: &JobOptions) -> Result<Act, Cause> {
    let mut playing = PlaySettings::default();
    playing.goals.weights = [0.0; 4];
    let motion = if !edits::has_any(options) {
        capture.motion.clone()
    } else {
        retarget::play(&baked.clip, &capture.rig, &playing)?
    };
    Act::new(figure, &capture.rig, motion, &clip_edit::contacts_of(&baked.clip).unwrap_or_default(), Floor::Unknown)
}
