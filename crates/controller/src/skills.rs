//! The controller, its skills, and what can be said to them.

use std::sync::Arc;

use animator::skill_layers::{self, State};
use animator::{Animator, AnimatorError, BlendSpace, Bound, Call, ClipPlayer, Handle, LayerId, LookAt, Rig, Vec3};
use animator::{BodySkill, Ground, Shape};
use locomotion::{Moves, Steering};
use state_graph::{Machine, SetError, Value};

use crate::graph::{GraphPlayer, PackedGraph, Plays};
use crate::options::SkillOptions;
use crate::steer::Steer;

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
    /// A state graph. Its further layers lie over all that the controller has so far.
    Graph(PackedGraph),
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
    /// For a set of moves or a graph.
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
    Parameter(#[from] SetError),
    #[error(transparent)]
    Animator(#[from] AnimatorError),
}

#[derive(Clone, Copy, Debug)]
enum Slot {
    Clip(Handle<Bound<ClipPlayer>>),
    Blend(Handle<Bound<BlendSpace>>),
    Moves(Handle<Bound<Steering>>),
    Gaze(Handle<Bound<LookAt>>),
    Own(skill_layers::SkillId),
    Graph(usize),
}

impl Slot {
    fn called(self) -> Called {
        match self {
            Self::Clip(handle) => Called::Skill(handle.into()),
            Self::Blend(handle) => Called::Skill(handle.into()),
            Self::Moves(handle) => Called::Skill(handle.into()),
            Self::Gaze(handle) => Called::Skill(handle.into()),
            Self::Own(skill) => Called::Skill(skill),
            Self::Graph(index) => Called::Graph(index),
        }
    }
}

/// What takes a slot's calls. A graph is many skills of the animator.
enum Called {
    Skill(skill_layers::SkillId),
    Graph(usize),
}

/// One character. After set-up it allocates nothing.
#[derive(Debug)]
pub struct Controller {
    /// It is placed and read directly, and takes skills of your own too.
    pub animator: Animator,
    /// The character's skin, which graphs that are added from now on keep above the ground. By default it is that of a
    /// plain adult with the rig's bones.
    pub shape: Option<Arc<Shape>>,
    graphs: Vec<GraphPlayer>,
    layers: Vec<LayerId>,
    /// By id. One that was removed has no slot.
    skills: Vec<(String, Option<Slot>)>,
}

impl Controller {
    /// A character at rest at the origin, with no skills.
    pub fn new(rig: impl Into<Arc<Rig>>) -> Self {
        let animator = Animator::new(rig);
        Self { layers: vec![animator.base_layer()], animator, shape: None, graphs: Vec::new(), skills: Vec::new() }
    }

    /// Adds a graph under a name, and starts it. If that name is a graph's already, the new one takes its place as it
    /// runs: the character fades to the states of the same names, and keeps its parameters.
    pub fn play_graph(&mut self, name: &str, graph: &PackedGraph) -> Result<SkillId, ControllerError> {
        if let Ok(id) = self.find(name)
            && let Some(Slot::Graph(index)) = self.slot(id)
        {
            self.graphs[index].reload(graph, &mut self.animator, self.shape.as_ref());
            return if self.is_playing(id) { Ok(id) } else { self.send(id, Command::Play).map(|()| id) };
        }
        let id = self.add(name, Skill::Graph(graph.clone()), &SkillOptions::default())?;
        self.send(id, Command::Play).map(|()| id)
    }

    /// Runs one tick of its graphs and of its animator.
    pub fn update(&mut self, dt_s: f64, ground: &(impl Ground + ?Sized)) {
        self.graphs
            .iter_mut()
            .filter(|graph| !graph.is_removed)
            .for_each(|graph| graph.before_tick(&mut self.animator, dt_s));
        self.animator.update(dt_s, ground);
        self.graphs.iter_mut().for_each(|graph| graph.after_tick(&mut self.animator));
    }

    /// Sets a parameter of each graph that has it. `true` is a request for a trigger.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) -> Result<(), ControllerError> {
        let value = value.into();
        let has = |graph: &GraphPlayer| graph.machine.graph().parameters.all().iter().any(|own| own.name == name);
        let is_known = self.graphs.iter().any(|graph| !graph.is_removed && has(graph));
        let mut graphs = self.graphs.iter_mut().filter(|graph| !graph.is_removed);
        if !is_known {
            let none = ControllerError::NoSuchName { kind: "graph with a parameter", name: name.into() };
            return Ok(graphs.next_back().ok_or(none)?.machine.set(name, value)?);
        }
        Ok(graphs.filter(|graph| has(graph)).try_for_each(|graph| graph.machine.set(name, value))?)
    }

    /// The newest graph that plays. It prints as its active states, and why the last transition was taken.
    pub fn machine(&self) -> Option<&Machine<Plays>> {
        self.graphs.iter().rfind(|graph| graph.is_playing).map(|graph| &graph.machine)
    }

    /// A copy of its whole state, with the same ids.
    pub fn try_clone(&self) -> Result<Self, ControllerError> {
        Ok(Self {
            animator: self.animator.try_clone()?,
            shape: self.shape.clone(),
            graphs: self.graphs.clone(),
            layers: self.layers.clone(),
            skills: self.skills.clone(),
        })
    }

    /// Adds a skill, which is idle until it is played. Its name means this one from now on.
    pub fn add(&mut self, name: &str, skill: Skill, options: &SkillOptions) -> Result<SkillId, ControllerError> {
        let layer = self.layer_for(options)?;
        let animator = &mut self.animator;
        let settings = options.settings(animator.dofs());
        let slot = match skill {
            Skill::Clip(mut player) => {
                options.apply_to(&mut player);
                Slot::Clip(animator.add_skill(layer, name, player, settings))
            }
            Skill::Blend(space) => Slot::Blend(animator.add_skill(layer, name, space, settings)),
            Skill::Moves(moves) => Slot::Moves(animator.add_skill(layer, name, Steering::new(&moves), settings)),
            Skill::Gaze(target) => Slot::Gaze(animator.add_skill(layer, name, LookAt::new(target), settings)),
            Skill::Graph(graph) => {
                self.graphs.push(GraphPlayer::new(&graph, &mut self.animator, self.shape.as_ref(), layer, *options));
                Slot::Graph(self.graphs.len() - 1)
            }
        };
        Ok(self.enrol(name, slot))
    }

    /// [`add`](Self::add) for a skill of your own. The handle reaches it through the animator.
    pub fn add_own<S: BodySkill>(
        &mut self,
        name: &str,
        skill: S,
        options: &SkillOptions,
    ) -> Result<(SkillId, Handle<Bound<S>>), ControllerError> {
        let layer = self.layer_for(options)?;
        let handle = self.animator.add_skill(layer, name, skill, options.settings(self.animator.dofs()));
        Ok((self.enrol(name, Slot::Own(handle.into())), handle))
    }

    /// Checks a skill's options, and makes its layer if need be.
    fn layer_for(&mut self, options: &SkillOptions) -> Result<LayerId, ControllerError> {
        if let Some(fade) = [options.fade_in, options.fade_out].into_iter().find(|fade| !(0.0..1e9).contains(fade)) {
            return Err(ControllerError::Fade(fade));
        }
        while self.layers.len() <= options.layer.into() {
            self.layers.push(self.animator.add_layer());
        }
        Ok(self.layers[usize::from(options.layer)])
    }

    fn enrol(&mut self, name: &str, slot: Slot) -> SkillId {
        self.skills.push((name.into(), Some(slot)));
        SkillId(self.skills.len() as u32 - 1)
    }

    /// Eases a layer that has skills to a weight from 0 to 1.
    pub fn set_weight(&mut self, layer: u16, weight: f32) {
        if let Some(&layer) = self.layers.get(usize::from(layer)) {
            self.animator.character_mut().set_layer_weight(layer, weight);
        }
    }

    /// The skill of this name.
    pub fn find(&self, name: &str) -> Result<SkillId, ControllerError> {
        let index = self.skills.iter().rposition(|(own, slot)| own == name && slot.is_some());
        let unknown = || ControllerError::NoSuchName { kind: "skill", name: name.into() };
        index.map(|index| SkillId(index as u32)).ok_or_else(unknown)
    }

    /// Whether a skill has been played, and has not been stopped or covered since.
    pub fn is_playing(&self, id: SkillId) -> bool {
        self.slot(id).is_some_and(|slot| match slot.called() {
            Called::Skill(skill) => self.animator.character().state(skill) == State::Active,
            Called::Graph(graph) => self.graphs[graph].is_playing,
        })
    }

    /// Says something to a skill. It shows in the next tick.
    pub fn send(&mut self, id: SkillId, command: Command) -> Result<(), ControllerError> {
        let slot = self.slot(id).ok_or(ControllerError::NoSuchSkill { kind: "skill", id });
        if let Command::Set(parameter) = command {
            let done = slot.ok().and_then(|slot| self.give(slot, parameter));
            return done.ok_or(ControllerError::NoSuchSkill { kind: parameter.taker(), id });
        }
        match (command, slot?.called()) {
            (Command::Play, Called::Skill(skill)) => self.animator.character_mut().call(skill, Call::Activate),
            (Command::Play, Called::Graph(graph)) => self.graphs[graph].play(&mut self.animator),
            (Command::Stop, Called::Skill(skill)) => self.animator.character_mut().call(skill, Call::Stop),
            (Command::Stop, Called::Graph(graph)) => self.graphs[graph].stop(&mut self.animator),
            (_, Called::Skill(skill)) => _ = self.animator.remove_skill(skill),
            (_, Called::Graph(graph)) => self.graphs[graph].remove(&mut self.animator),
        }
        self.skills[id.0 as usize].1.take_if(|_| command == Command::Remove);
        Ok(())
    }

    /// Steers every graph and every set of moves that it has. That holds until the next call.
    pub fn steer(&mut self, steer: Steer) {
        for index in 0..self.skills.len() {
            self.skills[index].1.and_then(|slot| self.give(slot, Parameter::Steer(steer)));
        }
    }

    /// `None` if the skill takes no such parameter.
    fn give(&mut self, slot: Slot, parameter: Parameter) -> Option<()> {
        let animator = &mut self.animator;
        match (slot, parameter) {
            (Slot::Clip(handle), Parameter::Speed(speed)) => animator.skill_mut(handle)?.speed = speed,
            (Slot::Clip(handle), Parameter::Playback(options)) => options.apply_to(animator.skill_mut(handle)?),
            (Slot::Blend(handle), Parameter::Point(point)) => animator.skill_mut(handle)?.set_point(point),
            (Slot::Moves(handle), Parameter::Steer(steer)) => steer.apply_to(animator.skill_mut(handle)?),
            (Slot::Gaze(handle), Parameter::Target(target)) => animator.skill_mut(handle)?.target = target,
            (Slot::Graph(graph), Parameter::Steer(steer)) => self.graphs[graph].steer = steer,
            _ => return None,
        }
        Some(())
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
