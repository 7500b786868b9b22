//! Joints outside a body that must move with it.

use anim_math::Vec3;
use anim_scene::Influence;
use muscle_space::{Bone, Follower};

use super::Layout;
use super::skin::Skin;
use crate::evidence::proportion;
use crate::probe::{Probe, best};
use crate::shape::Shape;

/// The one of `others` that rests where `joint` does, and is most like it in name.
pub(super) fn twin(probe: &Probe, joint: usize, others: impl Iterator<Item = usize>, within: f32) -> Option<usize> {
    let name = |joint: usize| probe.skeleton.name(joint).chars().take(100).collect::<String>();
    let at_its_place = others.filter(|&other| (probe.rest[other] - probe.rest[joint]).norm() <= within);
    best(at_its_place, |&other| strsim::normalized_levenshtein(&name(joint), &name(other)) as f32)
}

/// A joint above the hips that carries some of the body; rehung joints that are no bones; a second skeleton that carries clothes; and Unreal's `ik_` bones, which games read.
pub(super) fn find(probe: &Probe, skin: &Skin, Layout { bones, links, .. }: &Layout) -> Vec<Follower> {
    let skeleton = probe.skeleton;
    let tops = bones[Bone::Hips].into_iter().chain(links.iter().map(|&(top, _)| top));
    let mut is_of_body = vec![false; probe.rest.len()];
    tops.flat_map(|top| skeleton.subtree(top)).for_each(|joint| is_of_body[joint] = true);
    let body = || (0..is_of_body.len()).filter(|&joint| is_of_body[joint] && probe.is_joint(joint));
    let same_place = proportion::SAME_PLACE * Shape { bones, positions: &probe.rest }.leg_length();
    // A character that is not shown with this one is no part of it.
    let is_hidden = |joint: usize| probe.scene.hidden_roots.iter().any(|&root| skeleton.is_within(joint, root));
    let hidden = bones[Bone::Hips].is_some_and(is_hidden);

    let hips = bones[Bone::Hips].unwrap_or(0);

    let leader = |joint: usize| match ik_bone(skeleton.name(joint)) {
        Some(bone) => bones[bone],
        None if skin.is_carried_by(joint) && is_hidden(joint) == hidden => twin(probe, joint, body(), same_place),
        None => None,
    };
    let holds_body = |joint: usize| bones.mapped().any(|(_, bone)| skeleton.is_within(bone, joint));
    let outside = (0..is_of_body.len()).filter(|&joint| !is_of_body[joint] && probe.is_joint(joint));
    let twins = outside.filter_map(|joint| Some((joint, leader(joint)?))).filter(|&(joint, _)| !holds_body(joint));
    let rehung = links.iter().copied().filter(|&(joint, _)| bones.bone_of(joint).is_none());
    // A pedestal on the root is no part of the body, and stays.
    let carries_body =
        |above: usize| skin.is_carried_by(above) && (skin.is_shared_by(above) || skin.meets(above, hips));
    let carriers = skeleton.ancestors(hips).filter(|&above| carries_body(above) || holds_trunk(probe, above, hips));
    carriers
        .map(|above| (above, hips))
        .chain(rehung)
        .chain(twins)
        .map(|(joint, leader)| Follower { joint, leader })
        .collect()
}

/// Whether a rigid mesh hangs from a `joint`, and lies about the `hips`.
fn holds_trunk(probe: &Probe, joint: usize, hips: usize) -> bool {
    let lies_about_hips = |&holder: &usize| {
        let is_held = |own: &Influence| usize::from(own.joint) == holder && own.weight > 0.5;
        let vertices = probe.scene.meshes.iter().flat_map(|mesh| mesh.vertices());
        let offsets = vertices.filter(|(_, own)| own.iter().any(is_held)).map(|(place, _)| place - probe.rest[hips]);
        let (low, high) = offsets.fold((Vec3::repeat(f32::MAX), Vec3::repeat(f32::MIN)), |(low, high), offset| {
            (low.inf(&offset), high.sup(&offset))
        });
        low.max() < 0.0 && high.min() > 0.0
    };
    let mut holders =
        probe.skeleton.children(joint).iter().filter(|&&own| !probe.is_joint(own) && probe.carried[own] > 0);
    probe.is_joint(joint) && holders.any(lies_about_hips)
}

fn ik_bone(name: &str) -> Option<Bone> {
    match name.rsplit(':').next()?.to_ascii_lowercase().as_str() {
        "ik_foot_l" => Some(Bone::LeftFoot),
        "ik_foot_r" => Some(Bone::RightFoot),
        "ik_hand_l" => Some(Bone::LeftHand),
        "ik_hand_r" | "ik_hand_gun" => Some(Bone::RightHand),
        _ => None,
    }
}
