//! One `.npy` array.

use npyz::{DType, NpyFile, TypeChar};

use crate::PointError;

/// A plain array's header has a dict and a tuple. Parsing deeper ones takes exponential time.
const MOST_BRACKETS: usize = 6;
const LONGEST_HEADER: usize = 4096;

pub(crate) fn recognizes(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x93NUMPY")
}

pub(crate) struct Array<T = f32> {
    pub shape: Vec<usize>,
    strides: Vec<usize>,
    values: Vec<T>,
}

fn damaged(cause: impl ToString) -> PointError {
    PointError::Damaged(saved_text::excerpt(&cause.to_string()).to_string())
}

/// The file with its header read, once that is known to claim no more than is there.
fn open(bytes: &[u8]) -> Result<(NpyFile<&[u8]>, TypeChar, u64), PointError> {
    let (start, length) = match bytes.get(6..).unwrap_or_default() {
        [1, _, a, b, ..] => (10, usize::from(u16::from_le_bytes([*a, *b]))),
        [_, _, a, b, c, d, ..] => (12, u32::from_le_bytes([*a, *b, *c, *d]) as usize),
        _ => return Err(damaged("it ends in its header")),
    };
    let header = bytes[start..].get(..length).ok_or(damaged("it ends in its header"))?;
    if length > LONGEST_HEADER || header.iter().filter(|byte| b"([{".contains(byte)).count() > MOST_BRACKETS {
        return Err(PointError::NotNumbers("records".into()));
    }
    // The parser multiplies the sizes without a care for overflow.
    let text = String::from_utf8_lossy(header);
    let sizes = text.split_once('(').map_or("", |(_, shape)| shape).split(|letter: char| !letter.is_ascii_digit());
    let count = sizes.filter_map(|size| size.parse::<f64>().ok()).map(|size| size.max(1.0)).product::<f64>();
    let found = bytes.len() - start - length;
    if count > 1e15 {
        return Err(PointError::CutOff { claimed: count as u128, found });
    }
    if text.contains("|O") {
        return Err(PointError::Pickle);
    }

    let file = NpyFile::new(bytes).map_err(damaged)?;
    let DType::Plain(kind) = file.dtype() else { return Err(PointError::NotNumbers("records".into())) };
    let claimed = u128::from(file.len()) * kind.num_bytes().unwrap_or(usize::MAX).max(1) as u128;
    if claimed > found as u128 {
        return Err(PointError::CutOff { claimed, found });
    }
    Ok((file, kind.type_char(), kind.size_field()))
}

impl<T> Array<T> {
    fn of<Stored: npyz::Deserialize>(file: NpyFile<&[u8]>, convert: impl Fn(Stored) -> T) -> Result<Self, PointError> {
        let [shape, strides] =
            [file.shape(), file.strides()].map(|sizes| sizes.iter().map(|&size| size as usize).collect());
        let values = file.data().map_err(damaged)?.map(|value| value.map(&convert)).collect::<Result<_, _>>();
        Ok(Self { shape, strides, values: values.map_err(damaged)? })
    }

    /// Its values in the order in which they are stored.
    pub(crate) fn into_values(self) -> Vec<T> {
        self.values
    }
}

impl Array<String> {
    pub(crate) fn read_text(bytes: &[u8]) -> Result<Self, PointError> {
        Self::of(open(bytes)?.0, |text: String| text)
    }
}

impl Array {
    pub(crate) fn read(bytes: &[u8]) -> Result<Self, PointError> {
        match open(bytes)? {
            (file, TypeChar::Float, 2) => Self::of(file, npyz::half::f16::to_f32),
            (file, TypeChar::Float, 4) => Self::of(file, |value: f32| value),
            (file, TypeChar::Float, 8) => Self::of(file, |value: f64| value as f32),
            (file, TypeChar::Int, 2) => Self::of(file, |value: i16| value.into()),
            (file, TypeChar::Int, 4) => Self::of(file, |value: i32| value as f32),
            (file, TypeChar::Int, 8) => Self::of(file, |value: i64| value as f32),
            (file, ..) => Err(PointError::NotNumbers(format!("values of the type {}", file.dtype().descr()))),
        }
    }

    /// An array of `rows` rows, from its values row after row.
    pub(crate) fn of_rows(rows: usize, values: Vec<f32>) -> Self {
        let width = values.len() / rows.max(1);
        Self { shape: vec![rows, width], strides: vec![width, 1], values }
    }

    /// The values under one index of its first axis, if it has two or three.
    pub(crate) fn row(&self, index: usize) -> impl Iterator<Item = f32> + '_ {
        let view = self.view(&[None, Some(0), Some(1), Some(2).filter(|_| self.shape.len() > 2)]);
        let [.., items, components] = view.shape;
        (0..items * components).map(move |place| view.at([0, index, place / components, place % components]))
    }

    /// `axes` says which of its own are those of the view. One that is `None` has a single place.
    pub(crate) fn view(&self, axes: &[Option<usize>; 4]) -> View<'_> {
        let of_axes = |sizes: &[usize], absent| axes.map(|axis| axis.map_or(absent, |axis| sizes[axis]));
        View { shape: of_axes(&self.shape, 1), strides: of_axes(&self.strides, 0), values: &self.values }
    }
}

/// An array as takes, frames, items and their components, in whichever order it stores those.
pub(crate) struct View<'a> {
    pub shape: [usize; 4],
    strides: [usize; 4],
    values: &'a [f32],
}

impl View<'_> {
    #[inline]
    pub(crate) fn at(&self, place: [usize; 4]) -> f32 {
        self.values[place.into_iter().zip(self.strides).map(|(index, stride)| index * stride).sum::<usize>()]
    }
}
