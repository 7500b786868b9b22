//! A source's animations as exact clips, which is where `bake`, `retarget` and `perform` all start.

use anim_scene::Motion;
use anim_scene::NoteCode;
use clip_format::{Event, MuscleClip, Touch};
use muscle_space::Rig;
use retarget::BakeSettings;

use super::capture::Capture;
use super::{edits, footing};
use crate::error::Blame;
use crate::manifest::Cut;
use crate::notes::Notes;
use crate::report::{ClipReport, Concern};
use crate::{Cause, Error, JobOptions, Source, SourceKind, When};

/// One animation of a source, as an exact clip.
#[derive(Clone)]
pub(crate) struct BakedClip {
    pub clip: MuscleClip,
    /// The rig that it was baked on. A stored clip has none of its own, and is judged on another.
    pub rig: Rig,
    pub report: ClipReport,
    /// How much later than its file's first frame it begins.
    pub start_s: f64,
}

impl BakedClip {
    pub(crate) fn of_capture(capture: &Capture, baking: &BakeSettings, notes: &mut Notes) -> Result<Self, Cause> {
        let mut baking = baking.clone();
        baking.contacts = Some(capture.contacts.clone());
        baking.keep_heights = capture.keeps_heights;
        baking.profile = capture.profile;
        let baked = retarget::bake(&capture.rig, &capture.motion, &baking)?;
        footing::note_levelling(&capture.motion.name, baked.levelled_m, capture.rig.size(), notes);
        let skipped_frames = (capture.skipped_s * capture.motion.rate().hertz()).round() as usize;
        let report = ClipReport::of_clip(&baked.clip).with_losses(baked.losses, skipped_frames);
        let mut info = baked.clip.info().clone();
        info.touches.clone_from(&capture.touches);
        let clip = baked.clip.with_info(info)?;
        Ok(Self { clip, rig: capture.rig.clone(), report, start_s: capture.skipped_s })
    }

    /// A clip that was cut from `capture` has only the losses of its own frames.
    pub(super) fn with_own_losses(self, capture: &Capture, baking: &BakeSettings) -> Result<Self, Cause> {
        let (Capture { rig, motion, .. }, count) = (capture, self.clip.frame_count());
        if count == motion.frame_count() || self.report.losses.is_empty() {
            return Ok(self);
        }
        let (frames_in, cut_s) =
            (|time_s: f64| (time_s * motion.rate().hertz()).round() as usize, self.start_s - capture.skipped_s);
        let part = Motion::record(&motion.name, motion.rate(), count, rig.skeleton(), |frame, pose| {
            motion.write_local_pose(rig.skeleton(), frames_in(cut_s) + frame, pose);
        })?;
        let mut baking = baking.clone();
        baking.contacts = Some(capture.contacts.delayed(-cut_s));
        baking.profile = capture.profile;
        let losses = retarget::bake(rig, &part, &baking)?.losses;
        let are_in_tracks = self.report.losses[0].is_in_tracks;
        let report = self.report.with_losses(losses, frames_in(self.start_s));
        Ok(Self { report, ..self }.with_losses_marked(are_in_tracks))
    }

    /// Touches are found before any edit, so that a part of a clip has those that the whole has.
    pub(crate) fn with_touches(self, are_wanted: bool) -> Result<Self, Cause> {
        let touches = (are_wanted && self.clip.info().touches.is_none()).then(|| body_fit::find_touches(&self.clip));
        Ok(Self { clip: touched(self.clip, touches)?, ..self })
    }

