//! Curves in memory: one row for each frame, so that a sample reads two short runs of bytes.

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

/// A curve whose levels span no more than 16 bits.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Narrow {
    column: u8,
    step: Step,
    size: f32,
    lowest: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Table {
    frames: usize,
    /// The value of each constant curve, and zero for the others.
    constants: Box<[f32]>,
    narrow: Box<[Narrow]>,
    narrow_rows: Box<[u16]>,
    wide: Box<[(u8, Option<Step>)]>,
    wide_rows: Box<[f32]>,
}

impl Table {
    /// There are at most 256 curves, each constant or of `frames` values.
    pub(crate) fn new(curves: &[Curve], frames: usize) -> Self {
        let (mut narrow, mut narrow_levels, mut wide) = (Vec::new(), Vec::new(), Vec::new());
        for (column, curve) in (0..=u8::MAX).zip(curves) {
            match curve {
                Curve::Constant(_) => {}
                Curve::Exact(_) => wide.push((column, None)),
                Curve::Quantised(step, levels) => match levels.iter().min().zip(levels.iter().max()) {
                    Some((&lowest, &highest)) if highest - lowest <= u16::MAX.into() => {
                        narrow.push(Narrow { column, step: *step, size: step.size(), lowest: lowest as f32 });
                        narrow_levels.push((lowest, levels));
                    }
                    _ => wide.push((column, Some(*step))),
                },
            }
        }
        let (mut narrow_rows, mut wide_rows) =
            (Vec::with_capacity(frames * narrow.len()), Vec::with_capacity(frames * wide.len()));
        for frame in 0..frames {
            narrow_rows.extend(narrow_levels.iter().map(|(lowest, levels)| (levels[frame] - lowest) as u16));
            wide_rows.extend(wide.iter().map(|&(column, _)| curves[usize::from(column)].value(frame)));
        }
        Self {
            frames,
            constants: curves
                .iter()
                .map(|curve| if let Curve::Constant(value) = curve { *value } else { 0.0 })
                .collect(),
            narrow: narrow.into(),
            narrow_rows: narrow_rows.into(),
            wide: wide.into(),
            wide_rows: wide_rows.into(),
        }
    }

    pub(crate) fn frames(&self) -> usize {
        self.frames
    }

    /// The curves that it was made from.
    pub(crate) fn curves(&self) -> Vec<Curve> {
        let mut curves: Vec<Curve> = self.constants.iter().map(|&value| Curve::Constant(value)).collect();
        for (index, narrow) in self.narrow.iter().enumerate() {
            let levels = self.narrow_rows[index..]
                .iter()
                .step_by(self.narrow.len())
                .map(|&level| narrow.lowest as i32 + i32::from(level));
            curves[usize::from(narrow.column)] = Curve::Quantised(narrow.step, levels.collect());
        }
        for (index, &(column, step)) in self.wide.iter().enumerate() {
            let values = self.wide_rows[index..].iter().step_by(self.wide.len()).copied();
            curves[usize::from(column)] = match step {
                Some(step) => Curve::Quantised(step, values.map(|value| step.level(value)).collect()),
                None => Curve::Exact(values.collect()),
            };
        }
        curves
    }

    /// Writes every curve's value, `weight` of the way from `frame` to the next.
    #[inline]
    pub(crate) fn row(&self, frame: usize, weight: f32, row: &mut [f32]) {
        fn pair<T>(rows: &[T], width: usize, [frame, next]: [usize; 2]) -> impl Iterator<Item = (&T, &T)> {
            rows[frame * width..][..width].iter().zip(&rows[next * width..][..width])
        }
        let frames = [frame, frame.saturating_add(1)].map(|frame| frame.min(self.frames - 1));
        row[..self.constants.len()].copy_from_slice(&self.constants);
        for (curve, (&from, &to)) in self.narrow.iter().zip(pair(&self.narrow_rows, self.narrow.len(), frames)) {
            let (from, to) = (f32::from(from), f32::from(to));
            row[usize::from(curve.column)] = (curve.lowest + from + (to - from) * weight) * curve.size;
        }
        for (&(column, _), (from, to)) in self.wide.iter().zip(pair(&self.wide_rows, self.wide.len(), frames)) {
            row[usize::from(column)] = from + (to - from) * weight;
        }
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        size_of_val(&*self.constants)
            + size_of_val(&*self.narrow)
            + size_of_val(&*self.narrow_rows)
            + size_of_val(&*self.wide)
            + size_of_val(&*self.wide_rows)
    }
}
