//! Which limb of a pair is the left one.

use anim_math::{Side, Vec3, normalize_or};
use anim_scene::{Note, NoteCode};
use muscle_space::{BoneMap, Limb};

use super::limbs::{Chain, Limbs};
use crate::evidence::bearing;
use crate::probe::Probe;

/// Puts first the arm that is on the first leg's side.
pub(super) fn pair_up(probe: &Probe, mut limbs: Limbs) -> Limbs {
    if arms_agreement(probe, &limbs.legs, &limbs.arms) < 0.0 {
        limbs.arms.reverse();
    }
    limbs
}

/// Puts the left limbs first, of limbs that are paired up.
pub(super) fn sort(
    probe: &Probe,
    Limbs { mut legs, mut arms }: Limbs,
    given: &BoneMap,
    notes: &mut Vec<Note>,
) -> Limbs {
    let first_is_left = |side_of: &dyn Fn(usize) -> Option<Side>| {
        let votes = |chains: [Chain; 2]| {
            chains.as_flattened().iter().filter_map(|&joint| side_of(joint)).map(Side::sign).sum::<f32>()
        };
        votes([legs[0], arms[0]]) - votes([legs[1], arms[1]])
    };
    let (by_user, by_name) =
        (first_is_left(&|joint| given.bone_of(joint)?.side()), first_is_left(&|joint| probe.names[joint].side));
    let by_shape = probe.mean(|pose| facing_evidence(probe, &legs, &arms, pose));
    // A bird's knees point back, so they don't overrule names that the toes agree with.
    let toes_agree = by_name * probe.mean(|pose| toes_evidence(probe, &legs, pose)) > 0.0;
    let names_mislead =
        by_user == 0.0 && by_name * by_shape < 0.0 && by_shape.abs() > bearing::PLAIN_FACING && !toes_agree;
    if names_mislead {
        let text = "the joints named left are on the body's right, so the sides were taken from its shape";
        notes.push(Note::new(NoteCode::SidesByShape, text));
    }
    let verdict = [by_user, if names_mislead { 0.0 } else { by_name }]
        .into_iter()
        .find(|&votes| votes != 0.0)
        .unwrap_or(by_shape);
    if verdict < 0.0 {
        legs.reverse();
        arms.reverse();
    }
    Limbs { legs, arms }
}

/// Positive if the first arm is on the side of the first leg. A turned trunk sensor can set the shoulders against the
/// hips for a whole take, so the names and the rest pose have a say too.
fn arms_agreement(probe: &Probe, legs: &[Chain; 2], arms: &[Chain; 2]) -> f32 {
    let across = |pair: &[Chain; 2], pose: &[Vec3]| normalize_or(pose[pair[0][0]] - pose[pair[1][0]], Vec3::zeros());
    let cosine = |pose: &[Vec3]| across(legs, pose).dot(&across(arms, pose));
    let named = |pair: &[Chain; 2]| probe.names[pair[0][0]].side.map_or(0.0, Side::sign);
    let at_rest = Some(cosine(&probe.rest)).filter(|cosine| cosine.abs() > bearing::SHOULDERS_ALONG_HIPS);
    named(legs) * named(arms) + at_rest.unwrap_or(0.0) + bearing::SQUARE_TRUNK_WEIGHT * probe.mean(cosine)
}

impl Limbs {
    pub(super) fn chain(&self, limb: Limb) -> Chain {
        (if limb.is_leg() { self.legs } else { self.arms })[limb.side().index()]
    }
}

/// Positive if the first limbs are the left ones: toes and knees then point forward, and elbows back.
fn facing_evidence(probe: &Probe, legs: &[Chain; 2], arms: &[Chain; 2], pose: &[Vec3]) -> f32 {
    let unit = |vector| normalize_or(vector, Vec3::zeros());
    let left = unit(pose[legs[0][0]] - pose[legs[1][0]]);
    let ahead = left.cross(&unit(pose[arms[0][0]] + pose[arms[1][0]] - pose[legs[0][0]] - pose[legs[1][0]]));
    let segments = |[upper, hinge, end]: Chain| (unit(pose[hinge] - pose[upper]), unit(pose[end] - pose[hinge]));
    let knee = |&chain: &Chain| segments(chain).0.cross(&segments(chain).1).dot(&left);
    let arm = |&chain: &Chain| bearing::ELBOWS_BACK_WEIGHT * (segments(chain).1 - segments(chain).0).dot(&ahead);
    // With nothing else to go by, a character faces +Z, or −Y where Z is up.
    legs.iter().map(knee).sum::<f32>()
        + bearing::TOES_AHEAD_WEIGHT * toes_evidence(probe, legs, pose)
        + arms.iter().map(arm).sum::<f32>()
        + bearing::CONVENTION_WEIGHT * (ahead.z - ahead.y)
}

/// Positive if the toes point forward, with the first leg taken for the left one.
fn toes_evidence(probe: &Probe, legs: &[Chain; 2], pose: &[Vec3]) -> f32 {
    let unit = |from: usize, to: usize| normalize_or(pose[to] - pose[from], Vec3::zeros());
    let left = unit(legs[1][0], legs[0][0]);
    let of_leg =
        |&[_, knee, ankle]: &Chain| Some(unit(ankle, probe.far_child(ankle)?).cross(&unit(knee, ankle)).dot(&left));
    legs.iter().filter_map(of_leg).sum()
}
