use anim_math::FrameRate;
use anim_scene::Motion;
use fbx_io::Fbx;

use crate::document::{Content, Document, Origin, OwnLayout};
use crate::{Cause, Source};

pub(super) fn read(source: &Source) -> Result<Content, Cause> {
    let file = Fbx::read(&source.file.bytes)?;
    let own = OwnLayout { layout: file.layout(), is_mirrored: file.is_mirrored() };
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
}
