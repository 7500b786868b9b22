//! Takes: dropping a file's own, and writing the file with new ones.

use anim_scene::curves::{Channel, Curves};
use std::collections::HashSet;

use anim_scene::{Morphs, Motion};

use crate::binary::Writer;
use crate::curves::{self, Key, ticks};
use crate::document::{Document, Ids};
use crate::models::MOVING;
use crate::nodes::Nodes;
use crate::record::{Record, connection, object, printable, properties, property};
use crate::{RATE_PROPERTY, WriteError};

/// The rates that have a `TimeMode` of their own.
const TIME_MODES: [(f64, i32); 7] = [(120.0, 1), (100.0, 2), (60.0, 3), (50.0, 4), (48.0, 5), (30.0, 6), (24.0, 11)];
const CUSTOM_TIME_MODE: i32 = 14;
/// What a take is made of. Each is connected to one of the kind before.
const PARTS: [&str; 4] = ["AnimationStack", "AnimationLayer", "AnimationCurveNode", "AnimationCurve"];

/// A motion, with the weights of the blend shapes that it moves.
#[derive(Clone, Copy, Debug)]
pub struct Take<'a> {
    /// The take gets its name.
    pub motion: &'a Motion,
    /// Those that the file has no shape for are passed over.
    pub morphs: &'a Morphs,
    /// From [`fit_curves`](crate::fit_curves), in place of a key on every frame.
    pub curves: Option<&'a Curves>,
}

impl<'a> From<&'a Motion> for Take<'a> {
    fn from(motion: &'a Motion) -> Self {
        static NONE: Morphs = Morphs::new();
        Self { motion, morphs: &NONE, curves: None }
    }
}

/// What a curve node drives, on the object of an id.
enum Driven {
    /// One of a node's [`MOVING`] properties.
    Node(usize, usize),
    Shape(String),
}

impl Driven {
    /// The property, the curve node's name, and its channels.
    fn names(&self) -> (&'static str, &'static str, &'static [&'static str]) {
        match *self {
            Self::Node(_, part) => (MOVING[part], ["T", "R", "S"][part], &["d|X", "d|Y", "d|Z"]),
            Self::Shape(_) => ("DeformPercent", "DeformPercent", &["d|DeformPercent"]),
        }
    }

    fn keys(&self, nodes: &Nodes, Take { motion, morphs, curves }: &Take) -> Vec<Key> {
        let rate = motion.rate();
        if let (&Self::Node(node, part), Some(all)) = (self, curves)
            && let Some(curve) =
                all.of(nodes.all[node].joint, [Channel::Translation, Channel::Rotation, Channel::Scale][part])
        {
            return curves::of_fitted(curve, (part == 1).then_some(&nodes.all[node]), rate, motion.frame_count());
        }
        match *self {
            Self::Node(node, 0) => {
                curves::straight(rate, nodes.frames(node, motion).map(|own| nodes.all[node].model.translation(&own)))
            }
            Self::Node(node, 1) => {
                curves::of_rotation(&nodes.all[node], nodes.resting(node)[1], rate, nodes.frames(node, motion))
            }
            Self::Node(node, _) => {
                curves::straight(rate, nodes.frames(node, motion).map(|own| own.scale.cast().into()))
            }
            Self::Shape(ref name) => {
                let weights = morphs.get(name).filter(|weights| !weights.is_empty()).map_or(&[0.0][..], Vec::as_slice);
                curves::straight(rate, weights.iter().map(|&weight| [100.0 * f64::from(weight); 3]))
            }
        }
    }
}

impl Document {
    /// Drops the takes whose names `is_dropped`, with all that only they use.
    pub(crate) fn drop_takes(&mut self, is_dropped: impl Fn(&str) -> bool) {
        let parts_of = |dropped: bool| {
            let stacks = self.objects(PARTS[0]).filter(|(_, stack)| is_dropped(&stack.text(1)) == dropped);
            let mut all: HashSet<i64> = stacks.map(|(id, _)| id).collect();
            for kind in &PARTS[1..] {
                let of_kind: HashSet<i64> = self.objects(kind).map(|(id, _)| id).collect();
                let used = self.connections().filter(|(child, parent)| of_kind.contains(child) && all.contains(parent));
                all.extend(Vec::from_iter(used.map(|(child, _)| child)));
            }
            all
        };
        let gone = &parts_of(true) - &parts_of(false);
        let is_gone = |id: Option<i64>| id.is_some_and(|id| gone.contains(&id));
        self.top.child("Objects").children.retain(|object| !is_gone(object.id(0)));
        self.top.child("Connections").children.retain(|own| !is_gone(own.id(1)) && !is_gone(own.id(2)));
        self.top.child("Takes").children.retain(|take| take.name != "Take" || !is_dropped(&take.text(0)));
    }

    /// The file with `takes`. Each keys all that any moves, so none keeps another's pose. `models` are the nodes' ids.
    pub(crate) fn write(mut self, nodes: &Nodes, models: &[i64], takes: &[Take]) -> Result<Vec<u8>, WriteError> {
        let driven = self.driven(nodes, models, takes);
        self.list_takes(takes);
        let curves = driven.iter().map(|(_, driven)| driven.names().2.len()).sum();
        self.count_objects(PARTS.into_iter().zip([1, 1, driven.len(), curves].map(|count| count * takes.len())));

        let Self { version, top, mut ids } = self;
        let (mut writer, mut links) = (Writer::new(version), Vec::new());
        for record in &top.children {
            writer.put_with(record, |writer| match &*record.name {
                "Objects" => takes.iter().for_each(|take| put_take(writer, &mut ids, &mut links, nodes, &driven, take)),
                "Connections" => {
                    links.drain(..).for_each(|(child, parent, name)| writer.put(&connection(child, parent, name)))
                }
                _ => {}
            });
        }
        writer.finish()
    }

