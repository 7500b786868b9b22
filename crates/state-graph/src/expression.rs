//! Conditions and numbers that are worked out from parameters, such as `armed and speed > 2`.

use saved_text::toml::{Entry, TomlError};

use crate::parameter::{Kind, Parameters};

/// It bounds how deep the parser and the evaluation go.
const MOST_WORDS: usize = 200;
const KEYWORDS: [&str; 5] = ["and", "or", "not", "true", "false"];
const AXES: [&str; 3] = ["x", "y", "z"];

/// From the loosest to the tightest. Each operator has its spellings.
const LEVELS: [&[(&str, Operator)]; 5] = {
    use Operator::*;
    [
        &[("or", Or), ("||", Or)],
        &[("and", And), ("&&", And)],
        &[("<", Less), ("<=", AtMost), (">", More), (">=", AtLeast), ("==", Equal), ("!=", Unequal)],
        &[("+", Plus), ("-", Minus)],
        &[("*", Times), ("/", Over)],
    ]
};
/// `not` takes a whole comparison.
const COMPARISONS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operator {
    Or,
    And,
    Less,
    AtMost,
    More,
    AtLeast,
    Equal,
    Unequal,
    Plus,
    Minus,
    Times,
    Over,
}

/// True is 1, and false is 0.
#[derive(Clone, Debug, PartialEq)]
enum Node {
    Constant(f32),
    Trigger(usize),
    /// A parameter, and which of its numbers.
    Part(usize, usize),
    Not(Box<Node>),
    Pair(Operator, Box<[Node; 2]>),
}

/// A condition or a number. Working it out allocates nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Expression(Node);

impl Expression {
    /// From text, or a plain number. `kind` is [`Kind::Flag`] for a condition, and otherwise [`Kind::Number`].
    pub fn read(entry: Entry, parameters: &Parameters, kind: Kind) -> Result<Self, TomlError> {
        match entry.number() {
            Ok(number) if kind == Kind::Number => Ok(Self(Node::Constant(number as f32))),
            _ => Self::parse(entry.text()?, parameters, kind).map_err(|cause| entry.error(cause)),
        }
    }

    fn parse(text: &str, parameters: &Parameters, kind: Kind) -> Result<Self, String> {
        let words = words(text);
        let mut parser = Parser { words: &words, parameters };
        let parsed = if words.len() > MOST_WORDS { Err("it is too long".into()) } else { parser.level(0) };
        let whole = parsed.and_then(|typed| match parser.words {
            [] => of_kind(typed, kind),
            ["=", ..] => Err("compare with ==".into()),
            [stray, ..] => Err(format!("{stray:?} is out of place")),
        });
        whole.map(Self).map_err(|cause| format!("in {:?}: {cause}", saved_text::excerpt(text)))
    }

    /// Its value, and a bit for each trigger that made it true.
    pub(crate) fn evaluate(&self, values: &[[f32; 3]]) -> (f32, u128) {
        self.0.evaluate(values)
    }
}

impl Node {
    fn evaluate(&self, values: &[[f32; 3]]) -> (f32, u128) {
        let (operator, both) = match self {
            Self::Constant(number) => return (*number, 0),
            Self::Trigger(index) if values[*index][0] > 0.0 => return (1.0, 1 << index),
            Self::Trigger(_) => return (0.0, 0),
            Self::Part(index, part) => return (values[*index][*part], 0),
            Self::Not(inner) => return (1.0 - inner.evaluate(values).0, 0),
            Self::Pair(operator, both) => (operator, both),
        };
        let [first @ (left, left_used), second @ (right, right_used)] = both.each_ref().map(|own| own.evaluate(values));
        let number = match operator {
            // One side is enough, so the other's trigger goes on waiting.
            Operator::Or => return if left > 0.0 { first } else { second },
            Operator::And => return (left * right, left_used | right_used),
            Operator::Less => (left < right).into(),
            Operator::AtMost => (left <= right).into(),
            Operator::More => (left > right).into(),
            Operator::AtLeast => (left >= right).into(),
            Operator::Equal => (left == right).into(),
            Operator::Unequal => (left != right).into(),
            Operator::Plus => left + right,
            Operator::Minus => left - right,
            Operator::Times => left * right,
            Operator::Over => left / right,
        };
        (number, 0)
    }
}

/// Whether an expression can have a parameter of this name.
pub(crate) fn is_name(name: &str) -> bool {
    let is_keyword = KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(name));
    name.starts_with(|first: char| !first.is_numeric()) && name.chars().all(is_in_name) && !is_keyword
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn words(mut text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    while let Some(first) = text.trim_start().chars().next() {
        text = text.trim_start();
        let is_in_word = |letter: char| is_in_name(letter) || letter == '.';
        let length = match first {
            _ if is_in_word(first) => text.find(|letter| !is_in_word(letter)).unwrap_or(text.len()),
            _ if ["<=", ">=", "==", "!=", "&&", "||"].iter().any(|pair| text.starts_with(pair)) => 2,
            _ => first.len_utf8(),
        };
        words.push(&text[..length]);
        text = &text[length..];
    }
    words
}

/// A node that is a [`Kind::Flag`] or a [`Kind::Number`].
type Typed = (Node, Kind);

fn of_kind((node, found): Typed, wanted: Kind) -> Result<Node, String> {
    if found == wanted { Ok(node) } else { Err(format!("expected what is {wanted}, and found what is {found}")) }
}

