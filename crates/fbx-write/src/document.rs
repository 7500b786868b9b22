//! The records of a file. Autodesk's reader drops without a word what lacks a part, so none here is spare.

use std::collections::BTreeMap;

use anim_math::{FrameRate, Vec3};
use anim_scene::Motion;

use crate::curves::{self, Key};
use crate::nodes::Node;
use crate::record::{CREATION_TIME, FILE_ID, Record};
use crate::{Layout, RATE_PROPERTY};

pub(crate) const CREATOR: &str = "Surefoot";
const TICKS_A_SECOND: f64 = 46_186_158_000.0;
/// The rates that have a `TimeMode` of their own.
const TIME_MODES: [(f64, i32); 7] = [(120.0, 1), (100.0, 2), (60.0, 3), (50.0, 4), (48.0, 5), (30.0, 6), (24.0, 11)];
const CUSTOM_TIME_MODE: i32 = 14;
const LINEAR_KEYS: i32 = 4;
/// Each property that a take moves, with the name of its curves' node.
const PROPERTIES: [(&str, &str); 3] = [("Lcl Translation", "T"), ("Lcl Rotation", "R"), ("Lcl Scaling", "S")];
const AXES: [&str; 3] = ["d|X", "d|Y", "d|Z"];
const SCENE_ROOT: i64 = 0;
const DOCUMENT: i64 = 1_000_000;

#[derive(Default)]
struct Objects {
    objects: Vec<Record>,
    connections: Vec<Record>,
}

pub(crate) fn records(nodes: &[Node], motions: &[&Motion], layout: &Layout) -> Vec<Record> {
    let (mut all, mut models) = (Objects::default(), Vec::new());
    for node in nodes {
        models.push(all.add_node(node, node.parent.map_or(SCENE_ROOT, |parent| models[parent])));
    }
    motions.iter().for_each(|motion| all.add_take(motion, nodes.iter().zip(models.iter().copied())));

    let first = motions.first().map_or(String::new(), |motion| printable(&motion.name));
    let active = property("ActiveAnimStackName", "KString", "").and(&*first);
    let document = Record::of("Document", DOCUMENT).and("Scene").and("Scene");
    let document = document.holding([properties([active]), Record::of("RootNode", SCENE_ROOT)]);
    let take = |motion: &&Motion| {
        let span = |name| Record::of(name, 0i64).and(ticks(motion.duration_s()));
        Record::of("Take", &*printable(&motion.name)).holding([span("LocalTime"), span("ReferenceTime")])
    };
    vec![
        header(0),
        Record::of("FileId", FILE_ID),
        Record::of("CreationTime", CREATION_TIME),
        Record::of("Creator", CREATOR),
        settings(layout, motions),
        Record::new("Documents").holding([Record::of("Count", 1), document]),
        Record::new("References"),
        definitions(&all.objects),
        Record::new("Objects").holding(all.objects),
        Record::new("Connections").holding(all.connections),
        Record::new("Takes").holding([Record::of("Current", &*first)]).holding(motions.iter().map(take)),
    ]
}

impl Objects {
    /// Gives its id.
    fn add(&mut self, kind: &'static str, [name, class, subtype]: [&str; 3], parts: Vec<Record>) -> i64 {
        let id = DOCUMENT + 1 + self.objects.len() as i64;
        let name = format!("{}\0\u{1}{class}", printable(name));
        self.objects.push(Record::of(kind, id).and(&*name).and(subtype).holding(parts));
        id
    }

    fn connect(&mut self, child: i64, parent: i64) {
        self.connections.push(Record::of("C", "OO").and(child).and(parent));
    }

    fn drive(&mut self, child: i64, parent: i64, property: &str) {
        self.connections.push(Record::of("C", "OP").and(child).and(parent).and(property));
    }

