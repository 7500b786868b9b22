//! A take: tracks of triggered clips, of pads and of what was performed on them, as TOML.

pub(crate) mod overdub;
pub(crate) mod pads;
pub(crate) mod trigger;

use anim_math::{FrameRate, Vec3};
use animator::{Mask, Profile};
use controller::{SkillOptions, Steer, Value};
use pads::{Pad, Press};
use saved_text::toml::{Document, Entry, TomlError};
use std::ops::Range;
use trigger::{Plays, Trigger};

/// Longer than any performance, and short enough that a slip of the finger doesn't fill the memory.
pub(crate) const MOST_FRAMES: f64 = 1e6;
/// How long a performer fades in and out, unless its track says.
const PERFORMER_FADE_S: f32 = 0.4;
const TRACK_KEYS: [&str; 9] = ["name", "mask", "trigger", "pad", "press", "midi", "performer", "stream", "fade"];

pub(crate) struct Take {
    pub rate: FrameRate,
    /// Only one that is played live may lack it.
    pub duration_s: Option<f64>,
    pub guards_arms: bool,
    pub ground: Option<Profile>,
    pub tracks: Vec<Track>,
    pub pads: Vec<Pad>,
    /// How a live performer is played, if a track is for one.
    pub performer: Option<SkillOptions>,
    /// Where a steered character should go, from each of these times on.
    pub steers: Vec<(f64, Steer)>,
    pub sets: Vec<Setting>,
}

#[derive(Default)]
pub(crate) struct Track {
    pub name: String,
    /// The first is for its clips. The performer's track has one more for each stream, and the last for the live one.
    pub layers: Range<u16>,
    pub triggers: Vec<Trigger>,
    pub presses: Vec<Press>,
    /// A MIDI file that presses the pads, with the line that names it.
    pub midi: Option<(String, usize)>,
    /// The same for a performer's recording, with how that is played.
    pub stream: Option<(String, usize, SkillOptions)>,
}

/// A graph's parameter, which is set at a time.
pub(crate) struct Setting {
    pub line: usize,
    pub at_s: f64,
    pub name: String,
    pub value: Value,
}

/// One that `is_live` needs no duration and no track, and gets a track for a performer if it has none.
pub(crate) fn parse(bytes: &[u8], is_live: bool) -> Result<Take, TomlError> {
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
    let rate = fps.map(rate).transpose()?.unwrap_or(if is_live { FrameRate::SIXTY } else { FrameRate::THIRTY });
    let duration_s = duration.map(|duration| duration.seconds()).transpose()?;
    if let Some(duration) = duration.filter(|_| duration_s > Some(MOST_FRAMES / rate.hertz())) {
        return Err(duration.error("the take would have more than a million frames"));
    }
    if !is_live {
        duration.ok_or_else(|| root.error("a take needs a duration, in seconds"))?;
        tracks.ok_or_else(|| root.error("a take needs a [[track]]"))?;
    }
    let (tracks, pads, performer) = read_tracks(&items(tracks)?, is_live)?;
    let guards_arms = arm_guard.map_or(Ok(false), |entry| entry.flag())?;
    let mut settings = Vec::new();
    for entry in items(sets)? {
        settings.extend(set(entry)?);
    }
    let take = Take {
        rate,
        duration_s,
        guards_arms,
        ground: ground.map(profile).transpose()?,
        tracks,
        pads,
        performer,
        steers: items(steers)?.into_iter().map(steer).collect::<Result<_, _>>()?,
        sets: settings,
    };
    if let Some(steers) = steers.filter(|_| take.triggers().all(|trigger| trigger.plays == Plays::Clip)) {
        return Err(
            steers.error("[[steer]] needs a trigger with `graph`, or with `locomotion`, which names a .moves file")
        );
    }
    if let Some(sets) = sets.filter(|_| take.triggers().all(|trigger| trigger.plays != Plays::Graph)) {
        return Err(sets.error("[[set]] needs a trigger with `graph`, whose parameters it sets"));
    }
    Ok(take)
}

