//! What kind of source a motion has, and so what may be repaired unasked.

/// How a file's motion was made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SourceKind {
    /// Keyed or finished by an animator, so all of it is meant.
    Authored,
    /// Recorded by markers or a suit.
    #[default]
    Captured,
    /// Guessed from video, or generated.
    Estimated,
}

impl SourceKind {
    /// Every one. Stored clips count on this order.
    pub const ALL: [Self; 3] = [Self::Authored, Self::Captured, Self::Estimated];

    /// One word for it, in lower case.
    pub const fn name(self) -> &'static str {
        ["authored", "captured", "estimated"][self as usize]
    }
}

/// When a repair acts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum When {
    /// If the kind of source allows it, and it measures a plain need.
    #[default]
    Needed,
    /// Whatever it measures is taken out, however slight or doubtful.
    Always,
    /// The motion stays as it is.
    Never,
}

impl When {
    /// Every one. Stored clips count on this order.
    pub const ALL: [Self; 3] = [Self::Needed, Self::Always, Self::Never];
}

/// Forced on, forced off, or left to be measured.
impl From<Option<bool>> for When {
    fn from(forced: Option<bool>) -> Self {
        forced.map_or(Self::Needed, |is_on| if is_on { Self::Always } else { Self::Never })
    }
}

/// What the user says of each repair.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mending {
    /// Filters noise, and bridges spikes, lost frames and swapped sides.
    pub steady: When,
    /// Takes out a camera's tilt and a suit's drift in height.
    pub level: When,
    /// Recovers travel and height for a root that never moves.
    pub travel: When,
    /// Lifts feet that drag between their contacts.
    pub lift: When,
}

/// Something that is done to a source because it seems faulty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Repair {
    /// Leaving out a T-pose at the start.
    Calibration,
    /// Setting an ankle right that is turned over.
    FlippedAnkle,
    /// Taking stances that are a few centimetres apart in height to be on one floor.
    UnevenFloor,
    /// See [`Mending::steady`].
    Denoise,
    /// See [`Mending::level`].
    Level,
    /// Levelling a body that leans without taking a step.
    LevelStanding,
    /// See [`Mending::travel`].
    Travel,
    /// See [`Mending::lift`].
    Lift,
    /// Smoothing the knees, where planting the feet makes them jitter.
    SmoothKnees,
}

/// The one thing that a repair asks before it acts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Profile {
    /// It is decided once for a file.
    pub kind: SourceKind,
    /// It overrules what the kind allows.
    pub mending: Mending,
}

impl Profile {
    /// A kind of source, with what the user says of its repairs.
    pub fn new(kind: SourceKind, mending: Mending) -> Self {
        Self { kind, mending }
    }

    /// When `repair` acts.
    pub fn when(self, repair: Repair) -> When {
        let Mending { steady, level, travel, lift } = self.mending;
        let is_recorded = self.kind != SourceKind::Authored;
        let is_estimated = self.kind == SourceKind::Estimated;
        let (asked, is_allowed) = match repair {
            Repair::Calibration => (When::Needed, self.kind == SourceKind::Captured),
            Repair::FlippedAnkle | Repair::UnevenFloor => (When::Needed, is_recorded),
            Repair::Denoise => (steady, is_recorded),
            Repair::Level => (level, is_recorded),
            Repair::LevelStanding => (level, is_estimated),
            Repair::Travel => (travel, is_estimated),
            Repair::Lift => (lift, is_estimated),
            Repair::SmoothKnees => (When::Needed, is_estimated && steady != When::Never),
        };
        if asked == When::Needed && !is_allowed { When::Never } else { asked }
    }

    /// Whether `repair` may act at all.
    pub fn allows(self, repair: Repair) -> bool {
        self.when(repair) != When::Never
    }
}
