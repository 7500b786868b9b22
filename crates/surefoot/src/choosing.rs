//! Which of a file's animations a job takes.

use crate::document::Document;
use crate::error::Blame;
use crate::{Cause, Error, Format, Source};

impl Source {
    /// The indices of the animations to take: at least one.
    pub(crate) fn chosen_animations(&self, document: &Document) -> Result<Vec<usize>, Error> {
        self.animations_called(self.options.animation.as_ref(), document)
    }

    /// The index of the animation of this name, or without a name those of all.
    pub(crate) fn animations_called(&self, name: Option<&String>, document: &Document) -> Result<Vec<usize>, Error> {
        let names = document.animation_names();
        let chosen = match name {
            _ if names.is_empty() => Err(Cause::NoMotion),
            None => Ok((0..names.len()).collect()),
            Some(wanted) => {
                let alike = || names.iter().position(|name| name.eq_ignore_ascii_case(wanted));
                let found = names.iter().position(|name| name == wanted).or_else(alike);
                let pattern = wildmatch::WildMatch::new_case_insensitive(wanted);
                let matching = || (0..names.len()).filter(|&index| pattern.matches(&names[index])).collect();
                Some(found.map_or_else(matching, |index| vec![index]))
                    .filter(|chosen| !chosen.is_empty())
                    .ok_or_else(|| Cause::NoSuchAnimation { wanted: wanted.clone(), names: names.to_vec() })
            }
        };
        chosen.blame(self.path())
    }

    pub(crate) fn only_animation(&self, document: &Document) -> Result<usize, Error> {
        match self.chosen_animations(document)?[..] {
            [index] => Ok(index),
            _ => Err(Error::new(self.path(), Cause::SeveralAnimations { names: document.animation_names().to_vec() })),
        }
    }

    /// The animations to write in `format`.
    pub(crate) fn animations_for(&self, document: &Document, format: Format) -> Result<Vec<usize>, Error> {
        if format.holds_one_motion() || self.contacts.is_some() {
            Ok(vec![self.only_animation(document)?])
        } else {
            self.chosen_animations(document)
        }
    }

    /// [`animations_for`](Self::animations_for) a job that also takes a skeleton with none.
    pub(crate) fn any_animations_for(&self, document: &Document, format: Format) -> Result<Vec<usize>, Error> {
        if document.animation_names().is_empty() && self.options.animation.is_none() {
            return Ok(Vec::new());
        }
        self.animations_for(document, format)
    }
}
