//! Frames in, a clip out.

use anim_math::filter;
use anim_scene::Motion;
use muscle_space::Proportions;

use crate::curve::{Curve, LARGEST_VALUE};
use crate::frame::{Column, Frame, Layout};
use crate::table::Table;
use crate::{ClipError, ClipInfo, MuscleClip, Track};

/// Gathers frames into an exact clip.
///
/// So that neighbouring frames blend the short way, it unwraps each twist and keeps each rotation's sign continuous.
#[derive(Clone, Debug)]
pub struct ClipBuilder {
    info: ClipInfo,
    first: Option<(Layout, Proportions)>,
    frames: usize,
    /// Frame after frame, as the clip will keep them.
    rows: Vec<f32>,
    named_curves: Vec<(String, Vec<f32>)>,
    tracks: Vec<Track>,
    /// A clip with unknown sections, for as long as the frames that are pushed are its own.
    original: Option<Box<MuscleClip>>,
    fault: Option<ClipError>,
}

impl ClipBuilder {
    /// A builder with no frames yet.
    pub fn new(info: ClipInfo) -> Self {
        let (rows, named_curves, tracks, original) = Default::default();
        Self { info, first: None, frames: 0, rows, named_curves, tracks, original, fault: None }
    }

    /// A builder for a changed copy of `clip`, with all that it holds but its frames. Those that will be pushed are
    /// its moments at `times_s`. A section that is not known may describe its frames, so it is kept only if they are unchanged.
    pub fn like(clip: &MuscleClip, info: ClipInfo, times_s: impl Iterator<Item = f64> + Clone) -> Self {
        let values = |curve: usize| times_s.clone().filter_map(|time_s| clip.sample_curve(curve, time_s)).collect();
        let named_curves =
            clip.curve_names().enumerate().map(|(curve, name)| (name.to_owned(), values(curve))).collect();
        let original = (!clip.sections.is_empty()).then(|| clip.clone().into());
        let resampled =
            |track: &Track| Track::new(track.channel.clone(), times_s.clone().map(|time_s| track.at(clip, time_s)));
        Self { named_curves, tracks: clip.tracks.iter().map(resampled).collect(), original, ..Self::new(info) }
    }

    /// Adds a frame, which must have the same parts as the first. A fault is reported by [`finish`](Self::finish).
    pub fn push(&mut self, frame: &Frame) {
        let (layout, _) = *self.first.get_or_insert((Layout::of(frame), frame.pose.proportions));
        if layout != Layout::of(frame) {
            self.fault.get_or_insert(ClipError::UnevenFrames { frame: self.frames });
            return;
        }
        self.original.take_if(|original| {
            let mut own = Frame::default();
            original.sample(original.info.rate.time_s(self.frames), &mut own);
            own != *frame
        });
        Layout::flatten(frame, &mut self.rows);
        self.frames += 1;
    }

    /// Adds a curve that is not a muscle, such as a blend shape's weight, with one value for each frame.
    pub fn add_curve(&mut self, name: impl Into<String>, values: Vec<f32>) {
        self.named_curves.push((name.into(), values));
    }

    /// Checks everything that was added.
    pub fn finish(mut self) -> Result<MuscleClip, ClipError> {
        let frames = self.frames;
        let (layout, proportions) =
            self.first.filter(|_| frames <= Motion::MAX_FRAMES).ok_or(ClipError::FrameCount { count: frames })?;
        if let Some(fault) = self.fault {
            return Err(fault);
        }
        if let Some((name, values)) = self.named_curves.iter().find(|(_, values)| values.len() != frames) {
            return Err(ClipError::CurveLength { name: name.clone(), found: values.len(), frames });
        }
        let width = layout.columns().len();
        for (index, column) in layout.columns().into_iter().enumerate() {
            match column {
                Column::Muscle(muscle) => {
                    if let Some(turn) = muscle.whole_turn() {
                        unwrap(&mut self.rows[index..], width, turn);
                    }
                }
                Column::Rotation(0) => keep_sign(&mut self.rows[index..], width),
                _ => {}
            }
        }
        let first_bad = |values: &[f32]| values.iter().position(|value| value.is_nan() || value.abs() > LARGEST_VALUE);
        let of_named = self.named_curves.iter().filter_map(|(_, values)| first_bad(values));
        let bad_frames = of_named.chain(first_bad(&self.rows).map(|index| index / width));
        if let Some(frame) = bad_frames.min() {
            return Err(ClipError::Value { frame });
        }
        let original = self.original.filter(|own| (own.frame_count(), own.info.rate) == (frames, self.info.rate));
        let clip = MuscleClip {
            info: self.info.checked(proportions)?,
            proportions,
            layout,
            table: Table::exact(self.rows, &layout.slots()),
            named_curves: self.named_curves.into_iter().map(|(name, values)| (name, Curve::exact(values))).collect(),
            sections: original.map(|original| original.sections).unwrap_or_default(),
            tracks: Vec::new(),
        };
        clip.with_tracks(self.tracks)
    }
}

/// Removes each jump of a whole `turn` from every `width`th value, and leaves most of them within half a turn of zero.
fn unwrap(values: &mut [f32], width: usize, turn: f32) {
    let mut turns = vec![0.0; values.len().div_ceil(width)];
    for frame in 1..turns.len() {
        turns[frame] = turns[frame - 1] + ((values[(frame - 1) * width] - values[frame * width]) / turn).round();
    }
    let usual = filter::median(turns.iter().copied()).unwrap_or(0.0);
    let changed = values.iter_mut().step_by(width).zip(turns).filter(|(_, turns)| *turns != usual);
    changed.for_each(|(value, turns)| *value += (turns - usual) * turn);
}

/// A rotation begins at every `width`th value.
fn keep_sign(values: &mut [f32], width: usize) {
    for start in (width..values.len()).step_by(width) {
        if (start..start + 4).map(|at| values[at] * values[at - width]).sum::<f32>() < 0.0 {
            values[start..start + 4].iter_mut().for_each(|value| *value = -*value);
        }
    }
}
