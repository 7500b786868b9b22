//! What a state's table says that it plays.

use animator::clip_format::Event;
use animator::{Aim, Bone, Grip, Limb, Vec3};
use state_graph::saved_text::toml::{Entry, TomlError};
use state_graph::{Expression, Kind, Parameters};

const MOTION_KEYS: [&str; 4] = ["clip", "gaits", "blend", "moves"];
const CLIP_KEYS: [&str; 6] = ["loop", "speed", "mirror", "additive", "events", "warp"];
const OTHER_KEYS: [&str; 6] = ["by", "root", "aim", "grip", "look", "steady"];

/// A clip or a file, with the line that names it.
pub(super) type Named = (String, usize);

/// What one state of a graph plays. docs/reference/graphs.md lists its keys.
#[derive(Clone, Debug)]
pub struct Plays {
    pub(super) motion: Motion,
    /// Whether its clips move the character. Otherwise the game does.
    pub(super) leads: bool,
    /// With the index of the parameter that is its target, as the gaze has too.
    pub(super) aim: Option<(Aim, usize)>,
    pub(super) look: Option<usize>,
    pub(super) grip: Option<Grip>,
    pub(super) is_steady: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Motion {
    /// What lies beneath shows.
    Nothing,
    Clip(OneClip),
    Gaits(Vec<Named>),
    /// Each clip at its point, and what gives the point's numbers.
    Blend(Vec<(Named, [f32; 2])>, Vec<Expression>),
    Moves(Named),
}

#[derive(Clone, Debug)]
pub(super) struct OneClip {
    pub clip: Named,
    /// Without it, the clip says.
    pub loops: Option<bool>,
    pub speed: Option<Expression>,
    pub mirror: bool,
    pub additive: bool,
    pub events: Vec<(Event, usize)>,
    pub warp: Option<Warp>,
}

#[derive(Clone, Debug)]
pub(super) struct Warp {
    pub line: usize,
    /// The index of a parameter.
    pub to: usize,
    /// In degrees.
    pub facing: Option<Expression>,
    pub from_s: f64,
    pub until_s: Option<f64>,
}

impl Plays {
    pub(super) fn read(state: Entry, parameters: &Parameters) -> Result<Self, TomlError> {
        let state = state.with_keys(&[&MOTION_KEYS[..], &CLIP_KEYS, &OTHER_KEYS].concat())?;
        let motion = Motion::read(state, parameters)?;
        let root = state.get("root").map(|root| root.one_of("root", &[("game", false), ("clip", true)])).transpose()?;
        if let Some(root) = state.get("root").filter(|_| !matches!(motion, Motion::Clip(_) | Motion::Blend(..))) {
            return Err(root.error("only a `clip` or a `blend` has a `root`"));
        }
        let warps = matches!(motion, Motion::Clip(OneClip { warp: Some(_), .. }));
        if let Some(warp) = state.get("warp").filter(|_| root == Some(false)) {
            return Err(warp.error("a warp bends the clip's own root motion, so it can't go with root = \"game\""));
        }
        Ok(Self {
            leads: root.unwrap_or(warps || matches!(motion, Motion::Moves(_) | Motion::Nothing)),
            motion,
            aim: state.get("aim").map(|entry| aim(entry, parameters)).transpose()?,
            look: state.get("look").map(|entry| parameters.named_by(entry, Kind::Point)).transpose()?,
            grip: state.get("grip").map(grip).transpose()?,
            is_steady: flag(state, "steady")?.unwrap_or(false),
        })
    }

    pub(super) fn handles(&self) -> bool {
        self.aim.is_some() || self.grip.is_some() || self.is_steady
    }

    /// Whether it changes nothing.
    pub(super) fn is_empty(&self) -> bool {
        matches!(self.motion, Motion::Nothing) && !self.handles() && self.look.is_none()
    }

    /// Whether it hides the whole pose that lies beneath it.
    pub(super) fn covers(&self) -> bool {
        !matches!(self.motion, Motion::Nothing | Motion::Clip(OneClip { additive: true, .. }))
    }
}

impl Motion {
    fn read(state: Entry, parameters: &Parameters) -> Result<Self, TomlError> {
        let [clip, gaits, blend, moves] = MOTION_KEYS.map(|key| state.get(key));
        if let Some(second) = [clip, gaits, blend, moves].into_iter().flatten().nth(1) {
            return Err(second.error("a state plays only one of `clip`, `gaits`, `blend` and `moves`"));
        }
        if let Some(stray) = CLIP_KEYS.into_iter().find_map(|key| state.get(key)).filter(|_| clip.is_none()) {
            return Err(stray.error(format!("only a state with a `clip` has `{}`", stray.key())));
        }
        Ok(match (blend, state.get("by")) {
            (Some(blend), Some(by)) => Self::blend(blend, by, parameters)?,
            (Some(alone), None) | (None, Some(alone)) => {
                return Err(
                    alone.error("`blend` gives each clip its point, and `by` the parameters; one needs the other")
                );
            }
            (None, None) => match (clip, gaits, moves) {
                (Some(clip), ..) => Self::Clip(OneClip::read(state, clip, parameters)?),
                (_, Some(gaits), _) => {
                    Self::Gaits(gaits.one_or_many().into_iter().map(named).collect::<Result<_, _>>()?)
                }
                (.., Some(moves)) => Self::Moves(named(moves)?),
                _ => Self::Nothing,
            },
        })
    }

