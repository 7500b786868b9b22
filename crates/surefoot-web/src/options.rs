//! The options of `index.js`, which are the command's in camel case.

use serde::Serialize;
use serde_json::{Map, Value};
use surefoot::{Note, Remedy, Source};

use crate::Outcome;
use crate::inputs::Input;

pub(crate) type Given = Map<String, Value>;

/// An input under the options of its job.
pub(crate) fn under(options: &Given, Input(mut source): Input) -> Outcome<Source> {
    source.options = source.options.with(options)?;
    Ok(source)
}

pub(crate) fn all_under(options: &Given, inputs: Vec<Input>) -> Outcome<Vec<Source>> {
    inputs.into_iter().map(|input| under(options, input)).collect()
}

/// A remedy as a key of an input or of a job's options.
pub(crate) fn as_key(remedy: &Remedy) -> String {
    let key = match remedy.option {
        "keep_heights" => "keepHeights",
        "root_motion" => "rootMotion",
        option => option.trim_start_matches("source_"),
    };
    match (key, remedy.value) {
        (_, None) => format!("`{key}`"),
        ("feet" | "body" | "rootMotion" | "kind", Some(word)) => format!("`{key}: {word:?}`"),
        (_, Some(word)) => format!("`{key}: {}`", word != "off"),
    }
}

pub(crate) fn report(report: &impl Serialize, notes: &[Note]) -> Value {
    surefoot::report::to_json(report, notes, as_key)
}
