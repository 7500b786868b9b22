use anim_math::Vec3;
use clip_format::{Event, Grounding, MuscleClip};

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
    copies::rebuilt(clip, info, clip.frame_times(), |_, frame| {
        frame.pose = frame.pose.mirrored();
        frame.grounding = frame.grounding.map(Grounding::mirrored);
    })
}
