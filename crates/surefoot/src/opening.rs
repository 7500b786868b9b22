//! Opening a source, and taking its motions.

use anim_scene::{Motion, NoteCode};

use crate::document::{Content, Document};
use crate::error::Blame;
use crate::formats::reading::Reader;
use crate::report::Report;
use crate::{Cause, Error, Source};

/// So few frames may be poses that are held for seconds each.
const SLOW_FRAMES: usize = 10;

impl Source {
    pub(crate) fn open(&self, report: &mut Report) -> Result<Content, Error> {
        let content = Reader::of(self).and_then(|reader| (reader.read)(self)).blame(self.path())?;
        let mut notes = report.about(self.path());
        match &content {
            Content::Skeletal(document) => document.scene.notes.iter().for_each(|note| notes.pass_on(note)),
            Content::Clip(clip) => {
                let names_another = |name: &String| *name != clip.info().name && *name != self.file.stem();
                let of_skeleton =
                    self.rig.is_some() || self.options.source_figure.is_some() || self.options.source_up.is_some();
                if of_skeleton || self.options.animation.as_ref().is_some_and(names_another) {
                    let text = "a clip has no skeleton and one animation, so a rig file, a figure, an up axis or an \
                                animation's name has no effect";
                    notes.add(NoteCode::OptionUnused, text);
                }
                if let Some(name) = clip.curve_names().next() {
                    let more = clip.curve_names().count() - 1;
                    notes.add(
                        NoteCode::CurvesUnused,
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
        if let Some(rate) = self.options.source_fps {
            return Ok(motion.retimed(rate));
        }
        if motion.rate().hertz() < 1.0 && motion.frame_count() > SLOW_FRAMES {
            let text = format!("each frame lasts {:.0} s, which may be a slip", motion.rate().step_s());
            report.about(self.path()).add(NoteCode::SlowFrames, text);
        }
        Ok(motion)
    }
}
