//! What the page shows, gathered a motion at a time so that it can tell how far it is.

use surefoot::{Target, View};
use wasm_bindgen::prelude::*;

use crate::Outcome;
use crate::inputs::Input;
use crate::options::{Options, parse};

#[wasm_bindgen]
pub struct Showing {
    target: Target,
    views: Vec<View>,
    errors: Vec<String>,
}

#[wasm_bindgen]
impl Showing {
    #[wasm_bindgen(constructor)]
    pub fn new(character: Input, options: &str) -> Outcome<Self> {
        let (format, settings) = parse::<Options>(options)?.retargeting()?;
        Ok(Self { target: Target::open(&character.0, format, &settings)?, views: Vec::new(), errors: Vec::new() })
    }

    /// Gives the name of each clip that it adds. A motion that fails adds none, and is listed.
    pub fn add(&mut self, motion: Input) -> Vec<String> {
        let known = self.views.len();
        match self.target.retarget_with_views(&motion.0) {
            Ok((_, views)) => self.views.extend(views),
            Err(error) => self.errors.push(error.to_string()),
        }
        self.views[known..].iter().map(|view| view.report.name.clone()).collect()
    }

    pub fn content(&self) -> String {
        viewer::content(&self.views, &self.errors)
    }

    pub fn page(&self) -> String {
        viewer::page_with_failures(&self.views, &self.errors)
    }
}
