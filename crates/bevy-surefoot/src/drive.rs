//! One frame: a tick, and its pose into transforms.

use animator::Event;
use bevy_ecs::prelude::*;
use bevy_ecs::system::{ReadOnlySystemParam, StaticSystemParam, SystemParam};
use bevy_math::Vec3;
use bevy_time::Time;
use bevy_transform::components::Transform;

use crate::{Animated, ClipEnded, ClipEvent, Footstep, GroundChanged, GroundQuery, RootMotion, Surface};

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
        let controller = &mut own.controller;
        let animator = &mut controller.animator;
        animator.set_place((position / scale).into(), anim_math::rotation::heading(turn.into()));
        animator.settings.moves_itself = root_motion.moves_itself;
        let before = animator.place();
        if ground.is_empty() {
            controller.update(time.delta_secs_f64(), &animator::Surface::level(position.y / scale));
        } else {
            controller.update(time.delta_secs_f64(), &under);
        }

        let animator = &controller.animator;
        let step = animator.root_motion();
        root_motion.translation = Vec3::from(before.rotation * step.position) * scale;
        root_motion.rotation = step.rotation.into();
        own.turned = (animator.place().rotation * before.rotation.inverse()).into();
        own.controller.animator.events().iter().for_each(|event| messages.tell(character, &own, event));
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
                self.ends.write(ClipEnded { character, clip: own.asset_of(clip) });
            }
            Event::Airborne | Event::Landed => {
                self.ground.write(GroundChanged { character, is_airborne: own.controller.animator.is_airborne() });
            }
            named => {
                self.named.write(ClipEvent { character, name: named.name().to_owned() });
            }
        }
    }
}

pub(crate) fn write_transforms(
    mut characters: Query<(Entity, &mut Animated, &RootMotion)>,
    mut transforms: Query<&mut Transform>,
) {
    for (character, own, root_motion) in &mut characters {
        let own = own.into_inner();
        if let Some(mut transform) = transforms.get_mut(character).ok().filter(|_| root_motion.moves_itself) {
            let (position, to_parent) = (
                Vec3::from(own.controller.animator.place().position) * own.scale(),
                own.parent.compute_affine().inverse(),
            );
            transform.translation = to_parent.transform_point3(position);
            transform.rotation = (own.parent.rotation.inverse() * own.turned * own.world.rotation).normalize();
        }
        own.controller.animator.write_local_pose(&mut own.pose);
        for &joint in &own.driven {
            if let Ok(mut transform) = transforms.get_mut(own.joints[joint]) {
                transform.translation = own.pose[joint].translation.into();
                transform.rotation = own.pose[joint].rotation.into();
            }
        }
    }
}
