//! `.trc`: named markers as text, from Pose2Sim and OpenSim.

use anim_math::{FrameRate, Vec3};
use anim_scene::Motion;
use anim_scene::{Note, NoteCode};

use crate::{PointError, Points};

/// Rows are numbered, and a longer jump than this is no gap but a slip.
const MOST_MISSING_ROWS: f64 = 300.0;

pub(crate) fn recognizes(bytes: &[u8]) -> bool {
    let start = saved_text::decode(&bytes[..bytes.len().min(256)]);
    start.trim_start().trim_start_matches('"').to_ascii_lowercase().starts_with("pathfiletype")
}

/// A row that is not empty, with its line.
struct Row<'a>(usize, Vec<&'a str>);

impl Row<'_> {
    fn error(&self, cause: impl Into<String>) -> PointError {
        PointError::Trc { line: self.0, cause: cause.into() }
    }

    /// An empty cell is NaN.
    fn number(&self, column: usize) -> Result<f64, PointError> {
        let cell = self.1.get(column).filter(|cell| !cell.is_empty()).unwrap_or(&"nan");
        let not_one =
            |_| self.error(format!("{:?}, in column {}, is not a number", saved_text::excerpt(cell), column + 1));
        cell.parse().or_else(|_| cell.replace(',', ".").parse()).map_err(not_one)
    }
}

pub(crate) fn read(bytes: &[u8]) -> Result<Points, PointError> {
    let text = saved_text::decode(bytes);
    let rows = text
        .lines()
        .zip(1..)
        .map(|(line, number)| Row(number, line.split('\t').map(|cell| cell.trim().trim_matches('"')).collect()));
    let mut rows = rows.filter(|row| row.1.iter().any(|cell| !cell.is_empty()));
    let (Some(_), Some(keys), Some(values), Some(markers)) = (rows.next(), rows.next(), rows.next(), rows.next())
    else {
        return Err(PointError::Trc { line: text.lines().count(), cause: "the file ends in its header".into() });
    };
    let column = |key: &str| keys.1.iter().position(|own| own.eq_ignore_ascii_case(key));
    let rate = values
        .number(column("DataRate").ok_or_else(|| keys.error("there is no DataRate; cells are parted by tabs"))?)?;
    let rate = FrameRate::new(rate).ok_or_else(|| values.error("DataRate must be a positive number"))?;
    let unit =
        column("Units").and_then(|column| values.1.get(column)).map_or(String::new(), |unit| unit.to_lowercase());
    let units = [("m", 1.0), ("cm", 0.01), ("mm", 0.001)];
    let names: Vec<String> =
        markers.1.iter().skip(2).filter(|name| !name.is_empty()).map(|&name| name.into()).collect();
    if names.is_empty() {
        return Err(markers.error("there are no markers' names after Frame# and Time"));
    }

    let (mut points, mut last_number, mut rows_read) = (Vec::new(), None, 0);
    let is_of_axes =
        |row: &Row| row.1.iter().find(|cell| !cell.is_empty()).is_some_and(|cell| cell.starts_with(['X', 'x']));
    for row in rows.skip_while(is_of_axes) {
        if row.1.iter().skip(2 + 3 * names.len()).any(|cell| !cell.is_empty()) {
            return Err(row.error(format!("the row has more values than its {} markers need", names.len())));
        }
        let number = row.number(0)?;
        let missing = last_number.replace(number).map_or(0.0, |last| number - last - 1.0);
        // A marker takes at least its tabs, so this bounds the memory by the size of the file.
        let count = points.len() + (missing as usize).min(Motion::MAX_FRAMES) * names.len();
        if !(0.0..=MOST_MISSING_ROWS).contains(&missing) || count > bytes.len() {
            return Err(row.error("the frame's number doesn't follow from the one before"));
        }
        points.resize(count, Vec3::repeat(f32::NAN));
        for marker in 0..names.len() {
            let [x, y, z] = [2, 3, 4].map(|column| row.number(column + 3 * marker));
            points.push(Vec3::new(x? as f32, y? as f32, z? as f32));
        }
        rows_read += 1;
    }
    Motion::check_size(points.len() / names.len(), names.len())?;
    let stated = column("NumFrames")
        .and_then(|column| values.number(column).ok())
        .filter(|&stated| stated != f64::from(rows_read));
    let miscount = |stated| {
        Note::new(NoteCode::FrameCount, format!("it states {stated} frames and has {rows_read} rows, which are used"))
    };
    let metres_per_unit = units.into_iter().find(|(name, _)| *name == unit).map(|(_, metres)| metres);
    Ok(Points { names, takes: vec![points], rate, metres_per_unit, notes: stated.map(miscount).into_iter().collect() })
}
