//! Curves in memory: one row for each frame, so that a sample reads two short runs of bytes.

use crate::Row;

/// So many neighbouring curves are decoded at once, which the compiler turns into vector instructions.
pub(crate) const RUN: usize = 8;

/// The most that any value may be. It keeps every product in playback finite.
pub(crate) const LARGEST_VALUE: f32 = 1e7;

/// Whole numbers up to this survive being multiplied by a step and divided again.
pub(crate) const LARGEST_LEVEL: i32 = 1 << 20;

/// The distance between a quantised curve's levels: one of eight sizes in each octave, from 15/8 down to 2⁻³¹.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Step(pub u8);

impl Step {
    /// The largest step that is no larger than `size`, if there is one.
    pub(crate) fn at_most(size: f32) -> Option<Self> {
        (0..=u8::MAX).map(Self).find(|step| step.size() <= size)
    }

    pub(crate) fn size(self) -> f32 {
        f32::from(15 - self.0 % 8) / (8u64 << (self.0 / 8)) as f32
    }

    pub(crate) fn level(self, value: f32) -> i32 {
        (value / self.size()).round() as i32
    }
}

/// One curve, as it is built and saved.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Curve {
    Constant(f32),
    Exact(Vec<f32>),
    Quantised(Step, Vec<i32>),
}

impl Curve {
    /// The curve of these values, of which there is at least one.
    pub(crate) fn exact(values: Vec<f32>) -> Self {
        if values.iter().all(|value| value.to_bits() == values[0].to_bits()) {
            Self::Constant(values[0])
        } else {
            Self::Exact(values)
        }
    }

    #[inline]
    pub(crate) fn value(&self, frame: usize) -> f32 {
        match self {
            Self::Constant(value) => *value,
            Self::Exact(values) => values[frame],
            Self::Quantised(step, levels) => levels[frame] as f32 * step.size(),
        }
    }
}

/// Up to [`RUN`] narrow curves in neighbouring slots. A narrow curve's levels span no more than 16 bits.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Run {
    /// Where it starts in a frame's levels.
    level: u8,
    slot: u8,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Table {
    frames: usize,
    /// The value of each constant curve, and of each narrow one at its lowest level.
    bases: Box<Row>,
    /// The step of each narrow curve, and zero in every other slot.
    steps: Box<Row>,
    runs: Box<[Run]>,
    narrow_count: usize,
    /// With a run to spare at the end, so that the last one can be read whole.
    narrow_rows: Box<[u16]>,
    wide: Box<[(u8, Option<Step>)]>,
    wide_rows: Box<[f32]>,
}

