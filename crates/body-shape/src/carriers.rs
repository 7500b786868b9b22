//! Which joints carry the body, and which carry what it wears or holds.

use anim_scene::JointKind;
use muscle_space::{Bone, Rig};

/// A joint with one of these in its name carries no body, wherever it hangs.
const WORN_OR_HELD: [&str; 13] =
    ["hair", "skirt", "cape", "cloak", "coat", "scarf", "tail", "wing", "weapon", "sword", "shield", "prop", "slot"];

/// What the vertices of one joint are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Load {
    Flesh,
    /// A mesh that hangs whole from a joint: a helmet, a sheath, or a robot's own limb.
    Rigid,
    Accessory,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Carrier {
    /// The bone that moves the joint.
    pub bone: Bone,
    pub load: Load,
}

/// One for each joint. It is `None` for a joint that no bone moves.
pub(crate) fn of(rig: &Rig) -> Vec<Option<Carrier>> {
    let (skeleton, description) = (rig.skeleton(), rig.description());
    let mut is_frame = vec![false; skeleton.joints().len()];
    let twists = description.twist_joints.iter().map(|twist| twist.joint);
    for joint in rig.bones().mapped().map(|(_, joint)| joint).chain(twists) {
        skeleton.ancestors(joint).chain([joint]).for_each(|joint| is_frame[joint] = true);
    }
    description.followers.iter().for_each(|follower| is_frame[follower.joint] = is_frame[follower.leader]);

    let mut carriers: Vec<Option<Carrier>> = Vec::new();
    for (joint, own) in skeleton.joints().iter().enumerate() {
        let follows = rig.loose_joints().iter().find(|(loose, _)| *loose == joint).map(|&(_, bone)| bone);
        let above = own.parent.and_then(|parent| carriers[parent]);
        let bone = rig.bones().bone_of(joint).or(follows).or(above.map(|above| above.bone));
        let load = |bone| match own.kind {
            _ if is_frame[joint] => Load::Flesh,
            _ if is_worn_or_held(&own.name) || above.is_some_and(|above| above.load == Load::Accessory) => {
                Load::Accessory
            }
            JointKind::Holder => Load::Rigid,
            _ if own.parent.is_some_and(|parent| !is_frame[parent]) => Load::Flesh,
            _ => load_of_branch(rig, joint, bone),
        };
        carriers.push(bone.map(|bone| Carrier { bone, load: load(bone) }));
    }
    carriers
}

fn is_worn_or_held(name: &str) -> bool {
    // "Swing" and "twist" name the helpers of a limb.
    let name = name.to_lowercase().replace("swing", "");
    WORN_OR_HELD.iter().any(|word| name.contains(word))
}

/// For a joint that hangs from the body's frame, and leads to no bone.
fn load_of_branch(rig: &Rig, joint: usize, bone: Bone) -> Load {
    let skeleton = rig.skeleton();
    let is_chain = skeleton.children(joint).iter().any(|&child| skeleton.joints()[child].kind == JointKind::Joint);
    let is_flesh = match bone.on(anim_math::Side::Left) {
        // A chain there is a finger, and a lone joint holds something.
        Bone::LeftHand => is_chain,
        // A chain there swings, and a lone joint is a belly or a scalp.
        bone if bone.side().is_none() || bone == Bone::LeftShoulder => !is_chain,
        _ => true,
    };
    if is_flesh { Load::Flesh } else { Load::Accessory }
}

/// The bone of the body proper that `bone` is part of: the hand for a finger, and the head for an eye or the jaw.
pub(crate) fn in_body(bone: Bone) -> Bone {
    let mut up = std::iter::successors(Some(bone), |bone| bone.parent());
    up.find(|&bone| bone <= Bone::RightHand).unwrap_or(Bone::Hips)
}

/// For each joint, whether it carries something that is worn or held, and so no part of the shape.
pub fn accessories(rig: &Rig) -> Vec<bool> {
    of(rig).into_iter().map(|carrier| carrier.is_some_and(|carrier| carrier.load == Load::Accessory)).collect()
}
