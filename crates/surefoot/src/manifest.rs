//! A manifest: the clips of a library, each with its own name and options, as TOML.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use clip_format::Event;
use saved_text::toml::{Document, Entry, TomlError};
use serde_json::Value;

use crate::error::Blame;
use crate::format::ends_in;
use crate::options::{OptionError, Scope};
use crate::{Cause, Error, JobOptions, RootMotion, Source};

/// The most that a `.muscle` file's readers and the engines take for a name.
const LONGEST_NAME_BYTES: usize = 255;
/// A clip's keys that are no options.
const OWN_KEYS: [&str; 5] = ["file", "name", "source_rig", "contacts", "events"];

/// One `[[clip]]` of a manifest, or all that is taken of any other source.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cut {
    pub line: usize,
    pub reading: Reading,
    pub name: Option<String>,
    /// Their times count from the file's first frame.
    pub events: Vec<Event>,
    /// The job's own, where the manifest is silent.
    pub options: JobOptions,
}

/// Cuts for which this is the same are made from one reading of their file. Paths are relative to the manifest.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Reading {
    /// `None` stands for the source itself.
    file: Option<PathBuf>,
    rig: Option<PathBuf>,
    contacts: Option<PathBuf>,
    /// What the manifest says of reading and repairing it.
    said: Vec<(&'static str, String)>,
}

/// Whether a motion's path is that of a manifest.
pub fn is_manifest(path: &Path) -> bool {
    ends_in(path, "toml")
}

impl Source {
    /// A manifest as stretches of its clips that share no file, so that each can be done on a thread of its own.
    pub fn parts(&self) -> Result<Vec<Self>, Error> {
        let (mut parts, mut start, mut end) = (Vec::new(), 0, 0);
        for (index, last_use) in last_uses(&cuts_of(self)?).into_iter().enumerate() {
            end = end.max(last_use);
            if index == end {
                let mut part = self.clone();
                part.listed = Some(start..index + 1);
                parts.push(part);
                start = index + 1;
            }
        }
        Ok(parts)
    }

    /// The files that a manifest lists. Any other source, and a manifest that can't be read, lists none.
    pub fn listed_paths(&self) -> Vec<PathBuf> {
        let cuts = cuts_of(self).unwrap_or_default();
        let paths = cuts.iter().flat_map(|Cut { reading, .. }| [&reading.file, &reading.rig, &reading.contacts]);
        paths.flatten().map(|path| self.path_beside(path)).collect()
    }

    /// Whether it, or a clip that it lists, wants its root motion on a root joint.
    pub fn wants_root_joint(&self) -> bool {
        cuts_of(self).unwrap_or_default().iter().any(|cut| cut.options.root_motion == RootMotion::Root)
    }
}

/// The clips that `source` stands for. None of their files is read yet.
pub(crate) fn cuts_of(source: &Source) -> Result<Vec<Cut>, Error> {
    source.options.check().blame(source.path())?;
    if !is_manifest(source.path()) {
        return Ok(vec![Cut { options: source.options.clone(), ..Cut::default() }]);
    }
    let parsed =
        parse(&source.file.bytes, &source.options).map_err(|TomlError { line, cause }| Cause::Manifest { line, cause });
    let mut cuts = parsed.blame(source.path())?;
    Ok(cuts.drain(source.listed.clone().unwrap_or(0..cuts.len())).collect())
}

/// For each cut, the index of the last one that is of the same file.
pub(crate) fn last_uses(cuts: &[Cut]) -> Vec<usize> {
    let last: HashMap<_, usize> = cuts.iter().enumerate().map(|(index, cut)| (&cut.reading, index)).collect();
    cuts.iter().map(|cut| last[&cut.reading]).collect()
}

impl Cut {
    /// Its file, with all that was said of the `source` that it is of.
    pub(crate) fn open<'a>(&self, source: &'a Source) -> Result<Cow<'a, Source>, Error> {
        let Some(file) = &self.reading.file else { return Ok(Cow::Borrowed(source)) };
        let read = |path: &PathBuf| {
            let at_fault = |error: Error| Cause::Manifest { line: self.line, cause: error.to_string() };
            source.beside(path).map(|found| found.file).map_err(at_fault).blame(source.path())
        };
        let mut listed = source.clone();
        listed.file = read(file)?;
        listed.rig = self.reading.rig.as_ref().map(read).transpose()?.or(listed.rig);
        listed.contacts = self.reading.contacts.as_ref().map(read).transpose()?.or(listed.contacts);
        listed.options.clone_from(&self.options);
        Ok(Cow::Owned(listed))
    }
}

