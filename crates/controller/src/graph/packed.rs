//! A graph with its clips, and the `.graph` file of that. docs/reference/file-formats.md has its layout, and a golden file pins it.

use super::clearances::Clearances;
use std::collections::BTreeMap;
use std::sync::Arc;

use animator::clip_format::ClipError;
use animator::clip_format::envelope::Envelope;
use animator::{Clip, Event, Mask};
use locomotion::Moves;
use state_graph::{Exit, Graph, GraphError, Layer, Transition};

use super::assets::{Asset, unknown};
use super::plays::{Motion, Named, Plays};
use super::state::Playing;

const ENVELOPE: Envelope = Envelope { magic: b"\x89GRAPH\r\n", version: 1 };

/// Why a `.graph` file can't be loaded.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum PackError {
    #[error("is not a packed graph; `surefoot bake` makes one from a graph's TOML")]
    NotAGraph,
    #[error("is a packed graph of version {found}, and this release reads up to {supported}")]
    NewerVersion { found: u32, supported: u32 },
    #[error("is damaged: {0}")]
    Damaged(String),
    #[error(transparent)]
    Graph(#[from] GraphError),
}

/// A graph that has been read, and has no clips yet.
#[derive(Clone, Debug)]
pub struct GraphText {
    text: String,
    graph: Arc<Graph<Plays>>,
}

impl GraphText {
    /// From its TOML.
    pub fn parse(text: &str) -> Result<Self, GraphError> {
        Ok(Self { text: text.into(), graph: Graph::parse(text, Plays::read)?.into() })
    }

    /// Its parameters, layers and states.
    pub fn graph(&self) -> &Arc<Graph<Plays>> {
        &self.graph
    }

    /// The clips that it names, each with its line.
    pub fn clips(&self) -> impl Iterator<Item = &(String, usize)> {
        self.motions().flat_map(Motion::clips)
    }

    /// The sets of moves that it names, each with its line.
    pub fn sets(&self) -> impl Iterator<Item = &(String, usize)> {
        self.motions().filter_map(|motion| if let Motion::Moves(file) = motion { Some(file) } else { None })
    }

    fn motions(&self) -> impl Iterator<Item = &Motion> {
        self.graph.layers.iter().flat_map(|layer| &layer.states).map(|state| &state.plays.motion)
    }

    /// Gives it its assets, by the names that it has for them, and checks all that depends on those.
    pub fn pack(self, mut assets: BTreeMap<String, Asset>) -> Result<PackedGraph, GraphError> {
        let mut layers = Vec::new();
        for (index, layer) in self.graph.layers.iter().enumerate() {
            let bare = layer.states.iter().find(|state| index == 0 && !state.plays.covers());
            if let Some(state) = bare {
                let cause =
                    format!("the state {:?} has nothing beneath it, so it needs a whole pose to play", state.name);
                return Err(GraphError { line: state.line, cause });
            }
            let states = (0..layer.states.len()).map(|state| Playing::new(layer, state, &assets));
            layers.push((mask_of(layer)?, states.collect::<Result<Vec<_>, _>>()?));
        }
        for (index, layer) in self.graph.layers.iter().enumerate() {
            // While a state is active, only its own clips and those of other layers send events.
            let events = |state: Option<usize>| {
                let mut names = Vec::from(Event::NAMES);
                for (layer, (_, playings)) in layers.iter().enumerate() {
                    let can_play = |&(own, _): &(usize, _)| layer != index || state.is_none_or(|state| state == own);
                    let clips = playings.iter().enumerate().filter(can_play).flat_map(|(_, playing)| playing.clips());
                    names.extend(
                        clips.flat_map(|clip| &clip.muscle_clip().info().events).map(|event| event.name.as_str()),
                    );
                }
                names
            };
            check_exits(layer, events)?;
        }
        assets.retain(|name, _| self.clips().chain(self.sets()).any(|(own, _)| own == name));
        Ok(PackedGraph(Packed { text: self, assets, layers, clearances: Clearances::default() }.into()))
    }
}

/// A graph with its clips, which any number of characters share. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct PackedGraph(pub(super) Arc<Packed>);

