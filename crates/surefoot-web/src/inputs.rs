//! Files, and what the user says of them.

use surefoot::{File, Source};
use wasm_bindgen::prelude::*;

use crate::Outcome;

#[wasm_bindgen]
pub struct NamedFile(pub(crate) File);

#[wasm_bindgen]
impl NamedFile {
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str, bytes: Vec<u8>) -> Self {
        Self(File { path: name.into(), bytes })
    }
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
        let mut source = Source::in_memory(file.0, linked.into_iter().map(|file| file.0));
        source.rig = rig.map(|file| file.0);
        source.contacts = contacts.map(|file| file.0);
        for (key, value) in serde_json::from_str::<serde_json::Map<_, _>>(about)? {
            // On an input these need no word for whose they are.
            let of_source = if ["figure", "up", "fps", "kind"].contains(&&*key) { "source_" } else { "" };
            source.options.set(&format!("{of_source}{key}"), &value)?;
        }
        Ok(Self(source))
    }
}
