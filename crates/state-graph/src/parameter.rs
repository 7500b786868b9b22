//! What a game tells a graph.

use saved_text::toml::{Entry, TomlError, nearest};

/// A condition says which triggers it used as the bits of one number.
const MOST_TRIGGERS: usize = u128::BITS as usize;

/// What a parameter holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A request. It waits until a transition takes it.
    Trigger,
    /// True or false.
    Flag,
    /// One number.
    Number,
    /// X, y and z.
    Point,
}

impl std::fmt::Display for Kind {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(["a trigger", "true or false", "a number", "a point"][*self as usize])
    }
}

/// What a parameter is set to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// For a trigger, true adds a request, and false drops all that wait.
    Flag(bool),
    /// One number.
    Number(f32),
    /// X, y and z.
    Point([f32; 3]),
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<f32> for Value {
    fn from(number: f32) -> Self {
        Self::Number(number)
    }
}

impl From<[f32; 3]> for Value {
    fn from(point: [f32; 3]) -> Self {
        Self::Point(point)
    }
}

impl Value {
    /// As a TOML file gives it.
    pub fn read(entry: Entry) -> Result<Self, TomlError> {
        if entry.items().is_ok() {
            return entry.numbers().map(Self::Point);
        }
        let plain = entry.flag().map(Self::Flag).or(entry.number().map(|number| Self::Number(number as f32)));
        plain.map_err(|_| entry.error(format!("{} must be true, false, a number or [x, y, z]", entry.key())))
    }

    fn kind(self) -> Kind {
        match self {
            Self::Flag(_) => Kind::Flag,
            Self::Number(_) => Kind::Number,
            Self::Point(_) => Kind::Point,
        }
    }

    /// A flag is 0 or 1, and a number comes first.
    pub(crate) fn numbers(self) -> [f32; 3] {
        match self {
            Self::Flag(flag) => [flag.into(), 0.0, 0.0],
            Self::Number(number) => [number, 0.0, 0.0],
            Self::Point(point) => point,
        }
    }
}

/// Why a parameter can't be set.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum SetError {
    #[error("there is no parameter {name:?}; did you mean {nearest:?}?")]
    Unknown { name: String, nearest: String },
    #[error("{name:?} is {kind}, and can't be set to {found}")]
    WrongKind { name: String, kind: Kind, found: Kind },
    #[error("{name:?} follows the character; to set it yourself, list it in [parameters]")]
    BuiltIn { name: String },
    #[error("{name:?} must be finite")]
    NotFinite { name: String },
}

/// One of a graph's parameters.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parameter {
    /// What it is set by.
    pub name: String,
    /// What it holds.
    pub kind: Kind,
    /// What it starts as.
    pub start: Value,
    /// Whether the file leaves it to the character: `speed` and `airborne` are there without being listed.
    pub is_built_in: bool,
}

/// A graph's parameters, with the triggers first.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameters(Vec<Parameter>);

impl Parameters {
    pub(crate) fn read(table: Option<Entry>) -> Result<Self, TomlError> {
        let mut all = Vec::new();
        for entry in in_order(table)? {
            let name = entry.key().to_owned();
            if !crate::expression::is_name(&name) {
                return Err(entry.error(format!("a condition couldn't name {name:?}; use letters, digits and _")));
            }
            let is_trigger = entry.text().is_ok_and(|word| word.trim().eq_ignore_ascii_case("trigger"));
            let wrong = |_| entry.error(format!("{name} must be \"trigger\", true, false, a number or [x, y, z]"));
            let start = if is_trigger { Value::Flag(false) } else { Value::read(entry).map_err(wrong)? };
            let kind = if is_trigger { Kind::Trigger } else { start.kind() };
            all.push(Parameter { name, kind, start, is_built_in: false });
        }
        all.sort_by_key(|parameter| parameter.kind != Kind::Trigger);
        if let Some(table) = table.filter(|_| all.get(MOST_TRIGGERS).is_some_and(|own| own.kind == Kind::Trigger)) {
            return Err(table.error(format!("a graph has at most {MOST_TRIGGERS} triggers")));
        }
        for (name, start) in [("speed", Value::Number(0.0)), ("airborne", Value::Flag(false))] {
            if all.iter().all(|own| own.name != name) {
                all.push(Parameter { name: name.into(), kind: start.kind(), start, is_built_in: true });
            }
        }
        Ok(Self(all))
    }

    /// In the order of their indices.
    pub fn all(&self) -> &[Parameter] {
        &self.0
    }

    /// The index of the one of this name.
    pub fn find(&self, name: &str) -> Result<usize, SetError> {
        let nearest = || nearest(name, self.0.iter().map(|own| own.name.as_str())).into();
        let unknown = || SetError::Unknown { name: saved_text::excerpt(name).to_string(), nearest: nearest() };
        self.0.iter().position(|own| own.name == name).ok_or_else(unknown)
    }

    /// The index of the one of this name, if it takes `value`.
    pub fn taking(&self, name: &str, value: Value) -> Result<usize, SetError> {
        let index = self.find(name)?;
        if self.0[index].is_built_in {
            return Err(SetError::BuiltIn { name: name.into() });
        }
        let (kind, found) = (self.0[index].kind, value.kind());
        if kind != found && (kind, found) != (Kind::Trigger, Kind::Flag) {
            return Err(SetError::WrongKind { name: name.into(), kind, found });
        }
        let is_finite = value.numbers().iter().all(|number| number.is_finite());
        if is_finite { Ok(index) } else { Err(SetError::NotFinite { name: name.into() }) }
    }

    /// The index of the one that `entry` names, which must be of this `kind`.
    pub fn named_by(&self, entry: Entry, kind: Kind) -> Result<usize, TomlError> {
        let name =
            entry.text().map_err(|_| entry.error(format!("{} must name a parameter that is {kind}", entry.key())))?;
        let index = self.find(name.trim()).map_err(|error| entry.error(error.to_string()))?;
        match &self.0[index] {
            own if own.kind == kind => Ok(index),
            own => Err(entry.error(format!("{} needs {kind}, and {:?} is {}", entry.key(), own.name, own.kind))),
        }
    }
}

/// What a table holds, as it stands in the file.
pub(crate) fn in_order(table: Option<Entry>) -> Result<Vec<Entry>, TomlError> {
    let mut entries = table.map_or(Ok(Vec::new()), |table| table.entries())?;
    entries.sort_by_key(Entry::line);
    Ok(entries)
}
