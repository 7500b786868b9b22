//! A clip's curves in memory. Any moment is read at the same cost, with no cursor.

use fearless_simd::{Level, Simd, dispatch};

use crate::Row;
use crate::curve::{Curve, Step};
use crate::packed::Packed;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Table {
    frames: usize,
    packed: Packed,
    /// The slot of each curve that is kept as plain numbers, since it is exact or too wild to pack.
    plain: Box<[(u8, Option<Step>)]>,
    /// Their values, frame after frame.
    plain_rows: Box<[f32]>,
}

impl Table {
    /// Each curve is constant or of `frames` values. `slots` are their places in a row.
    pub(crate) fn new(curves: &[Curve], slots: &[u8], frames: usize) -> Self {
        let (packed, left_over) = Packed::new(slots.iter().copied().zip(curves), frames);
        let row = |frame| left_over.iter().map(move |(_, curve)| curve.value(frame));
        Self {
            frames,
            packed,
            plain: left_over.iter().map(|(slot, curve)| (*slot, curve.step())).collect(),
            plain_rows: (0..frames).flat_map(row).collect(),
        }
    }

    /// [`new`](Self::new) for exact values, which come frame after frame. It keeps them where they lie, since an hour of
    /// them is too much to copy.
    pub(crate) fn exact(mut rows: Vec<f32>, slots: &[u8]) -> Self {
        let (width, frames) = (slots.len(), rows.len() / slots.len());
        let mut varies = vec![false; width];
        for row in rows.chunks_exact(width) {
            let pairs = varies.iter_mut().zip(row.iter().zip(&rows));
            pairs.for_each(|(varies, (value, first))| *varies |= value.to_bits() != first.to_bits());
        }
        let (constant_slots, constants): (Vec<u8>, Vec<Curve>) = (0..width)
            .filter(|&column| !varies[column])
            .map(|column| (slots[column], Curve::Constant(rows[column])))
            .unzip();
        let plain = (0..width).filter(|&column| varies[column]).map(|column| (slots[column], None)).collect();
        let mut kept = varies.iter().cycle();
        rows.retain(|_| kept.next() == Some(&true));
        Self { plain, plain_rows: rows.into(), ..Self::new(&constants, &constant_slots, frames) }
    }

    pub(crate) fn frames(&self) -> usize {
        self.frames
    }

    /// The curves that it was made from, with the same `slots`.
    pub(crate) fn curves(&self, slots: &[u8]) -> Vec<Curve> {
        let begun = |&slot: &u8| match self.plain.iter().position(|plain| plain.0 == slot) {
            None => self.packed.curve_without_levels(slot),
            Some(index) => match self.plain[index].1 {
                Some(step) => Curve::Quantised(step, Vec::new()),
                None => Curve::Exact(self.plain_rows[index..].iter().step_by(self.plain.len()).copied().collect()),
            },
        };
        let mut curves: Vec<Curve> = slots.iter().map(begun).collect();
        for row in (0..self.frames).map(|frame| self.row(frame, 0.0)) {
            for (curve, &slot) in curves.iter_mut().zip(slots) {
                if let Curve::Quantised(step, levels) = curve {
                    levels.push(step.level(row.0[usize::from(slot)]));
                }
            }
        }
        curves
    }

    /// The value of every curve, `weight` of the way from `frame` to the next.
    pub(crate) fn row(&self, frame: usize, weight: f32) -> Row {
        let mut row = Row::ZERO;
        dispatch!(Level::new(), simd => self.write_row(simd, frame, weight, &mut row.0));
        row
    }

    /// The same for as many curves as fit, over a row of zeros.
    #[inline(always)]
    pub(crate) fn write_row(&self, simd: impl Simd, frame: usize, weight: f32, row: &mut [f32]) {
        let (frame, next) = (frame.min(self.frames - 1), frame.saturating_add(1).min(self.frames - 1));
        self.packed.write_row(simd, frame, weight, row);
        let (from, to) = (&self.plain_rows[frame * self.plain.len()..], &self.plain_rows[next * self.plain.len()..]);
        for (&(slot, _), (from, to)) in self.plain.iter().zip(from.iter().zip(to)) {
            if let Some(value) = row.get_mut(usize::from(slot)) {
                *value = from + (to - from) * weight;
            }
        }
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.packed.heap_bytes() + size_of_val(&*self.plain) + size_of_val(&*self.plain_rows)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::curve::LARGEST_LEVEL;
    use crate::row::TRANSLATIONS;

    /// From one that barely moves to one that jumps over all levels.
    fn curve(frames: usize) -> impl Strategy<Value = Curve> {
        let levels = move |bits: u32| prop::collection::vec(-(1i32 << bits)..=1 << bits, frames);
        let quantised = (0..100u8, (0..=LARGEST_LEVEL.ilog2()).prop_flat_map(levels));
        prop_oneof![
            6 => quantised.prop_map(|(step, levels)| Curve::Quantised(Step(step), levels)),
            1 => prop_oneof![Just(0.0), Just(-0.0), -9f32..9.0].prop_map(Curve::Constant),
            1 => prop::collection::vec(-9f32..9.0, frames).prop_map(Curve::Exact),
        ]
    }

    fn instruction_sets() -> Vec<Level> {
        let mut levels = vec![Level::baseline(), Level::new()];
        #[cfg(target_arch = "x86_64")]
        levels.extend(Level::new().as_avx2().map(Level::Avx2));
        levels
    }

    proptest! {
        #[test]
        fn any_curves_come_back_exactly_on_every_instruction_set(
            (frames, curves) in (1..30usize).prop_flat_map(|frames| {
                (Just(frames), prop::collection::btree_map(0..TRANSLATIONS.end as u8, curve(frames), 0..120))
            }),
        ) {
            let (slots, curves): (Vec<u8>, Vec<Curve>) = curves.into_iter().rev().unzip();
            let table = Table::new(&curves, &slots, frames);
            prop_assert_eq!(&table.curves(&slots), &curves);
            for frame in 0..frames {
                let (own, between) = (table.row(frame, 0.0), table.row(frame, 0.25));
                for (&slot, curve) in slots.iter().zip(&curves) {
                    let [from, to] = [frame, (frame + 1).min(frames - 1)].map(|frame| curve.value(frame));
                    let missed = between.0[usize::from(slot)] - (0.75 * from + 0.25 * to);
                    prop_assert_eq!(own.0[usize::from(slot)], from);
                    prop_assert!(missed.abs() <= 1e-6 * (from.abs() + to.abs()) + 0.01 * curve.step().map_or(0.0, Step::size));
                }
                for level in instruction_sets() {
                    let mut row = Row::ZERO;
                    dispatch!(level, simd => table.write_row(simd, frame, 0.25, &mut row.0));
                    prop_assert_eq!(row, between);
                }
            }
        }
    }
}