    fn driven(&self, nodes: &Nodes, models: &[i64], takes: &[Take]) -> Vec<(i64, Driven)> {
        let is_moved = |&(node, part): &(usize, usize)| {
            let (model, resting) = (&nodes.all[node].model, nodes.resting(node)[part]);
            let size = resting.iter().fold(1e-3, |size: f64, value| size.max(value.abs()));
            let differs = |values: [f64; 3]| (0..3).any(|axis| (values[axis] - resting[axis]).abs() > 1e-5 * size);
            let mut frames = takes.iter().flat_map(|take| nodes.frames(node, take.motion));
            match part {
                0 => frames.any(|own| differs(model.translation(&own))),
                // Blender shows a bone without keys in its bind pose.
                1 => {
                    node == 0
                        || model.is_bone
                        || frames.any(|own| differs(model.angles(model.own_part()(own.rotation), resting)))
                }
                _ => frames.any(|own| differs(own.scale.cast().into())),
            }
        };
        let parts = (0..models.len()).flat_map(|node| (0..3).map(move |part| (node, part))).filter(is_moved);
        let mut driven = Vec::from_iter(parts.map(|(node, part)| (models[node], Driven::Node(node, part))));
        let names: HashSet<&str> = takes.iter().flat_map(|take| take.morphs.keys()).map(String::as_str).collect();
        for (id, channel) in self.objects("Deformer").filter(|(_, deformer)| deformer.text(2) == "BlendShapeChannel") {
            // Maya puts its deformer's name in front.
            let whole = channel.text(1);
            let own = [Some(&*whole), whole.split_once('.').map(|(_, name)| name)]
                .into_iter()
                .flatten()
                .find(|name| names.contains(name));
            driven.extend(own.map(|name| (id, Driven::Shape(name.into()))));
        }
        driven
    }

    /// Names the takes, and makes the first the one that plays. A file with takes of its own keeps its rate.
    fn list_takes(&mut self, takes: &[Take]) {
        let Some(first) = takes.first().map(|take| printable(&take.motion.name)) else { return };
        let active = property("ActiveAnimStackName", "KString", "").and(&*first);
        self.top.child("Documents").child("Document").set_property(active);
        let list = self.top.child("Takes");
        list.set(Record::of("Current", &*first));
        for Take { motion, .. } in takes {
            let span = |name| Record::of(name, 0i64).and(ticks(motion.duration_s()));
            list.children.push(
                Record::of("Take", &*printable(&motion.name)).holding([span("LocalTime"), span("ReferenceTime")]),
            );
        }
        if self.objects(PARTS[3]).next().is_none() {
            let most = |of: fn(&Motion) -> f64| takes.iter().map(|take| of(take.motion)).fold(0.0, f64::max);
            let hertz = most(|motion| motion.rate().hertz());
            let mode = TIME_MODES
                .iter()
                .find(|(own, _)| (own - hertz).abs() < 1e-6)
                .map_or(CUSTOM_TIME_MODE, |&(_, mode)| mode);
            let settings = self.top.child("GlobalSettings");
            settings.set_property(property("TimeMode", "enum", "").and(mode));
            settings.set_property(property("CustomFrameRate", "double", "").and(hertz));
            settings.set_property(property("TimeSpanStart", "KTime", "").and(0i64));
            settings.set_property(property("TimeSpanStop", "KTime", "").and(ticks(most(Motion::duration_s))));
        }
    }
}

/// Writes the objects of a take, and adds to `links` what is to connect them.
fn put_take(
    writer: &mut Writer,
    ids: &mut Ids,
    links: &mut Vec<(i64, i64, Option<&'static str>)>,
    nodes: &Nodes,
    driven: &[(i64, Driven)],
    take: &Take,
) {
    let end = ticks(take.motion.duration_s());
    let span = [("LocalStart", 0), ("LocalStop", end), ("ReferenceStart", 0), ("ReferenceStop", end)];
    let rate = property(RATE_PROPERTY, "double", "U").and(take.motion.rate().hertz());
    let own = properties(span.map(|(name, time)| property(name, "KTime", "").and(time))).holding([rate]);
    let (stack, layer) = (ids.next(), ids.next());
    writer.put(&object(PARTS[0], stack, [&take.motion.name, "AnimStack", ""]).holding([own]));
    writer.put(&object(PARTS[1], layer, ["BaseLayer", "AnimLayer", ""]));
    links.push((layer, stack, None));
    for (index, (target, driven)) in driven.iter().enumerate() {
        let ((name, short, channels), keys) = (driven.names(), driven.keys(nodes, take));
        let firsts =
            channels.iter().zip(keys[0].values).map(|(channel, value)| property(channel, "Number", "A").and(value));
        let holder = ids.next();
        writer.put(&object(PARTS[2], holder, [short, "AnimCurveNode", ""]).holding([properties(firsts)]));
        links.extend([(holder, layer, None), (holder, *target, Some(name))]);
        for (axis, &channel) in channels.iter().enumerate() {
            let curve = ids.next();
            // Some readers tell a take's length by its keys.
            writer.put(&object(PARTS[3], curve, ["", "AnimCurve", ""]).holding(curves::records(
                &keys,
                axis,
                index + axis == 0,
            )));
            links.push((curve, holder, Some(channel)));
        }
    }
}
