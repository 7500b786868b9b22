//! Several clips at once, by weight.

mod blending;
mod cutting;

pub(crate) use blending::{HasMix, advance};
use skill_layers::{Call, Context, Value};

use crate::cuts::Cuts;
use crate::muscles::Turns;
use crate::sample::Sample;
use crate::span::Span;
use crate::{BodyDofs, BodySkill, Clip, Event};

/// One clip of a [`ClipMix`]. Any of its fields may change between two ticks.
#[derive(Clone, Debug)]
pub struct MixTrack {
    /// Its share is its weight over the sum of all. A track of no weight costs nothing.
    pub weight: f32,
    /// A negative speed plays in reverse.
    pub speed: f32,
    /// Where it is in the clip. A loop counts on past the end.
    pub time_s: f64,
    /// Whether it goes round again. Otherwise it holds its last pose.
    pub looping: bool,
    /// Exchange left and right.
    pub mirror: bool,
    clip: Clip,
    turns: Option<Turns>,
}

impl MixTrack {
    /// Plays the clip round and round, with a weight of 1.
    pub fn looping(clip: &Clip) -> Self {
        Self { weight: 1.0, speed: 1.0, time_s: 0.0, looping: true, mirror: false, clip: clip.clone(), turns: None }
    }

    /// Plays the clip once and holds its end, with a weight of 1.
    pub fn once(clip: &Clip) -> Self {
        Self { looping: false, ..Self::looping(clip) }
    }

    /// The same track with another weight.
    #[must_use]
    pub fn weighted(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// The clip that it plays.
    pub fn clip(&self) -> &Clip {
        &self.clip
    }

    fn has_weight(&self) -> bool {
        self.weight > 0.0 && self.weight.is_finite()
    }

    /// The time between its footfalls as it is played, if it can be kept in step.
    fn step_s(&self) -> Option<f64> {
        self.clip.step_s().filter(|_| self.looping && self.speed > 0.0).map(|step_s| step_s / f64::from(self.speed))
    }

    /// Moves on by its own speed, or else from one count of `steps` to the next.
    #[inline(always)]
    fn advance(&mut self, dt_s: f64, steps: Option<Steps>) -> Span {
        let finite = |value: f64| if value.is_finite() { value } else { 0.0 };
        let (from_s, speed, Self { looping, mirror, .. }) = (finite(self.time_s), finite(self.speed.into()), &*self);
        let mut span = Span { from_s, to_s: from_s + speed * dt_s, looping: *looping, mirror: *mirror, speed };
        if let Some((steps, step_s)) = steps.and_then(|steps| Some((steps, self.step_s()?))) {
            // In a mirror the right foot's fall is the left one's.
            let time_at = |steps: f64| self.clip.time_at_step(steps + f64::from(self.mirror)).unwrap_or(from_s);
            span.from_s = time_at(steps.before);
            span.to_s = time_at(steps.now);
            span.speed = speed * step_s * steps.cadence;
        }
        self.time_s = if self.looping { span.to_s } else { span.to_s.clamp(0.0, self.clip.duration_s()) };
        span
    }
}

#[derive(Clone, Copy)]
struct Steps {
    before: f64,
    now: f64,
    cadence: f64,
}

/// Clips that are blended by weight. It is what a member of a [`Crowd`](crate::Crowd) plays, and also a skill, so a
/// character can move between the two. So an activation doesn't rewind it: [`seek`](Self::seek) does.
#[derive(Clone, Debug, Default)]
pub struct ClipMix {
    pub(crate) tracks: Vec<MixTrack>,
    /// The footfalls so far, if the tracks are kept in step.
    steps: Option<f64>,
    /// By what share the cadence of those is raised. Under -1 they go backwards.
    pub(crate) quickening: f32,
    /// The track that is being faded to, and the time that is left for it.
    fade: Option<(usize, f32)>,
    /// What the heaviest track played last.
    played: Option<(usize, Span)>,
    /// Only while it is steered.
    pub(crate) cuts: Option<Box<Cuts>>,
}

impl ClipMix {
    /// Tracks that each keep their own time.
    pub fn new(tracks: impl IntoIterator<Item = MixTrack>) -> Self {
        Self { tracks: tracks.into_iter().collect(), ..Self::default() }
    }

    /// Tracks whose left feet land together, and so do their right feet. The mix sets their times, so move them with
    /// [`seek`](Self::seek). One that has no footfalls, doesn't loop or doesn't go forward keeps its own time.
    pub fn in_step(tracks: impl IntoIterator<Item = MixTrack>) -> Self {
        Self { steps: Some(0.0), ..Self::new(tracks) }
    }

    /// Its tracks, in the order that they were given.
    pub fn tracks(&self) -> &[MixTrack] {
        &self.tracks
    }

