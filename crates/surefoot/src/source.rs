//! An input, with what the user says of it.

use gltf_io::ReadSettings;
use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anim_scene::Scene;

use crate::error::Blame;
use crate::progress::{Progress, Stage, Watcher};
use crate::{Cause, Error, File, JobOptions, labels};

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
    /// What is done with its motion.
    pub options: JobOptions,
    /// It is told of each stage of a job, and may cancel that.
    pub watcher: Option<Watcher>,
    /// Follow its links to files outside its own folder.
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
            options: JobOptions::default(),
            watcher: None,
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

    /// The same with other options.
    #[must_use]
    pub fn with(mut self, change: impl FnOnce(&mut JobOptions)) -> Self {
        change(&mut self.options);
        self
    }

    /// Tells its watcher that a stage begins.
    pub(crate) fn begin(&self, stage: Stage, clip: &str) -> Result<(), Cause> {
        let progress = Progress { file: self.path(), clip, stage };
        let is_cancelled = self.watcher.as_ref().is_some_and(|watcher| (watcher.0)(progress).is_break());
        if is_cancelled { Err(Cause::Cancelled) } else { Ok(()) }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.file.path
    }

    pub(crate) fn is_in_memory(&self) -> bool {
        self.linked.is_some()
    }

    /// Those that it may link to, if it is in memory.
    pub(crate) fn files_in_memory(&self) -> &[File] {
        self.linked.as_deref().unwrap_or_default()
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
        Ok(Self {
            linked: self.linked.clone(),
            watcher: self.watcher.clone(),
            allow_outside_files: self.allow_outside_files,
            ..Self::new(file)
        })
    }

    /// The files in a folder that a link of this one leads to, in order of name. `None` if that is no folder.
    pub(crate) fn listing(&self, relative: &Path) -> Option<Vec<PathBuf>> {
        let folder = self.path_beside(relative);
        let mut names: Vec<PathBuf> = match &self.linked {
            None => std::fs::read_dir(folder.join(".")).ok()?.flatten().map(|entry| entry.file_name().into()).collect(),
            Some(linked) => {
                let inside = |file: &File| {
                    file.path.file_name().filter(|name| file.is_at(&folder.join(name))).map(PathBuf::from)
                };
                Some(Vec::from_iter(linked.iter().filter_map(inside))).filter(|names| !names.is_empty())?
            }
        };
        names.sort();
        Some(names.into_iter().map(|name| relative.join(name)).collect())
    }

    /// Where on the disk its buffers and images may come from.
    pub(crate) fn folder(&self) -> ReadSettings {
        let mut settings = ReadSettings::default();
        settings.folder = self.path().parent().map(Into::into);
        settings.allow_outside_files = self.allow_outside_files;
        settings
    }

    /// A buffer or an image that it names, if that is there and may be read.
    pub(crate) fn linked(&self, relative: &Path) -> Option<Vec<u8>> {
        if self.is_in_memory() { Some(self.beside(relative).ok()?.file.bytes) } else { self.folder().linked(relative) }
    }

    pub(crate) fn labels(&self, duration_s: f64) -> Result<Option<labels::LabelFile>, Error> {
        self.contacts.as_ref().map(|file| labels::read(&file.bytes, duration_s).blame(&file.path)).transpose()
    }
}
