//! One frame: components into the animator, a tick, and its pose into transforms.

use animator::skill_layers::State;
use animator::{Call, Clip, ClipPlayer, Ending, Event};
use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use bevy_ecs::system::{ReadOnlySystemParam, StaticSystemParam, SystemParam};
use bevy_math::{Quat, Vec3};
use bevy_time::Time;
use bevy_transform::components::Transform;
use bevy_transform::helper::TransformHelper;

use crate::{
    Animated, ClipAsset, ClipEnded, ClipEvent, Footstep, GroundChanged, GroundQuery, LooksAt, Playing, RootMotion,
    Surface,
};

type Orders =
    (Entity, &'static mut Animated, Option<&'static Playing>, Option<&'static LooksAt>, Option<&'static ChildOf>);

pub(crate) fn follow_orders(mut characters: Query<Orders>, clips: Res<Assets<ClipAsset>>, transforms: TransformHelper) {
    let world_of = |entity| transforms.compute_global_transform(entity).ok().map(|global| global.compute_transform());
    for (character, mut own, playing, looks_at, parent) in &mut characters {
        own.world = world_of(character).unwrap_or_default();
        own.parent = parent.and_then(|parent| world_of(parent.parent())).unwrap_or_default();
        play(&mut own, playing, &clips);
        let target = looks_at.and_then(|looks_at| match *looks_at {
            LooksAt::Point(point) => Some(point),
            LooksAt::Entity(entity) => Some(world_of(entity)?.translation),
        });
        look(&mut own, target);
    }
}

fn play(own: &mut Animated, playing: Option<&Playing>, clips: &Assets<ClipAsset>) {
    let Some(playing) = playing else {
        if let Some(&(_, skill)) = own.playing.take().and_then(|(last, _)| own.players.get(&last)) {
            own.animator_mut().character_mut().call(skill, Call::Stop);
        }
        return;
    };
    let (id, Some(ClipAsset(clip))) = (playing.clip.id(), clips.get(&playing.clip)) else { return };
    // An asset that was reloaded is another clip under the same id.
    let known = own.players.get(&id).filter(|(known, _)| is_same(known, clip)).map(|&(_, skill)| skill);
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

impl Animated {
    fn scale(&self) -> f32 {
        self.world.scale.y.abs().max(1e-6)
    }

    /// The turn from the way that the character was modelled to +Z.
    fn facing(&self) -> Quat {
        self.animator.rig().description().to_model.rotation.into()
    }
}

pub(crate) fn animate<G: ReadOnlySystemParam + 'static>(
    mut characters: Query<(Entity, &mut Animated, &mut RootMotion)>,
    (time, ground): (Res<Time>, StaticSystemParam<G>),
    mut messages: Messages,
) where
    for<'w, 's> G::Item<'w, 's>: GroundQuery,
{
    for (character, mut own, mut root_motion) in &mut characters {
        let (scale, position, turn) = (own.scale(), own.world.translation, own.world.rotation * own.facing().inverse());
        let under = |point: animator::Vec3| {
            let Surface { height, normal, velocity } =
                ground.under(Vec3::from(point) * scale).unwrap_or(Surface::level(position.y));
            Some(animator::Surface {
                height_m: height / scale,
                normal: normal.into(),
                velocity: (velocity / scale).into(),
            })
        };
        let animator = own.animator_mut();
        animator.set_place((position / scale).into(), anim_math::rotation::heading(turn.into()));
        animator.settings.moves_itself = root_motion.moves_itself;
        let before = animator.place();
        if ground.is_empty() {
            animator.update(time.delta_secs_f64(), &animator::Surface::level(position.y / scale));
        } else {
            animator.update(time.delta_secs_f64(), &under);
        }

        let step = animator.root_motion();
        (root_motion.translation, root_motion.rotation) =
            (Vec3::from(before.rotation * step.position) * scale, step.rotation.into());
        own.turned = (animator.place().rotation * before.rotation.inverse()).into();
        own.animator.events().iter().for_each(|event| messages.tell(character, &own, event));
    }
}

#[derive(SystemParam)]
pub(crate) struct Messages<'w> {
    footsteps: MessageWriter<'w, Footstep>,
    named: MessageWriter<'w, ClipEvent>,
    ends: MessageWriter<'w, ClipEnded>,
    ground: MessageWriter<'w, GroundChanged>,
}

impl Messages<'_> {
    fn tell(&mut self, character: Entity, own: &Animated, event: &Event) {
        match event {
            &Event::Footstep { side, position, .. } => {
                self.footsteps.write(Footstep { character, side, position: Vec3::from(position) * own.scale() });
            }
            Event::Ended { clip, .. } => {
                let asset = own.players.iter().find(|(_, (known, _))| is_same(known, clip));
                self.ends.write(ClipEnded { character, clip: asset.map(|(&id, _)| id) });
            }
            Event::Airborne | Event::Landed => {
                self.ground.write(GroundChanged { character, is_airborne: own.animator.is_airborne() });
            }
            named => {
                self.named.write(ClipEvent { character, name: named.name().to_owned() });
            }
        }
    }
}

fn is_same(first: &Clip, second: &Clip) -> bool {
    std::ptr::eq(first.muscle_clip(), second.muscle_clip())
}

pub(crate) fn write_transforms(
    mut characters: Query<(Entity, &mut Animated, &RootMotion)>,
    mut transforms: Query<&mut Transform>,
) {
    for (character, own, root_motion) in &mut characters {
        let own = own.into_inner();
        if let Some(mut transform) = transforms.get_mut(character).ok().filter(|_| root_motion.moves_itself) {
            let (position, to_parent) =
                (Vec3::from(own.animator.place().position) * own.scale(), own.parent.compute_affine().inverse());
            transform.translation = to_parent.transform_point3(position);
            transform.rotation = (own.parent.rotation.inverse() * own.turned * own.world.rotation).normalize();
        }
        own.animator.write_local_pose(&mut own.pose);
        for &joint in &own.driven {
            if let Ok(mut transform) = transforms.get_mut(own.joints[joint]) {
                (transform.translation, transform.rotation) =
                    (own.pose[joint].translation.into(), own.pose[joint].rotation.into());
            }
        }
    }
}
