//! A mix of one track that is cut from frame to frame.

use super::{ClipMix, MixTrack};
use crate::cuts::{Cuts, MOMENT_S};
use crate::sample::Sample;
use crate::span::Span;

impl MixTrack {
    /// What it shows `later_s` from now.
    fn moment(&self, later_s: f64) -> Sample {
        let speed = f64::from(self.speed);
        let time_s = self.time_s + speed * later_s;
        let span = Span { from_s: time_s, to_s: time_s, looping: self.looping, mirror: self.mirror, speed };
        let mut sample = self.clip().played(&span, 0.0, false);
        self.clip().round_off(&span, &mut sample);
        sample
    }
}

impl ClipMix {
    /// A mix of one track, which can be cut to others.
    pub fn cutting(track: MixTrack) -> Self {
        let mut mix = Self::new([track]);
        mix.cuts = Some(Box::default());
        mix
    }

    /// The track and the cuts of a mix that was made so.
    pub fn cuts_mut(&mut self) -> Option<(&mut MixTrack, &mut Cuts)> {
        self.tracks.first_mut().zip(self.cuts.as_deref_mut())
    }

    /// Goes on with `next`, from the pose and the velocities that show now. With `at_once`, the cut shows.
    pub fn cut_to(&mut self, next: MixTrack, at_once: bool) {
        let Some((track, cuts)) = self.cuts_mut() else { return };
        if at_once {
            cuts.clear();
        } else {
            let around = |track: &MixTrack| [-MOMENT_S / 2.0, MOMENT_S / 2.0].map(|later_s| track.moment(later_s));
            cuts.add(around(track), around(&next));
        }
        *track = next;
    }
}
