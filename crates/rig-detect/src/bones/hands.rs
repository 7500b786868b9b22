//! Fingers, with up to three segments each.

use anim_math::Side;
use muscle_space::{Bone, BoneMap};

use crate::evidence::proportion;
use crate::names::Role;
use crate::probe::{Probe, best};

const MIDDLE: usize = 2;

pub(super) fn find_fingers(probe: &Probe, bones: &BoneMap, side: Side, found: &mut BoneMap) {
    let [.., Some(elbow), Some(hand)] = Bone::arm(side).map(|bone| bones[bone]) else { return };
    let chains = chains(probe, hand, probe.distance(elbow, hand));
    let finger_of = |&joint: &usize| (0..5).find(|&finger| probe.names[joint].is(Role::Finger(finger)));
    let named = |chain: &Vec<usize>| chain.iter().find_map(finger_of);
    let mut fingers: Vec<(usize, &Vec<usize>)> =
        chains.iter().filter_map(|chain| Some((named(chain)?, chain))).collect();
    let unnamed: Vec<&Vec<usize>> = chains.iter().filter(|chain| chain.len() > 1 && named(chain).is_none()).collect();
    match unnamed[..] {
        _ if fingers.is_empty() => fingers = by_place(probe, hand, &chains),
        // It stands for the fingers that have no chain of their own.
        [merged] if fingers.iter().all(|&(finger, _)| finger < MIDDLE) => fingers.push((MIDDLE, merged)),
        _ => {}
    }
    // A capture's lone stub only marks where the hand points. Played as a finger, it would stick out from the others.
    if !probe.is_modelled && matches!(&fingers[..], [(_, chain)] if chain.len() == 1) {
        return;
    }
    for (finger, chain) in fingers.into_iter().rev() {
        let mut segments = segments(probe, hand, chain, finger == 0).into_iter();
        Bone::fingers(side)[finger].into_iter().for_each(|bone| found[bone] = segments.next());
    }
}

/// Each unbranched run of joints that ends in a fingertip.
fn chains(probe: &Probe, hand: usize, forearm: f32) -> Vec<Vec<usize>> {
    let is_digit = |joint: usize| {
        let name = &probe.names[joint];
        probe.is_joint(joint) && !name.is_decoy && !name.is_twist && !is_ornament(probe, hand, joint)
    };
    let branches = |joint| probe.children(joint).filter(|&child| is_digit(child)).count();
    let tips =
        probe.skeleton.subtree(hand).into_iter().skip(1).filter(|&joint| is_digit(joint) && branches(joint) == 0);
    let chain = |tip: usize| {
        let above = probe.skeleton.ancestors(tip).take_while(|&joint| joint != hand && branches(joint) == 1);
        // A joint on the wrist itself is no knuckle.
        let mut chain: Vec<usize> = [tip]
            .into_iter()
            .chain(above)
            .filter(|&joint| probe.distance(hand, joint) > proportion::NEAREST_KNUCKLE * forearm)
            .collect();
        chain.reverse();
        chain
    };
    let is_held = |tip: usize| probe.between(hand, tip).into_iter().any(|joint| !is_digit(joint));
    tips.filter(|&tip| !is_held(tip)).map(chain).filter(|chain| !chain.is_empty()).collect()
}

/// Whether a joint only marks the place of a ring or a socket. It moves no skin, and nothing hangs from it.
fn is_ornament(probe: &Probe, hand: usize, joint: usize) -> bool {
    let is_leaf = |joint: usize| probe.children(joint).next().is_none();
    let Some(parent) = probe.skeleton.parent(joint).filter(|_| is_leaf(joint) && probe.carried[joint] == 0) else {
        return false;
    };
    let hangs_beside_finger =
        parent != hand && probe.children(parent).any(|other| !is_leaf(other) || probe.carried[other] > 0);
    hangs_beside_finger || probe.carried[parent] > 0 && !probe.is_skinned[joint]
}

/// The thumb ends nearest to the wrist, and the fingers follow in order of their distance from it.
fn by_place<'a>(probe: &Probe, hand: usize, chains: &'a [Vec<usize>]) -> Vec<(usize, &'a Vec<usize>)> {
    let mut chains: Vec<&Vec<usize>> = chains.iter().filter(|chain| chain.len() > 1).collect();
    let knuckle = |chain: &Vec<usize>| segments(probe, hand, chain, false).first().copied().unwrap_or(chain[0]);
    let Some(thumb) = best(chains.iter().copied(), |chain| -probe.distance(hand, knuckle(chain)))
        .filter(|_| (2..=5).contains(&chains.len()))
    else {
        return Vec::new();
    };
    let from_thumb =
        |chain: &Vec<usize>| if std::ptr::eq(chain, thumb) { -1.0 } else { probe.distance(thumb[1], knuckle(chain)) };
    chains.sort_by(|a, b| from_thumb(a).total_cmp(&from_thumb(b)));
    chains.into_iter().enumerate().collect()
}

/// The chain without its palm bones and its tip.
fn segments(probe: &Probe, hand: usize, chain: &[usize], is_thumb: bool) -> Vec<usize> {
    let mut joints: Vec<usize> = chain
        .iter()
        .copied()
        .filter(|&joint| !probe.names[joint].is_tip && (is_thumb || !probe.names[joint].is_palm))
        .collect();
    while joints.len() > 3 {
        let lengths: Vec<f32> = joints.windows(2).map(|pair| probe.distance(pair[0], pair[1])).collect();
        // A palm bone starts near the wrist. A linking helper starts beyond the joint that it leads to.
        let from_wrist = probe.distance(hand, joints[0]);
        let is_palm =
            !is_thumb && from_wrist < proportion::FURTHEST_PALM_BONE * (from_wrist + lengths.iter().sum::<f32>());
        let is_link = !probe.is_modelled
            && !probe.is_animated(joints[0])
            && probe.distance(hand, joints[1]) < proportion::LEAST_KNUCKLE_GAIN * from_wrist;
        joints.remove(if is_palm || is_link { 0 } else { joints.len() - 1 });
    }
    joints
}
