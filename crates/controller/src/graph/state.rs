//! One state as a skill. All that it does fades in and out together.

use std::collections::BTreeMap;

use animator::clip_format::Channel;
use animator::{
    BlendSpace, BodyDofs, BodySkill, Call, Clip, ClipMix, ClipPlayer, Context, Ending, Event, Gaits, Handling,
    MixTrack, RootWarp, Vec3,
};
use locomotion::Steering;
use state_graph::{Exit, GraphError, Layer, Machine, Transition};

use super::assets::{self, Asset};
use super::plays::{Motion, OneClip, Plays};
use crate::steer::{Steer, Travel};

/// A root that goes no further than this, in leg lengths, stays on its spot.
const STILL: f32 = 0.02;

/// The skill that gives a state its pose.
#[derive(Clone, Debug)]
pub(super) enum Playing {
    Nothing,
    Clip(Box<ClipPlayer>),
    Gaits(Box<Gaits>),
    Blend(Box<BlendSpace>),
    Moves(Box<Steering>),
}

impl Playing {
    pub(super) fn new(
        layer: &Layer<Plays>,
        state: usize,
        assets: &BTreeMap<String, Asset>,
    ) -> Result<Self, GraphError> {
        let (motion, line) = (&layer.states[state].plays.motion, layer.states[state].line);
        let is_left_at_end = |own: &Transition| own.leaves(state) && own.at == Some(Exit::End) && own.when.is_none();
        let clips =
            motion.clips().into_iter().map(|named| assets::clip(assets, named)).collect::<Result<Vec<_>, _>>()?;
        let at_fault = |cause: animator::AnimatorError| GraphError { line, cause: cause.to_string() };
        Ok(match motion {
            Motion::Nothing => Self::Nothing,
            Motion::Clip(own) => Self::Clip(
                player(own, clips[0], layer.states[state].plays.leads, layer.transitions.iter().any(is_left_at_end))?
                    .into(),
            ),
            Motion::Gaits(_) => Self::Gaits(Gaits::new(&clips).map_err(at_fault)?.into()),
            Motion::Blend(points, _) => {
                let placed = Vec::from_iter(points.iter().map(|(_, point)| *point).zip(clips));
                Self::Blend(BlendSpace::plane(&placed).map_err(at_fault)?.into())
            }
            Motion::Moves(file) => Self::Moves(Steering::new(assets::moves(assets, file)?).into()),
        })
    }

    pub(super) fn clips(&self) -> Vec<&Clip> {
        match self {
            Self::Nothing | Self::Moves(_) => Vec::new(),
            Self::Clip(player) => vec![player.clip()],
            Self::Gaits(gaits) => gaits.mix().tracks().iter().map(MixTrack::clip).collect(),
            Self::Blend(space) => space.mix().tracks().iter().map(MixTrack::clip).collect(),
        }
    }

    fn mix_mut(&mut self) -> Option<&mut ClipMix> {
        match self {
            Self::Gaits(gaits) => Some(gaits.mix_mut()),
            Self::Blend(space) => Some(space.mix_mut()),
            _ => None,
        }
    }

    fn skill(&mut self) -> Option<&mut dyn BodySkill> {
        match self {
            Self::Nothing => None,
            Self::Clip(player) => Some(&mut **player),
            Self::Gaits(gaits) => Some(&mut **gaits),
            Self::Blend(space) => Some(&mut **space),
            Self::Moves(steering) => Some(&mut **steering),
        }
    }
}

fn player(own: &OneClip, clip: &Clip, leads: bool, is_left_at_end: bool) -> Result<ClipPlayer, GraphError> {
    let duration_s = clip.duration_s();
    let too_late =
        |line, what: &str| GraphError { line, cause: format!("{what}, and {:?} lasts {duration_s:.2} s", own.clip.0) };
    let mut info = clip.muscle_clip().info().clone();
    let latest_s = duration_s + info.rate.step_s() / 2.0;
    for (event, line) in &own.events {
        if f64::from(event.time_s) > latest_s {
            return Err(too_late(*line, &format!("the event {:?} is at {} s", event.name, event.time_s)));
        }
        info.events.push(animator::clip_format::Event::new(&event.name, event.time_s.min(duration_s as f32)));
    }
    // An attack that ends in the pose that it began in passes for a loop.
    let loops = own.loops.unwrap_or(info.looping && !is_left_at_end && own.warp.is_none());
    // The game would throw a root's turn on the spot away, and a pose that aims side-on would point amiss.
    let (way, turn) = clip.travel(0.0, duration_s, false);
    let is_posed_by_root =
        !leads && clip.muscle_clip().track(&Channel::RootTurn).is_some() && way.norm() < STILL && turn != 0.0;
    info.in_pose.heading |= is_posed_by_root;
    info.in_pose.travel |= is_posed_by_root;
    let changed = || Clip::new(clip.muscle_clip().clone().with_info(info)?);
    let clip = if own.events.is_empty() && !is_posed_by_root { Ok(clip.clone()) } else { changed() };
    let mut player =
        ClipPlayer::once(&clip.map_err(|cause| GraphError { line: own.clip.1, cause: cause.to_string() })?);
    player.ending = if loops { Ending::Loop } else { Ending::Hold };
    player.mirror = own.mirror;
    player.additive = own.additive;
    if let Some(warp) = &own.warp {
        let until_s = warp.until_s.unwrap_or(duration_s);
        if warp.from_s >= until_s.min(duration_s) || until_s > latest_s {
            return Err(too_late(warp.line, &format!("the warp is from {} s until {until_s:.2} s", warp.from_s)));
        }
        player.warp = Some(RootWarp::new(Vec3::zeros(), warp.from_s, until_s));
    }
    Ok(player)
}

