//! Files that grow while a performance goes on, and that a crash leaves readable.

use super::folder_of;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread::JoinHandle;

use crate::error::Blame;
use crate::{Cause, Error};

/// `path` if nothing is there, and otherwise the same with the lowest number after its stem that is free.
pub fn free_name(path: &Path) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let ending = path.extension().map_or(String::new(), |ending| format!(".{}", ending.to_string_lossy()));
    let numbered = (2..).map(|number: u64| path.with_file_name(format!("{stem}-{number}{ending}")));
    [path.into()].into_iter().chain(numbered).find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}

/// Takes the files of a recording away, and the folder of the last if that leaves it empty.
pub fn discard(files: &[PathBuf]) {
    // What can't be removed does no harm.
    files.iter().for_each(|file| drop(std::fs::remove_file(file)));
    let _ = files.iter().skip(1).last().and_then(|file| file.parent()).map(std::fs::remove_dir);
}

/// From the folder of one file, which is made if need be, to that of another.
pub(crate) fn way_between(from: &Path, to: &Path) -> Result<PathBuf, Error> {
    let start = std::fs::create_dir_all(folder_of(from)).and_then(|()| folder_of(from).canonicalize());
    let end = folder_of(to).canonicalize().map_err(Cause::Read).blame(to)?;
    Ok(pathdiff::diff_paths(&end, start.map_err(Cause::Write).blame(from)?).unwrap_or(end))
}

/// Writes a file where there is none.
pub(crate) fn create(path: &Path, bytes: &[u8]) -> Result<std::fs::File, Error> {
    let file = std::fs::create_dir_all(folder_of(path)).and_then(|()| std::fs::File::create_new(path));
    let cause = |error: std::io::Error| if path.is_file() { Cause::EarlierTake } else { Cause::Write(error) };
    let mut file = file.map_err(cause).blame(path)?;
    file.write_all(bytes).map(|()| file).map_err(Cause::Write).blame(path)
}

/// Saves a take and its stream on a thread of its own, since a disk may stall for longer than a frame.
pub(crate) struct Journal {
    saves: Option<mpsc::Sender<(Vec<u8>, String)>>,
    thread: Option<JoinHandle<Result<(), Error>>>,
}

impl Journal {
    pub(crate) fn new(take: &Path, stream: &Path) -> Self {
        let (take, stream_path) = (take.to_owned(), stream.to_owned());
        let (saves, waiting) = mpsc::channel::<(Vec<u8>, String)>();
        let thread = std::thread::spawn(move || {
            let mut stream = None;
            // The stream comes first, so that the take never names what is not there.
            for (more, text) in waiting {
                if stream.is_none() && !more.is_empty() {
                    stream = Some(create(&stream_path, &[])?);
                }
                if let Some(file) = &mut stream {
                    file.write_all(&more).and_then(|()| file.sync_data()).map_err(Cause::Write).blame(&stream_path)?;
                }
                super::replace(&take, text.as_bytes()).map_err(Cause::Write).blame(&take)?;
            }
            Ok(())
        });
        Self { saves: Some(saves), thread: Some(thread) }
    }

    /// Adds `more` to the stream, and replaces the take's text. The error is that of an earlier save.
    pub(crate) fn save(&mut self, more: Vec<u8>, text: String) -> Result<(), Error> {
        if self.saves.as_ref().is_some_and(|saves| saves.send((more, text)).is_ok()) { Ok(()) } else { self.close() }
    }

    /// Waits until all is on the disk.
    pub(crate) fn close(&mut self) -> Result<(), Error> {
        self.saves = None;
        self.thread
            .take()
            .map_or(Ok(()), |thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }
}
