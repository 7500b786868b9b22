use skill_layers::{Call, Context};

use crate::muscles::Turns;
use crate::span::Span;
use crate::{BodyDofs, BodySkill, Clearance, Clip, Event, RootWarp};

/// What a player does at the end of its clip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// It stops itself, and fades out.
    Stop,
    /// It holds the last pose.
    Hold,
    /// It goes round again.
    Loop,
}

/// The skill that plays one clip. Each activation starts it again, from where the character stands and faces.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ClipPlayer {
    /// A negative speed plays in reverse.
    pub speed: f32,
    /// What it does at the end.
    pub ending: Ending,
    /// Exchange left and right.
    pub mirror: bool,
    /// Add the clip's difference from its [reference](Self::added_from) onto what lies beneath.
    pub additive: bool,
    /// How far into the clip an activation starts, counted from the end in reverse.
    pub start_s: f64,
    /// Bends its root motion, so that it ends at a place.
    pub warp: Option<RootWarp>,
    /// Keeps the skin above the ground, and lays a body that is down along a slope. It must be of this clip.
    pub clearance: Option<Clearance>,
    clip: Clip,
    time_s: f64,
    sought_s: Option<f64>,
    turns: Option<Turns>,
    reference: Option<(Clip, f64)>,
    played: Option<Span>,
}

impl ClipPlayer {
    /// Plays the clip once, and holds its end.
    pub fn once(clip: &Clip) -> Self {
        let (time_s, sought_s, turns, reference, played) = Default::default();
        Self {
            speed: 1.0,
            ending: Ending::Hold,
            mirror: false,
            additive: false,
            start_s: 0.0,
            warp: None,
            clearance: None,
            clip: clip.clone(),
            time_s,
            sought_s,
            turns,
            reference,
            played,
        }
    }

    /// Plays the clip once, and then fades out to what lies beneath.
    pub fn one_shot(clip: &Clip) -> Self {
        Self { ending: Ending::Stop, ..Self::once(clip) }
    }

    /// Plays the clip round and round.
    pub fn looping(clip: &Clip) -> Self {
        Self { ending: Ending::Loop, ..Self::once(clip) }
    }

    /// The same player, made additive, with the pose of `reference` at `time_s` as the one that adds nothing. Without
    /// this, it is the clip's own first frame.
    #[must_use]
    pub fn added_from(self, reference: &Clip, time_s: f64) -> Self {
        Self { additive: true, reference: Some((reference.clone(), time_s)), ..self }
    }

    /// The clip that it plays.
    pub fn clip(&self) -> &Clip {
        &self.clip
    }

    /// Where it is in the clip. A loop counts on past the end.
    pub fn time_s(&self) -> f64 {
        self.sought_s.unwrap_or(self.time_s)
    }

    /// Goes to a time at the next update, with no travel and no events on the way.
    pub fn seek(&mut self, time_s: f64) {
        self.sought_s = Some(time_s).filter(|time_s| time_s.is_finite());
    }
}

impl BodySkill for ClipPlayer {
    fn update(&mut self, context: &mut Context, body: &BodyDofs) {
        let (dt_s, looping, duration_s) = (context.dt_s(), self.ending == Ending::Loop, self.clip.duration_s());
        let speed = if self.speed.is_finite() { self.speed.into() } else { 0.0 };
        let from_s = self.sought_s.take().unwrap_or(self.time_s);
        let wanted_s = from_s + speed * dt_s;
        self.time_s = if looping { wanted_s } else { wanted_s.clamp(0.0, duration_s) };
        let span = Span { from_s, to_s: wanted_s, looping, mirror: self.mirror, speed };
        self.played = Some(span);

        let with_goals = body.wants_goals(context);
        let mut sample = self.clip.played(&span, dt_s, with_goals);
        if self.additive {
            let (clip, to_s) = self.reference.as_ref().map_or((&self.clip, 0.0), |(clip, time_s)| (clip, *time_s));
            let mut first = clip.played(&Span { to_s, looping: false, ..span }, dt_s, with_goals);
            // What is added leaves the root's motion alone.
            first.body.velocity = sample.body.velocity;
            first.body.turn_rate = sample.body.turn_rate;
            body.write(context, &sample, Some(&first));
        } else {
            if let Some(warp) = &self.warp {
                warp.bend(&self.clip, &span, body.root(context), body.leg_length_m(), dt_s as f32, &mut sample.body);
            }
            if let Some(clearance) = &self.clearance {
                clearance.apply(&self.clip, &span, &mut sample);
            }
            self.turns
                .get_or_insert_with(|| sample.muscles.turns_to(&body.beneath(context)))
                .add_to(&mut sample.muscles);
            body.write(context, &sample, None);
        }
        // It stops in the tick after its last step, so that what it holds while fading has no velocity.
        if self.ending == Ending::Stop && wanted_s != self.time_s && from_s == self.time_s {
            context.call(context.own_id(), Call::Stop);
        }
    }

    fn notify(&mut self, call: Call) {
        if call == Call::Activate {
            self.time_s = if self.speed < 0.0 { self.clip.duration_s() - self.start_s } else { self.start_s };
            self.turns = None;
        }
    }

    fn take_events(&mut self, take: &mut dyn FnMut(Event)) {
        if let Some(span) = self.played.take() {
            span.events(&self.clip).for_each(take);
        }
    }

    fn try_clone(&self) -> Option<Self> {
        Some(self.clone())
    }
}
