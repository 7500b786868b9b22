//! A clip's contacts and floor: finding them, and reading them back for a rig.

use anim_math::Side;
use anim_scene::{Motion, Profile};
use clip_format::{ClipInfo, Event, Grounding, MuscleClip, Row};
use contact_detect::{ContactSettings, Contacts, Feet, Foot, Footholds, Part, Terrain};
use muscle_space::kernels::each_frame_of_legs;
use muscle_space::{Placement, Posture, Rig};

use crate::faults::{LegReadings, Repair};
use crate::{PlaySettings, RetargetError, edit, play};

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
        follow(&mut feet, rig, posture);
        if profile.allows(anim_scene::Repair::FlippedAnkle) {
            readings.push(posture);
        }
    });
    let repair = readings.repair(motion.rate());
    if !repair.is_empty() {
        feet = Default::default();
        each_frame_of_legs(rig, motion, |frame, posture| follow(&mut feet, rig, &repair.apply(rig, frame, posture)));
    }
    Ok((Feet::new(feet, motion.rate(), rig.leg_length_m())?.on_floor(rig.rest_floor_m()), repair))
}

/// Adds one frame of both feet.
fn follow(feet: &mut [Foot; 2], rig: &Rig, posture: &Posture) {
    Side::BOTH.into_iter().for_each(|side| feet[side.index()].push(rig.contact_points(posture, side)));
}

/// All that a clip keeps of how its source stood.
pub(crate) struct Survey {
    contacts: Contacts,
    weights: [Vec<f32>; 4],
    pub terrain: Terrain,
    leg_length_m: f32,
}

impl Survey {
    /// `leg_length_m` is the unit that the clip's floor and supports get.
    pub(crate) fn new(feet: &Feet, leg_length_m: f32, given: Option<&Contacts>) -> Self {
        let rate = feet.rate();
        let contacts = given.cloned().unwrap_or_else(|| contact_detect::detect(feet, &ContactSettings::default()));
        let weights = [0, 1, 2, 3]
            .map(|n| contacts.weights(Side::BOTH[n % 2], [Part::Toes, Part::Heel][n / 2], rate, feet.frame_count()));
        Self { weights, terrain: contact_detect::survey(feet, &contacts), contacts, leg_length_m }
    }

    /// `info` with this floor and these footsteps.
    pub(crate) fn describe(&self, mut info: ClipInfo) -> ClipInfo {
        info.floor = self.terrain.floor.scaled(self.leg_length_m.recip());
        info.events.retain(|event| event.footstep().is_none());
        let steps = self.contacts.footsteps().into_iter();
        info.events.extend(steps.map(|step| Event::new(Event::footstep_name(step.side), step.time_s as f32)));
        info
    }

    pub(crate) fn grounding(&self, frame: usize) -> Grounding {
        Grounding {
            contacts: self.weights.each_ref().map(|weights| weights[frame]),
            supports: self.terrain.supports_m.each_ref().map(|supports| supports[frame] / self.leg_length_m),
        }
    }
}

/// The clip with new contacts and a new floor, as it shows them when played on `rig`. The contacts are found unless
/// they are given. It is for a clip that has none, such as Unity's, or whose labels were corrected.
pub fn with_contacts(clip: &MuscleClip, rig: &Rig, contacts: Option<&Contacts>) -> Result<MuscleClip, RetargetError> {
    let (mut feet, mut posture) = (<[Foot; 2]>::default(), Posture::default());
    for frame in clip.frames() {
        rig.play(&frame.pose, Placement::Pelvis, &mut posture);
        follow(&mut feet, rig, &posture);
    }
    let feet = Feet::new(feet, clip.info().rate, rig.leg_length_m())?;
    let survey = Survey::new(&feet, rig.travel_unit_m(&clip.frame(0).pose, Placement::Pelvis), contacts);
    let info = survey.describe(clip.info().clone());
    edit::rebuilt(clip, info, clip.frame_times(), |index, frame| frame.grounding = Some(survey.grounding(index)))
}

/// How high the ground under a frame's feet is above the clip's floor, in leg lengths.
pub(crate) fn ground_under(frame: &clip_format::Frame) -> f32 {
    frame.grounding.map_or(0.0, |feet| (feet.supports[0] + feet.supports[1]) / 2.0)
}

/// The contacts that a clip holds, if any.
pub fn contacts_of(clip: &MuscleClip) -> Option<Contacts> {
    let groundings: Vec<Grounding> = clip.frames().map(|frame| frame.grounding).collect::<Option<_>>()?;
    let flags = [0, 1, 2, 3].map(|point| groundings.iter().map(|grounding| grounding.contacts[point] > 0.5).collect());
    Some(Contacts::from_flags(clip.info().rate, &flags))
}

/// Where the feet of [`play`]'s result should be planted, with the floor at y = 0. A clip without contacts has none.
pub fn footholds(clip: &MuscleClip, rig: &Rig, settings: &PlaySettings) -> Footholds {
    let (mut footholds, unit_m) = (Footholds::default(), rig.travel_unit_m(&clip.frame(0).pose, settings.placement));
    for time_s in play::frame_times(clip, settings).1 {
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
