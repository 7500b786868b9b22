//! A take as the skills of a controller, and the cues that call them.

use std::path::PathBuf;

use anim_scene::NoteCode;
use animator::ArmGuard;
use animator::skill_layers::{self, Sequencer, TriggerTrack};
use controller::state_graph::{Parameters, SetError};
use controller::{Command, Controller, ControllerError, Skill, SkillId, SkillOptions, Steer};
use puppetry::recording::{self, Recorded};
use puppetry::{Performer, Signal};

use super::library::{Library, at_line};
use super::player::{Order, Player, Puppet, Score, Stream, Target};
use crate::error::Blame;
use crate::notes::Notes;
use crate::report::Report;
use crate::take::pads::{Effect, Press};
use crate::take::trigger::{Plays, Trigger};
use crate::take::{self, Setting, Take};
use crate::{Character, Error, Source};

/// A take that is ready to play, with one skill for each trigger, pad and stream.
pub(super) struct Cast {
    pub player: Player,
    /// For each track, the stretches of time in which something happens.
    pub activity: Vec<Activity>,
    /// The files that were read.
    pub paths: Vec<PathBuf>,
}

/// Stretches of time, in order.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub(super) struct Activity(Vec<[f64; 2]>);

impl Activity {
    pub(super) fn add(&mut self, from_s: f64, to_s: f64) {
        const UNSEEN_GAP_S: f64 = 0.1;
        match self.0.last_mut() {
            Some(last) if (last[0]..last[1] + UNSEEN_GAP_S).contains(&from_s) => last[1] = last[1].max(to_s),
            _ => self.0.push([from_s, to_s]),
        }
    }
}

impl Cast {
    pub(super) fn new(
        source: &Source,
        character: &Character,
        is_live: bool,
        report: &mut Report,
    ) -> Result<Self, Error> {
        let take = take::parse(&source.file.bytes, is_live);
        let mut take = take.map_err(|error| at_line(source, error.line, error.cause))?;
        take.guards_arms |= source.options.arm_guard;
        let mut casting = Casting {
            take: &take,
            library: Library::new(source, &character.detected, report),
            controller: controller_for(&take, character),
            cues: Vec::new(),
            streams: Vec::new(),
            speeds: vec![Vec::new(); take.tracks.len()],
        };
        let activity = (0..take.tracks.len()).map(|track| casting.add_track(track)).collect::<Result<_, _>>()?;
        let targets = casting.add_pads()?;
        casting.add_settings()?;
        if let Some(options) = take.performer.filter(|_| is_live) {
            casting.add_stream(options, Vec::new()).blame(source.path())?;
        }
        let Casting { library, controller, cues, streams, speeds, .. } = casting;
        let paths = library.into_paths();
        let score = Score { take, streams, targets, speeds }.into();
        let sequencer = Sequencer::new(&[TriggerTrack { triggers: cues }]);
        let player = Player { sequencer, puppet: Puppet { score, controller, steer: Steer::default() } };
        Ok(Self { player, activity, paths })
    }
}

fn controller_for(take: &Take, character: &Character) -> Controller {
    let mut controller = Controller::new(character.rig().clone());
    if take.triggers().any(|trigger| trigger.plays == Plays::Graph) {
        controller.shape = Some(character.shape().clone().into());
    }
    if take.guards_arms {
        controller.animator.set_arm_guard(Some(ArmGuard::new(character.rig(), character.shape()).into()));
    }
    if take.performer.is_some() {
        // Whoever receives VMC keeps its own bones' lengths.
        controller.animator.settings.goals.stretch = 0.0;
        controller.animator.settings.takes_steps = true;
    }
    controller
}

/// A cast as it is put together.
struct Casting<'a> {
    take: &'a Take,
    library: Library<'a>,
    controller: Controller,
    cues: Vec<skill_layers::Trigger<Order>>,
    streams: Vec<Stream>,
    speeds: Vec<Vec<(SkillId, f32)>>,
}

impl<'a> Casting<'a> {
    fn cue(&mut self, time_s: f64, order: Order) {
        self.cues.push(skill_layers::Trigger::new(time_s, "", order));
    }

    /// With how long it plays if nothing stops it.
    fn add_skill(&mut self, trigger: &'a Trigger, track: usize) -> Result<(SkillId, f64), Error> {
        let source = self.library.take;
        let skill = self.library.skill(trigger).map_err(|error| at_line(source, trigger.line, error))?;
        let duration_s = if let Skill::Clip(player) = &skill { player.clip().duration_s() } else { f64::INFINITY };
        note_if_idle(trigger, duration_s, self.take, &mut self.library.report.about(source.path()));
        let id = self.controller.add(&trigger.clip, skill, &trigger.options);
        let id = id.map_err(|error| at_line(source, trigger.line, error))?;
        self.speeds[track].push((id, trigger.options.speed));
        Ok((id, if trigger.is_endless() { f64::MAX } else { duration_s }))
    }

