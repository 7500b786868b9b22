use anim_scene::Scene;
use clip_format::MuscleClip;

use crate::document::Content;
use crate::error::Blame;
use crate::report::Report;
use crate::{Cause, Error, Format, Source};

/// A file's skeleton and meshes, with every frame of its animations, in its own units and axes.
pub fn read_scene(source: &Source) -> Result<Scene, Error> {
    let Content::Skeletal(mut document) = source.open(&mut Report::default())? else {
        return Err(Error::new(
            source.path(),
            Cause::WrongKind { found: "a muscle clip", wanted: "a file with a skeleton" },
        ));
    };
    let mut motions = Vec::new();
    if !document.animation_names().is_empty() || source.animation.is_some() {
        for animation in source.animations_for(&document, Format::Glb)? {
            document.choose(animation).blame(source.path())?;
            motions.append(&mut document.scene.motions);
        }
    }
    document.scene.motions = motions;
    Ok(document.scene)
}

/// A `.muscle` or a Unity clip.
pub fn read_clip(source: &Source) -> Result<MuscleClip, Error> {
    match source.open(&mut Report::default())? {
        Content::Clip(clip) => Ok(*clip),
        Content::Skeletal(_) => Err(Error::new(
            source.path(),
            Cause::WrongKind { found: "a file with a skeleton", wanted: "a muscle clip" },
        )),
    }
}
