//! The search for two legs and two arms.
//!
//! Every chain of three joints is scored as a limb, limbs are paired with their mirror images, and pairs are tried
//! together as a body. Scores are rough log-likelihoods, so they add.

use std::collections::BTreeMap;

use anim_math::{Vec3, rotation};
use muscle_space::{BoneMap, Limb};

use super::{head, role};
use crate::evidence::{movement, naming, proportion};
use crate::names::Role;
use crate::probe::{Probe, best};

/// How many twist or helper joints may lie within one segment.
const MOST_SKIPPED: usize = 3;
const MOST_CHAINS: usize = 500;
const MOST_PAIRS_PER_FORK: usize = 10;
const MOST_PAIRS: usize = 100;
/// An upper joint, a hinge and an end.
pub(super) type Chain = [usize; 3];

/// Neither pair is sorted into left and right yet.
#[derive(Clone, Copy)]
pub(super) struct Limbs {
    pub legs: [Chain; 2],
    pub arms: [Chain; 2],
}

impl Limbs {
    /// Those of a map, if each is one chain and the arms hang from a spine that rises from the legs.
    pub(super) fn of(probe: &Probe, bones: &BoneMap) -> Option<Self> {
        let chain = |limb: Limb| {
            let [upper, hinge, end] = limb.bones().map(|bone| bones[bone]);
            let chain = [upper?, hinge?, end?];
            chain.windows(2).all(|pair| probe.skeleton.is_within(pair[1], pair[0])).then_some(chain)
        };
        let legs = [chain(Limb::LeftLeg)?, chain(Limb::RightLeg)?];
        let arms = [chain(Limb::LeftArm)?, chain(Limb::RightArm)?];
        let [pelvis, chest] = [legs, arms].map(|[left, right]| probe.fork(left[0], right[0]));
        (probe.fork(pelvis?, chest?)? != chest?).then_some(Self { legs, arms })
    }

    /// A leg of three segments ends at its hock, so that the third goes with the foot and keeps its angle to the
    /// ground. An arm ends at the joint that carries the hand's skin.
    pub(super) fn with_true_ends(mut self, probe: &Probe) -> Self {
        for [_, knee, ankle] in self.legs.iter_mut().filter(|_| probe.is_modelled) {
            let is_hock = |&joint: &usize| {
                let (along, aside) = place_in_bone(probe, *knee, joint, *ankle);
                proportion::HOCK_PLACES.contains(&along) && aside > proportion::LEAST_HOCK_ASIDE
            };
            *ankle = probe.between(*knee, *ankle).into_iter().find(is_hock).unwrap_or(*ankle);
        }
        for [.., hand] in &mut self.arms {
            let carries_more =
                |&next: &usize| probe.names[next].is(Role::Hand) && probe.carried[next] > probe.carried[*hand];
            *hand = probe.children(*hand).find(carries_more).unwrap_or(*hand);
        }
        self
    }
}

#[derive(Clone, Copy)]
struct Candidate {
    chain: Chain,
    lengths: [f32; 2],
    score: f32,
}

#[derive(Clone, Copy)]
struct Pair {
    chains: [Chain; 2],
    fork: usize,
    length: f32,
    width: f32,
    score: f32,
}

/// `given` holds the bones that the user has fixed.
pub(super) fn find(probe: &Probe, given: &BoneMap) -> Option<Limbs> {
    let candidates = candidates(probe);
    let [legs, arms] = [Limb::LeftLeg, Limb::LeftArm].map(|limb| pairs(probe, &candidates, limb, given));
    let bodies = legs
        .iter()
        .flat_map(|legs| arms.iter().filter_map(move |arms| Some((legs, arms, body_score(probe, legs, arms)?))));
    let (legs, arms, _) = best(bodies, |(legs, arms, score)| legs.score + arms.score + score)?;
    Some(Limbs { legs: legs.chains, arms: arms.chains })
}

