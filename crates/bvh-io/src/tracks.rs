//! Rows of channel values into the tracks of joints.

use anim_math::lanes::{self, Q, V3};
use anim_math::{Quat, Vec3, filter};
use anim_scene::{Motion, Skeleton, Track};

use crate::channel::{Channel, Layout};

/// Rows are turned into rotations this many at a time, in loops that the compiler vectorises.
const BATCH: usize = 32;

type Column = [f32; BATCH];

pub(crate) struct Recorder<'a> {
    skeleton: &'a Skeleton,
    layout: &'a Layout,
    /// Each channel's values in the rows that are not yet recorded.
    columns: Vec<Column>,
    pending: usize,
    recorded: usize,
    expected: usize,
    tracks: Vec<Track>,
}

impl<'a> Recorder<'a> {
    pub(crate) fn new(skeleton: &'a Skeleton, layout: &'a Layout, expected: usize) -> Self {
        let columns = vec![[0.0; BATCH]; layout.joints.iter().map(Vec::len).sum()];
        Self {
            skeleton,
            layout,
            columns,
            pending: 0,
            recorded: 0,
            expected,
            tracks: vec![Track::default(); layout.joints.len()],
        }
    }

    pub(crate) fn push(&mut self, row: &[f32]) {
        self.columns.iter_mut().zip(row).for_each(|(column, &value)| column[self.pending % BATCH] = value);
        self.pending += 1;
        if self.pending == BATCH {
            self.record();
        }
    }

    pub(crate) fn finish(mut self) -> Vec<Track> {
        self.record();
        restore_offsets(self.skeleton, self.layout, &mut self.tracks);
        self.tracks
    }

    fn record(&mut self) {
        let (mut columns, count) = (self.columns.iter(), std::mem::take(&mut self.pending));
        let joints = self.layout.joints.iter().zip(&mut self.tracks).zip(self.skeleton.rest_pose());
        for ((channels, track), rest) in joints.filter(|((channels, _), _)| !channels.is_empty()) {
            let (mut translations, mut scales) = (None, None);
            let mut turns = [[0.0; BATCH], [0.0; BATCH], [0.0; BATCH], [1.0; BATCH]];
            for (&channel, column) in channels.iter().zip(&mut columns) {
                let set = |vectors: &mut [Vec3; BATCH], axis: usize| {
                    vectors.iter_mut().zip(column).for_each(|(vector, &value)| vector[axis] = value)
                };
                match channel {
                    Channel::Position(axis) => set(translations.get_or_insert([rest.translation; BATCH]), axis),
                    Channel::Rotation(axis) => turn(&mut turns, axis, column),
                    Channel::Scale(axis) => set(scales.get_or_insert([rest.scale; BATCH]), axis),
                }
            }
            let [x, y, z, w] = &turns;
            let rotations: [Quat; BATCH] = std::array::from_fn(|n| Q { v: V3::new(x[n], y[n], z[n]), w: w[n] }.into());
            let place = (self.recorded, self.expected);
            extend(&mut track.rotations, place, &rotations[..count], rest.rotation, |a, b| a.coords == b.coords);
            for (values, batch, rest) in
                [(&mut track.translations, &translations, rest.translation), (&mut track.scales, &scales, rest.scale)]
            {
                extend(values, place, batch.as_ref().map_or(&[], |batch| &batch[..count]), rest, Vec3::eq);
            }
        }
        self.recorded += count;
    }
}

/// Multiplies each rotation, given by its components, by a turn about one axis.
fn turn(rotations: &mut [Column; 4], axis: usize, degrees: &Column) {
    let [own, next, last] = [axis, (axis + 1) % 3, (axis + 2) % 3];
    let Ok([a, b, c, w]) = rotations.get_disjoint_mut([own, next, last, 3]) else { return };
    for n in 0..BATCH {
        let (sine, cosine) = lanes::sin_cos(degrees[n].to_radians() * 0.5);
        (a[n], w[n]) = (a[n] * cosine + w[n] * sine, w[n] * cosine - a[n] * sine);
        (b[n], c[n]) = (b[n] * cosine + c[n] * sine, c[n] * cosine - b[n] * sine);
    }
}

/// Adds frames as [`Motion::record`] does: a part takes no memory until it first leaves the value that it began with.
fn extend<T: Copy>(
    values: &mut Vec<T>,
    (recorded, expected): (usize, usize),
    batch: &[T],
    rest: T,
    same: impl Fn(&T, &T) -> bool,
) {
    if let Some(first) = batch.first().filter(|first| recorded == 0 && !same(first, &rest)) {
        values.push(*first);
    }
    let held = values.last().copied().unwrap_or(rest);
    if values.len() > 1 || batch.iter().any(|value| !same(value, &held)) {
        values.reserve(expected.saturating_sub(values.len()));
        values.resize(recorded, held);
        values.extend_from_slice(batch);
    }
}

/// MakeHuman's position channels are changes to the offset. Read as positions, they would collapse every bone.
fn restore_offsets(skeleton: &Skeleton, layout: &Layout, tracks: &mut [Track]) {
    let positioned =
        |joint: usize| Vec3::from_fn(|axis, _| layout.joints[joint].contains(&Channel::Position(axis)).into());
    let offset = |joint: usize| skeleton.rest_pose()[joint].translation.component_mul(&positioned(joint));
    let bones: Vec<usize> =
        (0..tracks.len()).filter(|&joint| skeleton.parent(joint).is_some() && offset(joint).norm() > 0.0).collect();
    let collapses = |&&joint: &&usize| {
        let near_zero = |value: &Vec3| value.component_mul(&positioned(joint)).norm() < 0.25 * offset(joint).norm();
        !tracks[joint].translations.is_empty() && tracks[joint].translations.iter().all(near_zero)
    };
    if 2 * bones.iter().filter(collapses).count() > bones.len() {
        for joint in bones {
            let offset = offset(joint);
            tracks[joint].translations.iter_mut().for_each(|value| *value += offset);
        }
    }
}

/// Some exporters leave every offset at zero, and put the bones' lengths in the position channels. This is the skeleton
/// with those lengths, or `None` if it has its own.
pub(crate) fn with_held_offsets(skeleton: &Skeleton, motion: &Motion) -> Option<Skeleton> {
    let mut joints = skeleton.joints().to_vec();
    let mut bare: Vec<_> = joints
        .iter_mut()
        .zip(motion.tracks())
        .filter(|(joint, track)| {
            joint.parent.is_some() && joint.rest.translation == Vec3::zeros() && !track.translations.is_empty()
        })
        .collect();
    // A few such joints are hips under a root, or limbs that were written loose, and those travel.
    let with_offset = skeleton
        .joints()
        .iter()
        .zip(motion.tracks())
        .filter(|(joint, _)| joint.kind != anim_scene::JointKind::Tip && joint.rest.translation != Vec3::zeros());
    if bare.len() <= with_offset.count().max(2) {
        return None;
    }
    for (joint, track) in &mut bare {
        let usual = |axis| filter::median(track.translations.iter().map(|value| value[axis])).unwrap_or(0.0);
        joint.rest.translation = Vec3::from_fn(|axis, _| usual(axis));
    }
    Skeleton::new(joints).ok()
}
