//! A graph's TOML.

use saved_text::toml::{Document, Entry, TomlError};

use crate::expression::Expression;
use crate::graph::{Exit, Graph, GraphError, Layer, State, Transition};
use crate::parameter::{Kind, Parameters, in_order};

const USUAL_FADE_S: f64 = 0.2;
/// A longer one was meant in milliseconds.
const LONGEST_FADE_S: f64 = 20.0;

impl<P> Graph<P> {
    /// Reads a graph, and checks that every name is known and that every state can be reached. `plays` reads the table
    /// of one state.
    pub fn parse(text: &str, plays: impl Fn(Entry, &Parameters) -> Result<P, TomlError>) -> Result<Self, GraphError> {
        let document = Document::parse(text)?;
        let root = document.root().with_keys(&["library", "parameters", "start", "state", "transition", "layer"])?;
        let parameters = Parameters::read(root.get("parameters"))?;
        let mut layers = vec![layer("base", root, &parameters, &plays)?];
        for entry in in_order(root.get("layer"))? {
            let entry = entry.with_keys(&["mask", "start", "state", "transition"])?;
            layers.push(layer(entry.key(), entry, &parameters, &plays)?);
        }
        Ok(Self { library: words(root.get("library"))?, parameters, layers })
    }
}

/// One word or several, each with its line.
fn words(entry: Option<Entry>) -> Result<Vec<(String, usize)>, TomlError> {
    entry.iter().flat_map(Entry::one_or_many).map(|word| Ok((word.text()?.to_owned(), word.line()))).collect()
}

fn layer<P>(
    name: &str,
    table: Entry,
    parameters: &Parameters,
    plays: &impl Fn(Entry, &Parameters) -> Result<P, TomlError>,
) -> Result<Layer<P>, TomlError> {
    let state =
        |entry: Entry| Ok(State { name: entry.key().into(), line: entry.line(), plays: plays(entry, parameters)? });
    let states: Vec<State<P>> = in_order(table.get("state"))?.into_iter().map(state).collect::<Result<_, _>>()?;
    let names = Vec::from_iter(states.iter().map(|state| state.name.as_str()));
    let start = match (table.get("start"), names.len()) {
        (_, 0) => return Err(table.error(format!("the layer {name:?} needs a state, as a table such as [state.idle]"))),
        (Some(start), _) => state_named(start, &names)?,
        (None, 1) => 0,
        (None, _) => {
            return Err(table.error(format!("the layer {name:?} needs a `start`, which names its first state")));
        }
    };
    let entries = table.get("transition").map_or(Ok(Vec::new()), |list| list.items())?;
    let transitions =
        entries.into_iter().map(|entry| transition(entry, &names, parameters)).collect::<Result<_, _>>()?;
    let layer = Layer { name: name.into(), mask: words(table.get("mask"))?, start, states, transitions };
    match layer.unreached() {
        Some(State { name, line, .. }) => {
            Err(TomlError { line: *line, cause: format!("no transitions lead from the start to the state {name:?}") })
        }
        None => Ok(layer),
    }
}

fn state_named(entry: Entry, names: &[&str]) -> Result<usize, TomlError> {
    let name = entry.text()?.trim();
    names.iter().position(|own| *own == name).ok_or_else(|| entry.unknown("state", name, names.iter().copied()))
}

fn transition(entry: Entry, names: &[&str], parameters: &Parameters) -> Result<Transition, TomlError> {
    let [Some(from), Some(to), when, at, fade] = entry.fields(["from", "to", "when", "at", "fade"])? else {
        return Err(entry.error("a transition needs `from` and `to`"));
    };
    if when.or(at).is_none() {
        return Err(entry.error("a transition needs `when`, `at` or both, or it would be taken at once"));
    }
    if let Some(fade) = fade.filter(|fade| fade.number().is_ok_and(|seconds| seconds > LONGEST_FADE_S)) {
        return Err(fade.error(format!("a fade is in seconds, and at most {LONGEST_FADE_S}")));
    }
    let listed = || from.one_or_many().into_iter().map(|own| state_named(own, names)).collect::<Result<Vec<_>, _>>();
    let is_from_any = from.text().is_ok_and(|word| word.trim() == "*");
    let (from, to) = ((!is_from_any).then(listed).transpose()?, state_named(to, names)?);

    let sources = from.as_ref().map_or(vec!["any state"], |from| from.iter().map(|&state| names[state]).collect());
    let mut why = format!("{} → {}", sources.join(" or "), names[to]);
    for (key, given) in [("when", when), ("at", at)] {
        let as_typed =
            |given: Entry| given.text().map(str::to_owned).or(given.number().map(|time| format!("{time} s")));
        why.extend(given.and_then(|given| as_typed(given).ok()).map(|text| format!(", {key} {text}")));
    }
    Ok(Transition {
        line: entry.line(),
        from,
        to,
        when: when.map(|when| Expression::read(when, parameters, Kind::Flag)).transpose()?,
        at: at.map(exit).transpose()?,
        fade_s: fade.map_or(Ok(USUAL_FADE_S), |fade| fade.seconds())? as f32,
        why: format!("{why} (line {})", entry.line()),
    })
}

fn exit(entry: Entry) -> Result<Exit, TomlError> {
    if entry.number().is_ok() {
        return entry.seconds().map(Exit::After);
    }
    let named = entry.one_of("exit", &[("end", false), ("footfall", true)]);
    let built_in = named.map(|is_footfall| if is_footfall { Exit::Footfall } else { Exit::End });
    built_in.or_else(|_| Ok(Exit::Event(entry.text()?.trim().into())))
}

impl<P> Layer<P> {
    fn unreached(&self) -> Option<&State<P>> {
        let (mut is_reached, mut ahead) = (vec![false; self.states.len()], vec![self.start]);
        while let Some(state) = ahead.pop() {
            if !std::mem::replace(&mut is_reached[state], true) {
                ahead.extend(self.transitions.iter().filter(|own| own.leaves(state)).map(|own| own.to));
            }
        }
        self.states.iter().zip(is_reached).find(|(_, is_reached)| !is_reached).map(|(state, _)| state)
    }
}
