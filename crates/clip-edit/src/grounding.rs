//! A clip's contacts and floor.

use anim_math::Side;
use clip_format::{ClipInfo, Event, Grounding, MuscleClip};
use contact_detect::{ContactSettings, Contacts, Feet, Foot, Part, Terrain};
use muscle_space::{Placement, Posture, Rig};

use crate::{EditError, copies};

/// Adds one frame of both feet.
pub fn follow_feet(feet: &mut [Foot; 2], rig: &Rig, posture: &Posture) {
    Side::BOTH.into_iter().for_each(|side| feet[side.index()].push(rig.contact_points(posture, side)));
}

/// All that a clip keeps of how its source stood.
#[derive(Debug)]
pub struct Survey {
    contacts: Contacts,
    weights: [Vec<f32>; 4],
    /// Its floor and its supports.
    pub terrain: Terrain,
    leg_length_m: f32,
}

impl Survey {
    /// `leg_length_m` is the unit that the clip's floor and supports get.
    pub fn new(feet: &Feet, leg_length_m: f32, given: Option<&Contacts>) -> Self {
        let rate = feet.rate();
        let contacts = given.cloned().unwrap_or_else(|| contact_detect::detect(feet, &ContactSettings::default()));
        let weights = [0, 1, 2, 3]
            .map(|n| contacts.weights(Side::BOTH[n % 2], [Part::Toes, Part::Heel][n / 2], rate, feet.frame_count()));
        Self { weights, terrain: contact_detect::survey(feet, &contacts), contacts, leg_length_m }
    }

    /// `info` with this floor and these footsteps.
    pub fn describe(&self, mut info: ClipInfo) -> ClipInfo {
        info.floor = self.terrain.floor.scaled(self.leg_length_m.recip());
        info.events.retain(|event| event.footstep().is_none());
        let steps = self.contacts.footsteps().into_iter();
        info.events.extend(steps.map(|step| Event::new(Event::footstep_name(step.side), step.time_s as f32)));
        info
    }

    /// The contacts and the supports of one frame.
    pub fn grounding(&self, frame: usize) -> Grounding {
        Grounding {
            contacts: self.weights.each_ref().map(|weights| weights[frame]),
            supports: self.terrain.supports_m.each_ref().map(|supports| supports[frame] / self.leg_length_m),
        }
    }
}

/// The clip with new contacts and a new floor, as it shows them when played on `rig`. The contacts are found unless
/// they are given. It is for a clip that has none, such as Unity's, or whose labels were corrected.
pub fn with_contacts(clip: &MuscleClip, rig: &Rig, contacts: Option<&Contacts>) -> Result<MuscleClip, EditError> {
    let (mut feet, mut posture) = (<[Foot; 2]>::default(), Posture::default());
    for frame in clip.frames() {
        rig.play(&frame.pose, Placement::Pelvis, &mut posture);
        follow_feet(&mut feet, rig, &posture);
    }
    let feet = Feet::new(feet, clip.info().rate, rig.leg_length_m())?;
    let survey = Survey::new(&feet, rig.travel_unit_m(&clip.frame(0).pose, Placement::Pelvis), contacts);
    let info = survey.describe(clip.info().clone());
    copies::rebuilt(clip, info, clip.frame_times(), |index, frame| frame.grounding = Some(survey.grounding(index)))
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
