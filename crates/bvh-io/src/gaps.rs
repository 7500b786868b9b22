//! Rotations that an exporter could not work out, and wrote as "nan". Fingertips with no length are the usual cause.

use std::collections::BTreeSet;

use anim_scene::{JointKind, Skeleton};
use anim_scene::{Note, NoteCode};

use crate::channel::{Channel, Layout};
use crate::numbers;

/// A joint whose chain is under this share of the skeleton's longest moves too little for a gap in it to matter.
const SMALL_CHAIN: f32 = 0.1;

pub(crate) struct Gaps<'a> {
    skeleton: &'a Skeleton,
    /// For each value of a row, its joint if zero may stand in for it.
    forgiven: Vec<Option<usize>>,
    filled: BTreeSet<usize>,
}

impl<'a> Gaps<'a> {
    pub(crate) fn new(skeleton: &'a Skeleton, layout: &Layout) -> Self {
        let mut chains = vec![0.0f32; skeleton.joints().len()];
        for (index, joint) in skeleton.joints().iter().enumerate().rev() {
            if let Some(parent) = joint.parent.filter(|_| joint.kind != JointKind::Tip) {
                chains[parent] = chains[parent].max(chains[index] + joint.rest.translation.norm());
            }
        }
        let small = SMALL_CHAIN * chains.iter().copied().fold(0.0, f32::max);
        let forgiven = layout.joints.iter().enumerate().flat_map(|(joint, channels)| {
            let is_small = chains[joint] < small && skeleton.parent(joint).is_some();
            channels.iter().map(move |channel| (is_small && matches!(channel, Channel::Rotation(_))).then_some(joint))
        });
        Self { skeleton, forgiven: forgiven.collect(), filled: BTreeSet::new() }
    }

    /// How many values a row has.
    pub(crate) fn width(&self) -> usize {
        self.forgiven.len()
    }

    /// [`numbers::read_line`], with zero for each gap that is forgiven.
    pub(crate) fn read_line<'t>(&mut self, mut text: &'t str, values: &mut Vec<f32>) -> Result<&'t str, &'t str> {
        loop {
            let word = match numbers::read_line(text, values) {
                Ok(rest) => return Ok(rest),
                Err(word) => word,
            };
            let joint = self.forgiven.get(values.len()).copied().flatten().filter(|_| is_nan(word)).ok_or(word)?;
            self.filled.insert(joint);
            values.push(0.0);
            text = &text[word.as_ptr().addr() - text.as_ptr().addr() + word.len()..];
        }
    }

    pub(crate) fn note(&self) -> Option<Note> {
        let (first, more) = (self.skeleton.name(*self.filled.first()?), self.filled.len() - 1);
        Some(Note::new(
            NoteCode::NotANumber,
            format!("the rotations of {first:?} and {more} more joints hold nan, which is read as 0"),
        ))
    }
}

/// As C, Python and Windows print it.
fn is_nan(word: &str) -> bool {
    let word = word.trim_start_matches(['-', '+']).trim_end_matches([',', '0']).to_ascii_lowercase();
    ["nan", "nan(ind)", "1.#ind", "1.#qnan"].contains(&word.as_str())
}
