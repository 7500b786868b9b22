//! Straight legs, level arms and open hands.

use anim_math::{Quat, Side, Vec3, rotation};
use muscle_space::{Bone, Limb};

use super::{Poser, StanceSource};
use crate::evidence::{bearing, movement};
use crate::probe::Probe;

pub(super) fn straighten(poser: &mut Poser, limb: Limb, frames: &[Poser], source: StanceSource, is_trusted: bool) {
    let [upper, lower, end] = limb.bones();
    let (Some(lower_joint), Some(end_joint)) = (poser.bones[lower], poser.bones[end]) else { return };
    if limb.is_leg() && is_trusted && stands_on_toes(poser, limb) {
        poser.steps.push(format!("kept the bend of {lower}, whose leg stands on its toes"));
        return;
    }
    let direction = if limb.is_leg() { -Vec3::y() } else { Vec3::x() * limb.side().sign() };
    let hinge =
        hinge(frames, limb).or_else(|| hinge_of(poser, limb).filter(|normal| normal.norm() > bearing::PLAIN_BEND_SINE));
    let end_before = poser.rotation(end);

    let first = poser.aim(upper, lower_joint, direction);
    let second = poser.aim(lower, end_joint, direction);
    let end_aimed = poser.rotation(end);
    poser.note(rotation::angle(first), || format!("aimed {upper}"));
    poser.note(rotation::angle(second), || format!("straightened {lower}"));
    if let Some(hinge) = hinge {
        let roll = rotation::signed_angle(poser.rotation(upper) * hinge, limb.hinge(), direction);
        poser.turn(upper, rotation::about(direction, roll));
        poser.note(roll, || format!("rolled {upper} to the plane in which it bends"));
    }

    // A capture's rest pose may splay leg and foot together. A modelled foot is flat as it stands.
    let splays = !is_trusted && rotation::angle(first) > bearing::SPLAYED_LEG;
    match (limb.is_leg(), source.is_from_motion()) {
        (_, true) => {}
        (true, false) if !splays => poser.set_rotation(end, end_before),
        _ => poser.set_rotation(end, end_aimed),
    }
}

/// Whether a leg is modelled as an animal's is: bent, over a long foot that stands steeply.
fn stands_on_toes(poser: &Poser, leg: Limb) -> bool {
    let ([hip, _, ankle, toes], [thigh, shin]) = (Bone::leg(leg.side()), poser.shape().segments(leg));
    let Some(foot) = poser.bones[toes].map(|_| poser.at(ankle) - poser.at(toes)) else { return false };
    thigh.dot(&shin) < bearing::ANIMAL_KNEE
        && foot.y > bearing::STEEP_FOOT * foot.norm()
        && foot.y > bearing::LONG_FOOT * (poser.at(hip) - poser.at(ankle)).norm()
}

/// The normal of the limb's plane in its upper bone's own axes, as long as the sine of its bend.
fn hinge_of(pose: &Poser, limb: Limb) -> Option<Vec3> {
    let [upper, lower] = pose.shape().segments(limb);
    Some(pose.rotation(limb.bones()[0]).inverse() * upper.cross(&lower))
        .filter(|normal| normal.norm() > movement::LEAST_BEND_SINE)
}

/// The mean normal, weighted towards the deepest bends, if the limb bends often enough to tell.
fn hinge(frames: &[Poser], limb: Limb) -> Option<Vec3> {
    let normals: Vec<Vec3> = frames.iter().filter_map(|frame| hinge_of(frame, limb)).collect();
    (movement::FRAMES_FOR_EACH_BEND * normals.len() > frames.len())
        .then(|| normals.iter().map(|normal| normal * normal.norm_squared()).sum())
}

pub(super) fn open_hand(probe: &Probe, poser: &mut Poser, side: Side, source: StanceSource) {
    let (hand, fingers, outward) = (Bone::LeftHand.on(side), Bone::fingers(side), Vec3::x() * side.sign());
    let tolerance = if source.is_from_motion() { 0.0 } else { bearing::OWN_HAND_ANGLE };
    let mut correct = |turn: &dyn Fn(&Poser) -> Quat, what: &str| {
        let turn = turn(poser);
        if rotation::angle(turn) > tolerance {
            poser.turn(hand, turn);
            poser.note(rotation::angle(turn), || format!("{what} {hand}"));
        }
    };
    let knuckles: Vec<Bone> = fingers[1..].iter().map(|finger| finger[0]).collect();
    let along = |poser: &Poser| {
        let mapped: Vec<usize> = knuckles.iter().filter_map(|&bone| poser.bones[bone]).collect();
        let tip = poser.bones[hand]
            .and_then(|hand| probe.far_child(hand))
            .filter(|_| mapped.is_empty() && source.is_from_motion());
        let reach: Vec3 =
            mapped.into_iter().chain(tip).map(|joint| poser.world[joint].translation - poser.at(hand)).sum();
        rotation::arc(reach, outward)
    };
    correct(&along, "straightened");
    let palm_down = |poser: &Poser| {
        let has_row = poser.bones[knuckles[0]].is_some() && poser.bones[knuckles[3]].is_some();
        let row = if has_row { poser.at(knuckles[0]) - poser.at(knuckles[3]) } else { Vec3::z() };
        rotation::about(outward, rotation::signed_angle(row, Vec3::z(), outward))
    };
    correct(&palm_down, "turned down the palm of");

    let mut most_turned: f32 = 0.0;
    for (index, finger) in fingers.into_iter().enumerate() {
        let direction = if index == 0 { outward + Vec3::z() } else { outward };
        for bone in finger {
            let next = bone.next().and_then(|next| poser.bones[next]);
            // Exporters point an End Site anywhere, so only one that roughly continues the finger is believed.
            let continues = |&tip: &usize| {
                rotation::angle_between_directions(poser.world[tip].translation - poser.at(bone), direction)
                    < bearing::FINGER_CONTINUES
            };
            if let Some(towards) =
                poser.bones[bone].and_then(|joint| next.or_else(|| probe.far_child(joint).filter(continues)))
            {
                most_turned = most_turned.max(rotation::angle(poser.aim(bone, towards, direction)));
            }
        }
    }
    poser.note(most_turned, || format!("straightened the fingers of {hand}, the most bent"));
}
