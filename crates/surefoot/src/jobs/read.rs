use anim_scene::Scene;
use clip_format::MuscleClip;

use crate::document::Content;
use crate::report::Report;
use crate::{Cause, Error, Format, Source};

/// A file's skeleton and meshes, with every frame of its animations, in its own units and axes.
pub fn read_scene(source: &Source) -> Result<Scene, Error> {
    let mut document = source.open_skeletal("a muscle clip", &mut Report::default())?;
    for animation in source.any_animations_for(&document, Format::Glb)? {
        let motion = source.take_motion(&mut document, animation, &mut Report::default())?;
        document.scene.motions.push(motion);
    }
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
