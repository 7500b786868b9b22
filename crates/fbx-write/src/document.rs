//! A file's records, and adding objects to them. Autodesk's reader drops without a word what lacks a part, so none here
//! is spare.

use std::collections::{BTreeMap, HashSet};

use anim_math::Vec3;

use crate::record::{Record, connection, object, properties, property};
use crate::{Layout, ascii, binary, mark};

pub(crate) const SCENE_ROOT: i64 = 0;
const FIRST_ID: i64 = 1_000_000;
const VERSION: u32 = 7400;
/// Before it, objects had no ids and takes were of another form.
const OLDEST_VERSION: u32 = 7000;

pub(crate) struct Document {
    pub version: u32,
    pub top: Record,
    pub ids: Ids,
}

/// Gives ids that no object has.
pub(crate) struct Ids {
    last: i64,
    used: HashSet<i64>,
}

impl Ids {
    pub(crate) fn next(&mut self) -> i64 {
        self.last = (self.last + 1..).find(|id| !self.used.contains(id)).unwrap_or_default();
        self.last
    }
}

impl Document {
    /// One with no objects yet.
    pub(crate) fn new(layout: &Layout) -> Self {
        let time = [
            ("Version", 1000),
            ("Year", 1970),
            ("Month", 1),
            ("Day", 1),
            ("Hour", 10),
            ("Minute", 0),
            ("Second", 0),
            ("Millisecond", 0),
        ];
        let header = Record::new("FBXHeaderExtension").holding([
            Record::of("FBXHeaderVersion", 1003),
            Record::of("FBXVersion", VERSION as i32),
            Record::of("EncryptionType", 0),
            Record::new("CreationTimeStamp").holding(time.map(|(part, value)| Record::of(part, value))),
            Record::of("Creator", &*layout.creator),
        ]);
        let document = Record::of("Document", FIRST_ID).and("Scene").and("Scene");
        let document = document.holding([properties([]), Record::of("RootNode", SCENE_ROOT)]);
        let documents = Record::new("Documents").holding([Record::of("Count", 1), document]);
        let empty = ["References", "Definitions", "Objects", "Connections", "Takes"].map(Record::new);
        Self::of(VERSION, Record::default().holding([header, settings(layout), documents]).holding(empty))
    }

    /// `None` if takes can't be added to the file.
    pub(crate) fn read(bytes: &[u8]) -> Option<Self> {
        let (version, top) = if bytes.starts_with(binary::MAGIC) {
            binary::read(bytes)?
        } else {
            let top = ascii::read(&saved_text::decode(bytes))?;
            let version = top.all("FBXHeaderExtension").next()?.all("FBXVersion").next()?.id(0)?;
            (version.try_into().ok()?, top)
        };
        let has_parts =
            ["FBXHeaderExtension", "Definitions", "Objects", "Connections"].map(|name| top.all(name).count() == 1);
        (version >= OLDEST_VERSION && has_parts == [true; 4]).then(|| Self::of(version, top))
    }

    fn of(version: u32, mut top: Record) -> Self {
        let creator = top.child("FBXHeaderExtension").child("Creator");
        let signed = mark::signed(&creator.text(0));
        *creator = Record::of("Creator", &*signed);
        let identity = [
            Record::of("FileId", &binary::FILE_ID[..]),
            Record::of("CreationTime", binary::CREATION_TIME),
            Record::of("Creator", &*signed),
        ];
        top.children.retain(|record| identity.iter().all(|own| own.name != record.name));
        top.children.splice(1..1, identity);
        let used = top.child("Objects").children.iter().filter_map(|object| object.id(0)).collect();
        Self { version, top, ids: Ids { last: FIRST_ID, used } }
    }

    pub(crate) fn objects<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = (i64, &'a Record)> {
        self.top.all("Objects").flat_map(move |all| all.all(kind)).filter_map(|object| Some((object.id(0)?, object)))
    }

    /// Each child with its parent.
    pub(crate) fn connections(&self) -> impl Iterator<Item = (i64, i64)> {
        self.top.all("Connections").flat_map(|all| &all.children).filter_map(|own| own.id(1).zip(own.id(2)))
    }

    /// Adds an object of a name, a class and a subtype, and gives its id.
    pub(crate) fn add(&mut self, kind: &'static str, names: [&str; 3], parts: impl IntoIterator<Item = Record>) -> i64 {
        let id = self.ids.next();
        self.top.child("Objects").children.push(object(kind, id, names).holding(parts));
        id
    }

    pub(crate) fn connect(&mut self, child: i64, parent: i64, property: Option<&str>) {
        self.top.child("Connections").children.push(connection(child, parent, property));
    }

    /// States how many objects there are of each kind, with so many `more` that are yet to be written.
    pub(crate) fn count_objects(&mut self, more: impl IntoIterator<Item = (&'static str, usize)>) {
        let mut counts = BTreeMap::from_iter(
            more.into_iter().chain([("GlobalSettings", 1)]).map(|(kind, count)| (kind.to_owned(), count)),
        );
        for object in &self.top.child("Objects").children {
            *counts.entry(object.name.to_string()).or_default() += 1;
        }
        let definitions = self.top.child("Definitions");
        definitions.set(Record::of("Version", 100));
        definitions.set(Record::of("Count", counts.values().sum::<usize>() as i32));
        for (kind, count) in counts {
            let is_own = |own: &Record| own.name == "ObjectType" && own.text(0) == kind;
            definitions.child_or(is_own, Record::of("ObjectType", &*kind)).set(Record::of("Count", count as i32));
        }
    }
}

fn settings(Layout { up, front, metres_per_unit, .. }: &Layout) -> Record {
    let axis = |(name, way): (&str, Vec3)| {
        let index = way.iamax();
        let sign = property(&format!("{name}Sign"), "int", "").and(way[index].signum() as i32);
        [property(name, "int", "").and(index as i32), sign]
    };
    let axes = [("UpAxis", *up), ("FrontAxis", *front), ("CoordAxis", up.cross(front))];
    let all = properties(axes.into_iter().flat_map(axis)).holding([
        property("UnitScaleFactor", "double", "").and(100.0 * metres_per_unit),
        property("OriginalUnitScaleFactor", "double", "").and(100.0 * metres_per_unit),
    ]);
    Record::new("GlobalSettings").holding([Record::of("Version", 1000), all])
}
