//! What the jobs have to say. Every type serialises to the JSON that `--json` prints.
#![allow(missing_docs, reason = "the fields' names say it all")]

mod body;
mod concerns;
mod moves;

use anim_scene::Motion;
use anim_scene::Note;
use clip_format::MuscleClip;
use contact_detect::Footing;
use retarget::{Amount, Loss};
use serde::{Serialize, Serializer};
use serde_json::{Map, json};

pub use self::body::{BodyFigures, BodyReport, SceneReport, SceneTouch, SolidReport, TouchFigures, TouchReport};
pub use self::concerns::Concern;
pub use self::moves::{GaitReport, MovesReport};
pub use crate::notes::to_json;
use crate::notes::{self, Notes};
pub(crate) use body::PIN;

/// What happened in a job that writes a file.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// What was odd about the inputs, and what was guessed, changed much or dropped.
    #[serde(flatten, serialize_with = "notes::serialize")]
    pub notes: Vec<Note>,
    pub clips: Vec<ClipReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<MovesReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scene: Option<SceneReport>,
}

impl Report {
    pub(crate) fn about<'a>(&'a mut self, path: &'a std::path::Path) -> Notes<'a> {
        Notes { all: &mut self.notes, path, clip: None }
    }

    /// The clips that need a look, the worst first.
    pub fn needing_a_look(&self) -> Vec<&ClipReport> {
        let mut clips = Vec::from_iter(self.clips.iter().filter(|clip| !clip.concerns.is_empty()));
        clips.sort_by(|a, b| b.concerns[0].severity.total_cmp(&a.concerns[0].severity));
        clips
    }

    /// Adds the clips of another report, and those of its notes that are new.
    pub fn absorb(&mut self, other: Self) {
        self.clips.extend(other.clips);
        self.scene = other.scene.or(self.scene.take());
        self.moves = other.moves.or(self.moves.take());
        for note in other.notes {
            if !self.notes.contains(&note) {
                self.notes.push(note);
            }
        }
    }
}

/// One motion.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ClipReport {
    pub name: String,
    pub frames: usize,
    pub fps: f64,
    pub duration_s: f64,
    /// "authored", "captured" or "estimated", in a job that asks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_kind: Option<&'static str>,
    /// Whether its last frame repeats its first.
    pub looping: bool,
    /// Whether it took the place of an animation of the same name.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub replaces: bool,
    /// How fast to move a character that plays it in place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speed_m_s: Option<f32>,
    /// How high the skin of the seat is while it sits, in the character's own metres.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seat_height_m: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub footsteps: Option<Vec<FootstepReport>>,
    /// Those that are not footsteps.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<EventReport>,
    /// Why it needs a look, the worst first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub concerns: Vec<Concern>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reduction: Option<Reduction>,
    /// What muscle space dropped, the largest first.
    pub losses: Vec<LossReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub feet: Option<FeetReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<BodyReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub storage: Option<Storage>,
}

impl ClipReport {
    fn new(name: &str, frames: usize, rate: anim_math::FrameRate) -> Self {
        Self {
            name: name.into(),
            frames,
            fps: rate.hertz(),
            duration_s: rate.time_s(frames - 1),
            source_kind: None,
            looping: false,
            replaces: false,
            speed_m_s: None,
            seat_height_m: None,
            footsteps: None,
            events: Vec::new(),
            concerns: Vec::new(),
            reduction: None,
            losses: Vec::new(),
            feet: None,
            body: None,
            storage: None,
        }
    }

    pub(crate) fn of_clip(clip: &MuscleClip) -> Self {
        let info = clip.info();
        let source_kind = Some(info.profile.kind.name());
        Self { looping: info.looping, source_kind, ..Self::new(&info.name, clip.frame_count(), info.rate) }
    }

    pub(crate) fn of_motion(motion: &Motion) -> Self {
        Self::new(&motion.name, motion.frame_count(), motion.rate())
    }

    /// A loss's frame is told as the file counts it.
    pub(crate) fn with_losses(self, losses: Vec<Loss>, skipped_frames: usize) -> Self {
        let report = |mut loss: Loss| {
            loss.frame += skipped_frames;
            let (size, unit) = match loss.amount {
                Amount::Millimetres(size) => (size, "mm"),
                Amount::Degrees(size) => (size, "deg"),
            };
            LossReport {
                kind: loss.kind.id(),
                size,
                unit,
                frame: loss.frame,
                message: loss.to_string(),
                joint: loss.joint,
                is_in_tracks: false,
            }
        };
        Self { losses: losses.into_iter().map(report).collect(), ..self }
    }
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FootstepReport {
    /// "left" or "right".
    pub foot: &'static str,
    pub time_s: f64,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct EventReport {
    pub name: String,
    pub time_s: f64,
}

/// What thinning did to the keys.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Reduction {
    pub keys_before: usize,
    pub keys_after: usize,
    /// The furthest that anything strays, at human size.
    pub error_mm: f32,
}

/// One joint's loss of one kind, at its worst.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LossReport {
    pub kind: &'static str,
    pub joint: String,
    pub size: f32,
    /// "mm" or "deg".
    pub unit: &'static str,
    pub frame: usize,
    pub message: String,
    /// Whether the clip keeps it all the same, for a character that has the joint.
    #[serde(skip)]
    pub(crate) is_in_tracks: bool,
}

