//! Helper joints that spread a limb's twist over its skin.

use anim_math::Transform;
use muscle_space::{Bone, Limb, RigDescription, TwistJoint, TwistShares};

use crate::evidence::proportion;
use crate::overrides::find_joint;
use crate::probe::Probe;
use crate::{DetectError, Overrides};

/// Fills in the twist joints and the four shares.
pub(crate) fn describe(
    probe: &Probe,
    stance: &[Transform],
    overrides: &Overrides,
    description: &mut RigDescription,
) -> Result<(), DetectError> {
    let given = |crate::NamedTwistJoint { joint: label, bone, fraction }: &_| {
        Ok(TwistJoint { joint: find_joint(probe.skeleton, label, "a twist joint")?, bone: *bone, fraction: *fraction })
    };
    description.twist_joints = match &overrides.twist_joints {
        Some(joints) => joints.iter().map(given).collect::<Result<_, DetectError>>()?,
        None => Limb::ALL
            .iter()
            .flat_map(|limb| [0, 1].map(|segment| limb.bones()[segment]))
            .flat_map(|bone| along(probe, stance, description, bone))
            .collect(),
    };
    // The bone itself skins whichever end its twist joints leave free.
    let share = |index: usize, bone: Bone| {
        let fractions = description.twist_joints.iter().filter(|twist| twist.bone == bone).map(|twist| twist.fraction);
        let suited = anim_math::filter::mean(fractions)
            .map_or(0.5, |mean| if mean < proportion::UPPER_HALF { 0.0 } else { 1.0 });
        overrides.twist_shares[index].unwrap_or(suited)
    };
    description.settings.twist_shares = TwistShares {
        upper_leg: share(0, Bone::LeftUpperLeg),
        lower_leg: share(1, Bone::LeftLowerLeg),
        upper_arm: share(2, Bone::LeftUpperArm),
        lower_arm: share(3, Bone::LeftLowerArm),
    };
    Ok(())
}

/// The joints on a bone's axis that are named for twist, or that split the bone in the chain.
fn along(probe: &Probe, stance: &[Transform], description: &RigDescription, bone: Bone) -> Vec<TwistJoint> {
    let (Some(top), Some(bottom)) = (description.bones[bone], bone.next().and_then(|next| description.bones[next]))
    else {
        return Vec::new();
    };
    let axis = stance[bottom].translation - stance[top].translation;
    let twist_joint = |joint: usize| {
        let offset = stance[joint].translation - stance[top].translation;
        let (place, aside) =
            (offset.dot(&axis) / axis.norm_squared(), offset.cross(&axis).norm() / axis.norm_squared());
        let is_in_chain = probe.skeleton.is_within(bottom, joint);
        // Turning a link that is off the axis would move the rest of the limb.
        let fits = if is_in_chain {
            aside < proportion::MOST_LINK_ASIDE && proportion::LINK_PLACES.contains(&place)
        } else {
            probe.names[joint].is_twist && aside < proportion::MOST_TWIST_ASIDE
        };
        // A link skins the stretch from itself to the next joint, and shows the twist of its middle.
        let fraction = if is_in_chain { (place + 1.0) / 2.0 } else { place.clamp(0.0, 1.0) };
        fits.then_some(TwistJoint { joint, bone, fraction: (fraction * 100.0).round() / 100.0 })
    };
    let is_helper = |&joint: &usize| {
        probe.is_joint(joint) && description.bones.bone_of(joint).is_none() && !probe.skeleton.is_within(joint, bottom)
    };
    probe
        .skeleton
        .subtree(top)
        .into_iter()
        .filter(is_helper)
        .filter(|&joint| !probe.names[joint].is_tip)
        .filter_map(twist_joint)
        .collect()
}
