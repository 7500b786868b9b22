//! One graph on one animator. Each state is a skill, so the layers do all the blending.

use animator::skill_layers::State;
use animator::{Animator, Bound, Call, Event, Fade, Handle, Handling, LayerId, Mask, Shape, Vec3};
use state_graph::{Machine, Signal, Value};
use std::sync::Arc;

use super::packed::PackedGraph;
use super::plays::Plays;
use super::state::{Playing, Progress, StateSkill};
use crate::options::SkillOptions;
use crate::steer::{Steer, Travel};

type Skill = Handle<Bound<StateSkill>>;

#[derive(Clone, Debug)]
pub(crate) struct GraphPlayer {
    pub machine: Machine<Plays>,
    pub steer: Steer,
    pub is_playing: bool,
    pub is_removed: bool,
    options: SkillOptions,
    travel: Travel,
    /// The animator's, for each of the graph's own.
    layers: Vec<LayerId>,
    /// For each layer, the skill of each state.
    skills: Vec<Vec<Skill>>,
    /// The skills of the graphs that it had before a reload.
    retired: Vec<Skill>,
    /// The indices of `speed` and `airborne`, unless the game sets those.
    built_in: [Option<usize>; 2],
}

impl GraphPlayer {
    /// Its first layer is `base`, and the others go over all that the animator has.
    pub(crate) fn new(
        packed: &PackedGraph,
        animator: &mut Animator,
        shape: Option<&Arc<Shape>>,
        base: LayerId,
        options: SkillOptions,
    ) -> Self {
        let (steer, travel, skills, retired, built_in) = Default::default();
        let machine = Machine::new(packed.graph().clone());
        let mut player = Self {
            machine,
            steer,
            is_playing: false,
            is_removed: false,
            options,
            travel,
            layers: vec![base],
            skills,
            retired,
            built_in,
        };
        player.add_skills(packed, animator, shape);
        animator.settings.takes_steps = true;
        player
    }

    fn add_skills(&mut self, packed: &PackedGraph, animator: &mut Animator, shape: Option<&Arc<Shape>>) {
        let graph = packed.graph();
        let built_in = |name| graph.parameters.find(name).ok().filter(|&own| graph.parameters.all()[own].is_built_in);
        self.built_in = ["speed", "airborne"].map(built_in);
        self.layers.resize_with(self.layers.len().max(graph.layers.len()), || animator.add_layer());
        let is_grounded = |mask: Mask| mask | Mask::ROOT == mask;
        let grounded = packed.0.layers.iter().filter(|(mask, _)| is_grounded(*mask)).flat_map(|(_, playings)| playings);
        let clips =
            grounded.filter_map(|playing| if let Playing::Clip(own) = playing { Some(own.clip()) } else { None });
        let mut clearances = packed.0.clearances.of(clips, animator.rig(), shape).into_iter();
        for (index, (layer, (own_mask, playings))) in graph.layers.iter().zip(&packed.0.layers).enumerate() {
            let mask = if index == 0 { self.options.mask } else { *own_mask };
            let options = SkillOptions { mask, play_on: true, inertialize: false, ..self.options };
            let any = |has: fn(&Plays) -> bool| layer.states.iter().any(|state| has(&state.plays));
            let mut skills = Vec::new();
            for (state, playing) in layer.states.iter().zip(playings) {
                let mut skill = StateSkill::new(playing.clone());
                skill.handling = any(Plays::handles).then(Handling::default);
                skill.gaze = any(|plays| plays.look.is_some()).then_some((Vec3::zeros(), 0.0));
                if let (Playing::Clip(player), true) = (&mut skill.playing, is_grounded(*own_mask)) {
                    player.clearance = clearances.next();
                }
                let name = format!("{}: {}", layer.name, state.name);
                skills.push(animator.add_skill(self.layers[index], &name, skill, options.settings(animator.dofs())));
            }
            self.skills.push(skills);
        }
    }

    fn active(&self, layer: usize) -> Skill {
        self.skills[layer][self.machine.active(layer)]
    }

    /// Fades a layer from the skill `old` to its active state.
    fn enter(&self, animator: &mut Animator, layer: usize, old: Option<Skill>, fade_s: f32, starts_at: Progress) {
        let (new, plays) = (self.active(layer), &self.machine.state(layer).plays);
        if let Some(old) = old {
            // A skill waits for those that fade in over it. On the lowest layer nothing of it is left to see by then.
            stop(animator, old, if layer == 0 { 0.0 } else { fade_s });
        }
        if let Some(skill) = animator.skill_mut(new).filter(|_| !plays.is_empty()) {
            skill.starts_at = starts_at;
            skill.has_ended = false;
            let character = animator.character_mut();
            character.settings_mut(new).into_iter().for_each(|settings| settings.fade_in = Fade::eased(fade_s));
            character.call(new, Call::Activate);
        }
    }