fn candidates(probe: &Probe) -> Vec<Candidate> {
    let above = |joint| probe.skeleton.ancestors(joint).take(MOST_SKIPPED + 1);
    let ends = (0..probe.rest.len()).filter(|&joint| probe.is_joint(joint));
    let chains =
        ends.flat_map(|end| above(end).flat_map(move |hinge| above(hinge).map(move |upper| [upper, hinge, end])));
    chains.filter_map(|chain| candidate(probe, chain)).collect()
}

fn candidate(probe: &Probe, chain: Chain) -> Option<Candidate> {
    let [upper, hinge, end] = chain;
    let lengths = [probe.distance(upper, hinge), probe.distance(hinge, end)];
    if !proportion::POSSIBLE_SEGMENTS.contains(&(lengths[0] / lengths[1])) {
        return None;
    }
    let mut score = proportion::LENGTH_REWARD * (lengths[0] + lengths[1]).ln()
        + proportion::SEGMENTS.plausibility(lengths[0] / lengths[1]);
    for ((top, bottom), length) in [(upper, hinge), (hinge, end)].into_iter().zip(lengths) {
        // A bone keeps its length. One that doesn't has a real joint inside it.
        score -= (movement::STRETCH_COST * probe.spread(|pose| (pose[top] - pose[bottom]).norm()) / length)
            .min(movement::MOST_STRETCH_COST);
        score -= probe.between(top, bottom).into_iter().map(|joint| skip_cost(probe, top, joint, bottom)).sum::<f32>();
    }
    let bend =
        probe.spread(|pose| rotation::angle_between_directions(pose[hinge] - pose[upper], pose[end] - pose[hinge]));
    score += (movement::BEND_REWARD * bend).min(movement::MOST_BEND_REWARD)
        + proportion::END_CHILD_REWARD * probe.children(end).take(2).count() as f32;
    score -= naming::UNSKINNED_COST * chain.iter().filter(|&&joint| !probe.is_skinned[joint]).count() as f32;
    Some(Candidate { chain, lengths, score })
}

/// How far along the bone from `top` to `bottom` a joint lies, and how far beside it, in that bone's lengths.
fn place_in_bone(probe: &Probe, top: usize, joint: usize, bottom: usize) -> (f32, f32) {
    let placed = |pose: &[Vec3]| {
        let (bone, to_joint) = (pose[bottom] - pose[top], pose[joint] - pose[top]);
        (to_joint.dot(&bone) / bone.norm_squared(), to_joint.cross(&bone).norm() / bone.norm_squared())
    };
    (probe.mean(|pose| placed(pose).0), probe.mean(|pose| placed(pose).1))
}

/// What it costs to believe that `joint` is only a helper inside the bone from `top` to `bottom`.
fn skip_cost(probe: &Probe, top: usize, joint: usize, bottom: usize) -> f32 {
    let (along, aside) = place_in_bone(probe, top, joint, bottom);
    let place = match along {
        _ if probe.names[joint].is_twist => 0.0,
        _ if !proportion::BETWEEN_ENDS.contains(&along) => proportion::SKIP_AT_END_COST,
        _ if proportion::MIDDLE.contains(&along) => proportion::SKIP_IN_MIDDLE_COST,
        _ => proportion::SKIP_ELSEWHERE_COST,
    };
    let branches = probe.children(joint).filter(|&child| probe.reach[child] > 0.0).count() > 1;
    place + proportion::SKIP_ASIDE_COST * aside + proportion::SKIP_FORK_COST * f32::from(branches)
}

