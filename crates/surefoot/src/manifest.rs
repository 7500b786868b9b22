//! A manifest: the clips of a library, each with its own name, trim, loop and root motion, as TOML.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use retarget::RootParts;
use saved_text::toml::{Document, Entry, TomlError};

use crate::error::Blame;
use crate::formats::writing::ends_in;
use crate::{Cause, Edits, Error, RetargetSettings, RootMotion, Source, words};

/// The most that a `.muscle` file's readers and the engines take for a name.
const LONGEST_NAME_BYTES: usize = 255;

/// One `[[clip]]` of a manifest.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Listed {
    manifest: Arc<Source>,
    line: usize,
    file: PathBuf,
    animation: Option<String>,
    wishes: Wishes,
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

impl Listed {
    /// Whether a motion's path is that of a manifest.
    pub fn is_manifest(path: &Path) -> bool {
        ends_in(path, "toml")
    }

    /// The clips that a manifest lists. None of their files is read yet.
    pub fn all_in(manifest: &Source) -> Result<Vec<Self>, Error> {
        parse(&Arc::new(manifest.clone()))
            .map_err(|TomlError { line, cause }| Cause::Manifest { line, cause })
            .blame(manifest.path())
    }

    /// Where its file is.
    pub fn path(&self) -> PathBuf {
        self.manifest.path_beside(&self.file)
    }

    /// Where it wants its root motion, if it says.
    pub fn root_motion(&self) -> Option<RootMotion> {
        self.wishes.root_motion
    }

    /// Its file as a source for any job, with all that was said of the manifest, and then what the manifest says of it.
    pub fn open(&self) -> Result<Source, Error> {
        let Self { manifest, line, file, .. } = self;
        let found = manifest.beside(file).map_err(|error| Cause::Manifest { line: *line, cause: error.to_string() });
        let mut source = Source::clone(manifest);
        (source.file, source.wishes) = (found.blame(manifest.path())?.file, self.wishes.clone());
        source.animation = self.animation.clone().or(source.animation);
        Ok(source)
    }
}

/// `sources`, with each manifest replaced by the clips that it lists.
pub(crate) fn unfolded(sources: &[Source]) -> Result<Vec<Cow<'_, Source>>, Error> {
    let mut all = Vec::new();
    for source in sources {
        if Listed::is_manifest(source.path()) {
            for listed in Listed::all_in(source)? {
                all.push(Cow::Owned(listed.open()?));
            }
        } else {
            all.push(Cow::Borrowed(source));
        }
    }
    Ok(all)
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

fn parse(manifest: &Arc<Source>) -> Result<Vec<Listed>, TomlError> {
    let text = saved_text::decode(&manifest.file.bytes);
    let document = Document::parse(&text)?;
    let [entries] = document.root().fields(["clip"])?;
    let entries = entries.map_or(Ok(Vec::new()), |entries| entries.items())?;
    if entries.is_empty() {
        return Err(document.root().error("a manifest needs a [[clip]]"));
    }
    let (mut clips, mut lines_by_name) = (Vec::new(), std::collections::HashMap::new());
    for entry in entries {
        let clip = listed(entry, manifest)?;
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

fn listed(entry: Entry, manifest: &Arc<Source>) -> Result<Listed, TomlError> {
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
    Ok(Listed {
        manifest: manifest.clone(),
        line: file.line(),
        file: file.path()?,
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
