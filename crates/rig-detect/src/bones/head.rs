//! Which joints lead to the head.

use crate::evidence::{naming, proportion};
use crate::names::Role;
use crate::probe::{Probe, best};

/// The joint that leaves the upper spine towards the head.
pub(super) fn head_branch(probe: &Probe, hips: usize, arms: [[usize; 3]; 2]) -> Option<usize> {
    let chest = probe.fork(arms[0][0], arms[1][0])?;
    let trunk = probe.distance(hips, arms[0][0]);
    let stems = [chest].into_iter().chain(probe.skeleton.parent(chest).filter(|&parent| parent > hips));
    let leads_to_arm = |joint| arms.iter().any(|arm| probe.skeleton.is_within(arm[0], joint));
    let branches = stems
        .flat_map(|stem| probe.children(stem))
        .filter(|&joint| !leads_to_arm(joint) && !probe.names[joint].is_decoy);
    let score = |&branch: &usize| {
        let joints = probe.skeleton.subtree(branch);
        let is_named = joints
            .iter()
            .take(proportion::MOST_NECK_JOINTS)
            .any(|&joint| probe.names[joint].is(Role::Head) || probe.names[joint].is(Role::Neck));
        // The head is on the midline, and further from the hips than the chest is.
        let tip = down_to_head(probe, branch).last().copied().unwrap_or(branch);
        let aside = (probe.distance(tip, arms[0][0]) - probe.distance(tip, arms[1][0])).abs();
        let rise = probe.distance(hips, tip) - probe.distance(hips, chest);
        naming::HEAD_REWARD * f32::from(is_named)
            + f32::from(probe.is_skinned[branch])
            + (proportion::RISE_REWARD * rise / trunk).min(proportion::MOST_RISE_REWARD)
            - proportion::OFF_MIDLINE_COST * aside / trunk
    };
    best(branches, score).filter(|branch| score(branch) > proportion::LEAST_HEAD_SCORE)
}

/// The chain from `branch` to the head, which is its last joint.
pub(super) fn down_to_head(probe: &Probe, branch: usize) -> Vec<usize> {
    let named = probe.skeleton.subtree(branch).into_iter().find(|&joint| probe.names[joint].is(Role::Head));
    if let Some(head) = named.filter(|&head| probe.between(branch, head).len() < proportion::MOST_NECK_JOINTS) {
        return vec![head];
    }
    let scale =
        probe.reach[branch].max(probe.skeleton.parent(branch).map_or(0.0, |parent| probe.distance(parent, branch)));
    let mut chain = vec![branch];
    loop {
        let joint = chain[chain.len() - 1];
        let is_stub = |child: usize| {
            probe.reach[child] == 0.0
                && probe.distance(joint, child) < proportion::LONGEST_STUB * scale
                && !probe.is_animated(child)
        };
        let leads_on = |&child: &usize| !is_stub(child) && !probe.names[child].is_decoy && !probe.names[child].is_tip;
        match probe.children(joint).filter(leads_on).collect::<Vec<_>>()[..] {
            [only] if !probe.names[only].is(Role::Jaw) && chain.len() < proportion::MOST_NECK_JOINTS => {
                chain.push(only)
            }
            _ => break,
        }
    }
    if let [.., neck, head, last] = chain[..]
        && probe.reach[last] == 0.0
    {
        let is_still = probe.is_animated(head) && !probe.is_animated(last);
        let is_skull_long = !probe.is_animated(last)
            && probe.distance(head, last) > proportion::LEAST_SKULL * probe.distance(neck, head);
        if is_still || is_skull_long || !probe.is_skinned[last] {
            chain.pop();
        }
    }
    chain
}
