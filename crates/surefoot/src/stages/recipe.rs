//! Takes every clip of a source through the stages. A file is read and baked once, however many clips are cut from it.

use std::collections::HashMap;
use std::rc::Rc;

use anim_scene::NoteCode;
use anim_scene::Scene;
use clip_format::MuscleClip;
use retarget::BakeSettings;
use rig_detect::Detected;

use super::capture::Capture;
use super::clip::{BakedClip, note_lost_sections};
use super::own_copy;
use super::tracks::SourceShape;
use crate::document::{Content, Document};
use crate::error::Blame;
use crate::manifest::{self, Cut};
use crate::notes::{Notes, listed};
use crate::progress::Stage;
use crate::report::Report;
use crate::{Cause, ClipFormat, Error, JobOptions, Source};

/// How clips are made.
#[derive(Clone, Copy, Default)]
pub(crate) struct Recipe<'a> {
    /// The character that they are for, if there is one yet.
    pub character: Option<&'a Detected>,
    pub purpose: Purpose,
    /// Whether a clip comes with its [`Original`], which is as large as itself.
    pub keeps_original: bool,
    /// Says by their names which of a source's clips are made, if not all.
    pub wants: Option<&'a dyn Fn(&str) -> bool>,
}

/// What a clip is for. Goals and touches take time, so a clip only gets those that will be used.
#[derive(Clone, Copy, Default)]
pub(crate) enum Purpose {
    #[default]
    RunTime,
    Moves,
    Retarget,
    /// As for retargeting, but not directed yet.
    Together,
    Store(ClipFormat),
}

/// What a clip holds beyond its poses and contacts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Parts {
    goals: bool,
    translation: bool,
    touches: bool,
    tracks: bool,
}

impl Parts {
    fn of(purpose: Purpose, options: &JobOptions) -> Self {
        let translation = options.translation;
        match purpose {
            Purpose::RunTime => Self { goals: true, translation, touches: false, tracks: false },
            Purpose::Moves => Self { goals: false, translation: false, touches: false, tracks: false },
            Purpose::Retarget | Purpose::Together => {
                Self { goals: options.needs_goals(), translation, touches: options.fits_body(), tracks: true }
            }
            Purpose::Store(ClipFormat::Unity) => {
                Self { goals: !options.no_goals, translation: false, touches: false, tracks: false }
            }
            Purpose::Store(ClipFormat::Muscle | ClipFormat::Graph) => {
                Self { goals: !options.no_goals, translation, touches: true, tracks: true }
            }
        }
    }

    fn baking(self) -> BakeSettings {
        let mut baking = BakeSettings::default();
        baking.goals = self.goals;
        baking.translation = self.translation;
        baking
    }
}

/// A clip that is ready, with where it came from.
pub(crate) struct Made<'a> {
    pub baked: BakedClip,
    pub source: &'a Source,
    /// The clip's own, which a manifest may have changed.
    pub options: &'a JobOptions,
    pub original: Option<Original<'a>>,
}

/// What a clip was baked from.
pub(crate) struct Original<'a> {
    pub scene: &'a Scene,
    pub capture: &'a Capture,
}

/// One animation before any edit. A stored clip has no capture.
type Uncut = (BakedClip, Option<Rc<Capture>>);

/// A file that has been read.
struct Opened {
    content: Content,
    /// The animations that later clips are cut from, by their index.
    uncut: HashMap<(usize, Parts), Uncut>,
    shape: SourceShape,
}

