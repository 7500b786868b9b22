//! A limb points along its points, and its twist comes from the plane in which it bends.

use anim_math::banded::Banded;
use anim_math::{Quat, Vec3, curve, filter, normalize_or, rotation};
use muscle_space::{Bone, Limb};

use super::Turns;
use super::joints::Joints;
use crate::markers::Marker;

/// The sine of a bend that shows no plane, and of one that shows it plainly.
const BEND_SINES: [f32; 2] = [0.08, 0.45];
/// Beside a plain bend, so much counts the way that the toes point, and the twist that is natural.
const BY_TOES: f32 = 0.1;
const BY_NATURE: f32 = 0.002;
/// A plain bend's twist is smoothed over this time. A less plain one's is over longer.
const TWISTING_S: f32 = 0.03;
/// The shares of its usual length at which a segment shows no direction, and shows it plainly.
const COLLAPSED: [f32; 2] = [0.4, 0.8];
const BRIDGING_S: f32 = 0.07;
/// The way from an ankle to its toes, on a flat foot.
const USUAL_FOOT: Vec3 = Vec3::new(0.0, -0.37, 0.93);

pub(super) fn turn(joints: &Joints, limb: Limb, turns: &mut Turns) {
    let [upper, lower, end] = limb.bones();
    let rest = if limb.is_leg() { -Vec3::y() } else { Vec3::x() * limb.side().sign() };
    let directions = |from: Bone, to: Bone| directions(joints, from, to, rest);
    let (uppers, lowers) = (directions(upper, lower), directions(lower, end));
    let toes = if limb.is_leg() { directions(end, Bone::LeftToes.on(limb.side())) } else { Vec::new() };
    let trunk = &turns[if limb.is_leg() { Bone::Hips } else { Bone::UpperChest }];

    // A frame that follows the upper bone and never twists on the trunk, whichever way the bone goes round.
    let natural = |frame: usize| natural_turn(limb, rest, trunk[frame].inverse() * uppers[frame]);
    let mut carried = natural(0);
    let carry_on = |frame: usize| {
        carried =
            rotation::renormalize(rotation::arc(carried * rest, trunk[frame].inverse() * uppers[frame]) * carried);
        trunk[frame] * carried
    };
    let untwisted: Vec<Quat> = (0..uppers.len()).map(carry_on).collect();
    let evidence = |frame: usize| {
        let plane = uppers[frame].cross(&lowers[frame]);
        let natural = trunk[frame] * natural(frame) * limb.hinge();
        let by_toes = toes.get(frame).map_or(Vec3::zeros(), |toes| toes.cross(&lowers[frame]) * BY_TOES);
        // A joint that seems to bend a little backwards is straight, and not twisted half round.
        let is_backwards = plane.dot(&(by_toes + natural * BY_TOES)) < -0.5 * BY_TOES * plane.norm();
        let [straight, bent] = BEND_SINES.map(|sine| if is_backwards { sine + BEND_SINES[1] } else { sine });
        let sureness = curve::smoothstep(
            straight,
            bent,
            if uppers[frame].dot(&lowers[frame]) > 0.0 { plane.norm() } else { 2.0 * plane.norm() },
        );
        untwisted[frame].inverse()
            * (normalize_or(plane, natural) * sureness + by_toes * (1.0 - sureness) + natural * BY_NATURE)
    };
    let hinges =
        carried_through(&(0..uppers.len()).map(evidence).collect::<Vec<_>>(), joints.markers.rate.frames(TWISTING_S));

    let twisted =
        |(turn, hinge): (&Quat, Vec3)| turn * rotation::about(rest, rotation::signed_angle(limb.hinge(), hinge, rest));
    turns[upper] = untwisted.iter().zip(hinges).map(twisted).collect();
    turns[lower] = turns[upper].iter().zip(&lowers).map(|(upper, lower)| bent(*upper, rest, limb, *lower)).collect();
    turns[end] =
        if limb.is_leg() { feet(joints, limb, &turns[lower], &toes) } else { hands(joints, limb, &turns[lower], rest) };
    if !toes.is_empty() {
        turns[Bone::LeftToes.on(limb.side())] = turns[end].clone();
    }
}

/// The way from one joint to the next in each frame. Where an estimate has collapsed the segment, its direction is
/// mostly noise, and the frames around it have their say.
fn directions(joints: &Joints, from: Bone, to: Bone, rest: Vec3) -> Vec<Vec3> {
    let segments: Vec<Vec3> = joints[from].iter().zip(&joints[to]).map(|(from, to)| to - from).collect();
    let usual = filter::percentile(segments.iter().map(Vec3::norm), 0.75).unwrap_or(0.0);
    let around = filter::gaussian(&segments, joints.markers.rate.frames(BRIDGING_S));
    let direction = |(segment, around): (&Vec3, Vec3)| {
        let sureness = curve::smoothstep(COLLAPSED[0] * usual, COLLAPSED[1] * usual, segment.norm());
        normalize_or(around.lerp(segment, sureness), rest)
    };
    segments.iter().zip(around).map(direction).collect()
}

