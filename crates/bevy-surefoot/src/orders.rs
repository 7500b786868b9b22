//! Components into the animator's skills.

use animator::skill_layers::State;
use animator::{Call, ClipPlayer, Ending, Rigid};
use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_math::Vec3;
use bevy_transform::components::Transform;
use bevy_transform::helper::TransformHelper;
use locomotion::{Moves, Steering};

use crate::{Animated, ClipAsset, LooksAt, MovesAsset, Playing, Steered};

#[derive(QueryData)]
pub(crate) struct Orders {
    playing: Option<&'static Playing>,
    steered: Option<&'static Steered>,
    looks_at: Option<&'static LooksAt>,
    parent: Option<&'static ChildOf>,
}

pub(crate) fn follow(
    mut characters: Query<(Entity, &mut Animated, Orders)>,
    (clips, sets): (Res<Assets<ClipAsset>>, Res<Assets<MovesAsset>>),
    transforms: TransformHelper,
) {
    let world_of = |entity| transforms.compute_global_transform(entity).ok().map(|global| global.compute_transform());
    for (character, mut own, OrdersItem { playing, steered, looks_at, parent }) in &mut characters {
        own.world = world_of(character).unwrap_or_default();
        own.parent = parent.and_then(|parent| world_of(parent.parent())).unwrap_or_default();

        // What takes over fades in on top. Stopping the other as well would let the rest pose show through.
        match (playing, steered.and_then(|steered| Some((steered, sets.get(&steered.moves)?)))) {
            (Some(playing), _) => play(&mut own, playing, &clips),
            (None, Some((steered, MovesAsset(moves)))) => {
                steer(&mut own, steered, moves, steered.controller.and_then(world_of));
            }
            (None, None) => stop(&mut own),
        }
        let target = looks_at.and_then(|looks_at| match *looks_at {
            LooksAt::Point(point) => Some(point),
            LooksAt::Entity(entity) => Some(world_of(entity)?.translation),
        });
        look(&mut own, target);
    }
}

fn stop(own: &mut Animated) {
    if let Some(&(_, skill)) = own.playing.take().and_then(|(last, _)| own.players.get(&last)) {
        own.animator.character_mut().call(skill, Call::Stop);
    }
    if let Some((_, skill)) = own.steering.as_ref().filter(|_| std::mem::take(&mut own.is_steered)) {
        own.animator.character_mut().call(*skill, Call::Stop);
    }
}

fn steer(own: &mut Animated, steered: &Steered, moves: &Moves, controller: Option<Transform>) {
    let (scale, from_modelled, animator) = (own.scale(), own.facing().inverse(), &mut own.animator);
    let known = own.steering.as_ref().filter(|(known, _)| std::ptr::eq(known.index(), moves.index()));
    let known = known.map(|&(_, skill)| skill);
    let skill = known.unwrap_or_else(|| {
        animator.add_skill(animator.base_layer(), "steering", Steering::new(moves), Default::default())
    });
    if known.is_none() || !own.is_steered {
        animator.character_mut().call(skill, Call::Activate);
        (own.steering, own.is_steered, own.playing) = (Some((moves.clone(), skill)), true, None);
    }
    if let Some(steering) = animator.skill_mut(skill) {
        (steering.velocity, steering.settings) = ((steered.velocity / scale).into(), steered.settings);
        steering.facing = steered.facing.filter(|way| way.x != 0.0 || way.z != 0.0).map(|way| way.x.atan2(way.z));
        steering.controller = controller.map(|place| Rigid {
            position: (place.translation / scale).into(),
            rotation: (place.rotation * from_modelled).into(),
        });
    }
}

fn play(own: &mut Animated, playing: &Playing, clips: &Assets<ClipAsset>) {
    let (id, Some(ClipAsset(clip))) = (playing.clip.id(), clips.get(&playing.clip)) else { return };
    // An asset that was reloaded is another clip under the same id.
    let known = own
        .players
        .get(&id)
        .filter(|(known, _)| std::ptr::eq(known.muscle_clip(), clip.muscle_clip()))
        .map(|&(_, skill)| skill);
    let starts = own.playing.replace((id, playing.restarts)) != Some((id, playing.restarts)) || known.is_none();
    let animator = own.animator_mut();
    let skill = known.unwrap_or_else(|| {
        animator.add_skill(
            animator.base_layer(),
            &clip.muscle_clip().info().name,
            ClipPlayer::once(clip),
            Default::default(),
        )
    });
    if let Some(player) = animator.skill_mut(skill) {
        (player.speed, player.mirror) = (playing.speed, playing.mirror);
        player.ending = if playing.looping { Ending::Loop } else { Ending::Hold };
    }
    if starts {
        animator.character_mut().call(skill, Call::Activate);
        own.players.insert(id, (clip.clone(), skill));
        own.is_steered = false;
    }
}

fn look(own: &mut Animated, target: Option<Vec3>) {
    let (gaze, scale) = (own.gaze, own.scale());
    let animator = own.animator_mut();
    let is_looking = animator.character().state(gaze) == State::Active;
    if target.is_some() != is_looking {
        animator.character_mut().call(gaze, if is_looking { Call::Stop } else { Call::Activate });
    }
    if let Some((skill, target)) = animator.skill_mut(gaze).zip(target) {
        skill.target = (target / scale).into();
    }
}
