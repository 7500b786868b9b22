//! TOML as people type it: keys in any letter case, and errors that give the line and the nearest known word.

#![allow(missing_debug_implementations)]

use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// What is wrong, and on which line.
#[derive(Clone, Debug, PartialEq)]
pub struct TomlError {
    /// Counted from 1.
    pub line: usize,
    /// What is wrong there.
    pub cause: String,
}

/// A parsed file.
pub struct Document<'a> {
    line_ends: Vec<usize>,
    root: Spanned<DeValue<'a>>,
}

/// One value of a [`Document`], with its key.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    line_ends: &'a [usize],
    key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
}

/// The one of `known` that is spelt most like `word`.
pub fn nearest<'k>(word: &str, known: impl IntoIterator<Item = &'k str>) -> &'k str {
    let word = crate::excerpt(word).to_lowercase();
    known.into_iter().min_by_key(|known| strsim::damerau_levenshtein(&known.to_lowercase(), &word)).unwrap_or("")
}

fn line_at(line_ends: &[usize], offset: usize) -> usize {
    1 + line_ends.partition_point(|&end| end < offset)
}

impl<'a> Document<'a> {
    /// Parses text that has been through [`decode`](crate::decode).
    pub fn parse(text: &'a str) -> Result<Self, TomlError> {
        let line_ends: Vec<usize> = text.match_indices('\n').map(|(offset, _)| offset).collect();
        let table = DeTable::parse(text).map_err(|error| {
            let line = line_at(&line_ends, error.span().map_or(0, |span| span.start));
            let found = text.lines().nth(line - 1).unwrap_or("").trim();
            let hint = match found {
                _ if found.contains(['“', '”', '‘', '’']) => "; use straight quotes",
                _ if found.contains('\\') => "; write a backslash twice, or put the text in 'single quotes'",
                _ if found.as_bytes().windows(3).any(|three| matches!(three, [b'0'..=b'9', b',', b'0'..=b'9'])) => {
                    "; use a decimal point"
                }
                _ => "",
            };
            TomlError { line, cause: format!("{:?} is not TOML: {}{hint}", crate::excerpt(found), error.message()) }
        })?;
        Ok(Self { line_ends, root: Spanned::new(0..0, DeValue::Table(table.into_inner())) })
    }

    /// The top-level table.
    pub fn root(&self) -> Entry<'_> {
        Entry { line_ends: &self.line_ends, key: "the file", value: &self.root }
    }
}

