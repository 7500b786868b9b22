//! Components into the controller's skills.

use animator::{ClipPlayer, Rigid};
use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_math::Vec3;
use bevy_transform::components::Transform;
use bevy_transform::helper::TransformHelper;
use controller::{Command, PackedGraph, Parameter, Skill, SkillId, SkillOptions, Steer, Value};
use locomotion::Moves;

use crate::{Acting, Animated, ClipAsset, GraphAsset, LooksAt, MovesAsset, Playing, Steered};

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Orders {
    acting: Option<&'static mut Acting>,
    playing: Option<&'static Playing>,
    steered: Option<&'static Steered>,
    looks_at: Option<&'static LooksAt>,
    parent: Option<&'static ChildOf>,
}

pub(crate) fn follow(
    mut characters: Query<(Entity, &mut Animated, Orders)>,
    clips: Res<Assets<ClipAsset>>,
    sets: Res<Assets<MovesAsset>>,
    graphs: Res<Assets<GraphAsset>>,
    transforms: TransformHelper,
) {
    let world_of = |entity| transforms.compute_global_transform(entity).ok().map(|global| global.compute_transform());
    for (character, mut own, OrdersItem { acting, playing, steered, looks_at, parent }) in &mut characters {
        own.world = world_of(character).unwrap_or_default();
        own.parent = parent.and_then(|parent| world_of(parent.parent())).unwrap_or_default();

        // What takes over fades in on top. Stopping the other as well would let the rest pose show through.
        let acting = acting.and_then(|acting| Some((graphs.get(&acting.graph)?, acting)));
        match (playing, acting, steered.and_then(|steered| Some((steered, sets.get(&steered.moves)?)))) {
            (Some(playing), ..) => play(&mut own, playing, &clips),
            (None, Some((GraphAsset(graph), mut acting)), _) => act(&mut own, acting.bypass_change_detection(), graph),
            (None, None, Some((steered, MovesAsset(moves)))) => {
                steer(&mut own, steered, moves, steered.controller.and_then(world_of));
            }
            (None, None, None) => stop(&mut own),
        }
        let target = looks_at.and_then(|looks_at| match *looks_at {
            LooksAt::Point(point) => Some(point),
            LooksAt::Entity(entity) => Some(world_of(entity)?.translation),
        });
        look(&mut own, target);
    }
}

impl Animated {
    /// The default fades are never refused.
    fn add(&mut self, name: &str, skill: Skill, options: &SkillOptions) -> Option<SkillId> {
        self.controller.add(name, skill, options).ok()
    }

    /// The game may have removed a skill through the animator, and then there is nothing to do.
    fn send(&mut self, skill: SkillId, command: Command) {
        self.controller.send(skill, command).ok();
    }
}

fn stop(own: &mut Animated) {
    if let Some(&(_, skill)) = own.graph.as_ref() {
        own.send(skill, Command::Stop);
    }
    if let Some(&(_, skill)) = own.playing.take().and_then(|(last, _)| own.players.get(&last)) {
        own.send(skill, Command::Stop);
    }
    if let Some(&(_, skill)) = own.steering.as_ref().filter(|_| std::mem::take(&mut own.is_steered)) {
        own.send(skill, Command::Stop);
    }
}

fn heading(way: Option<Vec3>) -> Option<f32> {
    way.filter(|way| way.x != 0.0 || way.z != 0.0).map(|way| way.x.atan2(way.z))
}

fn act(own: &mut Animated, acting: &mut Acting, graph: &PackedGraph) {
    // An asset that was reloaded is another graph under the same id.
    let known = own.graph.as_ref().filter(|(known, _)| known.is(graph)).map(|&(_, skill)| skill);
    let Some(skill) = known.or_else(|| own.controller.play_graph("graph", graph).ok()) else { return };
    let was_elsewhere = own.playing.take().is_some() | std::mem::take(&mut own.is_steered);
    if was_elsewhere || !own.controller.is_playing(skill) {
        own.send(skill, Command::Play);
    }
    own.graph = Some((graph.clone(), skill));
    for (name, value) in acting.settings.drain(..) {
        let value = if let Value::Point(point) = value { point.map(|part| part / own.scale()).into() } else { value };
        if let Err(error) = own.controller.set(&name, value) {
            log::warn!("{error}");
        }
    }
    let steer =
        Steer { velocity: (acting.velocity / own.scale()).into(), facing: heading(acting.facing), ..Steer::default() };
    own.send(skill, Command::Set(Parameter::Steer(steer)));
}

fn steer(own: &mut Animated, steered: &Steered, moves: &Moves, controller: Option<Transform>) {
    let known = own.steering.as_ref().filter(|(known, _)| std::ptr::eq(known.index(), moves.index()));
    let known = known.map(|&(_, skill)| skill);
    let added = || own.add("steering", Skill::Moves(moves.clone()), &SkillOptions::default());
    let Some(skill) = known.or_else(added) else { return };
    if known.is_none() || !own.is_steered {
        own.send(skill, Command::Play);
        own.steering = Some((moves.clone(), skill));
        own.is_steered = true;
        own.playing = None;
    }
    let steer = Steer {
        velocity: (steered.velocity / own.scale()).into(),
        facing: heading(steered.facing),
        controller: controller.map(|place| Rigid {
            position: (place.translation / own.scale()).into(),
            rotation: (place.rotation * own.facing().inverse()).into(),
        }),
        settings: steered.settings,
    };
    own.send(skill, Command::Set(Parameter::Steer(steer)));
}

fn play(own: &mut Animated, playing: &Playing, clips: &Assets<ClipAsset>) {
    let id = playing.clip.id();
    let Some(ClipAsset(clip)) = clips.get(&playing.clip) else { return };
    // An asset that was reloaded is another clip under the same id.
    let known = own.players.get(&id).filter(|(known, _)| std::ptr::eq(known.muscle_clip(), clip.muscle_clip()));
    let known = known.map(|&(_, skill)| skill);
    let starts = own.playing.replace((id, playing.restarts)) != Some((id, playing.restarts)) || known.is_none();
    let mut options = SkillOptions::default();
    options.looping = playing.looping;
    options.speed = playing.speed;
    options.mirror = playing.mirror;
    let added = || own.add(&clip.muscle_clip().info().name, Skill::Clip(ClipPlayer::once(clip)), &options);
    let Some(skill) = known.or_else(added) else { return };
    own.send(skill, Command::Set(Parameter::Playback(options)));
    if starts {
        own.send(skill, Command::Play);
        own.players.insert(id, (clip.clone(), skill));
        own.is_steered = false;
    }
}

fn look(own: &mut Animated, target: Option<Vec3>) {
    let target = target.map(|target| (target / own.scale()).into());
    let mut on_top = SkillOptions::default();
    on_top.layer = 1;
    on_top.priority = 1;
    own.gaze = own.gaze.or_else(|| own.add("gaze", Skill::Gaze(Default::default()), &on_top));
    let Some(gaze) = own.gaze else { return };
    if target.is_some() != own.controller.is_playing(gaze) {
        own.send(gaze, if target.is_some() { Command::Play } else { Command::Stop });
    }
    if let Some(target) = target {
        own.send(gaze, Command::Set(Parameter::Target(target)));
    }
}
