//! The MOTION section.

use std::borrow::Cow;

use anim_math::FrameRate;
use anim_scene::{Motion, SceneError, Skeleton};
use anim_scene::{Note, NoteCode};

use crate::BvhError;
use crate::channel::Layout;
use crate::cursor::Cursor;
use crate::gaps::Gaps;
use crate::numbers::read_line;
use crate::tracks::Recorder;

pub(crate) fn parse(
    mut cursor: Cursor,
    skeleton: &Skeleton,
    layout: &Layout,
    notes: &mut Vec<Note>,
) -> Result<Option<Motion>, BvhError> {
    cursor.expect("MOTION")?;
    cursor.expect("Frames")?;
    cursor.accept(":");
    let declared = cursor.parse("a frame count", |word| word.parse::<u64>().ok())?;
    if !cursor.accept("FrameTime") {
        cursor.expect("Frame")?;
        cursor.expect("Time")?;
    }
    cursor.accept(":");
    let seconds = cursor.number()?;
    let line = cursor.line();
    if cursor.is_at_end() {
        return if declared == 0 {
            Ok(None)
        } else {
            Err(BvhError::CutOff { line, expected: "the rows of the motion" })
        };
    }
    let rate = FrameRate::from_step(seconds).ok_or(BvhError::FrameTime { line, seconds })?;

    let width = layout.joints.iter().map(Vec::len).sum::<usize>();
    // A value takes two bytes at least, so a false count can't ask for much memory.
    let expected = declared.min((cursor.rest().len() / (2 * width).max(1)) as u64) as usize;
    let mut recorder = Recorder::new(skeleton, layout, expected);
    let (rows, mut gaps) = (with_decimal_points(cursor.rest()), Gaps::new(skeleton, layout));
    let frames = each_row(&rows, line, declared, &mut gaps, |row| recorder.push(row))?;
    if frames as u64 != declared {
        let text = format!("the header says {declared} frames, but there are {frames} rows; all {frames} are used");
        notes.push(Note::new(NoteCode::FrameCount, text));
    }
    notes.extend(gaps.note());
    Motion::new("", rate, frames, recorder.finish()).map(Some).map_err(|source| BvhError::Scene { line, source })
}

/// Commas are decimal marks where spaces part the values and no value has a point. Otherwise they part values.
fn with_decimal_points(rows: &str) -> Cow<'_, str> {
    let has_decimal_commas = !rows.contains('.') && rows.contains(',') && rows.trim().contains([' ', '\t']);
    if has_decimal_commas { rows.replace(", ", " ").replace(',', ".").into() } else { rows.into() }
}

/// Hands over each frame's values, and returns how many frames there were.
fn each_row(
    rows: &str,
    first_line: usize,
    declared: u64,
    gaps: &mut Gaps,
    mut take: impl FnMut(&[f32]),
) -> Result<usize, BvhError> {
    let width = gaps.width();
    let mut values = Vec::with_capacity(width);
    let mut frames = 0;
    let mut wraps = None;
    let (mut rest, mut lines) = (rows, first_line..);
    while let Some(line) = lines.next().filter(|_| !rest.is_empty()) {
        rest = gaps.read_line(rest, &mut values).map_err(|found| BvhError::Unexpected {
            line,
            expected: "a finite number",
            found: saved_text::excerpt(found),
        })?;
        if values.is_empty() {
            continue;
        }
        // Some exporters break rows across lines. Only the exact total tells that from damage.
        let is_wrapped = || Some(count_numbers(rows)) == declared.checked_mul(width as u64) && frames == 0;
        if width == 0 || values.len() != width && !*wraps.get_or_insert_with(is_wrapped) {
            return Err(BvhError::ChannelCount { line, expected: width, found: values.len() });
        }
        for whole_row in values.chunks_exact(width) {
            take(whole_row);
            frames += 1;
        }
        if frames > Motion::MAX_FRAMES {
            return Err(BvhError::Scene { line, source: SceneError::FrameCount { count: frames } });
        }
        values.drain(..values.len() - values.len() % width);
    }
    Ok(frames)
}

fn count_numbers(rows: &str) -> u64 {
    let mut values = Vec::new();
    let count = |row| {
        values.clear();
        read_line(row, &mut values).map_or(0, |_| values.len() as u64)
    };
    rows.split('\n').map(count).sum()
}
