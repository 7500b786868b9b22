//! All the characters of a scene as one skeleton, with one animation.

use anim_math::{Transform, Vec3};
use anim_scene::{Joint, Mesh, Motion, NoteCode, Scene, SceneError, Skeleton, Track};

use super::Together;
use crate::document::Document;
use crate::error::Blame;
use crate::export::{Animation, Export};
use crate::{Cause, Error, Format, Output};

pub(super) fn write(Together { members, mut report, format, .. }: Together) -> Result<Output, Error> {
    let (path, first) = (members[0].0.clone(), members[0].2.clone());
    if !matches!(format, Format::Glb | Format::Gltf | Format::Fbx) {
        return Err(Error::new(&path, Cause::SceneInOneFile));
    }
    let (mut joints, mut tracks, mut meshes, mut morphs) = (Vec::new(), Vec::new(), Vec::new(), first.morphs.clone());
    for (_, character, mut animation) in members {
        let export = character.export(format);
        export.constrain(&mut animation.motion).blame(&path)?;
        let (own, top, name) = (&character.document.scene, joints.len(), &animation.report.name);
        joints.push(Joint::new(name, None, export.to_metres));
        for joint in own.skeleton.joints() {
            let parent = joint.parent.map_or(top, |parent| top + 1 + parent);
            joints.push(Joint::new(format!("{name}:{}", joint.name), Some(parent), joint.rest).of_kind(joint.kind));
        }
        tracks.push(Track::default());
        tracks.extend_from_slice(animation.motion.tracks());
        tracks.resize(joints.len(), Track::default());
        meshes.extend(own.meshes.iter().map(|mesh| in_scene(mesh.clone(), export.to_metres, top + 1)));
        morphs.append(&mut animation.morphs);
        let text =
            "one file of the scene has only its skeleton and its meshes; a folder keeps each character's file whole";
        if character.document.gltf().is_some_and(|file| file.is_vrm() || !file.animation_names().is_empty()) {
            report.about(&character.path).add(NoteCode::ChannelsDropped, text);
        }
        report.absorb(crate::report::Report {
            notes: character.notes(),
            clips: vec![animation.report],
            ..Default::default()
        });
    }
    let whole = || {
        let motion = Motion::new("scene", first.motion.rate(), first.motion.frame_count(), tracks)?;
        Ok::<_, SceneError>((Scene::new(Skeleton::new(joints)?), motion))
    };
    let (mut scene, motion) = whole().blame(&path)?;
    scene.meshes = meshes;
    let document = &Document::of_scene(scene);
    let export = Export {
        document,
        rig: None,
        to_metres: Transform::default(),
        format,
        is_new_motion: true,
        keeps_takes: false,
    };
    let animation = Animation { morphs, reduce: first.reduce, is_bare: first.is_bare, ..Animation::new(motion) };
    export.write(vec![animation], report, &path)
}

/// A mesh in metres, whose skeleton's joints now begin at `first`.
fn in_scene(mut mesh: Mesh, to_metres: Transform, first: usize) -> Mesh {
    let linear = Transform { translation: Vec3::zeros(), ..to_metres };
    mesh.positions.iter_mut().for_each(|position| *position = to_metres.point(*position));
    mesh.normals.iter_mut().for_each(|normal| *normal = to_metres.rotation * *normal);
    for (_, offset, turn) in mesh.shapes.iter_mut().flat_map(|shape| &mut shape.offsets) {
        *offset = linear.point(*offset);
        *turn = linear.rotation * *turn;
    }
    mesh.influences.as_flattened_mut().iter_mut().for_each(|own| own.joint = own.joint.saturating_add(first as u16));
    mesh.holder = mesh.holder.map(|holder| holder + first);
    mesh
}
