//! Why a skeleton is not a humanoid.

use muscle_space::{Bone, BoneMap};

use super::role;
use crate::DetectError;
use crate::evidence::bearing;
use crate::names::Role;
use crate::probe::Probe;
use crate::shape::Shape;

/// With no body to go by, names are all there is to say what is missing.
pub(super) fn no_limbs(probe: &Probe) -> DetectError {
    let named = |bone: Bone| {
        let fits = move |&joint: &usize| {
            probe.names[joint].roles.first() == Some(&role(bone)) && probe.names[joint].side == bone.side()
        };
        (0..probe.rest.len()).filter(|&joint| !probe.names[joint].is_tip).find(fits)
    };
    let mut missing: Vec<Bone> = Bone::ALL
        .into_iter()
        .filter(|&bone| bone.is_required() && bone.side().is_some() && named(bone).is_none())
        .collect();
    let reason = match named(Bone::LeftLowerLeg).zip(named(Bone::LeftFoot)) {
        Some((shin, foot)) if !probe.skeleton.is_within(foot, shin) => {
            missing.extend([Bone::LeftFoot, Bone::RightFoot]);
            format!(
                "its foot {:?} does not hang from its shin {:?}",
                probe.skeleton.name(foot),
                probe.skeleton.name(shin)
            )
        }
        _ => "it has no two legs with hip, knee and ankle, and two arms with shoulder, elbow and wrist, on one spine"
            .into(),
    };
    missing.sort();
    missing.dedup();
    DetectError::NotHumanoid { reason, missing }
}

pub(super) fn check(probe: &Probe, bones: &BoneMap) -> Result<(), DetectError> {
    let missing: Vec<Bone> =
        Bone::ALL.into_iter().filter(|&bone| bone.is_required() && bones[bone].is_none()).collect();
    if !missing.is_empty() {
        return Err(DetectError::NotHumanoid { reason: "it has four limbs, but not all of a body".into(), missing });
    }
    let on_all_fours = |positions: &[_]| Shape { bones, positions }.is_on_all_fours();
    // A person may crawl for a whole take, but has no tail and does not rest so.
    let has_tail = probe.names.iter().any(|name| name.is(Role::Tail));
    let rests_upright = Shape { bones, positions: &probe.rest }.is_stance();
    if on_all_fours(&probe.rest)
        || has_tail && !rests_upright && probe.mean(|pose| on_all_fours(pose).into()) > bearing::MOSTLY
    {
        return Err(DetectError::NotHumanoid {
            reason: "it stands on four legs, with its trunk level".into(),
            missing,
        });
    }
    Ok(())
}
