//! One tick of several mixes side by side.

use anim_math::lanes::Lane;
use fearless_simd::Simd;
use skill_layers::Value;

use super::{ClipMix, Steps};
use crate::muscles::Muscles;
use crate::playing;
use crate::sample::{FootState, Sample};
use crate::span::Span;

/// With a smaller share of a mix than this, a gait makes steps too short to lift a foot for.
const LEAST_STEPPING: f32 = 0.03;

/// A mix part of the way through its tick.
#[derive(Clone, Copy, Default)]
struct Blending {
    steps: Option<Steps>,
    /// The first track that has yet to move on. The one before it is being played, over `span`.
    next_track: usize,
    span: Option<Span>,
    total: f32,
    heaviest: f32,
    /// The contacts of the tracks that are kept in step, and their weight.
    stepping: [FootState; 2],
    stepping_total: f32,
}

impl Blending {
    /// Moves tracks on, up to and with the next one that has weight.
    #[inline(always)]
    fn cue(&mut self, mix: &mut ClipMix, dt_s: f64) {
        self.span = None;
        while let (Some(track), None) = (mix.tracks.get_mut(self.next_track), self.span) {
            self.next_track += 1;
            if track.has_weight() {
                self.span = Some(track.advance(dt_s, self.steps));
            } else {
                track.advance(dt_s, None);
                track.turns = None;
            }
        }
    }

    /// Takes in the sample of the cued track, and returns its share of the blend so far. `nearby` gives the muscles
    /// that its twists should lie near.
    #[inline(always)]
    fn take_in(&mut self, mix: &mut ClipMix, span: Span, sample: &mut Sample, nearby: impl Fn() -> Muscles) -> f32 {
        let index = self.next_track - 1;
        let track = &mut mix.tracks[index];
        if mix.cuts.is_some() {
            track.clip.round_off(&span, sample);
        }
        track.turns.get_or_insert_with(|| sample.muscles.turns_to(&nearby())).add_to(&mut sample.muscles);
        if self.steps.is_some() && track.step_s().is_some() {
            self.stepping_total += track.weight;
            self.stepping.blend(&sample.feet, track.weight / self.stepping_total);
        }
        if track.weight > self.heaviest {
            self.heaviest = track.weight;
            mix.played = Some((index, span));
        }
        self.total += track.weight;
        track.weight / self.total
    }

    #[inline(always)]
    fn finish(&self, mix: &mut ClipMix, dt_s: f64, blended: &mut Sample) {
        // A stand is always planted, and would hide the short steps that a walk makes with it.
        if self.stepping_total < self.total && self.stepping_total > LEAST_STEPPING * self.total {
            for (foot, stepping) in blended.feet.iter_mut().zip(self.stepping) {
                *foot = FootState { way: foot.way, support: foot.support, ..stepping };
            }
        }
        if let Some(cuts) = mix.cuts.as_mut().filter(|_| self.total > 0.0) {
            cuts.apply(dt_s as f32, blended);
        }
    }
}

/// Runs one tick of a mix in each lane, and writes the blend of each that [has weight](ClipMix::has_played).
/// `beneath` gives the muscles that a first track's twists should lie near.
#[inline(always)]
pub(crate) fn advance<L: Lane, const N: usize>(
    lanes: (impl Simd, L),
    mixes: &mut [impl HasMix],
    dt_s: f64,
    with_goals: bool,
    beneath: impl Fn() -> Muscles,
    [blended, scratch]: [&mut [Sample; N]; 2],
) {
    let mut blendings = [Blending::default(); N];
    for (blending, owner) in blendings.iter_mut().zip(&mut *mixes) {
        blending.steps = owner.mix().keep_time(dt_s);
    }
    // Each round plays one more track of every mix.
    for round in 0.. {
        let mut plays = [None; N];
        for ((play, blending), owner) in plays.iter_mut().zip(&mut blendings).zip(&mut *mixes) {
            let mix = owner.mix();
            blending.cue(mix, dt_s);
            *play = blending.span.as_ref().map(|span| (&mix.tracks[blending.next_track - 1].clip, span));
        }
        if plays.iter().all(Option::is_none) {
            break;
        }
        playing::play(lanes, &plays, dt_s, with_goals, if round == 0 { blended } else { scratch });
        for (lane, (blending, owner)) in blendings.iter_mut().zip(&mut *mixes).enumerate() {
            let Some(span) = blending.span else { continue };
            if round == 0 {
                blending.take_in(owner.mix(), span, &mut blended[lane], &beneath);
            } else {
                let share = blending.take_in(owner.mix(), span, &mut scratch[lane], || blended[lane].muscles);
                blended[lane].blend(&scratch[lane], share);
            }
        }
    }
    for ((blending, owner), blended) in blendings.iter().zip(mixes).zip(blended) {
        blending.finish(owner.mix(), dt_s, blended);
    }
}

/// A mix, or a member of a crowd.
pub(crate) trait HasMix {
    fn mix(&mut self) -> &mut ClipMix;
}

impl HasMix for ClipMix {
    fn mix(&mut self) -> &mut ClipMix {
        self
    }
}
