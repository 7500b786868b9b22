//! Files, and what the user says of them.

use serde::Deserialize;
use surefoot::{Direction, File, Source, When};
use wasm_bindgen::prelude::*;

use crate::Outcome;
use crate::options::{frame_rate, parse};

#[wasm_bindgen]
pub struct NamedFile(pub(crate) File);

#[wasm_bindgen]
impl NamedFile {
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str, bytes: Vec<u8>) -> Self {
        Self(File { path: name.into(), bytes })
    }
}

/// `About` of `index.js`, without its files.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct About {
    animation: Option<String>,
    figure: Option<String>,
    up: Option<String>,
    fps: Option<f64>,
    keep_heights: bool,
    steady: Option<bool>,
    level: Option<bool>,
    travel: Option<bool>,
    lift: Option<bool>,
}

#[wasm_bindgen]
pub struct Input(pub(crate) Source);

#[wasm_bindgen]
impl Input {
    #[wasm_bindgen(constructor)]
    pub fn new(
        file: NamedFile,
        linked: Vec<NamedFile>,
        rig: Option<NamedFile>,
        contacts: Option<NamedFile>,
        about: &str,
    ) -> Outcome<Self> {
        let About { animation, figure, up, fps, keep_heights, steady, level, travel, lift } = parse(about)?;
        let axis = |name: String| {
            Direction::from_name(&name)
                .ok_or_else(|| JsError::new(&format!("expected up to be an axis such as \"+Z\", found {name:?}")))
        };
        let mut source = Source::in_memory(file.0, linked.into_iter().map(|file| file.0));
        (source.rig, source.contacts) = (rig.map(|file| file.0), contacts.map(|file| file.0));
        (source.animation, source.figure, source.keep_heights) = (animation, figure, keep_heights);
        (source.up, source.rate) = (up.map(axis).transpose()?, frame_rate(fps)?);
        let mending = &mut source.mending;
        [mending.steady, mending.level, mending.travel, mending.lift] = [steady, level, travel, lift].map(When::from);
        Ok(Self(source))
    }
}

pub(crate) fn sources(inputs: Vec<Input>) -> Vec<Source> {
    inputs.into_iter().map(|input| input.0).collect()
}