impl Take {
    /// Those of all tracks and pads.
    pub(crate) fn triggers(&self) -> impl Iterator<Item = &Trigger> {
        self.tracks.iter().flat_map(|track| &track.triggers).chain(self.pads.iter().filter_map(Pad::trigger))
    }
}

fn items(list: Option<Entry>) -> Result<Vec<Entry>, TomlError> {
    list.map_or(Ok(Vec::new()), |list| list.items())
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

/// The tracks, their pads, and how the performer is played if one of them has it.
type Tracks = (Vec<Track>, Vec<Pad>, Option<SkillOptions>);

/// The tracks, their pads, and how a live performer is played.
fn read_tracks(entries: &[Entry], is_live: bool) -> Result<Tracks, TomlError> {
    const MOST_TRACKS: usize = 10_000;
    if let Some(entry) = entries.get(MOST_TRACKS) {
        return Err(entry.error(format!("a take has at most {MOST_TRACKS} tracks")));
    }
    let mut performers = None;
    for (index, entry) in entries.iter().enumerate() {
        if let Some(flag) = entry.with_keys(&TRACK_KEYS)?.get("performer")
            && flag.flag()?
            && performers.replace(index).is_some()
        {
            return Err(flag.error("only one track can be the performer's"));
        }
    }
    // Every stream lies where the performer does, so that it plays back as it was performed.
    let stream_count = entries.iter().filter(|entry| entry.get("stream").is_some()).count();
    let performer_index = performers.unwrap_or(entries.len());
    let layer_of = |index: usize| (index + if index > performer_index { stream_count + 1 } else { 0 }) as u16;
    let streamed = |mut options: SkillOptions, order: usize, fade_s: f32| {
        options.layer = (performer_index + 1 + order) as u16;
        options.fade_in = fade_s;
        options.fade_out = fade_s;
        options
    };

    let (mut tracks, mut pads) = (Vec::<Track>::new(), Vec::new());
    let mut performer = is_live.then(|| streamed(SkillOptions::default(), stream_count, PERFORMER_FADE_S));
    for (index, entry) in entries.iter().enumerate() {
        let masks = entry.get("mask").into_iter().flat_map(|masks| masks.one_or_many());
        let mut options = SkillOptions::default();
        options.layer = layer_of(index);
        options.mask = masks.map(|mask| mask.one_of("mask", Mask::NAMED)).collect::<Result<_, _>>()?;
        if let Some(fade) = entry.get("fade").filter(|_| index != performer_index && entry.get("stream").is_none()) {
            return Err(fade.error("only a performer or a stream has a `fade`; a clip has `fade_in` and `fade_out`"));
        }
        let fade_s = entry.get("fade").map_or(Ok(PERFORMER_FADE_S), |fade| fade.seconds().map(|own| own as f32))?;
        if index == performer_index {
            performer = Some(streamed(options, stream_count, fade_s));
        }
        for pad in items(entry.get("pad"))? {
            pads.push(Pad::read(pad, index, options, &pads)?);
        }
        let file = |key| entry.get(key).map(|file| Ok((file.text()?.to_owned(), file.line()))).transpose();
        let order = tracks.iter().filter(|track| track.stream.is_some()).count();
        let triggers = items(entry.get("trigger"))?.into_iter().map(|entry| trigger::timed(entry, options));
        tracks.push(Track {
            name: entry.get("name").map_or(Ok(format!("Track {}", index + 1)), |name| name.text().map(Into::into))?,
            layers: layer_of(index)..layer_of(index + 1),
            triggers: triggers.collect::<Result<_, _>>()?,
            presses: Vec::new(),
            midi: file("midi")?,
            stream: file("stream")?.map(|(file, line)| (file, line, streamed(options, order, fade_s))),
        });
    }
    for (track, entry) in tracks.iter_mut().zip(entries) {
        let presses = items(entry.get("press"))?.into_iter().map(|press| Press::read(press, &pads));
        track.presses = presses.collect::<Result<_, _>>()?;
    }
    Ok((tracks, pads, performer))
}
