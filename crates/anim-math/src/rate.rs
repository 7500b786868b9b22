/// Frames a second: always finite and positive.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct FrameRate(f64);

impl FrameRate {
    /// The rate assumed where a file has none to offer.
    pub const THIRTY: Self = Self(30.0);
    /// The usual rate of a game.
    pub const SIXTY: Self = Self(60.0);

    /// `None` unless `hertz` lies between 0.001 and 100,000.
    pub fn new(hertz: f64) -> Option<Self> {
        (1e-3..=1e5).contains(&hertz).then_some(Self(hertz))
    }

    /// The rate whose frames last `step_s`. Files round that figure (0.00833333), so a rate within 0.02% of a whole
    /// number is taken to be that number.
    pub fn from_step(step_s: f64) -> Option<Self> {
        let hertz = step_s.recip();
        Self::new(if (hertz - hertz.round()).abs() < 2e-4 * hertz { hertz.round() } else { hertz })
    }

    /// Frames a second.
    pub fn hertz(self) -> f64 {
        self.0
    }

    /// The length of one frame.
    pub fn step_s(self) -> f64 {
        self.0.recip()
    }

    /// The time of a frame, counted from frame 0.
    pub fn time_s(self, frame: usize) -> f64 {
        frame as f64 / self.0
    }

    /// `seconds` as a number of frames, with its fraction.
    pub fn frames(self, seconds: impl Into<f64>) -> f32 {
        (seconds.into() * self.0) as f32
    }

    /// `seconds` as a whole number of frames, and at least one.
    pub fn whole_frames(self, seconds: impl Into<f64>) -> usize {
        (self.frames(seconds).round() as usize).max(1)
    }
}