fn parse(bytes: &[u8], usual: &JobOptions) -> Result<Vec<Cut>, TomlError> {
    let text = saved_text::decode(bytes);
    let document = Document::parse(&text)?;
    if let Some(state) = document.root().get("state") {
        return Err(
            state.error("this is a state graph, and no manifest; bake it to a .graph file, or play it in a take")
        );
    }
    let [entries] = document.root().fields(["clip"])?;
    let entries = entries.map_or(Ok(Vec::new()), |entries| entries.items())?;
    if entries.is_empty() {
        return Err(document.root().error("a manifest needs a [[clip]]"));
    }
    let (mut clips, mut lines_by_name) = (Vec::new(), HashMap::new());
    for entry in entries {
        let clip = cut(entry, usual)?;
        // Names become those of files, where letter case may not count.
        if let Some(name) = &clip.name
            && let Some(line) = lines_by_name.insert(name.to_lowercase(), clip.line)
        {
            return Err(entry.error(format!("the clip of line {line} is called {name:?} already")));
        }
        clips.push(clip);
    }
    Ok(clips)
}

fn cut(entry: Entry, usual: &JobOptions) -> Result<Cut, TomlError> {
    let keys = Vec::from_iter(OWN_KEYS.into_iter().chain(JobOptions::ALL.iter().map(|info| info.name)));
    let entry = entry.with_keys(&keys)?;
    let file = entry.get("file").ok_or_else(|| entry.error("a clip needs a `file`"))?;
    let path = |key: &str| entry.get(key).map(|path| path.path()).transpose();
    let mut reading =
        Reading { file: path("file")?, rig: path("source_rig")?, contacts: path("contacts")?, said: Vec::new() };
    let mut options = usual.clone();
    for (info, given) in JobOptions::ALL.iter().filter_map(|info| Some((info, entry.get(info.name)?))) {
        let value = as_json(given);
        options.set(info.name, &value).map_err(|error| given.error(error.to_string()))?;
        if matches!(info.scope, Scope::Read | Scope::Repair) && info.name != "animation" {
            reading.said.push((info.name, value.to_string()));
        }
    }
    options.check().map_err(|error: OptionError| entry.get("end").unwrap_or(entry).error(error.to_string()))?;
    let events = entry.get("events").map_or(Ok(Vec::new()), |events| events.items())?;
    Ok(Cut {
        line: file.line(),
        reading,
        name: entry.get("name").map(name).transpose()?,
        events: events.into_iter().map(event).collect::<Result<_, _>>()?,
        options,
    })
}

fn event(entry: Entry) -> Result<Event, TomlError> {
    let [Some(called), Some(at)] = entry.fields(["name", "at"])? else {
        return Err(entry.error("an event needs a `name`, and its time in seconds as `at`"));
    };
    Ok(Event::new(name(called)?, at.number()? as f32))
}

fn as_json(entry: Entry) -> Value {
    let as_list = || entry.items().map(|items| items.into_iter().map(as_json).collect());
    let as_table = || entry.entries().map(|all| all.into_iter().map(|own| (own.key(), as_json(own))).collect());
    let as_plain = entry.text().map(Value::from).or(entry.flag().map(Value::from)).or(entry.number().map(Value::from));
    // What is left is a date, or a number that is not finite. No option takes those.
    as_plain.or_else(|_| as_list()).or_else(|_| as_table()).unwrap_or("no number".into())
}

fn name(entry: Entry) -> Result<String, TomlError> {
    let name = entry.text()?.trim();
    if name.is_empty() || name.len() > LONGEST_NAME_BYTES {
        return Err(entry.error(format!("a name must have from 1 to {LONGEST_NAME_BYTES} bytes")));
    }
    Ok(name.to_owned())
}
