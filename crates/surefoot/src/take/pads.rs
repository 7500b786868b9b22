//! Pads, which bind keys, MIDI and OSC to what a take plays, and the presses that were recorded on them.

use controller::SkillOptions;
use puppetry::{Control, Signal};
use saved_text::toml::{Entry, TomlError};

use super::trigger::{self, CLIP_KEYS, SKILL_KEYS, Trigger};

const BINDING_KEYS: [&str; 6] = ["name", "key", "note", "knob", "channel", "osc"];

pub(crate) struct Pad {
    pub line: usize,
    pub name: String,
    /// The index of its track.
    pub track: usize,
    /// On the keyboard, in lower case.
    pub key: Option<String>,
    pub controls: Vec<Control>,
    pub effect: Effect,
    /// What the values 0 and 1 stand for. A parameter without one takes any number as it comes.
    pub range: Option<[f32; 2]>,
}

pub(crate) enum Effect {
    /// A press starts it, or stops a loop that plays. One that plays `while_held` stops on release.
    Play { trigger: Trigger, while_held: bool },
    /// Of its track.
    Weight,
    /// Of its track's clips, as a factor.
    Speed,
    /// Of a graph.
    Parameter(String),
}

/// A pad's value, from a time on.
#[derive(Clone, Copy)]
pub(crate) struct Press {
    pub at_s: f64,
    pub pad: usize,
    pub values: [f32; 3],
}

impl Pad {
    /// `options` are those of its track.
    pub(super) fn read(entry: Entry, track: usize, options: SkillOptions, earlier: &[Self]) -> Result<Self, TomlError> {
        let (effect, usual_name, own_keys) = Effect::read(entry, options)?;
        let entry = entry.with_keys(&[&BINDING_KEYS[..], &own_keys].concat())?;
        let text = |key| entry.get(key).map(|text| text.text().map(|text| text.trim().to_owned())).transpose();
        let whole = |key, least: u8, most: u8| {
            let read = |own: Entry| match own.number()? {
                number if number.fract() == 0.0 && (least.into()..=most.into()).contains(&number) => Ok(number as u8),
                _ => Err(own.error(format!("{key} must be a whole number from {least} to {most}"))),
            };
            entry.get(key).map(read).transpose()
        };
        let name = text("name")?.unwrap_or(usual_name);
        if earlier.iter().any(|pad| pad.name == name) {
            return Err(entry.error(format!("two pads are called {name:?}; give this one another `name`")));
        }
        let (channel, address, key) = (whole("channel", 1, 16)?, text("osc")?, text("key")?);
        if address.as_ref().is_some_and(|own| !own.starts_with('/') || own.starts_with("/VMC/Ext/")) {
            return Err(entry.error("an OSC address begins with a slash, and is none of VMC's"));
        }
        if key.as_ref().is_some_and(|key| key.chars().count() != 1) {
            return Err(entry.error("a `key` is one letter, digit or sign"));
        }
        let controls = [
            whole("note", 0, 127)?.map(|note| Control::Note { note, channel }),
            whole("knob", 0, 127)?.map(|knob| Control::Knob { knob, channel }),
            address.map(Control::Osc),
        ];
        let usual_range = match effect {
            Effect::Speed => Some([0.0, 2.0]),
            Effect::Weight => Some([0.0, 1.0]),
            _ => None,
        };
        Ok(Self {
            line: entry.line(),
            name,
            track,
            key: key.map(|key| key.to_lowercase()),
            controls: controls.into_iter().flatten().collect(),
            effect,
            range: entry.get("range").map(|range| range.numbers()).transpose()?.or(usual_range),
        })
    }

    /// What a value stands for. It never leaves the range, since many faders send 0 to 127.
    pub(crate) fn amount(&self, value: f32) -> f32 {
        self.range.map_or(value, |[low, high]| low + (high - low) * value.clamp(0.0, 1.0))
    }

    pub(crate) fn trigger(&self) -> Option<&Trigger> {
        if let Effect::Play { trigger, .. } = &self.effect { Some(trigger) } else { None }
    }
}

impl Effect {
    /// With the pad's name if it is given none, and the keys that go with it.
    fn read(pad: Entry, options: SkillOptions) -> Result<(Self, String, Vec<&'static str>), TomlError> {
        if let Some(mut trigger) = trigger::read(pad, options)? {
            let while_held = pad.get("while_held").map_or(Ok(false), |flag| flag.flag())?;
            trigger.options.hold = while_held.then_some(true);
            let stem = saved_text::path(&trigger.clip).file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let name = trigger.animation.clone().unwrap_or(stem);
            return Ok((
                Self::Play { trigger, while_held },
                name,
                [&CLIP_KEYS[..], &SKILL_KEYS, &["while_held"]].concat(),
            ));
        }
        if let Some(parameter) = pad.get("parameter") {
            let name = parameter.text()?.trim();
            return Ok((Self::Parameter(name.into()), name.into(), vec!["parameter", "range"]));
        }
        let Some(sets) = pad.get("sets") else {
            pad.with_keys(&[&BINDING_KEYS[..], &CLIP_KEYS, &SKILL_KEYS, &["parameter", "sets", "range"]].concat())?;
            return Err(pad.error("a pad needs a `clip`, a `parameter`, or `sets` as \"weight\" or \"speed\""));
        };
        let is_weight = sets.one_of("setting", &[("weight", true), ("speed", false)])?;
        let (effect, name) = if is_weight { (Self::Weight, "weight") } else { (Self::Speed, "speed") };
        Ok((effect, name.into(), vec!["sets", "range"]))
    }
}

impl Press {
    pub(super) fn read(entry: Entry, pads: &[Pad]) -> Result<Self, TomlError> {
        let [Some(at), Some(pad), value] = entry.fields(["at", "pad", "value"])? else {
            return Err(entry.error("a press needs `at`, and the name of a `pad`"));
        };
        let name = pad.text()?;
        let unknown = || pad.unknown("pad", name, pads.iter().map(|pad| pad.name.as_str()));
        let values = match value {
            Some(point) if point.items().is_ok() => point.numbers()?,
            Some(number) => [number.number()? as f32, 0.0, 0.0],
            None => [1.0, 0.0, 0.0],
        };
        Ok(Self { at_s: at.seconds()?, pad: pads.iter().position(|pad| pad.name == name).ok_or_else(unknown)?, values })
    }

    /// One for each pad that is bound to the signal.
    pub(crate) fn of_signal<'a>(signal: &'a Signal, at_s: f64, pads: &'a [Pad]) -> impl Iterator<Item = Self> + 'a {
        let is_bound = |&pad: &usize| pads[pad].controls.iter().any(|control| control.matches(&signal.control));
        (0..pads.len()).filter(is_bound).map(move |pad| Self { at_s, pad, values: signal.values })
    }
}
