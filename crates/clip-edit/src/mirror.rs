use anim_math::Vec3;
use clip_format::{BodyPart, Channel, Event, Grounding, JointPart, MuscleClip, Rest, Touch, Track, Value};

use crate::{EditError, copies};

/// The clip with left and right exchanged. Mirroring an exact clip twice gives it back.
pub fn mirrored(clip: &MuscleClip) -> Result<MuscleClip, EditError> {
    let mut info = clip.info().clone();
    info.floor.slope_x = -info.floor.slope_x;
    info.trunk_axes = info.trunk_axes.map(|[spine, chest, upper_chest, neck, left, right]| {
        [spine, chest, upper_chest, neck, right, left].map(|axis| Vec3::new(-axis.x, axis.y, axis.z))
    });
    for (bone, position) in &mut info.stance {
        *bone = bone.mirrored();
        position.x = -position.x;
    }
    info.touches.iter_mut().flatten().for_each(|touch| *touch = touch.mirrored());
    for event in &mut info.events {
        if let Some(side) = event.footstep() {
            event.name = Event::footstep_name(side.opposite()).into();
        }
    }
    let mirrored = copies::rebuilt(clip, info, clip.frame_times(), |_, frame| {
        frame.pose = frame.pose.mirrored();
        frame.grounding = frame.grounding.map(Grounding::mirrored);
    })?;
    Ok(mirrored.with_tracks(clip.tracks().iter().map(mirrored_track).collect())?)
}

fn mirrored_track(track: &Track) -> Track {
    let channel = match track.channel {
        Channel::Joint(ref name, part) => Channel::Joint(other_side(name), part),
        Channel::Morph(ref name) => Channel::Morph(other_side(name)),
        Channel::Foot(side) => Channel::Foot(side.opposite()),
        Channel::Gap(part, on) => {
            let Touch { part, on, .. } = Touch::new((part, on), 0.0, 0.0).mirrored();
            Channel::Gap(part, on)
        }
        ref same => same.clone(),
    };
    let mirrored = |&value: &Value| {
        let [x, y, z, w]: [f32; 4] = value.into();
        Value::from(match channel {
            Channel::Morph(_) | Channel::Joint(_, JointPart::Scale) => [x, y, z, w],
            Channel::Depths | Channel::Sunk => [y, x, z, w],
            // The hands change places too.
            Channel::Gap(_, Rest::Part(BodyPart::Hand(_))) => [x, -y, -z, w],
            _ if channel.is_turn() => [x, -y, -z, w],
            _ => [-x, y, z, w],
        })
    };
    Track::new(channel.clone(), track.values().iter().map(mirrored))
}

/// A name with its left and right exchanged: `handslot.r`, `L_Eye`, `LHipJoint` or `eyeBlinkLeft`.
fn other_side(name: &str) -> String {
    const WORDS: [[&str; 2]; 5] = [["left", "right"], ["Left", "Right"], ["LEFT", "RIGHT"], ["l", "r"], ["L", "R"]];
    let letters: Vec<char> = name.chars().collect();
    let begins_word = |at: usize| {
        let [before, own] = [letters[at - 1], letters[at]];
        let is_capital = own.is_uppercase()
            && (before.is_lowercase() || letters.get(at + 1).is_some_and(|next| next.is_lowercase()));
        is_capital || before.is_alphabetic() != own.is_alphabetic()
    };
    let starts = (0..letters.len()).filter(|&at| at == 0 || begins_word(at));
    let bounds: Vec<usize> = starts.chain([letters.len()]).collect();
    let exchanged = |bounds: &[usize]| {
        let word = String::from_iter(&letters[bounds[0]..bounds[1]]);
        let other = WORDS.iter().find_map(|pair| Some(pair[1 - pair.iter().position(|own| *own == word)?]));
        other.map_or(word, str::to_owned)
    };
    bounds.windows(2).map(exchanged).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_word_that_says_a_side_is_exchanged() {
        let names = ["handslot.r", "L_Eye", "LHipJoint", "eyeBlinkLeft", "Leg", "upright_roll", "DEF-thumb.01.L", ""];
        let others = ["handslot.l", "R_Eye", "RHipJoint", "eyeBlinkRight", "Leg", "upright_roll", "DEF-thumb.01.R", ""];
        assert_eq!(names.map(super::other_side), others);
    }
}
