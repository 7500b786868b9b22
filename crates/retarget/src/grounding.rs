//! A clip's contacts and floor: finding them, and reading them back for a rig.

use anim_scene::{Motion, Profile};
use clip_edit::follow_feet;
use clip_format::{MuscleClip, Row};
use contact_detect::{ContactSettings, Contacts, Feet, Foot, Footholds};
use muscle_space::Rig;
use muscle_space::kernels::each_frame_of_legs;

use crate::faults::{LegReadings, Repair};
use crate::{PlaySettings, RetargetError};

/// When the toes and heels of a motion are planted. These are the contacts that [`bake`](crate::bake) finds.
///
/// An ankle that the capture has turned over is set right first, or its stances would be missed.
pub fn find_contacts(rig: &Rig, motion: &Motion, settings: &ContactSettings) -> Result<Contacts, RetargetError> {
    motion.check_skeleton(rig.skeleton())?;
    Ok(contact_detect::detect(&repaired_feet(rig, motion, Profile::default())?.0, settings))
}

/// The feet of a motion with its faults repaired, and that repair.
pub(crate) fn repaired_feet(rig: &Rig, motion: &Motion, profile: Profile) -> Result<(Feet, Repair), RetargetError> {
    let (mut feet, mut readings) = <([Foot; 2], LegReadings)>::default();
    each_frame_of_legs(rig, motion, |_, posture| {
        follow_feet(&mut feet, rig, posture);
        if profile.allows(anim_scene::Repair::FlippedAnkle) {
            readings.push(posture);
        }
    });
    let repair = readings.repair(motion.rate());
    if !repair.is_empty() {
        feet = Default::default();
        each_frame_of_legs(rig, motion, |frame, posture| {
            follow_feet(&mut feet, rig, &repair.apply(rig, frame, posture))
        });
    }
    Ok((Feet::new(feet, motion.rate(), rig.leg_length_m())?.on_floor(rig.rest_floor_m()), repair))
}

/// Where the feet of [`play`](crate::play)'s result should be planted, with the floor at y = 0. A clip without contacts has none.
pub fn footholds(clip: &MuscleClip, rig: &Rig, settings: &PlaySettings) -> Footholds {
    let (mut footholds, unit_m) = (Footholds::default(), rig.travel_unit_m(&clip.frame(0).pose, settings.placement));
    footholds.ground_m_s = clip.ground_velocity(0.0).map(|velocity| velocity * unit_m);
    for time_s in clip_edit::frame_times(clip, settings.rate).1 {
        let (frame, weight) = Row::locate(clip, time_s);
        let now = Row::of(clip, (frame, weight)).grounding();
        // A support changes in a step, so it is read from the frame that the contact is in.
        let neighbours = match weight {
            0.0 => [now; 2],
            _ => [frame, frame + 1].map(|frame| Row::of(clip, (frame, 0.0)).grounding()),
        };
        for side in 0..2 {
            let own = neighbours[usize::from(neighbours[1].contacts[side] > neighbours[0].contacts[side])];
            footholds.planted[side].push(now.contacts[side] > 0.5);
            footholds.ground_m[side].push(own.supports[side] * unit_m);
        }
    }
    footholds
}