    /// From its start. Whatever of it showed fades out under that.
    pub(crate) fn play(&mut self, animator: &mut Animator) {
        self.stop(animator);
        self.machine.restart();
        self.is_playing = true;
        (0..self.skills.len())
            .for_each(|layer| self.enter(animator, layer, None, self.options.fade_in, Progress::default()));
    }

    pub(crate) fn stop(&mut self, animator: &mut Animator) {
        self.is_playing = false;
        self.skills.iter().flatten().for_each(|&skill| stop(animator, skill, self.options.fade_out));
    }

    pub(crate) fn remove(&mut self, animator: &mut Animator) {
        self.is_playing = false;
        self.is_removed = true;
        for skill in self.skills.drain(..).flatten().chain(self.retired.drain(..)) {
            animator.remove_skill(skill);
        }
    }

    /// Fades to another graph, in the states of the same names and as far into their clips.
    pub(crate) fn reload(&mut self, packed: &PackedGraph, animator: &mut Animator, shape: Option<&Arc<Shape>>) {
        self.retired.retain(|&skill| animator.character().state(skill) != State::Idle || !animator.remove_skill(skill));
        let (before, mut progresses) = (self.machine.clone(), Vec::new());
        for layer in 0..self.skills.len() {
            progresses.push(animator.skill_mut(self.active(layer)).map(StateSkill::progress).unwrap_or_default());
        }
        let was_playing = self.is_playing;
        self.stop(animator);
        self.retired.extend(self.skills.drain(..).flatten());
        self.machine.reload(packed.graph().clone());
        self.add_skills(packed, animator, shape);
        self.is_playing = was_playing;
        for (layer, own) in packed.graph().layers.iter().enumerate().filter(|_| was_playing) {
            let old = before.graph().layers.iter().position(|old| old.name == own.name);
            let same = old.filter(|&old| before.state(old).name == self.machine.state(layer).name);
            self.enter(
                animator,
                layer,
                None,
                self.options.fade_in,
                same.map(|old| progresses[old]).unwrap_or_default(),
            );
        }
    }

    /// Takes the transitions that are due, and gives the states that show this tick's parameters.
    pub(crate) fn before_tick(&mut self, animator: &mut Animator, dt_s: f64) {
        let dt_s = animator::anim_math::usable_step_s(dt_s);
        // It goes on while the graph is stopped, so that a start in mid-run has the speed already.
        self.travel.follow(&self.steer, animator, dt_s as f32);
        let given = [Value::Number(self.travel.velocity_m_s.norm()), Value::Flag(animator.is_airborne())];
        for (parameter, value) in self.built_in.into_iter().zip(given) {
            parameter.into_iter().for_each(|parameter| self.machine.set_at(parameter, value));
        }
        if self.is_playing {
            self.machine.advance(dt_s);
        }
        for (layer, skills) in self.skills.iter().enumerate() {
            if let Some((left, taken)) = self.machine.taken(layer).filter(|_| self.is_playing) {
                let steps = animator.skill_mut(skills[left]).and_then(|old| old.progress().steps);
                self.enter(animator, layer, Some(skills[left]), taken.fade_s, Progress { steps, time_s: None });
            }
            for (index, (&skill, state)) in skills.iter().zip(&self.machine.graph().layers[layer].states).enumerate() {
                let shows = index == self.machine.active(layer) || animator.character().state(skill) != State::Idle;
                if shows && let Some(skill) = animator.skill_mut(skill) {
                    skill.follow(&state.plays, &self.machine, self.steer, self.travel);
                }
            }
        }
    }

    /// Tells the machine what the tick came to.
    pub(crate) fn after_tick(&mut self, animator: &mut Animator) {
        if self.is_playing && animator.character().state(self.active(0)) != State::Active {
            // Another skill has covered it.
            self.stop(animator);
        }
        for layer in (0..self.skills.len()).filter(|_| self.is_playing) {
            if animator.skill(self.active(layer)).is_some_and(|skill| skill.has_ended) {
                self.machine.hear(layer, Signal::End);
            }
            for event in animator.events() {
                self.machine.hear(layer, Signal::Event(event.name()));
                if matches!(event, Event::Footstep { .. }) {
                    self.machine.hear(layer, Signal::Footfall);
                }
            }
        }
    }
}

fn stop(animator: &mut Animator, skill: Skill, fade_s: f32) {
    let character = animator.character_mut();
    character.settings_mut(skill).into_iter().for_each(|settings| settings.fade_out = Fade::eased(fade_s));
    character.call(skill, Call::Stop);
}