impl Recipe<'_> {
    /// Gives what `finish` makes of each chosen animation of `source`, or of each clip that it lists.
    ///
    /// A clip that fails gets a note and stops no other. If all do, the first one's error is returned.
    pub(crate) fn each_clip<T>(
        &self,
        source: &Source,
        report: &mut Report,
        finish: impl FnMut(Made, &mut Notes) -> Result<T, Cause>,
    ) -> Result<Vec<T>, Error> {
        self.clips(source, false, report, finish)
    }

    /// [`each_clip`](Self::each_clip) for a source that must have only one.
    pub(crate) fn only_clip<T>(
        &self,
        source: &Source,
        report: &mut Report,
        finish: impl FnMut(Made, &mut Notes) -> Result<T, Cause>,
    ) -> Result<T, Error> {
        let mut clips = self.clips(source, true, report, finish)?;
        clips.pop().filter(|_| clips.is_empty()).ok_or(Cause::SeveralMotions).blame(source.path())
    }

    fn clips<T>(
        &self,
        source: &Source,
        only_one: bool,
        report: &mut Report,
        mut finish: impl FnMut(Made, &mut Notes) -> Result<T, Cause>,
    ) -> Result<Vec<T>, Error> {
        let cuts = manifest::cuts_of(source)?;
        let last_uses = manifest::last_uses(&cuts);
        let (mut files, mut outcomes) = (HashMap::new(), Vec::new());
        for (index, cut) in cuts.iter().enumerate() {
            let (file, mut opened) = match files.remove(&cut.reading) {
                Some(known) => known,
                None => {
                    let file = cut.open(source)?;
                    let opened =
                        Opened { content: file.open(report)?, uncut: HashMap::new(), shape: SourceShape::default() };
                    (file, opened)
                }
            };
            let is_needed_again = last_uses[index] > index;
            for animation in opened.animations(source, &file, cut, only_one)? {
                let name = opened.name_of(animation, &file, cut);
                if self.wants.is_some_and(|wants| !wants(&name)) {
                    continue;
                }
                let key = (animation, Parts::of(self.purpose, &cut.options));
                let outcome = self.uncut(&file, &mut opened, key, is_needed_again, report).and_then(|uncut| {
                    let mut notes = report.about(file.path()).of_clip(&name);
                    self.cut(uncut, &file, &opened, cut, &mut notes, &mut finish).blame(file.path())
                });
                match outcome {
                    Err(error) if matches!(*error.cause, Cause::Cancelled) => return Err(error),
                    outcome => outcomes.push((name, outcome)),
                }
            }
            if is_needed_again {
                files.insert(&cut.reading, (file, opened));
            }
        }
        without_failures(outcomes, report)
    }

    fn uncut(
        &self,
        file: &Source,
        opened: &mut Opened,
        key @ (animation, parts): (usize, Parts),
        is_needed_again: bool,
        report: &mut Report,
    ) -> Result<Uncut, Error> {
        let uncut = match (opened.uncut.remove(&key), &mut opened.content) {
            (Some(known), _) => known,
            (None, Content::Clip(clip)) => {
                let rig = self.character.map(|character| &character.rig);
                let stored = BakedClip::of_stored(file, MuscleClip::clone(clip), rig)?;
                note_lost_sections(clip.unknown_section_count(), &stored.clip, &mut report.about(file.path()));
                (stored.with_touches(parts.touches).blame(file.path())?, None)
            }
            (None, Content::Skeletal(document)) => {
                let capture = Capture::of(file, document, animation, self.character, report)?;
                file.begin(Stage::Bake, &capture.motion.name).blame(file.path())?;
                let mut notes = report.about(file.path()).of_clip(&capture.motion.name);
                own_copy::other_channels(document, animation, None, &mut notes);
                let mut baked = BakedClip::of_capture(&capture, &parts.baking(), &mut notes);
                if parts.tracks {
                    baked = baked.and_then(|baked| baked.with_tracks(document, animation, &capture, &mut opened.shape));
                } else if matches!(self.purpose, Purpose::RunTime) {
                    baked = baked.and_then(|baked| baked.with_root(&capture));
                }
                let baked = baked.and_then(|baked| baked.with_touches(parts.touches)).blame(file.path())?;
                (baked, Some(capture.into()))
            }
        };
        if is_needed_again {
            opened.uncut.insert(key, uncut.clone());
        }
        Ok(uncut)
    }

    fn cut<T>(
        &self,
        (uncut, mut capture): Uncut,
        file: &Source,
        opened: &Opened,
        cut: &Cut,
        notes: &mut Notes,
        finish: impl FnOnce(Made, &mut Notes) -> Result<T, Cause>,
    ) -> Result<T, Cause> {
        let sections = uncut.clip.unknown_section_count();
        let mut baked = uncut.edited(cut, notes)?;
        note_lost_sections(sections, &baked.clip, notes);
        if let Some(capture) = &capture {
            baked = baked.with_own_losses(capture, &Parts::of(self.purpose, &cut.options).baking())?;
        }
        if let (Purpose::Retarget, Some(character)) = (self.purpose, self.character) {
            baked = baked.directed(&cut.options, Some(&character.rig))?;
        }
        capture.take_if(|_| !self.keeps_original);
        let original = capture.as_deref().zip(opened.document());
        let original = original.map(|(capture, document)| Original { scene: &document.scene, capture });
        finish(Made { baked, source: file, options: &cut.options, original }, notes)
    }
}

impl Opened {
    /// `None` for a stored clip.
    fn document(&self) -> Option<&Document> {
        if let Content::Skeletal(document) = &self.content { Some(document) } else { None }
    }

    fn animations(&self, source: &Source, file: &Source, cut: &Cut, only_one: bool) -> Result<Vec<usize>, Error> {
        let Some(document) = self.document() else { return Ok(vec![0]) };
        let chosen = file.animations_called(cut.options.animation.as_ref(), document)?;
        // A name, and a file of labels, can each be of one animation only.
        if chosen.len() > 1 && (only_one || cut.name.is_some() || file.contacts.is_some()) {
            let names = Vec::from_iter(chosen.iter().map(|&index| document.animation_names()[index].clone()));
            if let Some(name) = &cut.name {
                let cause = format!("one name, {name:?}, is given to {}", listed(&names).unwrap_or_default());
                return Err(Error::new(source.path(), Cause::Manifest { line: cut.line, cause }));
            }
            return Err(Error::new(file.path(), Cause::SeveralAnimations { names }));
        }
        Ok(chosen)
    }

    fn name_of(&self, animation: usize, file: &Source, cut: &Cut) -> String {
        let own = || self.document().map_or(file.file.stem(), |document| document.name_of(animation).into());
        cut.name.clone().unwrap_or_else(own)
    }
}

/// What was done, of clips that come with their names.
fn without_failures<T>(outcomes: Vec<(String, Result<T, Error>)>, report: &mut Report) -> Result<Vec<T>, Error> {
    let (is_alone, has_any) = (outcomes.len() == 1, outcomes.iter().any(|(_, outcome)| outcome.is_ok()));
    let mut done = Vec::new();
    for (name, outcome) in outcomes {
        match outcome {
            Ok(clip) => done.push(clip),
            Err(error) if is_alone => return Err(error),
            Err(Error { path, cause }) if !has_any => return Err(Error::new(&path, Cause::InClip { name, cause })),
            Err(Error { path, cause }) => {
                report.about(&path).of_clip(&name).add(NoteCode::ClipFailed, format!("{name:?} is left out: {cause}"))
            }
        }
    }
    Ok(done)
}