#[derive(Debug)]
pub(super) struct Packed {
    pub text: GraphText,
    assets: BTreeMap<String, Asset>,
    /// Each layer's mask, and what each of its states starts out with.
    pub layers: Vec<(Mask, Vec<Playing>)>,
    pub clearances: Clearances,
}

impl PackedGraph {
    /// Its parameters, layers and states.
    pub fn graph(&self) -> &Arc<Graph<Plays>> {
        &self.0.text.graph
    }

    /// What it names.
    pub fn assets(&self) -> &BTreeMap<String, Asset> {
        &self.0.assets
    }

    /// Whether the two are clones of one.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Whether `bytes` begin as a `.graph` file does.
    pub fn recognizes(bytes: &[u8]) -> bool {
        bytes.starts_with(ENVELOPE.magic)
    }

    /// It as a `.graph` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let stored = |(name, asset): (&String, &Asset)| match asset {
            Asset::Clip(clip) => [name.clone().into_bytes(), clip.muscle_clip().to_bytes()],
            Asset::Moves(moves) => [name.clone().into_bytes(), moves.to_bytes()],
        };
        ENVELOPE.seal_parts(
            [self.0.text.text.clone().into_bytes()].into_iter().chain(self.0.assets.iter().flat_map(stored)),
        )
    }

    /// Loads a `.graph` file. Whatever the bytes, it never panics.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, PackError> {
        let damaged = |cause: &dyn std::fmt::Display| PackError::Damaged(cause.to_string());
        let parts = ENVELOPE.open_parts(bytes).map_err(|error| match error {
            ClipError::NotAClip => PackError::NotAGraph,
            ClipError::NewerVersion { found, supported } => PackError::NewerVersion { found, supported },
            ClipError::Damaged(cause) => PackError::Damaged(cause),
            ClipError::CutOff { found, expected } => damaged(&format!("it has {found} of its {expected} bytes")),
            _ => damaged(&"its checksum does not match its bytes"),
        })?;
        let Some((text, (stored, []))) = parts.split_first().map(|(text, rest)| (text, rest.as_chunks())) else {
            return Err(damaged(&"a part is missing"));
        };
        let as_text = |bytes| str::from_utf8(bytes).map_err(|cause| damaged(&cause));
        let mut assets = BTreeMap::new();
        for &[name, bytes] in stored {
            let asset = match Moves::recognizes(bytes) {
                true => Moves::from_bytes(bytes).map(Asset::Moves).map_err(|cause| damaged(&cause)),
                false => Clip::from_bytes(bytes).map(Asset::Clip).map_err(|cause| damaged(&cause)),
            };
            assets.insert(as_text(name)?.to_owned(), asset?);
        }
        Ok(GraphText::parse(as_text(text)?)?.pack(assets)?)
    }
}

fn mask_of(layer: &Layer<Plays>) -> Result<Mask, GraphError> {
    let known = || Mask::NAMED.iter().map(|&(name, _)| name);
    let mask = |named: &Named| Mask::from_name(&named.0).ok_or_else(|| unknown("mask", named, known()));
    layer.mask.iter().map(mask).collect()
}

/// A transition that waits for what never comes is a slip. `events` are those that can come in a state, or in any.
fn check_exits<'a>(layer: &Layer<Plays>, events: impl Fn(Option<usize>) -> Vec<&'a str>) -> Result<(), GraphError> {
    for Transition { line, from, at, .. } in &layer.transitions {
        if let Some(Exit::Event(name)) = at
            && !events(None).contains(&name.as_str())
        {
            return Err(unknown("event", &(name.clone(), *line), events(None).into_iter().chain(["end", "footfall"])));
        }
        for &index in from.iter().flatten() {
            let state = &layer.states[index];
            let lacks = match at {
                Some(Exit::Event(name)) if !events(Some(index)).contains(&name.as_str()) => format!("event {name:?}"),
                Some(Exit::End) if !matches!(state.plays.motion, Motion::Clip(_)) => {
                    "end, since it plays no single `clip`".into()
                }
                _ => continue,
            };
            return Err(GraphError { line: *line, cause: format!("the state {:?} has no {lacks}", state.name) });
        }
    }
    Ok(())
}