/// How far a state has played, for the next to go on from.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Progress {
    pub steps: Option<f64>,
    pub time_s: Option<f64>,
}

#[derive(Clone, Debug)]
pub(super) struct StateSkill {
    pub playing: Playing,
    /// Where its next activation starts.
    pub starts_at: Progress,
    /// Whether its clip was at its end in the last update, or went round.
    pub has_ended: bool,
    /// What is written beside the pose. Each is there if any state of the layer has it, so that a fade lets go of it.
    pub handling: Option<Handling>,
    pub gaze: Option<(Vec3, f32)>,
    /// The game's root motion, unless the clips lead.
    travel: Option<Travel>,
}

impl StateSkill {
    pub(super) fn new(playing: Playing) -> Self {
        Self { playing, starts_at: Progress::default(), has_ended: false, handling: None, gaze: None, travel: None }
    }

    pub(super) fn progress(&mut self) -> Progress {
        let time_s = if let Playing::Clip(player) = &self.playing { Some(player.time_s()) } else { None };
        Progress { steps: self.playing.mix_mut().and_then(|mix| mix.steps()), time_s }
    }

    /// Takes in this tick's parameters.
    pub(super) fn follow(&mut self, plays: &Plays, machine: &Machine<Plays>, steer: Steer, travel: Travel) {
        let point = |parameter: usize| Vec3::from(machine.numbers(parameter));
        match (&mut self.playing, &plays.motion) {
            (Playing::Clip(player), Motion::Clip(own)) => {
                player.speed = own.speed.as_ref().map_or(1.0, |speed| machine.number(speed).clamp(-100.0, 100.0));
                if let Some((warp, own)) = player.warp.as_mut().zip(own.warp.as_ref()) {
                    warp.target = point(own.to);
                    warp.facing = own.facing.as_ref().map(|degrees| machine.number(degrees).to_radians());
                }
            }
            (Playing::Blend(space), Motion::Blend(_, axes)) => {
                space.set_point([0, 1].map(|axis| axes.get(axis).map_or(0.0, |own| machine.number(own))));
            }
            (Playing::Gaits(gaits), _) => gaits.velocity = travel.velocity_m_s,
            (Playing::Moves(steering), _) => steer.apply_to(steering),
            _ => {}
        }
        self.travel = (!plays.leads && plays.covers()).then_some(travel);
        if let Some(handling) = &mut self.handling {
            handling.aim = plays.aim.map(|(mut aim, target)| {
                aim.target = point(target);
                aim
            });
            handling.grip = plays.grip;
            handling.steadiness = plays.is_steady.into();
        }
        if let Some(target) = plays.look {
            self.gaze = Some((point(target), 1.0));
        }
    }
}

impl BodySkill for StateSkill {
    fn update(&mut self, context: &mut Context, body: &BodyDofs) {
        let before_s = self.progress().time_s;
        if let Some(skill) = self.playing.skill() {
            skill.update(context, body);
        }
        if let (Playing::Clip(player), Some(before_s)) = (&self.playing, before_s) {
            let rounds = |time_s: f64| (time_s / player.clip().duration_s().max(1e-9)).floor();
            self.has_ended = match player.ending {
                Ending::Loop => rounds(before_s) != rounds(player.time_s()),
                _ if player.speed < 0.0 => player.time_s() <= 0.0,
                _ => player.time_s() >= player.clip().duration_s(),
            };
        }
        if let Some(travel) = self.travel {
            body.set_root_motion(context, travel.velocity_m_s, travel.turn_rate);
        }
        if let Some(handling) = self.handling {
            body.handle(context, handling);
        }
        if let Some((target, weight)) = self.gaze {
            body.look_at(context, target, weight);
        }
    }

    fn notify(&mut self, call: Call) {
        if let Some(skill) = self.playing.skill() {
            skill.notify(call);
        }
        if call != Call::Activate {
            return;
        }
        let Progress { steps, time_s } = std::mem::take(&mut self.starts_at);
        if let Some((mix, steps)) = self.playing.mix_mut().zip(steps) {
            mix.set_steps(steps);
        }
        if let (Playing::Clip(player), Some(time_s)) = (&mut self.playing, time_s) {
            player.seek(time_s);
        }
    }

    fn take_events(&mut self, take: &mut dyn FnMut(Event)) {
        if let Some(skill) = self.playing.skill() {
            skill.take_events(take);
        }
    }

    fn try_clone(&self) -> Option<Self> {
        Some(self.clone())
    }
}
