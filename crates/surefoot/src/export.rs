//! Finished motions into a file of any format that we write.

use anim_math::{Side, Transform, Vec3};
use anim_scene::Motion;
use anim_scene::curves::Curves;
use gltf_io::{Gltf, Morphs, OtherChannels};
use muscle_space::Rig;

use crate::document::Document;
use crate::report::{ClipReport, FootstepReport, Reduction};
use crate::{Cause, Format, Millimetres};

/// A motion that is ready to be written.
#[derive(Clone, Debug)]
pub struct Animation {
    pub(crate) motion: Motion,
    /// What else it held, if it is an edited copy of an animation of the glTF that it goes back into.
    pub(crate) others: Option<OtherChannels>,
    /// The weights of its morphs and expressions.
    pub(crate) morphs: Morphs,
    /// How far curves with fewer keys may move anything.
    pub(crate) reduce: Option<Millimetres>,
    /// Whether an FBX that holds it is to have no mesh.
    pub(crate) is_bare: bool,
    /// What there is to say of it. Its name is the one that the animation gets.
    pub report: ClipReport,
}

impl Animation {
    pub(crate) fn new(motion: Motion) -> Self {
        Self {
            report: ClipReport::of_motion(&motion),
            motion,
            others: None,
            morphs: Morphs::new(),
            reduce: None,
            is_bare: false,
        }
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
    /// Whether an FBX keeps the takes that it had.
    pub keeps_takes: bool,
}

impl<'a> Export<'a> {
    pub(crate) fn new(document: &'a Document, rig: &'a Rig, format: Format) -> Self {
        // A rig's own scale undoes any uneven one of its character, which a result must keep.
        let to_model = rig.description().to_model;
        let is_even = to_model.scale.min() == to_model.scale.max();
        let scale = if is_even { to_model.scale } else { Vec3::repeat(to_model.scale.product().cbrt()) };
        Self {
            document,
            rig: Some(rig),
            to_metres: Transform { scale, ..to_model },
            format,
            is_new_motion: true,
            keeps_takes: true,
        }
    }

    pub(crate) fn check(&self) -> Result<(), Cause> {
        if self.format == Format::Vrm && !self.document.gltf().is_some_and(Gltf::is_vrm) {
            return Err(Cause::NoVrm);
        }
        Ok(())
    }

    /// Curves with few keys, if those were asked for. `fit` is given what takes the skeleton to human size, and the tolerance.
    pub(crate) fn reduce(
        &self,
        animation: &mut Animation,
        to_metres: Transform,
        fit: impl FnOnce(&Motion, Transform, f32) -> Curves,
    ) -> Option<Curves> {
        let to_human_size = Transform { scale: to_metres.scale / self.rig.map_or(1.0, Rig::size), ..to_metres };
        let curves = fit(&animation.motion, to_human_size, animation.reduce?.0 / 1000.0);
        let [keys_before, keys_after] = curves.key_counts;
        animation.report.reduction = Some(Reduction { keys_before, keys_after, error_mm: 1000.0 * curves.error_m });
        Some(curves)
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
}
