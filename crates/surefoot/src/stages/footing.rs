//! Notes on what the figures of the feet would hide.

use anim_scene::Motion;
use anim_scene::NoteCode;
use contact_detect::{Contacts, Footholds, Footing};
use foot_clean::Cleaned;
use muscle_space::Rig;

use crate::notes::Notes;

/// A body whose toes are low for this share of the time is on its feet.
const ON_ITS_FEET: f32 = 0.4;
/// Its toes should then be planted for at least this share of that time.
const LEAST_PLANTED: f32 = 0.4;
/// At human size. Planting a sound capture's feet takes less, even on a very different build.
const FAR_FOR_HIPS_M: f32 = 0.2;
const FAR_FOR_TOES_M: f32 = 0.6;
/// The stances of most sound captures differ by less, with the room's tilt and their markers' places.
const MUCH_LEVELLING_M: f32 = 0.07;

/// Feet that skate in a greater share of the frames are lifted.
const MOST_SKATING: f32 = 0.005;

pub(super) fn drags_its_feet(rig: &Rig, motion: &Motion, contacts: &Contacts, notes: &mut Notes) -> bool {
    let skating = |feet| contact_detect::measure(&feet, &Footholds::new(&feet, contacts)).skating_ratio;
    let ratio = foot_clean::feet_of(rig, motion).map_or(0.0, skating);
    if ratio > MOST_SKATING {
        let text = format!(
            "the feet of {:?} skate in {:.1}% of its frames, so planting them lifts each step by up to 5 cm",
            motion.name,
            100.0 * ratio
        );
        notes.add(NoteCode::StepsLifted, text);
    }
    ratio > MOST_SKATING
}

/// The slide is measured only in contacts, so with few of them it says nothing.
pub(crate) fn note_few_contacts(name: &str, footing: &Footing, size: f32, notes: &mut Notes) {
    let slides = footing.slower_toe_m_s > 0.0;
    if slides && footing.low_share > ON_ITS_FEET && footing.planted_share < LEAST_PLANTED * footing.low_share {
        let (planted_pct, speed_cm_s) = (100.0 * footing.planted_share, 100.0 * footing.slower_toe_m_s / size);
        let text = format!(
            "{name:?} is on its feet, but they are planted in only {planted_pct:.0}% of its frames, and the slower toe \
             moves at {speed_cm_s:.0} cm/s"
        );
        notes.add(NoteCode::FewContacts, text);
    }
}

pub(crate) fn note_far_moves(name: &str, cleaned: &Cleaned, size: f32, notes: &mut Notes) {
    let (hips_m, toes_m) = (cleaned.hips_moved_m / size, cleaned.toes_moved_m / size);
    if hips_m > FAR_FOR_HIPS_M || toes_m > FAR_FOR_TOES_M {
        let text = format!(
            "planting the feet of {name:?} moved its hips by up to {:.0} cm and a toe by {:.0} cm",
            100.0 * hips_m,
            100.0 * toes_m
        );
        notes.add(NoteCode::MovedFar, text);
    }
}

pub(crate) fn note_levelling(name: &str, levelled_m: f32, size: f32, notes: &mut Notes) {
    if levelled_m / size > MUCH_LEVELLING_M {
        let height_cm = 100.0 * levelled_m / size;
        let text = format!("the floor of {name:?} is uneven by {height_cm:.0} cm, and is made level");
        notes.add(NoteCode::FloorLevelled, text);
    }
}
