//! One character's way through a graph.

use std::sync::Arc;

use crate::expression::Expression;
use crate::graph::{Exit, Graph, Layer, State, Transition};
use crate::parameter::{Kind, SetError, Value};

/// What a layer's state has come to in a tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Signal<'a> {
    /// Its clip is at its end, or has gone round.
    End,
    /// A foot came down.
    Footfall,
    /// An event of this name.
    Event(&'a str),
}

/// Where one layer is.
#[derive(Clone, Debug)]
struct Cursor {
    state: usize,
    entered_s: f64,
    /// For each transition, whether its exit has been heard.
    has_come: Vec<bool>,
    /// The state that the last tick left, and the transition that it took.
    taken: Option<(usize, usize)>,
}

impl Cursor {
    fn at<P>(state: usize, layer: &Layer<P>) -> Self {
        Self { state, entered_s: 0.0, has_come: vec![false; layer.transitions.len()], taken: None }
    }
}

/// A graph's parameters and active states. A tick allocates nothing, and a clone goes on alike.
#[derive(Debug)]
pub struct Machine<P> {
    graph: Arc<Graph<P>>,
    /// For a trigger, the number of requests that wait.
    values: Vec<[f32; 3]>,
    cursors: Vec<Cursor>,
    /// A layer, and one of its transitions.
    last: Option<(usize, usize)>,
}

impl<P> Clone for Machine<P> {
    fn clone(&self) -> Self {
        Self { graph: self.graph.clone(), values: self.values.clone(), cursors: self.cursors.clone(), last: self.last }
    }
}

impl<P> Machine<P> {
    /// With each layer at its start. Pass an `Arc` to share a graph.
    pub fn new(graph: impl Into<Arc<Graph<P>>>) -> Self {
        let graph = graph.into();
        let values = graph.parameters.all().iter().map(|parameter| parameter.start.numbers()).collect();
        let cursors = graph.layers.iter().map(|layer| Cursor::at(layer.start, layer)).collect();
        Self { graph, values, cursors, last: None }
    }

    /// The graph that it follows.
    pub fn graph(&self) -> &Arc<Graph<P>> {
        &self.graph
    }

    /// Goes on in another graph. States keep their place by name, and so do parameters that the game has changed.
    pub fn reload(&mut self, graph: impl Into<Arc<Graph<P>>>) {
        let mut new = Self::new(graph);
        for (old, &value) in self.graph.parameters.all().iter().zip(&self.values) {
            let same = new.graph.parameters.all().iter().position(|own| own.name == old.name && own.kind == old.kind);
            if let Some(index) = same.filter(|_| value != old.start.numbers()) {
                new.values[index] = value;
            }
        }
        for (layer, cursor) in new.graph.layers.iter().zip(&mut new.cursors) {
            let Some(old) = self.graph.layers.iter().position(|old| old.name == layer.name) else { continue };
            let Some(state) = layer.states.iter().position(|own| own.name == self.state(old).name) else { continue };
            *cursor = Cursor { entered_s: self.cursors[old].entered_s, ..Cursor::at(state, layer) };
            let heard = self.graph.layers[old].transitions.iter().zip(&self.cursors[old].has_come);
            for (exit, _) in heard.filter(|(_, has_come)| **has_come) {
                let alike = layer.transitions.iter().map(|own| own.at == exit.at);
                cursor.has_come.iter_mut().zip(alike).for_each(|(has_come, is_alike)| *has_come |= is_alike);
            }
        }
        *self = new;
    }

    /// Takes every layer back to its start. The parameters stay.
    pub fn restart(&mut self) {
        for (layer, cursor) in self.graph.layers.iter().zip(&mut self.cursors) {
            cursor.enter(layer.start);
        }
        self.last = None;
    }

