//! A clip, a set of moves or a graph, with how a take plays it.

use controller::SkillOptions;
use saved_text::toml::{Entry, TomlError};

pub(super) const SKILL_KEYS: [&str; 8] =
    ["locomotion", "graph", "fade_in", "fade_out", "inertialize", "play_on", "reference", "reference_at"];
/// A trigger with `locomotion` or `graph` has none of these.
pub(super) const CLIP_KEYS: [&str; 7] = ["clip", "animation", "start", "speed", "loop", "mirror", "additive"];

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
    /// Whether it plays until it is stopped.
    pub(crate) fn is_endless(&self) -> bool {
        self.options.looping || self.plays != Plays::Clip
    }

    pub(crate) fn clip_name(&self) -> ClipName<'_> {
        ClipName { file: &self.clip, animation: self.animation.as_deref() }
    }

    pub(crate) fn reference_name(&self) -> Option<ClipName<'_>> {
        self.reference.as_deref().map(|file| ClipName { file, animation: None })
    }
}

/// `options` are those of its track.
pub(super) fn timed(entry: Entry, options: SkillOptions) -> Result<Trigger, TomlError> {
    let entry = entry.with_keys(&[&CLIP_KEYS[..], &SKILL_KEYS, &["at", "until"]].concat())?;
    let trigger = read(entry, options)?.filter(|_| entry.get("at").is_some());
    trigger.ok_or_else(|| entry.error("a trigger needs `at` and `clip`, or `at` and `locomotion`, or `at` and `graph`"))
}

/// What a trigger or a pad plays. `None` if it names no file.
pub(super) fn read(entry: Entry, mut options: SkillOptions) -> Result<Option<Trigger>, TomlError> {
    let flag = |key| entry.get(key).map_or(Ok(false), |flag| flag.flag());
    let time = |key| entry.get(key).map(|time| time.seconds()).transpose();
    let text = |key| entry.get(key).map(|text| text.text().map(str::to_owned)).transpose();

    let kinds = [("graph", Plays::Graph), ("locomotion", Plays::Moves), ("clip", Plays::Clip)];
    let file = kinds.into_iter().find_map(|(key, plays)| Some((entry.get(key)?, plays)));
    let Some((clip, plays)) = file else { return Ok(None) };
    let at_s = time("at")?.unwrap_or(0.0);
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
    Ok(Some(Trigger {
        line: clip.line(),
        clip: clip.text()?.to_owned(),
        plays,
        animation: text("animation")?,
        at_s,
        until_s,
        options,
        reference: text("reference")?,
        reference_s: time("reference_at")?.unwrap_or(0.0),
    }))
}
