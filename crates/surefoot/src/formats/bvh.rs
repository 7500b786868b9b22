use anim_scene::Motion;
use bvh_io::Layout;
use muscle_space::Bone;

use crate::document::{Content, Document, OneMotion};
use crate::export::{Animation, Export};
use crate::{Cause, Source};

pub(super) fn read(source: &Source) -> Result<Content, Cause> {
    let ((mut scene, layout), stem) = (bvh_io::read(&source.file.bytes)?, source.file.stem());
    let named = |mut motion: Motion| {
        motion.name.clone_from(&stem);
        motion
    };
    let origin = OneMotion { motion: scene.motions.pop().map(named), extra: layout };
    Ok(Document::new(scene, origin, stem).into())
}

/// A skeleton that came from a BVH keeps its order of channels.
pub(super) fn write(export: &Export, animation: &mut Animation) -> Result<Vec<u8>, Cause> {
    let layout = export.document.origin::<OneMotion<Layout>>().map(|origin| origin.extra.clone()).unwrap_or_default();
    let hips = export.rig.and_then(|rig| rig.bones()[Bone::Hips]);
    Ok(bvh_io::write(&export.document.scene.skeleton, &animation.motion, &layout.with_hips(hips))?.into_bytes())
}