    fn add_track(&mut self, index: usize) -> Result<Activity, Error> {
        let (source, track, mut activity) = (self.library.take, &self.take.tracks[index], Activity::default());
        for trigger in &track.triggers {
            let (id, duration_s) = self.add_skill(trigger, index)?;
            self.cue(trigger.at_s, Order::Skill(id, Command::Play));
            trigger.until_s.into_iter().for_each(|until_s| self.cue(until_s, Order::Skill(id, Command::Stop)));
            activity.add(trigger.at_s, trigger.until_s.unwrap_or(trigger.at_s + duration_s));
        }
        let mut presses = track.presses.clone();
        if let Some((file, line)) = &track.midi {
            let signals = self.library.parsed(file, *line, Signal::of_midi_file)?;
            presses.extend(signals.iter().flat_map(|(at_s, signal)| Press::of_signal(signal, *at_s, &self.take.pads)));
            if presses.len() == track.presses.len() {
                let text = format!("line {line}: no pad is bound to a note or a knob of {file:?}");
                self.library.report.about(source.path()).add(NoteCode::TriggerIdle, text);
            }
        }
        for press in presses {
            self.cue(press.at_s, Order::Press(press));
            activity.add(press.at_s, press.at_s);
        }
        if let Some((file, line, options)) = &track.stream {
            let poses = self.library.parsed(file, *line, recording::read)?;
            poses.iter().for_each(|pose| activity.add(pose.time_s, pose.time_s));
            self.add_stream(*options, poses).map_err(|error| at_line(source, *line, error))?;
        }
        Ok(activity)
    }

    fn add_stream(&mut self, options: SkillOptions, poses: Vec<Recorded>) -> Result<(), ControllerError> {
        let (id, handle) = self.controller.add_own("performer", Performer::default(), &options)?;
        for (index, pose) in poses.iter().enumerate() {
            // A pose is given as the one before it shows, so that the frames between lie between the two.
            let given_s = if pose.is_cut { pose.time_s } else { poses[index - 1].time_s };
            self.cue(given_s, Order::Pose(self.streams.len(), index));
            if poses.get(index + 1).is_none_or(|next| next.is_cut) {
                self.cue(pose.time_s, Order::Skill(id, Command::Stop));
            }
        }
        self.streams.push(Stream { id, handle, options, poses });
        Ok(())
    }

    fn add_pads(&mut self) -> Result<Vec<Target>, Error> {
        let mut targets = Vec::new();
        for pad in &self.take.pads {
            let skill = pad.trigger().map(|trigger| self.add_skill(trigger, pad.track)).transpose()?;
            targets.push(skill.map_or(Target::Track, |(id, _)| Target::Skill(id)));
        }
        // Only now are all the graphs known.
        for (pad, target) in self.take.pads.iter().zip(&mut targets) {
            if let Effect::Parameter(name) = &pad.effect {
                *target = Target::Parameter(self.ask_graphs(pad.line, |parameters| {
                    let own = &parameters.all()[parameters.find(name)?];
                    parameters.taking(name, own.start).map(|_| own.kind)
                })?);
            }
        }
        Ok(targets)
    }

    fn add_settings(&mut self) -> Result<(), Error> {
        for Setting { line, at_s, name, value } in &self.take.sets {
            self.ask_graphs(*line, |parameters| parameters.taking(name, *value))?;
            if let Some(end_s) = self.take.duration_s.filter(|end_s| at_s > end_s) {
                let text = format!("line {line}: {name:?} is set at {at_s} s, after the take ends at {end_s} s");
                self.library.report.about(self.library.take.path()).add(NoteCode::TriggerIdle, text);
            }
            self.cues.push(skill_layers::Trigger::new(*at_s, name, Order::Set(*value)));
        }
        self.take.steers.iter().for_each(|&(at_s, steer)| self.cue(at_s, Order::Steer(steer)));
        Ok(())
    }

    /// The answer of the first graph that has one, or else the first one's error.
    fn ask_graphs<T>(&self, line: usize, ask: impl Fn(&Parameters) -> Result<T, SetError>) -> Result<T, Error> {
        let answers = self.library.graphs.iter().map(|own| ask(&own.graph().parameters));
        let no_graph = || at_line(self.library.take, line, "a parameter is a graph's, and the take plays no `graph`");
        answers
            .min_by_key(Result::is_err)
            .ok_or_else(no_graph)?
            .map_err(|error| at_line(self.library.take, line, error))
    }
}

/// A trigger that shows nothing, or only a held pose, is most likely a slip.
fn note_if_idle(trigger: &Trigger, duration_s: f64, take: &Take, notes: &mut Notes) {
    let Trigger { line, clip: name, at_s, .. } = trigger;
    let start_s = trigger.options.start;
    if let Some(end_s) = take.duration_s.filter(|end_s| at_s > end_s) {
        let text = format!("line {line}: {name:?} is triggered at {at_s} s, after the take ends at {end_s} s");
        notes.add(NoteCode::TriggerIdle, text);
    } else if start_s > duration_s {
        notes.add(
            NoteCode::TriggerIdle,
            format!("line {line}: {name:?} starts {start_s} s into a clip of {duration_s:.2} s"),
        );
    }
}
