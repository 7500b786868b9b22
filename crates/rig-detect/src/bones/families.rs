//! Known families of joint names. Where a skeleton has all of one's limbs, its names are the map.

use std::collections::BTreeMap;

use anim_math::Side;
use muscle_space::{Bone, BoneMap};

use crate::names::SIDES;
use crate::probe::{Probe, best};

/// The bones that a family names, in the order of its [`FAMILIES`] entry.
const BONES: [Bone; 8] = {
    use Bone::*;
    [LeftUpperLeg, LeftLowerLeg, LeftFoot, LeftToes, LeftShoulder, LeftUpperArm, LeftLowerArm, LeftHand]
};

/// Each family's joints for [`BONES`]. `*` stands for the side, and `|` parts the names that one bone may have.
///
/// Letter case and punctuation don't count, and all of a skeleton's names may share a prefix.
#[rustfmt::skip]
const FAMILIES: &[(&str, [&str; 8])] = &[
    ("Mixamo and HumanIK", ["*UpLeg", "*Leg", "*Foot", "*ToeBase", "*Shoulder", "*Arm", "*ForeArm", "*Hand"]),
    ("Unreal", ["thigh_*", "calf_*", "foot_*", "ball_*", "clavicle_*", "upperarm_*", "lowerarm_*", "hand_*"]),
    ("Biped and Character Creator", ["* Thigh", "* Calf", "* Foot", "* Toe0|* ToeBase", "* Clavicle", "* UpperArm", "* Forearm", "* Hand"]),
    ("Rigify", ["thigh.*", "shin.*", "foot.*", "toe.*", "shoulder.*", "upper_arm.*", "forearm.*", "hand.*"]),
    ("VRM, Unity, Roblox and Xsens", ["*UpperLeg", "*LowerLeg", "*Foot", "*Toes|*ToeBase|*Toe", "*Shoulder", "*UpperArm", "*LowerArm|*ForeArm", "*Hand"]),
    ("VRM from Blender", ["upper_leg.*", "lower_leg.*", "foot.*", "toes.*", "shoulder.*", "upper_arm.*", "lower_arm.*", "hand.*"]),
    ("Daz and Poser", ["*Thigh|*ThighBend", "*Shin", "*Foot", "*Toe", "*Collar", "*Shldr|*ShldrBend", "*ForeArm|*ForearmBend", "*Hand"]),
    ("Daz Genesis 9", ["*_thigh", "*_shin", "*_foot", "*_toes", "*_shoulder", "*_upperarm", "*_forearm", "*_hand"]),
    ("Synty", ["UpperLeg_*", "LowerLeg_*", "Ankle_*", "Ball_*", "Clavicle_*", "Shoulder_*", "Elbow_*", "Hand_*"]),
    ("Auto-Rig Pro", ["thigh_stretch.*", "leg_stretch.*", "foot.*", "toes_01.*", "shoulder.*", "arm_stretch.*", "forearm_stretch.*", "hand.*"]),
    ("MMD", ["*足|*足D", "*ひざ|*ひざD", "*足首|*足首D", "*足先EX|*つま先", "*肩", "*腕", "*ひじ", "*手首"]),
    ("MMD from Blender", ["足.*|足D.*", "ひざ.*|ひざD.*", "足首.*|足首D.*", "足先EX.*|つま先.*", "肩.*", "腕.*", "ひじ.*", "手首.*"]),
    ("SMPL and Biovision", ["*_hip", "*_knee", "*_ankle", "*_foot|*_toe", "*_collar", "*_shoulder", "*_elbow", "*_wrist"]),
];

/// A name's letters and digits, in lower case.
fn plain(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// A joint's plain name as it is, and without the number that exporters add to tell copies apart.
fn spellings(name: &str) -> [String; 2] {
    let name = name.rsplit('|').next().unwrap_or(name);
    let unnumbered = name.trim_end_matches(|letter: char| letter.is_ascii_digit()).strip_suffix(['.', '_']);
    [plain(name), plain(unnumbered.unwrap_or(name))]
}

/// The limbs' bones by the family whose joints carry the most skin, wherever those hang.
pub(crate) fn limbs(probe: &Probe) -> Option<BoneMap> {
    let joints = (0..probe.rest.len()).filter(|&joint| probe.is_joint(joint));
    let named: Vec<(usize, [String; 2])> = joints.map(|joint| (joint, spellings(probe.skeleton.name(joint)))).collect();
    let families = FAMILIES.iter().flat_map(|(_, names)| SIDES.map(|sides| (names, sides)));
    let maps = families.flat_map(|(names, sides)| candidates(&named, names, sides).into_values());
    let carrying = |bones: &BoneMap| bones.mapped().filter(|&(_, joint)| probe.carried[joint] > 0).count() as f32;
    best(maps.filter_map(|candidates| chosen(probe, &candidates)), carrying)
}

/// The joints that may be each bone.
type Candidates = Vec<(Bone, usize)>;

/// Those of one family, by the prefix that their names share.
fn candidates<'a>(
    named: &'a [(usize, [String; 2])],
    names: &[&str; 8],
    sides: [&str; 2],
) -> BTreeMap<&'a str, Candidates> {
    let mut by_prefix = BTreeMap::<&str, Candidates>::new();
    for (side, word) in Side::BOTH.into_iter().zip(sides) {
        for (bone, name) in
            BONES.iter().zip(names).flat_map(|(bone, names)| names.split('|').map(move |name| (bone, name)))
        {
            let ending = plain(&name.replace('*', word));
            for (joint, spellings) in named {
                if let Some(prefix) = spellings.iter().find_map(|own| own.strip_suffix(&ending)) {
                    by_prefix.entry(prefix).or_default().push((bone.on(side), *joint));
                }
            }
        }
    }
    by_prefix
}

/// One joint for each bone. `None` if a limb lacks one, or if they can't be limbs.
fn chosen(probe: &Probe, candidates: &Candidates) -> Option<BoneMap> {
    let (mut bones, mut last) = (BoneMap::default(), None);
    for bone in Side::BOTH.into_iter().flat_map(|side| BONES.map(|bone| bone.on(side))) {
        let own = candidates.iter().filter(|(other, _)| *other == bone).map(|&(_, joint)| joint);
        // Of namesakes it is one of the same figure that moves the skin, and then the first.
        let kinship = |joint: usize| last.and_then(|last| probe.fork(last, joint)).map_or(0, |fork| fork + 1);
        bones[bone] = own.max_by_key(|&joint| (probe.is_skinned[joint], kinship(joint), std::cmp::Reverse(joint)));
        last = bones[bone].or(last);
        if bone.is_required() && !probe.is_skinned[bones[bone]?] {
            return None;
        }
    }
    let is_possible = |(bone, joint): (Bone, usize)| {
        let above = bones.parent_of(bone).and_then(|parent| bones[parent]);
        above.is_none_or(|above| !probe.skeleton.is_within(above, joint))
    };
    bones.mapped().all(is_possible).then_some(bones)
}