    /// Its tracks, to change or to replace.
    pub fn tracks_mut(&mut self) -> &mut [MixTrack] {
        &mut self.tracks
    }

    /// Goes to where it would be after `time_s` with the weights and speeds that it has now, with no travel and no
    /// events on the way. It is how the members of a crowd are put out of step with each other.
    pub fn seek(&mut self, time_s: f64) {
        if time_s.is_finite() {
            self.tracks.iter_mut().for_each(|track| track.time_s = time_s * f64::from(track.speed));
            self.steps = self.steps.map(|_| time_s * self.cadence());
        }
    }

    /// How many steps it has taken since a left footfall, if it keeps its tracks in step.
    pub fn steps(&self) -> Option<f64> {
        self.steps
    }

    /// Goes on from another mix's [`steps`](Self::steps), so that a fade between the two keeps the feet in phase.
    pub fn set_steps(&mut self, steps: f64) {
        self.steps = self.steps.map(|own| if steps.is_finite() { steps } else { own });
    }

    /// Moves all the weight to one track, evenly over `seconds`. A track that it doesn't have is ignored.
    pub fn fade_to(&mut self, track: usize, seconds: f32) {
        if track < self.tracks.len() {
            self.fade = Some((track, seconds));
        }
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        size_of_val(self.tracks()) + self.cuts.as_deref().map_or(0, size_of_val)
    }

    /// Whether any track had weight in the last tick.
    pub(crate) fn has_played(&self) -> bool {
        self.played.is_some()
    }

    /// The named events that the heaviest track passed in the last tick.
    pub(crate) fn events(&self) -> impl Iterator<Item = Event> + '_ {
        self.played.iter().flat_map(|(track, span)| span.events(&self.tracks[*track].clip))
    }

    /// Footfalls a second. It is the rate at which the blended step gives the blend of the tracks' speeds, so a long
    /// step counts for more than a short one.
    fn cadence(&self) -> f64 {
        /// What a step on the spot counts for, in leg lengths.
        const SHORTEST_STEP: f64 = 0.01;
        let (mut speed, mut length) = (0.0, 0.0);
        for track in self.tracks.iter().filter(|track| track.has_weight()) {
            let Some((step_s, own_s)) = track.step_s().zip(track.clip.step_s()) else { continue };
            let step = f64::from(track.weight) * (f64::from(track.clip.speed()) * own_s).max(SHORTEST_STEP);
            speed += step / step_s;
            length += step;
        }
        if length > 0.0 { speed / length } else { 0.0 }
    }

    fn advance_fade(&mut self, dt_s: f32) {
        let Some((target, left_s)) = self.fade else { return };
        let share = if left_s > dt_s { dt_s / left_s } else { 1.0 };
        for (index, track) in self.tracks.iter_mut().enumerate() {
            track.weight.blend(&f32::from(index == target), share);
        }
        self.fade = (share < 1.0).then_some((target, left_s - dt_s));
    }

    /// Moves the fade and the count of steps on by one tick.
    #[inline(always)]
    fn keep_time(&mut self, dt_s: f64) -> Option<Steps> {
        self.advance_fade(dt_s as f32);
        self.played = None;
        let (before, cadence) = (self.steps?, self.cadence() * f64::from(1.0 + self.quickening));
        let now = *self.steps.insert(before + cadence * dt_s);
        Some(Steps { before, now, cadence })
    }
}

impl ClipMix {
    /// Runs a tick, and writes the blend once `change` has had its say.
    #[inline(always)]
    pub(crate) fn play(&mut self, context: &mut Context, body: &BodyDofs, change: impl FnOnce(&mut Sample)) {
        let (mut blended, mut scratch) = ([Sample::default()], [Sample::default()]);
        let (dt_s, with_goals, mixes) = (context.dt_s(), body.wants_goals(context), std::slice::from_mut(self));
        fearless_simd::dispatch!(body.instructions, simd => {
            advance((simd, 0.0), mixes, dt_s, with_goals, || body.beneath(context), [&mut blended, &mut scratch]);
            if mixes[0].has_played() {
                change(&mut blended[0]);
                body.write(context, &blended[0], None);
            }
        });
    }
}

impl BodySkill for ClipMix {
    fn update(&mut self, context: &mut Context, body: &BodyDofs) {
        self.play(context, body, |_| {});
    }

    fn notify(&mut self, call: Call) {
        if call == Call::Activate {
            self.tracks.iter_mut().for_each(|track| track.turns = None);
        }
    }

    fn take_events(&mut self, take: &mut dyn FnMut(Event)) {
        self.events().for_each(take);
        self.played = None;
    }

    fn try_clone(&self) -> Option<Self> {
        Some(self.clone())
    }
}
