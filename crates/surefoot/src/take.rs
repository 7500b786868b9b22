//! A take: tracks of triggered clips, as TOML.

use anim_math::{FrameRate, Vec3};
use animator::{Mask, Profile};
use controller::{SkillOptions, Steer, Value};
use saved_text::toml::{Document, Entry, TomlError};

/// Longer than any performance, and short enough that a slip of the finger doesn't fill the memory.
const MOST_FRAMES: f64 = 1e6;
const TRIGGER_KEYS: [&str; 10] = [
    "at",
    "until",
    "locomotion",
    "graph",
    "fade_in",
    "fade_out",
    "inertialize",
    "play_on",
    "reference",
    "reference_at",
];
/// A trigger with `locomotion` or `graph` has none of these.
const CLIP_KEYS: [&str; 7] = ["clip", "animation", "start", "speed", "loop", "mirror", "additive"];

pub(crate) struct Take {
    pub rate: FrameRate,
    pub duration_s: f64,
    pub guards_arms: bool,
    pub ground: Option<Profile>,
    /// Those of all tracks. Each has its track's layer and mask.
    pub triggers: Vec<Trigger>,
    /// Where a steered character should go, from each of these times on.
    pub steers: Vec<(f64, Steer)>,
    pub sets: Vec<Setting>,
}

/// A graph's parameter, which is set at a time.
pub(crate) struct Setting {
    pub line: usize,
    pub at_s: f64,
    pub name: String,
    pub value: Value,
}

/// What a trigger's file is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Plays {
    Clip,
    Moves,
    Graph,
}

pub(crate) struct Trigger {
    /// The line that names its clip.
    pub line: usize,
    pub clip: String,
    pub plays: Plays,
    pub animation: Option<String>,
    pub at_s: f64,
    pub until_s: Option<f64>,
    pub options: SkillOptions,
    /// The file, and the time in it, of the pose from which an additive clip is a change.
    pub reference: Option<String>,
    pub reference_s: f64,
}

/// A motion, as a take names it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ClipName<'a> {
    pub file: &'a str,
    pub animation: Option<&'a str>,
}

impl Trigger {
    pub(crate) fn clip_name(&self) -> ClipName<'_> {
        ClipName { file: &self.clip, animation: self.animation.as_deref() }
    }

    pub(crate) fn reference_name(&self) -> Option<ClipName<'_>> {
        self.reference.as_deref().map(|file| ClipName { file, animation: None })
    }
}

pub(crate) fn parse(bytes: &[u8]) -> Result<Take, TomlError> {
    let text = saved_text::decode(bytes);
    let document = Document::parse(&text)?;
    let root = document.root();
    if let Some(state) = root.get("state") {
        return Err(state.error("this is a state graph, and no take; a take plays one with `graph` in a trigger"));
    }
    let [fps, duration, arm_guard, ground, tracks, steers, sets] =
        root.fields(["fps", "duration", "arm_guard", "ground", "track", "steer", "set"])?;
    let rate = |fps: Entry| {
        FrameRate::new(fps.number()?)
            .filter(|rate| (1.0..=2000.0).contains(&rate.hertz()))
            .ok_or(fps.error("fps must be from 1 to 2000"))
    };
    let rate = fps.map(rate).transpose()?.unwrap_or(FrameRate::THIRTY);
    let duration = duration.ok_or_else(|| root.error("a take needs a duration, in seconds"))?;
    let duration_s = duration.seconds()?;
    if duration_s * rate.hertz() > MOST_FRAMES {
        return Err(duration.error("the take would have more than a million frames"));
    }
    let tracks = tracks.ok_or_else(|| root.error("a take needs a [[track]]"))?;
    let guards_arms = arm_guard.map_or(Ok(false), |entry| entry.flag())?;
    let mut triggers = Vec::new();
    for (layer, entry) in (0..=u16::MAX).zip(tracks.items()?) {
        triggers.extend(track(entry, layer)?);
    }
    if let Some(steers) = steers.filter(|_| triggers.iter().all(|trigger| trigger.plays == Plays::Clip)) {
        return Err(
            steers.error("[[steer]] needs a trigger with `graph`, or with `locomotion`, which names a .moves file")
        );
    }
    if let Some(sets) = sets.filter(|_| triggers.iter().all(|trigger| trigger.plays != Plays::Graph)) {
        return Err(sets.error("[[set]] needs a trigger with `graph`, whose parameters it sets"));
    }
    let mut settings = Vec::new();
    for entry in sets.map_or(Ok(Vec::new()), |sets| sets.items())? {
        settings.extend(set(entry)?);
    }
    let steers =
        steers.map_or(Ok(Vec::new()), |steers| steers.items())?.into_iter().map(steer).collect::<Result<_, _>>()?;
    Ok(Take {
        rate,
        duration_s,
        guards_arms,
        ground: ground.map(profile).transpose()?,
        triggers,
        steers,
        sets: settings,
    })
}

