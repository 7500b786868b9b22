use anim_math::Vec3;
use anim_scene::NoteCode;
use fbx_write::Layout;

use crate::Cause;
use crate::export::{Animation, Export};
use crate::notes::Notes;

pub(super) fn write(export: &Export, animations: &mut [Animation]) -> Result<Vec<u8>, Cause> {
    let (document, mut layout) = (export.document, Layout::default());
    if let Some(own) = &document.fbx {
        layout.clone_from(&own.layout);
    } else if document.gltf().is_none() {
        let to_own = export.to_metres.rotation.inverse();
        layout.up = to_own * Vec3::y();
        layout.front = to_own * Vec3::z();
        layout.metres_per_unit = export.to_metres.scale.x.into();
    }
    animations.iter_mut().try_for_each(|animation| export.constrain(&mut animation.motion))?;
    let motions = animations.iter().map(|animation| &animation.motion);
    Ok(fbx_write::write(&document.scene.skeleton, motions, &layout)?)
}

pub(crate) fn note_losses(export: &Export, animations: &[Animation], notes: &mut Notes) {
    if !export.document.scene.meshes.is_empty() {
        let text = "its mesh is not written to an FBX result, which an engine plays on the model that it has; \
                    a .glb result has the mesh";
        notes.add(NoteCode::MeshNotWritten, text);
    }
    if export.document.fbx.as_ref().is_some_and(|own| own.is_mirrored) {
        let text = "is left-handed, and the result is its right-handed image with +Y up, so their joints' frames differ; \
                    export it right-handed";
        notes.add(NoteCode::HandednessChanged, text);
    }
    if animations.iter().any(|animation| animation.reduce.is_some()) {
        notes.add(NoteCode::NotThinned, "an FBX result keeps all its keys, since engines thin them as they import");
    }
}
