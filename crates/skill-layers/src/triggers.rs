//! Calls, recorded in tracks as a MIDI sequencer records notes.

use crate::{Call, Character};

/// One call at one time. A game that has more to say than a [`Call`] gives its own type.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Trigger<C = Call> {
    /// Counted from the sequencer's start.
    pub time_s: f64,
    /// The skill's name.
    pub skill: String,
    /// What is done to it.
    pub call: C,
}

impl<C> Trigger<C> {
    /// A call to the skill of this name.
    pub fn new(time_s: f64, skill: impl Into<String>, call: C) -> Self {
        Self { time_s, skill: skill.into(), call }
    }
}

/// A performance. With the feature `serde`, it serialises.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct TriggerTrack<C = Call> {
    /// Calls at the same time are made in this order.
    pub triggers: Vec<Trigger<C>>,
}

impl<C> Default for TriggerTrack<C> {
    fn default() -> Self {
        Self { triggers: Vec::new() }
    }
}

/// What a sequencer asks for next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cue<'a, C = Call> {
    /// Call the skill of this name.
    Call(&'a str, C),
    /// Update by this many seconds.
    Advance(f64),
}

/// Plays tracks, and records a new one over them.
#[derive(Clone, Debug)]
pub struct Sequencer<C = Call> {
    queue: Vec<Trigger<C>>,
    played: usize,
    time_s: f64,
    live: TriggerTrack<C>,
    live_played: usize,
}

impl<C: Copy> Default for Sequencer<C> {
    fn default() -> Self {
        Self::new(&[])
    }
}

impl<C: Copy> Sequencer<C> {
    /// At time zero. Of calls at the same time, a later track's come later, and so win.
    pub fn new(tracks: &[TriggerTrack<C>]) -> Self {
        let mut queue: Vec<Trigger<C>> = tracks
            .iter()
            .flat_map(|track| &track.triggers)
            .filter(|trigger| trigger.time_s.is_finite())
            .cloned()
            .collect();
        queue.sort_by(|a, b| a.time_s.total_cmp(&b.time_s));
        Self { queue, played: 0, time_s: 0.0, live: TriggerTrack::default(), live_played: 0 }
    }

    /// The time that has been played.
    pub fn time_s(&self) -> f64 {
        self.time_s
    }

    /// Makes a call now, and records it. It is played just as it will be played back.
    pub fn perform(&mut self, skill: impl Into<String>, call: C) {
        self.live.triggers.push(Trigger::new(self.time_s, skill, call));
    }

    /// What has been performed, as a new track.
    pub fn recording(&self) -> &TriggerTrack<C> {
        &self.live
    }

    /// Plays `dt_s`, and splits the step at each trigger within it, so that no tick rate moves a call.
    pub fn advance(&mut self, dt_s: f64, mut cue: impl FnMut(Cue<C>)) {
        let mut left_s = anim_math::usable_step_s(dt_s);
        let end_s = self.time_s + left_s;
        loop {
            let due = self.queue[self.played..].iter().take_while(|trigger| trigger.time_s <= self.time_s).count();
            let triggers = self.queue[self.played..][..due].iter().chain(&self.live.triggers[self.live_played..]);
            triggers.for_each(|trigger| cue(Cue::Call(&trigger.skill, trigger.call)));
            self.played += due;
            self.live_played = self.live.triggers.len();
            let Some(next) = self.queue.get(self.played).filter(|next| next.time_s < end_s) else { break };
            cue(Cue::Advance(next.time_s - self.time_s));
            self.time_s = next.time_s;
            left_s = end_s - next.time_s;
        }
        cue(Cue::Advance(left_s));
        self.time_s = end_s;
    }
}

impl Sequencer {
    /// Plays `dt_s` on a character. A trigger for a skill that it lacks is passed over.
    pub fn update(&mut self, character: &mut Character, dt_s: f64) {
        self.advance(dt_s, |cue| match cue {
            Cue::Call(name, call) => character.find(name).into_iter().for_each(|skill| character.call(skill, call)),
            Cue::Advance(dt_s) => character.update(dt_s),
        });
    }
}