/// The feet without any care, and as they were written.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FeetReport {
    pub stances: usize,
    pub before: FootFigures,
    pub after: FootFigures,
}

/// Scaled to a person with 0.85 m legs.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FootFigures {
    /// The mean speed of planted toes.
    pub slide_cm_s: f32,
    pub worst_slide_cm_s: f32,
    pub worst_frame: usize,
    /// The deepest that toes go under their ground.
    pub sink_cm: f32,
    /// The median speed of whichever toe is slower, planted or not. It is near zero in a walk, and high in a run.
    pub slower_toe_cm_s: f32,
    /// The share of frames in which a toe is planted, which are all that the slide is measured in.
    pub planted_pct: f32,
    /// The share of frames in which a toe is low and fast: the [skating ratio](contact_detect::skating_ratio).
    pub skating_pct: f32,
}

impl FootFigures {
    /// `size` is the body's, over that of a person with 0.85 m legs.
    pub fn new(footing: Footing, size: f32) -> Self {
        Self {
            slide_cm_s: 100.0 * footing.slide_m_s / size,
            worst_slide_cm_s: 100.0 * footing.worst_slide_m_s / size,
            worst_frame: footing.worst_frame,
            sink_cm: 100.0 * footing.sink_m / size,
            slower_toe_cm_s: 100.0 * footing.slower_toe_m_s / size,
            planted_pct: 100.0 * footing.planted_share,
            skating_pct: 100.0 * footing.skating_ratio,
        }
    }
}

impl FeetReport {
    pub(crate) fn new(before: Footing, after: Footing, size: f32) -> Self {
        Self { stances: after.stances, before: FootFigures::new(before, size), after: FootFigures::new(after, size) }
    }
}

/// The size of a muscle clip.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Storage {
    pub file_bytes: usize,
    pub memory_bytes: usize,
    pub file_kb_per_s: f64,
    pub memory_kb_per_s: f64,
    /// The furthest that compression moved anything, at human size. Only baking knows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error_mm: Option<f32>,
}

impl Storage {
    pub(crate) fn new(clip: &MuscleClip, file_bytes: usize) -> Self {
        let (memory_bytes, seconds) = (clip.size_in_memory(), clip.info().rate.time_s(clip.frame_count()));
        let rate = |bytes: usize| bytes as f64 / 1000.0 / seconds;
        Self {
            file_bytes,
            memory_bytes,
            file_kb_per_s: rate(file_bytes),
            memory_kb_per_s: rate(memory_bytes),
            error_mm: None,
        }
    }
}

/// What a file holds.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Inspection {
    pub format: &'static str,
    pub bytes: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skeleton: Option<SkeletonFacts>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clip: Option<ClipFacts>,
    #[serde(flatten)]
    pub report: Report,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SkeletonFacts {
    pub joints: usize,
    pub meshes: usize,
    pub vertices: usize,
    /// How many human bones it has, if it is a humanoid.
    pub bones: Option<usize>,
    /// Why it is not one.
    pub refusal: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ClipFacts {
    pub muscles: usize,
    /// Which of "pelvis", "goals", "translation" and "contacts" it has.
    pub parts: Vec<&'static str>,
    pub looping: bool,
    pub leg_length_m: f32,
    pub floor_m: f32,
    /// Each event's name and time in seconds.
    pub events: Vec<(String, f32)>,
    /// The curves that are not muscles.
    pub curves: Vec<String>,
}

/// A rig as it was found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RigReport {
    /// As JSON, "bones" has only the joint of each, and "tree" has all that is known of them.
    #[serde(flatten, serialize_with = "bones_and_tree")]
    pub bones: Vec<BoneReport>,
    pub up: String,
    pub facing: String,
    pub metres_per_unit: f32,
    pub leg_length_m: f32,
    pub stance_made_from: &'static str,
    pub stance_steps: Vec<String>,
    pub twist_joints: Vec<String>,
    pub calibration_frames: usize,
    /// What the hands are kept out of.
    pub solids: Vec<SolidReport>,
    #[serde(flatten, serialize_with = "notes::serialize")]
    pub notes: Vec<Note>,
    /// All of it as TOML that can be corrected and passed back.
    #[serde(skip)]
    pub rig_file: String,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BoneReport {
    pub bone: &'static str,
    pub parent: Option<&'static str>,
    pub joint: String,
    /// "given", "sure", "likely" or "doubtful".
    pub certainty: &'static str,
}

fn bones_and_tree<S: Serializer>(bones: &[BoneReport], serializer: S) -> Result<S::Ok, S::Error> {
    let joints: Map<_, _> = bones.iter().map(|bone| (bone.bone.into(), bone.joint.as_str().into())).collect();
    json!({"bones": joints, "tree": bones}).serialize(serializer)
}