struct Parser<'a> {
    /// Those that are left.
    words: &'a [&'a str],
    parameters: &'a Parameters,
}

impl Parser<'_> {
    fn takes(&mut self, wanted: &str) -> bool {
        let is_next = self.words.first().is_some_and(|word| word.eq_ignore_ascii_case(wanted));
        self.words = &self.words[usize::from(is_next)..];
        is_next
    }

    fn level(&mut self, level: usize) -> Result<Typed, String> {
        let Some(operators) = LEVELS.get(level) else { return self.atom() };
        if level == COMPARISONS && (self.takes("not") || self.takes("!")) {
            return Ok((Node::Not(of_kind(self.level(level)?, Kind::Flag)?.into()), Kind::Flag));
        }
        let takes = if level < COMPARISONS { Kind::Flag } else { Kind::Number };
        let gives = if level <= COMPARISONS { Kind::Flag } else { Kind::Number };
        let mut left = self.level(level + 1)?;
        while let Some(&(_, operator)) = operators.iter().find(|(word, _)| self.takes(word)) {
            // A trigger that is compared would never be taken.
            let compares_flags =
                matches!(operator, Operator::Equal | Operator::Unequal) && matches!(left.0, Node::Part(..));
            let takes = if compares_flags { left.1 } else { takes };
            let both = [of_kind(left, takes)?, of_kind(self.level(level + 1)?, takes)?];
            left = (Node::Pair(operator, both.into()), gives);
        }
        Ok(left)
    }

    fn atom(&mut self) -> Result<Typed, String> {
        if self.takes("(") {
            let inner = self.level(0)?;
            return if self.takes(")") { Ok(inner) } else { Err("a bracket is not closed".into()) };
        }
        if self.takes("-") {
            let both = [Node::Constant(0.0), of_kind(self.atom()?, Kind::Number)?];
            return Ok((Node::Pair(Operator::Minus, both.into()), Kind::Number));
        }
        if let Some(flag) = [false, true].into_iter().find(|flag| self.takes(&flag.to_string())) {
            return Ok((Node::Constant(flag.into()), Kind::Flag));
        }
        let word = *self.words.split_off_first().ok_or("it ends too soon")?;
        let (name, axis) = word.split_once('.').map_or((word, None), |(name, axis)| (name, Some(axis)));
        if !is_name(name) {
            let number = word.parse().map_err(|_| format!("{word:?} is out of place"))?;
            return Ok((Node::Constant(number), Kind::Number));
        }
        let index = self.parameters.find(name).map_err(|error| error.to_string())?;
        match (self.parameters.all()[index].kind, axis.map(|axis| AXES.iter().position(|own| *own == axis))) {
            (Kind::Point, Some(Some(axis))) => Ok((Node::Part(index, axis), Kind::Number)),
            (Kind::Point, _) => Err(format!("{name:?} is a point; use {name}.x, {name}.y or {name}.z")),
            (kind, Some(_)) => Err(format!("{name:?} is {kind}, and has no parts")),
            (Kind::Trigger, None) => Ok((Node::Trigger(index), Kind::Flag)),
            (kind, None) => Ok((Node::Part(index, 0), kind)),
        }
    }
}

#[cfg(test)]
mod tests {
    use saved_text::toml::Document;

    use super::*;

    /// With both triggers waiting.
    fn worked_out(text: &str, kind: Kind) -> Result<(f32, u128), String> {
        let document = Document::parse("a = 'trigger'\nb = 'trigger'\narmed = true\nat = [1, 2, 3]\nhp = 4").unwrap();
        let parameters = Parameters::read(Some(document.root())).unwrap();
        let mut values = Vec::from_iter(parameters.all().iter().map(|own| own.start.numbers()));
        values[..2].fill([1.0; 3]);
        Expression::parse(text, &parameters, kind).map(|parsed| parsed.evaluate(&values))
    }

    #[test]
    fn operators_bind_as_in_python() {
        for (text, wanted) in [("1 + hp * 2", 9.0), ("(1 + hp) / -2", -2.5), ("8 - hp - at.y", 2.0), (".5*at.z", 1.5)] {
            assert_eq!(worked_out(text, Kind::Number), Ok((wanted, 0)), "{text}");
        }
        for text in ["not hp < 4 AND armed", "true or false and false", "!airborne&&speed<=0", "armed == true"] {
            assert_eq!(worked_out(text, Kind::Flag), Ok((1.0, 0)), "{text}");
        }
    }

    #[test]
    fn only_the_triggers_that_were_needed_are_used() {
        for (text, used) in [("a or b", 1), ("a and b", 3), ("a and hp > 9 or b", 2), ("armed or a", 0)] {
            assert_eq!(worked_out(text, Kind::Flag), Ok((1.0, used)), "{text}");
        }
    }

    #[test]
    fn a_slip_is_named() {
        let deep = "(".repeat(100_000);
        for (text, cause) in [
            ("armd", "did you mean \"armed\""),
            ("hp", "found what is a number"),
            ("hp = 2", "compare with =="),
            ("(armed", "not closed"),
            ("at > 1", "at.x"),
            ("armed and", "ends too soon"),
            (&deep, "too long"),
        ] {
            assert!(worked_out(text, Kind::Flag).unwrap_err().contains(cause), "{text}");
        }
    }
}
