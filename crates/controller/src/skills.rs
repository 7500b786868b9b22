//! The controller, its skills, and what can be said to them.

use std::sync::Arc;

use animator::skill_layers::{self, State};
use animator::{
    Animator, AnimatorError, BlendSpace, Bound, Call, ClipPlayer, Handle, LayerId, LookAt, Rig, Rigid, Vec3,
};
use locomotion::{Moves, Steering, SteeringSettings};

use crate::options::SkillOptions;

/// What a skill plays.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Skill {
    /// One clip. The skill's options say how.
    Clip(ClipPlayer),
    /// Loops that are blended in step.
    Blend(BlendSpace),
    /// A motion-matching database, which takes the character where it is steered.
    Moves(Moves),
    /// A gaze at a point in the world.
    Gaze(Vec3),
}

/// Where a steered character should go. The fields are those of [`Steering`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs, reason = "`Steering` documents them")]
pub struct Steer {
    pub velocity: Vec3,
    pub facing: Option<f32>,
    pub controller: Option<Rigid>,
    pub settings: SteeringSettings,
}

impl Steer {
    /// Gives it to a skill, or to a crowd's member.
    pub fn apply_to(self, steering: &mut Steering) {
        steering.velocity = self.velocity;
        steering.facing = self.facing;
        steering.controller = self.controller;
        steering.settings = self.settings;
    }
}

/// A value that one kind of skill takes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Parameter {
    /// How fast a clip plays. Zero pauses it.
    Speed(f32),
    /// How a clip is played from now on.
    Playback(SkillOptions),
    /// A blend's point. For gaits, its first number is the speed in metres a second.
    Point([f32; 2]),
    /// For a set of moves.
    Steer(Steer),
    /// What a gaze looks at.
    Target(Vec3),
}

/// What is said to a skill. A [`Sequencer`](skill_layers::Sequencer) can record and play these.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Command {
    /// Start it from its beginning.
    Play,
    /// Fade it out.
    Stop,
    /// Take it out at once.
    Remove,
    /// Give it a value.
    Set(Parameter),
}

/// A skill's place in its controller. It is never used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SkillId(pub u32);

