//! Changed copies of a clip: a part of it, another rate, another place.

use crate::frame_times;
use std::ops::RangeInclusive;

use anim_math::{Floor, FrameRate, Rigid, Vec3, filter, horizontal, rotation};
use clip_format::{Channel, ClipBuilder, ClipInfo, Frame, MuscleClip, Track};
use muscle_space::ArtDirection;

use crate::{EditError, RootParts, RootTrack, root_of, squared_up};

/// A clip of the moments `times_s` of another, each as `change` leaves it.
pub(crate) fn rebuilt(
    clip: &MuscleClip,
    info: ClipInfo,
    times_s: impl Iterator<Item = f64> + Clone,
    mut change: impl FnMut(usize, &mut Frame),
) -> Result<MuscleClip, EditError> {
    let (mut builder, mut frame) = (ClipBuilder::like(clip, info, times_s.clone()), Frame::default());
    for (index, time_s) in times_s.enumerate() {
        clip.sample(time_s, &mut frame);
        change(index, &mut frame);
        builder.push(&frame);
    }
    Ok(builder.finish()?)
}

/// The frames in `frames`, as far as the clip has them, with the events among them.
pub fn trimmed(clip: &MuscleClip, frames: RangeInclusive<usize>) -> Result<MuscleClip, EditError> {
    let (first, last, mut info) = (*frames.start(), (*frames.end()).min(clip.frame_count() - 1), clip.info().clone());
    let rate = info.rate;
    let [start_s, end_s] = [first, last].map(|frame| rate.time_s(frame) as f32);
    info.looping &= last + 1 == first + clip.frame_count();
    info.events.retain(|event| (start_s..=end_s).contains(&event.time_s));
    info.events.iter_mut().for_each(|event| event.time_s -= start_s);
    info.touches =
        info.touches.map(|touches| touches.into_iter().filter_map(|touch| touch.within(start_s, end_s)).collect());
    rebuilt(clip, info, (first..=last).map(|frame| rate.time_s(frame)), |_, _| {})
}

/// The clip at another rate. A loop is stretched by less than a frame, so that it still ends on its seam.
pub fn resampled(clip: &MuscleClip, rate: FrameRate) -> Result<MuscleClip, EditError> {
    anim_scene::Motion::check_sampling(clip.frame_count(), clip.duration_s(), rate)?;
    let (_, times_s) = frame_times(clip, Some(rate));
    let mut info = clip.info().clone();
    info.rate = rate;
    rebuilt(clip, info, times_s, |_, _| {})
}

/// The clip on a level floor at y = 0, starting over the origin and facing +Z.
pub fn from_origin(clip: &MuscleClip) -> Result<MuscleClip, EditError> {
    let [first, last] =
        [0, clip.frame_count() - 1].map(|frame| root_of(&clip.frame(frame).pose, RootParts::default(), None));
    let undo = Rigid { rotation: if clip.info().looping { squared_up(first, last) } else { first.rotation }, ..first }
        .inverse();
    let mut info = clip.info().clone();
    info.floor = Floor::default();
    rebuilt(clip, info, clip.frame_times(), |_, frame| {
        frame.pose.stand_on(&clip.info().floor);
        frame.pose.carry(undo);
    })
}

/// The clip with these `parts` of its root motion taken out. A straight loop keeps its sway.
pub fn in_place(clip: &MuscleClip, parts: RootParts) -> Result<MuscleClip, EditError> {
    let track = RootTrack::of_clip(clip, parts.of_clip(clip));
    let track = if clip.info().looping && parts.heading { track.evened() } else { track };
    let mut info = clip.info().clone();
    info.floor = Floor::default();
    info.in_pose.travel = true;
    info.in_pose.heading = true;
    rebuilt(clip, info, clip.frame_times(), |index, frame| {
        frame.pose.stand_on(&clip.info().floor);
        frame.pose.carry(track.roots()[index].inverse());
    })
}

