use anim_math::FrameRate;
use anim_scene::Morphs;
use anim_scene::Motion;
use fbx_io::Fbx;
use fbx_write::Original;

use crate::document::{Content, Document, Origin, OwnFbx};
use crate::{Cause, Source};

pub(super) fn read(source: &Source) -> Result<Content, Cause> {
    let mut file = Fbx::read(&source.file.bytes)?;
    file.find_images(&source.file.stem(), |relative| source.linked(relative));
    let original =
        Original { bytes: source.file.bytes[..].into(), layout: file.layout(), images: file.images().to_vec() };
    let own = OwnFbx { file: original, is_mirrored: file.is_mirrored() };
    let mut document = Document::new(file.scene(), file, source.file.stem());
    document.fbx = Some(own);
    Ok(document.into())
}

impl Origin for Fbx {
    fn animation_names(&self) -> Vec<&str> {
        self.animation_names()
    }

    fn take_motion(&mut self, index: usize) -> Result<Motion, Cause> {
        Ok(self.motion(index)?)
    }

    fn motion_at_rate(&self, index: usize, rate: FrameRate) -> Option<Result<Motion, Cause>> {
        Some(self.motion_at_rate(index, rate).map_err(Cause::from))
    }

    fn morphs(&self, index: usize, times_s: &[f64]) -> Result<Morphs, Cause> {
        Ok(self.morphs(index, times_s)?)
    }
}
