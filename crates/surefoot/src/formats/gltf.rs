use anim_math::{FrameRate, Transform};
use anim_scene::Morphs;
use anim_scene::curves::{Curves, Quaternions};
use anim_scene::{Motion, Skeleton};
use gltf_io::{AppendSettings, Gltf};
use muscle_space::Bone;
use serde_json::{Value, json};

use crate::document::{Content, Document, Origin};
use crate::export::{Animation, Export};
use crate::report::ClipReport;
use crate::{Cause, Source};

pub(super) fn read(source: &Source) -> Result<Content, Cause> {
    let file = if source.is_in_memory() {
        Gltf::read_with(&source.file.bytes, |relative| source.linked(relative))?
    } else {
        Gltf::read(&source.file.bytes, &source.folder())?
    };
    Ok(Document::new(file.scene(), file, source.file.stem()).into())
}

impl Origin for Gltf {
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

pub(super) fn write_binary(export: &Export, animations: &mut [Animation]) -> Result<Vec<u8>, Cause> {
    Ok(with_animations(export, animations)?.into_glb()?)
}

pub(super) fn write_text(export: &Export, animations: &mut [Animation]) -> Result<Vec<u8>, Cause> {
    Ok(with_animations(export, animations)?.to_gltf().into_bytes())
}

/// A glTF's own file, or a new one for a skeleton of another format.
fn with_animations(export: &Export, animations: &mut [Animation]) -> Result<Gltf, Cause> {
    let scene = &export.document.scene;
    let mut file = export.document.gltf().cloned().map_or_else(|| Gltf::from_scene(scene, export.to_metres), Ok)?;
    for animation in &mut *animations {
        export.constrain(&mut animation.motion)?;
        append(export, &mut file, (&scene.skeleton, export.to_metres), animation)?;
    }
    if let Some(rig) = export.rig.filter(|_| export.is_new_motion) {
        let tops = rig.bones()[Bone::Hips].into_iter().chain(rig.loose_joints().iter().map(|&(joint, _)| joint));
        let tops: Vec<usize> = tops.collect();
        let skeleton = &scene.skeleton;
        let is_of_body =
            |joint| tops.iter().any(|&top| skeleton.is_within(joint, top) || skeleton.is_within(top, joint));
        file.key_alike(&Vec::from_iter(animations.iter().map(|animation| animation.motion.name.as_str())), is_of_body);
    }
    Ok(file)
}

/// Adds a motion of a skeleton, which comes with the transform that takes it to metres.
pub(super) fn append(
    export: &Export,
    file: &mut Gltf,
    (skeleton, to_metres): (&Skeleton, Transform),
    animation: &mut Animation,
) -> Result<(), Cause> {
    let mut settings = AppendSettings::default();
    settings.curves = export.reduce(animation, to_metres, |motion, to_metres, tolerance_m| {
        Curves::fit(skeleton, motion, to_metres, tolerance_m, &Quaternions)
    });
    let Animation { motion, others, morphs, report, .. } = animation;
    settings.extras = extras(report);
    settings.others = others.clone();
    settings.morphs.clone_from(morphs);
    report.replaces = file.find_animation(&motion.name).is_some();
    Ok(file.append(motion, &settings)?)
}

fn extras(report: &ClipReport) -> Value {
    let ClipReport { footsteps: Some(footsteps), events, looping, speed_m_s, .. } = report else {
        return Value::Null;
    };
    let mut extras = json!({"footsteps": footsteps, "loop": looping});
    if !events.is_empty() {
        extras["events"] = json!(events);
    }
    if let Some(speed) = speed_m_s {
        extras["speed_m_s"] = ((f64::from(*speed) * 1e4).round() / 1e4).into();
    }
    extras
}
