use clip_format::{ClipBuilder, Grounding, MuscleClip};

use crate::RetargetError;
use crate::grounding::FOOTSTEPS;

/// The clip with left and right exchanged. Mirroring an exact clip twice gives it back.
pub fn mirrored(clip: &MuscleClip) -> Result<MuscleClip, RetargetError> {
    let mut info = clip.info().clone();
    info.floor.slope_x = -info.floor.slope_x;
    for event in &mut info.events {
        if let Some(side) = FOOTSTEPS.iter().position(|name| *name == event.name) {
            event.name = FOOTSTEPS[1 - side].into();
        }
    }
    let mut builder = ClipBuilder::like(clip, info);
    for mut frame in clip.frames() {
        frame.pose = frame.pose.mirrored();
        frame.grounding = frame.grounding.map(Grounding::mirrored);
        builder.push(&frame);
    }
    Ok(builder.finish()?)
}
