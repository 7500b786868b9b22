//! Finished motions into a file of any format that we write.

use anim_math::{Side, Transform};
use anim_scene::{Keys, Motion, Skeleton};
use gltf_io::{AppendSettings, Gltf};
use muscle_space::{Bone, Rig};
use serde_json::{Value, json};

use crate::document::Document;
use crate::report::{ClipReport, FootstepReport, Reduction, Report};
use crate::{Cause, Format, Output};

/// A motion that is ready to be written.
#[derive(Clone, Debug)]
pub struct Animation {
    pub(crate) motion: Motion,
    /// What there is to say of it. Its name is the one that the animation gets.
    pub report: ClipReport,
}

impl Animation {
    pub(crate) fn new(motion: Motion) -> Self {
        Self { report: ClipReport::of_motion(&motion), motion }
    }

    pub(crate) fn with_footsteps(mut self, steps: impl IntoIterator<Item = (Side, f64)>) -> Self {
        let step = |(side, time_s): (Side, f64)| FootstepReport {
            foot: ["left", "right"][side.index()],
            time_s: (time_s * 1e4).round() / 1e4,
        };
        self.report.footsteps = Some(steps.into_iter().map(step).collect());
        self
    }

    fn extras(&self) -> Value {
        let ClipReport { footsteps: Some(footsteps), looping, speed_m_s, .. } = &self.report else {
            return Value::Null;
        };
        let mut extras = json!({"footsteps": footsteps, "loop": looping});
        if let Some(speed) = speed_m_s {
            extras["speed_m_s"] = ((f64::from(*speed) * 1e4).round() / 1e4).into();
        }
        extras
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
    pub reduce_mm: Option<f32>,
}

impl<'a> Export<'a> {
    pub(crate) fn new(document: &'a Document, rig: &'a Rig, format: Format) -> Self {
        Self { document, rig: Some(rig), to_metres: rig.description().to_model, format, reduce_mm: None }
    }

    pub(crate) fn check(&self) -> Result<(), Cause> {
        if self.format == Format::Vrm && !self.document.gltf().is_some_and(Gltf::is_vrm) {
            return Err(Cause::WrongKind { found: "no VRM", wanted: "one, for a .vrm result," });
        }
        Ok(())
    }

    /// The file with `animations`: among a glTF's own, or in place of any other file's.
    pub(crate) fn write(&self, mut animations: Vec<Animation>, mut report: Report) -> Result<Output, Cause> {
        self.check()?;
        let mut names = crate::Names::default();
        for animation in &mut animations {
            animation.report.name = names.unique(&animation.report.name);
            animation.motion.name.clone_from(&animation.report.name);
        }
        let bytes = match (self.format, &mut animations[..]) {
            (Format::Bvh, [only]) => {
                let layout = self.document.layout().with_hips(self.rig.and_then(|rig| rig.bones()[Bone::Hips]));
                bvh_io::write(&self.document.scene.skeleton, &only.motion, &layout)?.into_bytes()
            }
            (Format::Vrma, [only]) => {
                let rig =
                    self.rig.ok_or(Cause::WrongKind { found: "no humanoid", wanted: "one, for a .vrma result," })?;
                // A player takes a VRM's rest pose for its T-pose, even where ours is straighter.
                let mut t_pose = rig.stance().clone();
                if self.document.gltf().is_some_and(Gltf::is_vrm) {
                    rig.read_pose(&mut rig.skeleton().rest_pose().to_vec(), &mut t_pose);
                }
                let mut bare = retarget::on_bare_bones(rig, &t_pose, &only.motion)?;
                std::mem::swap(&mut only.motion, &mut bare.motions[0]);
                let mut file = Gltf::vrm_animation(&bare)?;
                self.append(&mut file, &bare.skeleton, Transform::default(), only)?;
                only.motion = bare.motions.remove(0);
                file.to_glb()?
            }
            (Format::Bvh | Format::Vrma, []) => return Err(Cause::NoMotion),
            (Format::Bvh | Format::Vrma, _) => return Err(Cause::SeveralMotions),
            (_, animations) => {
                let scene = &self.document.scene;
                let mut file =
                    self.document.gltf().cloned().map_or_else(|| Gltf::from_scene(scene, self.to_metres), Ok)?;
                animations
                    .iter_mut()
                    .try_for_each(|animation| self.append(&mut file, &scene.skeleton, self.to_metres, animation))?;
                if self.format == Format::Gltf { file.to_gltf().into_bytes() } else { file.to_glb()? }
            }
        };
        let (motions, clips): (_, Vec<_>) =
            animations.into_iter().map(|animation| (animation.motion, animation.report)).unzip();
        report.clips.extend(clips);
        Ok(Output { bytes, motions, report })
    }

    fn append(
        &self,
        file: &mut Gltf,
        skeleton: &Skeleton,
        mut to_human_size: Transform,
        animation: &mut Animation,
    ) -> Result<(), Cause> {
        to_human_size.scale /= self.rig.map_or(1.0, Rig::size);
        let (motion, mut settings) = (&animation.motion, AppendSettings::default());
        settings.extras = animation.extras();
        settings.keys = self.reduce_mm.map(|mm| Keys::thin(skeleton, motion, to_human_size, mm / 1000.0));
        let all =
            motion.tracks().iter().map(|track| track.translations.len() + track.rotations.len() + track.scales.len());
        animation.report.reduction = settings.keys.as_ref().map(|keys| Reduction {
            keys_before: all.sum(),
            keys_after: keys.count(),
            error_mm: 1000.0 * keys.error_m(),
        });
        animation.report.replaces = file.find_animation(&motion.name).is_some();
        Ok(file.append(motion, &settings)?)
    }
}
