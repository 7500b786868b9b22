//! Hips, spine, shoulders and head, once the limbs are known.

use super::head::{down_to_head, head_branch};
use anim_math::{Side, Vec3};
use muscle_space::Bone::{self, *};
use muscle_space::{BoneMap, Limb};

use super::limbs::Limbs;
use crate::evidence::proportion;
use crate::names::Role;
use crate::probe::{Probe, best};

pub(super) fn assemble(probe: &Probe, limbs: Limbs) -> BoneMap {
    let mut bones = BoneMap::default();
    for limb in Limb::ALL {
        limb.bones().into_iter().zip(limbs.chain(limb)).for_each(|(bone, joint)| bones[bone] = Some(joint));
    }
    let Some(arm_fork) = probe.fork(limbs.arms[0][0], limbs.arms[1][0]) else { return bones };
    let Some(fork) = probe.fork(limbs.legs[0][0], limbs.legs[1][0]).and_then(|legs| probe.fork(legs, arm_fork)) else {
        return bones;
    };
    // 3ds Max's Biped hangs the thighs from the spine, and the clavicles from the neck.
    let is = |joint: usize, role| probe.names[joint].is(role);
    let hips =
        probe.skeleton.parent(fork).filter(|&parent| is(fork, Role::Spine) && is(parent, Role::Hips)).unwrap_or(fork);
    let chest =
        probe.skeleton.parent(arm_fork).filter(|&parent| is(arm_fork, Role::Neck) && parent > hips).unwrap_or(arm_fork);
    bones[Hips] = Some(hips);

    let neck = head_branch(probe, fork, limbs.arms).map_or(Vec::new(), |branch| down_to_head(probe, branch));
    bones[Head] = neck.last().copied();
    let chest = bones[Head].and_then(|head| probe.fork(head, chest)).unwrap_or(chest);
    bones[Neck] = bones[Head].and_then(|head| probe.between(chest, head).first().copied());
    let mut spine = probe.between(hips, chest);
    spine.push(chest);
    assign_spine(probe, &spine, &mut bones);

    for (side, arm) in Side::BOTH.into_iter().zip(limbs.arms) {
        // The clavicle is the last joint that is clearly short of the upper arm, unless a name says otherwise.
        let is_clear = |&joint: &usize| {
            probe.distance(joint, arm[0]) > proportion::SHORTEST_CLAVICLE * probe.distance(arm[0], arm[1])
        };
        let stem = probe.between(arm_fork, arm[0]).into_iter().filter(is_clear).rev();
        let collar = |joint: usize| probe.names[joint].roles == [Role::Shoulder];
        bones[LeftShoulder.on(side)] =
            best(stem, |&joint| f32::from(collar(joint)) + f32::from(is(joint, Role::Shoulder)));
    }
    bones
}

/// The top joint must be mapped, since the arms and the neck hang from it.
fn assign_spine(probe: &Probe, spine: &[usize], bones: &mut BoneMap) {
    // A joint that never turns, such as one that only links the hips to the spine, is the first to be left out.
    let mut spine = spine.to_vec();
    let top = spine.len() - 1;
    if spine.iter().any(|&joint| probe.is_animated(joint)) && !probe.is_modelled {
        let still = spine[..top].iter().take_while(|&&joint| !probe.is_animated(joint)).count();
        spine.drain(..still.min(spine.len().saturating_sub(3)));
    }
    bones[Spine] = spine.first().copied();
    match spine[..] {
        [_, chest] => bones[Chest] = Some(chest),
        [first, ref middle @ .., last] => {
            bones[Chest] = best(middle.iter().copied(), |&joint| {
                -(probe.distance(first, joint) - probe.distance(joint, last)).abs()
            });
            bones[UpperChest] = Some(last);
        }
        _ => {}
    }
}

/// Eyes and jaw by name. Without names, a face of just two mirrored joints has eyes.
pub(super) fn find_face(probe: &Probe, bones: &BoneMap, found: &mut BoneMap) {
    let [Some(head), Some(left), Some(right)] = [Head, LeftUpperArm, RightUpperArm].map(|bone| bones[bone]) else {
        return;
    };
    let face: Vec<usize> =
        probe.skeleton.subtree(head).into_iter().skip(1).filter(|&joint| probe.is_joint(joint)).collect();
    let leftness =
        |joint: usize| probe.mean(|pose: &[Vec3]| (pose[joint] - pose[head]).dot(&(pose[left] - pose[right])));
    // MakeHuman links each to the head through a helper of the same name, so the deepest one is meant.
    let is = |joint: usize, role| probe.names[joint].is(role);
    let innermost = |role| {
        face.iter()
            .copied()
            .filter(move |&joint| is(joint, role) && !probe.children(joint).any(|child| is(child, role)))
    };
    found[Bone::Jaw] = innermost(Role::Jaw).next();
    let mut eyes: Vec<usize> = innermost(Role::Eye).collect();
    if face.len() == 2
        && face.iter().all(|&joint| probe.names[joint].roles.is_empty() && probe.skeleton.parent(joint) == Some(head))
    {
        eyes = face;
    }
    if let [a, b] = eyes[..]
        && probe.distance(a, b) > 0.0
    {
        (found[LeftEye], found[RightEye]) =
            if leftness(a) > leftness(b) { (Some(a), Some(b)) } else { (Some(b), Some(a)) };
    }
}
