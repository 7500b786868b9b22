use anim_math::{Quat, Transform};
use anim_scene::{Joint, Motion, Scene, Skeleton};
use muscle_space::{Bone, Posture, Rig};

use crate::RetargetError;

/// A motion of `rig` on a skeleton of nothing but its bones, as VRM animations have it. That skeleton rests in
/// `t_pose` with no rotation on any joint, and only its hips translate. The eyes are left out.
pub fn on_bare_bones(rig: &Rig, t_pose: &Posture, motion: &Motion) -> Result<Scene, RetargetError> {
    motion.check_skeleton(rig.skeleton())?;
    let bones: Vec<Bone> = rig
        .bones()
        .mapped()
        .map(|(bone, _)| bone)
        .filter(|bone| !matches!(bone, Bone::LeftEye | Bone::RightEye))
        .collect();
    let parents: Vec<Option<Bone>> = bones.iter().map(|&bone| rig.bones().parent_of(bone)).collect();
    let joint = |(&bone, &parent): (&Bone, &Option<Bone>)| {
        let offset = t_pose.position(bone) - parent.map(|parent| t_pose.position(parent)).unwrap_or_default();
        Joint::new(
            bone.name(),
            bones.iter().position(|&other| Some(other) == parent),
            Transform::from_translation(offset),
        )
    };
    let mut scene = Scene::new(Skeleton::new(bones.iter().zip(&parents).map(joint).collect())?);
    scene.bone_hints = bones.iter().enumerate().map(|(joint, bone)| (bone.name().to_owned(), joint)).collect();

    let (mut joints, mut posture) = (rig.skeleton().rest_pose().to_vec(), rig.stance().clone());
    scene.motions.push(Motion::record(
        &motion.name,
        motion.rate(),
        motion.frame_count(),
        &scene.skeleton,
        |frame, pose| {
            motion.write_local_pose(rig.skeleton(), frame, &mut joints);
            rig.read_pose(&mut joints, &mut posture);
            pose[0].translation = posture.position(Bone::Hips);
            let turn = |bone| posture.turn(bone) * t_pose.turn(bone).inverse();
            for ((out, &bone), parent) in pose.iter_mut().zip(&bones).zip(&parents) {
                out.rotation = parent.map_or(Quat::identity(), turn).inverse() * turn(bone);
            }
        },
    )?);
    Ok(scene)
}
