//! Places and stretches of time in a clip.

/// The stretch of a clip that is played in one tick. A loop's times count on past its end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub from_s: f64,
    pub to_s: f64,
    pub looping: bool,
    pub mirror: bool,
    pub speed: f64,
}

/// A time in a clip, found once for all that is looked up there.
#[derive(Clone, Copy, Default)]
pub(crate) struct Playhead {
    /// How many whole loops lie before it, and the time since the last.
    pub loops: f64,
    pub own_s: f64,
    /// The frame before it, and how far it is on the way to the next.
    pub at: (usize, f32),
}

impl Playhead {
    pub(crate) fn of_frame(frame: usize) -> Self {
        Self { at: (frame, 0.0), ..Self::default() }
    }
}