    fn add_node(&mut self, node: &Node, parent: i64) -> i64 {
        let model = &node.model;
        let frame = [
            ("PreRotation", model.pre_rotation),
            ("PostRotation", model.post_rotation),
            ("RotationOffset", model.rotation_offset),
            ("RotationPivot", model.rotation_pivot),
            ("ScalingOffset", model.scaling_offset),
            ("ScalingPivot", model.scaling_pivot),
        ];
        let mut own = vec![
            // Without it, the order and both fixed rotations are ignored.
            property("RotationActive", "bool", "").and(1),
            property("RotationOrder", "enum", "").and(model.rotation_order as i32),
            property("InheritType", "enum", "").and(model.inherit_type.unwrap_or(1)),
            property("DefaultAttributeIndex", "int", "").and(0),
        ];
        own.extend(
            frame.iter().filter(|(_, xyz)| *xyz != [0.0; 3]).map(|&(name, xyz)| vector(name, "Vector3D", "", xyz)),
        );
        own.extend(PROPERTIES.iter().zip(node.resting()).map(|((name, _), xyz)| vector(name, name, "A+", xyz)));

        let (subtype, flags) = if model.is_bone { ("LimbNode", "Skeleton") } else { ("Null", "Null") };
        let id = self.add("Model", [node.name(), "Model", subtype], vec![Record::of("Version", 232), properties(own)]);
        let attribute = self.add("NodeAttribute", ["", "NodeAttribute", subtype], vec![Record::of("TypeFlags", flags)]);
        self.connect(id, parent);
        self.connect(attribute, id);
        id
    }

    fn add_take<'a>(&mut self, motion: &Motion, nodes: impl Iterator<Item = (&'a Node<'a>, i64)>) {
        let end = ticks(motion.duration_s());
        let span = [("LocalStart", 0), ("LocalStop", end), ("ReferenceStart", 0), ("ReferenceStop", end)];
        let own = properties(span.map(|(name, time)| property(name, "KTime", "").and(time))).holding([property(
            RATE_PROPERTY,
            "double",
            "U",
        )
        .and(motion.rate().hertz())]);
        let stack = self.add("AnimationStack", [&motion.name, "AnimStack", ""], vec![own]);
        let layer = self.add("AnimationLayer", ["BaseLayer", "AnimLayer", ""], Vec::new());
        self.connect(layer, stack);
        for (node, model) in nodes {
            for ((name, short), keys) in PROPERTIES.into_iter().zip(curves::of(node, motion)) {
                let firsts = AXES.into_iter().zip(keys[0].values);
                let firsts = properties(firsts.map(|(axis, value)| property(axis, "Number", "A").and(value)));
                let curves = self.add("AnimationCurveNode", [short, "AnimCurveNode", ""], vec![firsts]);
                self.connect(curves, layer);
                self.drive(curves, model, name);
                for (axis, label) in AXES.into_iter().enumerate() {
                    let curve = self.add("AnimationCurve", ["", "AnimCurve", ""], curve(&keys, axis));
                    self.drive(curve, curves, label);
                }
            }
        }
    }
}

fn curve(keys: &[Key], axis: usize) -> Vec<Record> {
    let first = keys[0].values[axis];
    // One that never changes keeps its ends, by which some readers tell a take's length.
    let is_constant = keys.iter().all(|key| key.values[axis] == first);
    let kept = || keys.iter().step_by(if is_constant { (keys.len() - 1).max(1) } else { 1 });
    vec![
        Record::of("Default", first),
        Record::of("KeyVer", 4008),
        Record::of("KeyTime", Vec::from_iter(kept().map(|key| ticks(key.time_s)))),
        Record::of("KeyValueFloat", Vec::from_iter(kept().map(|key| key.values[axis] as f32))),
        Record::of("KeyAttrFlags", vec![LINEAR_KEYS]),
        Record::of("KeyAttrDataFloat", vec![0.0f32; 4]),
        Record::of("KeyAttrRefCount", vec![kept().len() as i32]),
    ]
}