/// The clip at `speed` times its pace, with `frames` frames at `rate`, of which it begins `lead_s` after the first.
/// Before that and after its end it holds its pose.
pub fn retimed(
    clip: &MuscleClip,
    speed: f64,
    lead_s: f64,
    rate: FrameRate,
    frames: usize,
) -> Result<MuscleClip, EditError> {
    anim_scene::Motion::check_sampling(clip.frame_count(), rate.time_s(frames), rate)?;
    let (mut info, end_s) = (clip.info().clone(), rate.time_s(frames - 1));
    let last_s = clip.duration_s() as f32;
    let moved = |time_s: f32| (f64::from(time_s) / speed + lead_s).min(end_s) as f32;
    info.rate = rate;
    info.looping &= lead_s == 0.0 && (end_s * speed - clip.duration_s()).abs() < 1e-6;
    info.events.iter_mut().for_each(|event| event.time_s = moved(event.time_s));
    for touch in info.touches.iter_mut().flatten() {
        touch.start_s = if touch.start_s <= 0.0 { 0.0 } else { moved(touch.start_s) };
        touch.end_s = if touch.end_s >= last_s { end_s as f32 } else { moved(touch.end_s) };
    }
    let own_s = |frame| ((rate.time_s(frame) - lead_s) * speed).clamp(0.0, clip.duration_s());
    let retimed = rebuilt(clip, info, (0..frames).map(own_s), |_, _| {})?;
    with_ground_scaled(retimed, speed as f32)
}

/// The ground under a cycle that plays in place goes faster with its feet.
fn with_ground_scaled(clip: MuscleClip, factor: f32) -> Result<MuscleClip, EditError> {
    let scaled = |track: &Track| match track.channel {
        Channel::Ground => Track::new(Channel::Ground, track.values().iter().map(|velocity| velocity * factor)),
        _ => track.clone(),
    };
    let tracks = clip.tracks().iter().map(scaled).collect();
    Ok(clip.with_tracks(tracks)?)
}

/// The clip on a level floor at y = 0, with each frame moved over it by its shift, in leg lengths.
pub fn shifted(clip: &MuscleClip, shifts: &[Vec3]) -> Result<MuscleClip, EditError> {
    let mut info = clip.info().clone();
    info.floor = Floor::default();
    rebuilt(clip, info, clip.frame_times(), |index, frame| {
        frame.pose.stand_on(&clip.info().floor);
        frame.pose.carry(Rigid { position: shifts.get(index).copied().unwrap_or_default(), ..Rigid::default() });
    })
}

/// The clip under an art direction. What a keyed clip tells of its source's feet and skin no longer holds where that
/// has changed them.
pub fn directed(clip: &MuscleClip, direction: &ArtDirection) -> Result<MuscleClip, EditError> {
    /// The way that the body faces is taken over a stride.
    const FACING_S: f32 = 0.3;
    let posed = rebuilt(clip, clip.info().clone(), clip.frame_times(), |_, frame| direction.apply_to(&mut frame.pose))?;
    let posed = if direction.moves_legs() { posed.unkeyed() } else { posed.without_skin() };
    if direction.stride() == 1.0 {
        return Ok(posed);
    }
    let pelvises = Vec::from_iter(clip.frames().map(|frame| frame.pose.pelvis.unwrap_or_default()));
    let facings = pelvises.iter().map(|own| rotation::about(Vec3::y(), rotation::heading(own.rotation)) * Vec3::z());
    let facings = filter::gaussian(&Vec::from_iter(facings), clip.info().rate.frames(FACING_S));
    let mut shifts = vec![Vec3::zeros()];
    for (pair, facing) in pelvises.windows(2).zip(facings) {
        let (step, ahead) =
            (horizontal(pair[1].position - pair[0].position), anim_math::normalize_or(facing, Vec3::z()));
        shifts.push(shifts[shifts.len() - 1] + ahead * step.dot(&ahead) * (direction.stride() - 1.0));
    }
    with_ground_scaled(shifted(&posed, &shifts)?, direction.stride())
}
