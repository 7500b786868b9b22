//! Notes: what a job guessed, changed much or dropped. docs/notes.md lists them.
//!
//! A note reads "file: what happened, and what overrules it [code]". The words may change, and the code never does.

use std::fmt::Display;
use std::path::Path;

use serde::{Serialize, Serializer};

use crate::report::Report;

/// The stable code of a note, such as "calibration-frame".
pub fn note_code(note: &str) -> &str {
    note.strip_suffix(']').and_then(|note| note.rsplit_once(" [")).map_or("", |(_, code)| code)
}

/// As JSON, "notes" has the text of each and "note_codes" its code, in the same order.
pub(crate) fn with_codes<S: Serializer>(notes: &[String], serializer: S) -> Result<S::Ok, S::Error> {
    let codes: Vec<&str> = notes.iter().map(|note| note_code(note)).collect();
    serde_json::json!({"notes": notes, "note_codes": codes}).serialize(serializer)
}

/// A report, and the file that is being spoken of.
pub(crate) struct Notes<'a> {
    report: &'a mut Report,
    path: &'a Path,
}

impl Report {
    pub(crate) fn about<'a>(&'a mut self, path: &'a Path) -> Notes<'a> {
        Notes { report: self, path }
    }
}

impl Notes<'_> {
    pub(crate) fn add(&mut self, code: &'static str, text: impl Display) {
        self.pass_on(&anim_scene::reading::note(code, text));
    }

    /// Adds a note of a crate below, which has its code already. The same note is never added twice.
    pub(crate) fn pass_on(&mut self, note: &str) {
        let note = format!("{}: {note}", self.path.display());
        if !self.report.notes.contains(&note) {
            self.report.notes.push(note);
        }
    }
}
