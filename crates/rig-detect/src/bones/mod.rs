//! Which joint is which bone.

pub(crate) mod families;
mod hands;
mod head;
mod limbs;
mod refusal;
mod sides;
mod trunk;

use anim_math::Side;
use anim_scene::Note;
use limbs::Limbs;
use muscle_space::{Bone, BoneMap, PerBone};

use crate::evidence::{movement, naming, proportion};
use crate::names::Role;
use crate::overrides::find_joint;
use crate::probe::{Probe, best};
use crate::{DetectError, Overrides};

/// How sure it is that a joint is its bone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Certainty {
    /// Its place in the body says so, and its name says something else.
    Doubtful,
    /// Its place in the body says so, and its name says nothing.
    Likely,
    /// Its name is of a known family, or agrees with its place in the body.
    Sure,
    /// The user or the file said so.
    Given,
}

impl Certainty {
    /// One word for it, in lower case.
    pub fn name(self) -> &'static str {
        ["doubtful", "likely", "sure", "given"][self as usize]
    }
}

pub(crate) fn find(
    probe: &Probe,
    overrides: &Overrides,
    notes: &mut Vec<Note>,
) -> Result<(BoneMap, PerBone<Option<Certainty>>), DetectError> {
    let hints = probe.scene.bone_hints.iter().filter(|(_, joint)| *joint < probe.rest.len());
    let mut given: Vec<(Bone, Option<usize>)> =
        hints.filter_map(|(name, joint)| Some((Bone::from_name(name)?, Some(*joint)))).collect();
    let has_required = |bones: &BoneMap| Bone::ALL.iter().all(|&bone| !bone.is_required() || bones[bone].is_some());
    let file_says_all = has_required(&imposed(BoneMap::default(), &given));
    for (bone, label) in &overrides.bones {
        given.retain(|(other, _)| other != bone);
        given.push((*bone, label.as_ref().map(|label| find_joint(probe.skeleton, label, bone)).transpose()?));
    }

    let mut bones = imposed(BoneMap::default(), &given);
    let mut named = BoneMap::default();
    if !file_says_all && !has_required(&bones) {
        let by_names = families::limbs(probe).map(|named| imposed(named, &given));
        let limbs = match by_names.and_then(|bones| Some((bones, Limbs::of(probe, &bones)?))) {
            Some((bones, limbs)) => {
                named = bones;
                limbs
            }
            None => sides::pair_up(probe, limbs::find(probe, &bones).ok_or_else(|| refusal::no_limbs(probe))?),
        };
        let limbs = sides::sort(probe, limbs, &bones, notes);
        bones = trunk::assemble(probe, limbs.with_true_ends(probe));
        // A family's toes and clavicles go with their limbs, to whichever side those turn out to be on.
        for (bone, joint) in named.mapped().filter(|(bone, _)| !bone.is_required()) {
            let is_swapped = bones[Bone::LeftUpperLeg] != named[Bone::LeftUpperLeg];
            bones[if is_swapped { bone.mirrored() } else { bone }] = Some(joint);
        }
        bones = imposed(bones, &given);
        refusal::check(probe, &bones)?;
    }
    bones = imposed(with_extremities(probe, bones, file_says_all), &given);
    drop_broken_fingers(&mut bones);

    let certainty = PerBone::from_fn(|bone| {
        let name = &probe.names[bones[bone]?];
        Some(match name.roles {
            _ if given.iter().any(|(other, _)| *other == bone) => Certainty::Given,
            _ if named[bone] == bones[bone] => Certainty::Sure,
            [] => Certainty::Likely,
            _ if name.is(role(bone)) && (name.side.is_none() || name.side == bone.side()) => Certainty::Sure,
            _ => Certainty::Doubtful,
        })
    });
    Ok((bones, certainty))
}

/// What was given wins, and takes its joint away from any bone that was merely found.
fn imposed(mut bones: BoneMap, given: &[(Bone, Option<usize>)]) -> BoneMap {
    for bone in Bone::ALL {
        bones[bone] = bones[bone].filter(|&joint| given.iter().all(|(_, other)| *other != Some(joint)));
    }
    given.iter().for_each(|&(bone, joint)| bones[bone] = joint);
    bones
}

/// A file's own map is taken at its word, but for the toes: many leave them out, and feet are planted by them.
fn with_extremities(probe: &Probe, mut bones: BoneMap, toes_only: bool) -> BoneMap {
    let mut found = BoneMap::default();
    for side in Side::BOTH {
        let [_, shin, foot, toes] = Bone::leg(side);
        found[toes] = bones[shin].zip(bones[foot]).and_then(|(shin, foot)| find_toes(probe, shin, foot));
        hands::find_fingers(probe, &bones, side, &mut found);
    }
    trunk::find_face(probe, &bones, &mut found);
    for (bone, joint) in found.mapped().filter(|(bone, _)| !toes_only || role(*bone) == Role::Toes) {
        if bones[bone].is_none() && bones.bone_of(joint).is_none() {
            bones[bone] = Some(joint);
        }
    }
    bones
}

fn find_toes(probe: &Probe, shin: usize, foot: usize) -> Option<usize> {
    let shortest = proportion::SHORTEST_FOOT * probe.distance(shin, foot);
    let candidates = probe.skeleton.subtree(foot).into_iter().filter(|&joint| {
        let name = &probe.names[joint];
        probe.is_joint(joint) && !name.is_decoy && !name.is_tip && probe.distance(foot, joint) > shortest
    });
    let depth = |joint: usize| probe.between(foot, joint).len() as f32;
    let lead = |joint: usize| (probe.distance(foot, joint) + probe.reach[joint]) / probe.reach[foot];
    best(candidates, |&joint| {
        let is_named = probe.names[joint].is(Role::Toes);
        // Of a forefoot and the toes under it, the toes bend at the ball.
        let says_toe = is_named && probe.skeleton.name(joint).to_lowercase().contains("toe");
        naming::TOES_REWARD * f32::from(is_named)
            + naming::TOE_WORD_REWARD * f32::from(says_toe)
            + movement::MOVING_TOES_REWARD * f32::from(probe.is_animated(joint))
            + lead(joint)
            - depth(joint)
    })
}

/// A finger's segments count from the knuckle, so those after a gap move up.
fn drop_broken_fingers(bones: &mut BoneMap) {
    for finger in Side::BOTH.into_iter().flat_map(Bone::fingers) {
        let mut joints = finger.map(|bone| bones[bone]).into_iter().flatten();
        finger.into_iter().for_each(|bone| bones[bone] = joints.next());
    }
}

pub(crate) fn role(bone: Bone) -> Role {
    use Bone::*;
    match bone.on(Side::Left) {
        Hips => Role::Hips,
        Spine | Chest | UpperChest => Role::Spine,
        Neck => Role::Neck,
        Head => Role::Head,
        LeftEye => Role::Eye,
        Jaw => Role::Jaw,
        LeftUpperLeg => Role::UpperLeg,
        LeftLowerLeg => Role::LowerLeg,
        LeftFoot => Role::Foot,
        LeftToes => Role::Toes,
        LeftShoulder => Role::Shoulder,
        LeftUpperArm => Role::UpperArm,
        LeftLowerArm => Role::LowerArm,
        LeftHand => Role::Hand,
        finger => Role::Finger((finger as usize - LeftThumbProximal as usize) / 3),
    }
}
