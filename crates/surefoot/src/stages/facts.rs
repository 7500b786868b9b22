//! What is decided once for a file, and then holds for each of its animations.

use anim_scene::{Motion, SourceKind};
use rig_detect::Direction;

use super::rigging::find_performer;
use crate::Source;
use crate::document::{Document, OneMotion};
use crate::formats::points::{PointTakes, Poses};
use crate::report::Report;

/// So many of a library's animations speak for all.
const MOST_SAMPLED: usize = 7;

#[derive(Clone, Copy)]
pub(crate) struct FileFacts {
    pub kind: SourceKind,
    /// The up axis, if other animations settle it.
    pub up: Option<Direction>,
}

impl FileFacts {
    /// Those of the file that `motion` was taken from.
    pub(crate) fn of(source: &Source, document: &mut Document, motion: &Motion) -> Self {
        if let Some(facts) = document.facts {
            return facts;
        }
        let count = document.animation_names().len();
        let indices = (0..count).step_by(count.div_ceil(MOST_SAMPLED).max(1)).filter(|_| count > 1);
        let sampled: Vec<Motion> = indices.filter_map(|index| document.take_motion(index).ok()).collect();
        let motions: Vec<&Motion> = if sampled.is_empty() { vec![motion] } else { sampled.iter().collect() };

        let is_array = document.origin::<PointTakes>().is_some() || document.origin::<OneMotion<Poses>>().is_some();
        let found = || motion_mend::source_kind(&document.scene, &motions, count);
        let kind = source.options.source_kind.or(is_array.then_some(SourceKind::Estimated)).unwrap_or_else(found);

        // One animation that fits the presumed axis shows that the others lie or swim.
        let keeps_presumed_up = |motion: &Motion| {
            let facts = Self { kind, up: None };
            let detected = find_performer(source, &document.scene, motion, facts, None, &mut Report::default()).ok()?;
            detected.axes.is_up_presumed.then_some(detected.axes.up)
        };
        let up = sampled.iter().filter(|_| !is_array).find_map(keeps_presumed_up);
        *document.facts.insert(Self { kind, up })
    }
}