/// The turn on the trunk of an upper bone that points along `direction`, swung there from the middle of its range.
fn natural_turn(limb: Limb, rest: Vec3, direction: Vec3) -> Quat {
    let ahead = rotation::arc(-Vec3::y(), Vec3::new(0.0, -1.0, 0.6));
    let middle = if limb.is_leg() { ahead } else { ahead * rotation::arc(rest, rest - Vec3::y() * 1.5) };
    rotation::arc(middle * rest, direction) * middle
}

/// Bends about the hinge first, so that a limb that is folded right back keeps its roll.
fn bent(upper: Quat, rest: Vec3, limb: Limb, direction: Vec3) -> Quat {
    let hinged =
        upper * rotation::about(limb.hinge(), rotation::signed_angle(rest, upper.inverse() * direction, limb.hinge()));
    rotation::arc(hinged * rest, direction) * hinged
}

/// The smoothest track that keeps near to each vector, by as much as that is long. So a straight limb takes its twist
/// from the bent moments on either side.
fn carried_through(evidence: &[Vec3], smoothing_frames: f32) -> Vec<Vec3> {
    let (mut smooth, stiffness) = (evidence.to_vec(), f64::from(smoothing_frames).powi(2));
    for axis in 0..3 {
        let mut system = Banded::<f64, 2>::new(evidence.len(), 1);
        for (frame, vector) in evidence.iter().enumerate() {
            system.add(frame, frame, vector.norm().into());
            if frame > 0 {
                system.add(frame - 1, frame - 1, stiffness);
                system.add(frame - 1, frame, -stiffness);
                system.add(frame, frame, stiffness);
            }
        }
        let mut values: Vec<f64> = evidence.iter().map(|vector| vector[axis].into()).collect();
        system.solve::<1>(&mut values);
        smooth.iter_mut().zip(values).for_each(|(vector, value)| vector[axis] = value as f32);
    }
    smooth
}

/// A wrist is straight, unless a point on the palm says otherwise.
fn hands(joints: &Joints, limb: Limb, forearms: &[Quat], rest: Vec3) -> Vec<Quat> {
    let Some(palms) = joints.markers.track(Marker::Palm(limb.side())) else { return forearms.to_vec() };
    let toward = palms.iter().zip(&joints[limb.bones()[2]]).map(|(palm, wrist)| palm - wrist);
    forearms.iter().zip(toward).map(|(forearm, toward)| rotation::arc(forearm * rest, toward) * forearm).collect()
}

fn feet(joints: &Joints, limb: Limb, shins: &[Quat], toes: &[Vec3]) -> Vec<Quat> {
    let aimed = |rest: Vec3, shin: &Quat, toward: Vec3| rotation::arc(shin * rest, toward) * shin;
    match joints.markers.track(Marker::Heel(limb.side())) {
        _ if toes.is_empty() => toeless_feet(joints, limb, shins),
        Some(heels) => {
            let soles = joints[Bone::LeftToes.on(limb.side())].iter().zip(heels).map(|(toes, heel)| toes - heel);
            shins.iter().zip(soles).map(|(shin, sole)| aimed(Vec3::z(), shin, sole)).collect()
        }
        None => shins.iter().zip(toes).map(|(shin, toes)| aimed(USUAL_FOOT, shin, *toes)).collect(),
    }
}

/// A foot lies flat while it is the lower one and its shin stands, and otherwise keeps square to its shin.
fn toeless_feet(joints: &Joints, limb: Limb, shins: &[Quat]) -> Vec<Quat> {
    /// In shin lengths above the other ankle, a foot is surely down at the first and surely lifted at the second.
    const LIFTS: [f32; 2] = [0.1, 0.35];
    let [_, knee, ankle] = limb.bones();
    let (own, other) = (&joints[ankle], &joints[ankle.mirrored()]);
    // The up axis is not known yet, but over a whole take a body points along it.
    let up = normalize_or(
        (0..own.len()).map(|frame| joints[Bone::Hips][frame] * 2.0 - own[frame] - other[frame]).sum(),
        Vec3::y(),
    );
    let up = Vec3::ith(up.iamax(), up[up.iamax()].signum());
    let flatness = |frame: usize| {
        let lift = (own[frame] - other[frame]).dot(&up) / (joints[knee][frame] - own[frame]).norm().max(1e-9);
        (1.0 - curve::smoothstep(LIFTS[0], LIFTS[1], lift))
            * curve::smoothstep(0.3, 0.65, (shins[frame] * Vec3::y()).dot(&up))
    };
    let flatness =
        filter::gaussian(&(0..own.len()).map(flatness).collect::<Vec<_>>(), joints.markers.rate.frames(TWISTING_S));
    shins
        .iter()
        .zip(flatness)
        .map(|(shin, flatness)| rotation::nlerp(*shin, rotation::arc(shin * Vec3::y(), up) * shin, flatness))
        .collect()
}
