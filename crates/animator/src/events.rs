use anim_math::{Side, Vec3};

use crate::Clip;
use crate::span::Span;

/// More than this in one tick are dropped, since a tick can't allocate.
pub(crate) const MOST_EVENTS: usize = 64;

/// Something that happened in the last tick.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    /// A foot came down. It follows the blended contacts, so a blend never doubles it.
    #[non_exhaustive]
    Footstep {
        /// Which foot.
        side: Side,
        /// Where its toe joint is, in the world.
        position: Vec3,
    },
    /// A clip passed one of its named events, and has not been stopped or covered.
    #[non_exhaustive]
    Clip {
        /// The clip.
        clip: Clip,
        /// The event's place in its list.
        index: usize,
    },
    /// Whatever a skill of your own has to tell.
    Custom(&'static str),
    /// A clip that doesn't loop came to its end, or in reverse to its start.
    #[non_exhaustive]
    Ended {
        /// The clip.
        clip: Clip,
    },
    /// No ground is in reach any more, and the locks have let go. The character keeps its height until the game moves it.
    Airborne,
    /// The ground is in reach again.
    Landed,
}

impl Event {
    /// The names that no clip need list.
    pub const NAMES: [&str; 5] = ["LeftFootstep", "RightFootstep", "Ended", "Airborne", "Landed"];

    /// "LeftFootstep", "RightFootstep", "Ended", "Airborne", "Landed", or the name that the clip or the skill gives it.
    pub fn name(&self) -> &str {
        match self {
            Self::Footstep { side, .. } => clip_format::Event::footstep_name(*side),
            Self::Custom(name) => name,
            Self::Ended { .. } => "Ended",
            Self::Airborne => "Airborne",
            Self::Landed => "Landed",
            Self::Clip { clip, index } => clip.muscle_clip().info().events.get(*index).map_or("", |event| &event.name),
        }
    }
}

impl Span {
    /// Each event of `clip` from the span's start up to, but not at, its end, and then the clip's own end if that is reached.
    pub(crate) fn events(self, clip: &Clip) -> impl Iterator<Item = Event> + '_ {
        let (duration_s, direction) = (clip.duration_s(), (self.to_s - self.from_s).signum());
        let end_s = if direction > 0.0 { duration_s } else { 0.0 };
        let ends = !self.looping && direction * (end_s - self.from_s) > 0.0 && direction * (end_s - self.to_s) <= 0.0;
        let passes = move |time_s: f32| {
            let [from, to] = [self.from_s, self.to_s].map(|at| direction * (at - f64::from(time_s)));
            if self.looping && duration_s > 0.0 {
                ((to / duration_s).ceil() - (from / duration_s).ceil()) as usize
            } else if direction * (f64::from(time_s) - end_s) >= 0.0 {
                // A clip that holds its end sets out from there in every tick.
                usize::from(ends)
            } else {
                usize::from(from <= 0.0 && to > 0.0)
            }
        };
        let passed =
            clip.named_events().iter().flat_map(move |&(index, time_s)| std::iter::repeat_n(index, passes(time_s)));
        let named = passed.take(MOST_EVENTS).map(|index| Event::Clip { clip: clip.clone(), index });
        named.chain(ends.then(|| Event::Ended { clip: clip.clone() }))
    }
}
