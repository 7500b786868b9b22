//! Flat feet that point forward.

use anim_math::{Side, Vec3, filter, horizontal, rotation};
use muscle_space::Bone;

use super::reference::Samples;
use super::{Poser, StanceSource};
use crate::evidence::{bearing, movement};
use crate::probe::Probe;

/// With `samples`, the foot is first checked against the frames in which it is flat on the floor.
pub(super) fn flatten(probe: &Probe, poser: &mut Poser, side: Side, samples: Option<&Samples>, source: StanceSource) {
    let [_, _, foot, toes] = Bone::leg(side);
    let flat = samples.map_or(Vec::new(), |samples| flat_frames(probe, samples, side, source == StanceSource::Motion));
    let up: Vec3 = flat.iter().map(|frame| frame.rotation(foot).inverse() * Vec3::y()).sum();
    let correction = rotation::arc(poser.rotation(foot) * up, Vec3::y());
    if !flat.is_empty() && (source.is_from_motion() || rotation::angle(correction) < movement::MOST_FOOT_CORRECTION) {
        poser.turn(foot, correction);
        poser.note(rotation::angle(correction), || format!("turned {foot} to how it lies on the floor in the motion"));
        let bend = rotation::mean(flat.iter().map(|frame| frame.rotation(foot).inverse() * frame.rotation(toes)));
        poser.set_rotation(toes, poser.rotation(foot) * bend.unwrap_or_default());
    }

    let tip = poser.bones[toes].or_else(|| probe.far_child(poser.bones[foot]?));
    let ahead = tip.map_or(Vec3::zeros(), |tip| poser.world[tip].translation - poser.at(foot));
    if source == StanceSource::Guess && flat.is_empty() && poser.bones[toes].is_some() {
        poser.turn(foot, rotation::arc(ahead, bearing::USUAL_FOOT));
    } else if horizontal(ahead).norm() > bearing::SHORTEST_FOOT_M * poser.size() {
        let yaw = rotation::signed_angle(ahead, Vec3::z(), Vec3::y());
        if yaw.abs() < bearing::MOST_FOOT_YAW || source.is_from_motion() {
            poser.turn(foot, rotation::about(Vec3::y(), yaw));
            poser.note(yaw, || format!("pointed {foot} forward"));
        }
    }
}

/// The frames in which the foot is low, steady, and under a standing body. Speed along the floor doesn't count, so
/// that a sliding clip has them too. With `must_find`, a run that never rests gives its nearest ones.
fn flat_frames<'a, 'b>(probe: &Probe, samples: &'b Samples<'a>, side: Side, must_find: bool) -> Vec<&'b Poser<'a>> {
    let Some(motion) = probe.motion else { return Vec::new() };
    let [thigh, shin, foot, toes] = Bone::leg(side);
    let (size, step) = (samples.frames.first().map_or(1.0, Poser::size), motion.rate().whole_frames(1.0 / 30.0));
    let bears_body = |frame: &Poser| {
        frame.shape().direction(foot, shin).y > movement::PLUMB_SHIN
            && frame.at(thigh).y > frame.at(foot).y + movement::LEAST_HIP_HEIGHT_M * size
    };
    let lowest =
        filter::percentile(samples.frames.iter().map(|frame| frame.at(foot).y), movement::LOWEST_ANKLES).unwrap_or(0.0);
    let unrest = |(frame, &index): (&'b Poser<'a>, &usize)| {
        let other = if index + step < motion.frame_count() { index + step } else { index.saturating_sub(step) };
        let next = frame.with_pose(motion.local_pose(probe.skeleton, other));
        let per_second = motion.rate().time_s(step).recip() as f32;
        let turning = rotation::angle_between(frame.rotation(foot), next.rotation(foot)) * per_second;
        let rising = (frame.at(foot).y - next.at(foot).y).abs() * per_second / size;
        (
            frame,
            (turning / movement::MOST_TURNING)
                .max(rising / movement::MOST_RISING_M_S)
                .max((frame.at(foot).y - lowest) / size / movement::MOST_ANKLE_LIFT_M),
        )
    };
    let scored: Vec<(&Poser, f32)> =
        samples.frames.iter().zip(&samples.indices).filter(|(frame, _)| bears_body(frame)).map(unrest).collect();
    let calmest = filter::percentile(scored.iter().map(|(_, unrest)| *unrest), movement::CALMEST_FRAMES)
        .filter(|_| must_find)
        .unwrap_or(0.0);
    let mut flat: Vec<&Poser> =
        scored.into_iter().filter(|(_, unrest)| *unrest <= calmest.max(1.0)).map(|(frame, _)| frame).collect();

    // A heel that is held still in the air doesn't count.
    let heel = |frame: &Poser| frame.at(foot).y - if frame.bones[toes].is_some() { frame.at(toes).y } else { 0.0 };
    let down = filter::percentile(flat.iter().map(|frame| heel(frame)), movement::LOWEST_HEELS).unwrap_or(0.0);
    flat.retain(|frame| heel(frame) < down + movement::MOST_HEEL_LIFT_M * size);
    flat
}
