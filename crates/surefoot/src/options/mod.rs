//! Every option of every job, stated once. The command, manifests, Python, C and the web all pass these on by name.

mod values;

use anim_math::{FrameRate, Vec3};
use anim_scene::{Mending, SourceKind, When};
use body_fit::Pin;
use clip_edit::RootParts;
use contact_detect::ContactMethod;
use foot_clean::CleanMethod;
use muscle_space::{ArtDirection, Placement};
use rig_detect::Direction;
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};
pub(crate) use values::chosen;
pub use values::{
    BodyMethod, Factor, FeetMethod, HandsMethod, Metres, Millimetres, Percent, RootMotion, Seconds, Word,
};
use values::{OptionValue, is_same_word};

/// The stage that reads an option. A job takes the options of the stages that it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is named for its stage")]
pub enum Scope {
    Read,
    Repair,
    Edit,
    Root,
    Play,
    Resample,
    Reduce,
    Mesh,
    Bake,
    Clean,
    Label,
    Perform,
}

/// What a front end needs to offer an option.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OptionInfo {
    /// In snake case.
    pub name: &'static str,
    /// One line.
    pub help: &'static str,
    /// The stage that reads it.
    pub scope: Scope,
    /// What stands for its value in a usage line. A switch has nothing.
    pub placeholder: &'static str,
    /// Its words, if it is a choice.
    pub words: &'static [Word],
}

/// Why options can't be used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum OptionError {
    #[error("there is no option {name:?}; did you mean {nearest:?}?")]
    Unknown { name: String, nearest: &'static str },
    #[error("expected {name} to be {expected}, found {found}")]
    Wrong { name: String, expected: String, found: Value },
    #[error("`end` comes before `start`")]
    EndBeforeStart,
}

