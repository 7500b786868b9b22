//! `surefoot._native`: flat arrays and JSON in and out of the crates. The Python half gives them their shapes.

mod arrays;
mod clips;
mod jobs;
mod points;
mod scenes;
mod steering;

use muscle_space::{ArtDirection, Bone};
use pyo3::exceptions::{PyKeyboardInterrupt, PyValueError};
use pyo3::prelude::*;
use serde_json::json;

pyo3::create_exception!(surefoot, SurefootError, PyValueError, "A file or an array can't be used.");

fn refusal(cause: impl ToString) -> PyErr {
    SurefootError::new_err(cause.to_string())
}

/// A file that can't be read or written is an `OSError`, as Python expects.
fn failure(error: surefoot::Error) -> PyErr {
    match &*error.cause {
        surefoot::Cause::Read(cause) | surefoot::Cause::Write(cause) => {
            std::io::Error::new(cause.kind(), error.to_string()).into()
        }
        surefoot::Cause::Cancelled => PyKeyboardInterrupt::new_err(()),
        _ => refusal(error),
    }
}

/// A report as JSON, whose notes name Python's own keywords.
fn report(report: &impl serde::Serialize, notes: &[surefoot::Note]) -> String {
    let as_keyword = |remedy: &surefoot::Remedy| {
        let value = match (remedy.option, remedy.value) {
            (_, None) => "...".into(),
            ("feet" | "body" | "root_motion" | "source_kind", Some(word)) => format!("{word:?}"),
            (_, Some("off")) => "False".into(),
            _ => "True".to_owned(),
        };
        match remedy.option {
            "feet" | "body" | "root_motion" => format!("{}={value}", remedy.option),
            "start" => format!("Edits(start={value})"),
            option => format!("Source({}={value})", option.trim_start_matches("source_")),
        }
    };
    surefoot::report::to_json(report, notes, as_keyword).to_string()
}

/// The options, the settings of a direction and the bones, as JSON.
#[pyfunction]
fn vocabulary() -> String {
    let option = |own: &surefoot::options::OptionInfo| {
        let scope = format!("{:?}", own.scope);
        json!({"name": own.name, "help": own.help, "scope": scope, "placeholder": own.placeholder, "words": own.words})
    };
    let setting = |name| {
        let ([least, neutral, most], unit) = ArtDirection::range(name);
        json!({"name": name, "least": least, "neutral": neutral, "most": most, "unit": unit})
    };
    let all = json!({
        "options": Vec::from_iter(surefoot::JobOptions::ALL.iter().map(option)),
        "direction": Vec::from_iter(ArtDirection::plain_names().map(setting)),
        "bones": Vec::from(Bone::ALL.map(Bone::name)),
    });
    all.to_string()
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::clips::{clip_arrays, clip_bytes};
    #[pymodule_export]
    use super::jobs::{
        bake, clean, contacts, convert, demo, inspect, listed_paths, moves, perform, retarget, rig, together, view,
        write_whole,
    };
    #[pymodule_export]
    use super::points::{bones_of_points, clean_points, measure_points, plant_points, point_contacts, skating_ratio};
    #[pymodule_export]
    use super::scenes::{read_scene, world_positions};
    #[pymodule_export]
    use super::steering::Steered;
    #[pymodule_export]
    use super::{SurefootError, vocabulary};
}
