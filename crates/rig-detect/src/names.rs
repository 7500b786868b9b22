//! What a joint's name suggests. It is evidence for the bones that no known family names.

use anim_math::Side;

use crate::evidence::naming;

/// A part of the body that a name may mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Hips,
    Spine,
    Neck,
    Head,
    Eye,
    Jaw,
    UpperLeg,
    LowerLeg,
    Foot,
    Toes,
    Shoulder,
    UpperArm,
    LowerArm,
    Hand,
    /// From 0 for the thumb to 4 for the little finger.
    Finger(usize),
    Tail,
}

/// The first entry with a word in the name wins. A word is one token, or two that follow each other.
#[rustfmt::skip]
const WORDS: &[(&[&str], &[Role])] = {
    use Role::*;
    &[
        (&["thumb", "親指"], &[Finger(0)]),
        (&["index", "pointer", "人指", "人差指"], &[Finger(1)]),
        (&["middle", "mid", "中指"], &[Finger(2)]),
        (&["ring", "薬指"], &[Finger(3)]),
        (&["pinky", "pinkie", "little", "小指"], &[Finger(4)]),
        (&["toe", "toes", "toebase", "ball", "forefoot"], &[Toes]),
        (&["upleg", "upperleg", "legupper", "thigh", "femur"], &[UpperLeg]),
        (&["lowerleg", "leglower", "loleg", "lowleg", "shin", "calf", "knee", "tibia"], &[LowerLeg]),
        (&["ankle"], &[Foot]),
        // SMPL's foot is the ball of the foot.
        (&["foot"], &[Foot, Toes]),
        (&["forearm", "lowerarm", "armlower", "loarm", "lowarm", "elbow", "radius"], &[LowerArm]),
        (&["upperarm", "armupper", "uparm", "shldr", "humerus"], &[UpperArm]),
        (&["collar", "clavicle", "clav", "scapula"], &[Shoulder]),
        // Biovision and Xsens name a joint after the place where it is, so their shoulder is the upper arm.
        (&["shoulder"], &[Shoulder, UpperArm]),
        (&["hand", "wrist"], &[Hand]),
        (&["leg"], &[UpperLeg, LowerLeg]),
        (&["arm"], &[UpperArm]),
        (&["eye", "eyeball", "目"], &[Eye]),
        (&["jaw"], &[Jaw]),
        (&["head", "skull", "頭"], &[Head]),
        (&["neck", "首"], &[Neck]),
        (&["hips", "pelvis"], &[Hips]),
        (&["hip"], &[Hips, UpperLeg]),
        (&["spine", "chest", "torso", "abdomen", "back", "waist", "body", "上半身"], &[Spine]),
        (&["tail"], &[Tail]),
    ]
};

/// The words for left and right.
pub(crate) const SIDES: [[&str; 2]; 3] = [["left", "right"], ["l", "r"], ["左", "右"]];
const DECOYS: &[&str] = &[
    "ik", "fk", "pole", "target", "ctrl", "control", "ctl", "mch", "helper", "dummy", "mesh", "rigmesh", "socket",
    "slot", "handslot", "attach", "weapon", "prop", "marker", "effector", "lid", "brow", "lash", "hair", "skirt",
    "cape", "wing",
];
const TIPS: &[&str] = &["end", "nub", "tip", "leaf", "top"];
const TWISTS: &[&str] = &["twist", "roll"];
const PALMS: &[&str] = &["metacarpal", "carpal", "inhand", "palm"];

/// A name, as far as it is understood.
#[derive(Clone, Debug, Default)]
pub(crate) struct Name {
    pub roles: &'static [Role],
    pub side: Option<Side>,
    /// A control, a prop or a part of the face: never a human bone.
    pub is_decoy: bool,
    pub is_tip: bool,
    pub is_twist: bool,
    pub is_palm: bool,
}

