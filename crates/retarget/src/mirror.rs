use crate::{RetargetError, edit};
use clip_format::{Event, Grounding, MuscleClip};

/// The clip with left and right exchanged. Mirroring an exact clip twice gives it back.
pub fn mirrored(clip: &MuscleClip) -> Result<MuscleClip, RetargetError> {
    let mut info = clip.info().clone();
    info.floor.slope_x = -info.floor.slope_x;
    for event in &mut info.events {
        if let Some(side) = event.footstep() {
            event.name = Event::footstep_name(side.opposite()).into();
        }
    }
    edit::rebuilt(clip, info, clip.frame_times(), |_, frame| {
        (frame.pose, frame.grounding) = (frame.pose.mirrored(), frame.grounding.map(Grounding::mirrored));
    })
}