impl<'a> Entry<'a> {
    /// Its key, as typed.
    pub fn key(&self) -> &'a str {
        self.key
    }

    /// The line that it starts on.
    pub fn line(&self) -> usize {
        line_at(self.line_ends, self.value.span().start)
    }

    /// An error on its line.
    pub fn error(&self, cause: impl Into<String>) -> TomlError {
        TomlError { line: self.line(), cause: cause.into() }
    }

    /// An error for a `word` that is no known `kind` of thing, with the nearest that is.
    pub fn unknown<'k>(&self, kind: &str, word: &str, known: impl IntoIterator<Item = &'k str>) -> TomlError {
        let word = crate::excerpt(word);
        self.error(format!("there is no {kind} {word:?}; did you mean {:?}?", nearest(&word, known)))
    }

    fn expected(&self, what: &str) -> TomlError {
        self.error(format!(
            "{} must be {what}, but it is of type {}",
            crate::excerpt(self.key),
            self.value.get_ref().type_str()
        ))
    }

    /// Everything in a table.
    pub fn entries(&self) -> Result<Vec<Self>, TomlError> {
        let table = self.value.get_ref().as_table().ok_or_else(|| self.expected("a table"))?;
        Ok(table.iter().map(|(key, value)| Self { key: key.get_ref(), value, ..*self }).collect())
    }

    /// The items of a list.
    pub fn items(&self) -> Result<Vec<Self>, TomlError> {
        let list = self.value.get_ref().as_array().ok_or_else(|| self.expected("a list"))?;
        Ok(list.iter().map(|value| Self { value, ..*self }).collect())
    }

    /// One value of a table, whatever else it holds.
    pub fn get(&self, key: &str) -> Option<Self> {
        self.entries().ok()?.into_iter().find(|entry| entry.is_called(key))
    }

    /// Whether its key is this one, in any letter case.
    pub fn is_called(&self, key: &str) -> bool {
        self.key.replace(['-', ' '], "_").eq_ignore_ascii_case(key)
    }

    /// A table that may hold these keys and no others, to be read by [`get`](Self::get).
    pub fn with_keys(self, keys: &[&str]) -> Result<Self, TomlError> {
        let entries = self.entries()?;
        for (index, entry) in entries.iter().enumerate() {
            let key = keys.iter().find(|key| entry.is_called(key));
            let key = key.ok_or_else(|| entry.unknown("key", entry.key, keys.iter().copied()))?;
            if entries[..index].iter().any(|earlier| earlier.is_called(key)) {
                return Err(entry.error(format!("{key} is given twice")));
            }
        }
        Ok(self)
    }

    /// The values of a table of a few keys, in their order.
    pub fn fields<const N: usize>(&self, keys: [&str; N]) -> Result<[Option<Self>; N], TomlError> {
        let table = self.with_keys(&keys)?;
        Ok(keys.map(|key| table.get(key)))
    }

    /// A string.
    pub fn text(&self) -> Result<&'a str, TomlError> {
        self.value.get_ref().as_str().ok_or_else(|| self.expected("text in quotes"))
    }

    /// A relative path, with either kind of slash.
    pub fn path(&self) -> Result<std::path::PathBuf, TomlError> {
        self.text().map(crate::path)
    }

    /// The items of a list, or else the value itself.
    pub fn one_or_many(&self) -> Vec<Self> {
        self.items().unwrap_or(vec![*self])
    }

    /// What its word stands for among `choices`, which are a `kind` of thing.
    pub fn one_of<T: Copy>(&self, kind: &str, choices: &[(&str, T)]) -> Result<T, TomlError> {
        let word = self.text()?;
        let found = choices.iter().find(|(known, _)| known.eq_ignore_ascii_case(&word.trim().replace(['_', ' '], "-")));
        found.map(|&(_, value)| value).ok_or_else(|| self.unknown(kind, word, choices.iter().map(|&(known, _)| known)))
    }

    /// A time from zero up.
    pub fn seconds(&self) -> Result<f64, TomlError> {
        Some(self.number()?)
            .filter(|&seconds| seconds >= 0.0)
            .ok_or_else(|| self.error(format!("{} is a time, and can't be negative", self.key)))
    }

    /// `true` or `false`.
    pub fn flag(&self) -> Result<bool, TomlError> {
        self.value.get_ref().as_bool().ok_or_else(|| self.expected("true or false"))
    }

    /// A finite number, whole or not, and in quotes or not.
    pub fn number(&self) -> Result<f64, TomlError> {
        let number = match self.value.get_ref() {
            DeValue::Integer(whole) => {
                i64::from_str_radix(whole.as_str(), whole.radix()).ok().map(|whole| whole as f64)
            }
            DeValue::Float(float) => float.as_str().parse().ok(),
            DeValue::String(text) if text.trim().parse::<f64>().is_ok() => text.trim().parse().ok(),
            _ => return Err(self.expected("a number")),
        };
        number
            .filter(|number: &f64| (*number as f32).is_finite())
            .ok_or_else(|| self.error(format!("{} must be finite", crate::excerpt(self.key))))
    }

    /// A list of exactly `N` numbers.
    pub fn numbers<const N: usize>(&self) -> Result<[f32; N], TomlError> {
        let numbers: Vec<f32> =
            self.items()?.iter().map(|item| item.number().map(|number| number as f32)).collect::<Result<_, _>>()?;
        let count = numbers.len();
        numbers
            .try_into()
            .map_err(|_| self.error(format!("{} must have {N} numbers, not {count}", crate::excerpt(self.key))))
    }
}
