//! A take as it plays. `perform` and `live` both drive this, so a recording plays back as it was performed.

use std::sync::Arc;

use anim_math::Vec3;
use animator::skill_layers::{Cue, Sequencer};
use animator::{Bound, Fade, Ground, Handle, Mask, Surface};
use controller::state_graph::Kind;
use controller::{Command, Controller, ControllerError, Parameter, SkillId, SkillOptions, Steer, Value};
use puppetry::recording::Recorded;
use puppetry::{Performer, Pose};

use super::walls::Walls;
use crate::take::Take;
use crate::take::pads::{Effect, Press};

/// What a cue asks for.
#[derive(Clone, Copy)]
pub(super) enum Order {
    Skill(SkillId, Command),
    /// Of the parameter that the cue names.
    Set(Value),
    Steer(Steer),
    Press(Press),
    /// The index of a stream, and that of the pose that it is to reach next.
    Pose(usize, usize),
}

/// A performer's skill, with its recording. The live one has no poses.
pub(super) struct Stream {
    pub id: SkillId,
    pub handle: Handle<Bound<Performer>>,
    pub options: SkillOptions,
    pub poses: Vec<Recorded>,
}

/// What a pad acts on.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Skill(SkillId),
    Parameter(Kind),
    Track,
}

/// All of a take that stays as it is while that plays.
pub(super) struct Score {
    pub take: Take,
    pub streams: Vec<Stream>,
    /// For each pad.
    pub targets: Vec<Target>,
    /// For each track, its skills with their own speeds.
    pub speeds: Vec<Vec<(SkillId, f32)>>,
}

pub(super) struct Player {
    pub sequencer: Sequencer<Order>,
    pub puppet: Puppet,
}

pub(super) struct Puppet {
    pub score: Arc<Score>,
    pub controller: Controller,
    pub steer: Steer,
}

impl Player {
    pub(super) fn try_clone(&self) -> Result<Self, ControllerError> {
        let Puppet { score, controller, steer } = &self.puppet;
        let puppet = Puppet { score: score.clone(), controller: controller.try_clone()?, steer: *steer };
        Ok(Self { sequencer: self.sequencer.clone(), puppet })
    }

    pub(super) fn time_s(&self) -> f64 {
        self.sequencer.time_s()
    }

    /// `ticked` is called after each tick, with whether a wall held the character back.
    pub(super) fn play_until(&mut self, time_s: f64, mut ticked: impl FnMut(&Controller, bool)) {
        self.sequencer.advance(time_s - self.sequencer.time_s(), |cue| match cue {
            Cue::Call(name, order) => self.puppet.obey(name, order),
            Cue::Advance(dt_s) => {
                let is_blocked = self.puppet.tick(dt_s);
                ticked(&self.puppet.controller, is_blocked);
            }
        });
    }

    /// The character, to perform on now. The take's own cues of this moment come first, as they will in playback.
    pub(super) fn now(&mut self) -> &mut Puppet {
        self.sequencer.advance(0.0, |cue| {
            if let Cue::Call(name, order) = cue {
                self.puppet.obey(name, order);
            }
        });
        &mut self.puppet
    }
}

impl Puppet {
    fn obey(&mut self, name: &str, order: Order) {
        match order {
            Order::Skill(id, command) => self.send(id, command),
            // The cast has checked every name.
            Order::Set(value) => drop(self.controller.set(name, value)),
            Order::Steer(steer) => self.steer = steer,
            Order::Press(press) => self.press(press),
            Order::Pose(stream, index) => {
                let score = self.score.clone();
                let (stream, poses) = (&score.streams[stream], &score.streams[stream].poses);
                let Recorded { time_s, is_cut, pose } = &poses[index];
                self.follow(stream, pose, *time_s, (!is_cut).then(|| time_s - poses[index - 1].time_s));
            }
        }
    }

    /// The cast made the id, and a set of moves or a graph has no speed to set.
    pub(super) fn send(&mut self, id: SkillId, command: Command) {
        let _ = self.controller.send(id, command);
    }

    pub(super) fn press(&mut self, Press { pad, values, .. }: Press) {
        let score = self.score.clone();
        let (target, pad) = (score.targets[pad], &score.take.pads[pad]);
        let is_down = values[0] > 0.0;
        let amount = pad.amount(values[0]);
        match (&pad.effect, target) {
            (Effect::Play { trigger, while_held }, Target::Skill(id)) if is_down || *while_held => {
                let toggles_off = !while_held && trigger.is_endless() && self.controller.is_playing(id);
                self.send(id, if is_down && !toggles_off { Command::Play } else { Command::Stop });
            }
            (Effect::Weight, _) => {
                score.take.tracks[pad.track].layers.clone().for_each(|layer| self.controller.set_weight(layer, amount));
            }
            (Effect::Speed, _) => {
                for &(id, speed) in &score.speeds[pad.track] {
                    self.send(id, Command::Set(Parameter::Speed((speed * amount).clamp(-100.0, 100.0))));
                }
            }
            (Effect::Parameter(name), Target::Parameter(kind)) if is_down || kind != Kind::Trigger => {
                let value = match kind {
                    Kind::Trigger | Kind::Flag => Value::Flag(is_down),
                    Kind::Number => Value::Number(amount),
                    Kind::Point => Value::Point(values),
                };
                self.obey(name, Order::Set(value));
            }
            _ => {}
        }
    }

    /// Gives a performer the pose that it shows at `time_s`. Without `step_s` a stream begins with it.
    pub(super) fn follow(&mut self, stream: &Stream, pose: &Pose, time_s: f64, step_s: Option<f64>) {
        let animator = &mut self.controller.animator;
        let leg_length_m = animator.rig().leg_length_m();
        let Some(performer) = animator.skill_mut(stream.handle) else { return };
        if !performer.follow(pose, step_s) {
            return;
        }
        // At a take's very start there is nothing to fade in from, or to walk over from.
        let (position, heading) = performer.place(leg_length_m);
        if time_s == 0.0 && stream.options.mask | Mask::ROOT == stream.options.mask {
            animator.teleport(position, heading);
        }
        if let Some(settings) = animator.character_mut().settings_mut(stream.handle) {
            settings.fade_in = Fade::eased(if time_s == 0.0 { 0.0 } else { stream.options.fade_in });
        }
        self.send(stream.id, Command::Play);
    }

    /// Whether a wall held the character back.
    fn tick(&mut self, dt_s: f64) -> bool {
        let Self { score, controller, steer } = self;
        let walls = Walls { ground: score.take.ground.as_ref(), size: controller.animator.rig().size() };
        let before = controller.animator.place().position;
        let velocity = walls.steer_clear(before, steer.velocity);
        controller.steer(Steer { velocity, ..*steer });
        controller.update(dt_s, walls.ground.map_or(&Surface::level(0.0) as &dyn Ground, |profile| profile));
        let animator = &mut controller.animator;
        let after = animator.place().position;
        let is_at_wall = walls.blocks(before, after);
        if is_at_wall {
            animator.set_place(Vec3::new(after.x, after.y, before.z), animator.heading());
        }
        is_at_wall || velocity != steer.velocity
    }
}