fn pairs(probe: &Probe, candidates: &[Candidate], limb: Limb, given: &BoneMap) -> Vec<Pair> {
    let named = |candidate: &Candidate| {
        let evidence = |(joint, bone): (usize, muscle_space::Bone)| {
            let is_given = [bone, bone.mirrored()].iter().any(|&bone| given[bone] == Some(joint));
            probe.names[joint].evidence(role(bone)) + naming::GIVEN_REWARD * f32::from(is_given)
        };
        Candidate {
            score: candidate.score + candidate.chain.into_iter().zip(limb.bones()).map(evidence).sum::<f32>(),
            ..*candidate
        }
    };
    let mut candidates: Vec<Candidate> =
        candidates.iter().map(named).filter(|candidate| candidate.score.is_finite()).collect();
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
    candidates.truncate(MOST_CHAINS);

    let mut pairs: Vec<Pair> = candidates
        .iter()
        .enumerate()
        .flat_map(|(index, a)| candidates[..index].iter().filter_map(|b| pair(probe, a, b)))
        .collect();
    pairs.sort_by(|a, b| b.score.total_cmp(&a.score));
    // Variations on the legs must not crowd the arms out.
    let mut counts = BTreeMap::new();
    pairs.retain(|pair| *counts.entry(pair.fork).and_modify(|count| *count += 1).or_insert(1) <= MOST_PAIRS_PER_FORK);
    pairs.truncate(MOST_PAIRS);
    pairs
}

fn pair(probe: &Probe, a: &Candidate, b: &Candidate) -> Option<Pair> {
    let segments = [0, 1].map(|segment| (a.lengths[segment], b.lengths[segment]));
    if segments.iter().any(|&(a, b)| a.max(b) > a.min(b) * proportion::MOST_UNLIKE.exp()) {
        return None;
    }
    let uppers = [a.chain[0], b.chain[0]];
    let fork = probe.fork(uppers[0], uppers[1]).filter(|fork| !uppers.contains(fork))?;
    let unlike = segments.map(|(a, b)| (a / b).ln().abs());
    let length = (a.lengths[0] + a.lengths[1] + b.lengths[0] + b.lengths[1]) / 2.0;
    let depths = [a, b].map(|limb| limb.chain.map(|joint| probe.between(fork, joint).len()));
    let stem = (probe.distance(fork, uppers[0]) + probe.distance(fork, uppers[1])) / 2.0;
    let sides = match uppers.map(|joint| probe.names[joint].side) {
        [Some(a), Some(b)] if a == b => naming::SAME_SIDE_SCORE,
        _ => 0.0,
    };
    let score = a.score + b.score + sides
        - proportion::UNLIKE_COST * (unlike[0] + unlike[1])
        - proportion::UNLIKE_DEPTH_COST * f32::from(depths[0] != depths[1])
        - proportion::LONG_STEM_COST * (stem / length - proportion::LONGEST_STEM).max(0.0);
    Some(Pair { chains: [a.chain, b.chain], fork, length, width: probe.distance(uppers[0], uppers[1]), score })
}

/// `None` unless the arms hang from a spine that rises from the legs.
fn body_score(probe: &Probe, legs: &Pair, arms: &Pair) -> Option<f32> {
    let hips = probe.fork(legs.fork, arms.fork).filter(|&hips| hips != arms.fork)?;
    if legs.chains.iter().any(|leg| probe.skeleton.is_within(arms.fork, leg[0])) {
        return None;
    }
    let middle = |pair: &Pair, pose: &[Vec3]| (pose[pair.chains[0][0]] + pose[pair.chains[1][0]]) / 2.0;
    let trunk = probe.mean(|pose| (middle(arms, pose) - middle(legs, pose)).norm());
    let hips_away = probe.mean(|pose| (pose[hips] - middle(legs, pose)).norm());
    let score = proportion::ARM_TO_LEG.plausibility(arms.length / legs.length)
        + proportion::TRUNK_TO_LEG.plausibility(trunk / legs.length)
        + proportion::HIP_WIDTH_TO_TRUNK.plausibility(legs.width / trunk)
        + proportion::SHOULDER_WIDTH_TO_TRUNK.plausibility(arms.width / trunk)
        - proportion::FAR_HIPS_COST * (hips_away / trunk - proportion::FURTHEST_HIPS).max(0.0)
        - proportion::HEADLESS_COST * f32::from(head::head_branch(probe, hips, arms.chains).is_none());
    (score > proportion::LEAST_PLAUSIBLE).then_some(score)
}
