//! Takes every clip of a source through the stages. A file is read and baked once, however many clips are cut from it.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use anim_scene::Scene;
use retarget::BakeSettings;
use rig_detect::Detected;

use super::capture::Capture;
use super::clip::{BakedClip, note_lost_sections};
use super::own_copy;
use crate::document::{Content, Document};
use crate::error::Blame;
use crate::manifest::{self, Cut, Wishes};
use crate::notes::Notes;
use crate::report::Report;
use crate::{Cause, Edits, Error, Source};

/// How clips are made.
#[derive(Default)]
pub(crate) struct Recipe<'a> {
    /// The character that they are for, if there is one yet.
    pub character: Option<&'a Detected>,
    pub baking: BakeSettings,
    pub edits: Edits,
    /// Whether a clip gets its touches. It takes time, so only a clip that is stored or fitted does.
    pub stores_touches: bool,
    /// Whether a clip comes with its [`Original`], which is as large as itself.
    pub keeps_original: bool,
}

/// A clip that is ready, with where it came from.
pub(crate) struct Made<'a> {
    pub baked: BakedClip,
    pub path: &'a Path,
    /// What a manifest says of it.
    pub wishes: &'a Wishes,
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
    /// `None` for a stored clip.
    document: Option<Box<Document>>,
    /// The animations that later clips are cut from, by their index.
    uncut: HashMap<usize, Uncut>,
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
            let (file, mut opened) = match files.remove(&cut.file) {
                Some(known) => known,
                None => {
                    let file = cut.open(source)?;
                    let opened = self.open(&file, report)?;
                    (file, opened)
                }
            };
            let is_needed_again = last_uses[index] > index;
            for animation in opened.animations(&file, cut, only_one)? {
                let outcome = self.uncut(&file, &mut opened, animation, is_needed_again, report).and_then(|uncut| {
                    let mut notes = report.about(file.path());
                    self.cut(uncut, &file, &opened, &cut.wishes, &mut notes, &mut finish).blame(file.path())
                });
                outcomes.push((opened.name_of(animation, &file, cut), outcome));
            }
            if is_needed_again {
                files.insert(&cut.file, (file, opened));
            }
        }
        without_failures(outcomes, report)
    }

    fn open(&self, file: &Source, report: &mut Report) -> Result<Opened, Error> {
        Ok(match file.open(report)? {
            Content::Skeletal(document) => Opened { document: Some(document), uncut: HashMap::new() },
            Content::Clip(clip) => {
                let sections = clip.unknown_section_count();
                let stored = BakedClip::of_stored(file, *clip, self.character.map(|character| &character.rig))?;
                note_lost_sections(sections, &stored.clip, &mut report.about(file.path()));
                let stored = stored.with_touches(self.stores_touches).blame(file.path())?;
                Opened { document: None, uncut: HashMap::from([(0, (stored, None))]) }
            }
        })
    }

    fn uncut(
        &self,
        file: &Source,
        opened: &mut Opened,
        animation: usize,
        is_needed_again: bool,
        report: &mut Report,
    ) -> Result<Uncut, Error> {
        let uncut = match (opened.uncut.remove(&animation), &mut opened.document) {
            (Some(known), _) => known,
            (None, None) => return Err(Error::new(file.path(), Cause::NoMotion)),
            (None, Some(document)) => {
                let capture = Capture::of(file, document, animation, self.character, &Default::default(), report)?;
                let mut notes = report.about(file.path());
                own_copy::other_channels(document, animation, None, &mut notes);
                let baked = BakedClip::of_capture(&capture, &self.baking, &mut notes);
                let baked = baked.and_then(|baked| baked.with_touches(self.stores_touches)).blame(file.path())?;
                (baked, Some(capture.into()))
            }
        };
        if is_needed_again {
            opened.uncut.insert(animation, uncut.clone());
        }
        Ok(uncut)
    }

    fn cut<T>(
        &self,
        (uncut, mut capture): Uncut,
        file: &Source,
        opened: &Opened,
        wishes: &Wishes,
        notes: &mut Notes,
        finish: impl FnOnce(Made, &mut Notes) -> Result<T, Cause>,
    ) -> Result<T, Cause> {
        let sections = uncut.clip.unknown_section_count();
        let mut baked = uncut.edited(self.edits, wishes, notes)?;
        note_lost_sections(sections, &baked.clip, notes);
        if let Some(capture) = &capture {
            baked = baked.with_own_losses(capture, &self.baking)?;
        }
        capture.take_if(|_| !self.keeps_original);
        let original = capture.as_deref().zip(opened.document.as_ref());
        let original = original.map(|(capture, document)| Original { scene: &document.scene, capture });
        finish(Made { baked, path: file.path(), wishes, original }, notes)
    }
}

impl Opened {
    fn animations(&self, file: &Source, cut: &Cut, only_one: bool) -> Result<Vec<usize>, Error> {
        let Some(document) = &self.document else { return Ok(vec![0]) };
        let chosen = file.animations_called(cut.animation.as_ref().or(file.animation.as_ref()), document)?;
        // A name, and a file of labels, can each be of one animation only.
        if chosen.len() > 1 && (only_one || cut.wishes.name.is_some() || file.contacts.is_some()) {
            let names = document.animation_names().to_vec();
            return Err(Error::new(file.path(), Cause::SeveralAnimations { names }));
        }
        Ok(chosen)
    }

    fn name_of(&self, animation: usize, file: &Source, cut: &Cut) -> String {
        let own = || self.document.as_ref().map_or(file.file.stem(), |document| document.name_of(animation).into());
        cut.wishes.name.clone().unwrap_or_else(own)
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
                report.about(&path).add("clip-failed", format!("{name:?} is left out: {cause}"))
            }
        }
    }
    Ok(done)
}