    /// Sets a parameter. Each request of a trigger waits for a transition of its own.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) -> Result<(), SetError> {
        let value = value.into();
        self.set_at(self.graph.parameters.taking(name, value)?, value);
        Ok(())
    }

    /// The same by its index, and unchecked.
    pub fn set_at(&mut self, parameter: usize, value: Value) {
        if (self.graph.parameters.all()[parameter].kind, value) == (Kind::Trigger, Value::Flag(true)) {
            self.values[parameter][0] += 1.0;
        } else {
            self.values[parameter] = value.numbers();
        }
    }

    /// A parameter's value, by its index. A flag is 0 or 1, and a trigger is the count of its requests that wait.
    pub fn numbers(&self, parameter: usize) -> [f32; 3] {
        self.values[parameter]
    }

    /// The value of one of its graph's expressions. One that is not finite counts as 0.
    pub fn number(&self, expression: &Expression) -> f32 {
        Some(expression.evaluate(&self.values).0).filter(|number| number.is_finite()).unwrap_or(0.0)
    }

    /// Tells a layer what its state has come to. The next tick acts on that.
    pub fn hear(&mut self, layer: usize, signal: Signal) {
        for (transition, has_come) in self.graph.layers[layer].transitions.iter().zip(&mut self.cursors[layer].has_come)
        {
            *has_come |= match (&transition.at, signal) {
                (Some(Exit::Event(wanted)), Signal::Event(name)) => wanted == name,
                (Some(Exit::End), Signal::End) | (Some(Exit::Footfall), Signal::Footfall) => true,
                _ => false,
            };
        }
    }

    /// Begins a tick: each layer takes one transition at most. All layers see a trigger before it is used up.
    pub fn advance(&mut self, dt_s: f64) {
        let mut used = 0u128;
        for (index, (layer, cursor)) in self.graph.layers.iter().zip(&mut self.cursors).enumerate() {
            let open = |own: usize| Some((own, cursor.opens(own, &layer.transitions[own], &self.values)?));
            let found = (0..layer.transitions.len()).find_map(open);
            cursor.taken = None;
            if let Some((transition, triggers)) = found {
                let left = cursor.state;
                cursor.enter(layer.transitions[transition].to);
                cursor.taken = Some((left, transition));
                self.last = Some((index, transition));
                used |= triggers;
            }
            // An end or a footfall is a moment, and an event has come for good.
            let exits = layer.transitions.iter().map(|own| matches!(own.at, Some(Exit::Event(_))));
            cursor.has_come.iter_mut().zip(exits).for_each(|(has_come, lasts)| *has_come &= lasts);
            cursor.entered_s += if dt_s > 0.0 && dt_s.is_finite() { dt_s } else { 0.0 };
        }
        while used != 0 {
            self.values[used.trailing_zeros() as usize][0] -= 1.0;
            used &= used - 1;
        }
    }

    /// The index of a layer's active state.
    pub fn active(&self, layer: usize) -> usize {
        self.cursors[layer].state
    }

    /// That state.
    pub fn state(&self, layer: usize) -> &State<P> {
        &self.graph.layers[layer].states[self.active(layer)]
    }

    /// The index of the state that a layer left in this tick, and the transition that it took.
    pub fn taken(&self, layer: usize) -> Option<(usize, &Transition)> {
        let (left, transition) = self.cursors[layer].taken?;
        Some((left, &self.graph.layers[layer].transitions[transition]))
    }

    /// The last transition that any layer took.
    pub fn last(&self) -> Option<&Transition> {
        self.last.map(|(layer, transition)| &self.graph.layers[layer].transitions[transition])
    }
}

/// The active states, and why the last transition was taken.
impl<P> std::fmt::Display for Machine<P> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.state(0).name)?;
        for (index, layer) in self.graph.layers.iter().enumerate().skip(1) {
            write!(out, ", {}: {}", layer.name, self.state(index).name)?;
        }
        self.last().map_or(Ok(()), |last| write!(out, "; last {}", last.why))
    }
}

impl Cursor {
    fn enter(&mut self, state: usize) {
        self.state = state;
        self.entered_s = 0.0;
        self.has_come.fill(false);
        self.taken = None;
    }

    /// The triggers that a transition would use, if it can be taken.
    fn opens(&self, index: usize, transition: &Transition, values: &[[f32; 3]]) -> Option<u128> {
        let is_due = match transition.at {
            None => true,
            // Ticks never add up to a round time exactly.
            Some(Exit::After(time_s)) => self.entered_s + 1e-9 >= time_s,
            Some(_) => self.has_come[index],
        };
        if !is_due || !transition.leaves(self.state) {
            return None;
        }
        let (holds, triggers) = transition.when.as_ref().map_or((1.0, 0), |when| when.evaluate(values));
        (holds > 0.0).then_some(triggers)
    }
}
