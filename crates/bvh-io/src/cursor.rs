//! The words of a BVH header.

use crate::BvhError;

#[derive(Clone)]
pub(crate) struct Cursor<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, rest: text }
    }

    pub(crate) fn rest(&self) -> &'a str {
        self.rest
    }

    /// Counted only when a message needs it.
    pub(crate) fn line(&self) -> usize {
        1 + self.text[..self.text.len() - self.rest.len()].matches('\n').count()
    }

    pub(crate) fn is_at_end(&self) -> bool {
        self.clone().word().is_empty()
    }

    /// The next word, brace or colon, which is empty at the end of the file.
    pub(crate) fn word(&mut self) -> &'a str {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with('#') || self.rest.starts_with("//") {
            self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest).trim_start();
        }
        let end =
            self.rest.find(|c: char| c.is_whitespace() || "{}:".contains(c)).map_or(self.rest.len(), |at| at.max(1));
        let word;
        (word, self.rest) = self.rest.split_at(end);
        word
    }

    pub(crate) fn accept(&mut self, keyword: &str) -> bool {
        let mut ahead = self.clone();
        let found = ahead.word().eq_ignore_ascii_case(keyword);
        if found {
            *self = ahead;
        }
        found
    }

    pub(crate) fn expect(&mut self, keyword: &'static str) -> Result<(), BvhError> {
        self.parse(keyword, |word| word.eq_ignore_ascii_case(keyword).then_some(()))
    }

    pub(crate) fn parse<T>(&mut self, expected: &'static str, read: impl Fn(&str) -> Option<T>) -> Result<T, BvhError> {
        let word = self.word();
        read(word).ok_or_else(|| self.unexpected(expected, word))
    }

    pub(crate) fn number(&mut self) -> Result<f64, BvhError> {
        self.parse("a number", |word| {
            let number: f64 = word.trim_end_matches(',').replace(',', ".").parse().ok()?;
            (number as f32).is_finite().then_some(number)
        })
    }

    /// A joint's name, which may hold spaces and colons, and runs to its brace or the end of its line.
    pub(crate) fn name(&mut self) -> &'a str {
        let name;
        (name, self.rest) = self.rest.split_at(self.rest.find(['\n', '{']).unwrap_or(self.rest.len()));
        name.trim()
    }

    pub(crate) fn unexpected(&self, expected: &'static str, found: &str) -> BvhError {
        if self.is_at_end() && self.text.len() > found.len() || found.is_empty() {
            BvhError::CutOff { line: self.line(), expected }
        } else {
            BvhError::Unexpected { line: self.line(), expected, found: saved_text::excerpt(found) }
        }
    }
}
