//! Presses and turns of a controller, from OSC and from MIDI.

use midly::live::LiveEvent;
use midly::{Format, MetaMessage, MidiMessage, Smf, Timing, TrackEventKind};

/// Something that a performer can press or turn.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the fields are MIDI's")]
pub enum Control {
    /// A MIDI note. Channels count from 1, and none stands for any.
    Note { note: u8, channel: Option<u8> },
    /// A MIDI controller, with its channel as for a note.
    Knob { knob: u8, channel: Option<u8> },
    /// An OSC address.
    Osc(String),
}

impl Control {
    /// Whether the two can be the same thing.
    pub fn matches(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Note { note: a, channel }, Self::Note { note: b, channel: theirs })
            | (Self::Knob { knob: a, channel }, Self::Knob { knob: b, channel: theirs }) => {
                a == b && channel.zip(*theirs).is_none_or(|(own, theirs)| own == theirs)
            }
            _ => self == other,
        }
    }
}

/// A control's new value.
#[derive(Clone, Debug, PartialEq)]
pub struct Signal {
    /// Which one.
    pub control: Control,
    /// MIDI gives one number from 0 to 1, and zero is a release. OSC gives up to three of any size.
    pub values: [f32; 3],
}

/// Why some bytes are no Standard MIDI File.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MidiError {
    /// It could not be parsed.
    #[error("is no Standard MIDI File: {0}")]
    Damaged(#[from] midly::Error),
    /// Its last track has no end.
    #[error("is a MIDI file that is cut short; export it again")]
    CutShort,
}

impl Signal {
    /// Of a message from a MIDI port, if it is a note or a controller.
    pub fn of_midi(bytes: &[u8]) -> Option<Self> {
        let LiveEvent::Midi { channel, message } = LiveEvent::parse(bytes).ok()? else { return None };
        Self::of_message(channel.as_int(), message)
    }

    /// The notes and controllers of a Standard MIDI File in order, each with its time in seconds.
    pub fn of_midi_file(bytes: &[u8]) -> Result<Vec<(f64, Self)>, MidiError> {
        const USUAL_BEAT_S: f64 = 0.5;
        let file = Smf::parse(bytes)?;
        let last = file.tracks.last().and_then(|track| track.last());
        if last.map(|event| event.kind) != Some(TrackEventKind::Meta(MetaMessage::EndOfTrack)) {
            return Err(MidiError::CutShort);
        }
        let (mut events, mut tick) = (Vec::new(), 0);
        for track in &file.tracks {
            if file.header.format != Format::Sequential {
                tick = 0;
            }
            for event in track {
                tick += u64::from(event.delta.as_int());
                events.push((tick, event.kind));
            }
        }
        events.sort_by_key(|&(tick, _)| tick);
        let tick_s = |beat_s: f64| match file.header.timing {
            Timing::Metrical(ticks) => beat_s / f64::from(ticks.as_int().max(1)),
            Timing::Timecode(rate, ticks) => (f64::from(rate.as_f32()) * f64::from(ticks.max(1))).recip(),
        };
        let (mut signals, mut time_s, mut last_tick, mut beat_s) = (Vec::new(), 0.0, 0, USUAL_BEAT_S);
        for (tick, kind) in events {
            time_s += (tick - last_tick) as f64 * tick_s(beat_s);
            last_tick = tick;
            match kind {
                TrackEventKind::Meta(MetaMessage::Tempo(micros)) => beat_s = f64::from(micros.as_int()) / 1e6,
                TrackEventKind::Midi { channel, message } => {
                    signals.extend(Self::of_message(channel.as_int(), message).map(|signal| (time_s, signal)));
                }
                _ => {}
            }
        }
        Ok(signals)
    }

    fn of_message(channel: u8, message: MidiMessage) -> Option<Self> {
        let channel = Some(channel + 1);
        let (control, value) = match message {
            MidiMessage::NoteOn { key, vel } => (Control::Note { note: key.as_int(), channel }, vel.as_int()),
            MidiMessage::NoteOff { key, .. } => (Control::Note { note: key.as_int(), channel }, 0),
            MidiMessage::Controller { controller, value } => {
                (Control::Knob { knob: controller.as_int(), channel }, value.as_int())
            }
            _ => return None,
        };
        Some(Self { control, values: [f32::from(value) / 127.0, 0.0, 0.0] })
    }
}
