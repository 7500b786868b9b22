//! From a clip to the finished motion: its feet, and then its root.

use anim_scene::Motion;
use clip_format::MuscleClip;
use foot_clean::{CleanMethod, CleanSettings, feet_of};
use muscle_space::Rig;
use retarget::{RetargetError, RootParts, RootTrack};

use super::{FeetMethod, RetargetSettings, RootMotion};
use crate::Cause;
use crate::report::FeetReport;

/// Plays the clip and cares for the feet. The second motion is the one before that care, if there was any.
pub(super) fn plant(
    clip: &MuscleClip,
    rig: &Rig,
    settings: &RetargetSettings,
) -> Result<(Motion, Option<Motion>, FeetReport), Cause> {
    let mut playing = settings.playing();
    let footholds = retarget::footholds(clip, rig, &playing);
    let measure = |motion: &Motion| feet_of(rig, motion).map(|feet| contact_detect::measure(&feet, &footholds));
    let plain = retarget::play(clip, rig, &playing)?;
    let (before, after, motion) = match settings.feet {
        FeetMethod::Off => {
            let footing = measure(&plain)?;
            return Ok((plain, None, FeetReport::new(footing, footing, rig.size())));
        }
        FeetMethod::Goals => {
            playing.goals.weights[..2].fill(1.0);
            let reached = retarget::play(clip, rig, &playing)?;
            (measure(&plain)?, measure(&reached)?, reached)
        }
        FeetMethod::Clean | FeetMethod::Lock => {
            let mut cleaning = CleanSettings::default();
            cleaning.method = if settings.feet == FeetMethod::Lock { CleanMethod::Lock } else { CleanMethod::Direct };
            cleaning.stretch = settings.stretch;
            cleaning.cycle = clip.info().looping.then(|| RootTrack::new(rig, &plain, RootParts::default()).cycle());
            let cleaned = foot_clean::clean(rig, &plain, &footholds, &cleaning)?;
            (cleaned.before, cleaned.after, cleaned.motion)
        }
    };
    Ok((motion, Some(plain), FeetReport::new(before, after, rig.size())))
}

/// How fast the ground moves under a motion that was in place already.
pub(super) fn belt_speed_m_s(
    clip: &MuscleClip,
    rig: &Rig,
    settings: &RetargetSettings,
    motion: &Motion,
) -> Result<Option<f32>, Cause> {
    let belt = retarget::footholds(clip, rig, &settings.playing()).treadmill(&feet_of(rig, motion)?);
    Ok(belt.and_then(|belt| anim_math::filter::mean(belt.iter().map(|velocity| velocity.norm()))))
}

/// The motion with its root motion where it is wanted, and the speed of what was taken out.
pub(crate) fn place_root(
    mut motion: Motion,
    rig: &Rig,
    looping: bool,
    settings: &RetargetSettings,
) -> Result<(Motion, Option<f32>), RetargetError> {
    if settings.edits.from_origin {
        // The clip starts over the origin, but the character's own centre of mass lies a little elsewhere.
        motion = RootTrack::start_of(rig, &motion).removed_from(rig, &motion)?;
    }
    let track = || RootTrack::new(rig, &motion, settings.root_parts);
    Ok(match settings.root_motion {
        RootMotion::Hips => (motion, None),
        RootMotion::Root => (track().moved_to_root_joint(rig, &motion)?, None),
        RootMotion::InPlace => {
            let track = if looping && settings.root_parts.heading { track().evened() } else { track() };
            (track.removed_from(rig, &motion)?, Some(track.speed_m_s(motion.rate())))
        }
    })
}