    /// A stored clip under its file's name, with what it lacks found on `character`, or else on a plain adult.
    pub(crate) fn of_stored(source: &Source, clip: MuscleClip, character: Option<&Rig>) -> Result<Self, Error> {
        let mut info = clip.info().clone();
        let rate = source.options.source_fps.unwrap_or(info.rate);
        let of_touches = info.touches.iter_mut().flatten().flat_map(|touch| [&mut touch.start_s, &mut touch.end_s]);
        let times_s = info.events.iter_mut().map(|event| &mut event.time_s).chain(of_touches);
        times_s.for_each(|time_s| *time_s *= (info.rate.hertz() / rate.hertz()) as f32);
        info.profile.kind = source.options.source_kind.unwrap_or(info.profile.kind);
        if source.options.lift != When::Needed {
            info.profile.mending.lift = source.options.lift;
        }
        info.name = source.file.stem();
        info.rate = rate;
        let mut clip = clip.with_info(info).blame(source.path())?;
        let labels = source.labels(clip.duration_s())?;
        let rig = character.cloned().unwrap_or_else(Rig::standard);
        let first = clip.frame(0);
        if first.pose.pelvis.is_none() && first.pose.goals.is_some() {
            clip = clip_edit::with_pelvis(&clip, &rig).blame(source.path())?;
        }
        let contacts = labels.as_ref().and_then(|labels| labels.contacts.as_ref());
        if contacts.is_some() || first.grounding.is_none() {
            clip = clip_edit::with_contacts(&clip, &rig, contacts).blame(source.path())?;
        }
        if clip.info().profile.kind != SourceKind::Authored {
            clip = clip.unkeyed();
        } else if labels.as_ref().is_some_and(|labels| labels.touches.is_some()) {
            clip = clip.without_skin();
        }
        let clip = touched(clip, labels.and_then(|labels| labels.touches)).blame(source.path())?;
        Ok(Self { report: ClipReport::of_clip(&clip), clip, rig, start_s: 0.0 })
    }

    /// It under its own direction and that of its character.
    pub(crate) fn directed(mut self, options: &JobOptions, character: Option<&Rig>) -> Result<Self, Cause> {
        let own = character.map(|rig| rig.description().settings.direction.clone()).unwrap_or_default();
        let direction = own.and(&options.direction);
        if !direction.is_empty() {
            self.clip = clip_edit::directed(&self.clip, &direction)?;
        }
        Ok(self)
    }

    pub(super) fn edited(self, cut: &Cut, notes: &mut Notes) -> Result<Self, Cause> {
        // Events are added last, so that one that a trim would lose is not lost in silence.
        let mut concerns = Vec::new();
        let (clip, start_s) = edits::apply(self.clip, self.start_s, &cut.options, &mut concerns, notes)?;
        let mut info = clip.info().clone();
        info.name = cut.name.clone().unwrap_or(info.name);
        let (end_s, slack_s) = (start_s + clip.duration_s(), info.rate.step_s());
        for Event { name, time_s, .. } in &cut.events {
            let time_s = f64::from(*time_s);
            if !(start_s - slack_s..=end_s + slack_s).contains(&time_s) {
                return Err(Cause::EventOutside { name: name.clone(), time_s, start_s, end_s });
            }
            info.events.push(Event::new(name, (time_s.clamp(start_s, end_s) - start_s) as f32));
        }
        let clip = edits::paced(clip.with_info(info)?, &cut.options)?;
        Ok(Self {
            report: ClipReport {
                losses: self.report.losses,
                concerns: Concern::ranked(concerns),
                ..ClipReport::of_clip(&clip)
            },
            clip,
            rig: self.rig,
            start_s,
        })
    }
}

/// The clip with these touches, or with its own if there are none.
fn touched(clip: MuscleClip, touches: Option<Vec<Touch>>) -> Result<MuscleClip, Cause> {
    let mut info = clip.info().clone();
    info.touches = touches.or(info.touches);
    Ok(clip.with_info(info)?)
}

/// Tells of the sections that a stored clip `had`, and that `clip` has lost.
pub(crate) fn note_lost_sections(had: usize, clip: &MuscleClip, notes: &mut Notes) {
    if clip.unknown_section_count() < had {
        let text = format!(
            "its {had} unknown sections would not fit the changed frames, and are dropped; a later release may know them"
        );
        notes.add(NoteCode::SectionsDropped, text);
    }
}
