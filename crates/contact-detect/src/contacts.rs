use anim_math::{FrameRate, Side, filter};

use crate::ContactError;

/// A part of the foot that can be planted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Part {
    /// The ball of the foot, which is what the solvers hold still.
    Toes,
    /// The back of the sole.
    Heel,
}

impl Part {
    /// "Toes" or "Heel".
    pub const fn name(self) -> &'static str {
        ["Toes", "Heel"][self as usize]
    }
}

/// The order of every set of four tracks.
pub(crate) const POINTS: [(Side, Part); 4] =
    [(Side::Left, Part::Toes), (Side::Right, Part::Toes), (Side::Left, Part::Heel), (Side::Right, Part::Heel)];

/// A time during which one part of one foot is planted, counted from the first frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    /// Which foot.
    pub side: Side,
    /// Which part of it.
    pub part: Part,
    /// When it comes to rest.
    pub start_s: f64,
    /// When it leaves. A frame exactly at either end is planted.
    pub end_s: f64,
}

/// The moment at which a foot comes down, by its heel or its toes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footstep {
    /// Which foot.
    pub side: Side,
    /// From the first frame.
    pub time_s: f64,
}

/// The contacts of a clip, in order of their start. They are kept as times, and so fit any frame rate.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Contacts(Vec<Contact>);

impl Contacts {
    /// Takes contacts in any order. They may overlap.
    pub fn new(mut contacts: Vec<Contact>) -> Result<Self, ContactError> {
        let is_sound = |contact: &&Contact| {
            contact.start_s.is_finite() && contact.end_s.is_finite() && contact.start_s <= contact.end_s
        };
        if let Some(&Contact { start_s, end_s, .. }) = contacts.iter().find(|contact| !is_sound(contact)) {
            return Err(ContactError::Interval { start_s, end_s });
        }
        contacts.sort_by(|a, b| a.start_s.total_cmp(&b.start_s).then((a.side, a.part).cmp(&(b.side, b.part))));
        Ok(Self(contacts))
    }

    /// From a flag for each frame of the left toes, right toes, left heel and right heel.
    pub fn from_flags(rate: FrameRate, flags: &[Vec<bool>; 4]) -> Self {
        let mut contacts = Vec::new();
        for ((side, part), flags) in POINTS.into_iter().zip(flags) {
            // An edge lies between two frames, so that rounding a time can't move it across one.
            let edge = |frame: usize| (frame as f64 - 0.5).max(0.0) / rate.hertz();
            contacts.extend(filter::runs(flags).map(|run| Contact {
                side,
                part,
                start_s: edge(run.start),
                end_s: edge(run.end),
            }));
        }
        Self::new(contacts).unwrap_or_default()
    }

    /// Every contact.
    pub fn intervals(&self) -> &[Contact] {
        &self.0
    }

    /// The same contacts, `seconds` later. What falls before time zero is cut off.
    #[must_use]
    pub fn delayed(&self, seconds: f64) -> Self {
        let delay = |contact: &Contact| Contact {
            start_s: (contact.start_s + seconds).max(0.0),
            end_s: contact.end_s + seconds,
            ..*contact
        };
        Self(self.0.iter().map(delay).filter(|contact| contact.end_s >= 0.0).collect())
    }

    /// Whether one part is planted in each frame.
    pub fn flags(&self, side: Side, part: Part, rate: FrameRate, frame_count: usize) -> Vec<bool> {
        const SLACK: f64 = 0.01;
        let mut flags = vec![false; frame_count];
        for contact in self.0.iter().filter(|contact| (contact.side, contact.part) == (side, part)) {
            let end = ((contact.end_s * rate.hertz() + SLACK + 1.0) as usize).min(frame_count);
            flags[((contact.start_s * rate.hertz() - SLACK).ceil() as usize).min(end)..end].fill(true);
        }
        flags
    }

    /// [`flags`](Self::flags) blurred into values from 0 to 1. A weight is over one half exactly where its flag is set.
    pub fn weights(&self, side: Side, part: Part, rate: FrameRate, frame_count: usize) -> Vec<f32> {
        const BLUR_S: f32 = 0.02;
        let flags = self.flags(side, part, rate, frame_count);
        let blurred =
            filter::gaussian(&flags.iter().map(|&flag| f32::from(flag)).collect::<Vec<_>>(), rate.frames(BLUR_S));
        blurred
            .into_iter()
            .zip(flags)
            .map(|(weight, flag)| if flag { weight.clamp(0.6, 1.0) } else { weight.clamp(0.0, 0.4) })
            .collect()
    }

    /// Each time that a foot comes down. A foot that is down from the start makes no step.
    pub fn footsteps(&self) -> Vec<Footstep> {
        /// A foot that rolls from heel to toes may show a gap, which is no new step.
        const SHORTEST_SWING_S: f64 = 0.1;
        let mut down_until = [f64::NEG_INFINITY; 2];
        let mut footsteps = Vec::new();
        for contact in &self.0 {
            let until = &mut down_until[contact.side.index()];
            if contact.start_s > 0.0 && contact.start_s > *until + SHORTEST_SWING_S {
                footsteps.push(Footstep { side: contact.side, time_s: contact.start_s });
            }
            *until = until.max(contact.end_s);
        }
        footsteps
    }
}
