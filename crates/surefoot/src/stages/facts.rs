//! What is decided once for a file, and then holds for each of its animations.

use anim_scene::{Motion, SourceKind};
use rig_detect::Detected;

use super::rigging::find_performer;
use crate::Source;
use crate::document::{Document, FileFacts, OneMotion};
use crate::formats::points::{PointTakes, Poses};
use crate::report::Report;

/// So many of a library's animations speak for all.
const MOST_SAMPLED: usize = 7;

impl FileFacts {
    /// Those of the file that `motion` was taken from. `character` is the one that it is for, if there is one.
    pub(crate) fn of(source: &Source, document: &mut Document, motion: &Motion, character: Option<&Detected>) -> Self {
        if let Some(facts) = &document.facts {
            return facts.clone();
        }
        let count = document.animation_names().len();
        let indices = (0..count).step_by(count.div_ceil(MOST_SAMPLED).max(1)).filter(|_| count > 1);
        let sampled: Vec<Motion> = indices.filter_map(|index| document.take_motion(index).ok()).collect();
        let motions: Vec<&Motion> = if sampled.is_empty() { vec![motion] } else { sampled.iter().collect() };

        let is_array = document.origin::<PointTakes>().is_some() || document.origin::<OneMotion<Poses>>().is_some();
        let found = || motion_mend::source_kind(&document.scene, &motions, count);
        let kind = source.options.source_kind.or(is_array.then_some(SourceKind::Estimated)).unwrap_or_else(found);

        let mut facts = Self { kind, up: None, shared_rig: None };
        let performer = |motion: &Motion, facts: &Self, character| {
            find_performer(source, &document.scene, motion, facts, character, &mut Report::default()).ok()
        };
        // One animation that fits the presumed axis shows that the others lie or swim.
        let axes = sampled.iter().filter(|_| !is_array).filter_map(|motion| performer(motion, &facts, None));
        facts.up = axes.map(|found| found.axes).find(|axes| axes.is_up_presumed).map(|axes| axes.up);
        if kind == SourceKind::Authored && document.scene.meshes.is_empty() {
            let first = sampled.first().and_then(|first| performer(first, &facts, character));
            facts.shared_rig = first.map(|found| found.rig.into());
        }
        document.facts.insert(facts).clone()
    }
}
