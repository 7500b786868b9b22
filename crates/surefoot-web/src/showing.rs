//! What the page shows, gathered a motion at a time so that it can tell how far it is.

use surefoot::{Character, Format, JobOptions, RootMotion, View};
use wasm_bindgen::prelude::*;

use crate::Outcome;
use crate::inputs::Input;
use crate::options::{Given, all_under, as_key, under};

#[wasm_bindgen]
pub struct Showing {
    character: Character,
    format: Format,
    options: Given,
    views: Vec<View>,
    errors: Vec<String>,
}

#[wasm_bindgen]
impl Showing {
    #[wasm_bindgen(constructor)]
    pub fn new(character: Input, options: &str) -> Outcome<Self> {
        let mut options = serde_json::from_str(options)?;
        let format = Format::take_from(&mut options)?;
        let wants_root = JobOptions::default().with(&options)?.root_motion == RootMotion::Root;
        let character =
            if wants_root { Character::open_with_root(&character.0) } else { Character::open(&character.0) }?;
        character.check(format)?;
        Ok(Self { character, format, options, views: Vec::new(), errors: Vec::new() })
    }

    /// Gives the name of each clip that it adds. A motion that fails adds none, and is listed.
    pub fn add(&mut self, motion: Input) -> Outcome<Vec<String>> {
        let known = self.views.len();
        match self.character.retarget_with_views(&under(&self.options, motion)?, self.format) {
            Ok((_, views)) => self.views.extend(views),
            Err(error) => self.errors.push(error.to_string()),
        }
        Ok(self.views[known..].iter().map(|view| view.report.name.clone()).collect())
    }

    /// Adds the motions of one scene, and gives their names. The first goes on the character, and the rest on `others`.
    pub fn add_together(&mut self, motions: Vec<Input>, others: Vec<Input>) -> Outcome<Vec<String>> {
        let others = others.iter().map(|own| Character::open(&own.0)).collect::<Result<Vec<_>, _>>()?;
        let cast = Vec::from_iter([&self.character].into_iter().chain(&others));
        let views = surefoot::together(&all_under(&self.options, motions)?, &cast, self.format, true)?.views;
        let names = views.iter().map(|view| view.report.name.clone()).collect();
        self.views.extend(views);
        Ok(names)
    }

    pub fn content(&self) -> String {
        viewer::content(&self.views, &self.errors, as_key)
    }

    pub fn page(&self) -> String {
        viewer::page(&self.views, &self.errors)
    }
}
