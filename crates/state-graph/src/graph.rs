//! A graph as it was written.

use saved_text::toml::TomlError;

use crate::expression::Expression;
use crate::parameter::Parameters;

/// What is wrong with a graph, and where.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct GraphError {
    /// Counted from 1.
    pub line: usize,
    /// What is wrong there.
    pub cause: String,
}

impl From<TomlError> for GraphError {
    fn from(TomlError { line, cause }: TomlError) -> Self {
        Self { line, cause }
    }
}

/// Parameters, and layers of states. Each state plays a `P`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Graph<P> {
    /// Where its clips are, each with its line.
    pub library: Vec<(String, usize)>,
    /// What a game tells it.
    pub parameters: Parameters,
    /// The lowest first. That one is called "base".
    pub layers: Vec<Layer<P>>,
}

/// States, of which one is active at any time.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Layer<P> {
    /// As in `[layer.name]`.
    pub name: String,
    /// The parts that it moves, each with its line. With none, it moves all.
    pub mask: Vec<(String, usize)>,
    /// The index of the state that it starts in.
    pub start: usize,
    /// In the order of the file.
    pub states: Vec<State<P>>,
    /// Of those that can be taken, the first is.
    pub transitions: Vec<Transition>,
}

/// One state of a layer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct State<P> {
    /// As in `[state.name]`.
    pub name: String,
    /// Where it is written.
    pub line: usize,
    /// What was read of its table.
    pub plays: P,
}

/// A way from one state to another.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Transition {
    /// Where it is written.
    pub line: usize,
    /// The states that it leaves. `None` is any but the one that it leads to.
    pub from: Option<Vec<usize>>,
    /// The index of the state that it leads to.
    pub to: usize,
    /// What must be true.
    pub when: Option<Expression>,
    /// What must have come.
    pub at: Option<Exit>,
    /// How long the change takes.
    pub fade_s: f32,
    /// It in words, for whoever asks why it was taken.
    pub why: String,
}

impl Transition {
    /// Whether it can be taken from a state.
    pub fn leaves(&self, state: usize) -> bool {
        self.from.as_ref().map_or(state != self.to, |from| from.contains(&state))
    }
}

/// When a state may be left.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Exit {
    /// At the end of its clip, or of each round of a loop.
    End,
    /// As a foot comes down.
    Footfall,
    /// From this many seconds after it was entered.
    After(f64),
    /// From when an event of this name has come.
    Event(String),
}
