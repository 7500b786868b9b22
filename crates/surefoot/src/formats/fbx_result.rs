//! An FBX result: the character's own file with takes added, or else a new one.

use anim_math::Vec3;
use anim_scene::{JointKind, Morphs, NoteCode, Scene};
use fbx_write::{Layout, Model, Take, WriteError};
use gltf_io::Gltf;

use crate::Cause;
use crate::export::{Animation, Export};
use crate::notes::{Notes, listed};

pub(super) fn write(export: &Export, animations: &mut [Animation], notes: &mut Notes) -> Result<Vec<u8>, Cause> {
    let (document, scene) = (export.document, &export.document.scene);
    let is_bare = animations.iter().any(|animation| animation.is_bare);
    for Animation { motion, morphs, report, .. } in &mut *animations {
        export.constrain(motion)?;
        if let Some(file) = document.gltf() {
            *morphs = file.on_blend_shapes(morphs, motion.frame_count());
        }
        let is_own_take = |name: &String| name.eq_ignore_ascii_case(&motion.name);
        report.replaces = document.fbx.is_some()
            && export.keeps_takes
            && !is_bare
            && document.animation_names().iter().any(is_own_take);
    }
    let (layout, none) = (layout(export), Morphs::new());
    let fit = |motion: &_, to_metres, tolerance_m| {
        fbx_write::fit_curves(&scene.skeleton, &layout, motion, to_metres, tolerance_m)
    };
    let curves = Vec::from_iter(animations.iter_mut().map(|own| export.reduce(own, export.to_metres, fit)));
    let takes = animations.iter().zip(&curves).map(|(own, curves)| Take {
        motion: &own.motion,
        morphs: if is_bare { &none } else { &own.morphs },
        curves: curves.as_ref(),
    });
    let takes = Vec::from_iter(takes);

    match &document.fbx {
        Some(own) if own.is_mirrored => notes.add(
            NoteCode::HandednessChanged,
            "is left-handed, and the result is its right-handed image with +Y up, so their joints' frames differ; export it right-handed",
        ),
        Some(own) if !is_bare => {
            // Blender puts its armature's name in front of a take's.
            let is_replaced = |name: &str| {
                takes.iter().any(|take| [name, name.rsplit('|').next().unwrap_or(name)].iter().any(|own| own.eq_ignore_ascii_case(&take.motion.name)))
            };
            match own.file.with_takes(&scene.skeleton, &takes, |name| export.keeps_takes && !is_replaced(name)) {
                Err(cause @ WriteError::NotExtensible) => {
                    notes.add(NoteCode::FbxRebuilt, format!("{cause}, so the result is a new file of its skeleton and meshes"));
                }
                written => return Ok(written?),
            }
        }
        _ => {}
    }
    if is_bare {
        return Ok(fbx_write::write(&Scene::new(scene.skeleton.clone()), &takes, &layout)?);
    }
    let own_count = if document.gltf().is_some() && export.keeps_takes { document.animation_names().len() } else { 0 };
    if own_count > 0 {
        let text = format!("an FBX result lacks the character's own {own_count} animations; `convert` takes those");
        notes.add(NoteCode::ChannelsDropped, text);
    }
    let textures = scene.meshes.iter().flat_map(|mesh| mesh.material.textures.iter().flatten());
    let lost = textures.map(|texture| &texture.image).filter(|image| fbx_write::image_ending(image).is_none());
    if let Some(names) = listed(std::collections::BTreeSet::from_iter(lost.map(|image| &image.name))) {
        notes.add(NoteCode::TextureUnread, format!("an FBX holds only PNG and JPEG, so the result lacks {names}"));
    }
    Ok(fbx_write::write(scene, &takes, &layout)?)
}

fn layout(export: &Export) -> Layout {
    let mut layout = Layout::default();
    if let Some(own) = &export.document.fbx {
        layout.clone_from(&own.file.layout);
    } else if let Some(file) = export.document.gltf() {
        layout.models = models(file, export);
    } else {
        let to_own = export.to_metres.rotation.inverse();
        layout.up = to_own * Vec3::y();
        layout.front = to_own * Vec3::z();
        layout.metres_per_unit = export.to_metres.scale.x.into();
    }
    layout
}

/// A glTF's bones are its skins' joints, its root joint, and what hangs from them. Blender would make a bone of an
/// armature's own node too, and the takes would then not fit the model that it has.
fn models(file: &Gltf, export: &Export) -> Vec<(String, Model)> {
    let mut is_in_rig = file.skin_joints();
    let tops = export.rig.into_iter().flat_map(|rig| [Some(rig.top_joint()), clip_edit::root_joint(rig)]).flatten();
    tops.for_each(|joint| is_in_rig[joint] = true);
    let has_rig = is_in_rig.contains(&true);
    let mut models = Vec::new();
    for (index, joint) in file.skeleton().joints().iter().enumerate() {
        is_in_rig[index] |= !has_rig || joint.parent.is_some_and(|parent| is_in_rig[parent]);
        models.push((
            joint.name.clone(),
            Model { is_bone: is_in_rig[index] && joint.kind != JointKind::Holder, ..Model::default() },
        ));
    }
    models
}
