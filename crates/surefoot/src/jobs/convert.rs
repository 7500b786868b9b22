use anim_math::{FrameRate, Transform, Vec3, rotation};

use crate::error::Blame;
use crate::export::{Animation, Export};
use crate::report::{ClipReport, Report};
use crate::stages::rigging::find_rig;
use crate::{Error, Format, Output, Source};

/// What changes besides the format. By default nothing does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ConvertSettings {
    /// The result's frame rate, if not the source's.
    pub rate: Option<FrameRate>,
    /// Thin a glTF result's keys, so that nothing strays by more than this at human size.
    pub reduce_mm: Option<f32>,
}

/// Writes the same skeleton in another format, with every frame and the same poses. It need not be a humanoid.
pub fn convert(source: &Source, format: Format, settings: &ConvertSettings) -> Result<Output, Error> {
    let mut report = Report::default();
    let mut document =
        source.open_skeletal("a muscle clip, which `surefoot retarget` puts on a skeleton", &mut report)?;
    let chosen = source.any_animations_for(&document, format)?;
    let mut motions = Vec::new();
    for &index in &chosen {
        let mut motion = document.take_motion(index).blame(source.path())?;
        if document.gltf().is_some() {
            motion.name.clone_from(&document.animation_names()[index]);
        }
        motions.push(motion);
    }

    // Only a VRM animation needs the rig. Any other result takes no more than the units and the up axis from it.
    let detected = match find_rig(source, &document.scene, motions.first(), &mut Report::default()) {
        Err(error) if format == Format::Vrma || source.rig.is_some() => return Err(error),
        detected => detected.ok(),
    };
    let (up, unit) = match &detected {
        Some(detected) => (detected.axes.up.vector(), detected.axes.metres_per_unit),
        None => (document.scene.up.unwrap_or(Vec3::y()), document.scene.metres_per_unit.unwrap_or(1.0)),
    };
    let to_metres =
        Transform { rotation: rotation::arc(up, Vec3::y()), scale: Vec3::repeat(unit), ..Transform::default() };

    let mut animations = Vec::new();
    for mut motion in motions {
        if let Some(rate) = settings.rate {
            motion = motion.resampled(&document.scene.skeleton, rate).blame(source.path())?;
        }
        animations.push(Animation::new(motion));
    }
    let keeps_own_keys =
        document.gltf().is_some() && !format.holds_one_motion() && *settings == ConvertSettings::default();
    if let Some(file) = document.gltf_mut() {
        file.retain_animations(|index| keeps_own_keys && chosen.binary_search(&index).is_ok());
    }
    if keeps_own_keys {
        report.clips.extend(animations.drain(..).map(|animation| ClipReport::of_motion(&animation.motion)));
    }
    let rig = detected.as_ref().map(|detected| &detected.rig);
    Export { document: &document, rig, to_metres, format, reduce_mm: settings.reduce_mm }
        .write(animations, report)
        .blame(source.path())
}