    fn blend(blend: Entry, by: Entry, parameters: &Parameters) -> Result<Self, TomlError> {
        let axes = by.one_or_many().into_iter().map(|axis| Expression::read(axis, parameters, Kind::Number));
        let axes = axes.collect::<Result<Vec<_>, _>>()?;
        let placed = |entry: Entry| {
            let point = match axes.len() {
                1 => [entry.number()? as f32, 0.0],
                2 => entry.numbers()?,
                _ => return Err(by.error("a blend goes by one parameter or by two")),
            };
            Ok(((entry.key().to_owned(), entry.line()), point))
        };
        Ok(Self::Blend(blend.entries()?.into_iter().map(placed).collect::<Result<_, _>>()?, axes))
    }

    pub(super) fn clips(&self) -> Vec<&Named> {
        match self {
            Self::Nothing | Self::Moves(_) => Vec::new(),
            Self::Clip(own) => vec![&own.clip],
            Self::Gaits(clips) => clips.iter().collect(),
            Self::Blend(clips, _) => clips.iter().map(|(clip, _)| clip).collect(),
        }
    }
}

impl OneClip {
    fn read(state: Entry, clip: Entry, parameters: &Parameters) -> Result<Self, TomlError> {
        let event = |entry: Entry| match entry.fields(["name", "at"])? {
            [Some(name), Some(at)] => Ok((Event::new(name.text()?.trim(), at.seconds()? as f32), entry.line())),
            _ => Err(entry.error("an event needs a `name`, and its time in seconds as `at`")),
        };
        Ok(Self {
            clip: named(clip)?,
            loops: flag(state, "loop")?,
            speed: state.get("speed").map(|speed| Expression::read(speed, parameters, Kind::Number)).transpose()?,
            mirror: flag(state, "mirror")?.unwrap_or(false),
            additive: flag(state, "additive")?.unwrap_or(false),
            events: state.get("events").iter().flat_map(Entry::one_or_many).map(event).collect::<Result<_, _>>()?,
            warp: state.get("warp").map(|entry| warp(entry, parameters)).transpose()?,
        })
    }
}

fn named(entry: Entry) -> Result<Named, TomlError> {
    Ok((entry.text()?.trim().to_owned(), entry.line()))
}

fn flag(table: Entry, key: &str) -> Result<Option<bool>, TomlError> {
    table.get(key).map(|flag| flag.flag()).transpose()
}

fn bone(entry: Entry) -> Result<Bone, TomlError> {
    let hint = |error: TomlError| {
        entry.error(format!("{} A bone has its standard name, as `surefoot rig` lists it.", error.cause))
    };
    entry.one_of("bone", &Bone::ALL.map(|bone| (bone.name(), bone))).map_err(hint)
}

fn warp(entry: Entry, parameters: &Parameters) -> Result<Warp, TomlError> {
    let [Some(to), facing, from, until] = entry.fields(["to", "facing", "from", "until"])? else {
        return Err(entry.error("a warp needs `to`, which names a point"));
    };
    Ok(Warp {
        line: entry.line(),
        to: parameters.named_by(to, Kind::Point)?,
        facing: facing.map(|facing| Expression::read(facing, parameters, Kind::Number)).transpose()?,
        from_s: from.map_or(Ok(0.0), |from| from.seconds())?,
        until_s: until.map(|until| until.seconds()).transpose()?,
    })
}

fn aim(entry: Entry, parameters: &Parameters) -> Result<(Aim, usize), TomlError> {
    let [Some(at), own, axis] = entry.fields(["at", "bone", "axis"])? else {
        return Err(entry.error("an aim needs `at`, which names a point"));
    };
    let mut aim = Aim::new(own.map_or(Ok(Bone::RightHand), bone)?, Vec3::zeros());
    let is_on_spine = std::iter::successors(Some(aim.bone), |bone| bone.parent()).any(|bone| bone == Bone::Spine);
    if let Some(own) = own.filter(|_| !is_on_spine) {
        return Err(own.error("the spine does the aiming, so the bone must be above it"));
    }
    if let Some(axis) = axis {
        aim.axis =
            Vec3::from(axis.numbers()?).try_normalize(1e-6).ok_or_else(|| axis.error("an axis can't be zero"))?;
    }
    Ok((aim, parameters.named_by(at, Kind::Point)?))
}

fn grip(entry: Entry) -> Result<Grip, TomlError> {
    let [hand, on, Some(offset)] = entry.fields(["hand", "on", "offset"])? else {
        return Err(entry.error("a grip needs an `offset`, as [x, y, z] in metres"));
    };
    let hands = [("LeftHand", Limb::LeftArm), ("RightHand", Limb::RightArm)];
    let limb = hand.map_or(Ok(Limb::LeftArm), |hand| hand.one_of("hand", &hands))?;
    let other = if limb == Limb::LeftArm { Bone::RightHand } else { Bone::LeftHand };
    if Vec3::from(offset.numbers()?).norm() > 2.0 {
        return Err(offset.error("an offset is in metres, and no arm reaches so far"));
    }
    Ok(Grip::new(limb, on.map_or(Ok(other), bone)?, offset.numbers()?.into()))
}
