//! Notes: what was guessed, changed much or dropped. docs/guides/troubleshooting.md describes each code.

use std::fmt;
use std::path::PathBuf;

/// Something that the user should know, and that is no error.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Note {
    /// What kind of thing happened.
    pub code: NoteCode,
    /// What happened. It names no option, since each front end spells those in its own way.
    pub text: String,
    /// The file that it is about.
    pub file: Option<PathBuf>,
    /// The clip, unless it is about the whole file.
    pub clip: Option<String>,
    /// When, counted from the file's first frame.
    pub time_s: Option<f64>,
}

/// An option that overrules what a note tells of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remedy {
    /// Its name in snake case.
    pub option: &'static str,
    /// `None` if the user must choose one.
    pub value: Option<&'static str>,
    /// What it does, as the rest of a sentence.
    pub effect: &'static str,
}

/// How a front end writes a remedy's option with its value.
pub type Spelling = fn(&Remedy) -> String;

impl Remedy {
    /// The [`Spelling`] of the command.
    pub fn as_flag(&self) -> String {
        let flag = format!("--{}", self.option.replace('_', "-"));
        self.value.filter(|&value| value != "true").map_or(flag.clone(), |value| format!("{flag} {value}"))
    }
}

impl Note {
    /// A note of no file yet.
    pub fn new(code: NoteCode, text: impl fmt::Display) -> Self {
        Self { code, text: text.to_string(), file: None, clip: None, time_s: None }
    }

    /// One line: the file, what happened, its remedies, and the code in brackets.
    pub fn line(&self, spelling: Spelling) -> String {
        let file = self.file.as_ref().map_or(String::new(), |file| format!("{}: ", file.display()));
        let remedies = self.code.remedies().iter().map(|remedy| format!("; {} {}", spelling(remedy), remedy.effect));
        format!("{file}{}{} [{}]", self.text, String::from_iter(remedies), self.code.name())
    }
}

/// Its [line](Note::line) as the command prints it.
impl fmt::Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.line(Remedy::as_flag))
    }
}

const fn set(option: &'static str, value: &'static str, effect: &'static str) -> Remedy {
    Remedy { option, value: Some(value), effect }
}

const fn give(option: &'static str, effect: &'static str) -> Remedy {
    Remedy { option, value: None, effect }
}

macro_rules! codes {
    ($($variant:ident = $name:literal [$($remedy:expr),*],)*) => {
        /// A kind of note.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum NoteCode {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl NoteCode {
            /// Every one.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name, which no release changes.
            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            /// What overrules it.
            pub fn remedies(self) -> &'static [Remedy] {
                const ALL: &[&[Remedy]] = &[$(&[$($remedy),*]),*];
                ALL[self as usize]
            }
        }
    };
}

codes! {
    FrameCount = "frame-count" [],
    NotANumber = "not-a-number" [],
    SlowFrames = "slow-frames" [give("source_fps", "gives the true rate")],
    MeshUnread = "mesh-unread" [],
    TextureUnread = "texture-unread" [],
    AnimationUnread = "animation-unread" [],
    OptionUnused = "option-unused" [],
    NotHumanoid = "not-humanoid" [],
    ClipFailed = "clip-failed" [],
    ResultsSkipped = "results-skipped" [],
    UpFound = "up-found" [give("source_up", "overrules that")],
    UpUnsure = "up-unsure" [give("source_up", "overrules that")],
    SeveralFigures = "several-figures" [give("source_figure", "picks another")],
    SidesByShape = "sides-by-shape" [give("source_rig", "overrules that")],
    StanceGuessed = "stance-guessed" [give("source_rig", "takes a rig file from another take of the same skeleton")],
    StanceBorrowed = "stance-borrowed" [give("source_rig", "overrules that")],
    CalibrationFrame = "calibration-frame" [set("source_kind", "authored", "keeps it")],
    RootAdded = "root-added" [set("root_motion", "hips", "adds none")],
    FewContacts = "few-contacts" [set("steady", "on", "filters it"), give("contacts", "gives its contacts")],
    MovedFar = "moved-far" [give("contacts", "corrects its contacts"), set("feet", "off", "leaves the feet alone")],
    FloorLevelled = "floor-levelled" [set("keep_heights", "true", "keeps that")],
    FloorMoved = "floor-moved" [],
    PoorLoop = "poor-loop" [give("start", "chooses a part that repeats")],
    TriggerIdle = "trigger-idle" [],
    Airborne = "airborne" [],
    Blocked = "blocked" [],
    ClipSkipped = "clip-skipped" [],
    ClipCut = "clip-cut" [],
    RateGuessed = "rate-guessed" [give("source_fps", "gives the true one")],
    EntryGuessed = "entry-guessed" [],
    GapsBridged = "gaps-bridged" [],
    Steadied = "steadied" [set("steady", "off", "keeps it as it is")],
    WorldLevelled = "world-levelled" [set("level", "off", "keeps that")],
    TravelRecovered = "travel-recovered" [set("travel", "off", "keeps it as it is")],
    StepsLifted = "steps-lifted" [set("lift", "off", "doesn't")],
    StockSolids = "stock-solids" [set("body", "off", "uses none")],
    TouchGivenUp = "touch-given-up" [give("contacts", "corrects the touches")],
    OutOfReach = "out-of-reach" [],
    LimbTurnedFar = "limb-turned-far" [set("body", "off", "keeps the source's angles")],
    ChannelsDropped = "channels-dropped" [],
    CurvesUnused = "curves-unused" [],
    SectionsDropped = "sections-dropped" [],
    ClipReplaced = "clip-replaced" [],
    FbxRebuilt = "fbx-rebuilt" [],
    HandednessChanged = "handedness-changed" [],
}
