//! Making a clip's last frame repeat its first.

use anim_math::{Floor, Rigid, Vec3, rotation};
use clip_format::{MuscleClip, Track, Value};
use muscle_space::MusclePose;

use crate::cycle::{Cycle, STRAIGHT};
use crate::{EditError, RootParts, copies, root_of};

/// Velocities are measured over this long, and are brought together over five times as long.
const VELOCITY_S: f32 = 0.03;

/// The clip's best whole cycle, with its seam closed. A clip that already loops is given back as it is.
///
/// The feet are moved with the rest, so play it with a clean-up or a lock.
pub fn looped(clip: &MuscleClip) -> Result<MuscleClip, EditError> {
    if clip.info().looping {
        return Ok(clip.clone());
    }
    closed(&copies::trimmed(clip, Cycle::of(clip)?.frames)?)
}

/// How far up a clip goes on stairs or a ladder from its first frame to its last, in leg lengths. It is zero on a floor.
pub fn climb_of(clip: &MuscleClip) -> f32 {
    /// A floor that drifts gives less.
    const LEAST_CLIMB: f32 = 0.05;
    let [first, last] = [0, clip.frame_count() - 1].map(|frame| clip.frame(frame).grounding.unwrap_or_default());
    let [left, right] = [0, 1].map(|side| last.supports[side] - first.supports[side]);
    if left.min(right) > LEAST_CLIMB || left.max(right) < -LEAST_CLIMB { (left + right) / 2.0 } else { 0.0 }
}

/// The whole of `part` as a loop, with the gap between its ends spread over it.
pub fn closed(part: &MuscleClip) -> Result<MuscleClip, EditError> {
    if part.frame_count() < 3 {
        return Err(EditError::NoCycle);
    }
    let (mut info, last) = (part.info().clone(), part.frame_count() - 1);
    let near = info.rate.whole_frames(VELOCITY_S).min(last / 2);
    let [mut first, mut second, before_end, end] = [0, near, last - near, last].map(|frame| {
        let mut pose = part.frame(frame).pose;
        pose.stand_on(&info.floor);
        pose
    });
    let [from, to] = [&first, &end].map(|pose| root_of(pose, RootParts::default(), None));
    let is_straight = rotation::angle_between(from.rotation, to.rotation) < STRAIGHT;
    let cycle = if info.in_pose.travel && info.in_pose.heading {
        Rigid::default()
    } else if is_straight {
        Rigid { position: to.position - from.position, ..Rigid::default() }
    } else {
        to * from.inverse()
    };
    let climb = climb_of(part);
    for pose in [&mut first, &mut second] {
        pose.carry(Rigid { position: cycle.position + Vec3::y() * climb, ..cycle });
        pose.unwrap_twists(&end);
    }

    info.looping = true;
    info.floor = Floor::default();
    let lead = (5 * near).min(last) as f32;
    let mut grounding = part.frame(0).grounding;
    grounding.iter_mut().flat_map(|feet| &mut feet.supports).for_each(|support| *support += climb);
    let closed = copies::rebuilt(part, info, part.frame_times(), |index, frame| {
        frame.pose.stand_on(&part.info().floor);
        // The gap is spread over the whole cycle, and the change of velocity over its end.
        add_change(&mut frame.pose, &end, &first, index as f32 / last as f32);
        let u = (1.0 - (last - index) as f32 / lead).max(0.0);
        let per_step = u * u * (u - 1.0) * lead / near as f32;
        if per_step != 0.0 {
            add_change(&mut frame.pose, &first, &second, per_step);
            add_change(&mut frame.pose, &end, &before_end, per_step);
        }
        if index == last {
            frame.grounding = grounding;
        }
    })?;
    // Closing the seam has moved the feet, so they are no longer as their source had them.
    Ok(closed.with_tracks(part.tracks().iter().map(closed_track).collect())?.unkeyed())
}

fn closed_track(track: &Track) -> Track {
    let &[first, .., last] = track.values() else { return track.clone() };
    let is_flipped = track.channel.is_turn() && first.dot(&last) < 0.0;
    let step = (if is_flipped { -first } else { first } - last) / (track.values().len() - 1) as f32;
    let closed = |(frame, value): (usize, &Value)| value + step * frame as f32;
    Track::new(track.channel.clone(), track.values().iter().enumerate().map(closed))
}

/// A loop that begins `share` of the way through its cycle, in the place where it began before.
pub fn rotated(clip: &MuscleClip, share: f64) -> Result<MuscleClip, EditError> {
    let (mut info, last) = (clip.info().clone(), clip.frame_count() - 1);
    let shift = (share.rem_euclid(1.0) * last as f64).round() as usize;
    let [first, start, end] =
        [0, shift, last].map(|frame| root_of(&clip.frame(frame).pose, RootParts::default(), None));
    let back = Rigid { position: first.position - start.position, ..Rigid::default() };
    let (rate, duration_s) = (info.rate, clip.duration_s().max(1e-9) as f32);
    info.events
        .iter_mut()
        .for_each(|event| event.time_s = (event.time_s - rate.time_s(shift) as f32).rem_euclid(duration_s));
    info.touches = info.touches.map(|touches| {
        let shift_s = rate.time_s(shift) as f32;
        let windows = [shift_s, shift_s - duration_s].map(|from_s| (from_s, from_s + duration_s));
        touches
            .into_iter()
            .flat_map(|touch| windows.map(|(from_s, to_s)| touch.within(from_s, to_s)))
            .flatten()
            .collect()
    });
    let times_s = (shift..=last).chain(1..=shift).map(move |frame| rate.time_s(frame));
    copies::rebuilt(clip, info, times_s, |index, frame| {
        frame.pose.carry(if index + shift > last { back * end * first.inverse() } else { back });
    })
}

/// Adds `factor` times the change between two poses of the same clip.
fn add_change(pose: &mut MusclePose, from: &MusclePose, to: &MusclePose, factor: f32) {
    for muscle in pose.muscles().iter() {
        let [own, from, to] = [&*pose, from, to].map(|pose| pose.get(muscle).unwrap_or(0.0));
        pose.set(muscle, own + (to - from) * factor);
    }
    let places = |pose: &MusclePose| [pose.body].into_iter().chain(pose.pelvis).chain(pose.goals.into_iter().flatten());
    let own = [&mut pose.body].into_iter().chain(&mut pose.pelvis).chain(pose.goals.iter_mut().flatten());
    for (own, (from, to)) in own.zip(places(from).zip(places(to))) {
        own.position += (to.position - from.position) * factor;
        own.rotation =
            rotation::from_vector(rotation::to_vector(to.rotation * from.rotation.inverse()) * factor) * own.rotation;
    }
    for (own, (from, to)) in pose
        .translations
        .iter_mut()
        .flatten()
        .zip(from.translations.iter().flatten().zip(to.translations.iter().flatten()))
    {
        *own += (to - from) * factor;
    }
}
