//! Writing results, with nothing left behind by an interrupt.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use surefoot::Inputs;

/// It is held while a file is half-written under its hidden name.
static WRITING: Mutex<()> = Mutex::new(());

/// While this is set, Ctrl-C only clears it, and the command then ends by itself.
pub(crate) static IS_LIVE: AtomicBool = AtomicBool::new(false);

/// Makes Ctrl-C wait for the file that is being written, and then end the program as it would have.
pub(crate) fn finish_writing_on_interrupt() {
    // Without a handler the program still works, and only loses this care.
    let _ = ctrlc::set_handler(|| {
        if IS_LIVE.swap(false, Ordering::Relaxed) {
            return;
        }
        let _writing = WRITING.lock();
        std::process::exit(130);
    });
}

pub(crate) fn uninterrupted(path: &Path, write: impl FnOnce() -> Result<(), surefoot::Error>) -> Result<()> {
    // A pipe may never take its bytes, and has no hidden file.
    let is_pipe = path.exists() && !path.is_file();
    let _writing = (!is_pipe).then(|| WRITING.lock().unwrap_or_else(PoisonError::into_inner));
    Ok(write()?)
}

pub(crate) fn bytes(path: &Path, bytes: &[u8], inputs: &Inputs) -> Result<()> {
    uninterrupted(path, || surefoot::write_whole(path, bytes, inputs))
}
