//! Notes in a report. [`NoteCode`] lists their kinds.

use std::fmt::Display;
use std::path::Path;

use anim_scene::{Note, NoteCode, Remedy, Spelling};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

/// A report as JSON, with its `notes` in a front end's own spelling.
pub fn to_json(report: &impl Serialize, notes: &[Note], spelling: Spelling) -> Value {
    let mut json = json!(report);
    json["notes"] = notes.iter().map(|note| note.line(spelling)).collect();
    json
}

/// "notes" has the line of each, "note_codes" its code and "note_details" its parts, all in the same order.
pub(crate) fn serialize<S: Serializer>(notes: &[Note], serializer: S) -> Result<S::Ok, S::Error> {
    let remedy =
        |Remedy { option, value, effect, .. }: &Remedy| json!({"option": option, "value": value, "effect": effect});
    let details = |Note { code, text, file, clip, time_s, .. }: &Note| {
        let file = file.as_ref().map(|file| file.display().to_string());
        let remedies = Value::from_iter(code.remedies().iter().map(remedy));
        json!({"code": code.name(), "text": text, "file": file, "clip": clip, "time_s": time_s, "remedies": remedies})
    };
    let all = json!({
        "notes": Value::from_iter(notes.iter().map(Note::to_string)),
        "note_codes": Value::from_iter(notes.iter().map(|note| note.code.name())),
        "note_details": Value::from_iter(notes.iter().map(details)),
    });
    all.serialize(serializer)
}

/// Where notes go, with the file and the clip that are being spoken of.
pub(crate) struct Notes<'a> {
    pub all: &'a mut Vec<Note>,
    pub path: &'a Path,
    pub clip: Option<String>,
}

impl Notes<'_> {
    pub(crate) fn of_clip(self, name: &str) -> Self {
        Self { clip: Some(name.into()), ..self }
    }

    pub(crate) fn add(&mut self, code: NoteCode, text: impl Display) {
        self.pass_on(&Note::new(code, text));
    }

    pub(crate) fn add_at(&mut self, time_s: f64, code: NoteCode, text: impl Display) {
        let mut note = Note::new(code, text);
        note.time_s = Some(time_s);
        self.pass_on(&note);
    }

    /// Adds a note of a crate below. The same words are never added twice.
    pub(crate) fn pass_on(&mut self, note: &Note) {
        let mut note = note.clone();
        note.file = Some(self.path.into());
        note.clip.clone_from(&self.clip);
        if !self.all.iter().any(|known| known.text == note.text && known.file == note.file) {
            self.all.push(note);
        }
    }
}

/// The first few of some names, in quotes. `None` if there are none.
pub(crate) fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> Option<String> {
    const MOST: usize = 12;
    let mut names = names.into_iter();
    let mut shown = Vec::from_iter(names.by_ref().take(MOST).map(|name| format!("{:?}", name.as_ref())));
    shown.extend(Some(names.count()).filter(|&more| more > 0).map(|more| format!("and {more} more")));
    (!shown.is_empty()).then(|| shown.join(", "))
}