impl Table {
    /// Each curve is constant or of `frames` values. `slots` are their places in a row.
    pub(crate) fn new(curves: &[Curve], slots: &[u8], frames: usize) -> Self {
        let (mut bases, mut steps) = (Box::new(Row::ZERO), Box::new(Row::ZERO));
        let (mut runs, mut narrow, mut wide) = (Vec::<Run>::new(), Vec::new(), Vec::new());
        for (&slot, curve) in slots.iter().zip(curves) {
            match curve {
                Curve::Constant(value) => bases.0[usize::from(slot)] = *value,
                Curve::Exact(_) => wide.push((slot, None, curve)),
                Curve::Quantised(step, levels) => match levels.iter().min().zip(levels.iter().max()) {
                    Some((&lowest, &highest)) if highest - lowest <= u16::MAX.into() => {
                        let level = narrow.len() as u8;
                        if !runs.last().is_some_and(|run| {
                            slot.checked_sub(run.slot) == Some(level - run.level) && level - run.level < RUN as u8
                        }) {
                            runs.push(Run { level, slot });
                        }
                        bases.0[usize::from(slot)] = lowest as f32 * step.size();
                        steps.0[usize::from(slot)] = step.size();
                        narrow.push((lowest, levels));
                    }
                    _ => wide.push((slot, Some(*step), curve)),
                },
            }
        }
        let (mut narrow_rows, mut wide_rows) =
            (Vec::with_capacity(frames * narrow.len() + RUN), Vec::with_capacity(frames * wide.len()));
        for frame in 0..frames {
            narrow_rows.extend(narrow.iter().map(|(lowest, levels)| (levels[frame] - lowest) as u16));
            wide_rows.extend(wide.iter().map(|(.., curve)| curve.value(frame)));
        }
        narrow_rows.extend([0; RUN]);
        runs.sort_by_key(|run| run.slot);
        Self {
            frames,
            bases,
            steps,
            runs: runs.into(),
            narrow_count: narrow.len(),
            narrow_rows: narrow_rows.into(),
            wide: wide.into_iter().map(|(slot, step, _)| (slot, step)).collect(),
            wide_rows: wide_rows.into(),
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
        let mut table = Self::new(&[], &[], frames);
        for column in (0..width).filter(|&column| !varies[column]) {
            table.bases.0[usize::from(slots[column])] = rows[column];
        }
        table.wide = (0..width).filter(|&column| varies[column]).map(|column| (slots[column], None)).collect();
        let mut kept = varies.iter().cycle();
        rows.retain(|_| kept.next() == Some(&true));
        Self { wide_rows: rows.into(), ..table }
    }

    pub(crate) fn frames(&self) -> usize {
        self.frames
    }

    /// The curves that it was made from, with the same `slots`.
    pub(crate) fn curves(&self, slots: &[u8]) -> Vec<Curve> {
        let mut narrow_seen = 0;
        let curve = |&slot: &u8| {
            let (base, size) = (self.bases.0[usize::from(slot)], self.steps.0[usize::from(slot)]);
            if let Some(step) = Step::at_most(size) {
                let levels = self.narrow_rows[narrow_seen..].iter().step_by(self.narrow_count).take(self.frames);
                narrow_seen += 1;
                return Curve::Quantised(step, levels.map(|&level| step.level(base) + i32::from(level)).collect());
            }
            let Some(index) = self.wide.iter().position(|wide| wide.0 == slot) else { return Curve::Constant(base) };
            let values = self.wide_rows[index..].iter().step_by(self.wide.len()).copied();
            match self.wide[index].1 {
                Some(step) => Curve::Quantised(step, values.map(|value| step.level(value)).collect()),
                None => Curve::Exact(values.collect()),
            }
        };
        slots.iter().map(curve).collect()
    }

    /// The value of every curve, `weight` of the way from `frame` to the next.
    #[inline(always)]
    pub(crate) fn row(&self, frame: usize, weight: f32) -> Row {
        let mut row = Row::ZERO;
        self.write_row(frame, weight, &mut row.0);
        row
    }

    /// The same in place, for as many curves as fit.
    #[inline(always)]
    pub(crate) fn write_row<const SLOTS: usize>(&self, frame: usize, weight: f32, row: &mut [f32; SLOTS]) {
        #[inline(always)]
        fn run_at<T: Copy>(values: &[T], start: u8) -> [T; RUN] {
            let run = &values[usize::from(start)..usize::from(start) + RUN];
            std::array::from_fn(|n| run[n])
        }
        let (frame, next) = (frame.min(self.frames - 1), frame.saturating_add(1).min(self.frames - 1));
        let (all_bases, all_steps) = (&self.bases.0, &self.steps.0);
        row.copy_from_slice(&all_bases[..SLOTS]);
        // Past its end a run gives a constant's own value, or rubbish that a later curve overwrites.
        let (from, to) =
            (&self.narrow_rows[frame * self.narrow_count..], &self.narrow_rows[next * self.narrow_count..]);
        for &Run { level, slot } in self.runs.iter().take_while(|run| usize::from(run.slot) + RUN < SLOTS) {
            let (from, to, bases, steps) =
                (run_at(from, level), run_at(to, level), run_at(all_bases, slot), run_at(all_steps, slot));
            let values: [f32; RUN] = std::array::from_fn(|n| {
                let (from, to) = (f32::from(from[n]), f32::from(to[n]));
                bases[n] + (from + (to - from) * weight) * steps[n]
            });
            row[usize::from(slot)..][..RUN].copy_from_slice(&values);
        }
        let (from, to) = (&self.wide_rows[frame * self.wide.len()..], &self.wide_rows[next * self.wide.len()..]);
        for (&(slot, _), (from, to)) in self.wide.iter().zip(from.iter().zip(to)) {
            if let Some(value) = row.get_mut(usize::from(slot)) {
                *value = from + (to - from) * weight;
            }
        }
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        2 * size_of::<Row>()
            + size_of_val(&*self.runs)
            + size_of_val(&*self.narrow_rows)
            + size_of_val(&*self.wide)
            + size_of_val(&*self.wide_rows)
    }
}
