use super::graph::graph;
use crate::report::Report;
use crate::stages::recipe::{Purpose, Recipe};
use crate::stages::store::store;
use crate::{ClipFormat, Error, Output, Source};

/// Bakes one motion into a muscle clip. A clip has no skeleton, so one that is baked again is checked on a plain adult.
///
/// As a [`ClipFormat::Graph`], the source is a graph's TOML, and is packed with the clips that it names.
pub fn bake(source: &Source, format: ClipFormat) -> Result<Output, Error> {
    if format == ClipFormat::Graph {
        return graph(source).map(|loaded| loaded.into_output());
    }
    let mut report = Report::default();
    let mut output = recipe(format).only_clip(source, &mut report, |made, notes| store(made, format, notes))?;
    output.report.absorb(report);
    Ok(output)
}

/// [`bake`] for each animation of a source, or for each clip of a manifest. The notes go with the first.
pub fn bake_each(source: &Source, format: ClipFormat) -> Result<Vec<Output>, Error> {
    if format == ClipFormat::Graph {
        return Ok(vec![bake(source, format)?]);
    }
    let mut report = Report::default();
    let mut outputs = recipe(format).each_clip(source, &mut report, |made, notes| store(made, format, notes))?;
    if let Some(first) = outputs.first_mut() {
        first.report.absorb(report);
    }
    Ok(outputs)
}

fn recipe(format: ClipFormat) -> Recipe<'static> {
    Recipe { purpose: Purpose::Store(format), ..Recipe::default() }
}
