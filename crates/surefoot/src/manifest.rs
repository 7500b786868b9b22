//! A manifest: the clips of a library, each with its own name, trim, loop and root motion, as TOML.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use retarget::RootParts;
use saved_text::toml::{Document, Entry, TomlError};

use crate::error::Blame;
use crate::formats::writing::ends_in;
use crate::{Cause, Edits, Error, RetargetSettings, RootMotion, Source, words};

/// The most that a `.muscle` file's readers and the engines take for a name.
const LONGEST_NAME_BYTES: usize = 255;

/// One `[[clip]]` of a manifest, or all that is taken of any other source.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cut {
    line: usize,
    /// Relative to the manifest. `None` stands for the source itself.
    pub file: Option<PathBuf>,
    pub animation: Option<String>,
    pub wishes: Wishes,
}

/// What a manifest says of one clip. Where it is silent, the job's own settings hold.
#[derive(Clone, Debug, Default)]
pub(crate) struct Wishes {
    pub name: Option<String>,
    start_s: Option<f64>,
    end_s: Option<f64>,
    find_loop: Option<bool>,
    mirror: Option<bool>,
    from_origin: Option<bool>,
    pub root_motion: Option<RootMotion>,
    pub root_parts: Option<RootParts>,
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
        cuts.iter().filter_map(|cut| Some(self.path_beside(cut.file.as_ref()?))).collect()
    }

    /// Whether a clip that it lists wants its root motion on a root joint.
    pub fn wants_root_joint(&self) -> bool {
        cuts_of(self).unwrap_or_default().iter().any(|cut| cut.wishes.root_motion == Some(RootMotion::Root))
    }
}

/// The clips that `source` stands for. None of their files is read yet.
pub(crate) fn cuts_of(source: &Source) -> Result<Vec<Cut>, Error> {
    if !is_manifest(source.path()) {
        return Ok(vec![Cut::default()]);
    }
    let parsed = parse(&source.file.bytes).map_err(|TomlError { line, cause }| Cause::Manifest { line, cause });
    let mut cuts = parsed.blame(source.path())?;
    Ok(cuts.drain(source.listed.clone().unwrap_or(0..cuts.len())).collect())
}

/// For each cut, the index of the last one that is of the same file.
pub(crate) fn last_uses(cuts: &[Cut]) -> Vec<usize> {
    let last: HashMap<_, usize> = cuts.iter().enumerate().map(|(index, cut)| (&cut.file, index)).collect();
    cuts.iter().map(|cut| last[&cut.file]).collect()
}

impl Cut {
    /// Its file, with all that was said of the `source` that it is of.
    pub(crate) fn open<'a>(&self, source: &'a Source) -> Result<Cow<'a, Source>, Error> {
        let Some(file) = &self.file else { return Ok(Cow::Borrowed(source)) };
        let found = source.beside(file).map_err(|error| Cause::Manifest { line: self.line, cause: error.to_string() });
        let mut listed = source.clone();
        listed.file = found.blame(source.path())?.file;
        Ok(Cow::Owned(listed))
    }
}

impl Wishes {
    pub(crate) fn edits(&self, usual: Edits) -> Edits {
        Edits {
            start_s: self.start_s.or(usual.start_s),
            end_s: self.end_s.or(usual.end_s),
            find_loop: self.find_loop.unwrap_or(usual.find_loop),
            mirror: self.mirror.unwrap_or(usual.mirror),
            from_origin: self.from_origin.unwrap_or(usual.from_origin),
        }
    }

    pub(crate) fn settings(&self, usual: &RetargetSettings) -> RetargetSettings {
        RetargetSettings {
            edits: self.edits(usual.edits),
            root_motion: self.root_motion.unwrap_or(usual.root_motion),
            root_parts: self.root_parts.unwrap_or(usual.root_parts),
            ..usual.clone()
        }
    }
}

fn parse(bytes: &[u8]) -> Result<Vec<Cut>, TomlError> {
    let text = saved_text::decode(bytes);
    let document = Document::parse(&text)?;
    let [entries] = document.root().fields(["clip"])?;
    let entries = entries.map_or(Ok(Vec::new()), |entries| entries.items())?;
    if entries.is_empty() {
        return Err(document.root().error("a manifest needs a [[clip]]"));
    }
    let (mut clips, mut lines_by_name) = (Vec::new(), HashMap::new());
    for entry in entries {
        let clip = cut(entry)?;
        // Names become those of files, where letter case may not count.
        if let Some(name) = &clip.wishes.name
            && let Some(line) = lines_by_name.insert(name.to_lowercase(), clip.line)
        {
            return Err(entry.error(format!("the clip of line {line} is called {name:?} already")));
        }
        clips.push(clip);
    }
    Ok(clips)
}

fn cut(entry: Entry) -> Result<Cut, TomlError> {
    let keys =
        ["file", "animation", "name", "start", "end", "loop", "mirror", "from_origin", "root_motion", "root_parts"];
    let [file, animation, name, start, end, find_loop, mirror, from_origin, root_motion, root_parts] =
        entry.fields(keys)?;
    let file = file.ok_or_else(|| entry.error("a clip needs a `file`"))?;
    let (start_s, end_s) = (start.map(|start| start.seconds()).transpose()?, end.map(|end| end.seconds()).transpose()?);
    if let Some(end) = end.filter(|_| end_s < start_s) {
        return Err(end.error("`end` comes before `start`"));
    }
    let flag = |entry: Option<Entry>| entry.map(|entry| entry.flag()).transpose();
    let wishes = Wishes {
        name: name.map(clip_name).transpose()?,
        start_s,
        end_s,
        find_loop: flag(find_loop)?,
        mirror: flag(mirror)?,
        from_origin: flag(from_origin)?,
        root_motion: root_motion.map(|place| place.one_of("place for root motion", words::ROOT_MOTION)).transpose()?,
        root_parts: root_parts.map(parts).transpose()?,
    };
    Ok(Cut {
        line: file.line(),
        file: Some(file.path()?),
        animation: animation.map(|name| name.text().map(str::to_owned)).transpose()?,
        wishes,
    })
}

fn clip_name(entry: Entry) -> Result<String, TomlError> {
    let name = entry.text()?.trim();
    if name.is_empty() || name.len() > LONGEST_NAME_BYTES {
        return Err(entry.error(format!("a name must have from 1 to {LONGEST_NAME_BYTES} bytes")));
    }
    Ok(name.to_owned())
}

fn parts(entry: Entry) -> Result<RootParts, TomlError> {
    words::named_root_parts(
        entry.one_or_many().into_iter().map(|part| part.one_of("part of root motion", words::ROOT_PARTS)),
    )
}
