//! A take: tracks of triggered clips, as TOML.

use anim_math::{FrameRate, Vec3};
use animator::{Mask, Profile};
use saved_text::toml::{Document, Entry, TomlError};

/// Longer than any performance, and short enough that a slip of the finger doesn't fill the memory.
const MOST_FRAMES: f64 = 1e6;
const USUAL_FADE_S: f64 = 0.2;

pub(crate) struct Take {
    pub rate: FrameRate,
    pub duration_s: f64,
    pub guards_arms: bool,
    pub ground: Option<Profile>,
    pub tracks: Vec<Track>,
    pub wishes: Vec<Wish>,
}

/// Where a character that is steered should go, from one moment on.
pub(crate) struct Wish {
    pub at_s: f64,
    pub velocity: Vec3,
    /// In radians.
    pub facing: Option<f32>,
}

pub(crate) struct Track {
    pub mask: Mask,
    pub triggers: Vec<Trigger>,
}

pub(crate) struct Trigger {
    /// The line that names its clip.
    pub line: usize,
    pub clip: String,
    /// Whether that is a set of moves.
    pub is_steered: bool,
    pub animation: Option<String>,
    pub at_s: f64,
    pub until_s: Option<f64>,
    pub start_s: f64,
    pub fade_in_s: f32,
    pub fade_out_s: f32,
    pub speed: f32,
    pub looping: bool,
    pub mirror: bool,
    pub additive: bool,
    /// The file, and the time in it, of the pose from which an additive clip is a change.
    pub reference: Option<String>,
    pub reference_s: f64,
    pub inertialize: bool,
    pub plays_on: bool,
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
    let [fps, duration, arm_guard, ground, tracks, wishes] =
        root.fields(["fps", "duration", "arm_guard", "ground", "track", "steer"])?;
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
    let tracks: Vec<Track> = tracks.items()?.into_iter().map(track).collect::<Result<_, _>>()?;
    let is_steered = tracks.iter().flat_map(|track| &track.triggers).any(|trigger| trigger.is_steered);
    if let Some(wishes) = wishes.filter(|_| !is_steered) {
        return Err(wishes.error("[[steer]] needs a trigger with `locomotion`, which names a .moves file"));
    }
    let wishes =
        wishes.map_or(Ok(Vec::new()), |wishes| wishes.items())?.into_iter().map(wish).collect::<Result<_, _>>()?;
    Ok(Take { rate, duration_s, guards_arms, ground: ground.map(profile).transpose()?, tracks, wishes })
}

fn wish(entry: Entry) -> Result<Wish, TomlError> {
    let [Some(at), Some(velocity), facing] = entry.fields(["at", "velocity", "facing"])? else {
        return Err(entry.error("[[steer]] needs `at`, and a `velocity` as [x, z]"));
    };
    let ([x, z], facing) = (velocity.numbers()?, facing.map(|degrees| degrees.number()).transpose()?);
    Ok(Wish {
        at_s: at.seconds()?,
        velocity: Vec3::new(x, 0.0, z),
        facing: facing.map(|degrees| degrees.to_radians() as f32),
    })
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

fn track(entry: Entry) -> Result<Track, TomlError> {
    let [name, masks, triggers] = entry.fields(["name", "mask", "trigger"])?;
    name.map(|name| name.text()).transpose()?;
    let masks = masks.iter().flat_map(Entry::one_or_many).map(|mask| mask.one_of("mask", Mask::NAMED));
    let masks: Vec<Mask> = masks.collect::<Result<_, _>>()?;
    Ok(Track {
        mask: masks.into_iter().reduce(|a, b| a | b).unwrap_or(Mask::WHOLE_BODY),
        triggers: triggers
            .map_or(Ok(Vec::new()), |triggers| triggers.items())?
            .into_iter()
            .map(trigger)
            .collect::<Result<_, _>>()?,
    })
}

fn trigger(entry: Entry) -> Result<Trigger, TomlError> {
    let keys = [
        "clip",
        "animation",
        "at",
        "until",
        "start",
        "fade_in",
        "fade_out",
        "speed",
        "loop",
        "mirror",
        "additive",
        "inertialize",
        "play_on",
        "reference",
        "reference_at",
        "locomotion",
    ];
    let [
        clip,
        animation,
        at,
        until,
        start,
        fade_in,
        fade_out,
        speed,
        looping,
        mirror,
        additive,
        inertialize,
        play_on,
        reference,
        reference_at,
        locomotion,
    ] = entry.fields(keys)?;
    let of_clips = [clip, animation, start, speed, looping, mirror, additive];
    if let Some(stray) = of_clips.into_iter().flatten().next().filter(|_| locomotion.is_some()) {
        return Err(
            stray.error(format!("a trigger with `locomotion` has no `{}`; [[steer]] says how it goes", stray.key()))
        );
    }
    let (Some(clip), Some(at)) = (clip.or(locomotion), at) else {
        return Err(entry.error("a trigger needs `at` and `clip`, or `at` and `locomotion`"));
    };
    let (at_s, until_s) = (at.seconds()?, until.map(|until| until.seconds()).transpose()?);
    if let Some(until) = until.filter(|_| until_s <= Some(at_s)) {
        return Err(until.error("`until` must be later than `at`"));
    }
    let flag = |entry: Option<Entry>| entry.map_or(Ok(false), |entry| entry.flag());
    if let (Some(reference), false) = (reference.or(reference_at), flag(additive)?) {
        return Err(reference.error("only a clip with `additive = true` has a reference"));
    }
    let time = |entry: Option<Entry>, usual_s| entry.map_or(Ok(usual_s), |entry| entry.seconds());
    let fade = |entry: Option<Entry>| time(entry, USUAL_FADE_S).map(|seconds| seconds as f32);
    let bounded = |speed: Entry| {
        Some(speed.number()? as f32)
            .filter(|speed| speed.abs() <= 100.0)
            .ok_or(speed.error("speed must be from -100 to 100"))
    };
    Ok(Trigger {
        line: clip.line(),
        clip: clip.text()?.to_owned(),
        is_steered: locomotion.is_some(),
        animation: animation.map(|name| name.text().map(str::to_owned)).transpose()?,
        at_s,
        until_s,
        start_s: time(start, 0.0)?,
        fade_in_s: fade(fade_in)?,
        fade_out_s: fade(fade_out)?,
        speed: speed.map_or(Ok(1.0), bounded)?,
        looping: flag(looping)?,
        mirror: flag(mirror)?,
        additive: flag(additive)?,
        reference: reference.map(|name| name.text().map(str::to_owned)).transpose()?,
        reference_s: time(reference_at, 0.0)?,
        inertialize: flag(inertialize)?,
        plays_on: flag(play_on)?,
    })
}