impl Name {
    pub(crate) fn parse(name: &str) -> Self {
        let tokens = tokens(name.rsplit([':', '|']).next().unwrap_or(name));
        let pairs: Vec<String> = tokens.windows(2).map(|pair| pair.concat()).collect();
        // Names in one case, such as "lfemur" or "LEFTHAND", run the side into the word.
        let split = |token: &String| {
            SIDES.into_iter().flat_map(|words| words.into_iter().zip(Side::BOTH)).find_map(|(prefix, side)| {
                let word = token.strip_prefix(prefix)?;
                (word.is_empty() || WORDS.iter().any(|(words, _)| words.contains(&word)))
                    .then(|| (side, word.to_owned()))
            })
        };
        let (sides, unsided): (Vec<Side>, Vec<String>) = tokens.iter().filter_map(split).unzip();
        let has =
            |words: &[&str]| tokens.iter().chain(&pairs).chain(&unsided).any(|token| words.contains(&token.as_str()));
        Self {
            roles: WORDS.iter().find(|(words, _)| has(words)).map_or(&[], |(_, roles)| roles),
            side: sides.first().copied(),
            is_decoy: has(DECOYS),
            is_tip: has(TIPS),
            is_twist: has(TWISTS),
            is_palm: has(PALMS),
        }
    }

    pub(crate) fn is(&self, role: Role) -> bool {
        self.roles.contains(&role) && !self.is_decoy && !self.is_tip && !self.is_twist
    }

    /// How much it speaks for a joint being `role`. It is never enough to outweigh a body's shape.
    pub(crate) fn evidence(&self, role: Role) -> f32 {
        match self.roles {
            _ if self.is_decoy || self.is_twist => naming::DECOY_SCORE,
            _ if self.is_tip => naming::TIP_SCORE,
            [] => 0.0,
            [only] if *only == role => naming::ONLY_ROLE_SCORE,
            roles if roles.contains(&role) => naming::POSSIBLE_ROLE_SCORE,
            _ => naming::OTHER_ROLE_SCORE,
        }
    }
}

/// Lower-case words, split at punctuation, digits and changes of case.
fn tokens(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().take(200).collect();
    let mut tokens = vec![String::new()];
    for (index, &letter) in letters.iter().enumerate() {
        let follows_lower = index > 0 && letters[index - 1].is_lowercase();
        let starts_word =
            letter.is_uppercase() && (follows_lower || letters.get(index + 1).is_some_and(|next| next.is_lowercase()));
        if starts_word || !letter.is_alphabetic() {
            tokens.push(String::new());
        }
        if let Some(token) = tokens.last_mut().filter(|_| letter.is_alphabetic()) {
            token.extend(letter.to_lowercase());
        }
    }
    tokens.retain(|token| !token.is_empty());
    tokens
}

#[cfg(test)]
mod tests {
    use super::Role::*;
    use super::*;

    #[test]
    fn each_family_is_understood() {
        let cases = [
            ("mixamorig:LeftUpLeg", UpperLeg),
            ("LeftHip", UpperLeg),
            ("lShldr", UpperArm),
            ("Bip01 L Calf", LowerLeg),
            ("ball_l", Toes),
            ("DEF-upper_arm.L", UpperArm),
            ("leftLowerArm", LowerArm),
            ("left_collar", Shoulder),
            ("LoLeg_L", LowerLeg),
            ("upperleg01.L", UpperLeg),
            ("lfemur", UpperLeg),
            ("LeftHandRing2", Finger(3)),
        ];
        for (text, role) in cases {
            let name = Name::parse(text);
            assert!(name.is(role) && name.side == Some(Side::Left), "{text}: {name:?}");
        }
    }

    #[test]
    fn controls_and_tips_are_no_bones() {
        for (text, role) in
            [("handIK.l", Hand), ("HeadTop_End", Head), ("lowerarm_twist_01_l", LowerArm), ("LeftEyeLid", Eye)]
        {
            assert!(!Name::parse(text).is(role), "{text}");
        }
    }
}
