//! An input, with what the user says of it, and opening it.

use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anim_math::FrameRate;
use anim_scene::{Motion, Scene, SourceKind};
use rig_detect::Direction;

use crate::document::{Content, Document};
use crate::error::Blame;
use crate::formats::reading::Reader;
use crate::report::Report;
use crate::{Cause, Error, File, Mending, labels};

/// So few frames may be poses that are held for seconds each.
const SLOW_FRAMES: usize = 10;

/// A motion or a character, with what the user says of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Source {
    /// The file itself.
    pub file: File,
    /// A rig file that corrects or replaces the rig that would be found.
    pub rig: Option<File>,
    /// A label file that replaces the contacts that would be found, and the touches too if it has a column for them.
    pub contacts: Option<File>,
    /// The one animation to take. Without it, a job takes them all, or asks if it can't.
    pub animation: Option<String>,
    /// Any joint of the figure to take, or one that it hangs from, in a file that has several.
    pub figure: Option<String>,
    /// The file's up axis, in place of the one that would be found.
    pub up: Option<Direction>,
    /// The rate at which its frames are played, in place of the file's own.
    pub rate: Option<FrameRate>,
    /// Make no floor level, and keep every contact at its own height.
    pub keep_heights: bool,
    /// How its motion was made, in place of the kind that would be found.
    pub kind: Option<SourceKind>,
    /// What is done for a motion that shakes, tilts, stays on the spot or drags its feet.
    pub mending: Mending,
    /// Follow a glTF's links to files outside its own folder.
    pub allow_outside_files: bool,
    /// For a manifest, the clips to take, if not all.
    pub(crate) listed: Option<Range<usize>>,
    /// It stands in for the file's bytes.
    pub(crate) scene: Option<Scene>,
    /// The files that it may link to. Without them, links lead to the disk.
    linked: Option<Arc<[File]>>,
}

impl Source {
    /// A file of which nothing more is said. What it links to, such as a glTF's buffers, is read from the disk.
    pub fn new(file: File) -> Self {
        Self {
            file,
            rig: None,
            contacts: None,
            animation: None,
            figure: None,
            up: None,
            rate: None,
            keep_heights: false,
            kind: None,
            mending: Mending::default(),
            allow_outside_files: false,
            listed: None,
            scene: None,
            linked: None,
        }
    }

    /// A file for which no job touches the disk. What it links to is looked for among `linked`, by path.
    pub fn in_memory(file: File, linked: impl IntoIterator<Item = File>) -> Self {
        Self { linked: Some(linked.into_iter().collect()), ..Self::new(file) }
    }

    /// A scene that is in no file. Only its first motion is taken, and messages call it by that one's name.
    pub fn of_scene(scene: Scene) -> Self {
        let path = scene.motions.first().map_or("skeleton", |motion| &motion.name).into();
        Self { scene: Some(scene), ..Self::new(File { path, bytes: Vec::new() }) }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.file.path
    }

    pub(crate) fn is_in_memory(&self) -> bool {
        self.linked.is_some()
    }

    pub(crate) fn path_beside(&self, relative: &Path) -> PathBuf {
        self.path().parent().unwrap_or(Path::new("")).join(relative)
    }

    /// The file that a link of this one leads to. Its own links are followed in the same way.
    pub(crate) fn beside(&self, relative: &Path) -> Result<Self, Error> {
        let path = self.path_beside(relative);
        let file = match &self.linked {
            None => File::read(path)?,
            Some(linked) => {
                let missing = || Error::new(&path, Cause::Read(ErrorKind::NotFound.into()));
                linked.iter().find(|file| file.is_at(&path)).ok_or_else(missing)?.clone()
            }
        };
        Ok(Self { linked: self.linked.clone(), allow_outside_files: self.allow_outside_files, ..Self::new(file) })
    }

    pub(crate) fn open(&self, report: &mut Report) -> Result<Content, Error> {
        let content = Reader::of(self).and_then(|reader| (reader.read)(self)).blame(self.path())?;
        let mut notes = report.about(self.path());
        match &content {
            Content::Skeletal(document) => document.scene.notes.iter().for_each(|note| notes.pass_on(note)),
            Content::Clip(clip) => {
                let names_another = |name: &String| *name != clip.info().name && *name != self.file.stem();
                let of_skeleton = self.rig.is_some() || self.figure.is_some() || self.up.is_some();
                if of_skeleton || self.animation.as_ref().is_some_and(names_another) {
                    let text = "a clip has no skeleton and one animation, so a rig file, a figure, an up axis or an \
                                animation's name has no effect";
                    notes.add("option-unused", text);
                }
                if let Some(name) = clip.curve_names().next() {
                    let more = clip.curve_names().count() - 1;
                    notes.add(
                        "curves-unused",
                        format!("curves that are not muscles move no bone: {name:?}, and {more} more"),
                    );
                }
            }
        }
        Ok(content)
    }

    /// The file, which must have a skeleton. `clip` says what a muscle clip would be, and what to do with one.
    pub(crate) fn open_skeletal(&self, clip: &'static str, report: &mut Report) -> Result<Document, Error> {
        match self.open(report)? {
            Content::Skeletal(document) => Ok(*document),
            Content::Clip(_) => {
                Err(Error::new(self.path(), Cause::WrongKind { found: clip, wanted: "a file with a skeleton" }))
            }
        }
    }

    /// One animation of its document, at the rate that the user says it has.
    pub(crate) fn take_motion(
        &self,
        document: &mut Document,
        index: usize,
        report: &mut Report,
    ) -> Result<Motion, Error> {
        let motion = document.take_motion(index).blame(self.path())?;
        if let Some(rate) = self.rate {
            return Ok(motion.retimed(rate));
        }
        if motion.rate().hertz() < 1.0 && motion.frame_count() > SLOW_FRAMES {
            let text = format!(
                "each frame lasts {:.0} s, which may be a slip; --source-fps gives the true rate",
                motion.rate().step_s()
            );
            report.about(self.path()).add("slow-frames", text);
        }
        Ok(motion)
    }

    pub(crate) fn labels(&self, duration_s: f64) -> Result<Option<labels::LabelFile>, Error> {
        self.contacts.as_ref().map(|file| labels::read(&file.bytes, duration_s).blame(&file.path)).transpose()
    }
}