/// Why a controller can't do as asked.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum ControllerError {
    #[error("there is no {kind} called {name:?}")]
    NoSuchName { kind: &'static str, name: String },
    #[error("there is no {kind} with the id {}", id.0)]
    NoSuchSkill { kind: &'static str, id: SkillId },
    #[error("expected a fade of 0 s or more, found {0}")]
    Fade(f32),
    #[error(transparent)]
    Animator(#[from] AnimatorError),
}

#[derive(Clone, Copy, Debug)]
enum Slot {
    Clip(Handle<Bound<ClipPlayer>>),
    Blend(Handle<Bound<BlendSpace>>),
    Moves(Handle<Bound<Steering>>),
    Gaze(Handle<Bound<LookAt>>),
}

impl From<Slot> for skill_layers::SkillId {
    fn from(slot: Slot) -> Self {
        match slot {
            Slot::Clip(handle) => handle.into(),
            Slot::Blend(handle) => handle.into(),
            Slot::Moves(handle) => handle.into(),
            Slot::Gaze(handle) => handle.into(),
        }
    }
}

/// One character. After set-up it allocates nothing.
#[derive(Debug)]
pub struct Controller {
    /// It is ticked, placed and read directly, and takes skills of your own too.
    pub animator: Animator,
    layers: Vec<LayerId>,
    /// By id. One that was removed has no slot.
    skills: Vec<(String, Option<Slot>)>,
}

impl Controller {
    /// A character at rest at the origin, with no skills.
    pub fn new(rig: impl Into<Arc<Rig>>) -> Self {
        let animator = Animator::new(rig);
        Self { layers: vec![animator.base_layer()], animator, skills: Vec::new() }
    }

    /// A copy of its whole state, with the same ids.
    pub fn try_clone(&self) -> Result<Self, ControllerError> {
        Ok(Self { animator: self.animator.try_clone()?, layers: self.layers.clone(), skills: self.skills.clone() })
    }

    /// Adds a skill, which is idle until it is played. Its name means this one from now on.
    pub fn add(&mut self, name: &str, skill: Skill, options: &SkillOptions) -> Result<SkillId, ControllerError> {
        if let Some(fade) = [options.fade_in, options.fade_out].into_iter().find(|fade| !(0.0..1e9).contains(fade)) {
            return Err(ControllerError::Fade(fade));
        }
        let animator = &mut self.animator;
        while self.layers.len() <= options.layer.into() {
            self.layers.push(animator.add_layer());
        }
        let layer = self.layers[usize::from(options.layer)];
        let settings = options.settings(animator.dofs());
        let slot = match skill {
            Skill::Clip(mut player) => {
                options.apply_to(&mut player);
                Slot::Clip(animator.add_skill(layer, name, player, settings))
            }
            Skill::Blend(space) => Slot::Blend(animator.add_skill(layer, name, space, settings)),
            Skill::Moves(moves) => Slot::Moves(animator.add_skill(layer, name, Steering::new(&moves), settings)),
            Skill::Gaze(target) => Slot::Gaze(animator.add_skill(layer, name, LookAt::new(target), settings)),
        };
        self.skills.push((name.into(), Some(slot)));
        Ok(SkillId(self.skills.len() as u32 - 1))
    }

    /// The skill of this name.
    pub fn find(&self, name: &str) -> Result<SkillId, ControllerError> {
        let index = self.skills.iter().rposition(|(own, slot)| own == name && slot.is_some());
        let unknown = || ControllerError::NoSuchName { kind: "skill", name: name.into() };
        index.map(|index| SkillId(index as u32)).ok_or_else(unknown)
    }

    /// Whether a skill has been played, and has not been stopped or covered since.
    pub fn is_playing(&self, id: SkillId) -> bool {
        self.slot(id).is_some_and(|slot| self.animator.character().state(slot) == State::Active)
    }

    /// Says something to a skill. It shows in the next tick.
    pub fn send(&mut self, id: SkillId, command: Command) -> Result<(), ControllerError> {
        let slot = self.slot(id).ok_or(ControllerError::NoSuchSkill { kind: "skill", id });
        match command {
            Command::Play => self.animator.character_mut().call(slot?, Call::Activate),
            Command::Stop => self.animator.character_mut().call(slot?, Call::Stop),
            Command::Remove => {
                self.animator.remove_skill(slot?);
                self.skills[id.0 as usize].1 = None;
            }
            Command::Set(parameter) => {
                let done = slot.ok().and_then(|slot| set(&mut self.animator, slot, parameter));
                done.ok_or(ControllerError::NoSuchSkill { kind: parameter.taker(), id })?;
            }
        }
        Ok(())
    }

    /// Steers every set of moves that it has.
    pub fn steer(&mut self, steer: Steer) {
        for slot in self.skills.iter().filter_map(|&(_, slot)| slot) {
            set(&mut self.animator, slot, Parameter::Steer(steer));
        }
    }

    fn slot(&self, id: SkillId) -> Option<Slot> {
        self.skills.get(id.0 as usize)?.1
    }
}

impl Parameter {
    fn taker(self) -> &'static str {
        match self {
            Self::Speed(_) | Self::Playback(_) => "clip",
            Self::Point(_) => "blend",
            Self::Steer(_) => "steering",
            Self::Target(_) => "gaze",
        }
    }
}

/// `None` if the skill takes no such parameter.
fn set(animator: &mut Animator, slot: Slot, parameter: Parameter) -> Option<()> {
    match (slot, parameter) {
        (Slot::Clip(handle), Parameter::Speed(speed)) => animator.skill_mut(handle)?.speed = speed,
        (Slot::Clip(handle), Parameter::Playback(options)) => options.apply_to(animator.skill_mut(handle)?),
        (Slot::Blend(handle), Parameter::Point(point)) => animator.skill_mut(handle)?.set_point(point),
        (Slot::Moves(handle), Parameter::Steer(steer)) => steer.apply_to(animator.skill_mut(handle)?),
        (Slot::Gaze(handle), Parameter::Target(target)) => animator.skill_mut(handle)?.target = target,
        _ => return None,
    }
    Some(())
}
