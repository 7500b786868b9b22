//! Finished motions into a file of any format that we write.

use std::path::Path;

use anim_math::{Side, Transform, Vec3};
use anim_scene::{Motion, NoteCode};
use gltf_io::{GAZES, Gltf, Morphs, OtherChannels};
use muscle_space::{Bone, Rig};

use crate::document::Document;
use crate::error::Blame;
use crate::formats::fbx_result;
use crate::formats::writing::Writer;
use crate::report::{ClipReport, FootstepReport, Report};
use crate::{Cause, Error, Format, Millimetres, Output};

/// A note names no more morphs.
const MOST_NAMED: usize = 8;

/// A motion that is ready to be written.
#[derive(Clone, Debug)]
pub struct Animation {
    pub(crate) motion: Motion,
    /// What else it held, if it is an edited copy of an animation of the glTF that it goes back into.
    pub(crate) others: Option<OtherChannels>,
    /// The weights of its morphs and expressions.
    pub(crate) morphs: Morphs,
    /// How far thinning its keys may move anything.
    pub(crate) reduce: Option<Millimetres>,
    /// What there is to say of it. Its name is the one that the animation gets.
    pub report: ClipReport,
}

impl Animation {
    pub(crate) fn new(motion: Motion) -> Self {
        Self { report: ClipReport::of_motion(&motion), motion, others: None, morphs: Morphs::new(), reduce: None }
    }

    pub(crate) fn with_footsteps(mut self, steps: impl IntoIterator<Item = (Side, f64)>) -> Self {
        let step = |(side, time_s): (Side, f64)| FootstepReport {
            foot: ["left", "right"][side.index()],
            time_s: (time_s * 1e4).round() / 1e4,
        };
        self.report.footsteps = Some(steps.into_iter().map(step).collect());
        self
    }
}

/// A skeleton's file, and how it is to be written.
pub(crate) struct Export<'a> {
    pub document: &'a Document,
    /// `None` if it is no humanoid.
    pub rig: Option<&'a Rig>,
    /// What brings a new glTF to metres and +Y up.
    pub to_metres: Transform,
    pub format: Format,
    /// Whether the motions were made for this skeleton by us, and are not its own.
    pub is_new_motion: bool,
}

impl<'a> Export<'a> {
    pub(crate) fn new(document: &'a Document, rig: &'a Rig, format: Format) -> Self {
        // A rig's own scale undoes any uneven one of its character, which a result must keep.
        let to_model = rig.description().to_model;
        let is_even = to_model.scale.min() == to_model.scale.max();
        let scale = if is_even { to_model.scale } else { Vec3::repeat(to_model.scale.product().cbrt()) };
        Self { document, rig: Some(rig), to_metres: Transform { scale, ..to_model }, format, is_new_motion: true }
    }

    pub(crate) fn check(&self) -> Result<(), Cause> {
        if self.format == Format::Vrm && !self.document.gltf().is_some_and(Gltf::is_vrm) {
            return Err(Cause::WrongKind { found: "no VRM", wanted: "one, for a .vrm result," });
        }
        Ok(())
    }

    /// Turns the joints that a VRM's player would. An edited copy keeps what it had, but a new motion has no keys for them.
    pub(crate) fn constrain(&self, motion: &mut Motion) -> Result<(), Cause> {
        if let Some(file) = self.document.gltf().filter(|_| self.is_new_motion && self.format != Format::Vrm)
            && let Some(constrained) = file.constrained(motion)?
        {
            *motion = constrained;
        }
        Ok(())
    }

    /// The file with `animations`: among a glTF's own, or in place of any other file's.
    /// Errors and notes are of `path`, which is the skeleton's.
    pub(crate) fn write(&self, animations: Vec<Animation>, mut report: Report, path: &Path) -> Result<Output, Error> {
        if self.format == Format::Fbx {
            fbx_result::note_losses(self, &animations, &mut report.about(path));
        }
        for animation in &animations {
            let holder = self.document.gltf().filter(|_| self.format.keeps_a_gltf());
            let has_eyes = self.format != Format::Vrma && self.rig.is_some_and(|rig| rig.has(Bone::LeftEye));
            let is_kept =
                |name: &str| holder.is_some_and(|file| file.has_morph(name)) || has_eyes && GAZES.contains(&name);
            let lost = animation.morphs.keys().filter(|name| !is_kept(name));
            let lost = Vec::from_iter(lost.map(|name| format!("{name:?}")));
            if !lost.is_empty() {
                let listed = lost[..lost.len().min(MOST_NAMED)].join(", ");
                let more = if lost.len() > MOST_NAMED { ", and more" } else { "" };
                let name = &animation.report.name;
                let text =
                    format!("the result has no place for these morphs and expressions of {name:?}: {listed}{more}");
                report.about(path).of_clip(name).add(NoteCode::ChannelsDropped, text);
            }
        }
        self.output(animations, report).blame(path)
    }

    fn output(&self, mut animations: Vec<Animation>, mut report: Report) -> Result<Output, Cause> {
        self.check()?;
        let mut names = crate::Names::default();
        for animation in &mut animations {
            animation.report.name = names.unique(&animation.report.name);
            animation.motion.name.clone_from(&animation.report.name);
        }
        let bytes = match (self.format.writer(), &mut animations[..]) {
            (Writer::ManyMotions(write), animations) => write(self, animations)?,
            (Writer::OneMotion(write), [only]) => write(self, only)?,
            (Writer::OneMotion(_), []) => return Err(Cause::NoMotion),
            (Writer::OneMotion(_), [_, _, ..]) => return Err(Cause::SeveralMotions),
        };
        let (motions, clips): (_, Vec<_>) =
            animations.into_iter().map(|animation| (animation.motion, animation.report)).unzip();
        report.clips.extend(clips);
        Ok(Output { bytes, motions, skeleton: Some(self.document.scene.skeleton.clone()), report })
    }
}
