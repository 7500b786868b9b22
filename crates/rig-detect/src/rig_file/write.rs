use std::fmt::{self, Write};

use anim_math::rotation;
use muscle_space::{Bone, Limb};

use super::{TWIST_KEYS, VERSION};
use crate::{Detected, joint_label};

/// Everything that was found, with comments that say how to change it.
pub fn write(detected: &Detected) -> String {
    let mut text = String::new();
    // Writing to a string can't fail.
    let _ = write_bones(&mut text, detected)
        .and_then(|()| write_playback(&mut text, detected))
        .and_then(|()| write_solids(&mut text, detected))
        .and_then(|()| write_direction(&mut text, detected))
        .and_then(|()| write_stance(&mut text, detected));
    text
}

/// A one-line TOML string.
fn quoted(text: &str) -> String {
    let escape = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if letter.is_control() => format!("\\u{:04X}", u32::from(letter)),
        _ => letter.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

fn write_bones(text: &mut String, detected: &Detected) -> fmt::Result {
    let (rig, axes) = (&detected.rig, detected.axes);
    writeln!(text, "# A Surefoot rig. Pass it back with --source-rig or --target-rig.")?;
    writeln!(text, "# Whatever you delete is found again, so a file of a few lines is enough to correct one bone.")?;
    writeln!(text, "version = {VERSION}\n\n[axes]\nup = \"{}\"\nfacing = \"{}\"", axes.up, axes.facing)?;
    writeln!(text, "metres_per_unit = {:?}", axes.metres_per_unit)?;
    writeln!(
        text,
        "\n# The joint of each bone. \"\" leaves an optional bone out, and \"name#2\" is the second joint of that name.\n[bones]"
    )?;
    for bone in Bone::ALL {
        match rig.bones()[bone].zip(detected.certainty[bone]) {
            Some((joint, certainty)) => {
                writeln!(text, "{bone} = {} # {}", quoted(&joint_label(rig.skeleton(), joint)), certainty.name())?
            }
            None => writeln!(text, "{bone} = \"\"")?,
        }
    }
    Ok(())
}

fn write_playback(text: &mut String, detected: &Detected) -> fmt::Result {
    let (skeleton, description) = (detected.rig.skeleton(), detected.rig.description());
    writeln!(text, "\n# The share of each segment's twist that is passed on to the next joint, from 0 to 1.\n[twist]")?;
    let shares = [Limb::LeftLeg, Limb::LeftArm].into_iter().flat_map(|limb| description.settings.twist_shares.of(limb));
    TWIST_KEYS.iter().zip(shares).try_for_each(|(key, share)| writeln!(text, "{key} = {share:?}"))?;

    writeln!(
        text,
        "\n# Joints that show a fraction of a bone's twist, as in: \"forearm_twist\" = {{ bone = \"LeftLowerArm\", fraction = 0.5 }}"
    )?;
    writeln!(text, "[twist_joints]")?;
    for twist in &description.twist_joints {
        writeln!(
            text,
            "{} = {{ bone = \"{}\", fraction = {:?} }}",
            quoted(&joint_label(skeleton, twist.joint)),
            twist.bone,
            twist.fraction
        )?;
    }

    writeln!(
        text,
        "\n# The degrees that a muscle's -1 and 1 stand for on this rig, as in: \"Left Arm Down-Up\" = [-45, 100]\n[ranges]"
    )?;
    let mut ranges = description.settings.ranges.iter();
    ranges.try_for_each(|(muscle, range)| {
        writeln!(text, "\"{}\" = [{:?}, {:?}]", muscle.name(), range.min_deg, range.max_deg)
    })
}

fn write_solids(text: &mut String, detected: &Detected) -> fmt::Result {
    writeln!(
        text,
        "\n# The factor on the size of a solid that the hands stay out of, as in: Head = 1.2. 0 drops it.\n[solids]"
    )?;
    detected.solid_scales.iter().try_for_each(|(bone, factor)| writeln!(text, "{bone} = {factor:?}"))
}

fn write_direction(text: &mut String, detected: &Detected) -> fmt::Result {
    writeln!(
        text,
        "\n# A change to every motion that is put on it, as in: arms_out = 10, or stride = 1.1\n[direction]"
    )?;
    let mut settings = detected.rig.description().settings.direction.settings().iter();
    settings.try_for_each(|(name, amount)| writeln!(text, "{} = {amount:?}", quoted(name)))
}

fn write_stance(text: &mut String, detected: &Detected) -> fmt::Result {
    let (skeleton, description) = (detected.rig.skeleton(), detected.rig.description());
    writeln!(
        text,
        "\n# The T-pose, made from {}: each joint's local rotation (x, y, z, w) and",
        detected.stance_source.description()
    )?;
    writeln!(
        text,
        "# translation. What is left out is as at rest. Delete this table if you change a limb's bones.\n[stance]"
    )?;
    let posed = crate::overrides::posed_joints(&detected.rig);
    for (joint, (stance, rest)) in description.stance.iter().zip(skeleton.rest_pose()).enumerate() {
        let is_hips = description.bones[Bone::Hips] == Some(joint);
        let mut parts = Vec::new();
        if posed.contains(&joint) || rotation::angle_between(stance.rotation, rest.rotation) > 1e-6 {
            parts.push(format!("rotation = {:?}", stance.rotation.coords.as_slice()));
        }
        if is_hips || stance.translation != rest.translation {
            parts.push(format!("translation = {:?}", stance.translation.as_slice()));
        }
        if !parts.is_empty() {
            writeln!(text, "{} = {{ {} }}", quoted(&joint_label(skeleton, joint)), parts.join(", "))?;
        }
    }
    Ok(())
}
