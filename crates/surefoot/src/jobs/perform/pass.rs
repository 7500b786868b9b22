//! One pass of recording, which adds one track to a take.

use std::path::{Path, PathBuf};

use controller::SkillOptions;
use puppetry::recording::{HEADER, Recorded};

use super::cast::Activity;
use crate::disk::journal::{self, Journal};
use crate::take::overdub::Overdub;
use crate::take::pads::Press;
use crate::take::{MOST_FRAMES, Take};
use crate::{Cause, Error, File, Source};

/// A crash loses at most this much, and the time that a save takes.
const SAVE_EVERY_S: f64 = 0.4;

/// The new take, which all passes add to.
pub(super) struct Reel {
    pub path: PathBuf,
    /// For its streams, and for copies of the clips that were in memory.
    folder: PathBuf,
    /// What has been made so far, with the take first.
    pub files: Vec<PathBuf>,
    passes: usize,
}

impl Reel {
    pub(super) fn new(path: &Path) -> Self {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let folder = journal::free_name(&path.with_file_name(format!("{stem}-files")));
        Self { path: path.into(), folder, files: Vec::new(), passes: 0 }
    }

    /// A file of its folder, as the take names it.
    fn name_of(&self, file: &str) -> String {
        format!("{}/{file}", self.folder.file_name().unwrap_or_default().to_string_lossy())
    }
}

pub(super) struct Pass {
    pub name: String,
    pub activity: Activity,
    has_anything: bool,
    overdub: Overdub,
    journal: Journal,
    path: PathBuf,
    /// The stream's file, how the take names that, and how much has gone into it.
    stream_path: PathBuf,
    stream_name: String,
    stream_bytes: u64,
    unsaved: Vec<u8>,
    saved_s: f64,
    /// The take's duration so far, and the most that it may have.
    duration_s: f64,
    longest_s: f64,
}

impl Pass {
    pub(super) fn begin(reel: &mut Reel, source: &Source, take: &Take) -> Result<Self, Error> {
        let way = journal::way_between(&reel.path, source.path())?;
        let moved = |path: &str| match source.is_in_memory() {
            true => reel.name_of(path),
            false => way.join(saved_text::path(path)).to_string_lossy().replace('\\', "/"),
        };
        let name = format!("Pass {}", take.tracks.iter().filter(|track| track.name.starts_with("Pass ")).count() + 1);
        let overdub = Overdub::new(&saved_text::decode(&source.file.bytes), take, &name, &moved);
        let duration_s = take.duration_s.unwrap_or(0.0);
        if reel.files.is_empty() {
            journal::create(&reel.path, overdub.text(duration_s).as_bytes())?;
            reel.files.push(reel.path.clone());
            for File { path, bytes } in source.files_in_memory() {
                journal::create(&reel.folder.join(path), bytes)?;
                reel.files.push(reel.folder.join(path));
            }
        }
        let stream_file = format!("pass-{}.vmc", reel.passes + 1);
        let stream_path = reel.folder.join(&stream_file);
        Ok(Self {
            name,
            activity: Activity::default(),
            has_anything: false,
            overdub,
            journal: Journal::new(&reel.path, &stream_path),
            path: reel.path.clone(),
            stream_path,
            stream_name: reel.name_of(&stream_file),
            stream_bytes: 0,
            unsaved: Vec::new(),
            saved_s: f64::MIN,
            duration_s,
            longest_s: MOST_FRAMES / take.rate.hertz(),
        })
    }

    pub(super) fn add_press(&mut self, press: Press, pad: &str) {
        self.overdub.add_press(press, pad);
        self.activity.add(press.at_s, press.at_s);
        self.has_anything = true;
    }

    /// `options` are those of the performer.
    pub(super) fn add_pose(&mut self, pose: &Recorded, options: &SkillOptions) {
        if self.stream_bytes == 0 && self.unsaved.is_empty() {
            self.overdub.add_stream(&self.stream_name, options);
            self.unsaved.extend(HEADER);
        }
        pose.write(&mut self.unsaved);
        self.activity.add(pose.time_s, pose.time_s);
        self.has_anything = true;
    }

    /// `time_s` is the take's, and `now_s` the caller's.
    pub(super) fn save_if_due(&mut self, time_s: f64, now_s: f64) -> Result<(), Error> {
        if !self.has_anything || now_s - self.saved_s < SAVE_EVERY_S {
            return Ok(());
        }
        self.saved_s = now_s;
        self.save(time_s)?;
        let is_full = time_s >= self.longest_s || self.stream_bytes > File::MAX_BYTES / 10 * 9;
        if is_full { Err(Error::new(&self.path, Cause::TakeFull)) } else { Ok(()) }
    }

    fn save(&mut self, time_s: f64) -> Result<(), Error> {
        self.stream_bytes += self.unsaved.len() as u64;
        self.duration_s = self.duration_s.max(time_s).min(self.longest_s);
        self.journal.save(std::mem::take(&mut self.unsaved), self.overdub.text(self.duration_s))
    }

    /// Whether it has added a track. A take that has none of ours is taken away again.
    pub(super) fn finish(mut self, reel: &mut Reel, time_s: f64) -> Result<bool, Error> {
        if self.has_anything {
            reel.passes += 1;
            self.save(time_s)?;
            self.journal.close()?;
            reel.files.extend((self.stream_bytes > 0).then_some(self.stream_path));
        } else if reel.passes == 0 {
            journal::discard(&std::mem::take(&mut reel.files));
        }
        Ok(self.has_anything)
    }
}
