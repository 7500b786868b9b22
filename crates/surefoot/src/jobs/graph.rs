//! A graph's TOML, with the clips that it names found in its library.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use animator::Clip;
use controller::{Asset, GraphError, GraphText, PackedGraph, Skill};
use locomotion::Moves;
use rig_detect::Detected;
use saved_text::toml::nearest;

use crate::error::Blame;
use crate::format::ends_in;
use crate::formats::reading::motion_endings;
use crate::report::Report;
use crate::stages::recipe::Recipe;
use crate::stages::store::store;
use crate::{Cause, ClipFormat, Error, Output, Source};

/// A graph that is ready to play.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LoadedGraph {
    /// It, with its clips.
    pub graph: PackedGraph,
    /// The files that were read for it.
    pub paths: Vec<PathBuf>,
    /// Of the clips that were baked.
    pub report: Report,
}

impl LoadedGraph {
    /// Its `.graph` file.
    pub fn into_output(self) -> Output {
        Output { bytes: self.graph.to_bytes(), motions: Vec::new(), skeleton: None, report: self.report }
    }
}

/// Loads a packed graph, or a graph's TOML with the clips of its library. The source's options are for those clips.
pub fn graph(source: &Source) -> Result<LoadedGraph, Error> {
    graph_for(source, None)
}

/// Loads what a character is steered by: a graph if the file is one, and otherwise a set of moves.
pub fn steered(source: &Source) -> Result<(Skill, Report), Error> {
    let is_graph = ["toml", ClipFormat::Graph.ending()].iter().any(|ending| ends_in(source.path(), ending));
    if is_graph || PackedGraph::recognizes(&source.file.bytes) {
        return graph(source).map(|loaded| (Skill::Graph(loaded.graph), loaded.report));
    }
    Ok((Skill::Moves(Moves::from_bytes(&source.file.bytes).blame(source.path())?), Report::default()))
}

pub(crate) fn graph_for(source: &Source, character: Option<&Detected>) -> Result<LoadedGraph, Error> {
    let (path, bytes) = (source.path(), &source.file.bytes);
    if source.contacts.is_some() {
        return Err(Error::new(path, Cause::WrongKind { found: "a graph", wanted: "one motion, for a label file," }));
    }
    if PackedGraph::recognizes(bytes) || ends_in(path, ClipFormat::Graph.ending()) {
        let graph = PackedGraph::from_bytes(bytes).blame(path)?;
        return Ok(LoadedGraph { graph, paths: Vec::new(), report: Report::default() });
    }
    let text = GraphText::parse(&saved_text::decode(bytes)).blame(path)?;
    let (assets, names, paths, report) = Default::default();
    let mut search = Search { source, character, text: &text, assets, names, paths, report };
    search.find_sets().and_then(|()| search.find_clips()).blame(path)?;
    let Search { assets, paths, report, .. } = search;
    Ok(LoadedGraph { graph: text.pack(assets).blame(path)?, paths, report })
}

struct Search<'a> {
    source: &'a Source,
    character: Option<&'a Detected>,
    text: &'a GraphText,
    assets: BTreeMap<String, Asset>,
    /// Of all the clips that were seen.
    names: Vec<String>,
    paths: Vec<PathBuf>,
    report: Report,
}

impl Search<'_> {
    fn find_sets(&mut self) -> Result<(), GraphError> {
        for (name, line) in self.text.sets() {
            let file = self.source.beside(&saved_text::path(name));
            let moves = file.and_then(|file| {
                self.paths.push(file.path().into());
                Moves::from_bytes(&file.file.bytes).blame(file.path())
            });
            let moves = moves.map_err(|error| GraphError { line: *line, cause: error.to_string() })?;
            self.assets.insert(name.clone(), Asset::Moves(moves));
        }
        Ok(())
    }

    fn missing(&self) -> Vec<(String, usize)> {
        self.text.clips().filter(|(name, _)| !self.assets.contains_key(name)).cloned().collect()
    }

    /// Of two clips of one name, that of the earlier library is taken. Without a library, the graph's folder is one.
    fn find_clips(&mut self) -> Result<(), GraphError> {
        let (text, own_folder) = (self.text, [(String::new(), 1)]);
        for (library, line) in Some(&text.graph().library[..]).filter(|all| !all.is_empty()).unwrap_or(&own_folder) {
            let at_fault = |error: Error| GraphError { line: *line, cause: error.to_string() };
            let Some(mut files) = self.source.listing(&saved_text::path(library)) else {
                self.take_from(&saved_text::path(library)).map_err(at_fault)?;
                continue;
            };
            // A folder may hold anything, so other files are only looked into for what is still missing.
            let is_named = |file: &Path| {
                text.clips().any(|(name, _)| file.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name)))
            };
            files.retain(|file| motion_endings().any(|ending| ends_in(file, ending)));
            files.sort_by_key(|file| (!is_named(file), !ends_in(file, ClipFormat::Muscle.ending())));
            for file in files {
                if !self.missing().is_empty() {
                    self.take_from(&file)
                        .or_else(|error| if is_named(&file) { Err(at_fault(error)) } else { Ok(()) })?;
                }
            }
        }
        let Some((name, line)) = self.missing().into_iter().next() else { return Ok(()) };
        let cause = match nearest(&name, self.names.iter().map(String::as_str)) {
            "" => {
                format!("there is no clip {name:?}; `library` names the file, the folder or the manifest that has it")
            }
            near => format!("the library has no clip {name:?}; did you mean {near:?}?"),
        };
        Err(GraphError { line, cause })
    }

    fn take_from(&mut self, relative: &Path) -> Result<(), Error> {
        let mut file = self.source.beside(relative)?;
        file.options.clone_from(&self.source.options);
        file.rig.clone_from(&self.source.rig);
        let (missing, seen, mut report) = (self.missing(), RefCell::new(Vec::new()), Report::default());
        let wants = |name: &str| {
            seen.borrow_mut().push(name.to_owned());
            missing.iter().any(|(wanted, _)| wanted.eq_ignore_ascii_case(name))
        };
        let recipe = Recipe { character: self.character, wants: Some(&wants), ..Recipe::default() };
        let made = recipe.each_clip(&file, &mut report, |made, notes| {
            let output = store(made, ClipFormat::Graph, notes)?;
            Ok::<_, Cause>((
                seen.borrow().last().cloned().unwrap_or_default(),
                Clip::from_bytes(&output.bytes)?,
                output.report,
            ))
        })?;
        self.names.extend(seen.take());
        self.paths.extend(file.listed_paths().into_iter().chain([file.file.path]));
        if !made.is_empty() {
            self.report.absorb(report);
        }
        for (name, clip, report) in made {
            for (wanted, _) in missing.iter().filter(|(wanted, _)| wanted.eq_ignore_ascii_case(&name)) {
                self.assets.insert(wanted.clone(), Asset::Clip(clip.clone()));
            }
            self.report.absorb(report);
        }
        Ok(())
    }
}
