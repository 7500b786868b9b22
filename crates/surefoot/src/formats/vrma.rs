use anim_math::Transform;
use gltf_io::Gltf;

use crate::Cause;
use crate::export::{Animation, Export};

pub(super) fn write(export: &Export, animation: &mut Animation) -> Result<Vec<u8>, Cause> {
    // A VRMA stays its own file, with its rest pose, its expressions and its gaze.
    if let Some(own) = export.document.gltf().filter(|file| file.is_vrm_animation()) {
        let mut file = own.clone();
        file.retain_animations(|_| false);
        super::gltf::append(export, &mut file, (own.skeleton(), export.to_metres), animation)?;
        return Ok(file.into_glb()?);
    }
    let rig = export.rig.ok_or(Cause::WrongKind { found: "no humanoid", wanted: "one, for a .vrma result," })?;
    // A player takes a VRM's rest pose for its T-pose, even where ours is straighter.
    let mut t_pose = rig.stance().clone();
    if export.document.gltf().is_some_and(Gltf::is_vrm) {
        rig.read_pose(&mut rig.skeleton().rest_pose().to_vec(), &mut t_pose);
    }
    let bare = retarget::on_bare_bones(rig, &t_pose, &animation.motion)?;
    let (mut file, motion) = Gltf::vrm_animation(&bare, &bare.motions[0], &animation.morphs)?;
    let skeleton = file.skeleton().clone();
    let mut on_bones =
        Animation { reduce: animation.reduce, report: animation.report.clone(), ..Animation::new(motion) };
    super::gltf::append(export, &mut file, (&skeleton, Transform::default()), &mut on_bones)?;
    animation.report = on_bones.report;
    Ok(file.into_glb()?)
}
