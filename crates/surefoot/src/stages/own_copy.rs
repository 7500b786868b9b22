//! The stages of a motion that is written back on its own skeleton, as by `convert` and `clean`.

use crate::export::Animation;
use anim_math::{Transform, Vec3};
use anim_scene::Motion;
use anim_scene::NoteCode;
use contact_detect::Contacts;
use gltf_io::OtherChannels;
use muscle_space::Rig;

use crate::document::Document;
use crate::notes::Notes;
use crate::{Cause, Format};

/// A floor this near to y = 0 is there but for a capture's error, at human size.
const ON_ZERO_M: f32 = 0.04;

/// What a glTF's animation holds besides its joints' motion, if a result in `format` can keep it. `None` is a result on
/// another skeleton.
pub(crate) fn other_channels(
    document: &Document,
    animation: usize,
    format: Option<Format>,
    notes: &mut Notes,
) -> Option<OtherChannels> {
    let file = document.gltf()?;
    let others = file.other_channels(animation).ok()?;
    if format.is_some_and(|format| format.keeps_a_gltf() || format == Format::Vrma && file.is_vrm_animation()) {
        return Some(others);
    }
    let name = &document.animation_names()[animation];
    // In another file, morphs go by their names.
    let lost = others.count().saturating_sub(file.named_morph_channels(animation));
    if lost > 0 {
        let text = format!("{name:?} has {lost} morph or pointer channels, which the result can't hold");
        notes.add(NoteCode::ChannelsDropped, text);
    }
    None
}

/// Gives the edited `copy` of an animation what that held besides its joints' motion. It begins `skipped_s` later.
pub(crate) fn carry_over(
    document: &Document,
    (animation, skipped_s): (usize, f64),
    format: Format,
    copy: &mut Animation,
    notes: &mut Notes,
) -> Result<(), Cause> {
    copy.others = other_channels(document, animation, Some(format), notes).map(|others| others.later(skipped_s));
    if copy.others.is_none() {
        copy.morphs = document.morphs(animation, &copy.motion, skipped_s)?;
    }
    Ok(())
}

/// A VRM stands on y = 0, so a motion that is to become a VRMA is put there. One that is a VRMA already is left.
pub(crate) fn on_vrm_floor(
    document: &Document,
    rig: &Rig,
    motion: Motion,
    contacts: &Contacts,
    notes: &mut Notes,
) -> Result<Motion, Cause> {
    let floor_m = contact_detect::survey(&foot_clean::feet_of(rig, &motion)?, contacts).floor_height_m;
    if floor_m.abs() < ON_ZERO_M * rig.size() || document.gltf().is_some_and(gltf_io::Gltf::is_vrm_animation) {
        return Ok(motion);
    }
    notes.add(
        NoteCode::FloorMoved,
        format!("its floor is at {floor_m:.2} m, and a VRMA's is at 0, so it is moved there; another format keeps it"),
    );
    let (skeleton, to_model) = (rig.skeleton(), rig.description().to_model);
    let shift = to_model.inverse_point(Vec3::y() * -floor_m);
    let shifted = |frame, pose: &mut [Transform]| {
        motion.write_local_pose(skeleton, frame, pose);
        (0..pose.len())
            .filter(|&joint| skeleton.parent(joint).is_none())
            .for_each(|root| pose[root].translation += shift);
    };
    Ok(Motion::record(&motion.name, motion.rate(), motion.frame_count(), skeleton, shifted)?)
}
