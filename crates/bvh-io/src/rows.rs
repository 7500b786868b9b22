//! The MOTION section.

use std::borrow::Cow;

use anim_math::{FrameRate, Quat, Vec3, rotation};
use anim_scene::{Motion, Skeleton, Track};

use crate::BvhError;
use crate::channel::{Channel, Layout};
use crate::cursor::Cursor;

pub(crate) fn parse(
    mut cursor: Cursor,
    skeleton: &Skeleton,
    layout: &Layout,
    warnings: &mut Vec<String>,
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

    let mut tracks = vec![Track::default(); layout.joints.len()];
    let width = layout.joints.iter().map(Vec::len).sum();
    let moving: Vec<_> = layout.joints.iter().enumerate().filter(|(_, channels)| !channels.is_empty()).collect();
    let frames = each_row(&with_decimal_points(cursor.rest()), line, width, declared, |frame, mut row| {
        for &(joint, channels) in &moving {
            let (values, rest);
            (values, row) = row.split_at(channels.len());
            rest = &skeleton.rest_pose()[joint];
            let mut transform = *rest;
            for (&channel, &value) in channels.iter().zip(values) {
                match channel {
                    Channel::Position(axis) => transform.translation[axis] = value,
                    Channel::Rotation(axis) => transform.rotation *= about_axis(axis, value),
                    Channel::Scale(axis) => transform.scale[axis] = value,
                }
            }
            tracks[joint].record(frame, &transform, rest);
        }
    })?;
    if frames as u64 != declared {
        warnings.push(format!("the header says {declared} frames, but there are {frames} rows; all {frames} are used"));
    }
    restore_offsets(skeleton, layout, &mut tracks);
    Motion::new("", rate, frames, tracks).map(Some).map_err(|source| BvhError::Scene { line, source })
}

fn about_axis(axis: usize, degrees: f32) -> Quat {
    if degrees == 0.0 { Quat::identity() } else { rotation::about(Vec3::ith(axis, 1.0), degrees.to_radians()) }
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
    width: usize,
    declared: u64,
    mut take: impl FnMut(usize, &[f32]),
) -> Result<usize, BvhError> {
    let mut values = Vec::with_capacity(width);
    let mut frames = 0;
    let mut wraps = None;
    for (line, row) in (first_line..).zip(rows.split('\n')) {
        read_numbers(row, &mut values).map_err(|found| BvhError::Unexpected {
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
            take(frames, whole_row);
            frames += 1;
        }
        values.drain(..values.len() - values.len() % width);
    }
    Ok(frames)
}

fn count_numbers(rows: &str) -> u64 {
    let mut values = Vec::new();
    let count = |row| {
        values.clear();
        read_numbers(row, &mut values).map_or(0, |()| values.len() as u64)
    };
    rows.split('\n').map(count).sum()
}

/// Appends the numbers of one line, or returns the word that is not one.
fn read_numbers<'a>(row: &'a str, values: &mut Vec<f32>) -> Result<(), &'a str> {
    let parts = |byte: u8| matches!(byte, b' ' | b'\t' | b',' | b';');
    let bytes = row.as_bytes();
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        if parts(byte) {
            at += 1;
            continue;
        }
        match fast_float2::parse_partial::<f32, _>(&bytes[at..]) {
            // Fixed-width columns leave no space before a minus.
            Ok((value, length))
                if value.is_finite()
                    && bytes.get(at + length).is_none_or(|&next| parts(next) || next == b'-' || next > 127) =>
            {
                values.push(value);
                at += length;
            }
            _ if byte == b'#' => break,
            _ => match row[at..].strip_prefix(char::is_whitespace) {
                Some(rest) => at = row.len() - rest.len(),
                None => return Err(row[at..].split_whitespace().next().unwrap_or(row)),
            },
        }
    }
    Ok(())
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
