//! The search for two legs and two arms.
//!
//! Every chain of three joints is scored as a limb, limbs are paired with their mirror images, and pairs are tried
//! together as a body. Scores are rough log-likelihoods, so they add.

use std::collections::BTreeMap;

use anim_math::{Vec3, rotation};
use muscle_space::{BoneMap, Limb};

use super::{role, trunk};
use crate::probe::{Probe, best};

/// How many twist or helper joints may lie within one segment.
const MOST_SKIPPED: usize = 3;
const MOST_CHAINS: usize = 500;
const MOST_PAIRS_PER_FORK: usize = 10;
const MOST_PAIRS: usize = 100;
/// A body whose proportions score under this is something else.
const LEAST_PLAUSIBLE: f32 = -16.0;

/// An upper joint, a hinge and an end.
pub(super) type Chain = [usize; 3];

/// Neither pair is sorted into left and right yet.
#[derive(Clone, Copy)]
pub(super) struct Limbs {
    pub legs: [Chain; 2],
    pub arms: [Chain; 2],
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

/// The log-likelihood of a ratio that is usually `usual`, and off by a factor of e^`sigma`.
fn plausibility(ratio: f32, usual: f32, sigma: f32) -> f32 {
    -0.5 * ((ratio.max(1e-3) / usual).ln() / sigma).powi(2)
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
    if !(0.35..2.8).contains(&(lengths[0] / lengths[1])) {
        return None;
    }
    let mut score = 4.0 * (lengths[0] + lengths[1]).ln() + plausibility(lengths[0] / lengths[1], 1.05, 0.25);
    for ((top, bottom), length) in [(upper, hinge), (hinge, end)].into_iter().zip(lengths) {
        // A bone keeps its length. One that doesn't has a real joint inside it.
        score -= (30.0 * probe.spread(|pose| (pose[top] - pose[bottom]).norm()) / length).min(4.0);
        score -= probe.between(top, bottom).into_iter().map(|joint| skip_cost(probe, top, joint, bottom)).sum::<f32>();
    }
    let bend =
        probe.spread(|pose| rotation::angle_between_directions(pose[hinge] - pose[upper], pose[end] - pose[hinge]));
    score += (6.0 * bend).min(1.5) + 0.35 * probe.children(end).take(2).count() as f32;
    score -= 2.0 * chain.iter().filter(|&&joint| !probe.is_skinned[joint]).count() as f32;
    Some(Candidate { chain, lengths, score })
}

/// What it costs to believe that `joint` is only a helper inside the bone from `top` to `bottom`.
fn skip_cost(probe: &Probe, top: usize, joint: usize, bottom: usize) -> f32 {
    let placed = |pose: &[Vec3]| {
        let (bone, to_joint) = (pose[bottom] - pose[top], pose[joint] - pose[top]);
        (to_joint.dot(&bone) / bone.norm_squared(), to_joint.cross(&bone).norm() / bone.norm_squared())
    };
    let (along, aside) = (probe.mean(|pose| placed(pose).0), probe.mean(|pose| placed(pose).1));
    let place = match along {
        _ if probe.names[joint].is_twist => 0.0,
        ..0.06 | 0.94.. => 0.4,
        0.3..0.7 => 0.6,
        _ => 1.5,
    };
    let branches = probe.children(joint).filter(|&child| probe.reach[child] > 0.0).count() > 1;
    place + 12.0 * aside + 1.5 * f32::from(branches)
}

fn pairs(probe: &Probe, candidates: &[Candidate], limb: Limb, given: &BoneMap) -> Vec<Pair> {
    let named = |candidate: &Candidate| {
        let evidence = |(joint, bone): (usize, muscle_space::Bone)| {
            let is_given = [bone, bone.mirrored()].iter().any(|&bone| given[bone] == Some(joint));
            probe.names[joint].evidence(role(bone)) + 30.0 * f32::from(is_given)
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
    let unlike = [0, 1].map(|segment| (a.lengths[segment] / b.lengths[segment]).ln().abs());
    if unlike.iter().any(|&difference| difference > 0.3) {
        return None;
    }
    let uppers = [a.chain[0], b.chain[0]];
    let fork = probe.fork(uppers[0], uppers[1]).filter(|fork| !uppers.contains(fork))?;
    let length = (a.lengths[0] + a.lengths[1] + b.lengths[0] + b.lengths[1]) / 2.0;
    let depths = [a, b].map(|limb| limb.chain.map(|joint| probe.between(fork, joint).len()));
    let stem = (probe.distance(fork, uppers[0]) + probe.distance(fork, uppers[1])) / 2.0;
    let sides = match uppers.map(|joint| probe.names[joint].side) {
        [Some(a), Some(b)] if a == b => -2.0,
        _ => 0.0,
    };
    let score = a.score + b.score + sides
        - 10.0 * (unlike[0] + unlike[1])
        - 2.0 * f32::from(depths[0] != depths[1])
        - 6.0 * (stem / length - 0.6).max(0.0);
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
    let score = plausibility(arms.length / legs.length, 0.7, 0.45)
        + plausibility(trunk / legs.length, 0.62, 0.55)
        + plausibility(legs.width / trunk, 0.37, 0.6)
        + plausibility(arms.width / trunk, 0.68, 0.45)
        - 6.0 * (hips_away / trunk - 0.5).max(0.0)
        - 5.0 * f32::from(trunk::head_branch(probe, hips, arms.chains).is_none());
    (score > LEAST_PLAUSIBLE).then_some(score)
}
