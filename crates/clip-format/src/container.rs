//! The `.muscle` file. docs/reference/file-formats.md has its layout to the byte, and golden files pin it.

use anim_math::{Floor, FrameRate};
use anim_scene::Motion;
use muscle_space::{MuscleSet, Proportions};
use serde::{Deserialize, Serialize};

use crate::codec::{self, Predictor};
use crate::curve::{Curve, LARGEST_VALUE, Step};
use crate::envelope::Envelope;
use crate::frame::Layout;
use crate::list::grown;
use crate::table::Table;
use crate::{ClipError, ClipInfo, Event, MuscleClip, sections};

const ENVELOPE: Envelope = Envelope { magic: b"\x89MUSCLE\n", version: 1 };

/// A stream is padded to one byte for each so many values, which bounds the memory that a small file can ask for.
const MOST_VALUES_PER_BYTE: usize = 32;

#[derive(Serialize, Deserialize)]
struct Payload<'a> {
    name: &'a str,
    hertz: f64,
    frames: u32,
    looping: bool,
    leg_length_m: f32,
    hip_width: f32,
    scale: f32,
    floor: [f32; 3],
    muscles: [u8; 12],
    /// Pelvis, goals, translations and grounding.
    parts: [bool; 4],
    /// Each event's name is stored once.
    #[serde(deserialize_with = "grown")]
    event_names: Vec<&'a str>,
    #[serde(deserialize_with = "grown")]
    events: Vec<(u32, f32)>,
    #[serde(deserialize_with = "grown")]
    curve_names: Vec<&'a str>,
    #[serde(deserialize_with = "grown")]
    curves: Vec<StoredCurve>,
    stream: &'a [u8],
    #[serde(deserialize_with = "grown")]
    sections: Vec<(u32, &'a [u8])>,
}

#[derive(Serialize, Deserialize)]
enum StoredCurve {
    Constant(f32),
    Exact(#[serde(deserialize_with = "grown")] Vec<f32>),
    Quantised(u8, Predictor),
}

fn damaged(cause: impl ToString) -> ClipError {
    ClipError::Damaged(cause.to_string())
}

fn least_stream_bytes(frames: usize, quantised_curves: usize) -> usize {
    frames.saturating_mul(quantised_curves + 8) / MOST_VALUES_PER_BYTE
}

impl MuscleClip {
    /// Whether `bytes` begin as a `.muscle` file does.
    pub fn recognizes(bytes: &[u8]) -> bool {
        bytes.starts_with(ENVELOPE.magic)
    }

    /// The clip as a `.muscle` file, which loads as exactly this clip.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.encode(sections::of(&self.info, &self.tracks))
    }

    /// The same with a few letters by which a later run knows the file for its own. Loading ignores them.
    pub fn to_bytes_with_source_mark(&self, mark: &str) -> Vec<u8> {
        self.encode([sections::of(&self.info, &self.tracks), vec![(sections::SOURCE_MARK, mark.into())]].concat())
    }

    /// The mark of a file from [`to_bytes_with_source_mark`](Self::to_bytes_with_source_mark).
    pub fn source_mark(bytes: &[u8]) -> Option<&str> {
        let (_, mark) = body_of(bytes).ok()?.sections.into_iter().find(|(tag, _)| *tag == sections::SOURCE_MARK)?;
        str::from_utf8(mark).ok()
    }

    fn encode(&self, own_sections: Vec<sections::Section>) -> Vec<u8> {
        let curves: Vec<Curve> = self
            .table
            .curves(&self.layout.slots())
            .into_iter()
            .chain(self.named_curves.iter().map(|(_, curve)| curve.clone()))
            .collect();
        let levels: Vec<&[i32]> = curves
            .iter()
            .filter_map(|curve| if let Curve::Quantised(_, levels) = curve { Some(&levels[..]) } else { None })
            .collect();
        let (predictors, mut stream) = codec::encode(&levels);
        stream.resize(stream.len().max(least_stream_bytes(self.frame_count(), levels.len())), 0);
        let mut predictors = predictors.into_iter();
        let store = |curve| match curve {
            Curve::Constant(value) => StoredCurve::Constant(value),
            Curve::Exact(values) => StoredCurve::Exact(values),
            Curve::Quantised(step, _) => StoredCurve::Quantised(step.0, predictors.next().unwrap_or_default()),
        };

        let (info, layout) = (&self.info, self.layout);
        let mut event_names: Vec<&str> = info.events.iter().map(|event| event.name.as_str()).collect();
        event_names.sort_unstable();
        event_names.dedup();
        let body = Payload {
            name: &info.name,
            hertz: info.rate.hertz(),
            frames: self.frame_count() as u32,
            looping: info.looping,
            leg_length_m: info.leg_length_m,
            hip_width: self.proportions.hip_width,
            scale: self.proportions.mass_height,
            floor: [info.floor.height, info.floor.slope_x, info.floor.slope_z],
            muscles: std::array::from_fn(|byte| layout.muscles.bits().to_le_bytes()[byte]),
            parts: [layout.pelvis, layout.goals, layout.translations, layout.grounding],
            events: info
                .events
                .iter()
                .map(|event| (event_names.partition_point(|&name| *name < *event.name) as u32, event.time_s))
                .collect(),
            event_names,
            curve_names: self.curve_names().collect(),
            curves: curves.into_iter().map(store).collect(),
            stream: &stream,
            sections: own_sections.iter().chain(&self.sections).map(|(tag, bytes)| (*tag, &bytes[..])).collect(),
        };
        let body = bincode::serde::encode_to_vec(body, bincode::config::standard())
            .expect("plain data always encodes into memory");
        ENVELOPE.seal(&body)
    }

