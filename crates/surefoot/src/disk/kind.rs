//! What kind of file some bytes are, so that no result takes the place of another kind.

use std::path::Path;

use crate::format::ends_in;
use crate::formats::reading::{Reader, motion_endings};
use crate::{Cause, labels, plot};

/// How each page of the viewer names itself.
const PAGE_TITLE: &str = "<title>Surefoot</title>";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// A motion or a model, in the format of this name.
    Animation(&'static str),
    Moves,
    Graph,
    RigFile,
    Labels,
    Plot,
    Page,
    Unknown,
}

impl Kind {
    pub(super) fn of(bytes: &[u8]) -> Self {
        let start = saved_text::decode(&bytes[..bytes.len().min(4096)]);
        if let Some(reader) = Reader::recognizing(bytes) {
            Self::Animation(reader.name)
        } else if locomotion::Moves::recognizes(bytes) {
            Self::Moves
        } else if controller::PackedGraph::recognizes(bytes) {
            Self::Graph
        } else if start.contains(PAGE_TITLE) {
            Self::Page
        } else if start.contains(plot::LEGEND) {
            Self::Plot
        } else if rig_detect::rig_file::read(bytes).is_ok_and(|rig| rig != Default::default()) {
            Self::RigFile
        } else if labels::read(bytes, f64::INFINITY).is_ok() {
            Self::Labels
        } else {
            Self::Unknown
        }
    }

    fn name(self) -> String {
        match self {
            Self::Animation(format) => format!("a {format} file"),
            Self::Moves => "a set of moves".into(),
            Self::Graph => "a packed graph".into(),
            Self::RigFile => "a rig file".into(),
            Self::Labels => "a label file".into(),
            Self::Plot => "a plot of contacts".into(),
            Self::Page => "a page of the viewer".into(),
            Self::Unknown => "a file of another kind".into(),
        }
    }
}

/// Whether a file of the kind `new` may be written at `path`, which holds `old`.
pub(super) fn check_replacement(path: &Path, old: Option<&[u8]>, new: Kind) -> Result<(), Cause> {
    let refusal = |found: String| Err(Cause::OtherKind { found, result: new.name() });
    let is_named_as_animation = motion_endings().chain(["vrm"]).any(|ending| ends_in(path, ending));
    match (old.map(Kind::of), new) {
        (Some(old), new) if old == new => Ok(()),
        // Such a result has its format's own ending, so this is a damaged one, or a Git LFS pointer to one.
        (None | Some(Kind::Unknown), Kind::Animation(_) | Kind::Moves | Kind::Graph) => Ok(()),
        (Some(old), _) => refusal(old.name()),
        (None, _) if is_named_as_animation => refusal("named as a motion or a model".into()),
        (None, _) => Ok(()),
    }
}
