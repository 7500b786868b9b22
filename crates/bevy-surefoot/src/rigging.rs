//! Finding the rig among a character's entities.

use anim_scene::{Joint, JointKind, Scene, Skeleton};
use animator::Rig;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use controller::Controller;

use crate::{Animated, Humanoid};

/// No rig was found among so many entities. It is looked for again when their number changes.
#[derive(Component)]
pub(crate) struct Refused(usize);

type Nodes<'w, 's> = Query<'w, 's, (&'static Transform, Option<&'static Name>, Option<&'static Children>)>;

pub(crate) fn find_rigs(
    mut commands: Commands,
    waiting: Query<(Entity, &Humanoid, Option<&Refused>), Without<Animated>>,
    animated: Query<(Entity, &Animated, Has<Humanoid>)>,
    nodes: Nodes,
) {
    for (character, own, is_humanoid) in &animated {
        // With its first driven joint gone, the scene was taken away or spawned anew.
        if !is_humanoid || own.driven.first().is_some_and(|&joint| !nodes.contains(own.joints[joint])) {
            commands.entity(character).try_remove::<Animated>();
        }
    }
    for (character, humanoid, refused) in &waiting {
        let (entities, joints) = joints_under(character, &nodes);
        // A collider or a light may be there before the scene is.
        if joints.iter().all(|joint| joint.parent.is_none())
            || refused.is_some_and(|refused| refused.0 == entities.len())
        {
            continue;
        }
        match rig_of(joints, humanoid) {
            Ok(rig) => drop(commands.entity(character).try_insert(animate(rig, entities)).try_remove::<Refused>()),
            Err(cause) => {
                if refused.is_none() {
                    let name = nodes
                        .get(character)
                        .ok()
                        .and_then(|node| node.1)
                        .map_or(character.to_string(), |name| format!("{:?}", name.as_str()));
                    log::error!(
                        "{name} can't be animated: {cause}; if it is a humanoid, name its bones in `Humanoid::overrides`"
                    );
                }
                commands.entity(character).try_insert(Refused(entities.len()));
            }
        }
    }
}

fn joints_under(character: Entity, nodes: &Nodes) -> (Vec<Entity>, Vec<Joint>) {
    let (mut entities, mut joints, mut pending) = (Vec::new(), Vec::new(), vec![(character, None)]);
    while let Some((entity, parent)) = pending.pop() {
        let Ok((transform, name, children)) = nodes.get(entity) else { continue };
        let own = (entity != character).then_some(joints.len());
        pending.extend(children.into_iter().flatten().rev().map(|&child| (child, own)));
        if own.is_some() {
            let rotation = anim_math::rotation::try_from_xyzw(transform.rotation.to_array()).unwrap_or_default();
            let rest = anim_math::Transform {
                translation: transform.translation.into(),
                rotation,
                scale: transform.scale.into(),
            };
            // Bevy gives each part of a mesh an entity of its own, on its node.
            let kind = if children.is_none() && *transform == Transform::IDENTITY {
                JointKind::Holder
            } else {
                JointKind::Joint
            };
            joints.push(Joint::new(name.map_or("", Name::as_str), parent, rest).of_kind(kind));
            entities.push(entity);
        }
    }
    mark_namesake_meshes(&mut joints);
    (entities, joints)
}

/// A node that holds only parts of a mesh, and is named after a joint, is the mesh of that joint: `Eye.L` beside `eye.L`.
fn mark_namesake_meshes(joints: &mut [Joint]) {
    let mut holds_only_parts = vec![None; joints.len()];
    for joint in joints.iter() {
        if let Some(parent) = joint.parent {
            *holds_only_parts[parent].get_or_insert(true) &= joint.kind == JointKind::Holder;
        }
    }
    let is_mesh = |index: usize| holds_only_parts[index] == Some(true);
    let of_joints = (0..joints.len()).filter(|&index| !is_mesh(index) && joints[index].kind == JointKind::Joint);
    let names: std::collections::HashSet<String> = of_joints.map(|index| joints[index].name.to_lowercase()).collect();
    for (_, joint) in joints.iter_mut().enumerate().filter(|(index, _)| is_mesh(*index)) {
        if !joint.name.is_empty() && names.contains(&joint.name.to_lowercase()) {
            joint.kind = JointKind::Holder;
        }
    }
}

fn rig_of(joints: Vec<Joint>, humanoid: &Humanoid) -> Result<Rig, Box<dyn std::error::Error>> {
    let mut scene = Scene::new(Skeleton::new(joints)?);
    scene.metres_per_unit = Some(1.0);
    scene.up = Some(anim_math::Vec3::y());
    scene.rest_is_modelled = true;
    Ok(rig_detect::detect(&scene, &humanoid.overrides)?.rig)
}

fn animate(rig: Rig, joints: Vec<Entity>) -> Animated {
    // Props and other joints are left to the game.
    let (description, pose) = (rig.description(), rig.skeleton().rest_pose().to_vec());
    let mut driven: Vec<usize> = rig.bones().mapped().map(|(_, joint)| joint).collect();
    driven.extend(description.twist_joints.iter().map(|twist| twist.joint));
    driven.extend(description.followers.iter().map(|follower| follower.joint));
    let settled: Vec<usize> =
        (0..pose.len()).filter(|joint| description.stance[*joint] != pose[*joint] && !driven.contains(joint)).collect();
    driven.extend(settled);

    let (players, playing, steering, is_steered, graph, gaze, world, parent, turned) = Default::default();
    let controller = Controller::new(rig);
    Animated {
        controller,
        joints,
        driven,
        pose,
        players,
        playing,
        steering,
        is_steered,
        graph,
        gaze,
        world,
        parent,
        turned,
    }
}