    /// Loads a `.muscle` file. Whatever the bytes, it never panics, never gives a value that is not finite, and
    /// allocates in proportion to their number.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ClipError> {
        let body = body_of(bytes)?;
        let frames = body.frames as usize;
        if !(1..=Motion::MAX_FRAMES).contains(&frames) {
            return Err(ClipError::FrameCount { count: frames });
        }
        let bits = body.muscles.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte));
        let [pelvis, goals, translations, grounding] = body.parts;
        let layout = Layout {
            muscles: MuscleSet::from_bits(bits).ok_or(damaged("it has a 96th muscle"))?,
            pelvis,
            goals,
            translations,
            grounding,
        };
        let columns = layout.columns().len();
        if body.curves.len() != columns + body.curve_names.len() {
            return Err(damaged("it has the wrong number of curves"));
        }

        let proportions = Proportions { hip_width: body.hip_width, mass_height: body.scale };
        let mut info = info(&body)?;
        let mut tracks = Vec::new();
        let sections = sections::read(body.sections, &mut info, &mut tracks)?;
        let info = info.checked(proportions)?;
        let mut curves = curves(body.curves, body.stream, frames)?;
        let named_curves = body.curve_names.into_iter().map(str::to_owned).zip(curves.split_off(columns)).collect();
        let table = Table::new(&curves, &layout.slots(), frames);
        Self { info, proportions, layout, table, named_curves, sections, tracks: Vec::new() }.with_tracks(tracks)
    }
}

fn body_of(bytes: &[u8]) -> Result<Payload<'_>, ClipError> {
    let bytes = ENVELOPE.open(bytes)?;
    // Strings and bytes are borrowed, and lists grow as they are read, so no length in the file is trusted.
    let (body, used) = bincode::serde::borrow_decode_from_slice(bytes, bincode::config::standard()).map_err(damaged)?;
    if used == bytes.len() { Ok(body) } else { Err(damaged("bytes follow its end")) }
}

fn info(body: &Payload) -> Result<ClipInfo, ClipError> {
    let names: Option<Vec<&str>> =
        body.events.iter().map(|&(name, _)| body.event_names.get(name as usize).copied()).collect();
    let names = names.ok_or(damaged("an event has no name"))?;
    if names.iter().any(|name| name.len() > Event::LONGEST_NAME) {
        return Err(ClipError::Info("list of events"));
    }
    let [height, slope_x, slope_z] = body.floor;
    Ok(ClipInfo {
        looping: body.looping,
        floor: Floor { height, slope_x, slope_z },
        leg_length_m: body.leg_length_m,
        events: names
            .into_iter()
            .zip(&body.events)
            .map(|(name, &(_, time_s))| Event { name: name.to_owned(), time_s })
            .collect(),
        ..ClipInfo::new(body.name, FrameRate::new(body.hertz).ok_or(ClipError::Info("frame rate"))?)
    })
}

fn curves(mut stored: Vec<StoredCurve>, stream: &[u8], frames: usize) -> Result<Vec<Curve>, ClipError> {
    let predictor = |curve: &mut StoredCurve| {
        if let StoredCurve::Quantised(_, predictor) = curve { Some(std::mem::take(predictor)) } else { None }
    };
    let predictors: Vec<Predictor> = stored.iter_mut().filter_map(predictor).collect();
    if stream.len() < least_stream_bytes(frames, predictors.len()) {
        return Err(damaged("it claims more frames than its size allows"));
    }
    let mut levels = codec::decode(&predictors, stream, frames).ok_or(damaged("a curve is out of range"))?.into_iter();
    let is_value = |value: &f32| value.abs() <= LARGEST_VALUE;
    let load = |curve| match curve {
        StoredCurve::Constant(value) if is_value(&value) => Ok(Curve::Constant(value)),
        StoredCurve::Exact(values) if values.len() == frames && values.iter().all(is_value) => Ok(Curve::Exact(values)),
        StoredCurve::Quantised(step, _) => Ok(Curve::Quantised(Step(step), levels.next().unwrap_or_default())),
        _ => Err(damaged("a curve has the wrong length, or a value that is not finite")),
    };
    stored.into_iter().map(load).collect()
}
