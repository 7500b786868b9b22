//! What a graph's names stand for.

use std::collections::BTreeMap;

use animator::Clip;
use locomotion::Moves;
use state_graph::GraphError;
use state_graph::saved_text::toml::nearest;

use super::plays::Named;

/// What a graph names.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Asset {
    /// For a `clip`, `gaits` or a `blend`.
    Clip(Clip),
    /// For `moves`.
    Moves(Moves),
}

pub(super) fn clip<'a>(assets: &'a BTreeMap<String, Asset>, named: &Named) -> Result<&'a Clip, GraphError> {
    match assets.get(&named.0) {
        Some(Asset::Clip(clip)) => Ok(clip),
        _ => Err(unknown("clip", named, assets.keys().map(String::as_str))),
    }
}

pub(super) fn moves<'a>(assets: &'a BTreeMap<String, Asset>, named: &Named) -> Result<&'a Moves, GraphError> {
    match assets.get(&named.0) {
        Some(Asset::Moves(moves)) => Ok(moves),
        _ => Err(unknown("set of moves", named, [])),
    }
}

pub(super) fn unknown<'a>(kind: &str, (name, line): &Named, known: impl IntoIterator<Item = &'a str>) -> GraphError {
    let hint =
        Some(nearest(name, known)).filter(|near| !near.is_empty()).map(|near| format!("; did you mean {near:?}?"));
    GraphError { line: *line, cause: format!("there is no {kind} {name:?}{}", hint.unwrap_or_default()) }
}