macro_rules! options {
    ($(#[doc = $help:literal] $scope:ident $field:ident $(as $name:literal)?: $kind:ty = $default:expr,)*) => {
        /// What is done with a motion. Each job reads those that concern it.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct JobOptions { $(#[doc = $help] pub $field: $kind,)* }

        impl Default for JobOptions {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl JobOptions {
            /// Each of them.
            pub const ALL: &[OptionInfo] = &[$(OptionInfo {
                name: [$($name,)? stringify!($field)][0],
                help: $help.trim_ascii(),
                scope: Scope::$scope,
                placeholder: <$kind>::PLACEHOLDER,
                words: <$kind>::WORDS,
            }),*];

            /// In the order of [`ALL`](Self::ALL).
            const SETTERS: &[fn(&mut Self, &Value) -> Result<(), String>] =
                &[$(|options, value| OptionValue::read(value).map(|read| options.$field = read)),*];
        }
    };
}

options! {
    /// Take only this animation of the file, or those that match a pattern such as "Pistol_*".
    Read animation: Option<String> = None,
    /// Take the character that has this joint, in a file of several.
    Read source_figure: Option<String> = None,
    /// The file's up axis, such as +Z or -Y, if not the one that is found.
    Read source_up: Option<Direction> = None,
    /// The rate at which the file's frames were taken, if not the one that it states.
    Read source_fps: Option<FrameRate> = None,

    /// How the motion was made, which says what `auto` may repair. By default it is found, once for each file.
    Repair source_kind: Option<SourceKind> = None,
    /// Make no floor level, and keep every contact at its own height.
    Repair keep_heights: bool = false,
    /// Filter noise, and bridge spikes, lost frames and swapped sides.
    Repair steady: When = When::Needed,
    /// Take out a camera's tilt and a suit's drift in height.
    Repair level: When = When::Needed,
    /// Recover travel and height from the feet, for a root that never moves.
    Repair travel: When = When::Needed,
    /// Lift feet that drag between their contacts.
    Repair lift: When = When::Needed,

    /// Leave out what comes before this time, counted from the file's first frame.
    Edit start: Option<Seconds> = None,
    /// Leave out what comes after this time.
    Edit end: Option<Seconds> = None,
    /// Keep only the best whole cycle, and close its seam.
    Edit find_loop as "loop": bool = false,
    /// Exchange left and right.
    Edit mirror: bool = false,
    /// Start at the origin, facing forward.
    Edit from_origin: bool = false,
    /// Keep the translation of spine, neck, shoulder and hip joints.
    Edit translation: bool = false,

    /// Play it this many times as fast.
    Edit speed: Factor = Factor(1.0),
    /// Hold its last pose for so long.
    Edit hold: Seconds = Seconds(0.0),
    /// Change every pose, as in arms_out=10,chin_up=5,stride=1.1. It adds to the direction of the character's rig file.
    Edit direction: ArtDirection = ArtDirection::default(),
    /// Where the root motion goes.
    Root root_motion: RootMotion = RootMotion::Source,
    /// Which of height, travel and heading are root motion: by default the last two. The rest is baked into the pose.
    Root root_parts: RootParts = RootParts::default(),

    /// What is done for the feet.
    Play feet: FeetMethod = FeetMethod::Clean,
    /// What is done for the rest of the body. By default it is fitted if the feet are cleaned.
    Play body: Option<BodyMethod> = None,
    /// What is done for the hands.
    Play hands: HandsMethod = HandsMethod::Off,
    /// How the body is put in the world.
    Play placement: Placement = Placement::Pelvis,
    /// How far a limb at full reach may lengthen: 5% by default. A BVH or VRMA result gets none.
    Play stretch: Percent = Percent(5.0),
    /// Look at this point, in metres with +Y up and +Z ahead.
    Play look_at: Option<Vec3> = None,

    /// Where the source sits, put the character on a seat of this height.
    Play seat_height: Option<Metres> = None,
    /// Hands or feet at points, each as joint,start,end,x,y,z in seconds and metres, and parted by semicolons.
    Play pins: Vec<Pin> = Vec::new(),
    /// Keep the arms out of the trunk and the thighs as a take plays, whatever that says.
    Perform arm_guard: bool = false,
    /// The result's frame rate, if not the source's.
    Resample fps: Option<FrameRate> = None,
    /// Fit curves with few keys, so that nothing strays by more than this at human size.
    Reduce reduce: Option<Millimetres> = None,
    /// Write an FBX with only the skeleton and its takes, for a model that the engine has already.
    Mesh no_mesh: bool = false,

    /// How far compression may move any joint, at human size: 1 mm by default. 0 keeps every value exactly.
    Bake tolerance_mm: Millimetres = Millimetres(1.0),
    /// Leave out the hand and foot goals.
    Bake no_goals: bool = false,
    /// Mark the clip as a loop without changing it.
    Bake looping: bool = false,

    /// How the feet are cleaned on their own skeleton.
    Clean clean_method: CleanMethod = CleanMethod::Direct,

    /// How contacts are found.
    Label contact_method: ContactMethod = ContactMethod::Adaptive,
    /// Also list what else rests on the floor, and what the hands touch.
    Label touches: bool = false,
}

impl JobOptions {
    /// The option that `name` stands for, in snake, kebab or camel case.
    pub fn info(name: &str) -> Result<&'static OptionInfo, OptionError> {
        Self::index_of(name).map(|index| &Self::ALL[index])
    }

    fn index_of(name: &str) -> Result<usize, OptionError> {
        Self::ALL.iter().position(|info| is_same_word(info.name, name)).ok_or_else(|| {
            let nearest = saved_text::toml::nearest(name, Self::ALL.iter().map(|info| info.name));
            OptionError::Unknown { name: saved_text::excerpt(name), nearest }
        })
    }

    /// Sets one option by its name. Null leaves it as it is.
    pub fn set(&mut self, name: &str, value: &Value) -> Result<(), OptionError> {
        let set = Self::SETTERS[Self::index_of(name)?];
        if value.is_null() {
            return Ok(());
        }
        set(self, value).map_err(|expected| OptionError::Wrong { name: name.into(), expected, found: value.clone() })
    }

    /// These, with the options of `given` in place of their own.
    pub fn with(&self, given: &Map<String, Value>) -> Result<Self, OptionError> {
        let mut options = self.clone();
        given.iter().try_for_each(|(name, value)| options.set(name, value))?;
        options.check().map(|()| options)
    }

    /// Refuses options that don't go together.
    pub fn check(&self) -> Result<(), OptionError> {
        let is_reversed = self.start.zip(self.end).is_some_and(|(start, end)| end < start);
        if is_reversed { Err(OptionError::EndBeforeStart) } else { Ok(()) }
    }

    pub(crate) fn mending(&self) -> Mending {
        let mut mending = Mending::default();
        mending.steady = self.steady;
        mending.level = if self.keep_heights { When::Never } else { self.level };
        mending.travel = self.travel;
        mending.lift = self.lift;
        mending
    }

    pub(crate) fn needs_goals(&self) -> bool {
        self.hands == HandsMethod::Goals || self.feet == FeetMethod::Goals
    }

    pub(crate) fn fits_body(&self) -> bool {
        self.body.map_or(self.feet == FeetMethod::Clean, |method| method == BodyMethod::Fit)
    }
}

/// From a map of names and values, in which any option may be left out.
impl<'de> Deserialize<'de> for JobOptions {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::default().with(&Map::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