fn set(entry: Entry) -> Result<Vec<Setting>, TomlError> {
    let at_s =
        entry.get("at").ok_or_else(|| entry.error("[[set]] needs `at`, and a value for each parameter"))?.seconds()?;
    let setting = |own: Entry| Ok(Setting { line: own.line(), at_s, name: own.key().into(), value: Value::read(own)? });
    entry.entries()?.into_iter().filter(|own| !own.is_called("at")).map(setting).collect()
}

fn steer(entry: Entry) -> Result<(f64, Steer), TomlError> {
    let [Some(at), Some(velocity), facing] = entry.fields(["at", "velocity", "facing"])? else {
        return Err(entry.error("[[steer]] needs `at`, and a `velocity` as [x, z]"));
    };
    let [x, z] = velocity.numbers()?;
    let facing = facing.map(|degrees| degrees.number()).transpose()?.map(|degrees| degrees.to_radians() as f32);
    Ok((at.seconds()?, Steer { velocity: Vec3::new(x, 0.0, z), facing, ..Steer::default() }))
}

fn profile(ground: Entry) -> Result<Profile, TomlError> {
    let [profile] = ground.fields(["profile"])?;
    let profile = profile.ok_or_else(|| ground.error("the ground needs a `profile`, as a list of [z, height]"))?;
    let mut corners: Vec<[f32; 2]> = Vec::new();
    for entry in profile.items()? {
        let corner @ [z, _] = entry.numbers()?;
        if let Some([before, _]) = corners.last().filter(|[before, _]| z < *before) {
            return Err(
                entry.error(format!("the profile goes back from z = {before} to {z}; list its points along +Z"))
            );
        }
        corners.push(corner);
    }
    Profile::new(corners).ok_or_else(|| profile.error("the profile needs at least one [z, height]"))
}

fn track(entry: Entry, layer: u16) -> Result<Vec<Trigger>, TomlError> {
    let [name, masks, triggers] = entry.fields(["name", "mask", "trigger"])?;
    name.map(|name| name.text()).transpose()?;
    let masks = masks.iter().flat_map(Entry::one_or_many).map(|mask| mask.one_of("mask", Mask::NAMED));
    let masks: Vec<Mask> = masks.collect::<Result<_, _>>()?;
    let mut options = SkillOptions::default();
    options.layer = layer;
    options.mask = masks.into_iter().reduce(|a, b| a | b).unwrap_or(Mask::WHOLE_BODY);
    let triggers = triggers.map_or(Ok(Vec::new()), |triggers| triggers.items())?;
    triggers.into_iter().map(|entry| trigger(entry, options)).collect()
}

/// `options` are those of its track.
fn trigger(entry: Entry, mut options: SkillOptions) -> Result<Trigger, TomlError> {
    let entry = entry.with_keys(&[&CLIP_KEYS[..], &TRIGGER_KEYS].concat())?;
    let flag = |key| entry.get(key).map_or(Ok(false), |flag| flag.flag());
    let time = |key| entry.get(key).map(|time| time.seconds()).transpose();
    let text = |key| entry.get(key).map(|text| text.text().map(str::to_owned)).transpose();

    let kinds = [("graph", Plays::Graph), ("locomotion", Plays::Moves), ("clip", Plays::Clip)];
    let file = kinds.into_iter().find_map(|(key, plays)| Some((entry.get(key)?, plays)));
    let (Some((clip, plays)), Some(at_s)) = (file, time("at")?) else {
        return Err(entry.error("a trigger needs `at` and `clip`, or `at` and `locomotion`, or `at` and `graph`"));
    };
    let others = CLIP_KEYS.into_iter().chain(["locomotion"]).filter(|key| plays != Plays::Clip && !clip.is_called(key));
    if let Some(stray) = others.into_iter().find_map(|key| entry.get(key)) {
        let cause = format!("a trigger with `{}` has no `{}`; [[steer]] says how it goes", clip.key(), stray.key());
        return Err(stray.error(cause));
    }
    let until_s = time("until")?;
    if let Some(until) = entry.get("until").filter(|_| until_s <= Some(at_s)) {
        return Err(until.error("`until` must be later than `at`"));
    }
    if let (Some(reference), false) = (entry.get("reference").or(entry.get("reference_at")), flag("additive")?) {
        return Err(reference.error("only a clip with `additive = true` has a reference"));
    }
    if let Some(speed) = entry.get("speed") {
        options.speed = speed.number()? as f32;
        if options.speed.abs() > 100.0 {
            return Err(speed.error("speed must be from -100 to 100"));
        }
    }
    options.fade_in = time("fade_in")?.map_or(options.fade_in, |seconds| seconds as f32);
    options.fade_out = time("fade_out")?.map_or(options.fade_out, |seconds| seconds as f32);
    options.start = time("start")?.unwrap_or(0.0);
    options.looping = flag("loop")?;
    options.hold = until_s.map(|_| true);
    options.mirror = flag("mirror")?;
    options.additive = flag("additive")?;
    options.inertialize = flag("inertialize")?;
    options.play_on = flag("play_on")?;
    Ok(Trigger {
        line: clip.line(),
        clip: clip.text()?.to_owned(),
        plays,
        animation: text("animation")?,
        at_s,
        until_s,
        options,
        reference: text("reference")?,
        reference_s: time("reference_at")?.unwrap_or(0.0),
    })
}
