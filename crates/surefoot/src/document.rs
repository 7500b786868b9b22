//! A parsed file of any format that we read.

use anim_scene::SourceKind;
use fbx_write::Original;
use muscle_space::Rig;
use rig_detect::Direction;
use std::any::Any;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use anim_math::FrameRate;
use anim_scene::{Morphs, Motion, Scene};
use clip_format::MuscleClip;
use gltf_io::Gltf;

use crate::Cause;

pub(crate) enum Content {
    Skeletal(Box<Document>),
    Clip(Box<MuscleClip>),
}

impl From<Document> for Content {
    fn from(document: Document) -> Self {
        Self::Skeletal(document.into())
    }
}

impl From<MuscleClip> for Content {
    fn from(clip: MuscleClip) -> Self {
        Self::Clip(clip.into())
    }
}

/// A file as its own format's crate holds it. The bounds are those that a [`Target`](crate::Target) has.
pub(crate) trait Origin: Any + Send + Sync + UnwindSafe + RefUnwindSafe {
    fn animation_names(&self) -> Vec<&str>;

    /// One animation, which is not asked for twice.
    fn take_motion(&mut self, index: usize) -> Result<Motion, Cause>;

    /// One animation at another rate, if it has curves that can be followed between its frames.
    fn motion_at_rate(&self, _index: usize, _rate: FrameRate) -> Option<Result<Motion, Cause>> {
        None
    }

    /// The morphs that an animation keys, at `times_s` after its first frame.
    fn morphs(&self, _index: usize, _times_s: &[f64]) -> Result<Morphs, Cause> {
        Ok(Morphs::new())
    }
}

/// The origin of a format that holds one motion at most.
pub(crate) struct OneMotion<Extra> {
    pub motion: Option<Motion>,
    /// What else is needed to write it back as it was.
    pub extra: Extra,
}

impl<Extra: Any + Send + Sync + UnwindSafe + RefUnwindSafe> Origin for OneMotion<Extra> {
    fn animation_names(&self) -> Vec<&str> {
        self.motion.iter().map(|motion| motion.name.as_str()).collect()
    }

    fn take_motion(&mut self, _: usize) -> Result<Motion, Cause> {
        self.motion.take().ok_or(Cause::NoMotion)
    }
}

/// What a document keeps of an FBX, so that an FBX result is that file.
#[derive(Clone)]
pub(crate) struct OwnFbx {
    pub file: Original,
    pub is_mirrored: bool,
}

/// What is decided once for a file.
#[derive(Clone)]
pub(crate) struct FileFacts {
    pub kind: SourceKind,
    /// The up axis, if other animations settle it.
    pub up: Option<Direction>,
    /// Without a skin, a rig owes something to its motion. Clips that are to join need the same one.
    pub shared_rig: Option<Arc<Rig>>,
}

/// A file with a skeleton, and what is needed to write it back as it was.
pub(crate) struct Document {
    /// It has no motions: those are taken one at a time.
    pub scene: Scene,
    /// It outlasts the origin, when a root joint is added.
    pub fbx: Option<OwnFbx>,
    /// What holds for all its animations, once the first has been taken through the stages.
    pub facts: Option<FileFacts>,
    origin: Box<dyn Origin>,
    /// What the file is called, and each of its animations.
    stem: String,
    animation_names: Vec<String>,
}

impl Document {
    pub(crate) fn new(scene: Scene, origin: impl Origin, stem: String) -> Self {
        let mut names = crate::Names::default();
        let label = |(index, name): (usize, &str)| {
            if name.is_empty() { format!("animation {}", index + 1) } else { names.unique(name) }
        };
        let animation_names = origin.animation_names().into_iter().enumerate().map(label).collect();
        Self { animation_names, scene, fbx: None, facts: None, origin: Box::new(origin), stem }
    }

    /// The scene with its first motion alone.
    pub(crate) fn of_scene(mut scene: Scene) -> Self {
        let motion = std::mem::take(&mut scene.motions).into_iter().next();
        let stem = motion.as_ref().map(|motion| motion.name.clone()).unwrap_or_default();
        Self::new(scene, OneMotion { motion, extra: () }, stem)
    }

    /// The name of each animation in the file. One that has none goes by its number, and no two are alike.
    pub(crate) fn animation_names(&self) -> &[String] {
        &self.animation_names
    }

    /// One animation, which is not asked for twice.
    pub(crate) fn take_motion(&mut self, index: usize) -> Result<Motion, Cause> {
        let mut motion = self.origin.take_motion(index)?;
        motion.name = self.name_of(index).to_owned();
        Ok(motion)
    }

    /// A file's only animation is named after the file, since exporters call them all "mixamo.com" or "Take 001".
    pub(crate) fn name_of(&self, index: usize) -> &str {
        if self.animation_names.len() > 1 { &self.animation_names[index] } else { &self.stem }
    }

    /// `motion`, which is the animation `index`, at another rate.
    pub(crate) fn resampled(&self, motion: &Motion, index: usize, rate: FrameRate) -> Result<Motion, Cause> {
        let Some(sampled) = self.origin.motion_at_rate(index, rate) else {
            return Ok(motion.resampled(&self.scene.skeleton, rate)?);
        };
        let mut sampled = sampled?;
        sampled.name.clone_from(&motion.name);
        Ok(sampled)
    }

    /// The morphs of the animation `index` in each frame of `motion`, which begins `skipped_s` after that does.
    pub(crate) fn morphs(&self, index: usize, motion: &Motion, skipped_s: f64) -> Result<Morphs, Cause> {
        let times_s = (0..motion.frame_count()).map(|frame| skipped_s + motion.rate().time_s(frame));
        self.origin.morphs(index, &Vec::from_iter(times_s))
    }

    /// Its origin, if that is a `T`.
    pub(crate) fn origin<T: Origin>(&self) -> Option<&T> {
        (&*self.origin as &dyn Any).downcast_ref()
    }

    pub(crate) fn origin_mut<T: Origin>(&mut self) -> Option<&mut T> {
        (&mut *self.origin as &mut dyn Any).downcast_mut()
    }

    pub(crate) fn gltf(&self) -> Option<&Gltf> {
        self.origin()
    }

    pub(crate) fn gltf_mut(&mut self) -> Option<&mut Gltf> {
        self.origin_mut()
    }
}
