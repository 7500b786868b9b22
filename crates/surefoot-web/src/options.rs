//! The options of `index.js`, which are the command's.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use surefoot::words::{self, choice};
use surefoot::{BakeSettings, ClipFormat, Edits, Format, FrameRate, RetargetSettings};
use wasm_bindgen::JsError;

use crate::Outcome;

pub(crate) fn parse<T: DeserializeOwned>(json: &str) -> Outcome<T> {
    let wrong = |error| JsError::new(&format!("a wrong option: {error}"));
    serde_path_to_error::deserialize(serde_json::from_str::<serde_json::Value>(json)?).map_err(wrong)
}

pub(crate) fn frame_rate(fps: Option<f64>) -> Outcome<Option<FrameRate>> {
    let wrong = |fps| JsError::new(&format!("expected fps to be a frame rate, found {fps}"));
    fps.map(|fps| FrameRate::new(fps).ok_or_else(|| wrong(fps))).transpose()
}

pub(crate) fn within(name: &str, value: Option<f64>, most: f64) -> Outcome<Option<f64>> {
    match value {
        Some(value) if !(0.0..=most).contains(&value) => {
            Err(JsError::new(&format!("expected {name} to be from 0 to {most}, found {value}")))
        }
        _ => Ok(value),
    }
}

fn chosen<T: Copy>(name: &str, word: &Option<String>, choices: &[(&str, T)]) -> Outcome<Option<T>> {
    Ok(word.as_deref().map(|word| choice(name, word, choices)).transpose()?)
}

/// Those of every job. A job passes over what is not its own.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Options {
    format: Option<String>,
    feet: Option<String>,
    body: Option<String>,
    hands: Option<String>,
    placement: Option<String>,
    stretch: Option<f64>,
    translation: bool,
    look_at: Option<[f32; 3]>,
    fps: Option<f64>,
    reduce: Option<f64>,
    tolerance_mm: Option<f64>,
    root_motion: Option<String>,
    root_parts: Option<Vec<String>>,
    start: Option<f64>,
    end: Option<f64>,
    #[serde(rename = "loop")]
    find_loop: bool,
    mirror: bool,
    from_origin: bool,
}

impl Options {
    fn edits(&self) -> Outcome<Edits> {
        let mut edits = Edits::default();
        (edits.start_s, edits.end_s) = (within("start", self.start, 1e9)?, within("end", self.end, 1e9)?);
        (edits.find_loop, edits.mirror, edits.from_origin) = (self.find_loop, self.mirror, self.from_origin);
        Ok(edits)
    }

    pub(crate) fn retargeting(&self) -> Outcome<(Format, RetargetSettings)> {
        let mut settings = RetargetSettings::default();
        settings.feet = chosen("feet", &self.feet, words::FEET)?.unwrap_or(settings.feet);
        settings.body = chosen("body", &self.body, words::BODY)?;
        settings.hand_goals = chosen("hands", &self.hands, words::HAND_GOALS)?.unwrap_or(settings.hand_goals);
        settings.placement = chosen("placement", &self.placement, words::PLACEMENT)?.unwrap_or(settings.placement);
        settings.root_motion = chosen("rootMotion", &self.root_motion, words::ROOT_MOTION)?.unwrap_or_default();
        if let Some(parts) = &self.root_parts {
            settings.root_parts = words::root_parts("each of rootParts", parts)?;
        }
        if let Some(percent) = within("stretch", self.stretch, 100.0)? {
            settings.stretch = percent as f32 / 100.0;
        }
        (settings.translation, settings.look_at) = (self.translation, self.look_at.map(Into::into));
        settings.reduce_mm = within("reduce", self.reduce, 1000.0)?.map(|mm| mm as f32);
        (settings.rate, settings.edits) = (frame_rate(self.fps)?, self.edits()?);
        Ok((chosen("format", &self.format, &words::formats())?.unwrap_or(Format::Glb), settings))
    }

    pub(crate) fn baking(&self) -> Outcome<(ClipFormat, BakeSettings)> {
        let mut settings = BakeSettings::default();
        if let Some(mm) = within("toleranceMm", self.tolerance_mm, 1000.0)? {
            settings.tolerance_mm = mm as f32;
        }
        (settings.translation, settings.rate, settings.edits) =
            (self.translation, frame_rate(self.fps)?, self.edits()?);
        Ok((chosen("format", &self.format, &words::clip_formats())?.unwrap_or_default(), settings))
    }
}
