use anim_math::{Transform, Vec3, rotation};

use crate::error::Blame;
use crate::export::{Animation, Export};
use crate::report::Report;
use crate::stages::own_copy;
use crate::stages::rigging::find_rig;
use crate::{Cause, Error, Format, Output, Source};

/// Writes the same skeleton in another format, with every frame and the same poses. It need not be a humanoid.
pub fn convert(source: &Source, format: Format) -> Result<Output, Error> {
    let mut report = Report::default();
    let mut document =
        source.open_skeletal("a muscle clip, which `surefoot retarget` puts on a skeleton", &mut report)?;
    let chosen = source.any_animations_for(&document, format)?;
    let mut motions = Vec::new();
    for &index in &chosen {
        let mut motion = source.take_motion(&mut document, index, &mut report)?;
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

    let rig = detected.as_ref().map(|detected| &detected.rig);
    let mut animations = Vec::new();
    for (&index, mut motion) in chosen.iter().zip(motions) {
        let mut notes = report.about(source.path());
        if let Some(rate) = source.options.fps {
            // The file's own curves know nothing of a rate that the user has given it.
            let resampled = match source.options.source_fps {
                Some(_) => motion.resampled(&document.scene.skeleton, rate).map_err(Cause::from),
                None => document.resampled(&motion, index, rate),
            };
            motion = resampled.blame(source.path())?;
        }
        if let Some(rig) = rig.filter(|_| format == Format::Vrma) {
            let contacts = retarget::find_contacts(rig, &motion, &Default::default()).blame(source.path())?;
            motion = own_copy::on_vrm_floor(&document, rig, motion, &contacts, &mut notes).blame(source.path())?;
        }
        let mut copy =
            Animation { is_bare: source.options.no_mesh, reduce: source.options.reduce, ..Animation::new(motion) };
        own_copy::carry_over(&document, (index, 0.0), format, &mut copy, &mut notes).blame(source.path())?;
        animations.push(copy);
    }

    if let Some(file) = document.gltf_mut() {
        // A glTF whose timing stays keeps its own keys.
        let options = &source.options;
        let keeps_keys =
            format.keeps_a_gltf() && options.fps.or(options.source_fps).is_none() && options.reduce.is_none();
        file.retain_animations(|index| keeps_keys && chosen.binary_search(&index).is_ok());
        if keeps_keys {
            report.clips = animations.drain(..).map(|animation| animation.report).collect();
        }
    }
    let export = Export { document: &document, rig, to_metres, format, is_new_motion: false, keeps_takes: false };
    export.write(animations, report, source.path())
}