/// Its time is always in the same hour, within which it holds `mark`.
pub(crate) fn header(mark: u32) -> Record {
    let time = [("Version", 1000), ("Year", 1970), ("Month", 1), ("Day", 1), ("Hour", 10)];
    let in_hour = [("Minute", mark / 60_000 % 60), ("Second", mark / 1000 % 60), ("Millisecond", mark % 1000)];
    let time = time.into_iter().chain(in_hour.map(|(part, value)| (part, value as i32)));
    Record::new("FBXHeaderExtension").holding([
        Record::of("FBXHeaderVersion", 1003),
        Record::of("FBXVersion", 7400),
        Record::of("EncryptionType", 0),
        Record::new("CreationTimeStamp").holding(time.map(|(part, value)| Record::of(part, value))),
        Record::of("Creator", CREATOR),
    ])
}

fn settings(Layout { up, front, metres_per_unit, .. }: &Layout, motions: &[&Motion]) -> Record {
    let axis = |(name, way): (&str, Vec3)| {
        let index = way.iamax();
        let sign = property(&format!("{name}Sign"), "int", "").and(way[index].signum() as i32);
        [property(name, "int", "").and(index as i32), sign]
    };
    let axes = [("UpAxis", *up), ("FrontAxis", *front), ("CoordAxis", up.cross(front))];
    let hertz =
        motions.iter().map(|motion| motion.rate().hertz()).reduce(f64::max).unwrap_or(FrameRate::THIRTY.hertz());
    let mode =
        TIME_MODES.iter().find(|(own, _)| (own - hertz).abs() < 1e-6).map_or(CUSTOM_TIME_MODE, |&(_, mode)| mode);
    let longest_s = motions.iter().map(|motion| motion.duration_s()).fold(0.0, f64::max);
    let all = properties(axes.into_iter().flat_map(axis)).holding([
        property("UnitScaleFactor", "double", "").and(100.0 * metres_per_unit),
        property("OriginalUnitScaleFactor", "double", "").and(100.0 * metres_per_unit),
        property("TimeMode", "enum", "").and(mode),
        property("CustomFrameRate", "double", "").and(hertz),
        property("TimeSpanStart", "KTime", "").and(0i64),
        property("TimeSpanStop", "KTime", "").and(ticks(longest_s)),
    ]);
    Record::new("GlobalSettings").holding([Record::of("Version", 1000), all])
}

fn definitions(objects: &[Record]) -> Record {
    let mut counts = BTreeMap::from([("GlobalSettings", 1)]);
    objects.iter().for_each(|object| *counts.entry(object.name()).or_insert(0) += 1);
    let total = [Record::of("Version", 100), Record::of("Count", counts.values().sum::<i32>())];
    let each =
        counts.into_iter().map(|(kind, count)| Record::of("ObjectType", kind).holding([Record::of("Count", count)]));
    Record::new("Definitions").holding(total).holding(each)
}

fn properties(all: impl IntoIterator<Item = Record>) -> Record {
    Record::new("Properties70").holding(all)
}

/// It still lacks its value. In `flags`, A can be animated, + is, and U is a user's own.
fn property(name: &str, kind: &str, flags: &str) -> Record {
    let label = match kind {
        "int" => "Integer",
        "double" => "Number",
        "KTime" => "Time",
        "Vector3D" => "Vector",
        _ => "",
    };
    Record::of("P", name).and(kind).and(label).and(flags)
}

fn vector(name: &str, kind: &str, flags: &str, xyz: [f64; 3]) -> Record {
    xyz.into_iter().fold(property(name, kind, flags), Record::and)
}

fn ticks(time_s: f64) -> i64 {
    (time_s * TICKS_A_SECOND).round() as i64
}

/// A zero byte ends a name.
fn printable(name: &str) -> String {
    name.replace('\0', "\u{fffd}")
}
