//! The jobs from file to file. They are one binary, because linking is most of a test's cost.
#![allow(clippy::unwrap_used)]

mod animating;
mod arrays;
mod believing;
mod body;
mod clips;
mod controlling;
mod crowds;
mod damage;
mod directing;
mod editing;
mod estimates;
mod exports;
mod fbx_results;
mod feet;
mod formats;
mod golden_text;
mod graph_skills;
mod graphs;
mod heights;
mod keys;
mod libraries;
mod live;
mod losses;
mod manifests;
mod notes;
mod retargeting;
mod rig_files;
mod run_time;
mod shapes;
mod steering;
mod takes;
mod terrain;
mod together;
mod views;
