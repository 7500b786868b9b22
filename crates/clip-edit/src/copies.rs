//! Changed copies of a clip: a part of it, another rate, another place.

use crate::frame_times;
use std::ops::RangeInclusive;

use anim_math::{Floor, FrameRate, Rigid};
use clip_format::{ClipBuilder, ClipInfo, Frame, MuscleClip};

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
